//! How a `Selector` watches the gates at the heads of its children.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::flow::{Flow, label};
use crate::codegen::{Generator, number};
use crate::layout::chain;
use crate::tree::NodeId;

impl Generator<'_> {
    pub(in crate::codegen) fn watches_heads(&self, id: NodeId) -> bool {
        self.tree[id]
            .children
            .iter()
            .any(|&head| self.watches_any(head))
    }

    fn watches_any(&self, head: NodeId) -> bool {
        chain(self.tree, head).any(|(gate, _)| self.layout[gate].is_watched)
    }

    /// Moves past a child: starts its watchers, then notes how many of its gates are open. `closed`
    /// is the gate, if any, that has just turned the child away or aborted it.
    pub(super) fn pass(&self, head: NodeId) -> TokenStream {
        let gates: Vec<_> = chain(self.tree, head).collect();
        let starts = gates
            .iter()
            .filter_map(|&(id, _)| self.start_watching_once(id));
        let notes = gates
            .iter()
            .rev()
            .fold(TokenStream::new(), |below, &(id, gate)| {
                let Some(bit) = self.layout[id].noted_bit.map(number) else {
                    return below;
                };
                let is_open = self.is_open(id, gate);
                quote!(if closed != #id && #is_open { kept.watch.set(#bit, true); #below })
            });
        starts.chain([notes]).collect()
    }

    /// Looks for an earlier child to go back to. If there is one, aborts the running child and
    /// enters that one.
    pub(super) fn watch(&self, flow: &mut Flow, id: NodeId) -> TokenStream {
        let (children, stays) = (&self.tree[id].children, label(self.tree, id, "watch"));
        let heads = children.iter().copied().enumerate();
        let heads: Vec<_> = heads.filter(|&(_, head)| self.watches_any(head)).collect();
        let (found, mut passed) = (label(self.tree, id, "found"), 0);
        let scans = heads.iter().map(|&(index, head)| {
            let is_running = self.runs_one_of(&children[passed..=index]);
            passed = index + 1;
            let index = number(index);
            let then = quote!(probe.interrupt(#id, cause); break #found #index;);
            let scan = self.if_rises(head, &then);
            quote!(if #is_running { break #stays; } #scan)
        });
        let scans: TokenStream = scans.collect();
        let interrupt = self.interrupt(flow, id, Some(&quote!(index)));
        let carry_on = self.carry_on_going_back(id, &heads, &interrupt);
        let (release, enter) = (
            self.release(id, &quote!(index.wrapping_add(1))),
            self.enter_by_index(flow, id),
        );
        quote!(#stays: {
            #carry_on { index = #found: { #scans break #stays }; #interrupt }
            #release
            #enter
        })
    }

    /// An `if .. else` for a selector whose abort is pending. Once that ends, it sets `index` to the
    /// child that it was for, or to an earlier one that has risen since.
    fn carry_on_going_back(
        &self,
        id: NodeId,
        heads: &[(usize, NodeId)],
        interrupt: &TokenStream,
    ) -> Option<TokenStream> {
        let (first, ((last, _), earlier)) = self.layout[id].intent.zip(heads.split_last())?;
        let (first, last) = (number(first), number(first + last));
        let found = label(self.tree, id, "found");
        let scans = earlier.iter().map(|&(index, head)| {
            let index = number(index);
            let scan = self.if_rises(head, &quote!(break #found #index;));
            quote!(if index > #index #scan)
        });
        Some(quote! {
            if let intent @ #first..=#last = state.intent() {
                __bt::cold();
                index = (intent as __bt::usize).wrapping_sub(#first);
                #interrupt
                index = #found: { #(#scans)* index };
            } else
        })
    }

    /// A block that tests and notes a head's watching gates. If one has opened and all are now open
    /// it evaluates `then`, with the first that opened as `cause`.
    fn if_rises(&self, head: NodeId, then: &TokenStream) -> TokenStream {
        let (mut ticks, mut tests, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (id, gate) in chain(self.tree, head) {
            let is_open = self.is_open(id, gate);
            if !self.layout[id].is_watched {
                others.push(is_open);
                continue;
            }
            let bit = self.layout[id].noted_bit.map(number);
            let rises = bit.map_or(quote!(open), |bit| quote!(kept.watch.rises(#bit, open)));
            if self.layout[id].watching_bit.is_some() {
                ticks.push(self.hook(id, "watch_tick", &quote!(dt)));
            }
            tests.push(quote! {
                open = open && #is_open;
                let rises = #rises;
                if rises && cause == 0 { cause = #id; }
            });
        }
        quote!({
            #(#ticks;)*
            let (mut cause, mut open): (__bt::u16, __bt::bool) = (0, true);
            #(#tests)*
            if rises #(&& #others)* { #then }
        })
    }

    /// Stops watchers, last first, and forgets what was noted. `kept_children` is zero if the
    /// selector ends, and otherwise one more than the index that it goes back to.
    pub(super) fn release(&self, id: NodeId, kept_children: &TokenStream) -> Option<TokenStream> {
        let mut steps = Vec::new();
        for (index, &head) in self.tree[id].children.iter().enumerate() {
            for (gate_id, gate) in chain(self.tree, head) {
                let (layout, passed) = (&self.layout[gate_id], number(index + 1));
                if let Some(bit) = layout.noted_bit.map(number) {
                    steps.push(quote!(if keep <= #passed { kept.watch.set(#bit, false); }));
                }
                if let Some(bit) = layout.watching_bit.map(number) {
                    // A gate that also watches its own run goes on watching when that run begins.
                    let limit = if gate.watch.own {
                        number(index)
                    } else {
                        passed
                    };
                    let stop = self.hook(gate_id, "watch_stop", &quote!());
                    steps.push(quote! {
                        if keep <= #limit && kept.watch.get(#bit) { kept.watch.set(#bit, false); #stop; }
                    });
                }
            }
        }
        if steps.is_empty() {
            return None;
        }
        let name = self.function_name(id, "release");
        if self.is_new(&name) {
            let (context, arguments, steps) = (&self.context, &self.arguments, steps.iter().rev());
            self.add_function(quote! {
                #[inline]
                fn #name(kept: &mut __Kept #arguments, ctx: &mut #context, keep: __bt::usize) {
                    #(#steps)*
                }
            });
        }
        Some(quote!(Self::#name(kept, ctx, #kept_children);))
    }
}
