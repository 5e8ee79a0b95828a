//! The functions through which [lanes](super::lanes) reach memory, whose types the user's code cannot name.

use super::prelude::*;

pub fn functions(program: &Program<'_>) -> Option<Code> {
    let root = program.lane.as_ref()?;
    (!root.jobs.is_empty()).then(|| of_lane(program, root))
}

fn of_lane(program: &Program<'_>, lane: &Lane) -> Code {
    let jobs = lane.jobs.iter().map(|job| match &job.work {
        Work::Leaf(site, ..) => of_site(program, site),
        Work::Subtree(site, _) => [of_site, inside].map(|it| it(program, site)).into_iter().collect(),
        Work::Fork(lanes) => {
            let name = program.function_name(job.node, "is_running");
            let is_running = program.constant(&job.is_running);
            let lanes = lanes.iter().map(|lane| of_lane(program, lane));
            quote!(#[inline] fn #name(run: &<Self as __bt::Memory>::Run) -> __bt::bool { #is_running } #(#lanes)*)
        }
    });
    let pick = pick(program, lane);
    quote!(#pick #(#jobs)*)
}

/// The number that [`pick`] gives for the lane's job at this position, or for its `cancel`.
pub fn job_number(position: usize, is_cancel: bool) -> Literal {
    number(2 * position + usize::from(is_cancel))
}

pub fn ticket(ticket: Ticket) -> Code {
    match [ticket.ports, ticket.subtrees].map(number) {
        [own, _] if ticket.subtrees == 0 => quote!(#own),
        [own, subtrees] => quote!(__bt::futures::ticket::<Self, #own, #subtrees>()),
    }
}

/// The items of `Memory` that are about futures.
pub fn constants(program: &Program<'_>) -> Code {
    if program.lane.is_none() {
        return quote! { type Mode = __bt::futures::Plain; };
    }
    let ports = program.slot_ids().filter(|&it| is!(Port)(program[it].role));
    let subtrees = ports.filter_map(|it| types::subtree_as(program, it, "Memory"));
    let all = ticket(program.last_ticket);
    quote! {
        type Mode = __bt::futures::Async;
        const TICKETS: __bt::u16 = #all;
        const TICKETS_OF_SUBTREES: &'static [__bt::u16] = &__bt::futures::running_totals([0, #(#subtrees::TICKETS),*]);
    }
}

/// Gives the number of the lane's job that has to be begun, if there is one.
fn pick(program: &Program<'_>, lane: &Lane) -> Code {
    let access = Access::shared(program, quote!(return __bt::None));
    let tests = lane.jobs.iter().enumerate().map(|(position, job)| {
        let [begin, begin_cancel] = [false, true].map(|it| job_number(position, it));
        let is_running = program.constant(&job.is_running);
        let Work::Leaf(Site { port, .. }, _, cancel) = job.work else {
            return quote!(if #is_running { return __bt::Some(#begin); });
        };
        let port = access.with_slots(&[port], access.read(port));
        let cancel =
            cancel.map(|_| quote!(if #port.is_aborted() { return __bt::Some(#begin_cancel); }));
        quote!(if #is_running { #cancel if !#port.has_ended() { return __bt::Some(#begin); } })
    });
    let name = program.function_name(lane.top, "next_job");
    quote!(#[inline] fn #name(run: &<Self as __bt::Memory>::Run) -> __bt::Option<__bt::u32> { #(#tests)* __bt::None })
}

/// One gives the port, and one the context, `dt` and the variables that the node's expressions see.
fn of_site(program: &Program<'_>, site: &Site) -> Code {
    let access = Access::exclusive(program, quote!(__bt::None));
    let [port, scope] =
        ["port", "scope"].map(|it| program.function_name(program[site.port].node, it));
    let place = access.place(site.port);
    let body = access.with_slots(&[site.port], quote!(__bt::Some(&mut #place)));
    let scope = view_function(program, &scope, &program[site.lent].variables);
    quote!(#[inline] fn #port(run: &mut <Self as __bt::Memory>::Run) -> __bt::Option<&mut __bt::futures::Port> { #body } #scope)
}

/// Gives the same as that, and after it the subtree's run memory and parameters.
fn inside(program: &Program<'_>, site: &Site) -> Code {
    let node = program[site.port].node;
    let mut slots = program[site.lent].variables.clone();
    slots.extend(program.slot(node, is!(SubtreeRun)));
    slots.extend(program.slot(node, is!(SubtreeParams)));
    let [name, descend] = ["inside", "descend"].map(|it| program.function_name(node, it));
    let inside = view_function(program, &name, &slots);
    let subtree = blame::subtree_type(program, node);
    quote! {
        #inside
        // With the tree's own context, that is all that the subtree's view needs.
        #[inline(always)]
        fn #descend<__C: ?__bt::Sized>(
            view: __bt::futures::View<'_, Self, __C>,
        ) -> __bt::Option<__bt::futures::View<'_, #subtree, __C>> {
            let (ctx, dt, .., run, params) = Self::#name(view)?;
            __bt::Some(__bt::futures::View { run, params, ctx, dt })
        }
    }
}

fn view_function(program: &Program<'_>, name: &Ident, slots: &[SlotId]) -> Code {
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
