//! `#[bt(serde)]`: a table of the tree, and functions that lend its slots to the run time in `bt_core`'s `save`.
//!
//! What is saved depends on the slots' roles alone, never on the layout. The trait `Saved` says what each function does.

mod shape;
mod slots;

use super::prelude::*;

pub fn items(program: &Program<'_>) -> Option<Code> {
    let message = "`#[bt(serde)]` needs the `serde` feature of `bt-core`; \
                   turn it on with `cargo add bt-core --features serde`";
    let disabled = quote_spanned!(program.header.serde?=> ::core::compile_error! { #message });
    let header = saving_impl(program, quote!(), quote!(__save::Saved));
    let items = [shape::table, slots::functions, params, others].map(|it| it(program));
    let saved = quote_spanned!(blame::at_name(program)=> #[doc(hidden)] #header { #(#items)* });
    let serde = program.tree.params.is_empty().then(|| serde_impls(program));
    let enabled = quote!(use __bt::save as __save; #saved #serde);
    let cfg = &program.header.serde_cfg;
    Some(quote!(#cfg __bt::with_serde! { { #enabled } else { #disabled } }))
}

fn params(program: &Program<'_>) -> Code {
    let params = program.tree.params.iter();
    let names = params.clone().map(|it| &it.name);
    let saves = (params.clone())
        .map(|Variable { name, ty, .. }| savable(ty, "save", &quote!(&params.#name, output, site)));
    let loads = params.map(|it| savable(&it.ty, "load", &quote!(input, site)));
    let params = params::name(program);
    quote! {
        fn save_params<__S: __save::SerializeSeq>(params: &Self::Params, output: &mut __save::Writer<'_, __S>, site: __save::Site)
            -> __save::Result<(), __S::Error> { #(#saves?;)* __save::Ok(()) }
        fn load_params<'__de, __A: __save::SeqAccess<'__de>>(input: &mut __save::Reader<'_, __A>, site: __save::Site)
            -> __save::Result<Self::Params, __A::Error> { __save::Ok(#params { #(#names: #loads?,)* __marker: __bt::PhantomData, }) }
    }
}

/// The functions for what memory has besides those slots: its start, the threads' states and reasons, and the notes of heads.
fn others(program: &Program<'_>) -> Code {
    let tops: Vec<_> = program.threads.iter().map(|it| it.top).collect();
    let leaves = program.thread_ids().map(states::leaf);
    let access = Access::shared(program, quote!(0));
    let reasons = (program.thread_ids()).map(|it| value::print(&access, &Op::Reason(it).into()));
    let access = Access::exclusive(program, quote!({}));
    let marks =
        (program.thread_ids()).map(|it| states::set_reason(&access, it, &Local::Why.into()));
    let own = (program.layout.flags > 0).then(|| quote!(run.flags.0));
    let flags = own.clone().unwrap_or(quote!([]));
    let own = own.into_iter();
    let below = notes::of_all_subtrees(program);
    let start = (kept::has_start_field(program).then(|| quote!(kept.start))).into_iter();
    quote! {
        #(fn start(kept: &Self::Kept) -> __bt::Start { #start } fn set_start(kept: &mut Self::Kept, start: __bt::Start) { #start = start; })*
        fn thread(run: &Self::Run, top: __bt::u16) -> (__bt::u16, __u32) { match top { #(#tops => (#leaves, #reasons),)* _ => (0, 0) } }
        fn set_reason(run: &mut Self::Run, top: __bt::u16, why: __u32) { match top { #(#tops => { #marks })* _ => {} } }
        fn save_run<__S: __save::SerializeSeq>(
            output: &mut __save::Writer<'_, __S>, root: (__save::Site, __bt::Moment), kept: &Self::Kept, run: &Self::Run,
        ) -> __save::Result<(), __S::Error> { __save::write_run::<Self, __S>(output, root, kept, run, &#flags, #below) }
        fn load_run<'__de, __A: __save::SeqAccess<'__de>>(
            input: &mut __save::Reader<'_, __A>, root: __save::Frame, kept: &mut Self::Kept, run: &mut Self::Run,
        ) -> __save::Result<(), __A::Error> {
            let (mut flags, mut below) = (#flags, #below);
            __save::read_run::<Self, __A>(input, root, kept, run, &mut flags, &mut below)?;
            #(#own = flags;)* #below = below;
            __save::Ok(())
        }
    }
}

fn serde_impls(program: &Program<'_>) -> Code {
    let serialize = saving_impl(program, quote!(), quote!(__save::Serialize));
    let deserialize = saving_impl(program, quote!('__de), quote!(__save::Deserialize<'__de>));
    let last_tick = super::root::never_ticked(program);
    quote! {
        #serialize {
            fn serialize<__S: __save::Serializer>(&self, serializer: __S) -> __save::Result<__S::Ok, __S::Error> {
                __save::serialize(self, serializer)
            }
        }
        #deserialize {
            fn deserialize<__D: __save::Deserializer<'__de>>(deserializer: __D) -> __save::Result<Self, __D::Error> {
                let (run, kept) = __save::deserialize::<Self, __D>(deserializer)?;
                __save::Ok(Self { contents: __bt::Contents::new(run, kept), #last_tick })
            }
        }
    }
}

/// An `impl` up to its braces, which applies wherever the tree's parameters let it be saved. Other types are checked
/// where they are used, so that an error is on the type alone.
fn saving_impl(program: &Program<'_>, lifetime: Code, of: Code) -> Code {
    let bounds = program.slots.iter().filter_map(|slot| {
        let ty = (slot.role.written_type()).filter(|it| program.header.names_parameter(it))?;
        let subtree = blame::subtree_type(program, slot.node);
        let saved = is!(SubtreeRun)(slot.role).then(|| quote!(#subtree: __save::Saved));
        Some(saved.unwrap_or(quote!(#ty: __save::Savable)))
    });
    let more = (syn::parse2(lifetime).ok(), bounds.collect());
    program.impl_with(of, &program.header.name, &more)
}

/// A call of a method of `Savable`. It spans what the type does, so that a type that cannot be saved is one error.
fn savable(ty: &Type, method: &str, arguments: &Code) -> Code {
    let (first, last) = blame::ends(ty);
    let method = Ident::new(method, last);
    let arguments = quote_spanned!(last=> (#arguments));
    quote_spanned!(first=> <#ty as __save::Savable>::#method #arguments)
}
