//! Saves and loads one slot. A loaded timer or count is clamped to what its literals now allow.

use super::savable;
use crate::emit::prelude::*;

fn subtree(program: &Program<'_>, slot: SlotId) -> Option<Code> {
    blame::subtree_type(program, program[slot].node).map(|ty| quote!(<#ty as __save::Saved>))
}

/// For kept memory, the variant of the run time's `Holds`.
pub fn holds(role: Role<'_>) -> Ident {
    ident(match role {
        Role::SubtreeKept => "Subtree",
        Role::Lock(..) => "Lock",
        Role::Trigger(_) => "Trigger",
        Role::Runs(_) => "Runs",
        Role::ResumeAt(_) | Role::Finished(_) => "ResumeAt",
        Role::Interval(_) => "Interval",
        Role::Bit(_) | Role::Held(_) => "Bit",
        Role::Backlog => "Backlog",
        _ => "Value",
    })
}

/// The call that saves a slot, if it is saved.
pub fn save(access: &Access<'_>, id: SlotId) -> Option<Code> {
    let node = access[id].node;
    let at = quote!(root.at(#node));
    let place = access.place(id);
    let stored = access.stored(id);
    let value = access.read(id);
    let subtree = subtree(access, id);
    let is_kept = access[id].lifetime != Lifetime::Run;
    let call = match access[id].role {
        Role::Node(ty, _) if is_kept => {
            let save = savable(ty, "save", &quote!(new, output, #at));
            let save = quote!((match &#stored { __Some(new) => #save, _ => output.missing(#at) }));
            return Some(access.with_stored(&[id], save));
        }
        Role::Held(variable) => {
            let save = savable(&variable.ty, "save", &quote!(new, output, #at));
            quote!((match &#stored { __Some(new) => { output.bit(#at, true)?; #save } _ => output.bit(#at, false), }))
        }
        Role::SubtreeKept => quote!(#subtree::save_kept(output, #at.inside(), &#stored)),
        Role::ResumeAt(_) | Role::Finished(_) => quote!(output.resume_at(#at, #value)),
        Role::Lock(..) => quote!(output.locked(#at, #value)),
        Role::Trigger(_) => quote!(output.trigger(#at, #value != 0)),
        Role::Runs(_) => quote!(output.runs(#at, #value)),
        Role::Bit(_) => quote!(output.bit(#at, #value != 0)),
        Role::Backlog => quote!(output.backlog(#at, #value)),
        Role::Interval(longest) if is_kept => quote!(output.interval(#at, #value, #longest)),

        Role::SubtreeParams => quote!(#subtree::save_params(output, site, &#place)),
        Role::SubtreeRun(_) => {
            let kept = access.place(access[node].kept[0]);
            let save = quote!(#subtree::save_run(output, site.inside(), &#kept, &#place, now));
            access.with_slots(&access[node].kept, save)
        }
        Role::Timer(_) => quote!(output.timer(&path, site, #value, now)),
        Role::Grace(_) => quote!(output.time_left(site, #value, now)),
        Role::Interval(longest) => quote!(output.next_round(&path, site, #value, #longest, now)),
        Role::Since => quote!(output.since(site, #value, now)),
        Role::TicksLeft(_) | Role::RoundsLeft(..) => quote!(output.left(site, #value)),
        Role::Index => quote!(output.index(site, #value)),
        Role::Tried(_) => quote!(output.tried(site, #value)),
        role => savable(role.user_type()?, "save", &quote!(&#place, output, site)),
    };
    Some(access.with_slots(&[id], call))
}

/// Loads kept memory, which is at `site`. Several saved nodes may lead to one lock or count, so those add up.
pub fn load_kept(access: &Access<'_>, slot: SlotId) -> Code {
    let stored = access.stored(slot);
    let old = access.read(slot);
    let subtree = subtree(access, slot);
    let role = access[slot].role;
    let load = (role.written_type()).map(|ty| savable(ty, "load", &quote!(input, site)));
    let new = match role {
        Role::SubtreeKept => {
            return quote!(#subtree::load_kept(input, site.inside(), &mut #stored)?);
        }
        Role::Lock(longest, _) => {
            let triggers = access.start.triggered.iter().map(|it| it.0);
            let own = triggers.filter(|&it| access.node_of(it).kept.contains(&slot));
            let own = own.map(|it| access.stored(it));
            return quote!({ #(#own = 0;)* input.lock(site, &mut #stored, #longest)? });
        }
        Role::Node(..) => return quote!(#stored = __Some(#load?)),
        Role::Held(_) => quote!(if input.bit(site)? { __Some(#load?) } else { __bt::None }),
        Role::Runs(most) => quote!(input.runs(site, #old, #most)?),
        Role::ResumeAt(_) => quote!(input.resume_at(site)?),
        Role::Finished(most) => quote!(input.resume_round(site, #most)?),
        Role::Bit(_) => quote!(input.bit(site)?),
        Role::Backlog => quote!(input.backlog(site)?),
        Role::Interval(longest) => quote!(input.interval(site, #longest)?),
        _ => quote!(1),
    };
    access.write(slot, &new)
}

/// The call that reads run memory, which is at `frame`.
pub fn load_run(program: &Program<'_>, slot: SlotId) -> Option<Code> {
    let node = program[slot].node;
    let subtree = subtree(program, slot);
    Some(match program[slot].role {
        Role::SubtreeParams => quote!(#subtree::load_params(input, frame.site)),
        Role::SubtreeRun(_) => {
            let memory = types::subtree_as(program, slot, "Memory");
            let access = Access::exclusive(program, quote!(__save::Ok(#memory::idle())));
            let kept = access.place(program[node].kept[0]);
            let load = quote!(#subtree::load_run(input, root, &mut #kept));
            let load = access.with_slots(&program[node].kept, load);
            quote!({ let root = input.subtree_root(&mut frame)?; #load })
        }
        Role::Timer(longest) => quote!(input.timer(&mut frame, #longest)),
        Role::Grace(longest) => quote!(input.grace(&frame, #longest)),
        Role::Bit(_) => quote!(input.bit(frame.site)),
        Role::Backlog => quote!(input.backlog(frame.site)),
        Role::Interval(longest) => quote!(input.next_round(&frame, #longest)),
        Role::Since => quote!(input.since(frame.site)),
        Role::TicksLeft(most) => quote!(input.ticks_left(&frame, #most)),
        Role::RoundsLeft(most, _) => {
            let access = Access::exclusive(program, quote!(0));
            let finished = optional(access.fetch_own(node, is!(Finished)));
            quote!(input.rounds_left(&frame, #most, #finished))
        }
        Role::Index => quote!(input.index(&frame)),
        Role::Tried(_) => quote!(input.tried(&frame)),
        role => savable(role.user_type()?, "load", &quote!(input, frame.site)),
    })
}

/// Holds a running node against what it has in kept memory.
pub fn check(access: &Access<'_>, slot: SlotId) -> Option<Code> {
    let value = access.read(slot);
    let stored = access.stored(slot);
    let check = match access[slot].role {
        Role::ResumeAt(_) => access.write(slot, &quote!(input.resumes(&frame, #value)?)),
        Role::Lock(_, false) => quote!(input.unlocked(&frame, #value)?),
        Role::Node(..) => quote!(input.was_entered(&frame, __bt::Option::is_some(&#stored))?),
        Role::Trigger(_) => quote!(#stored = 0),
        _ => return None,
    };
    Some(access.with_stored(&[slot], check))
}
