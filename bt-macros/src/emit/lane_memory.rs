//! The functions through which [lanes](super::lanes) reach memory, whose types the user's code cannot
//! name.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::access::Access;
use super::value::Printer;
use super::{Program, blame, number, types};
use crate::machine::{ExpressionId, Job, Lane, Role, SlotId, Ticket, Work};

pub fn functions(program: &Program<'_>) -> Option<TokenStream> {
    let root = program.machine.lane.as_ref()?;
    let jobs = root.all_jobs().into_iter().map(|job| match &job.work {
        Work::Leaf { site, future, .. } => {
            let port = to_port(program, site.port);
            let scope = scope(program, *future);
            quote!(#port #scope)
        }
        Work::Subtree { site, io } => {
            let port = to_port(program, site.port);
            let scope = scope(program, *io);
            let inside = inside(program, *io);
            quote!(#port #scope #inside)
        }
        Work::Fork(lanes) => {
            let name = program.function_name(job.node, "is_running");
            let is_running = is_running(program, job);
            let picks = lanes.iter().map(|lane| pick(program, lane));
            quote! {
                #[inline]
                fn #name(run: &<Self as __bt::Memory>::Run) -> __bt::bool { #is_running }

                #(#picks)*
            }
        }
    });
    let pick = (!root.jobs.is_empty()).then(|| pick(program, root));
    Some(quote!(#pick #(#jobs)*))
}

/// The number that [`pick`] gives for the lane's job at this position, or for its `cancel`.
pub fn job_number(position: usize, is_cancel: bool) -> Literal {
    number(2 * position + usize::from(is_cancel))
}

pub fn ticket(Ticket { ports, subtrees }: Ticket) -> TokenStream {
    let own = number(ports);
    if subtrees == 0 {
        return quote!(#own);
    }
    let subtrees = number(subtrees);
    quote!(__bt::futures::ticket::<Self, #own, #subtrees>())
}

/// The items of `Memory` that are about futures.
pub fn constants(program: &Program<'_>) -> TokenStream {
    let Some(lane) = &program.machine.lane else {
        return quote!(
            type Mode = __bt::futures::Plain;
        );
    };
    let mut ports = 0;
    let mut subtrees = Vec::new();
    for job in lane.all_jobs() {
        ports += usize::from(!matches!(job.work, Work::Fork(_)));
        let run = (program.machine).slot(job.node, |role| matches!(role, Role::SubtreeRun(_)));
        subtrees.extend(run.and_then(|it| types::subtree_as(program, it, &quote!(__bt::Memory))));
    }
    let all = ticket(Ticket {
        ports,
        subtrees: subtrees.len(),
    });
    quote! {
        type Mode = __bt::futures::Async;

        const TICKETS: __bt::u16 = #all;
        const TICKETS_OF_SUBTREES: &'static [__bt::u16] = &__bt::futures::running_totals([0, #(#subtrees::TICKETS),*]);
    }
}

fn is_running(program: &Program<'_>, job: &Job) -> TokenStream {
    Printer::new(Access::shared(program, quote!(false))).value(&job.is_running)
}

/// Gives the number of the lane's job that has to be begun, if there is one.
fn pick(program: &Program<'_>, lane: &Lane) -> TokenStream {
    let access = Access::shared(program, quote!(return __bt::None));
    let tests = lane.jobs.iter().enumerate().map(|(position, job)| {
        let [begin, begin_cancel] = [false, true].map(|it| job_number(position, it));
        let answer = if let Work::Leaf { site, cancel, .. } = job.work {
            let port = access.with_slots(&[site.port], access.read(site.port));
            let cancel =
                cancel.map(|_| quote!(if #port.is_aborted() { return __bt::Some(#begin_cancel); }));
            quote!(#cancel if !#port.has_ended() { return __bt::Some(#begin); })
        } else {
            quote!(return __bt::Some(#begin);)
        };
        let is_running = is_running(program, job);
        quote!(if #is_running { #answer })
    });
    let name = program.function_name(lane.top, "next_job");
    quote! {
        #[inline]
        fn #name(run: &<Self as __bt::Memory>::Run) -> __bt::Option<__bt::u32> { #(#tests)* __bt::None }
    }
}

fn to_port(program: &Program<'_>, port: SlotId) -> TokenStream {
    let access = Access::exclusive(program, quote!(__bt::None));
    let name = program.function_name(program.machine[port].node, "port");
    let place = access.place(port);
    let body = access.with_slots(&[port], quote!(__bt::Some(&mut #place)));
    quote! {
        #[inline]
        fn #name(run: &mut <Self as __bt::Memory>::Run) -> __bt::Option<&mut __bt::futures::Port> { #body }
    }
}

/// Gives the context, `dt` and the variables that the expression sees.
fn scope(program: &Program<'_>, id: ExpressionId) -> TokenStream {
    let expression = &program.machine[id];
    view_function(
        program,
        &program.function_name(expression.node, "scope"),
        &expression.variables,
    )
}

/// Gives the same, and after it the subtree's run memory and parameters.
fn inside(program: &Program<'_>, io: ExpressionId) -> TokenStream {
    let machine = program.machine;
    let node = program.machine[io].node;
    let run = machine.slot(node, |role| matches!(role, Role::SubtreeRun(_)));
    let params = machine.slot(node, |role| matches!(role, Role::SubtreeParams(_)));
    let slots = machine[io]
        .variables
        .iter()
        .copied()
        .chain(run)
        .chain(params);
    let name = program.function_name(node, "inside");
    let inside = view_function(program, &name, &slots.collect::<Vec<_>>());

    // With the tree's own context, that is all that the subtree's view needs.
    let descend = program.function_name(node, "descend");
    let subtree = run.and_then(|run| match machine[run].role {
        Role::SubtreeRun(ty) => Some(blame::subtree_type(program, node, ty)),
        _ => None,
    });
    quote! {
        #inside

        #[inline(always)]
        fn #descend<__C: ?__bt::Sized>(
            view: __bt::futures::View<'_, Self, __C>,
        ) -> __bt::Option<__bt::futures::View<'_, #subtree, __C>> {
            let (ctx, dt, .., run, params) = Self::#name(view)?;
            __bt::Some(__bt::futures::View { run, params, ctx, dt })
        }
    }
}

fn view_function(program: &Program<'_>, name: &Ident, slots: &[SlotId]) -> TokenStream {
    let access = Access::exclusive(program, quote!(__bt::None));
    let types = slots.iter().map(|&slot| types::slot_type(program, slot));
    let places = slots.iter().map(|&slot| access.place(slot));
    let body = access.with_slots(slots, quote!(__bt::Some((ctx, dt, #(&mut #places,)*))));
    quote! {
        #[inline(always)]
        fn #name<'__view, __C: ?__bt::Sized>(
            view: __bt::futures::View<'__view, Self, __C>,
        ) -> __bt::Option<(&'__view mut __C, __bt::futures::Dt, #(&'__view mut #types,)*)> {
            let __bt::futures::View { run, params, ctx, dt } = view;
            #body
        }
    }
}
