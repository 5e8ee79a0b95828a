//! The walks that bring the run time's `Passing` to all in memory that minds time.
//!
//! They need not look at the state. A timer in a plain field is shifted even if no node has it. The
//! pattern of a variant matches only while that is there.

use super::prelude::*;

/// The items of `Memory` that are about time.
pub fn items(program: &Program<'_>) -> Code {
    // A type cannot depend on a constant of a generic parameter. rust-analyzer evaluates no block
    // here, not even `{ true }`, and would show nothing for a tree on hover.
    let is_unknown = program.is_generic || program.header.is_for_editor;
    let needs = ["HAS_TIMERS", "CAN_REST"].map(|it| program.constant_named(it));
    let needs = needs.map(|it| {
        if is_unknown {
            return it.may_hold().to_token_stream();
        }
        let constant = program.constant(&it);
        quote!({ #constant })
    });

    let access = &Access::exclusive(program, quote!({}));
    let in_kept = kept::slots(program);
    let timers = shift_timers(access, &in_kept, &quote!(for_kept));
    let others = visit_all(access, &in_kept);
    let open = kept::open(program, &quote!(return));
    let kept = if_any(quote!(#timers #others)).into_iter();
    let shift = |on, passing| shift_timers(access, &slots_on(program, NodeId::ROOT, on), &passing);
    let timers = [Clock::Run(0), Clock::Countdown].map(|it| shift(it, quote!(for_run)));
    let scoped = shift(Clock::Kept, quote!(for_kept));
    let others = visit_all(access, &run_memory(program, NodeId::ROOT));
    let run = if_any(quote!(#(#timers)* #scoped #others)).into_iter();
    quote! {
        type Clock = __bt::ClockFor<#(#needs),*>;
        #(#[inline] fn pass_kept(kept: &mut Self::Kept, for_kept: impl __bt::Passing) { #open #kept })*
        #(#[inline] fn pass_run(run: &mut Self::Run, for_run: impl __bt::Passing, for_kept: impl __bt::Passing) { #run })*
    }
}

/// The function behind [`Op::Advance`], for a thread that has a clock.
pub fn advance_function(program: &Program<'_>, id: ThreadId) -> Option<Code> {
    let top = program[id].top;
    let access = Access::exclusive(program, quote!({}));
    let [clock, is_paused] = states::own_clock(&access, id)?;
    let slots = slots_on(program, top, Clock::Run(program.pauses_above(top).count()));
    let timers = shift_timers(&access, &slots, &quote!(shift));
    let subtrees = (slots.iter()).filter(|&&it| is!(SubtreeRun)(program[it].role));
    let subtrees = subtrees.map(|&slot| visit(&access, slot, &quote!(shift), &quote!(())));
    let name = program.function_name(top, "advance");
    let arguments = &program.arguments;
    Some(quote! {
        #[inline]
        fn #name(run: &mut __Run #arguments, now: __Now, dt: __Duration, goes_on: __bool) -> __bt::Instant {
            #clock = #clock.advanced(now.run(), dt, #is_paused, goes_on, |shift| { #timers #(#subtrees)* });
            #clock.now()
        }
    })
}

/// The slots that are stored while the nodes of a branch run.
fn run_memory(program: &Program<'_>, top: NodeId) -> Vec<SlotId> {
    let slots = program.branch_ids(top).flat_map(|id| &program[id].slots);
    let is_stored = |&it: &SlotId| program.layout.field_of(it).is_some();
    slots.copied().filter(is_stored).collect()
}

fn slots_on(program: &Program<'_>, top: NodeId, clock: Clock) -> Vec<SlotId> {
    let mut slots = run_memory(program, top);
    slots.retain(|&it| Clock::of(program, it) == clock);
    slots
}

/// Shifts each field that holds any of the timers among these slots.
fn shift_timers(access: &Access<'_>, slots: &[SlotId], passing: &Code) -> Code {
    let mut seen = BTreeSet::new();
    let timers = slots.iter().filter(|&&it| access[it].role.is_on_clock());
    let timers = timers.filter(|&&it| access.layout.field_of(it).is_none_or(|it| seen.insert(it)));
    let calls = timers.map(|&slot| {
        let place = access.place(slot);
        let is_countdown = access.is_countdown(slot);
        let method = ident(if is_countdown { "countdown" } else { "timer" });
        let call = quote!(__bt::Passing::#method(#passing, &mut #place));
        access.with_slots(&[slot], call)
    });
    quote!(#(#calls;)*)
}

fn visit_all(access: &Access<'_>, slots: &[SlotId]) -> Code {
    let visits = slots.iter().filter_map(|&slot| {
        let bits = (access.pauses_above(access[slot].node)).map(|it| access.place(it));
        let tests: Vec<_> = bits.map(|bit| quote!(#bit != 0)).collect();
        let passing = match (access[slot].lifetime, join(&quote!(||), &tests)) {
            (Lifetime::Run, _) if !access.node_of(slot).is_ticked_irregularly => quote!(for_run),
            (Lifetime::Run, _) if tests.is_empty() => quote!(for_run.whole()),
            (Lifetime::Run, is_paused) => quote!(for_run.below_pause(#is_paused)),
            _ => quote!(for_kept),
        };
        visit(access, slot, &passing, &quote!(for_kept))
    });
    visits.collect()
}

/// A statement for a user's node or a subtree. `kept` is for the `Scope`s in a subtree.
fn visit(access: &Access<'_>, slot: SlotId, passing: &Code, kept: &Code) -> Option<Code> {
    let place = access.place(slot);
    let subtree = types::subtree_as(access, slot, "Memory");
    let with_dt = |call| quote!(if let __Some(dt) = __bt::Passing::dt(#passing) { #call });
    let elapse = || hook::without_context(access, slot, "elapse", &quote!(&mut #place, dt));
    let call = match access[slot].role {
        Role::SubtreeKept => quote!(#subtree::pass_kept(&mut #place, #passing)),
        Role::SubtreeRun(_) => quote!(#subtree::pass_run(&mut #place, #passing, #kept)),
        Role::Backlog => with_dt(quote!(__bt::Backlog::add(&mut #place, dt))),
        Role::Node(..) if !access.context.is_open() => with_dt(elapse()),
        _ => return None,
    };
    let call = access.with_slots(&[slot], call);
    Some(quote!(#call;))
}
