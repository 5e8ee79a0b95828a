//! The walks over memory behind `describe()`, `==` and `Hash`. They find `report`, a `&mut Report`, in scope.
//!
//! They are generic, so a program that uses none of those gets no machine code for them.

use super::prelude::*;

fn function_name(thread: ThreadId) -> Ident {
    format_ident!("__report_{}", thread.0)
}

/// The functions of `Inspect`.
pub fn trait_functions(program: &Program<'_>) -> Code {
    let access = Access::shared(program, quote!({}));
    let open = kept::open(program, &quote!(return));
    let root = function_name(ThreadId::ROOT);
    let kept = report_kept(program, None);
    let is_param = |&it: &SlotId| program[it].lifetime == Lifetime::Param;
    let params = program.slot_ids().filter(is_param);
    let params = params.filter_map(|slot| report(&access, NodeId::ROOT, slot));
    let parameter = quote!(report: &mut __bt::Report<'_, impl __bt::Observer>);
    let head = if_any(watches::of_root_head(program)).into_iter();
    quote! {
        fn report_run(run: &Self::Run, notes: Self::Notes, #parameter) { Self::#root(run, notes, report); }
        #(fn report_notes(notes: Self::Notes, #parameter) { #head })*
        fn report_kept(kept: &Self::Kept, #parameter) { #open #kept }
        fn report_params(params: &Self::Params, #parameter) { #(#params;)* }
    }
}

/// The kept memory that this `Scope` holds, or with none the tree, at each node that uses it.
fn report_kept(program: &Program<'_>, owner: Option<NodeId>) -> Code {
    let access = &Access::shared(program, quote!({}));
    let nodes = program.branch_ids(owner.unwrap_or(NodeId::ROOT));
    let uses = nodes.flat_map(|id| program[id].kept.iter().map(move |&slot| (id, slot)));
    let held = uses.filter(|&(_, slot)| program[slot].owner() == owner);
    let reports = held.filter_map(|(id, slot)| report(access, id, slot));
    quote!(#(#reports;)*)
}

pub fn thread_function(program: &Program<'_>, id: ThreadId) -> Code {
    let access = Access::shared(program, quote!(return));
    let thread = &program[id];
    let name = function_name(id);
    let top = thread.top;
    let leaf = states::leaf(id);
    let arguments = &program.arguments;
    let reason = value::print(&access, &Op::Reason(id).into());

    // The first node that each reason's abort reaches, and what the node that gave it will do.
    let reasons = (Reason::ABOVE..thread.reasons.len()).filter(|_| thread.reason.is_some());
    let reasons = reasons.map(|index| {
        let Reason { node, plan, .. } = thread.reasons[index];
        let [index, first] = [index, node.map_or(top.0, |it| it.0 + 1)].map(number);
        quote!(#index => (#first, #plan),)
    });
    let reports = (program.nodes_in(id)).filter_map(|it| report_node(&access, it));
    let notes = (id == ThreadId::ROOT).then(|| quote!(notes: <Self as __bt::Memory>::Notes,));
    let watches = watches::of_thread(program, id);
    quote! {
        fn #name(run: &__Run #arguments, #notes report: &mut __bt::Report<'_, impl __bt::Observer>) {
            let leaf = #leaf;
            let reason = #reason;
            let (aborting_from, plan) = match reason { #(#reasons)* _ => (__bt::u16::MAX, "") };
            let report = &mut report.thread(#top, leaf, reason, aborting_from);
            #(#reports)*
            #watches
            report.suspended(leaf, plan);
        }
    }
}

fn report_node(access: &Access<'_>, id: NodeId) -> Option<Code> {
    let node = &access[id];
    let is_parallel = matches!(node.rule, Rule::Parallel { .. });
    let is_running = |&it: &NodeId| value::print(access, &access[it].is_running());
    let running = node.children.iter().map(is_running);
    let running = is_parallel.then(|| quote!(report.children_running(#id, &[#(#running),*]);));
    let own = node.slots.iter().filter(|&&it| access[it].node == id);
    let has_scoped = node.slots.iter().any(|&it| access[it].node != id);
    let scoped = has_scoped.then(|| report_kept(access, Some(id)));
    let own = own.filter_map(|&slot| report(access, id, slot));
    let code = if_any(quote!(#running #(#own;)* #scoped))?;
    let leaves = states::scope_leaves(access, id);
    Some(quote!(if let #leaves = leaf { #code }))
}

fn report(access: &Access<'_>, id: NodeId, slot: SlotId) -> Option<Code> {
    let place = access.place(slot);
    let value = access.read(slot);
    let children = number(access[id].children.len());
    let subtree = types::subtree_as(access, slot, "Inspect");
    let below = quote!(&mut report.subtree(#id));
    let is_kept = access[slot].lifetime != Lifetime::Run;
    let call = match access[slot].role {
        Role::Tag(thread) => {
            let name = function_name(thread);
            let below = states::own_clock(access, thread)
                .map(|[clock, is_paused]| quote!(&mut report.below(#clock, #is_paused)));
            let report = below.unwrap_or(quote!(report));
            return Some(quote!(Self::#name(run, #report)));
        }
        Role::Node(..) if access.context.is_open() => return None,
        Role::Reason(_) | Role::Flag | Role::RareFlag | Role::SubtreeNotes => return None,
        Role::Future(_) | Role::Backlog | Role::Clock | Role::Trigger(_) | Role::Turns(_) => {
            return None;
        }
        Role::Node(..) => {
            let call = hook::without_context(access, slot, "describe", &quote!(&#place, f));
            quote!(report.describe(#id, |f| #call))
        }
        Role::Variable(variable) => {
            let name = name_of(&variable.name);
            let node = access[slot].owner().map(|_| id);
            // Between rounds, a loop still holds its last item.
            let is_set = node.map_or(quote!(true), |_| quote!(leaf != #id));
            let node = optional(node);
            quote!(if #is_set { (&__bt::Variable(#name, &#place)).__report(#node, report); })
        }
        Role::SubtreeParams => quote!(#subtree::report_params(&#place, #below)),
        Role::SubtreeRun(_) => {
            let notes = watches::subtree_notes(access, id);
            quote!(#subtree::report_run(&#place, #notes, #below))
        }
        Role::SubtreeKept => quote!(#subtree::report_kept(&#place, #below)),
        Role::Held(_) => quote!(report.word(#id, __bt::Option::is_some(&#place), "holds a value")),
        Role::Port => quote!(report.port(#id, #value)),
        Role::Bit(set) => quote!(report.word(#id, #value != 0, #set)),
        Role::Since => quote!(report.since(#value)),
        Role::Grace(_) => quote!(report.grace(#id, #value)),
        Role::Timer(_) => quote!(report.time_left(#id, #value)),
        Role::Lock(..) => quote!(report.lock(#id, #value)),
        Role::Interval(longest) if is_kept => quote!(report.interval(#id, #value, #longest)),
        Role::Interval(longest) => quote!(report.next_round(#id, #value, #longest)),
        Role::TicksLeft(_) => quote!(report.count(#id, #value, "tick", "left")),
        Role::RoundsLeft(most, unit) => quote!(report.round(#id, #unit, #value, #most)),
        Role::Index => quote!(report.item(#id, #value)),
        Role::Runs(most) => quote!(report.runs(#id, #value, #most)),
        Role::ResumeAt(_) => quote!(report.resume(#id, "child", #value)),
        Role::Finished(_) => quote!(report.resume(#id, "round", #value)),
        Role::Tried(_) => quote!(report.tried(#id, &#place, #children)),
        Role::Successes(_) => quote!(report.share(#id, #value, #children, "succeeded")),
        Role::Failures(_) => quote!(report.share(#id, #value, #children, "failed")),
        Role::Verdict => quote!(report.verdict(#id, #value)),
    };
    Some(access.with_slots(&[slot], call))
}
