//! The tree's struct and its `impl`s.

use super::prelude::*;
use super::{describe, lanes, locals, outline, passing, root, rustdoc, save};

pub fn items(program: &Program<'_>) -> Code {
    borrow!(program.header => attributes, cfgs, krate, lint_levels);
    let inherent = program.impl_for_tree(quote!());
    let aliases = blame::aliases(program);
    let [in_tick, of_subtrees, assertions] = blame::assertions(program);
    let [expressions, results, mentions] = expression::items(program);
    let [methods, functions] = function::items(program, &in_tick, &mentions);
    let futures = lanes::function(program);
    let branch = program.impl_for_context("Branch");
    let start = kept::start_branch(program);
    let inspect = program.impl_for_tree(quote!(__bt::Inspect));
    let [outlines, walks] = [outline::constants, describe::trait_functions].map(|it| it(program));
    let items = [
        locals::hide_items(program),
        memory::items(program),
        states::methods(program),
        kept::items(program),
        params::items(program),
        notes::item(program).unwrap_or_default(),
        root::impls(program).unwrap_or_default(),
        memory_impl(program),
        quote!(#[doc(hidden)] #branch { #start #methods }),
        quote!(#[doc(hidden)] #inspect { #outlines #walks }),
        blame::derive_markers(program),
        save::items(program).unwrap_or_default(),
    ];
    let lanes = lane_memory::functions(program);
    let own = [kept::start_function, draw_function, watches::root_table].map(|it| it(program));
    let clocks = (program.thread_ids()).map(|id| passing::advance_function(program, id));
    let reports = (program.thread_ids()).map(|id| describe::thread_function(program, id));
    let bindings = blame::uses_of_bindings(program);
    let outline = rustdoc::outline_doc(program.tree);
    let declaration = declaration(program);
    let others = [labels::item(program), params::refusal(program)];
    quote! {
        // The user's expressions come first. To complete one, rust-analyzer expands the macro
        // again with a name typed in, and needs all that precedes it to stay the same.
        #cfgs
        #lint_levels
        const _: () = {
            use #krate::__private as __bt;
            type __Same<T> = T;
            #aliases
            #of_subtrees

            // The signatures are ours, so lints about them are of no use to the user.
            #[allow(
                clippy::borrowed_box, clippy::inline_always, clippy::missing_const_for_fn,
                clippy::needless_pass_by_ref_mut, clippy::ptr_arg, clippy::ref_option,
                clippy::too_many_arguments, clippy::type_complexity, clippy::unnecessary_wraps
            )]
            #inherent { #expressions #futures }

            // In a block of their own, these traits' methods are hidden from the user's code. Users
            // `forbid` lints of the group `restriction`, so only those of it that fire are allowed.
            #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
            #[allow(clippy::impl_trait_in_params, clippy::same_name_method)]
            const _: () = {
                use __bt::{Passing as _, ShowVariable as _, SkipVariable as _, short::*};
                #(#items)*
                #inherent {
                    /// The tree's shape, subtrees included, as text, Mermaid or DOT.
                    #[inline] #[must_use]
                    pub const fn outline() -> &'static __bt::Outline { <Self as __bt::Inspect>::OUTLINE }
                    #results #functions #lanes #(#own)* #(#clocks)* #(#reports)*
                }
            };
        };
        #assertions #bindings
        #attributes #outline #declaration
        #(#others)*
    }
}

/// The tree's own struct.
fn declaration(program: &Program<'_>) -> Code {
    borrow!(program.header => krate, visibility, name, generics);
    let where_clause = &generics.where_clause;
    let arguments = &program.arguments;
    let mut tree = quote!(#name #arguments);
    if let Some(theirs) = types::memory_of_parameters(program) {
        tree = quote!(#krate::__private::Mentioning<#tree, #theirs>);
    }
    let last_tick =
        root::never_ticked(program).map(|_| quote!(last_tick: #krate::__private::futures::Mark));
    let fields = quote!(contents: #krate::__private::Contents<#tree>, #last_tick);
    // Errors then quote the struct and not the whole invocation.
    let keyword = quote_spanned!(located(program.header.keyword)=> struct);
    let fields = quote_spanned!(located(program.header.body)=> { #fields });
    quote!(#visibility #keyword #name #generics #where_clause #fields)
}

/// All random numbers come through one function, so a context without `Random` is one error, on the
/// first node that needs it.
fn draw_function(program: &Program<'_>) -> Option<Code> {
    let context = &program.context.anonymous;
    let span = program.tree[program.first_draw?].source.span;
    let ctx = Ident::new("__ctx", span);
    let krate = &program.header.krate;
    let random = quote!(#krate::Random);
    let draw = quote_spanned!(span=> <_ as #random>::next_u32(#ctx));
    Some(quote!(#[inline] fn __draw(#ctx: &mut #context) -> __bt::u32 { #draw }))
}

fn memory_impl(program: &Program<'_>) -> Code {
    let header = program.impl_for_tree(quote!(__bt::Memory));
    let arguments = &program.arguments;
    let [kept, unused] = kept::unused(program);
    let params = params::memory_items(program);
    let notes = notes::memory_items(program);
    let mode = lane_memory::constants(program);
    let constants = program.constants.iter().filter(|it| it.1.may_hold());
    let names = constants.clone().map(|it| ident(it.0));
    let values = constants.map(|it| program.constant(it.1));
    let constants = quote!(#(const #names: __bool = #values;)*);
    let idle = memory::idle_run(program);
    let time = passing::items(program);
    let has_pending = program.constant(&program.has_pending);
    quote_spanned! {blame::at_name(program)=>
        #[doc(hidden)]
        #header {
            type Run = __Run #arguments;
            type Kept = #kept;
            const UNUSED: Self::Kept = #unused;
            #[inline(always)] fn idle() -> Self::Run { #idle }
            #[inline] fn has_pending(run: &Self::Run) -> __bt::bool { #has_pending }
            #params #notes #mode #constants #time
        }
    }
}
