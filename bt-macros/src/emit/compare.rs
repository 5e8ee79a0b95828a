//! The standard traits of run memory. A plain field keeps its last value after its node has ended,
//! and that must not be shown, compared or hashed.

use super::prelude::*;

/// The `impl`s that the struct has in place of derives, if it needs them.
pub fn traits(program: &Program<'_>) -> Option<Code> {
    if_any(program.header.memory_derives.clone())?;
    let tests = memory::for_each_field(program, None, |field| {
        let tests = program.layout[field].slots.iter().map(|&slot| {
            // What is on a clock shows nothing by itself.
            let node = (program[slot].owner()).filter(|_| !program[slot].role.is_on_clock())?;
            let leaf = states::leaf(program[node].thread);
            let leaves = states::scope_leaves(program, node);
            Some(quote!((match #leaf { #leaves => true, _ => false })))
        });
        Some(join(&quote!(||), &tests.collect::<Option<Vec<_>>>()?))
    });
    // A derive would not know what to ask of a subtree that is a type parameter, or of a `T::Name`.
    let can_derive = types::memory_of_parameters(program).is_none() || program.layout.is_one_enum();
    if can_derive && tests.iter().all(Option::is_none) {
        return None;
    }

    let names = memory::plain_names(program);
    let labels = names.iter().map(ToString::to_string);
    let is_live = tests.into_iter().map(|test| test.unwrap_or(quote!(true)));
    let indices: Vec<_> = (0..names.len()).map(number).collect();
    let inherent = program.impl_for(quote!(), &ident("__Run"));
    let count = names.len();
    let arguments = &program.arguments;
    // Each applies if the root's enum has derived the trait. With `for`, a bound that never holds is no error.
    let traits = ["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"].map(runtime);
    let [clone, copy, debug, partial_eq, eq, hash] = traits.map(|name| {
        let bound = quote!(for<'__any> __State #arguments: #name);
        program.impl_with(name, &ident("__Run"), &(None, vec![bound]))
    });
    Some(quote! {
        #inherent { fn live(&self) -> [__bt::bool; #count] { let run = self; [#(#is_live),*] } }
        #clone { #[inline] fn clone(&self) -> Self { Self { #(#names: __bt::Clone::clone(&self.#names),)* } } }
        #copy {}
        #debug {
            fn fmt(&self, f: &mut __bt::fmt::Formatter<'_>) -> __bt::fmt::Result {
                let live = Self::live(self);
                let f = &mut f.debug_struct("__Run");
                #(if live[#indices] { f.field(#labels, &self.#names); })*
                f.finish()
            }
        }
        #partial_eq {
            fn eq(&self, other: &Self) -> __bt::bool {
                let live = Self::live(self);
                #(if live[#indices] && self.#names != other.#names { return false; })*
                true
            }
        }
        #eq {}
        #hash {
            fn hash<__H: __bt::Hasher>(&self, state: &mut __H) {
                let live = Self::live(self);
                #(if live[#indices] { __bt::Hash::hash(&self.#names, state); })*
            }
        }
    })
}
