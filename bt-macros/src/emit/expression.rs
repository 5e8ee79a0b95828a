//! Gives each of the user's expressions a function, whose parameters are all that it can [see](scope).

use syn::spanned::Spanned;

use super::blame::{at_ends, at_kind, ends, stored, subtree_type};
use super::prelude::*;
use super::scope::Scope;

pub fn name(program: &Program<'_>, id: ExprId) -> Ident {
    program.function_name(program[id].node, program[id].name)
}

/// The constant that says whether an action may run, and whether it may fail.
pub fn results_name(program: &Program<'_>, action: ExprId) -> Ident {
    format_ident!("__RESULTS_{}", program[action].node.0)
}

/// The functions in source order, those constants, and calls that are never made.
///
/// Expressions of nodes that can never be reached are checked too, and the calls keep rustc from taking what they
/// use for dead code. They find `ctx` and `probe` in scope. An `allow` would fail under a user's `forbid`.
pub fn items(program: &Program<'_>) -> [Code; 3] {
    let blocks = (program.functions.iter())
        .flat_map(|it| it.reachable().into_iter().map(|label| &it[label]));
    let at_start = program.start.statements.iter().flat_map(Statement::values);
    let at_start = at_start.chain(program.start.values.iter().map(|it| &it.1));
    let values = (blocks.flat_map(Block::values)).chain(at_start.flat_map(Value::parts));
    let used = values.filter_map(|it| match it.op()? {
        Op::Evaluate(id) | Op::Item(id) => Some(*id),
        _ => None,
    });
    let used: HashSet<_> = (used.chain(program.nodes.iter().filter_map(|it| it.on))).collect();

    let mut ids: Vec<_> = (0..program.expressions.len()).map(ExprId).collect();
    ids.retain(|&id| !program[id].is_copy && !program[id].form.stands_in_lane());
    ids.sort_by_key(|&id| program[id].node);
    let results = ids.iter().filter_map(|&id| {
        let [constant, action] = [results_name, name].map(|it| it(program, id));
        (matches!(program[id].form, Form::Action(_)) && !program.context.is_open())
            .then(|| quote!(const #constant: (__bool, __bool) = __bt::results(&Self::#action);))
    });
    let unused = ids.iter().filter(|it| !used.contains(it));
    let mentions = unused.map(|&id| mention(program, id)).collect();
    let functions = ids.iter().map(|&id| function(program, id)).collect();
    [functions, results.collect(), mentions]
}

/// A call, within [`Access::with_slots`] of the expression's variables.
pub fn call(access: &Access<'_>, id: ExprId, operands: &[Code]) -> Code {
    let form = access[id].form;
    let name = name(access, id);
    let borrow = borrow(form.writes());
    let variables = access[id].variables.iter().map(|&slot| access.place(slot));
    let variables = variables.map(|place| quote!(#borrow #place));
    let seen = scope::list(access.header, quote!(#borrow *ctx), quote!(dt), variables);
    let seen = scope::arguments(form, &seen);
    let answer = match form {
        Form::Arm(_) | Form::Lock(_) | Form::On(..) | Form::Step(_) => quote!(.__answer()),
        _ => quote!(),
    };
    quote!(Self::#name(#(#operands,)* #seen) #answer)
}

fn mention(program: &Program<'_>, id: ExprId) -> Code {
    let name = name(program, id);
    let any = quote!(__bt::any());
    // Only the arguments of generic types need to be more than `any`.
    let operands = match program[id].form {
        Form::List(..) => quote!(|_| (),),
        Form::Step(_) => quote!(__bt::StartStep(), #any, #any, #any,),
        Form::Weights(_) | Form::Scores(Ranking { reactive: true, .. }) => quote!(#any, #any,),
        Form::Lock(_) | Form::Scores(_) | Form::Arguments(..) | Form::Poll(_) => quote!(#any,),
        _ => quote!(),
    };
    let variables = program[id].variables.iter().map(|_| any.clone());
    let seen = scope::list(program.header, quote!(ctx), any.clone(), variables);
    let seen = scope::arguments(program[id].form, &seen);
    quote!(if false { let _ = Self::#name(#operands #seen); })
}

fn function(program: &Program<'_>, id: ExprId) -> Code {
    let node = program[id].node;
    let scope = Scope::new(program, &program[id]);
    let at = at_kind(program, node);
    let name = format_ident!("{}", name(program, id), span = at);
    let [tried, random, running, read] = ["tried", "random", "running", "read"].map(hidden);
    let [nanos, future] = ["nanos", "future"].map(hidden);
    let set = || types::set(program[node].children.len().div_ceil(8));
    let option = |ty: Code| quote_spanned!(at=> __bt::Option<#ty>);
    // For a function that the user's code must not return from.
    let no_return = |ty: Code| quote_spanned!(at=> __bt::NoReturn<#ty>);
    let mut operands = Code::new();
    let [answer, body] = match program[id].form {
        Form::Plain(expr, ty) => {
            let ty = Ident::new(ty, at);
            [quote_spanned!(at=> __bt::#ty), operand(expr)]
        }
        Form::Option(expr, ty) => {
            let option = option(stored(program, ty));
            let value = operand(expr);
            // Outside a closure, a write makes rustc suggest the type that the context already has.
            let value = quote_spanned!(at=> __bt::evaluate(move || -> #option { #value }));
            [option, value]
        }
        Form::Event(expr, ty) => [option(stored(program, ty)), operand(expr)],
        Form::Lock(place) => {
            let borrow = quote_spanned!(place.ends().0=> &mut);
            let place = operand(place);
            let lock = quote!(__bt::NoReturn::__new(__bt::lock([#borrow #place], #nanos)));
            operands = quote!(#nanos: __bt::u64,);
            [no_return(quote_spanned!(at=> __bt::u64)), lock]
        }
        Form::Probability(expr) => {
            let value = contained(expr);
            let hits = quote_spanned!(at_ends(expr)[0]=> <_ as __bt::Probability>::hits(#value));
            [quote!(__bt::u64), hits]
        }
        // The list may borrow from a temporary, and so cannot be returned.
        Form::List(list, ty) => {
            let borrow = quote_spanned!(list.ends().0=> &);
            let all = quote_spanned!(list.ends().1=> [..]);
            let list = operand(list);
            let body = quote!(__bt::NoReturn::__new(#read(#borrow #list #all)));
            operands = quote!(#read: impl __bt::FnOnce(&[#ty]),);
            [no_return(quote_spanned!(at=> ())), body]
        }
        Form::Arm(choice) => [no_return(quote_spanned!(at=> __bt::u32)), arm(choice)],
        Form::Scores(scores) => {
            let set = set();
            let running = scores.reactive.then(|| quote!(#running: __bt::u32,));
            operands = quote!(#tried: &#set, #running);
            [quote!(__bt::Option<__bt::usize>), best_score(scores)]
        }
        Form::Weights(weights) => {
            let set = set();
            let values = weights.iter().map(contained);
            let pick = quote_spanned!(at_ends(&weights[0])[0]=> <_ as __bt::Weight>::pick(#tried, #random, [#(#values),*]));
            operands = quote!(#tried: &#set, #random: __bt::u32,);
            [quote!(__bt::Option<__bt::usize>), pick]
        }
        Form::Action(expr) => [action_type(expr, at), contained(expr)],
        Form::Effect(expr, wanted) => [quote!(()), effect(expr, wanted)],
        Form::New(expr, ty) => [stored(program, ty), operand(expr)],
        Form::Params(subtree) => params::values(program, node, subtree),
        Form::Arguments(subtree, may_watch) => {
            let look = hidden("look");
            operands = quote!(mut #look: __bt::Option<&mut __bt::Look>,);
            params::arguments(program, node, subtree, may_watch)
        }
        Form::Poll(leaf) => {
            let ty = stored(program, &leaf.ty);
            operands = quote!(#future: &mut #ty,);
            [quote!(__bt::futures::Polled), poll(&ty, leaf)]
        }
        Form::On(on, ty) => return task_function(program, &name, on, ty, &scope),
        Form::Step(subtree) => return step_function(program, &name, id, subtree),
        Form::Lent(_) | Form::Then(_) => return Code::new(),
    };
    let parameters = scope.parameters(program[id].form);
    borrow!(scope => prelude);
    let code = quote_spanned!(at=> fn #name(#operands #parameters) -> #answer { #prelude #body });
    quote!(#[inline] #code)
}

fn poll(ty: &Code, leaf: &Poll) -> Code {
    let [future, output] = ["future", "output"].map(hidden);
    let status = status_of_output(&leaf.future, leaf.then.as_ref());
    quote_spanned! {located(ends(&leaf.ty).0)=>
        match <#ty as __bt::futures::StoredFuture<_>>::poll_once(#future) {
            __bt::Some(#output) => __bt::futures::Polled::ended(#status),
            __bt::None => __bt::futures::Polled::Pending,
        }
    }
}

/// The status for the future's output, which is in the hidden variable `output`.
pub fn status_of_output(future: &Expr, then: Option<&Expr>) -> Code {
    let [first, last] = at_ends(then.unwrap_or(future));
    let [output, status, ending] = ["output", "status", "ending"].map(hidden);
    let value = then.map_or(quote!(#output), |then| {
        let check = check_sort(then, &quote!(#ending), "futures::HeedsErrors");
        let then = operand(then);
        quote!(match __bt::futures::then(#output, #then) { (#status, #ending) => { #check #status } })
    });
    // A value that is no status is reported on the argument, so that spans the expression.
    let end = quote_spanned!(last=> .0);
    quote_spanned!(first=> __bt::futures::AwaitValue::status((#value,) #end))
}

/// The value comes last, so that rustc still warns of a `Result` that is not used.
fn effect(expr: &Expr, wanted: &str) -> Code {
    let value = hidden("value");
    let check = check_sort(expr, &quote!(__bt::effect(&#value)), wanted);
    let [first, last] = at_ends(expr);
    // As the user's own tokens, so that rustc warns of an unused `Result` there, and puts its `let _ =` there.
    let function = quote_spanned!(expr.ends().0=> __bt::identity);
    let unused = quote_spanned!(expr.ends().1=> #function(#value););
    let arms = quote_spanned!(last=> { #value => { #check #unused } });
    let expr = contained(expr);
    quote_spanned!(first=> match #expr #arms)
}

/// A statement that does nothing, and is an error on the expression unless the run time's `__sort` for
/// these `types` has the `wanted` trait.
fn check_sort(expr: &Expr, types: &Code, wanted: &str) -> Code {
    let [first, last] = at_ends(expr);
    let wanted = wanted.split("::").map(|it| Ident::new(it, first));
    let end = quote_spanned!(last=> .__sort());
    quote_spanned!(first=> if false { __bt #(::#wanted)*::check((#types) #end); })
}

fn best_score(ranking: &Ranking) -> Code {
    let [tried, running, rival, own] = ["tried", "running", "rival", "own"].map(hidden);
    let [span, _] = at_ends(&ranking.scores[0]);
    let scores = ranking.scores.iter().map(contained);
    let scores = quote_spanned!(span=> &[#(&#scores),*], <_ as __bt::PartialOrd>::partial_cmp);
    let margin = ranking.margin.as_ref();
    let is_above = match margin.map(|it| (at_ends(it)[0], contained(it))) {
        _ if !ranking.reactive => return quote_spanned!(span=> __bt::pick_best(#tried, #scores)),
        Some((at, margin)) => {
            quote_spanned!(at=> |#rival, #own| <_ as __bt::Score>::clears(#rival, __bt::Bar { score: #own, margin: #margin }))
        }
        None => quote_spanned!(span=> <_ as __bt::PartialOrd>::gt),
    };
    quote_spanned!(span=> __bt::pick_better(#tried, #running, #scores, #is_above))
}

fn action_type(expr: &Expr, at_kind: Span) -> Code {
    // In the user's edition, `cargo fix --edition` would add a `use<>` for this to the expression.
    let status = quote_spanned!(at_kind=> impl __bt::ActionValue);
    // A value that is no status is reported at the return type, so that spans the expression.
    let end = quote_spanned!(expr.ends().1=> >);
    quote_spanned!(expr.ends().0=> __Same<#status #end)
}

fn arm(choice: &Match) -> Code {
    let arms = choice.arms.iter().enumerate().map(|(index, arm)| {
        let pattern = &arm.pattern;
        let guard = arm.guard.iter().map(arm_guard);
        let mut index = number(index);
        index.set_span(arm.end);
        quote!(#pattern #(if #guard)* => #index,)
    });
    let value = operand(&choice.value);
    quote!(__bt::NoReturn::__new(match #value { #(#arms)* }))
}

/// Makes one call of a task that has an `on`. Without a scope it has only the type of that context.
fn task_function(program: &Program<'_>, name: &Ident, on: &Expr, ty: &Type, scope: &Scope) -> Code {
    let [call, visible, marker] = ["call", "scope", "context"].map(hidden);
    borrow!(scope => patterns, types, prelude);
    let on = operand(on);
    let stored = stored(program, ty);
    let make = quote!(__bt::task_call::make::<#ty, _, _>);
    quote_spanned! {name.span()=>
        #[inline(always)]
        fn #name<__Call: __bt::task_call::Call<#stored>>(
            #call: __Call, #visible: __bt::Option<(#(#types,)*)>,
        ) -> __bt::NoReturn<__Call::Answer> {
            let #marker = __bt::PhantomData;
            if let __bt::Some((#(#patterns,)*)) = #visible {
                #prelude
                return __bt::NoReturn::__new(#make(#call, #marker, __bt::Some([#on])));
            }
            __bt::NoReturn::__new(#make(#call, #marker, __bt::None))
        }
    }
}

/// The context that `on` gives may be a temporary, so the call is made where it is evaluated.
fn step_function(program: &Program<'_>, name: &Ident, of: ExprId, it: &Subtree) -> Code {
    let scope = Scope::new(program, &program[of]);
    let id = program[of].node;
    borrow!(program => context, header);
    let [kept, step, dt, now, probe] = ["kept", "step", "dt", "now", "probe"].map(hidden);
    let written = &it.ty;
    let ty = subtree_type(program, id);
    let own = Ident::new("__ctx", ty.span());
    let [parameter, clause] = context.generics_if(it.on.is_none());
    let [parameters, prelude, ctx] = match it.on.as_ref().map(operand) {
        Some(on) => [scope.parameters(Form::Step(it)), scope.prelude, on],
        None => [quote!(#own: &mut #context), quote!(), quote!(#own)],
    };
    let mut take = quote!(__bt::take_step::<#ty, _>);
    // For any other, its alias checks this.
    let mut fits = (header.is_generic(written)).then(|| blame::has_right_mode(program, id, &ty));
    if header.is_any_tree(written) {
        take = quote!(<#written as __bt::Traceable<_>>::step_tree);
        fits = None;
    }
    let fits = fits.into_iter();
    let body = quote!(__bt::NoReturn::__new(#take(#step, #kept, [#ctx], #dt, #now, #probe)));
    quote_spanned! {name.span()=>
        #[inline(always)]
        fn #name<#parameter>(
            #step: impl __bt::Step<#ty>, #kept: &mut <#ty as __bt::Memory>::Kept, #dt: __bt::Duration, #now: __bt::Now,
            #probe: &mut impl __bt::Probe, #parameters
        ) -> __bt::NoReturn<__bt::Status> #clause { #(let _ = #fits;)* #prelude #body }
    }
}
