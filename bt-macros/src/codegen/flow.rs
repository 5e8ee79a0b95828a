//! Straight-line code with forward jumps, and its spelling in Rust.
//!
//! No built-in node goes back within a tick, so `break` out of a labeled block is all the `goto`
//! that is needed: a label's block opens before the first jump to it, and closes where it lands.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Lifetime;

use crate::layout;
use crate::tree::{NodeId, Tree};

/// A point in a node's code that can be jumped to. They come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Point {
    /// A run begins.
    Enter,
    /// The gate is known to be open, and its run begins.
    Admitted,
    /// The call for the page of children that starts with this one.
    Page,
    /// A run goes on from an earlier tick.
    Resume,
    /// The node picks the child to enter.
    Choose,
    /// The children are done with, and the node's own exit is next. `status` is set.
    Exit,
    /// The run has ended. `status` is set.
    Done,
    /// The gate was not entered. `status` is set.
    Refused,
}

/// The label of a block that belongs to a node.
pub fn label(tree: &Tree, id: NodeId, what: &str) -> Lifetime {
    Lifetime::new(
        &format!("'{}", layout::name(tree, id, what)),
        Span::call_site(),
    )
}

/// The code of one tick of a region, built in order. It evaluates to a `Status`.
pub struct Flow<'t> {
    tree: &'t Tree,
    exit: Lifetime,
    /// Finished statements, each with the number of the first piece of code in it.
    statements: Vec<(usize, TokenStream)>,
    pieces: usize,
    /// For each point that is jumped to and not yet reached, the piece with the first jump.
    first_jumps: HashMap<(NodeId, Point), usize>,
    /// A jump that is left out if its target comes next.
    last_jump: Option<(NodeId, Point)>,
    /// Whether the code so far cannot reach its end.
    has_jumped: bool,
    /// The branch that the flow is the whole function of.
    pub branch: Option<NodeId>,
    /// The points that a dispatch already has a steady arm for, and the branch that each is for.
    pub steady: HashSet<(NodeId, NodeId)>,
}

impl<'t> Flow<'t> {
    pub fn new(tree: &'t Tree, exit: Lifetime) -> Self {
        Self {
            tree,
            exit,
            statements: Vec::new(),
            pieces: 0,
            first_jumps: HashMap::new(),
            last_jump: None,
            has_jumped: false,
            branch: None,
            steady: HashSet::new(),
        }
    }

    /// Adds statements. They may end up in a block, so later code cannot use their variables.
    pub fn code(&mut self, code: impl ToTokens) {
        let code = code.into_token_stream();
        if !code.is_empty() {
            self.settle();
            self.statements.push((self.pieces, code));
            self.pieces += 1;
        }
    }

    /// An expression that jumps, for use in the next piece of code.
    pub fn goto(&mut self, id: NodeId, point: Point) -> TokenStream {
        self.settle();
        self.first_jumps.entry((id, point)).or_insert(self.pieces);
        let label = self.label(id, point);
        quote!(break #label)
    }

    /// Jumps from here.
    pub fn jump(&mut self, id: NodeId, point: Point) {
        if !self.has_jumped {
            self.last_jump.get_or_insert((id, point));
        }
    }

    /// Adds a statement that always jumps.
    pub fn branch_off(&mut self, code: impl ToTokens) {
        self.code(code);
        self.has_jumped = true;
    }

    fn settle(&mut self) {
        if let Some((id, point)) = self.last_jump.take() {
            let goto = self.goto(id, point);
            self.branch_off(quote!(#goto;));
        }
    }

    /// Whether the code so far can reach its end.
    pub fn is_reached(&self) -> bool {
        !self.has_jumped && self.last_jump.is_none()
    }

    /// The jumps to this point arrive here.
    pub fn land(&mut self, id: NodeId, point: Point) {
        self.last_jump.take_if(|jump| *jump == (id, point));
        let Some(first) = self.first_jumps.remove(&(id, point)) else {
            return;
        };
        self.settle();
        self.has_jumped = false;
        let from = self
            .statements
            .partition_point(|(start, _)| *start <= first)
            .saturating_sub(1);
        let inside = self.statements.split_off(from);
        let (label, code) = (self.label(id, point), inside.iter().map(|(_, code)| code));
        let start = inside.first().map_or(first, |(start, _)| *start);
        self.statements.push((start, quote!(#label: { #(#code)* })));
    }

    /// An expression that ends the region's tick with a status.
    pub fn leave(&self, status: &TokenStream) -> TokenStream {
        let exit = &self.exit;
        quote!(break #exit #status)
    }

    /// No node in a region has anything left to do in a tick once one of them is running.
    pub fn unless_running(&mut self, then: impl ToTokens) {
        let leave = self.leave(&quote!(status));
        self.code(quote!(if let __bt::Running = status { #leave } #then));
    }

    /// `fresh` is the first value of the variable of that name.
    pub fn finish(mut self, fresh: &TokenStream) -> TokenStream {
        self.settle();
        let (exit, code) = (self.exit, self.statements.into_iter().map(|(_, code)| code));
        quote!(#exit: {
            let mut fresh: __bt::bool = #fresh;
            let mut status = __bt::Failure;
            let mut index: __bt::usize = 0;
            let mut closed: __bt::u16 = 0;
            #(#code)*
            status
        })
    }

    fn label(&self, id: NodeId, point: Point) -> Lifetime {
        let what = match point {
            Point::Page => "page",
            Point::Enter => "enter",
            Point::Admitted => "admitted",
            Point::Resume => "resume",
            Point::Choose => "choose",
            Point::Exit => "exit",
            Point::Done => "done",
            Point::Refused => "refused",
        };
        label(self.tree, id, what)
    }
}
