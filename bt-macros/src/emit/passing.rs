//! The walks that bring the run time's `Passing` to all in memory that minds time.
//!
//! They need not look at the state. A timer in a plain field is shifted even if no node has it. The
//! pattern of a variant matches only while that is there.

use std::collections::BTreeSet;

use super::prelude::*;

/// The items of `Memory` that are about time.
pub fn items(program: &Program<'_>) -> TokenStream {
    // A type cannot depend on a constant of a generic parameter. rust-analyzer evaluates no block
    // here, not even `{ true }`, and would show nothing for a tree on hover.
    let is_unknown = program.is_generic || program.header.is_for_editor;
    let needs = ["HAS_TIMERS", "CAN_REST"].map(|it| program.machine.constant(it));
    let needs = needs.map(|it| {
        if is_unknown {
            return it.may_hold().to_token_stream();
        }
        let constant = program.constant(&it);
        quote!({ #constant })
    });

    let access = &Access::exclusive(program, quote!({}));
    let for_run = quote!(for_run);
    let for_kept = quote!(for_kept);
    let timers = shift_timers(access, kept::slots(program), &for_kept);
    let others = visit_all(access, kept::slots(program));
    let open = kept::open(program, &quote!(return));
    let kept = if_any(quote!(#timers #others)).into_iter();
    let clocks = [
        (Clock::Run(0), &for_run),
        (Clock::Countdown, &for_run),
        (Clock::Kept, &for_kept),
    ];
    let timers = clocks
        .map(|(it, passing)| shift_timers(access, slots_on(program, NodeId::ROOT, it), passing));
    let others = visit_all(access, run_memory(program, NodeId::ROOT));
    let run = if_any(quote!(#(#timers)* #others)).into_iter();
    quote! {
        type Clock = __bt::ClockFor<#(#needs),*>;
        #(#[inline] fn pass_kept(kept: &mut Self::Kept, for_kept: impl __bt::Passing) { #open #kept })*
        #(#[inline] fn pass_run(run: &mut Self::Run, for_run: impl __bt::Passing, for_kept: impl __bt::Passing) { #run })*
    }
}

/// The function behind [`Op::Advance`], for a thread that has a clock.
pub fn advance_function(program: &Program<'_>, id: ThreadId) -> Option<TokenStream> {
    let top = program[id].top;
    let access = Access::exclusive(program, quote!({}));
    let [clock, is_paused] = states::own_clock(&access, id)?;
    let slots = || {
        slots_on(
            program,
            top,
            Clock::Run(program.machine.pauses_above(top).count()),
        )
    };
    let timers = shift_timers(&access, slots(), &quote!(shift));
    let subtrees = slots().filter(|&it| is!(SubtreeRun)(program[it].role));
    let subtrees = subtrees.map(|slot| visit(&access, slot, &quote!(shift), &quote!(())));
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
fn run_memory<'a>(program: &'a Program<'a>, top: NodeId) -> impl Iterator<Item = SlotId> {
    let slots = (program.machine.branch(top)).flat_map(|id| &program[id].slots);
    slots
        .copied()
        .filter(|&it| program.layout.field_of(it).is_some())
}

fn slots_on<'a>(program: &'a Program<'a>, top: NodeId, on: Clock) -> impl Iterator<Item = SlotId> {
    run_memory(program, top).filter(move |&it| Clock::of(program.machine, it) == on)
}

/// Shifts each field that holds any of the timers among these slots.
fn shift_timers(
    access: &Access<'_>,
    slots: impl Iterator<Item = SlotId>,
    passing: &TokenStream,
) -> TokenStream {
    let program = access.program;
    let mut seen = BTreeSet::new();
    let timers = slots.filter(|&slot| program[slot].role.is_on_clock());
    let timers = timers.filter(|&it| program.layout.field_of(it).is_none_or(|it| seen.insert(it)));
    let calls = timers.map(|slot| {
        let place = access.place(slot);
        let is_countdown = program.machine.is_countdown(slot);
        let method = ident(if is_countdown { "countdown" } else { "timer" });
        access.with_slots(
            &[slot],
            quote!(__bt::Passing::#method(#passing, &mut #place)),
        )
    });
    quote!(#(#calls;)*)
}

fn visit_all(access: &Access<'_>, slots: impl Iterator<Item = SlotId>) -> TokenStream {
    let machine = access.program.machine;
    let visits = slots.filter_map(|slot| {
        let bits = (machine.pauses_above(machine[slot].node)).map(|it| access.place(it));
        let tests: Vec<_> = bits.map(|bit| quote!(#bit != 0)).collect();
        let passing = match (machine[slot].lifetime, join(&quote!(||), &tests)) {
            (Lifetime::Run, _) if !machine.node_of(slot).is_ticked_irregularly => quote!(for_run),
            (Lifetime::Run, _) if tests.is_empty() => quote!(for_run.whole()),
            (Lifetime::Run, is_paused) => quote!(for_run.below_pause(#is_paused)),
            _ => quote!(for_kept),
        };
        visit(access, slot, &passing, &quote!(for_kept))
    });
    visits.collect()
}

/// A statement for a user's node or a subtree. `kept` is for the `Scope`s in a subtree.
fn visit(
    access: &Access<'_>,
    slot: SlotId,
    passing: &TokenStream,
    kept: &TokenStream,
) -> Option<TokenStream> {
    let program = access.program;
    let place = access.place(slot);
    let subtree = types::subtree_as(program, slot, "Memory");
    let with_dt = |call| quote!(if let __Some(dt) = __bt::Passing::dt(#passing) { #call });
    let call = match program[slot].role {
        Role::SubtreeKept => quote!(#subtree::pass_kept(&mut #place, #passing)),
        Role::SubtreeRun(_) => quote!(#subtree::pass_run(&mut #place, #passing, #kept)),
        Role::Backlog => with_dt(quote!(__bt::Backlog::add(&mut #place, dt))),
        Role::Node(..) if !program.context.is_open() => with_dt(hook::without_context(
            program,
            slot,
            "elapse",
            &quote!(&mut #place, dt),
        )),
        _ => return None,
    };
    let call = access.with_slots(&[slot], call);
    Some(quote!(#call;))
}
