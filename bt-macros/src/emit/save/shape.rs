//! The table from which the run time knows the tree.

use crate::emit::prelude::*;
use crate::tokens::digest;

pub fn table(program: &Program<'_>) -> Code {
    let machine = program.machine;
    borrow!(machine.saved => shape, type_arguments, parameters);
    let name = name_of(&program.header.name);
    let nodes = machine.node_ids().map(|id| node(program, id));
    let subtrees = machine.subtrees().map(|(slot, _)| {
        let id = program[slot].node;
        let ty = blame::subtree_type(program, id);
        quote!(__save::Use::new(#id, <#ty as __save::Saved>::SHAPE))
    });
    let names = machine.node_ids().flat_map(|id| names(program, id));
    let branches = machine.branches.iter().map(|it| branch(program, it));
    // The run time names a slot by its position here.
    let slots = kept::all_slots(program).map(|slot| {
        let Slot { node, role, .. } = program[slot];
        let [scope, earlier] = [program[slot].owner(), program.tree.scope_of(node)].map(optional);
        let holds = super::slots::holds(role);
        quote!(__save::Slot { node: #node, scope: #scope, earlier_scope: #earlier, holds: __save::Holds::#holds })
    });
    let is_unstarted = kept::is_unstarted_at_first(program);
    let texts = (machine.node_ids()).map(|id| format!("{} {}", program[id].end, text(program, id)));
    let texts = digest(&texts.collect::<String>());
    quote! {
        __save::Shape::new(#shape, #type_arguments, __save::Tables {
            name: #name, nodes: &[#(#nodes),*], subtrees: &__save::Use::accumulate([#(#subtrees),*]),
            branches: &[#(#branches),*], names: &[#(#names),*], slots: &[#(#slots),*],
            is_unstarted_at_first: #is_unstarted, parameters: #parameters, texts: #texts,
        })
    }
}

fn node(program: &Program<'_>, id: NodeId) -> Code {
    let identity = &program.saved.identities[id.0];
    let kind = program.tree[id].source.kind;
    let title = &identity.title;
    let [parent, lock] = [program[id].parent, identity.lock].map(|it| it.unwrap_or(id));
    let end = number(program[id].end);
    let rule = variant(&program[id].rule);
    let text = text(program, id);
    let when_cut = identity.when_cut.as_ref().map(variant);
    let when_cut = optional(when_cut.map(|it| quote!(__save::Fact::#it)));
    quote!(__save::Node::new([#kind, #title], [#parent, #end, #lock], __save::Rule::#rule, __save::Text::new(#text), #when_cut))
}

/// The arguments of `Text::new`. Saves hold a digest of these very tokens.
fn text(program: &Program<'_>, id: NodeId) -> Code {
    borrow!(program.saved.identities[id.0] => digests, flags);
    quote!([#(#digests),*], [#(#flags),*])
}

/// A node's label, and its tag if it is the first to have that.
fn names(program: &Program<'_>, id: NodeId) -> impl Iterator<Item = Code> {
    let kept = || program[id].kept.iter().map(|&slot| &program[slot]);
    let is_stashed = |it: &&Slot<'_>| {
        it.owner().is_none() && is!(Runs | ResumeAt | Finished | Lock | Interval)(it.role)
    };
    let keeper = optional(kept().find(is_stashed).map(|slot| slot.node));
    let tag = (program.tree[id].kind.tag()).filter(|_| kept().any(|slot| slot.node == id));
    let label = program.tree[id].source.full_label();
    let names = [(quote!(Label), label), (quote!(Tag), tag.map(name_of))];
    names.into_iter().filter_map(move |(kind, text)| {
        text.map(|text| quote!(__save::Name { node: #id, kind: __save::NameKind::#kind, text: #text, keeper: #keeper }))
    })
}

fn branch(program: &Program<'_>, branch: &Branch) -> Code {
    let Branch { top, owner, .. } = branch;
    let number = number(branch.number);
    let bit = |flag: Option<SlotId>| optional(flag.and_then(|flag| flags::bit(program, flag)));
    let watchers = branch.watchers.iter().map(|it @ Watcher { gate, own, .. }| {
        let [noted, watching] = [it.was_open, it.is_watching].map(bit);
        quote!(__save::Watcher { gate: #gate, own: #own, noted_bit: #noted, watching_bit: #watching })
    });
    let subtree = optional(branch.notes.map(|slot| program[slot].node));
    quote!(__save::Branch { top: #top, owner: #owner, number: #number, watchers: &[#(#watchers),*], subtree: #subtree })
}
