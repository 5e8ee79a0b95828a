//! `Selector`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::Generator;
use crate::codegen::children::Onward;
use crate::codegen::flow::{Flow, Point};
use crate::tree::{NodeId, Verdict};

impl Generator<'_> {
    pub(super) fn tick_selector(&self, flow: &mut Flow, id: NodeId) {
        let children = &self.tree[id].children;
        if self.is_active(id) {
            flow.jump(children[0], Point::Enter);
            flow.land(id, Point::Resume);
            let watch = self.watch(flow, id);
            flow.code(watch);
            self.dispatch(flow, id);
        }
        let is_last = |index: usize| index + 1 == children.len();
        let step = &|index: usize| {
            if is_last(index) {
                quote!()
            } else {
                self.pass(children[index])
            }
        };
        self.tick_children(
            flow,
            id,
            Onward {
                after: Some(Verdict::Failure),
                step,
            },
        );
        flow.code(self.release(id, &quote!(0)));
    }

    pub(super) fn abort_selector(&self, id: NodeId) -> TokenStream {
        let watches = self.watches_heads(id);
        let child = if watches {
            self.call_abort_below(id)
        } else {
            self.abort_running_child(id)
        };
        let release = self.release(id, &quote!(0)).into_iter();
        quote! {
            let abort = #child;
            #(if let __bt::Done = abort { #release })*
            abort
        }
    }
}
