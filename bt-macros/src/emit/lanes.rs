//! The one future that holds all those of an async tree, in the shape of its lanes.
//!
//! The user's futures are written where they are awaited, so their temporaries live for as long as they
//! do, and the compiler sees which parts of `io` each lane borrows.

use super::blame::{at_ends, at_kind, at_name};
use super::lane_memory::job_number;
use super::prelude::*;

pub fn function(program: &Program<'_>) -> Option<Code> {
    let Io { name, ty } = program.header.io.as_ref()?;
    let context = &program.context;
    borrow!(context => parameter, clause);
    let name = name.clone().unwrap_or_else(|| hidden("io"));
    let mention = (!name.to_string().starts_with('_')).then(|| quote!(let _ = #name;));
    let link = hidden("link");
    let body = lane(program, program.lane.as_ref()?);
    Some(quote_spanned! {at_name(program)=>
        #[doc(hidden)]
        pub async fn __futures<__S, #parameter>(
            #link: __bt::futures::Link<'_, __S, impl __bt::futures::Path<__S, Self, #context>>, #name: &mut #ty,
        ) -> __bt::futures::Infallible #clause { use __bt::futures::Awaitable as _; #mention #body }
    })
}

/// What the lane has taken from the hub. If a future keeps a borrow of it, the error quotes this name,
/// but only if it seems to be the user's.
fn lent(program: &Program<'_>, at: Span) -> Ident {
    let span = program.header.name.span().located_at(at);
    Ident::new("context_that_a_future_may_only_copy_from", span)
}

fn lane(program: &Program<'_>, lane: &Lane) -> Code {
    if lane.jobs.is_empty() {
        return quote!(__bt::futures::pending().await);
    }
    let [link, job] = ["link", "job"].map(hidden);
    let mut arms = Vec::new();
    for (position, it) in lane.jobs.iter().enumerate() {
        let mut arm = |is_cancel, code| arms.push((job_number(position, is_cancel), code));
        match it.work {
            Work::Leaf(site, then, cancel) => {
                let port = program.function_name(it.node, "port");
                let at = site_type(site, cancel.is_some());
                let end = end(program, &at, site.lent, then);
                arm(false, leaf(program, &at, site.lent, &end));
                let fail = quote!(#link.end(Self::#port, __bt::Failure));
                if let Some(it) = cancel {
                    arm(true, leaf(program, &at, it, &fail));
                }
            }
            Work::Subtree(site, step) => arm(false, subtree(program, site, step)),
            Work::Fork(ref lanes) => arm(false, fork(program, it.node, lanes)),
        }
    }
    let pick = program.function_name(lane.top, "next_job");
    let lent = lent(program, at_name(program));
    let jobs = choose(&lent, &arms);
    quote!(loop { let (#job, #lent) = #link.next(Self::#pick).await; #jobs })
}

/// Runs the job whose number is in the hidden `job`.
fn choose(lent: &Ident, jobs: &[(Literal, Code)]) -> Code {
    // rustc's cost for a future grows with the square of its `await`s. CI also runs the random trees with tiny limits.
    const MOST_JOBS: usize = if cfg!(bt_tiny_functions) { 2 } else { 16 };

    let [link, job] = ["link", "job"].map(hidden);
    if jobs.len() <= MOST_JOBS {
        let (numbers, mut codes): (Vec<_>, Vec<_>) = jobs.iter().cloned().unzip();
        let last = codes.pop();
        // In a labeled block, a stray `break` of the user's is an error.
        return quote!('__job: { match #job { #(#numbers => { #codes })* _ => { #last } } });
    }
    let groups = jobs.chunks(jobs.len().div_ceil(MOST_JOBS).max(MOST_JOBS));
    let lasts = groups.clone().map(|it| &it[it.len() - 1].0);
    let codes = groups.map(|it| choose(lent, it));
    quote! {
        #(if #job <= #lasts { async { let #lent = { #lent }; #codes __bt::NoReturn::__new(()) }.await; } else)*
        { #link.give_back(#lent) }
    }
}

fn written<'t>(program: &Program<'t>, id: ExprId) -> &'t Expr {
    program[id].form.parts()[0]
}

fn site_type(site: Site, cancels: bool) -> Code {
    let [ports, subtrees] = [site.ticket.ports, site.ticket.subtrees].map(number);
    borrow!(site => cleans_up, is_watched);
    quote!(__bt::futures::At::<#ports, #subtrees, #cancels, #cleans_up, #is_watched>)
}

/// Statements that give an expression's names their values, from the tuple in the hidden `scope`, which has
/// the variables of `source`.
fn bind(program: &Program<'_>, id: ExprId, source: ExprId) -> Code {
    let tuple = hidden("scope");
    let writes = program[id].form.writes();
    let borrow = borrow(writes);
    let variables = (2..).map(number).zip(&program[source].variables);
    let variables = variables.filter(|it| program[id].variables.contains(it.1));
    let variables = variables.map(|(index, _)| quote!(#borrow *#tuple.#index));
    let [ctx, dt] = [quote!(#borrow *#tuple.0), quote!(#tuple.1.get())];
    let values = scope::list(program.header, ctx, dt, variables);
    let scope = scope::Scope::new(program, &program[id]);
    borrow!(scope => patterns, prelude);
    // It is in scope here, but only for futures.
    let io = (program.header.io.iter().filter(|_| writes)).flat_map(|it| &it.name);
    quote!(#(let #io = __bt::futures::SeenOnlyByFutures; let _ = #io;)* let (#(#patterns,)*) = (#(#values,)*); #prelude)
}

/// Evaluates `value` where the expression's names are in scope, and runs `work` with it in the hidden
/// `value`. `begin` is the method of the link that starts the job, and `more` its other arguments.
fn job(program: &Program<'_>, id: ExprId, [begin, more, value, work]: [Code; 4]) -> Code {
    let [link, scope, name, moved] = ["link", "scope", "value", "moved"].map(hidden);
    let to_scope = program.function_name(program[id].node, "scope");
    let bind = bind(program, id, id);
    let (start, end) = written(program, id).ends();
    let [lent, at_end] = [at_kind(program, program[id].node), end].map(|it| lent(program, it));
    // A borrow that the value keeps is reported at this move, and at the use that follows it.
    let give_back = quote!(let #moved = #at_end; #link.give_back(#moved););
    let used = format_ident!("{name}", span = name.span().located_at(start));
    quote! {
        let __bt::Some(#scope) = __bt::futures::Link::#begin(&#link, #lent, #more).and_then(Self::#to_scope) else {
            #give_back
            break '__job;
        };
        #bind
        match #value { #name => { #give_back let #name = #used; #work } }
    }
}

/// `end` is the call that leaves the leaf's status. It finds the hidden `output` in scope.
fn leaf(program: &Program<'_>, site: &Code, id: ExprId, end: &Code) -> Code {
    let [link, value, output] = ["link", "value", "output"].map(hidden);
    let port = program.function_name(program[id].node, "port");
    let future = operand(written(program, id));
    // Unlike a function, a method that is missing causes no further errors.
    let future = quote_spanned!(at_ends(written(program, id))[0]=> #future.r#await());
    // The first statement drops the future, before `then` runs.
    let work = quote! {
        let #output = #link.serve(__bt::futures::pin!(#value), Self::#port, #site).await;
        if let __bt::Some(#output) = #output { #end; }
    };
    let more = quote!(Self::#port, #site);
    job(program, id, [quote!(start), more, future, work])
}

fn end(program: &Program<'_>, site: &Code, id: ExprId, then: Option<ExprId>) -> Code {
    let [link, view, scope] = ["link", "view", "scope"].map(hidden);
    let [port, to_scope] = ["port", "scope"].map(|it| program.function_name(program[id].node, it));
    let written = |it| written(program, it);
    let status = expression::status_of_output(written(id), then.map(written));
    if let Some(bind) = then.map(|it| bind(program, it, it)) {
        quote!(#link.end_with(Self::#port, #site, |#view| { let #scope = Self::#to_scope(#view)?; #bind __bt::Some(#status) }))
    } else {
        quote!(#link.end(Self::#port, #status))
    }
}

fn subtree(program: &Program<'_>, site: Site, step: ExprId) -> Code {
    let [link, value, view, scope] = ["link", "value", "view", "scope"].map(hidden);
    let node = program[step].node;
    let ty = blame::subtree_type(program, node);
    let [port, inside, descend] =
        ["port", "inside", "descend"].map(|it| program.function_name(node, it));
    // A closure from this tree's view to its subtree's repeats the `on`, whose type has no name.
    let lending = program[step].form.parts().first().map(|on| {
        let [run, params] = [2, 3].map(|it| number(it + program[site.lent].variables.len()));
        let bind = bind(program, step, site.lent);
        let ctx = operand(on);
        quote!(#link.lending::<Self, _, #ty, _>(|#view| {
            let #scope = Self::#inside(#view)?;
            #bind
            __bt::Some(__bt::futures::View { run: #scope.#run, params: #scope.#params, ctx: #ctx, dt: #scope.1 })
        }))
    });
    let descend = lending.unwrap_or(quote!(Self::#descend));
    let [span, _] = at_ends(written(program, site.lent));
    let at = site_type(site, false);
    let io = operand(written(program, site.lent));
    let value = format_ident!("{value}", span = value.span().located_at(span));
    let futures = quote_spanned!(span=> <#ty>::__futures(#link.below::<Self, _, #ty, _, _, _>(#descend, #at), #value));
    let work = quote!(#link.serve_subtree(__bt::futures::pin!(#futures), Self::#port, #at).await;);
    let io = quote_spanned!(span=> __bt::futures::lend([#io]));
    job(program, site.lent, [quote!(enter), quote!(), io, work])
}

fn fork(program: &Program<'_>, node: NodeId, lanes: &[Lane]) -> Code {
    let [link, cx] = ["link", "cx"].map(hidden);
    let lent = lent(program, at_name(program));
    let names = (0..lanes.len()).map(|it| hidden(&format!("lane_{it}")));
    let names: Vec<_> = names.collect();
    // Two lanes that borrow one thing are reported at these blocks, and at what does so in each.
    let blocks = lanes.iter().map(|it| {
        let body = lane(program, it);
        // With its own copy of the link, a lane reaches the hub in one step.
        quote_spanned!(at_kind(program, it.top)=> async { let #link = #link; #body })
    });
    let is_running = program.function_name(node, "is_running");
    quote! {
        #link.give_back(#lent);
        #(let mut #names = __bt::futures::pin!(#blocks);)*
        #link.fork(Self::#is_running, move |#cx| { #(__bt::futures::poll_lane(__bt::futures::Pin::as_mut(&mut #names), #cx);)* }).await;
    }
}
