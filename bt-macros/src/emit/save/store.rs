//! Saves run memory: for each thread, the nodes from its top down to its state, and then the threads that those hold.

use super::{flags, in_order, saver, slots};
use crate::emit::prelude::*;

pub fn name(thread: ThreadId) -> Ident {
    format_ident!("__save_{}", thread.0)
}

pub fn function(program: &Program<'_>, id: ThreadId) -> Code {
    let access = Access::shared(program, quote!(return __save::Ok(())));
    let top = program[id].top;
    let leaf = states::leaf(id);
    let flags = flags(program);
    let reason = value::print(&access, &Op::Reason(id).into());
    let below = program.branches.iter().filter_map(|it| it.notes);
    let below = below.filter(|&it| program.node_of(it).thread == id);
    let below = notes::together(program, below);
    let givers = program[id].reasons.iter().filter_map(|it| it.node);
    let nodes = program.nodes_in(id).filter_map(|node| {
        let facts = if_any(facts(&access, node))?;
        let reach = quote!(let site = output.reach(&mut path, #node, flags, below)?;);
        states::if_live(program, node, quote!(#reach #facts))
    });
    // Innermost first, since a node's other threads come after the child that is in its own.
    let owners = program.nodes_in(id).rev().filter_map(|node| {
        let threads = program[node].threads.iter().map(|&thread| {
            let below = states::own_clock(&access, thread);
            let now = below.map_or(
                quote!(now),
                |[it, is_paused]| quote!(#it.moment(now, #is_paused)),
            );
            let name = name(thread);
            quote!(Self::#name(output, root, kept, run, #now)?;)
        });
        states::if_live(program, node, threads.collect())
    });
    let name = name(id);
    let arguments = &program.arguments;
    let [generics, output] = saver();
    quote! {
        fn #name #generics(#output kept: &__Kept #arguments, run: &__Run #arguments, now: __bt::Moment) -> __save::Result<(), __S::Error> {
            let leaf = #leaf;
            let flags = &#flags;
            let below = &mut { #below };
            if leaf == __bt::u16::MAX { return __save::Ok(()); }
            let mut path = __save::Path::new(root.at(#top), #reason, &[#(#givers),*]);
            #(#nodes)*
            output.reach(&mut path, leaf, flags, below)?;
            #(#owners)*
            __save::Ok(())
        }
    }
}

fn facts(access: &Access<'_>, id: NodeId) -> Code {
    let slots = in_order(access, id).into_iter();
    let plan = match access[id].rule {
        Rule::Restarts | Rule::Composite => Some(quote!(output.plan(&path, site))),
        Rule::Parallel { .. } => {
            let verdict = access.fetch_own(id, is!(Verdict)).unwrap_or(quote!(0));
            let successes = optional(access.fetch_own(id, is!(Successes)));
            let running = states::children_running(access, id);
            Some(quote!(output.progress(&path, site, #verdict, #successes, &#running)))
        }
        _ => None,
    };
    let facts = slots.filter_map(|it| slots::save(access, it)).chain(plan);
    quote!(#(#facts?;)*)
}
