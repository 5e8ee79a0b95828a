//! `#[bt(serde)]`: code that moves a tree's slots to and from the run time in `bt_core`'s `save`.
//!
//! What is saved depends on the slots' roles alone, never on the layout. Besides `run` and `kept`,
//! the code uses:
//!
//! | Name | What it is |
//! |---|---|
//! | `output`, `input` | the `Writer` and the `Reader` |
//! | `root`, `site` | this use of the tree, and the node at hand |
//! | `now` | when saving: the present, for the timers in the node's run memory |
//! | `frame` | when loading: the running node at hand |

mod load;
mod shape;
mod slots;
mod store;

use super::prelude::*;

pub fn items(program: &Program<'_>) -> Option<Code> {
    let message = "`#[bt(serde)]` needs the `serde` feature of `bt-core`; \
                   turn it on with `cargo add bt-core --features serde`";
    let disabled = quote_spanned!(program.header.serde?=> ::core::compile_error! { #message });
    let inherent = saving_impl(program, quote!(), quote!());
    let savers = program.thread_ids().map(|id| store::function(program, id));
    let loaders = load::functions(program);
    let saved = saved_impl(program);
    let serde = program.tree.params.is_empty().then(|| serde_impls(program));
    let cfg = &program.header.serde_cfg;
    Some(quote! {
        #cfg
        __bt::with_serde! { { use __bt::save as __save; #inherent { #(#savers)* #loaders } #saved #serde } else { #disabled } }
    })
}

fn saved_impl(program: &Program<'_>) -> Code {
    let header = saving_impl(program, quote!(), quote!(__save::Saved));
    let shape = shape::table(program);
    let params = program.tree.params.iter();
    let names = params.clone().map(|it| &it.name);
    let save_functions = (params.clone())
        .map(|Variable { name, ty, .. }| savable(ty, "save", &quote!(&params.#name, output, root)));
    let loads = params.map(|it| savable(&it.ty, "load", &quote!(input, owner)));
    let params = params::name(program);

    let access = Access::shared(program, quote!(__save::Ok(())));
    let unstarted =
        kept::is_unstarted_at_first(program).then(|| quote!(output.start(root, kept.start)?;));
    let open = kept::open(program, &quote!(return __save::Ok(())));
    let kept = kept::slots(program).filter_map(|slot| slots::save(&access, slot));
    let save = store::name(ThreadId::ROOT);
    let start = optional(kept::has_start_field(program).then(|| quote!(&mut kept.start)));
    let load_slot = load::kept(program, None);
    let load_run = load::root(program);
    let [saver, saves_to] = saver();
    let [loader, loads_from] = loader();
    let functions = quote! {
        fn save_kept #saver(#saves_to kept: &Self::Kept) -> __save::Result<(), __S::Error> { #unstarted #open #(#kept?;)* __save::Ok(()) }
        fn save_params #saver(#saves_to params: &Self::Params) -> __save::Result<(), __S::Error> { #(#save_functions?;)* __save::Ok(()) }
        fn save_run #saver(#saves_to kept: &Self::Kept, run: &Self::Run, now: __bt::Moment) -> __save::Result<(), __S::Error> {
            #open Self::#save(output, root, kept, run, now)?; __save::Ok(())
        }
        fn load_slot #loader(#loads_from site: __save::Site, slot: __bt::usize, kept: &mut Self::Kept) -> __save::Result<(), __A::Error> { #load_slot }
        fn load_params #loader(#loads_from owner: __save::Site) -> __save::Result<Self::Params, __A::Error> {
            __save::Ok(#params { #(#names: #loads?,)* __marker: __bt::PhantomData, })
        }
        fn load_run #loader(#loads_from frame: __save::Frame, kept: &mut Self::Kept) -> __save::Result<Self::Run, __A::Error> { #load_run }
        fn start(kept: &mut Self::Kept) -> __bt::Option<&mut __bt::Start> { #start }
    };
    quote_spanned!(blame::at_name(program)=> #[doc(hidden)] #header { const SHAPE: &'static __save::Shape = &#shape; #functions })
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
        let subtree = subtree.filter(|_| is!(SubtreeRun)(slot.role));
        Some(subtree.map_or(
            quote!(#ty: __save::Savable),
            |it| quote!(#it: __save::Saved),
        ))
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

/// The tree's flags, or an empty set if it has none.
fn flags(program: &Program<'_>) -> Code {
    let own = (program.layout.flags > 0).then(|| quote!(run.flags));
    own.unwrap_or(quote!({ __bt::Bits::<0>::EMPTY }))
}

/// A node's run memory in the order of the form, which has a user's value first.
fn in_order(program: &Program<'_>, id: NodeId) -> Vec<SlotId> {
    let mut slots = program[id].slots.clone();
    slots.sort_by_key(|&slot| program[slot].role.user_type().is_none());
    slots
}

/// The generics and the first parameters of a function that writes to `output`.
fn saver() -> [Code; 2] {
    let parameters = quote!(output: &mut __save::Writer<'_, __S>, root: __save::Site,);
    [quote!(<__S: __save::SerializeSeq>), parameters]
}

/// The same for one that reads from `input`.
fn loader() -> [Code; 2] {
    let parameters = quote!(input: &mut __save::Reader<'_, __A>,);
    [quote!(<'__de, __A: __save::SeqAccess<'__de>>), parameters]
}
