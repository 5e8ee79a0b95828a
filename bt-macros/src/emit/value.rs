//! A machine's values and statements as Rust.

use super::open::{self, Opening};
use super::prelude::*;
use super::{function, lane_memory};

/// The slots that a value names, however deep.
fn slots_in(program: &Program<'_>, value: &Value) -> Vec<SlotId> {
    let slots = value.parts().flat_map(|value| match (value, value.op()) {
        (&(Value::Read(slot) | Value::Borrow(slot)), _)
        | (
            _,
            Some(
                &(Op::IsDue(slot) | Op::HasPending(slot) | Op::Compare(slot))
                | &(Op::Fill(slot) | Op::TakeOut(slot) | Op::TryStore(slot)),
            ),
        ) => vec![slot],
        (_, Some(&Op::Hook(node, _))) => hook::slots(program, node),
        (_, Some(&Op::InStates(thread, _))) => vec![program[thread].tag],
        (_, Some(&(Op::Reason(id) | Op::ReasonIn(id, _) | Op::AllClear(_, Some(id))))) => {
            vec![program[id].stored_reason().unwrap_or(program[id].tag)]
        }
        (_, Some(&(Op::Evaluate(id) | Op::Item(id) | Op::HasNext(id)))) => {
            program[id].variables.clone()
        }
        _ => Vec::new(),
    });
    slots.collect()
}

pub fn uses_kept(program: &Program<'_>, value: &Value) -> bool {
    (slots_in(program, value).iter()).any(|&it| program[it].lifetime == Lifetime::Kept)
}

