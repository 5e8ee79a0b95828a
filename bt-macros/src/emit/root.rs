//! The methods and traits of a tree that can run on its own.

use super::prelude::*;

/// In a new tree that has `run`, the field for the time of its last tick.
pub fn never_ticked(program: &Program<'_>) -> Option<Code> {
    (program.header.io.is_some() && program.tree.params.is_empty())
        .then(|| quote!(last_tick: __bt::futures::Mark::none()))
}

fn plain_calls(program: &Program<'_>, tracer: &Code) -> Code {
    borrow!(program => context);
    borrow!(context => parameter, clause);
    let minds_time = program.constant_named("HAS_TIMERS") | program.constant_named("KEEPS_NODES");
    // The caller has the short way of a tree that rests, even if the rest is too large for it.
    let always = minds_time.may_hold().then(|| quote!((always)));
    let timed = (always.as_ref()).map(|_| quote!(__bt::timed_tick(&mut self.contents, ctx, dt)));
    // Any other leaves out what it has no use for, which a debug build would run.
    let params = params::name(program);
    let tick = timed.unwrap_or(quote!(<Self as __bt::Branch<#context>>::tick_branch(
        &mut self.contents.run, &mut self.contents.kept, &mut #params { __marker: __bt::PhantomData }, ctx, dt,
        &mut __bt::NoProbe, __bt::Now::at(__bt::Instant::ZERO), &mut false, __bt::None, __bt::None,
    )));
    let inputs = quote!(&mut self, ctx: &mut #context, dt: __bt::Duration,);
    quote_spanned! {blame::at_name(program)=>
        /// Lets `dt` pass, then runs the root. After a success or a failure, the next tick
        /// starts the root again. While an abort is pending this only carries it on.
        #[inline #always]
        pub fn tick<#parameter>(#inputs) -> __bt::Status #clause { #tick }
        /// Lets `dt` pass, then aborts the root, or carries on an abort that is pending.
        #[inline]
        pub fn abort<#parameter>(#inputs) -> __bt::Abort #clause { __bt::abort_root(self, ctx, dt, &mut __bt::NoProbe) }
        /// Does what `tick` does, and tells `tracer` each step.
        pub fn tick_traced<#parameter>(#inputs #tracer) -> __bt::Status #clause { __bt::Traceable::trace_tick(self, ctx, dt, tracer) }
        /// Does what `abort` does, and tells `tracer` each step.
        pub fn abort_traced<#parameter>(#inputs #tracer) -> __bt::Abort #clause { __bt::Traceable::trace_abort(self, ctx, dt, tracer) }
    }
}

