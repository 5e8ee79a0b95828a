//! The table from which the run time knows the tree.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;

use super::description::describe;
use super::subtree;
use crate::codegen::{Generator, number};
use crate::layout::chain;
use crate::tree::{Kind, NodeId};

impl Generator<'_> {
    pub(super) fn shape(&self) -> TokenStream {
        let (name, description) = (
            self.tree.header.name.unraw().to_string(),
            describe(self.tree, self.layout),
        );
        let nodes = self.tree.ids().map(|id| {
            let (node, end, rule) = (&self.tree[id], number(self.layout[id].end), self.rule(id));
            let (kind, parent) = (node.source.kind, node.parent.unwrap_or(id));
            quote!(__save::Node { kind: #kind, parent: #parent, end: #end, rule: __save::Rule::#rule })
        });
        let subtrees = self.tree.ids().filter_map(|id| match &self.tree[id].kind {
            Kind::Subtree(node) => {
                let subtree = subtree(&node.ty);
                Some(quote!((#id, #subtree::SHAPE)))
            }
            _ => None,
        });
        quote!(__save::Shape::new(#name, #description, &[#(#nodes),*], &[#(#subtrees),*]))
    }

    fn rule(&self, id: NodeId) -> TokenStream {
        let node = &self.tree[id];
        match &node.kind {
            Kind::Task(_) => quote!(Task),
            Kind::Subtree(_) => quote!(Passes),
            _ if node.children.is_empty() => quote!(Leaf),
            Kind::Repeater | Kind::Loop { .. } | Kind::Delay(_) | Kind::ForEach(..) => {
                quote!(Pauses)
            }
            Kind::TimeLimit(_) => quote!(Interrupts),
            Kind::Gate(gate) if gate.watch.own => quote!(Interrupts),
            Kind::Match(choice) if choice.reactive => quote!(Interrupts),
            Kind::Selector => {
                let watchers = self.watchers(id);
                quote!(Selector(&[#(#watchers),*]))
            }
            Kind::Reactive { .. } => quote!(Reactive),
            Kind::Parallel(parallel) => {
                let rules_out_success = (node.children.len() + 1).saturating_sub(parallel.succeed);
                let fail = number(parallel.fail.min(rules_out_success));
                let (succeed, wait_all) = (number(parallel.succeed), parallel.wait_all);
                quote!(Parallel { succeed: #succeed, fail: #fail, wait_all: #wait_all })
            }
            Kind::Composite(_) => quote!(Composite),
            _ => quote!(Passes),
        }
    }

    /// The selectors' bits, or an empty set if the tree has none.
    pub(super) fn watch_bits(&self) -> TokenStream {
        if self.layout.watch_bits > 0 {
            quote!(kept.watch)
        } else {
            quote!({ __bt::Bits::<0>::EMPTY })
        }
    }

    /// The gates that a selector watches, in source order.
    pub(super) fn watchers(&self, selector: NodeId) -> impl Iterator<Item = TokenStream> {
        let bit = |bit: Option<usize>| {
            bit.map(number)
                .map_or(quote!(__bt::None), |bit| quote!(__bt::Some(#bit)))
        };
        self.tree[selector].children.iter().flat_map(move |&head| {
            let gates = chain(self.tree, head).filter(|(_, gate)| gate.watch.lower);
            gates.map(move |(id, gate)| {
                let (layout, own) = (&self.layout[id], gate.watch.own);
                let (noted, watching) = (bit(layout.noted_bit), bit(layout.watching_bit));
                quote!(__save::Watcher { head: #head, own: #own, noted_bit: #noted, watching_bit: #watching })
            })
        })
    }
}