/// An expression that reaches the slots that it needs, and only once it needs them.
pub fn print(access: &Access<'_>, value: &Value) -> TokenStream {
    let program = access.program;
    let reaching = || access.with_slots(&slots_in(program, value), bare(access, value));
    let Value::Apply(op, operands) = value else {
        return reaching();
    };
    let printed = || {
        operands
            .iter()
            .map(|it| print(access, it))
            .collect::<Vec<_>>()
    };
    match *op {
        Op::Not | Op::All | Op::Any | Op::If => apply(access, op, &printed()),
        Op::Drive(node, step) => drive(access, node, step, &printed()),
        Op::TryOpen(slot) => Opening::of_option(program, slot, &operands[0]).expression(access),
        Op::IsMissing(slot) => {
            let place = access.stored(slot);
            access.with_stored(&[slot], quote!(__bt::Option::is_none(&#place)))
        }
        Op::Make(slot) => {
            let [is_missing, new] =
                [&Op::IsMissing(slot).into(), &operands[0]].map(|it| print(access, it));
            let place = access.stored(slot);
            let store = access.with_stored(&[slot], quote!(#place = __Some(new)));
            quote!(if #is_missing { let new = #new; #store })
        }
        _ => reaching(),
    }
}

/// The value where its slots can be named.
fn bare(access: &Access<'_>, value: &Value) -> TokenStream {
    match value {
        Value::Bool(value) => quote!(#value),
        Value::Int(value) => Literal::u64_unsuffixed(*value).into_token_stream(),
        Value::Name(path) => runtime(path),
        Value::Local(local) => access.variable(&function::local_name(*local)),
        Value::Read(slot) => access.read(*slot),
        Value::Borrow(slot) => apply(access, &Op::Lend, &[access.place(*slot)]),
        Value::Apply(op, operands) => match (op, &operands[..]) {
            // Otherwise the compiler warns that a constant is changed.
            (Op::Lend, [Value::Name(path)]) => {
                let constant = runtime(path);
                quote!(&mut { #constant })
            }
            _ => apply(
                access,
                op,
                &operands
                    .iter()
                    .map(|it| bare(access, it))
                    .collect::<Vec<_>>(),
            ),
        },
    }
}

fn call(program: &Program<'_>, id: FunctionId, operands: &[TokenStream]) -> TokenStream {
    let name = function::name(program, id);
    let locals = matches!(program[id].purpose, Purpose::Part(_)).then(|| quote!(locals));
    quote!(Self::#name(run, kept, params, ctx, dt, probe, #(#operands,)* #locals))
}

fn apply(access: &Access<'_>, op: &Op, operands: &[TokenStream]) -> TokenStream {
    let program = access.program;
    let [a, b, c] = [0, 1, 2].map(|index| operands.get(index));
    let call =
        |id, around: &dyn Fn(TokenStream) -> TokenStream| around(call(program, id, operands));
    match *op {
        Op::Not => quote!(!#a),
        Op::All => join(&quote!(&&), operands),
        Op::Any => join(&quote!(||), operands),
        Op::If => quote!((if #a { #b } else { #c })),
        Op::Equal => quote!((#a == #b)),
        Op::Less => quote!((#b > #a)),
        Op::Add => quote!(__u32::wrapping_add(#a, #b)),
        Op::Subtract => quote!(__u32::wrapping_sub(#a, #b)),
        Op::Lend => quote!(&mut #a),

        Op::InStates(thread, ref range) => states::is_in(access, thread, range, Phase::Either),
        Op::Reason(thread) => states::reason(access, thread),
        Op::ReasonIn(thread, ref range) => states::has_reason(access, thread, range),
        Op::Leaf(thread) => states::leaf(thread),
        Op::Flag(flag) => flags::is_set(program, flag),
        Op::AllClear(ref rare, id) => {
            flags::all_clear(program, rare, id.map(|it| states::reason(access, it)))
        }
        Op::Dt => quote!(dt),
        Op::Instant(slot) if program[slot].lifetime == Lifetime::Run => quote!(#a.run()),
        Op::Instant(_) => quote!(#a.kept()),
        Op::Advance(thread) => {
            let name = program.function_name(program[thread].top, "advance");
            quote!(Self::#name(run, #a, #b, #c))
        }
        Op::IsTraced => quote!(__P::LISTENS),
        Op::IsForced => quote!(__P::FORCES),
        Op::IsSmallTarget => quote!(__SMALL_TARGET),

        Op::Runtime(function) => {
            let function = runtime(function);
            quote!(#function(#(#operands),*))
        }
        Op::Probe(method) => {
            let method = ident(method);
            quote!(probe.#method(#(#operands),*))
        }
        Op::Call(id) => call(id, &|it| it),
        Op::Stop(id) => call(id, &|it| quote!(__is_done(#it))),
        Op::Force(id) => call(
            id,
            &|it| quote!(({ let probe = &mut __bt::Forced(&mut *probe); #it })),
        ),
        Op::Unforced(id) => call(id, &|it| quote!(({ let probe = probe.unforced(); #it }))),
        Op::Linked(id) => {
            let link = operands.last();
            let call = self::call(program, id, &[&operands[..3], &[quote!(work)]].concat());
            quote!(__bt::call_linked(#link, |work| #call))
        }
        Op::Hook(node, name) => hook::with_context(access, node, name, operands),
        Op::Ticket(ticket) => lane_memory::ticket(ticket),
        Op::WithTicketsFrom => quote!(({
            let __first = __bt::u16::wrapping_add(#a, 1);
            probe.count_tickets_from(__first);
            let status = #b;
            probe.count_tickets_from(__bt::u16::wrapping_neg(__first));
            status
        })),
        Op::Draw => quote!(Self::__draw(ctx)),
        Op::Evaluate(id) | Op::MayRun(id) | Op::MayFail(id) | Op::Item(id) | Op::HasNext(id) => {
            on_expression(access, op, id, operands)
        }
        Op::IsDue(id) | Op::Constant(id, _) | Op::Notes(id) | Op::Note(id) | Op::HasPending(id) => {
            on_slot(access, op, id, [a, b])
        }
        Op::Blank(id)
        | Op::Peek(id)
        | Op::TryStore(id)
        | Op::Fill(id)
        | Op::TakeOut(id)
        | Op::Compare(id) => on_slot(access, op, id, [a, b]),
        // These are never operands.
        Op::Drive(..) | Op::TryOpen(_) | Op::IsMissing(_) | Op::Make(_) => TokenStream::new(),
    }
}

fn on_slot(
    access: &Access<'_>,
    op: &Op,
    id: SlotId,
    [a, b]: [Option<&TokenStream>; 2],
) -> TokenStream {
    let program = access.program;
    let place = access.place(id);
    let subtree = types::subtree_as(program, id, "Memory");
    let is_some = quote!(__bt::Option::is_some);
    match (op, program[id].role) {
        (Op::IsDue(_), Role::Interval(_)) => quote!(__bt::Interval::is_due(&#place, #a, #b)),
        (Op::IsDue(_), _) => quote!(__Timer::is_due(&#place, #a)),
        (Op::Constant(_, name), _) => {
            let name = ident(name);
            quote!(#subtree::#name)
        }
        (Op::Notes(_), _) => match [
            notes::place(program, id),
            bare(access, &Local::Notes.reborrow()),
        ] {
            [place, notes] if program[id].lifetime == Lifetime::InParent => {
                quote!(#notes.map(|notes| &mut #place))
            }
            [place, _] => quote!(__Some(&mut #place)),
        },
        (Op::Note(_), _) => {
            let look = bare(access, &Local::Look.into());
            let bit = flags::bit(program, id);
            quote!(__bt::Look::note(#look, &mut run.flags, #bit, #a, #b))
        }
        (Op::HasPending(_), _) => quote!(#subtree::has_pending(&#place)),
        (Op::Blank(_), _) => apply(access, &Op::Lend, &[types::stored(program, id, None)]),
        (Op::Peek(_), _) => {
            let place = access.stored(id);
            quote!(({ #place = #a; #is_some(&#place) }))
        }
        (Op::TryStore(_), _) => {
            quote!((match #a { __Some(new) => { #place = new; true } _ => false }))
        }
        (Op::Fill(_), _) => {
            quote!(({ if __bt::Option::is_none(&#place) { #place = #a; } #is_some(&#place) }))
        }
        (Op::TakeOut(_), _) => {
            quote!((if #is_some(&#place) { __bt::Option::take(&mut #place) } else { #a }))
        }
        (_, role) => {
            let ty = role.user_type();
            quote!((match #a { __bt::None => 0, __Some(new) if <#ty as __bt::PartialEq>::ne(&new, &#place) => 1, _ => 2, }))
        }
    }
}

fn on_expression(
    access: &Access<'_>,
    op: &Op,
    id: ExpressionId,
    operands: &[TokenStream],
) -> TokenStream {
    let program = access.program;
    let node = program[id].node;
    let index = operands.first();
    let results = expression::results_name(program, id);
    let call = || expression::call(access, id, operands);
    // A list is only seen by a closure. `blank` is any value of the type that this gives.
    let read_list = |blank: TokenStream, read: TokenStream| {
        let call = expression::call(access, id, &[quote!(|list| item = #read)]);
        quote!(({ let mut item = #blank; #call; item }))
    };
    match (op, program[id].form) {
        // An action's type may depend on the context's, which a constant does not know.
        (Op::MayRun(_) | Op::MayFail(_), _) if program.context.is_open() => quote!(true),
        // It may have been saved running before a patch changed its type.
        (Op::MayRun(_), _) if program.is_saved => quote!(true),
        (Op::MayRun(_), _) => quote!(Self::#results.0),
        (Op::MayFail(_), _) => quote!(Self::#results.1),
        (Op::HasNext(_), _) => read_list(quote!(false), quote!(__bt::has_next(list, #index))),
        (_, Form::List(_, ty)) => {
            let item = quote!(__bt::item(list, #index, |item| <#ty as __bt::Clone>::clone(item)));
            read_list(quote!(__bt::None), item)
        }
        (_, form) => match (form, call()) {
            (Form::Action(_), call) => quote!(__ActionValue::status(#call)),
            (Form::Step(_), call) => {
                quote!({ let scope = probe.descend(#node); let status = #call; probe.ascend(scope); status })
            }
            (_, call) => call,
        },
    }
}

/// The composite is taken out of its slot, since its children borrow all memory.
fn drive(
    access: &Access<'_>,
    node: SlotId,
    step: FunctionId,
    running: &[TokenStream],
) -> TokenStream {
    borrow!(access => program, otherwise);
    let place = access.stored(node);
    let context = &program.context;
    let take = access.with_stored(&[node], quote!(__bt::Option::take(&mut #place)));
    let put_back = access.with_stored(&[node], quote!(#place = __Some(node)));
    let hooks = hook::implementor(program, node);
    let backlog = Vec::from_iter(program.machine.backlog(node));
    let catch_up = hook::catch_up(access, node, &quote!(node)).into_iter();
    let catch_up = catch_up.map(|it| access.with_slots(&backlog, quote!({ #it })));
    let now = bare(access, &Local::Now.into());
    let step = call(program, step, &[now, quote!(child, aborts, __bt::None)]);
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

pub fn statements<'s>(
    access: &Access<'_>,
    all: impl IntoIterator<Item = &'s Statement>,
) -> TokenStream {
    let mut all: Vec<_> = all.into_iter().cloned().collect();
    // One statement gives all flags the same constant.
    all.dedup_by(|later, earlier| match (earlier, later) {
        (Statement::SetFlags(flags, on), Statement::SetFlags(more, also))
            if on.is_constant() && on == also =>
        {
            flags.append(more);
            true
        }
        _ => false,
    });
    let groups = all.chunk_by(|left, right| left.is_trace() == right.is_trace());
    let groups = groups.map(
        |group| match group.iter().filter_map(|it| statement(access, it)) {
            code if group[0].is_trace() => quote!(if __P::LISTENS { #(#code)* }),
            code => code.collect(),
        },
    );
    groups.collect()
}

pub fn statement(access: &Access<'_>, statement: &Statement) -> Option<TokenStream> {
    let program = access.program;
    let code = match *statement {
        Statement::Do(ref value) | Statement::Trace(ref value) => print(access, value),
        Statement::Set(local, ref value) => {
            let [local, value] = [&local.into(), value].map(|it| print(access, it));
            quote!(#local = #value)
        }
        Statement::Store(slot, ref value) => {
            let slots = [slots_in(program, value), vec![slot]].concat();
            access.with_slots(&slots, access.write(slot, &bare(access, value)))
        }
        Statement::SetFlags(ref slots, ref value) => {
            return Some(flags::write(access, slots, value));
        }
        Statement::SetState(thread, state) => states::set_state(access, thread, state)?,
        Statement::SetReason(id, ref it) => {
            states::set_reason(access, id, &bare(access, it), *it == Reason::NONE.into())?
        }
        Statement::Open(node, ref values)
            if program.layout.scopes[node.0].is_none() && values.len() < 2 =>
        {
            let given = values.iter().map(|it| (it.0, print(access, &it.1)));
            return Some(open::statements(access, node, &given.collect::<Vec<_>>()));
        }
        Statement::Open(node, ref values) => Opening::of_statement(node, values).expression(access),
        Statement::Close(node) => states::close(program, node).unwrap_or_else(|| {
            let locals = program[node].slots.iter().map(|&it| access.stored(it));
            quote!(#(#locals = __bt::None);*)
        }),
        Statement::CountDown(timer) => {
            let now = bare(access, &Local::Now.into());
            let place = access.place(timer);
            let node = program.machine.node_of(timer);
            let is_alone = node.scope().len() == 1 && node.own_state.is_some();
            let method = ident(if is_alone {
                "count_down"
            } else {
                "count_down_early"
            });
            access.with_slots(&[timer], quote!(#now.#method(&mut #place)))
        }
        Statement::SwapNotes => {
            let notes = bare(access, &Local::Notes.reborrow());
            let swap = notes::swap(program);
            quote!(if let __Some(notes) = #notes { #swap })
        }
        Statement::Share => {
            // Parts do not say whether the tick waits.
            let share = |it: &Ident| {
                if it == "waits" {
                    quote!(&mut false)
                } else {
                    quote!(#it)
                }
            };
            let shared = access.variables.iter().map(share);
            quote!(let locals = &mut (#(#shared,)*))
        }
    };
    Some(quote!(#code;))
}