/// What an async tree has in their place.
fn async_calls(program: &Program<'_>, io: &Type, tracer: &Code) -> Code {
    let context = &program.context;
    borrow!(context => parameter, clause);
    let krate = &program.header.krate;
    let inputs = quote!(&mut self, ctx: &mut #context, io: &mut #io, clock: impl #krate::Clock, period: __bt::Duration,);
    // An `async fn` would store each argument twice. With this crate's span, and so its edition, the
    // type captures every lifetime.
    let [status, nothing] = [quote!(__bt::Status), quote!(())]
        .map(|it| quote!(impl __bt::futures::Future<Output = #it>));
    let [[run, run_traced], [abort, abort_traced]] = [false, true].map(|aborts| {
        let end = aborts.then(|| quote!(;));
        let calls = [quote!(Unwatched::<#aborts>), quote!(Watched::<Self, _, #aborts>::new(tracer))];
        calls.map(|calls| quote! {
            let mut __shared = __bt::futures::Shared::new(self, ctx);
            let mut __schedule = __bt::futures::Schedule::new(clock, period);
            async move {
                let __hub = __bt::futures::Hub::new(&mut __shared);
                let mut __futures = __bt::futures::pin!(Self::__futures(__bt::futures::Link::root(&__hub), io));
                let mut __calls = __bt::futures::#calls;
                loop {
                    let (__status, __last) = __bt::futures::tick(&__hub, __bt::futures::Pin::as_mut(&mut __futures), &mut __schedule, &mut __calls);
                    let __alarm = __bt::futures::pin!(__bt::futures::Schedule::alarm(&mut __schedule, __last));
                    __bt::futures::gap(&__hub, __bt::futures::Pin::as_mut(&mut __futures), __alarm).await;
                    match __status { __bt::Running => {} _ => break __status, }
                } #end
            }
        })
    });
    quote_spanned! {blame::at_name(program)=>
        /// Ticks the tree until its root finishes: when a future has ended or a timer is due, and every
        /// `period` while the tree cannot sleep. If this is dropped, so are the tree's futures.
        pub fn run<#parameter>(#inputs) -> #status #clause { #run }
        /// Does what `run` does, and tells each step to `tracer`: a `Tracer`, or a debugger's agent.
        pub fn run_traced<#parameter>(#inputs #tracer) -> #status #clause { #run_traced }
        /// Aborts the root, and ends when every `cancel` and clean-up has.
        pub fn abort<#parameter>(#inputs) -> #nothing #clause { #abort }
        /// Does what `abort` does, and tells each step to `tracer`.
        pub fn abort_traced<#parameter>(#inputs #tracer) -> #nothing #clause { #abort_traced }
    }
}

/// What a tree without parameters needs to run on its own.
pub fn impls(program: &Program<'_>) -> Option<Code> {
    if !program.tree.params.is_empty() {
        return None;
    }
    let inherent = program.impl_for_tree(quote!());
    let traits = ["Default", "Root", "futures::AsyncRoot"].map(runtime);
    let [default, root, async_root] = traits.map(|it| program.impl_for_tree(it));
    let io = program.header.io.as_ref();
    let tracer = &quote!(tracer: &mut (impl __bt::Watcher<Self> + ?__bt::Sized));
    let calls = match io {
        Some(io) => async_calls(program, &io.ty, tracer),
        None => plain_calls(program, tracer),
    };
    let async_root = quote_spanned! {blame::at_name(program)=>
        #[doc(hidden)]
        #async_root { #[inline(always)] fn last_tick(&mut self) -> &mut __bt::futures::Mark { &mut self.last_tick } }
    };
    let traits = io.map_or_else(|| behavior_tree(program), |_| async_root);
    let elapse_between_runs = io.map(|_| quote! {
        #[inline] fn elapse_between_calls(&mut self, dt: __bt::Duration) { __bt::futures::elapse_between_runs(self, dt); }
    });
    let elapse = (program.context.is_open() || io.is_some()).then(|| quote! {
        /// Lets `dt` pass without a tick. Every timer advances, and none fires.
        #[inline] pub fn elapse(&mut self, dt: __bt::Duration) { __bt::Root::elapse_between_calls(self, dt); }
    });
    let is_in = labels::is_in(program);
    let params = params::name(program);
    let check = check_dt(program);
    // This keeps an alias of `Duration` from being dead code.
    let mention = check.as_ref().map(|_| quote!(let _ = Self::__dt;));
    let last_tick = never_ticked(program);
    let is_running = program.constant(&!Value::in_states(ThreadId::ROOT, only(State::IDLE)));
    let idle = memory::idle_run(program);
    let [_, unused] = kept::unused(program);
    Some(quote_spanned! {blame::at_name(program)=>
        #inherent {
            /// A tree that has never run.
            #[inline(always)] #[must_use]
            pub const fn new() -> Self { Self { contents: __bt::Contents::new(#idle, #unused), #last_tick } }
            #calls
            /// Whether the root is running or being aborted.
            #[inline] #[must_use]
            pub fn is_running(&self) -> __bt::bool { let run = &self.contents.run; #is_running }
            /// The outline's text with live values: what runs, the time left, and so on.
            #[inline] #[must_use]
            pub fn describe(&self) -> impl __bt::Display { __bt::Described(self) }
            /// Whether a node that the label names is running or being aborted, also in a subtree or a macro.
            #[inline] #[must_use]
            pub fn is_doing(&self, label: __bt::Label<'_>) -> __bt::bool { __bt::AnyTree::is_tree_doing(self, label) }
            /// Does what `elapse` does, and tells `tracer`.
            pub fn elapse_traced(&mut self, dt: __bt::Duration, #tracer) { __bt::AnyTree::trace_elapse(self, dt, tracer); }
            #is_in #elapse #check
        }
        #default { #[inline] fn default() -> Self { #mention Self::new() } }
        #traits
        #[doc(hidden)]
        #root {
            const NO_PARAMS: Self::Params = #params { __marker: __bt::PhantomData };
            #[inline(always)] fn contents(&self) -> &__bt::Contents<Self> { &self.contents }
            #[inline(always)] fn contents_mut(&mut self) -> &mut __bt::Contents<Self> { &mut self.contents }
            #elapse_between_runs
        }
    })
}

fn behavior_tree(program: &Program<'_>) -> Code {
    let context = &program.context;
    let header = program.impl_for_context("BehaviorTree");
    let krate = &program.header.krate;
    let at = blame::at_name(program);
    let inputs = quote_spanned!(at=> &mut self, ctx: &mut #context, dt: __bt::Duration);
    let traced = quote_spanned!(at=> #inputs, tracer: &mut dyn #krate::inspect::Tracer);
    quote_spanned! {at=>
        #header {
            #[inline] fn tick(#inputs) -> __bt::Status { Self::tick(self, ctx, dt) }
            #[inline] fn abort(#inputs) -> __bt::Abort { Self::abort(self, ctx, dt) }
            #[inline] fn is_running(&self) -> __bt::bool { Self::is_running(self) }
            #[inline] fn is_doing(&self, label: __bt::Label<'_>) -> __bt::bool { Self::is_doing(self, label) }
            #[inline] fn why_awake(&mut self, ctx: &mut #context) -> __bt::Option<__bt::Node> {
                if Self::is_running(self) { __bt::why_awake(self, ctx) } else { __Some(Self::outline().root()) }
            }
            #[inline] fn idle_for(&mut self, ctx: &mut #context) -> __bt::Duration {
                if Self::is_running(self) { __bt::idle_root(self, ctx) } else { __bt::Duration::ZERO }
            }
            #[inline] fn elapse(&mut self, dt: __bt::Duration) { __bt::elapse_root(self, dt); }
            #[inline] fn outline(&self) -> &'static __bt::Outline { <Self as __bt::Inspect>::OUTLINE }
            #[inline] fn describe(&self) -> __bt::Description<'_> { __bt::description(self) }
            #[inline] fn tick_traced(#traced) -> __bt::Status { __bt::Traceable::trace_tick(self, ctx, dt, tracer) }
            #[inline] fn abort_traced(#traced) -> __bt::Abort { __bt::Traceable::trace_abort(self, ctx, dt, tracer) }
        }
    }
}

/// Makes a `dt` of another crate's `Duration` one error, on that type.
fn check_dt(program: &Program<'_>) -> Option<Code> {
    let (_, ty) = program.header.dt.as_ref()?;
    let given = quote_spanned!(located(blame::ends(ty).1)=> __dt);
    let expected = quote_spanned!(located(blame::ends(ty).0)=> __bt::Duration);
    Some(quote!(fn __dt(#given: #ty) -> #expected { #given }))
}
