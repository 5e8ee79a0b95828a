//! The signatures and variables of a machine's functions.

use super::blocks;
use super::prelude::*;

pub fn name(program: &Program<'_>, id: FunctionId) -> Ident {
    let of_node = |what| program.function_name(program[id].node, what);
    match program[id].purpose {
        Purpose::Tick => ident("inline_tick_branch"),
        Purpose::RootLook => ident("look_branch"),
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
        Purpose::Part => format_ident!("__part_{}", id.0),
    }
}

pub fn variable_name(program: &Program<'_>, variable: Named) -> Ident {
    let name = match variable {
        Named::Local(local) => format!("{local:?}").to_lowercase(),
        Named::Slot(slot) => return slot_name(program, slot),
    };
    ident(&name.replace('(', "_").replace(')', ""))
}

/// Were a tree inlined with several subtrees in it, code would multiply with each level.
pub fn inline_unless_shared(program: &Program<'_>, inline: Code) -> Code {
    let second = program.subtrees().nth(1);
    second.map_or(inline, |_| quote!(#[inline(never)]))
}

/// The methods of `Branch`, and the tree's own functions. The tick begins with the `assertions`, and `idle_for`
/// with the `mentions`.
pub fn items(program: &Program<'_>, assertions: &Code, mentions: &Code) -> [Code; 2] {
    let [mut methods, mut own] = [Code::new(), Code::new()];
    for id in (0..program.functions.len()).map(FunctionId) {
        let first = match program[id].purpose {
            Purpose::Part => continue,
            Purpose::Tick | Purpose::Abort => Some(assertions),
            purpose => Some(mentions).filter(|_| purpose == Purpose::IdleFor),
        };
        let [whole, parts] = with_parts(program, id, first);
        let is_method = is_method(program, id);
        let items = if is_method { &mut methods } else { &mut own };
        items.extend(whole);
        own.extend(parts);
    }
    [methods, own]
}

fn is_method(program: &Program<'_>, id: FunctionId) -> bool {
    !name(program, id).to_string().starts_with("__")
}

fn with_parts(program: &Program<'_>, id: FunctionId, first: Option<&Code>) -> [Code; 2] {
    let Function { purpose, parts, .. } = &program[id];
    let mut access = Access::exclusive(program, answer(Purpose::Part).1);
    access.variables.borrow_mut().is_part = true;
    let bodies = parts.iter().map(|&it| blocks::write(&program[it], &access));
    let bodies: Vec<_> = bodies.collect();
    let shared = access.variables.take().named;
    let types = shared.iter().map(|&it| declaration(program, it).0);
    let locals = quote!(locals: &mut (#(#types,)*));
    let parts = (parts.iter()).map(|&it| signature(program, it, *purpose, false, Some(&locals)));

    access.variables.borrow_mut().shared = shared.len();
    access.variables.borrow_mut().named = shared;
    access.otherwise = answer(*purpose).1;
    let body = blocks::write(&program[id], &access);
    let is_given = |it| matches!(it, Named::Local(it) if purpose.parameters().contains(&it));
    let named = access.variables.take().named.into_iter();
    let lets = named.filter(|&it| !is_given(it)).map(|variable| {
        let name = variable_name(program, variable);
        let (ty, first) = declaration(program, variable);
        quote!(let mut #name: #ty = #first;)
    });
    let opening = opening(program, &program[id]);
    let signature = signature(program, id, *purpose, opening.is_some(), None);
    let whole = quote!(#signature { #first #opening #(#lets)* #body });
    [whole, quote!(#(#parts { #bodies })*)]
}

/// What a function returns, and how it gives up if a slot is not there.
fn answer(purpose: Purpose) -> (Code, Code) {
    match purpose {
        Purpose::Stop => (quote!(u32), quote!(return 0)),
        Purpose::Alarm | Purpose::Rest | Purpose::Look | Purpose::RootLook => {
            (quote!(bool), quote!(return false))
        }
        // That is the last return of the whole function, whose answer is one of these.
        Purpose::Part => (quote!(u32), quote!(return 0xFFFF_FFFF)),
        _ => (quote!(Status), quote!(return __Running)),
    }
}

/// For a function that is given `Memory::Kept`, the statements that make that `__Kept`.
fn opening(program: &Program<'_>, function: &Function) -> Option<Code> {
    let open = |status| kept::open(program, &quote!(return #status));
    let start = || kept::start(program);
    let statements = match function.purpose {
        Purpose::Tick => [kept::start_all(program), open(quote!(__Failure))],
        Purpose::RootLook => [start(), open(quote!(false))],
        // An abort may tick what cannot be interrupted, and that needs whatever a load has left to make.
        Purpose::Abort => [
            open(quote!(__Failure)),
            start().filter(|_| program.is_saved),
        ],
        Purpose::IdleFor => {
            let wake = quote!(probe.suspect(0); probe.wake(sleep); return __Running);
            [kept::open_whole(program, &wake), None]
        }
        Purpose::Notify | Purpose::Foresee => [open(quote!(__Running)), None],
        Purpose::Alarm | Purpose::Rest => {
            let mut values = function.blocks.iter().flat_map(Block::values);
            let is_used = values.any(|it| value::uses_kept(program, it));
            let is_needed = is_used || program.is_saved || !function.parts.is_empty();
            let open = kept::open_whole(program, &quote!(return false));
            [open.filter(|_| is_needed), None]
        }
        _ => return None,
    };
    Some(quote!(#(#statements)*))
}

/// `of` is the purpose of the whole function, and `locals` a part's last parameter.
fn signature(
    program: &Program<'_>,
    id: FunctionId,
    of: Purpose,
    has_opening: bool,
    locals: Option<&Code>,
) -> Code {
    borrow!(program => context, arguments);
    let purpose = program[id].purpose;
    let is_method = is_method(program, id);
    let inline = match purpose {
        // The choice is left to the public method, or the parent, that these are the body of.
        Purpose::Tick | Purpose::RootLook | Purpose::Alarm | Purpose::Rest => {
            quote!(#[inline(always)])
        }
        Purpose::Part => quote!(#[inline(never)]),
        _ if is_method => inline_unless_shared(program, quote!(#[inline])),
        // Where flash is scarce, only the smallest are worth copying.
        _ => quote!(#[cfg_attr(not(target_os = "none"), inline)]),
    };
    let kept = if has_opening {
        quote!(<Self as __bt::Memory>::Kept)
    } else {
        quote!(__Kept #arguments)
    };
    let is_look = of == Purpose::RootLook;
    let params = ident(if is_look { "Arguments" } else { "Params" });
    let parameters = purpose.parameters().iter().map(|&local| {
        let name = variable_name(program, Named::Local(local));
        let ty = declaration(program, Named::Local(local)).0;
        let is_changed = matches!(local, Local::Notes | Local::Work | Local::Next);
        let mutable = is_changed.then(|| quote!(mut));
        quote!(#mutable #name: #ty,)
    });
    let name = name(program, id);
    let answer = answer(purpose).0;
    let [parameter, clause] = context.generics_if(!is_method);
    quote! {
        #inline
        fn #name<__P: __Probe, #parameter>(
            run: &mut __Run #arguments, kept: &mut #kept, params: &mut <Self as __bt::Memory>::#params,
            ctx: &mut #context, dt: __Duration, probe: &mut __P, #(#parameters)* #locals
        ) -> __bt::#answer #clause
    }
}

/// A variable's type, and its first value unless it is only ever a parameter.
fn declaration(program: &Program<'_>, variable: Named) -> (Code, Code) {
    use Local::{Aborts, Again, Done, Entered, MayAbort, Open, Resumed, Stepped};

    let borrowed = |ty: Code| (quote!(__bt::Option<&mut #ty>), quote!(__bt::None));
    match variable {
        Named::Slot(slot) => (types::stored_type(program, slot), quote!(__bt::None)),
        Named::Local(local) => match local {
            Entered(_) | Open(_) | Again | Stepped | Done | Aborts | Resumed | MayAbort => {
                (quote!(__bool), quote!(false))
            }
            Local::Below(_) => (quote!(__bt::Instant), quote!(__bt::Instant::ZERO)),
            Local::Notes => borrowed(quote!(<Self as __bt::Memory>::Notes)),
            Local::Work => borrowed(quote!(__bool)),
            Local::Looked => (
                runtime("Look"),
                quote!(__bt::Look::new(__bt::Aim::Test, 0, 0)),
            ),
            Local::Outcome => (quote!(__Outcome), quote!(__Outcome::Aborted)),
            Local::Now => (quote!(__Now), quote!()),
            Local::Waits => (quote!(&mut __bool), quote!()),
            Local::Look => (quote!(&mut __bt::Look), quote!()),
            Local::Alarm => (quote!(&mut __bt::Alarm), quote!()),
            Local::Notice => (quote!(__bt::Notice), quote!()),
            Local::Sleep => (quote!(&mut __Sleep), quote!()),
            _ => (quote!(__u32), quote!(0)),
        },
    }
}
