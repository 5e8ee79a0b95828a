//! A machine's values and statements as Rust.

use proc_macro2::{Punct, Spacing, TokenTree};

use super::prelude::*;

/// The slots that a value names, however deep.
pub fn slots_in(program: &Program<'_>, value: &Value) -> Vec<SlotId> {
    let reason = |id: ThreadId| program[id].stored_reason().unwrap_or(program[id].tag);
    let mut slots = Vec::new();
    for value in value.parts() {
        match *value {
            Value::Read(slot) | Value::Borrow(slot) => slots.push(slot),
            Value::Apply(ref op, _) => match *op {
                Op::IsDue(slot) | Op::Compare(slot) => slots.push(slot),
                Op::Hook(node, _) => slots.extend(hook::slots(program, node)),
                Op::InStates(thread, _) => slots.push(program[thread].tag),
                Op::Reason(thread) | Op::ReasonIn(thread, _) => slots.push(reason(thread)),
                Op::Evaluate(id) | Op::Item(id) | Op::HasNext(id) => {
                    slots.extend(&program[id].variables);
                }
                _ => {}
            },
            _ => {}
        }
    }
    slots
}

/// An expression that reaches the slots that it needs, and only once it needs them.
pub fn print(access: &Access<'_>, value: &Value) -> Code {
    let operands = value.operands().iter().map(|it| print(access, it));
    match value.op() {
        Some(op @ (Op::Not | Op::All | Op::Any | Op::If | Op::Drive(..) | Op::Make(_))) => {
            apply(access, op, &operands.collect::<Vec<_>>())
        }
        Some(&Op::TryOpen(slot)) => {
            let option = (slot, value.operands()[0].clone());
            open::expression(access, access[slot].node, &[option], true)
        }
        _ => access.with_slots(&slots_in(access, value), bare(access, value)),
    }
}

