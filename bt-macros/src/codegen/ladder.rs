//! The steady way through a selector whose first children each have a lone `Guard(abort = both)`.
//!
//! On a steady tick, the child that runs is the one with the first open guard. So the tick asks the
//! guards in order and looks at `state` only within that child, as a hand-written `else if` does.
//! Each test is expanded once, serves a new run too, and is easier to predict than a jump on `state`.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::dispatch::WhenIdle;
use super::flow::{Flow, Point, label};
use super::steady::{Path, Steady};
use crate::layout::{RegionId, chain};
use crate::tree::{Gate, Kind, NodeId, Test};

/// Each rung reports the refusals of those before it, so their number is bounded to keep the code linear.
const MOST_RUNGS: usize = 16;

impl Generator<'_> {
    /// Statements that jump if the tick is steady or nothing runs, if `top` is such a selector.
    pub(super) fn ladder(
        &self,
        flow: &mut Flow,
        region: RegionId,
        top: NodeId,
        idle: &WhenIdle,
    ) -> Option<TokenStream> {
        let tests = self.rungs(flow, top);
        if tests.is_empty() {
            return None;
        }
        let (name, children) = (&self.layout[region].name, &self.tree[top].children);
        // A `search_start` comes before the guards of a new run, and may change their answers.
        let enters = matches!(idle, WhenIdle::Enter(_)) && self.searching_services(top).is_empty();
        let idle = idle.jump().filter(|_| !enters).into_iter();
        let mut is_useful = enters;
        let mut dispatch = |indices: Range<usize>, entry: Point| {
            let (refused, first) = (&children[..indices.start], children[indices.start]);
            let path = Path::past(&children[..tests.len().min(indices.end)]);
            let mut steady = Steady::default();
            for index in indices {
                self.add_child_arms(flow, region, top, index, &path, &mut steady);
            }
            is_useful |= !steady.arms.is_empty();
            let (arms, enter) = (steady.arms, enters.then(|| flow.goto(first, entry)));
            let enter = enter.map(|goto| {
                let refusals = quote!(#(probe.refuse(#refused, #refused);)*);
                quote!(#name::Idle { .. } => { probe.enter(#top); #refusals #goto })
            });
            quote!(match *state { #arms #enter _ => {} })
        };
        let rungs: Vec<_> = (0..tests.len())
            .map(|index| dispatch(index..index + 1, Point::Admitted))
            .collect();
        let rest = dispatch(tests.len()..children.len(), Point::Enter);
        // A block for each rung, since the compiler recurses along a chain of `else if`.
        let off = label(self.tree, top, "ladder");
        is_useful.then(|| {
            quote! {
                #(if !state.is_running() { #idle })*
                #off: { #(if #tests { #rungs break #off; })* #rest }
                __bt::cold();
                __bt::read_again(state);
            }
        })
    }

    /// The conditions of the guards that make up the ladder.
    fn rungs(&self, flow: &Flow, top: NodeId) -> Vec<TokenStream> {
        let is_inline = !self.is_call(flow, top) && self.layout[top].pages.is_empty();
        let heads = match (&self.tree[top].kind, &self.tree[top].children[..]) {
            (Kind::Selector, [heads @ .., _]) if is_inline => heads,
            _ => &[],
        };
        let rung = |&head: &NodeId| {
            let mut gates = chain(self.tree, head);
            let (_, Gate { test, watch }) = gates.next().filter(|_| gates.next().is_none())?;
            let is_rung = watch.own && watch.lower && !self.is_call(flow, head);
            match test {
                Test::Guard(test) if is_rung => Some(self.condition(head, test)),
                _ => None,
            }
        };
        heads.iter().take(MOST_RUNGS).map_while(rung).collect()
    }
}
