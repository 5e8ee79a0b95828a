//! Lends the run time each slot that it saves or loads.

use super::savable;
use crate::emit::prelude::*;

/// Those that are saved, by node and with a value of the user's first. The run time names one by its position here.
pub fn all(program: &Program<'_>) -> Vec<SlotId> {
    let mut slots: Vec<_> = program.slot_ids().collect();
    slots.retain(|&it| program[it].owner().is_some() && program.layout[it] != Place::Local);
    slots.extend(kept::slots(program));
    slots.retain(|&it| !is!(Tag | Reason | Turns | Port)(program[it].role));
    slots.sort_by_key(|&it| (program[it].node, program[it].role.user_type().is_none()));
    slots
}

pub fn functions(program: &Program<'_>) -> Code {
    let [save, load] = [false, true].map(|loads| lend_each(program, loads));
    let access = Access::exclusive(program, quote!({}));
    let entries = program.node_ids().filter_map(|id| enter(&access, id));
    quote! {
        fn save_slot<__S: __save::SerializeSeq>(
            at: &mut __save::Saving<'_, '_, __S>, kept: &Self::Kept, run: __bt::Option<&Self::Run>,
        ) -> __save::Result<(), __S::Error> { #save }
        fn load_slot<'__de, __A: __save::SeqAccess<'__de>>(
            at: &mut __save::Loading<'_, '_, __A>, kept: &mut Self::Kept, run: __bt::Option<&mut Self::Run>,
        ) -> __save::Result<(), __A::Error> { #load }
        fn enter<'__de, __A: __save::SeqAccess<'__de>>(input: &mut __save::Reader<'_, __A>, site: __save::Site, run: &mut Self::Run)
            -> __save::Result<(), __A::Error> { match site.id { #(#entries)* _ => __save::Ok(()) } }
    }
}

/// A `match` with an arm for each slot.
fn lend_each(program: &Program<'_>, loads: bool) -> Code {
    let access = Access::new(program, loads, quote!(__save::Ok(())));
    let [mut in_kept, mut in_run] = [Code::new(), Code::new()];
    for (position, slot) in (0..).map(number).zip(all(program)) {
        let has_owner = program[slot].owner().is_some();
        let arms = if has_owner { &mut in_run } else { &mut in_kept };
        arms.extend(lend(&access, slot, loads).map(|call| quote!(#position => #call,)));
    }
    let otherwise = quote!(_ => __save::Ok(()));
    quote!(match at.piece.position { #in_kept position => match run { __Some(run) => match position { #in_run #otherwise }, #otherwise } })
}

/// The call that saves a slot, or that `loads` it unless that is done as its node is entered.
fn lend(access: &Access<'_>, id: SlotId, loads: bool) -> Option<Code> {
    let Slot { node, role, .. } = access[id];
    let borrow = borrow(loads);
    let verb = if loads { "load" } else { "save" };
    let [kept, run] = ["kept", "subtree"].map(|it| format_ident!("{verb}_{it}"));
    let [place, stored] = [access.place(id), access.stored(id)].map(|it| quote!(#borrow #it));
    let subtree = subtree(access, node);
    let call = match (role, role.written_type()) {
        (Role::SubtreeKept, _) => quote!(#subtree::#kept(#place, at)),
        (Role::SubtreeRun(_), _) => {
            let kept = access.place(access[node].kept[0]);
            let call = quote!(#subtree::#run(#place, at, #borrow #kept));
            return Some(access.with_slots(&[id, access[node].kept[0]], call));
        }
        (_, Some(ty)) if access[id].lifetime != Lifetime::Run => {
            let call = savable(ty, &format!("{verb}_option"), &quote!(#stored, at));
            return Some(access.with_stored(&[id], call));
        }
        _ if role.is_users() && loads => return None,
        (Role::SubtreeParams, _) => quote!(#subtree::save_params(#place, at.output, at.piece.site)),
        (_, Some(ty)) => savable(ty, verb, &quote!(#place, at.output, at.piece.site)),
        (Role::Lock(..), _) => {
            // A saved lock takes the place of those that the tree's start would make.
            let triggers = access.start.triggered.iter().map(|it| it.0);
            let own = triggers.filter(|&it| access.node_of(it).kept.contains(&id));
            let own = own.filter(|_| loads).map(|it| access.stored(it));
            quote!({ #(#own = 0;)* at.timer( #place) })
        }
        _ => {
            let method = ident(role.most().map_or(role.name(), |_| "number"));
            quote!(at.#method( #place))
        }
    };
    Some(access.with_slots(&[id], call))
}

/// An arm for a node that has memory or a state of its own. It has a stack frame of its own too.
fn enter(access: &Access<'_>, id: NodeId) -> Option<Code> {
    let node = Some(&access[id]).filter(|it| it.can_run)?;
    let slot = access.slot(id, |it| it.user_type().is_some() || is!(SubtreeParams)(it));
    let slot = slot.filter(|&it| access[it].lifetime == Lifetime::Run);
    let subtree = subtree(access, id);
    let params = quote!(#subtree::load_params(input, site));
    let user_type = slot.and_then(|it| access[it].role.user_type());
    let load = user_type.map_or(params, |ty| savable(ty, "load", &quote!(input, site)));
    let load = slot.map(|_| quote!(let new = #load?;));
    let open = open::statements(access, id, slot.map(|it| (it, quote!(new))).as_slice());
    let set_state = (node.own_state).and_then(|it| states::set_state(access, node.thread, it));
    let code = if_any(quote!(#load #open #set_state))?;
    Some(quote!(#id => __bt::evaluate(|| { #code; __save::Ok(()) }),))
}

pub fn subtree(program: &Program<'_>, id: NodeId) -> Option<Code> {
    blame::subtree_type(program, id).map(|ty| quote!(<#ty as __save::Saved>))
}
