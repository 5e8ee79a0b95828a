//! The signatures and variables of a machine's functions.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks;
use super::open::Opening;
use super::prelude::*;

pub fn name(program: &Program<'_>, id: FunctionId) -> Ident {
    let of_node = |what| program.function_name(program[id].node, what);
    match program[id].purpose {
        Purpose::Tick => ident("__tick"),
        Purpose::RootLook => ident("__look"),
        Purpose::Abort => ident("abort_branch"),
        Purpose::IdleFor => ident("idle_branch"),
        Purpose::Alarm => ident("alarm_branch"),
        Purpose::Rest => ident("rest_branch"),
        Purpose::Notify => ident("notify_branch"),
        Purpose::Foresee => ident("foresee_branch"),
        Purpose::NotifyThread => of_node("notify"),
        Purpose::Look => of_node("look"),
        Purpose::Stop => of_node("stop"),
        Purpose::Step => of_node("step"),
        Purpose::Part(_) => format_ident!("__part_{}", id.0),
    }
}

pub fn local_name(local: Local) -> Ident {
    let name = format!("{local:?}").to_lowercase();
    ident(&name.replace('(', "_").replace(')', ""))
}

/// Were a tree inlined with several subtrees in it, code would multiply with each level.
pub fn inline_unless_shared(program: &Program<'_>, inline: TokenStream) -> TokenStream {
    let second = program.machine.subtrees().nth(1);
    second.map_or(inline, |_| quote!(#[inline(never)]))
}

/// The methods of `Branch`, and the tree's own functions. The tick begins with the `assertions`, and `idle_for`
/// with the `mentions`.
pub fn items(
    program: &Program<'_>,
    assertions: &TokenStream,
    mentions: &TokenStream,
) -> [TokenStream; 2] {
    let mut methods = TokenStream::new();
    let mut own = TokenStream::new();
    let mut with_parts = BTreeMap::<_, Vec<_>>::new();
    for id in (0..program.machine.functions.len()).map(FunctionId) {
        with_parts.entry(whole(program, id)).or_default().push(id);
    }
    for ids in with_parts.values() {
        // A node may be opened in several places, and in several parts.
        let openings = ids
            .iter()
            .flat_map(|&it| Opening::all(program, &program[it]));
        let openings: BTreeMap<_, _> = openings.collect();
        let variables = variables(program, ids, openings.keys());
        for &id in ids {
            let first = match program[id].purpose {
                Purpose::Tick | Purpose::Abort => Some(assertions),
                purpose => Some(mentions).filter(|_| purpose == Purpose::IdleFor),
            };
            let code = function(program, id, &variables, first, ids.len() > 1);
            (if is_method(program, id) {
                &mut methods
            } else {
                &mut own
            })
            .extend(code);
        }
        own.extend(openings.values().filter_map(|it| it.function(program)));
    }
    [methods, own]
}

/// The function that this one is a part of, or itself.
fn whole(program: &Program<'_>, id: FunctionId) -> FunctionId {
    match program[id].purpose {
        Purpose::Part(whole) => whole,
        _ => id,
    }
}

fn is_method(program: &Program<'_>, id: FunctionId) -> bool {
    !name(program, id).to_string().starts_with("__")
}

/// How a function is inlined and, if it is given `Memory::Kept`, the statements that make that `__Kept`.
fn beginning(program: &Program<'_>, function: &Function) -> (TokenStream, Option<TokenStream>) {
    let open = |otherwise| kept::open(program, &otherwise);
    let shared = inline_unless_shared(program, quote!(#[inline]));
    let (inline, statements) = match function.purpose {
        // The choice is left to the public method, or the parent, that these are the body of.
        Purpose::Tick => (
            quote!(#[inline(always)]),
            [kept::start_all(program), open(quote!(return __Failure))],
        ),
        Purpose::RootLook => (
            quote!(#[inline(always)]),
            [kept::start(program), open(quote!(return false))],
        ),
        // An abort may tick what cannot be interrupted, and that needs whatever a load has left to make.
        Purpose::Abort => (
            shared,
            [
                open(quote!(return __Failure)),
                kept::start(program).filter(|_| program.is_saved),
            ],
        ),
        Purpose::IdleFor => {
            let wake = quote!(probe.suspect(0); probe.wake(sleep); return __Running);
            (shared, [kept::open_whole(program, &wake), None])
        }
        Purpose::Notify | Purpose::Foresee => (shared, [open(quote!(return __Running)), None]),
        Purpose::Alarm | Purpose::Rest => {
            let mut values = function.blocks.iter().flat_map(Block::values);
            let is_used = values
                .any(|it| matches!(it.op(), Some(Op::Call(_))) || value::uses_kept(program, it));
            let open = kept::open_whole(program, &quote!(return false));
            (
                quote!(#[inline(always)]),
                [open.filter(|_| program.is_saved || is_used), None],
            )
        }
        Purpose::Part(_) => return (quote!(#[inline(never)]), None),
        // Where flash is scarce, only the smallest are worth copying.
        Purpose::Stop | Purpose::Step | Purpose::NotifyThread | Purpose::Look => {
            return (quote!(#[cfg_attr(not(target_os = "none"), inline)]), None);
        }
    };
    (inline, Some(quote!(#(#statements)*)))
}

fn function(
    program: &Program<'_>,
    id: FunctionId,
    variables: &[Variable],
    first: Option<&TokenStream>,
    has_parts: bool,
) -> TokenStream {
    borrow!(program => context, arguments);
    let purpose = program[id].purpose;
    let [answer, give_up] = match purpose {
        Purpose::Stop => [quote!(u32), quote!(0)],
        Purpose::Alarm | Purpose::Rest | Purpose::Look | Purpose::RootLook => {
            [quote!(bool), quote!(false)]
        }
        // That is the last return of the whole function, whose answer is one of these.
        Purpose::Part(_) => [quote!(u32), quote!(__u32::MAX)],
        _ => [quote!(Status), quote!(__Running)],
    };
    let names: Vec<_> = variables.iter().map(|it| it.0.clone()).collect();
    let mut access = Access::exclusive(program, quote!(return #give_up));
    access.variables = &names;
    access.is_part = whole(program, id) != id;
    let body = blocks::write(&program[id], &access);

    let (inline, opening) = beginning(program, &program[id]);
    let kept = (opening.as_ref()).map_or(quote!(__Kept #arguments), |_| {
        quote!(<Self as __bt::Memory>::Kept)
    });
    let params = if program[whole(program, id)].purpose == Purpose::RootLook {
        quote!(Arguments)
    } else {
        quote!(Params)
    };
    let parameters = purpose.parameters().iter().map(|&local| {
        let Variable(name, ty, _) = Variable::of(local);
        let is_changed = matches!(local, Local::Notes | Local::Work | Local::Next);
        let mutable = is_changed.then(|| quote!(mut));
        quote!(#mutable #name: #ty,)
    });
    let types = variables.iter().map(|it| &it.1);
    let locals = (access.is_part).then(|| quote!(locals: &mut (#(#types,)*)));
    let lets = variables.iter().filter_map(|Variable(name, ty, first)| {
        let first = first.as_ref().filter(|_| !access.is_part)?;
        Some(quote!(let mut #name: #ty = #first;))
    });
    let next = (has_parts && !access.is_part).then(|| quote!(let mut next: __u32 = 0;));
    let name = name(program, id);
    let [parameter, clause] = [&context.parameter, &context.clause]
        .map(|it| it.as_ref().filter(|_| !is_method(program, id)));
    quote! {
        #inline
        fn #name<__P: __Probe, #parameter>(
            run: &mut __Run #arguments, kept: &mut #kept, params: &mut <Self as __bt::Memory>::#params,
            ctx: &mut #context, dt: __Duration, probe: &mut __P, #(#parameters)* #locals
        ) -> __bt::#answer #clause { #first #opening #(#lets)* #next #body }
    }
}

/// A local, or a slot that is never stored: its name, its type, and its first value unless it is a parameter.
struct Variable(Ident, TokenStream, Option<TokenStream>);

impl Variable {
    fn of(local: Local) -> Self {
        use Local::{Aborts, Again, Done, Entered, MayAbort, Open, Resumed, Stepped};

        let [ty, first] = match local {
            Entered(_) | Again | Stepped | Done | Aborts | Open(_) | Resumed | MayAbort => {
                [quote!(__bool), quote!(false)]
            }
            Local::Below(_) => [quote!(__bt::Instant), quote!(__bt::Instant::ZERO)],
            Local::Notes => [
                quote!(__bt::Option<&mut <Self as __bt::Memory>::Notes>),
                quote!(__bt::None),
            ],
            Local::Work => [quote!(__bt::Option<&mut __bool>), quote!(__bt::None)],
            Local::Looked => [
                quote!(__bt::Look),
                quote!(__bt::Look::new(__bt::Aim::Test, 0, 0)),
            ],
            Local::Outcome => [quote!(__Outcome), quote!(__Outcome::Aborted)],
            // These are only ever parameters.
            Local::Now => [quote!(__Now), quote!()],
            Local::Waits => [quote!(&mut __bool), quote!()],
            Local::Look => [quote!(&mut __bt::Look), quote!()],
            Local::Alarm => [quote!(&mut __bt::Alarm), quote!()],
            Local::Notice => [quote!(__bt::Notice), quote!()],
            Local::Sleep => [quote!(&mut __Sleep), quote!()],
            _ => [quote!(__u32), quote!(0)],
        };
        Self(local_name(local), ty, Some(first))
    }
}

/// Those of a function and its parts, which open the scopes of these nodes.
fn variables<'n>(
    program: &Program<'_>,
    ids: &[FunctionId],
    opened: impl Iterator<Item = &'n NodeId>,
) -> Vec<Variable> {
    let parameters = program[ids[0]].purpose.parameters();
    let mut locals = BTreeSet::from_iter(parameters.to_vec());
    let mut peeked = BTreeSet::new();
    for function in ids.iter().map(|&it| &program[it]) {
        for block in function.reachable().into_iter().map(|it| &function[it]) {
            block.values().for_each(|value| match *value {
                Value::Local(local) => _ = locals.insert(local),
                Value::Apply(Op::Peek(slot), _) => _ = peeked.insert(slot),
                Value::Apply(Op::Notes(slot), _)
                    if program[slot].lifetime == Lifetime::InParent =>
                {
                    locals.insert(Local::Notes);
                }
                _ => {}
            });
            locals.extend(block.statements.iter().filter_map(|it| match it {
                Statement::Set(local, _) => Some(*local),
                _ => None,
            }));
        }
    }
    locals.remove(&Local::Next);
    let locals = locals.into_iter().map(|local| {
        let Variable(name, ty, first) = Variable::of(local);
        Variable(name, ty, first.filter(|_| !parameters.contains(&local)))
    });
    let slots = opened.flat_map(|&node| &program[node].slots);
    let slots = slots.filter(|&&it| program.layout[it] == Place::Local);
    let slots = slots.chain(&peeked).map(|&slot| {
        let ty = types::stored_type(program, slot);
        Variable(slot_name(program, slot), ty, Some(quote!(__bt::None)))
    });
    locals.chain(slots).collect()
}
