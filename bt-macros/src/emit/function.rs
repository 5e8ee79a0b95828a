//! The signatures and variables of a machine's functions.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::access::{Access, slot_name};
use super::context::Context;
use super::value::{Printer, function_name, local_name};
use super::{Program, blame, blocks, kept, types};
use crate::allocate::Place;
use crate::machine::{Function, FunctionId, Local, Op, Purpose, Statement, Value};

/// A function and its parts. A part by itself gives nothing.
pub fn functions(program: &Program<'_>, id: FunctionId) -> TokenStream {
    let machine = program.machine;
    if let Purpose::Part(_) = machine[id].purpose {
        return TokenStream::new();
    }
    let ids = (0..machine.functions.len()).map(FunctionId);
    let ids: Vec<_> = ids
        .filter(|&it| it == id || machine[it].purpose == Purpose::Part(id))
        .collect();
    let variables = variables(
        program,
        &ids.iter().map(|&it| &machine[it]).collect::<Vec<_>>(),
    );
    if ids.len() == 1 {
        let lets = variables.iter().filter_map(|Variable { name, ty, first }| {
            first
                .as_ref()
                .map(|first| quote!(let mut #name: #ty = #first;))
        });
        return function(program, id, &[], None, &lets.collect());
    }
    // They are then one tuple, which each part is given.
    let types = variables.iter().map(|it| &it.ty);
    let locals = quote!(locals: &mut (#(#types,)*));
    let values = (variables.iter())
        .map(|Variable { name, first, .. }| first.clone().unwrap_or(quote!(#name)));
    let lets = quote!(let mut next: __bt::u32 = 0; let #locals = &mut (#(#values,)*););
    let parts = ids[1..]
        .iter()
        .map(|&part| function(program, part, &variables, Some(&locals), &quote!()));
    parts
        .chain([function(program, id, &variables, None, &lets)])
        .collect()
}

/// `shared` are the variables that are in the tuple `locals`, which `more` or `lets` declares.
fn function(
    program: &Program<'_>,
    id: FunctionId,
    shared: &[Variable],
    more: Option<&TokenStream>,
    lets: &TokenStream,
) -> TokenStream {
    let function = &program.machine[id];
    let purpose = function.purpose;
    let (answer, give_up) = match purpose {
        Purpose::Stop => (quote!(u32), quote!(0)),
        // That is the last return of the whole function, whose answer is one of these.
        Purpose::Part(_) => (quote!(u32), quote!(__u32::MAX)),
        _ => (quote!(Status), quote!(__Running)),
    };
    let mut printer = Printer::new(Access {
        locals: shared
            .iter()
            .map(|it| it.name.to_string())
            .zip(0..)
            .collect(),
        ..Access::exclusive(program, quote!(return #give_up))
    });
    let names = purpose.parameters().iter().map(|&local| local_name(local));
    let types = purpose
        .parameters()
        .iter()
        .map(|&local| local_type(local).0);

    let mut opening = None;
    let inline = match purpose {
        // The choice is left to the public method, or the parent, that this is the body of.
        Purpose::Tick | Purpose::Abort => {
            let generic = program
                .machine
                .assertions
                .iter()
                .filter(|_| blame::asserts_in_tick(program));
            let assertions = generic.map(|assertion| blame::assertion(program, assertion));
            let start = (purpose == Purpose::Tick).then(|| kept::start(program));
            let open = kept::open(program, &quote!(return __Failure));
            opening = Some(quote!(#(#assertions)* #start #open));
            quote!(#[inline(always)])
        }
        Purpose::IdleFor | Purpose::Tell | Purpose::Foresee => {
            opening = kept::open(program, &quote!(return __bt::Running));
            quote!(#[inline(always)])
        }
        Purpose::Elapse | Purpose::ElapseScopes => quote!(#[inline(always)]),
        // Where flash is scarce, only the smallest are worth copying.
        Purpose::Stop | Purpose::Step => quote!(#[cfg_attr(not(target_os = "none"), inline)]),
        Purpose::Part(_) => quote!(#[inline(never)]),
    };
    let body = blocks::write(function, &mut printer);
    let name = function_name(program, id);
    let helpers = printer.helpers;
    let inputs = (inputs(program, id).into_iter()).map(|(name, ty)| quote!(#name: #ty));
    let context = Some(&program.context).filter(|_| sees_context(program, id));
    let parameter = context.and_then(|it| it.parameter.as_ref());
    let clause = context.and_then(Context::clause);
    quote! {
        #inline
        fn #name<__P: __Probe, #parameter>(
            #(#inputs,)*
            #(#names: #types,)*
            #more
        ) -> __bt::#answer #clause { #opening #lets #body }

        #helpers
    }
}

fn sees_context(program: &Program<'_>, id: FunctionId) -> bool {
    match program.machine[id].purpose {
        Purpose::Part(whole) => sees_context(program, whole),
        Purpose::Elapse | Purpose::ElapseScopes => false,
        _ => true,
    }
}

/// The names and types of what a function is given before its parameters.
pub fn inputs(program: &Program<'_>, id: FunctionId) -> Vec<(TokenStream, TokenStream)> {
    let purpose = program.machine[id].purpose;
    let arguments = &program.arguments;
    let kept = match purpose {
        Purpose::Tick | Purpose::Abort | Purpose::IdleFor | Purpose::Tell | Purpose::Foresee => {
            quote!(<Self as __bt::Memory>::Kept)
        }
        _ => quote!(__Kept #arguments),
    };
    let mut inputs = vec![(quote!(run), quote!(&mut __Run #arguments))];
    if sees_context(program, id) {
        let context = &program.context;
        inputs.extend([
            (quote!(kept), quote!(&mut #kept)),
            (quote!(params), quote!(&mut <Self as __bt::Memory>::Params)),
            (quote!(ctx), quote!(&mut #context)),
        ]);
    }
    inputs.extend([
        (quote!(dt), quote!(__bt::Duration)),
        (quote!(probe), quote!(&mut __P)),
    ]);
    inputs
}

/// A local's type and first value.
fn local_type(local: Local) -> (TokenStream, TokenStream) {
    use Local::{Aborts, Again, Done, Elapsed, Fresh, Open, Outcome, Owed, Resumed, Stepped};

    match local {
        Elapsed | Owed(_) => (quote!(__bt::Elapsed), quote!(elapsed)),
        Fresh(_) | Again | Stepped | Done | Aborts | Open | Resumed | Local::MayAbort => {
            (quote!(__bt::bool), quote!(false))
        }
        Local::Sleep => (quote!(&mut __bt::Sleep), quote!(sleep)),
        Outcome => (quote!(__bt::Outcome), quote!(__bt::Outcome::Aborted)),
        _ => (quote!(__bt::u32), quote!(0)),
    }
}

/// A variable of a function: a local, or a slot that is never stored.
struct Variable {
    name: Ident,
    ty: TokenStream,
    /// `None` for a parameter.
    first: Option<TokenStream>,
}

fn variables(program: &Program<'_>, functions: &[&Function]) -> Vec<Variable> {
    let parameters = functions[0].purpose.parameters();
    let mut locals = BTreeSet::from_iter(parameters.to_vec());
    let mut nodes = BTreeSet::new();
    for block in functions
        .iter()
        .flat_map(|it| it.reachable().into_iter().map(|label| &it[label]))
    {
        block.walk(&mut |value| match value {
            Value::Local(local) => _ = locals.insert(*local),
            Value::Apply(Op::TryOpen(slot), _) => _ = nodes.insert(program.machine[*slot].node),
            _ => {}
        });
        for statement in &block.statements {
            match statement {
                Statement::Set(local, _) => _ = locals.insert(*local),
                Statement::Open(node, _) => _ = nodes.insert(*node),
                _ => {}
            }
        }
    }
    locals.remove(&Local::Next);
    let locals = locals.into_iter().map(|local| Variable {
        name: local_name(local),
        ty: local_type(local).0,
        first: (!parameters.contains(&local)).then(|| local_type(local).1),
    });
    let slots = nodes
        .into_iter()
        .flat_map(|node| &program.machine[node].slots);
    let slots = slots.filter(|&&slot| program.layout[slot] == Place::Local);
    let slots = slots.map(|&slot| Variable {
        name: slot_name(program, slot),
        ty: types::stored_type(program, slot),
        first: Some(quote!(__bt::None)),
    });
    locals.chain(slots).collect()
}
