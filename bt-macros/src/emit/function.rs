//! The signatures and variables of a machine's functions.

use super::prelude::*;
#[allow(clippy::enum_glob_use, reason = "most of this goes by purpose")]
use crate::machine::Purpose::*;

pub fn name(program: &Program<'_>, id: FunctionId) -> Ident {
    let of_node = |what| program.function_name(program[id].node, what);
    match program[id].purpose {
        Tick => ident("tick_branch"),
        RootLook => ident("look_branch"),
        Abort => ident("abort_branch"),
        IdleFor => ident("idle_branch"),
        Alarm => ident("alarm_branch"),
        Rest => ident("rest_branch"),
        Notify if program[id].node == NodeId::ROOT => ident("notify_branch"),
        Foresee => ident("foresee_branch"),
        Notify => of_node("notify"),
        Look => of_node("look"),
        Stop => of_node("stop"),
        Step => of_node("step"),
        Part => format_ident!("__part_{}", id.0),
    }
}

pub fn variable_name(program: &Program<'_>, variable: Named) -> Ident {
    let name = match variable {
        Named::Local(local) => format!("{local:?}").to_lowercase(),
        Named::Slot(slot) => return slot_name(program, slot),
    };
    ident(&name.replace('(', "_").replace(')', ""))
}

/// The methods of `Branch`, and the tree's own functions. The tick begins with the `assertions`, and `idle_for`
/// with the `mentions`.
pub fn items(program: &Program<'_>, assertions: &Code, mentions: &Code) -> [Code; 2] {
    let [mut methods, mut own] = [Code::new(), Code::new()];
    for id in (0..program.functions.len()).map(FunctionId) {
        let first = match program[id].purpose {
            Part => continue,
            Tick | Abort => Some(assertions),
            purpose => Some(mentions).filter(|_| purpose == IdleFor),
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
    let mut access = Access::exclusive(program, answer(Part).1);
    access.variables.borrow_mut().is_part = true;
    let bodies = parts.iter().map(|&it| blocks::write(&program[it], &access));
    let bodies: Vec<_> = bodies.collect();
    let shared = access.variables.take().named;
    let types = shared.iter().map(|&it| declaration(program, it).0);
    let locals = quote!(locals: &mut (#(#types,)*));
    let parts = (parts.iter()).map(|&it| signature(program, it, *purpose, Some(&locals)));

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
    let opening = is_method(program, id).then(|| opening(program, &program[id]));
    let signature = signature(program, id, *purpose, None);
    let whole = quote!(#signature { #first #opening #(#lets)* #body });
    [whole, quote!(#(#parts { #bodies })*)]
}

/// What a function returns, and how it gives up if a slot is not there.
fn answer(purpose: Purpose) -> (Code, Code) {
    match purpose {
        Stop => (quote!(u32), quote!(return 0)),
        Alarm | Rest | Look | RootLook => (quote!(bool), quote!(return false)),
        // That is the last return of the whole function, whose answer is one of these.
        Part => (quote!(u32), quote!(return 0xFFFF_FFFF)),
        _ => (quote!(Status), quote!(return __Running)),
    }
}

/// A method is given `Memory::Kept`. These statements make that `__Kept`.
fn opening(program: &Program<'_>, function: &Function) -> Code {
    let open = |status| kept::open(program, &quote!(return #status));
    let start = || kept::start(program);
    let start_all = quote!(<Self as __bt::Branch<_>>::start_branch(kept, ctx, dt, probe, now););
    let statements = match function.purpose {
        Tick if program.subtree_starts.is_empty() => [start(), open(quote!(__Failure))],
        Tick => [Some(start_all), open(quote!(__Failure))],
        RootLook => [start(), open(quote!(false))],
        // An abort may tick what cannot be interrupted, and that needs whatever a load has left to make.
        Abort if program.is_saved => [open(quote!(__Failure)), start()],
        Abort => [open(quote!(__Failure)), None],
        IdleFor => {
            let wake = quote!(probe.suspect(0); probe.wake(sleep); return __Running);
            [kept::open_whole(program, &wake), None]
        }
        Alarm | Rest => {
            let values = function.blocks.iter().flat_map(Block::values);
            let mut slots = values.flat_map(|it| value::slots_in(program, it));
            let is_used = slots.any(|it| program[it].lifetime == Lifetime::Kept);
            let is_needed = is_used || program.is_saved || !function.parts.is_empty();
            let open = kept::open_whole(program, &quote!(return false));
            [open.filter(|_| is_needed), None]
        }
        _ => [open(quote!(__Running)), None],
    };
    quote!(#(#statements)*)
}

/// `of` is the purpose of the whole function, and `locals` a part's last parameter.
fn signature(program: &Program<'_>, id: FunctionId, of: Purpose, locals: Option<&Code>) -> Code {
    borrow!(program => context, arguments);
    let purpose = program[id].purpose;
    let is_method = is_method(program, id);
    let inline = match purpose {
        // The choice is left to the public method, or the parent, that these are the body of.
        Tick | RootLook | Alarm | Rest => quote!(#[inline(always)]),
        Part => quote!(#[inline(never)]),
        // Were a tree inlined with several subtrees in it, code would multiply with each level.
        _ if is_method && program.has_several_subtrees() => quote!(#[inline(never)]),
        _ if is_method => quote!(#[inline]),
        // Where flash is scarce, only the smallest are worth copying.
        _ => quote!(#[cfg_attr(not(target_os = "none"), inline)]),
    };
    let kept = is_method.then(|| quote!(Self::Kept));
    let kept = kept.unwrap_or(quote!(__Kept #arguments));
    let is_look = of == RootLook;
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
            Local::Looked => (runtime("Look"), runtime("Look::BLANK")),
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