/// The value where its slots can be named.
pub fn bare(access: &Access<'_>, value: &Value) -> Code {
    let operands = value.operands().iter().map(|it| bare(access, it));
    match (value, value.operands()) {
        (Value::Bool(value), _) => quote!(#value),
        (Value::Int(value), _) => Literal::u64_unsuffixed(*value).into_token_stream(),
        (Value::Name(path), _) => runtime(path),
        (Value::Local(local), _) => access.variable(Named::Local(*local)),
        (Value::Read(slot), _) => access.read(*slot),
        (Value::Borrow(slot), _) => access.borrow(*slot),
        // Otherwise the compiler warns that a constant is changed.
        (Value::Apply(Op::Lend, _), [Value::Name(_)]) => quote!(&mut { #(#operands)* }),
        (Value::Apply(op, _), _) => apply(access, op, &operands.collect::<Vec<_>>()),
    }
}

fn call(program: &Program<'_>, id: FunctionId, operands: &[Code]) -> Code {
    let name = function::name(program, id);
    let locals = (program[id].purpose == Purpose::Part).then(|| quote!(locals));
    quote!(Self::#name(run, kept, params, ctx, dt, probe, #(#operands,)* #locals))
}

fn apply(access: &Access<'_>, op: &Op, operands: &[Code]) -> Code {
    let [a, b, c] = [0, 1, 2].map(|index| operands.get(index));
    match *op {
        Op::Not => quote!(!#a),
        Op::All => join(&quote!(&&), operands),
        Op::Any => join(&quote!(||), operands),
        Op::If => quote!((if #a { #b } else { #c })),
        Op::Equal => quote!((#a == #b)),
        Op::Less => quote!((#b > #a)),
        Op::Lend => quote!(&mut #a),

        Op::InStates(thread, ref range) => states::is_in(access, thread, range, Phase::Either),
        Op::Reason(thread) => states::reason(access, thread),
        Op::ReasonIn(thread, ref range) => states::has_reason(access, thread, range),
        Op::Leaf(thread) => states::leaf(thread),
        Op::Flag(flag) => flags::is_set(access, flag),
        Op::AllClear(ref rare) => flags::all_clear(access, rare, operands),
        Op::Dt => quote!(dt),
        Op::Instant(slot) if access[slot].lifetime == Lifetime::Run => quote!(#a.run()),
        Op::Instant(_) => quote!(#a.kept()),
        Op::Advance(thread) => {
            let name = access.function_name(access[thread].top, "advance");
            quote!(Self::#name(run, #a, #b, #c))
        }
        Op::IsTraced => quote!(__P::LISTENS),
        Op::IsForced => quote!(__P::FORCES),
        Op::IsSmallTarget => quote!(__SMALL_TARGET),

        Op::Runtime(function) => invoke(runtime(function), operands),
        Op::Probe(method) => {
            let method = ident(method);
            quote!(probe.#method(#(#operands),*))
        }
        Op::Call(id) => call(access, id, operands),
        Op::Stop(id) => invoke(quote!(__is_done), &[call(access, id, operands)]),
        Op::Forced => quote!(({ let probe = &mut __bt::Forced(&mut *probe); #a })),
        Op::Unforced => quote!(({ let probe = probe.unforced(); #a })),
        Op::Linked(id) => {
            let call = call(access, id, &[quote!(#a, 0, false, work)]);
            quote!(__bt::call_linked(#b, |work| #call))
        }
        Op::Hook(node, name) => hook::with_context(access, node, name, operands),
        Op::Drive(node, step) => drive(access, node, step, operands),
        Op::Ticket(ticket) => lane_memory::ticket(ticket),
        Op::WithTicketsFrom => quote!(({
            let __back = probe.skip_tickets(#a); let status = #b; probe.count_tickets_from(__back); status
        })),
        Op::Draw => quote!(Self::__draw(ctx)),
        Op::Evaluate(id) | Op::MayRun(id) | Op::MayFail(id) | Op::Item(id) | Op::HasNext(id) => {
            on_expression(access, op, id, operands)
        }
        Op::Constant(slot, name) => types::of_memory(access, slot, name),
        Op::Memory(slot, name) => invoke(types::of_memory(access, slot, name), operands),
        Op::Notes(slot) => notes::borrow(access, slot),
        Op::IsDue(id) | Op::Compare(id) | Op::Peek(id) | Op::IsMissing(id) | Op::Make(id) => {
            on_slot(access, op, id, operands)
        }
        Op::Note(flag) => {
            let bit = flags::bit(access, flag);
            quote!(__bt::Look::note(#a, &mut run.flags, #bit, #b, #c))
        }
        // It is never an operand.
        Op::TryOpen(_) => Code::new(),
    }
}

fn on_slot(access: &Access<'_>, op: &Op, id: SlotId, operands: &[Code]) -> Code {
    let [place, stored] = [access.place(id), access.stored(id)];
    let [a, b] = [0, 1].map(|index| operands.get(index));
    let is_missing = || access.with_stored(&[id], quote!(__bt::Option::is_none(&#stored)));
    match (op, access[id].role) {
        (Op::IsDue(_), Role::Interval(_)) => quote!(__bt::Interval::is_due(&#place, #a, #b)),
        (Op::IsDue(_), _) => quote!(__Timer::is_due(&#place, #a)),
        (Op::Peek(_), _) => quote!(__bt::hold(#a, &mut #stored)),
        (Op::IsMissing(_), _) => is_missing(),
        (Op::Make(_), _) => {
            let is_missing = is_missing();
            let store = access.with_stored(&[id], quote!(#stored = __Some(new)));
            quote!(if #is_missing { let new = #a; #store })
        }
        (_, role) => {
            let ty = role.user_type();
            quote!((match #a { __bt::None => 0, __Some(new) if <#ty as __bt::PartialEq>::ne(&new, &#place) => 1, _ => 2, }))
        }
    }
}

fn on_expression(access: &Access<'_>, op: &Op, id: ExprId, operands: &[Code]) -> Code {
    let Expression { node, form, .. } = access[id];
    let index = operands.first();
    let results = expression::results_name(access, id);
    // A list is only seen by a closure. `blank` is any value of the type that this gives.
    let read_list = |blank: Code, read: Code| {
        let call = expression::call(access, id, &[quote!(|list| item = #read)]);
        quote!(({ let mut item = #blank; #call; item }))
    };
    match (op, form) {
        // An action's type may depend on the context's, which a constant does not know.
        (Op::MayRun(_) | Op::MayFail(_), _) if access.context.is_open() => quote!(true),
        // It may have been saved running before a patch changed its type.
        (Op::MayRun(_), _) if access.is_saved => quote!(true),
        (Op::MayRun(_), _) => quote!(Self::#results.0),
        (Op::MayFail(_), _) => quote!(Self::#results.1),
        (Op::HasNext(_), _) => read_list(quote!(false), quote!(__bt::has_next(list, #index))),
        (_, Form::List(_, ty)) => {
            let item = quote!(__bt::item(list, #index, |item| <#ty as __bt::Clone>::clone(item)));
            read_list(quote!(__bt::None), item)
        }
        _ => match (form, expression::call(access, id, operands)) {
            (Form::Action(_), call) => quote!(__ActionValue::status(#call)),
            (Form::Step(_), call) => {
                quote!({ let scope = probe.descend(#node); let status = #call; probe.ascend(scope); status })
            }
            (_, call) => call,
        },
    }
}

/// The composite is taken out of its slot, since its children borrow all memory.
fn drive(access: &Access<'_>, node: SlotId, step: FunctionId, running: &[Code]) -> Code {
    borrow!(access => context, otherwise);
    let place = access.stored(node);
    let take = access.with_stored(&[node], quote!(__bt::Option::take(&mut #place)));
    let put_back = access.with_stored(&[node], quote!(#place = __Some(node)));
    let hooks = hook::implementor(access, node);
    let backlog = access.backlog(node);
    let catch_up = hook::catch_up(access, node, &quote!(node)).into_iter();
    let catch_up = catch_up.map(|it| access.with_slots(backlog.as_slice(), quote!({ #it })));
    let now = bare(access, &Local::Now.into());
    let step = call(access, step, &[now, quote!(child, aborts, __bt::None)]);
    quote!(({
        let running = [#(#running),*];
        let __Some(mut node) = #take else { #otherwise };
        #(#catch_up;)*
        let mut children = __bt::Children::new::<#context>(running, |child, aborts, ctx| #step);
        let status = #hooks::tick(&mut node, ctx, dt, &mut children);
        #put_back;
        status
    }))
}

pub fn statements<'s>(access: &Access<'_>, all: impl IntoIterator<Item = &'s Statement>) -> Code {
    let all: Vec<_> = all.into_iter().collect();
    // One statement gives all flags the same constant, and one test serves all events.
    let groups = all.chunk_by(|first, second| match (first, second) {
        (Statement::SetFlags(_, a), Statement::SetFlags(_, b)) => a.is_constant() && a == b,
        _ => first.is_trace() && second.is_trace(),
    });
    let groups = groups.filter_map(|group| {
        let mut code = group.iter().filter_map(|it| statement(access, it));
        match group[0] {
            Statement::SetFlags(_, value) => {
                let flags = group.iter().flat_map(|it| match it {
                    Statement::SetFlags(flags, _) => flags.clone(),
                    _ => Vec::new(),
                });
                Some(flags::write(access, &flags.collect::<Vec<_>>(), value))
            }
            // A probe that does not listen ignores events. Parts are never inlined, so there the test would only slow the build.
            first if first.is_trace() && access.variables.borrow().is_part => Some(code.collect()),
            first if first.is_trace() => Some(quote!(if __P::LISTENS { #(#code)* })),
            _ => code.next(),
        }
    });
    groups.collect()
}

fn statement(access: &Access<'_>, statement: &Statement) -> Option<Code> {
    let mut code = match *statement {
        Statement::Do(ref value) | Statement::Trace(ref value) => print(access, value),
        Statement::Set(local, ref value) => {
            let [local, value] = [&local.into(), value].map(|it| print(access, it));
            quote!(#local = #value)
        }
        Statement::Store(slot, ref value) => {
            let slots = [slots_in(access, value), vec![slot]].concat();
            access.with_slots(&slots, access.write(slot, &bare(access, value)))
        }
        Statement::SetFlags(ref all, ref to) => return Some(flags::write(access, all, to)),
        Statement::SetState(thread, state) => states::set_state(access, thread, state)?,
        Statement::SetReason(thread, ref reason) => states::set_reason(access, thread, reason)?,
        Statement::Open(id, ref all) if access.layout.scopes[id.0].is_none() && all.len() < 2 => {
            let given = all.iter().map(|it| (it.0, print(access, &it.1)));
            return Some(open::statements(access, id, &given.collect::<Vec<_>>()));
        }
        Statement::Open(node, ref values) => open::expression(access, node, values, false),
        Statement::Close(node) => states::close(access, node).unwrap_or_else(|| {
            let locals = access[node].slots.iter().map(|&it| access.stored(it));
            quote!(#(#locals = __bt::None);*)
        }),
        Statement::CountDown(timer) => {
            let now = bare(access, &Local::Now.into());
            let place = access.place(timer);
            let node = access.node_of(timer);
            let is_alone = node.scope().len() == 1 && node.own_state.is_some();
            access.with_slots(&[timer], quote!(#now.count_down(&mut #place, #is_alone)))
        }
        Statement::SwapNotes => {
            let notes = bare(access, &Local::Notes.reborrow());
            quote!(if let __Some(notes) = #notes { <Self as __bt::Memory>::swap_notes(run, notes) })
        }
        Statement::Share => {
            let Variables { named, shared, .. } = &*access.variables.borrow();
            let shared = named[..*shared].iter().map(|&variable| match variable {
                // Parts do not say whether the tick waits.
                Named::Local(Local::Waits) => quote!(&mut false),
                _ => function::variable_name(access, variable).into_token_stream(),
            });
            quote!(let locals = &mut (#(#shared,)*))
        }
    };
    code.extend([TokenTree::from(Punct::new(';', Spacing::Alone))]);
    Some(code)
}
