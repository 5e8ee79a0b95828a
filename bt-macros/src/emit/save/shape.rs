//! The table from which the run time knows the tree.

use super::slots;
use crate::emit::prelude::*;
use crate::tokens::digest;

pub fn table(program: &Program<'_>) -> Code {
    borrow!(program.saved => shape, type_arguments, parameters);
    let name = name_of(&program.header.name);
    let nodes = program.node_ids().map(|id| node(program, id));
    let ids: Vec<_> = program.subtrees().map(|it| program[it.0].node).collect();
    let subtrees = ids.iter().map(|&it| slots::subtree(program, it));
    let names = program.node_ids().map(|id| names(program, id));
    let branches = program.branches.iter().map(|it| branch(program, it));
    let slots = slots::all(program).into_iter().map(|it| slot(program, it));
    let is_unstarted = kept::is_unstarted_at_first(program);
    let texts = (program.node_ids()).map(|id| format!("{} {}", program[id].end, text(program, id)));
    let texts = digest(&texts.collect::<String>());
    quote! {
        const SHAPE: &'static __save::Shape = &__save::Shape::new(#shape, #type_arguments, __save::Tables {
            name: #name, nodes: &[#(#nodes),*], subtrees: &__save::Use::accumulate([#(__save::Use::new(#ids, #subtrees::SHAPE)),*]),
            branches: &[#(#branches),*], names: &[#(#names)*], slots: &[#(#slots),*],
            is_unstarted_at_first: #is_unstarted, parameters: #parameters, texts: #texts,
        });
    }
}

fn node(program: &Program<'_>, id: NodeId) -> Code {
    let identity = &program.saved.identities[id.0];
    let kind = program.tree[id].source.kind;
    let title = &identity.title;
    let [parent, lock] = [program[id].parent, program.lock_owner(id)].map(|it| it.unwrap_or(id));
    let end = number(program[id].end);
    let rule = format!("{:?}", program[id].rule).parse::<Code>().ok();
    borrow!(program[id] => can_run, closes_early, reasons, thread);
    let thread = optional(can_run.then_some(program[*thread].top));
    let [first, last] = [reasons.start, reasons.end].map(number);
    let run = quote!(__save::Run { thread: #thread, reasons: #first..#last, closes_early: #closes_early });
    let text = text(program, id);
    let counts_abort = optional(identity.counts_abort);
    quote!(__save::Node::new([#kind, #title], [#parent, #end, #lock], __save::Rule::#rule, #run, __save::Text::new(#text), #counts_abort))
}

fn slot(program: &Program<'_>, id: SlotId) -> Code {
    let Slot { node, role, .. } = program[id];
    let [owner, scope] = [program[id].owner(), program.tree.scope_of(node)].map(optional);
    let limit = match role {
        Role::Interval(longest) => longest,
        _ => role.span().or(role.most().map(u64::from)).unwrap_or(0),
    };
    let is_shared = matches!(role, Role::Lock(_, true));
    let role = ident(role.variant());
    quote!(__save::Slot { node: #node, owner: #owner, scope: #scope, role: __save::Role::#role, limit: #limit, is_shared: #is_shared })
}

/// The arguments of `Text::new`. Saves hold a digest of these very tokens.
fn text(program: &Program<'_>, id: NodeId) -> Code {
    borrow!(program.saved.identities[id.0] => digests, flags);
    quote!([#(#digests),*], [#(#flags),*])
}

/// A node's label, and its tag if it is the first to have that.
fn names(program: &Program<'_>, id: NodeId) -> Code {
    let is_first = program[id].kept.iter().any(|&it| program[it].node == id);
    let tag = program.tree[id].kind.tag().filter(|_| is_first);
    let [label, tag] = [program.tree[id].source.full_label(), tag.map(name_of)].map(Vec::from_iter);
    quote!(#(__save::Name::label(#id, #label),)* #(__save::Name::tag(#id, #tag),)*)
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
