//! Ticks the children of a composite that runs one at a time, in a function for each page of them
//! if they are too many for one.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::dispatch::Start;
use super::flow::{Flow, Point};
use super::functions::{Purpose, StepFunction};
use super::{Generator, number};
use crate::tree::{NodeId, Verdict};

/// What a composite does when a child finishes.
#[derive(Clone, Copy)]
pub struct Onward<'f> {
    /// The result after which it goes on to the next child. Any other ends its run.
    pub after: Option<Verdict>,
    /// The statements for going on from the child at an index, even the last.
    pub step: &'f dyn Fn(usize) -> TokenStream,
}

impl Onward<'_> {
    pub fn after(verdict: Option<Verdict>) -> Self {
        Self {
            after: verdict,
            step: &|_| TokenStream::new(),
        }
    }
}

impl Generator<'_> {
    /// Adds the children's code, which is entered at the first and left with `status` set.
    pub(super) fn tick_children(&self, flow: &mut Flow, id: NodeId, onward: Onward<'_>) {
        let (children, pages) = (&self.tree[id].children, &self.layout[id].pages);
        if pages.is_empty() {
            self.tick_in_turn(flow, id, 0..children.len(), onward);
        }
        for page in pages {
            let (first, index) = (children[page.start], number(page.start));
            flow.land(first, Point::Enter);
            if flow.is_reached() {
                flow.code(quote!(fresh = true; index = #index;));
            }
            flow.land(first, Point::Page);
            let call = self.call_page(id, page, onward);
            flow.code(quote!(status = #call;));
            flow.unless_running(quote!());
            Self::exit_unless(flow, id, onward.after);
        }
        flow.land(id, Point::Exit);
    }

    fn tick_in_turn(&self, flow: &mut Flow, id: NodeId, indices: Range<usize>, onward: Onward<'_>) {
        for index in indices.clone() {
            self.tick(flow, self.tree[id].children[index]);
            let step = (onward.step)(index);
            if index + 1 < indices.end || !step.is_empty() {
                Self::exit_unless(flow, id, onward.after);
                flow.code(step);
            }
        }
    }

    fn exit_unless(flow: &mut Flow, id: NodeId, goes_on: Option<Verdict>) {
        let Some(ends) = goes_on.map(Verdict::opposite) else {
            return flow.jump(id, Point::Exit);
        };
        let exit = flow.goto(id, Point::Exit);
        flow.code(quote!(if let #ends = status { #exit }));
    }

    /// Enters the page's child at `index` if `fresh`, and otherwise resumes the one that runs.
    fn call_page(&self, id: NodeId, page: &Range<usize>, onward: Onward<'_>) -> TokenStream {
        let children = &self.tree[id].children[page.clone()];
        let function = StepFunction {
            name: self.function_name(children[0], "tick_page"),
            node: id,
            region: self.span_of(children).map(|places| places.region),
            values: Vec::new(),
            purpose: Purpose::Page,
        };
        self.call_step(function, &quote!(state), || {
            let mut flow = self.new_flow(children[0]);
            let enter = Self::enter_one_of(&mut flow, children, page.start, &quote!(first));
            if self.span_of(children).is_some() {
                flow.code(quote!(if fresh { #enter }));
                self.dispatch_from(&mut flow, children, Start::default());
            } else {
                flow.branch_off(enter);
            }
            self.tick_in_turn(&mut flow, id, page.clone(), onward);
            flow.land(id, Point::Exit);
            flow.finish(&quote!(fresh))
        })
    }

    /// A statement that enters the child at `index`, the variable.
    pub(super) fn enter_by_index(&self, flow: &mut Flow, id: NodeId) -> TokenStream {
        let children = &self.tree[id].children;
        let Some((last, pages)) = self.layout[id].pages.split_last() else {
            return Self::enter_one_of(flow, children, 0, &quote!(index));
        };
        let rest = flow.goto(children[last.start], Point::Page);
        let arms = pages.iter().map(|page| {
            let (start, end) = (number(page.start), number(page.end));
            let goto = flow.goto(children[page.start], Point::Page);
            quote!(#start..#end => #goto,)
        });
        quote!({ fresh = true; match index { #(#arms)* _ => #rest } })
    }

    /// The last arm takes whatever is left, so no index needs a panic.
    fn enter_one_of(
        flow: &mut Flow,
        children: &[NodeId],
        first: usize,
        index: &TokenStream,
    ) -> TokenStream {
        let mut gotos: Vec<_> = children
            .iter()
            .map(|&child| flow.goto(child, Point::Enter))
            .collect();
        let (last, numbers) = (gotos.pop(), (first..).map(number).take(gotos.len()));
        quote!(match #index { #(#numbers => #gotos,)* _ => #last })
    }
}
