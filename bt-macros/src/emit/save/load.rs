//! Loads run memory. It follows the running nodes down from an idle tree, and opens their scopes and
//! sets their states as a tick would.

use super::{flags, in_order, loader, slots};
use crate::emit::open;
use crate::emit::prelude::*;

/// The body of `Saved::load_run`.
pub fn root(program: &Program<'_>) -> Code {
    let access = Access::exclusive(program, quote!({}));
    let load = load_thread(&access, ThreadId::ROOT, &quote!(frame));
    let flags = flags(program);
    quote! {
        input.begin(&frame, <Self as __save::Saved>::start(kept))?;
        let mut memory = <Self as __bt::Memory>::idle();
        let run = &mut memory;
        __save::watch_own_run(frame.site, &mut #flags.0);
        #load
        __save::Ok(memory)
    }
}

/// The block that loads the kept slot at the position `slot`, of those in this `Scope` or with none in the tree.
pub fn kept(program: &Program<'_>, scope: Option<NodeId>) -> Code {
    let access = Access::exclusive(program, quote!({}));
    // In format 2 a `Scope` also had what a `Take` holds.
    let is_here =
        |slot: &Slot<'_>| slot.owner() == scope || program.tree.scope_of(slot.node) == scope;
    let slots = (0..).map(number).zip(kept::all_slots(program));
    let arms = slots
        .filter(|it| is_here(&program[it.1]))
        .map(|(at, slot)| {
            let load = access.with_stored(&[slot], slots::load_kept(&access, slot));
            quote!(#at => #load,)
        });
    quote!({ match slot { #(#arms)* _ => {} } __save::Ok(()) })
}

fn load_thread(access: &Access<'_>, thread: ThreadId, top: &Code) -> Code {
    let mark = Statement::SetReason(thread, Reason::ABOVE.into());
    let mark = value::statement(access, &mark).into_iter();
    quote!(Self::__load(input, #top, run, kept)?; #(if __save::Frame::is_aborted(&#top) { #mark })*)
}

/// One function for each node that has anything to load, so that none needs much stack, and one that
/// goes down to the next such node.
pub fn functions(program: &Program<'_>) -> Code {
    let access = Access::exclusive(program, quote!({}));
    let arguments = &program.arguments;
    let [generics, input] = loader();
    let signature = quote! {
        #generics(#input mut frame: __save::Frame, run: &mut __Run #arguments, kept: &mut __Kept #arguments) -> __save::Result<(), __A::Error>
    };
    let mut functions = Code::new();
    let mut arms = Code::new();
    for id in program.node_ids().filter(|&id| program[id].can_run) {
        let node = &program[id];
        let checks = node.kept.iter().filter_map(|&it| slots::check(&access, it));
        let checks = quote!(#(#checks;)*);
        let has_memory = node.own_state.is_some() || !node.slots.is_empty();
        let has_notes = branches_of(program, id).next().is_some() || !node.reasons.is_empty();
        if has_memory || is_scope(program, id) || has_notes || !checks.is_empty() {
            let name = format_ident!("__load_{}", id.0);
            let body = load_node(&access, id);
            functions.extend(quote!(fn #name #signature { #checks #body __save::Ok(()) }));
            let own = node.own_state.iter().filter(|_| node.children.is_empty());
            let can_occur = own.flat_map(|&own| &program[node.thread].states[own].can_occur);
            let guard = can_occur.map(|it| program.constant(it));
            let call = quote!(Self::#name(input, frame, run, kept));
            arms.extend(quote!(#id #(if #guard)* => return #call,));
        }
    }
    quote!(#functions fn __load #signature { loop { match __save::Frame::id(&frame) { #arms _ => frame = input.descend(frame)? } } })
}

fn is_scope(program: &Program<'_>, id: NodeId) -> bool {
    matches!(program.tree[id].kind, Kind::Scope)
}

/// Those in the heads of a selector. Any other node has none.
fn branches_of<'a>(program: &'a Program<'a>, id: NodeId) -> impl Iterator<Item = &'a Branch> {
    let all = &program.branches;
    let later = all[all.partition_point(|it| it.top <= id)..].iter();
    let inside = later
        .take_while(move |it| program[id].rule == Rule::Selector && it.top.0 < program[id].end);
    inside.filter(move |it| it.owner <= id)
}

/// Opens the node's scope, and sets its state.
fn enter(access: &Access<'_>, id: NodeId) -> Code {
    let node = &access[id];
    let mut code = Code::new();
    let mut given = Vec::new();
    for slot in (in_order(access, id).into_iter()).filter(|&it| access[it].node == id) {
        if let Some(read) = slots::load_run(access, slot) {
            let name = slot_name(access, slot);
            let is_pause = (node.threads.iter()).any(|&it| access[it].paused == Some(slot));
            code.extend(quote!(let #name = #read?;));
            code.extend(is_pause.then(|| quote!(frame.is_paused = #name;)));
            given.push((slot, quote!(#name)));
        }
    }
    code.extend(open::statements(access, id, &given));
    let set_state = (node.own_state).map(|own| Statement::SetState(node.thread, own));
    code.extend(value::statements(access, &set_state));
    let scoped = is_scope(access, id).then(|| kept(access, Some(id)));
    code.extend(scoped.map(|load| quote!(input.scope(&frame, |input, site, slot| #load)?;)));
    if node.closes_early {
        return quote!(if input.is_pausing(&frame)? { #code return input.close(&mut frame); });
    }
    code
}

fn load_node(access: &Access<'_>, id: NodeId) -> Code {
    let node = &access[id];
    let enter = enter(access, id);
    let flags = flags(access);
    let notes: Vec<_> = branches_of(access, id).filter_map(|it| it.notes).collect();
    let plan = match notes::together(access, notes.iter().copied()) {
        _ if notes.is_empty() => quote!(input.plan(&mut frame, &mut #flags, &mut ())?;),
        below => {
            quote!(let mut below = #below; input.plan(&mut frame, &mut #flags, &mut below)?; #below = below;)
        }
    };
    let tops = node.threads.iter().map(|&it| access[it].top);
    let loads = (node.threads.iter()).map(|&it| load_thread(access, it, &quote!(child)));
    let load = quote!(Self::__load(input, child, run, kept)?);
    let children = match node.children_overlap {
        _ if node.children.is_empty() => quote!(),
        true => {
            quote!(while let __Some(child) = input.any_child(&mut frame)? { match __save::Frame::id(&child) { #(#tops => { #loads })* _ => #load } })
        }
        false => quote!(if let __Some(child) = input.any_child(&mut frame)? { #load; }),
    };
    let tallies = node.slots.iter().filter_map(|&slot| {
        let value = match access[slot].role {
            Role::Successes(_) => quote!(__save::Frame::successes(&frame)),
            Role::Failures(_) => quote!(__save::Frame::failures(&frame)),
            Role::Verdict => quote!(__save::Frame::held_verdict(&frame)),
            _ => return None,
        };
        Some(access.with_slots(&[slot], access.write(slot, &value)))
    });
    let first = number(node.reasons.start);
    let mark = states::set_reason(access, node.thread, &quote!((#first + plan)), false);
    let mark = (mark.into_iter()).filter(|_| node.can_pend && !node.reasons.is_empty());
    quote! {
        #enter #plan #children
        input.close(&mut frame)?;
        #(#tallies;)*
        #(if let __bt::Some(plan) = __save::Frame::plan(&frame) { #mark; })*
    }
}
