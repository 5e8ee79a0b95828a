//! Tests and changes the state of a thread, and the reason for its abort.

use super::memory::{field_name, variant_path};
use super::prelude::*;

/// Matches a thread's tag in these states.
pub fn pattern(program: &Program<'_>, id: ThreadId, states: &Range<usize>, phase: Phase) -> Code {
    let Some(tag) = program.layout.tags[id.0] else {
        let [start, last] = [states.start, states.end - 1].map(number);
        return quote!(#start..=#last);
    };
    let name = memory::enum_name(tag);
    let idle = (states.contains(&State::IDLE)).then(|| quote!(#name::Idle { .. }));
    let patterns = (idle.into_iter()).chain(variants(program, tag, states, phase));
    quote!(#(#patterns)|*)
}

fn variants(program: &Program<'_>, of: EnumId, states: &Range<usize>, phase: Phase) -> Vec<Code> {
    let mut patterns = Vec::new();
    for &id in program.layout.overlapping(of, states) {
        let variant = &program.layout[id];
        let path = variant_path(program, id, false);
        let is_whole = states.start <= variant.states.start && variant.states.end <= states.end;
        if let Some(inner) = (variant.inner).filter(|_| !is_whole || phase != Phase::Either) {
            let name = field_name(program, program.layout[inner].field);
            let inside = variants(program, inner, states, phase);
            let has_any = !inside.is_empty();
            patterns.extend(has_any.then(|| quote!(#path { #name: #(#inside)|*, .. })));
            continue;
        }
        patterns.extend((phase != Phase::Stopping).then(|| quote!(#path { .. })));
        if variant.can_stop && phase != Phase::Running {
            let path = variant_path(program, id, true);
            patterns.push(quote!(#path { .. }));
        }
    }
    patterns
}

/// Within [`Access::with_slots`] of the thread's tag.
pub fn is_in(access: &Access<'_>, id: ThreadId, states: &Range<usize>, phase: Phase) -> Code {
    let tag = access.place(access[id].tag);
    let pattern = pattern(access, id, states, phase);
    quote!((match #tag { #pattern => true, _ => false }))
}

/// For a thread with a clock of its own: that clock, and whether it is paused.
pub fn own_clock(access: &Access<'_>, thread: ThreadId) -> Option<[Code; 2]> {
    let [bit, clock] = [access[thread].paused?, access[thread].clock?].map(|it| access.place(it));
    Some([clock, quote!(#bit != 0)])
}

/// A `u32`, within [`Access::with_slots`] of the thread's stored reason, or else of its tag.
pub fn reason(access: &Access<'_>, id: ThreadId) -> Code {
    let thread = &access[id];
    if !thread.reason_in_tag {
        return thread.reason.map_or(quote!(0), |slot| access.read(slot));
    }
    let is_stopping = is_in(access, id, &(1..thread.states.len()), Phase::Stopping);
    quote!((#is_stopping as __u32))
}

/// Whether that is one of these.
pub fn has_reason(access: &Access<'_>, id: ThreadId, reasons: &Range<usize>) -> Code {
    let slot = access[id].stored_reason();
    let plain = slot.filter(|&it| !types::is_optional_reason(access, it));
    let reason = plain.map_or_else(|| reason(access, id), |it| access.place(it));
    match [reasons.start, reasons.end - 1].map(number) {
        [only, _] if reasons.len() == 1 => quote!((#reason == #only)),
        [first, last] => quote!((match #reason { #first..=#last => true, _ => false })),
    }
}

pub fn set_reason(access: &Access<'_>, id: ThreadId, reason: &Value) -> Option<Code> {
    let slot = access[id].reason?;
    if access[id].reason_in_tag {
        // The task that was stopping is dropped anyway.
        let mark = format_ident!("mark_{}", id.0);
        return (*reason != Reason::NONE.into()).then(|| quote!(run.#mark()));
    }
    Some(access.with_slots(&[slot], access.write(slot, &value::bare(access, reason))))
}

pub fn set_state(access: &Access<'_>, thread: ThreadId, state: usize) -> Option<Code> {
    let layout = access.layout;
    let slot = access[thread].tag;
    let Some(tag) = layout.tags[thread.0] else {
        let state = number(state).into_token_stream();
        return Some(access.with_slots(&[slot], access.write(slot, &state)));
    };
    let setter = match layout.variant_of(tag, state) {
        Some(variant) => setter(layout, variant)?,
        None => clearer(tag),
    };
    Some(quote!(run.#setter()))
}

/// Drops the variant of a node's scope.
pub fn close(program: &Program<'_>, node: NodeId) -> Option<Code> {
    let clear = clearer(program.layout[program.layout.scopes[node.0]?].of);
    Some(quote!(run.#clear()))
}

/// The id of the node in whose own state a thread is, or `u16::MAX`.
pub fn leaf(thread: ThreadId) -> Code {
    let leaf = format_ident!("__leaf_{}", thread.0);
    quote!(run.#leaf())
}

/// A pattern for the [leaves](leaf) at which a node's run memory is live.
pub fn scope_leaves(program: &Program<'_>, id: NodeId) -> Code {
    let is_alone = program[id].closes_early;
    let last = number(if is_alone { id.0 } else { program[id].end - 1 });
    quote!(#id..=#last)
}

/// The variant of a scope has none, since opening that sets it.
fn setter(layout: &Layout, id: VariantId) -> Option<Ident> {
    (layout[id].fields.is_empty()).then(|| format_ident!("suspend_{}", layout[id].node.0))
}

fn clearer(of: EnumId) -> Ident {
    format_ident!("clear_{}", of.0)
}

/// The methods of run memory that the code above calls. In a debug build each assignment of an enum
/// takes that enum's size in stack, so none is made in a function that has many.
pub fn methods(program: &Program<'_>) -> Code {
    let layout = program.layout;
    let access = Access::exclusive(program, quote!({}));
    let mut methods = Code::new();
    for of in (0..layout.enums.len()).map(EnumId) {
        let states = layout[of].variants.iter().filter_map(|&variant| {
            let path = variant_path(program, variant, false);
            Some((setter(layout, variant)?, quote!(#path {})))
        });
        for (name, value) in states.chain([(clearer(of), memory::idle(program, of))]) {
            let assign = access.assign(layout[of].field, &value);
            methods.extend(quote!(#[inline] fn #name(&mut self) { let run = self; #assign }));
        }
    }
    for thread in program.thread_ids() {
        methods.extend(leaf_method(program, thread));
        methods.extend((program[thread].reason_in_tag).then(|| mark_method(&access, thread)));
    }
    let header = program.impl_for(quote!(), &ident("__Run"));
    quote!(#header { #methods })
}

fn leaf_method(program: &Program<'_>, id: ThreadId) -> Code {
    let none = quote!(__bt::u16::MAX);
    let thread = &program[id];
    let access = Access::shared(program, none.clone());
    let states = (1..thread.states.len()).map(only);
    let patterns = states.map(|it| pattern(program, id, &it, Phase::Either));
    let leaves = thread.states[1..].iter().map(|it| it.node);
    let tag = access.place(thread.tag);
    let find = quote!(match #tag { #(#patterns => #leaves,)* _ => #none });
    let find = access.with_slots(&[thread.tag], find);
    // A plain field holds another thread's tag while this one's parent is not running.
    let is_live = program[thread.top].parent.map(|parent| {
        let leaves = scope_leaves(program, parent);
        let leaf = leaf(program[parent].thread);
        quote!(let #leaves = #leaf else { return #none };)
    });
    let name = format_ident!("__leaf_{}", id.0);
    quote!(#[inline] fn #name(&self) -> __bt::u16 { let run = self; #is_live #find })
}

/// Moves the running task to the variant that says it is stopping.
fn mark_method(access: &Access<'_>, thread: ThreadId) -> Code {
    let layout = access.layout;
    let tasks = (0..layout.variants.len()).map(VariantId);
    let tasks = tasks.filter(|&it| layout[it].can_stop && layout[layout[it].of].thread == thread);
    let moves = tasks.map(|variant| {
        let of = layout[variant].of;
        let names = (layout[variant].fields.iter()).map(|&it| field_name(access, it));
        let fields = quote!({ #(#names,)* });
        let [running, stopping] = [false, true].map(|it| variant_path(access, variant, it));
        let place = access.field(layout[of].field);
        let idle = memory::idle(access, of);
        // The closure has a stack frame of its own.
        let moved = quote!(if let #running { .. } = #place {
            return (|| if let #running #fields = __bt::replace(&mut #place, #idle) { #place = #stopping #fields; })();
        });
        access.with_fields([layout[of].field], moved)
    });
    let name = format_ident!("mark_{}", thread.0);
    quote!(#[cold] #[inline] fn #name(&mut self) { let run = self; #(#moves;)* })
}
