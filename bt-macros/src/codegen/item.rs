//! The tree's struct and its `impl`s.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::functions::param_name;
use crate::layout::RegionId;
use crate::tree::NodeId;

impl Generator<'_> {
    pub(super) fn items(&self, aliases: &TokenStream) -> TokenStream {
        let header = &self.tree.header;
        let (attributes, cfgs, krate) = (&header.attributes, &header.cfgs, &header.krate);
        let (visibility, name, declared) = (&header.visibility, &header.name, &header.generics);
        let (generics, arguments, where_clause) = header.generics.split_for_impl();

        let regions = (0..self.layout.regions.len()).map(|id| self.region_items(RegionId(id)));
        let lint_levels = &header.lint_levels;
        let (kept, params) = (self.kept_items(), self.params_item());
        let (memory, branch) = (self.memory_impl(), self.branch_impl());
        let root = self.tree.params.is_empty().then(|| self.root_impls());
        let (inspect, outline) = (self.inspect_impls(), self.outline_doc());
        let save = self.save_items();
        let functions = self.functions.take();
        let (expressions, steps, checks) =
            (functions.expressions, functions.steps, functions.checks);
        quote! {
            // The user's expressions come first. To complete one, rust-analyzer expands the macro
            // again with a name typed in, and needs all that precedes it to stay the same.
            #cfgs
            #lint_levels
            const _: () = {
                use #krate::__private as __bt;
                #aliases

                // The signatures are ours, so lints about them are of no use to the user.
                #[allow(
                    clippy::borrowed_box,
                    clippy::inline_always,
                    clippy::missing_const_for_fn,
                    clippy::needless_pass_by_ref_mut,
                    clippy::ptr_arg,
                    clippy::ref_option,
                    clippy::too_many_arguments,
                    clippy::type_complexity,
                    clippy::unnecessary_wraps
                )]
                impl #generics #name #arguments #where_clause { #(#expressions)* }

                // In a block of their own, these traits' methods are hidden from the user's code.
                #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
                const _: () = {
                    use __bt::{CompositeHooks as _, DecoratorHooks as _, ServiceHooks as _};
                    use __bt::{Interval as _, TaskHooks as _, Timer as _};

                    #(#regions)*
                    #kept
                    #params
                    #root
                    #memory
                    #branch
                    #inspect
                    #save
                    impl #generics #name #arguments #where_clause { #(#steps)* }
                    #(#checks)*
                };
            };

            #attributes
            #outline
            #visibility struct #name #declared #where_clause {
                run: <#name #arguments as #krate::__private::Memory>::Run,
                kept: <#name #arguments as #krate::__private::Memory>::Kept,
            }
        }
    }

    /// `impl Trait for Tree`, or without a trait an inherent `impl`, up to the braces.
    pub(super) fn impl_header(&self, of: Option<TokenStream>) -> TokenStream {
        let (name, of) = (&self.tree.header.name, of.into_iter());
        let (generics, arguments, where_clause) = self.tree.header.generics.split_for_impl();
        quote!(impl #generics #(#of for)* #name #arguments #where_clause)
    }

    fn params_item(&self) -> TokenStream {
        let header = &self.tree.header;
        let (generics, _, where_clause) = header.generics.split_for_impl();
        let derives = &header.memory_derives;
        let names = self.tree.params.iter().map(|param| &param.name);
        let types = self.tree.params.iter().map(|param| &param.ty);
        let marker = self
            .marker()
            .unwrap_or_else(|| quote!(__bt::PhantomData<()>));
        quote! {
            #derives
            pub struct __Params #generics #where_clause {
                #(#[doc(hidden)] pub #names: #types,)*
                pub __marker: #marker,
            }
        }
    }

    fn memory_impl(&self) -> TokenStream {
        let (header, arguments) = (
            self.impl_header(Some(quote!(__bt::Memory))),
            &self.arguments,
        );
        let (run, idle) = (self.region_type(RegionId::ROOT), self.idle(RegionId::ROOT));
        let ((kept, unused), elapse) = (self.unused_kept(), self.elapse_kept());
        let (intent, has_pending) = if self.layout[RegionId::ROOT].can_pend() {
            (quote!(__bt::u8), quote!(run.has_pending()))
        } else {
            (quote!(__bt::NeverPending), quote!(false))
        };
        quote! {
            #[doc(hidden)]
            #header {
                type Run = #run;
                type Kept = #kept;
                type Params = __Params #arguments;
                type Intent = #intent;

                const IDLE: Self::Run = #idle;
                const UNUSED: Self::Kept = #unused;

                #[inline]
                fn elapse(kept: &mut Self::Kept, dt: __bt::Duration, elapsed: __bt::Elapsed) {
                    #elapse
                }

                #[inline]
                fn has_pending(run: &Self::Run) -> __bt::bool { #has_pending }
            }
        }
    }

    fn branch_impl(&self) -> TokenStream {
        let context = &self.context;
        let header = self.impl_header(Some(quote!(__bt::Branch<#context>)));
        let names = self.tree.params.iter().map(|param| &param.name);
        let variables = (0..self.tree.params.len()).map(param_name);
        let (start, open) = (
            self.start_kept(),
            self.open_kept(&quote!(return __bt::Failure)),
        );
        let tick = self.call_tick(NodeId::ROOT, &quote!(state));
        let abort = self.call_abort_region(RegionId::ROOT, &quote!(state));
        quote! {
            #[doc(hidden)]
            #header {
                #[inline(always)]
                fn step(
                    state: &mut Self::Run,
                    kept: &mut Self::Kept,
                    params: &mut Self::Params,
                    step: __bt::Step,
                    ctx: &mut #context,
                    dt: __bt::Duration,
                    elapsed: __bt::Elapsed,
                    probe: &mut impl __bt::Probe,
                ) -> __bt::Status {
                    let __Params { #(#names: #variables,)* .. } = params;
                    match step {
                        __bt::Step::Tick => { #start #open #tick }
                        __bt::Step::Abort { again } => { #open __bt::status_of(#abort) }
                    }
                }
            }
        }
    }

    /// What a tree needs to run on its own.
    fn root_impls(&self) -> TokenStream {
        let context = &self.context;
        let inherent = self.impl_header(None);
        let [default, behavior_tree, root] = [
            quote!(__bt::Default),
            quote!(__bt::BehaviorTree<#context>),
            quote!(__bt::Root),
        ]
        .map(|name| self.impl_header(Some(name)));
        let dt = self
            .tree
            .header
            .dt
            .as_ref()
            .map_or(quote!(__bt::Duration), |(_, ty)| quote!(#ty));
        quote! {
            #inherent {
                /// A tree that has never run.
                #[inline]
                #[must_use]
                pub const fn new() -> Self {
                    Self { run: <Self as __bt::Memory>::IDLE, kept: <Self as __bt::Memory>::UNUSED }
                }

                /// Lets `dt` pass, then runs the root. After a success or a failure, the next tick
                /// starts the root again. While an abort is pending this only carries it on.
                #[inline]
                pub fn tick(&mut self, ctx: &mut #context, dt: #dt) -> __bt::Status {
                    __bt::tick_root(self, ctx, dt, &mut __bt::NoProbe)
                }

                /// Lets `dt` pass, then aborts the root, or carries on an abort that is pending.
                #[inline]
                pub fn abort(&mut self, ctx: &mut #context, dt: __bt::Duration) -> __bt::Abort {
                    __bt::abort_root(self, ctx, dt, &mut __bt::NoProbe)
                }

                /// Whether the root is running or being aborted.
                #[inline]
                #[must_use]
                pub fn is_running(&self) -> __bt::bool { self.run.is_running() }
            }

            #default {
                #[inline]
                fn default() -> Self { Self::new() }
            }

            #behavior_tree {
                #[inline]
                fn tick(&mut self, ctx: &mut #context, dt: __bt::Duration) -> __bt::Status {
                    Self::tick(self, ctx, dt)
                }

                #[inline]
                fn abort(&mut self, ctx: &mut #context, dt: __bt::Duration) -> __bt::Abort {
                    Self::abort(self, ctx, dt)
                }

                #[inline]
                fn is_running(&self) -> __bt::bool { Self::is_running(self) }
            }

            #[doc(hidden)]
            #root {
                const NO_PARAMS: Self::Params = __Params { __marker: __bt::PhantomData };

                #[inline(always)]
                fn memory(&self) -> (&Self::Run, &Self::Kept) { (&self.run, &self.kept) }

                #[inline(always)]
                fn memory_mut(&mut self) -> (&mut Self::Run, &mut Self::Kept) {
                    (&mut self.run, &mut self.kept)
                }
            }
        }
    }
}
