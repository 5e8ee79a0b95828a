//! The structs of a tree's parameters.

use super::prelude::*;

/// Errors about a subtree's parameters quote this name.
pub fn name(program: &Program<'_>) -> Ident {
    named(program, "ParametersOf")
}

fn named(program: &Program<'_>, prefix: &str) -> Ident {
    let name = format!("{prefix}{}", name_of(&program.header.name));
    unused_name(&name, &program.type_words)
}

/// `Memory::Params` and `Memory::Arguments`.
pub fn memory_items(program: &Program<'_>) -> Code {
    let [params, given] = [name(program), named(program, "ArgumentsOf")];
    let arguments = &program.arguments;
    let given = (program.tree.params.first()).map(|_| quote!(#given #arguments));
    let given = given.unwrap_or(quote!(__bt::NoParameters));
    quote!(type Params = #params #arguments; type Arguments = #given;)
}

/// The parameters, and if there are any the same again, each with whether the root's head reads it.
pub fn items(program: &Program<'_>) -> Code {
    let params = &program.tree.params;
    let names: Vec<_> = params.iter().map(|it| &it.name).collect();
    let types = params.iter().map(|it| blame::stored(program, &it.ty));
    let types: Vec<_> = types.collect();
    let marker = types::marker(program).unwrap_or(quote!(__bt::PhantomData<()>));
    let item = |name: &Ident, fields: Code| {
        let name = program.declare(name);
        quote!(#[doc(hidden)] pub struct #name { #fields #[doc(hidden)] pub __marker: #marker })
    };
    let complete = name(program);
    let fields =
        (names.iter().zip(&types)).map(|(it, ty)| quote_spanned!(it.span()=> pub #it: #ty,));
    let derives = &program.header.memory_derives;
    let own = item(&complete, fields.collect());
    if params.is_empty() {
        return quote!(#derives #own);
    }

    let reads = program.machine.arguments.iter().map(|it| {
        // A type cannot depend on a constant of a generic parameter.
        let is_unknown = |it: &Value| program.is_generic && !it.is_constant();
        let constant = |it: &Value| program.constant(&(it.clone() | is_unknown(it)));
        let [is_read, in_chain] = [&it.is_read, &it.is_read_in_chain].map(constant);
        quote!({ #is_read }, { #in_chain })
    });
    let name = named(program, "ArgumentsOf");
    let fields = quote!(#(pub #names: __bt::Argument<#types, #reads>,)*);
    let given = item(&name, fields);
    let arguments = &program.arguments;
    let blank = program.impl_for(quote!(__bt::Arguments), &name);
    let completes = program.impl_for(quote!(__bt::Complete<#complete #arguments>), &name);
    quote! {
        #derives #own #given
        #blank { const NONE: Self = Self { #(#names: __bt::Argument(__bt::None),)* __marker: __bt::PhantomData }; }
        #completes {
            #[inline(always)]
            fn complete(self) -> __bt::Option<#complete #arguments> {
                __Some(#complete { #(#names: self.#names.0?,)* __marker: __bt::PhantomData })
            }
        }
    }
}

/// The type and the body of the function for a [`Form::Params`].
pub fn values(program: &Program<'_>, node: NodeId, subtree: &Subtree) -> [Code; 2] {
    let ty = blame::subtree_type(program, node);
    let names = subtree.arguments.iter().map(|(name, _)| name);
    let values = subtree.arguments.iter().map(|(_, value)| contained(value));
    let fields = quote!(#(#names: #values,)* __marker: __bt::PhantomData);
    // A parameter that is left out is reported on this path.
    let mut params = quote_spanned!(blame::ends(&subtree.ty).0=> __bt::Params::<#ty> { #fields });
    if program.header.is_any_tree(&subtree.ty) {
        params = quote!(<#ty as __bt::Root>::NO_PARAMS);
    }
    [quote!(<#ty as __bt::Memory>::Params), params]
}

/// The same for a [`Form::Arguments`].
pub fn arguments(program: &Program<'_>, id: NodeId, it: &Subtree, may_watch: bool) -> [Code; 2] {
    let ty = blame::subtree_type(program, id);
    let [look, parameter] = ["look", "parameter"].map(hidden);
    let fields = it.arguments.iter().map(|(name, value)| {
        // An argument that does more than read is reported on this closure.
        let [first, last] = blame::at_ends(value);
        let reads_dt = value.reads_dt;
        let reads_outside = value.may_read_outside && !program.header.is_pure;
        let value = contained(value);
        let typed = quote_spanned!(last=> #parameter.__typed(#value));
        let evaluate = quote_spanned! {first=>
            __bt::SubtreeArgument::evaluate(|| #typed, #parameter, __bt::Chain::<#may_watch>, &mut #look, (#reads_dt, #reads_outside))
        };
        quote!(#name: __bt::argument(__bt::PhantomData, |#parameter| #evaluate),)
    });
    let fields = quote!(#(#fields)* __marker: __bt::PhantomData);
    let value = quote_spanned!(blame::ends(&it.ty).0=> __bt::ArgumentsOf::<#ty> { #fields });
    [quote!(<#ty as __bt::Memory>::Arguments), value]
}

/// A tree with parameters cannot be made. This `new` cannot be called, and its error shows them.
/// With `for`, a bound that never holds is no error in itself.
pub fn refusal(program: &Program<'_>) -> Option<Code> {
    borrow!(program.header => cfgs, lint_levels, krate);
    let first = program.tree.params.first()?.name.span();
    let last = blame::ends(&program.tree.params.last()?.ty).1;
    let inherent = program.impl_for_tree(quote!());
    let krate = krate.clone().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(first));
        token
    });
    let bound = quote_spanned!(located(last)=> ::BehaviorTree<()>);
    Some(quote_spanned! {blame::at_name(program)=>
        #cfgs #lint_levels
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #inherent { #[doc(hidden)] pub fn new() -> Self where for<'__any> Self: #(#krate)* #bound { loop {} } }
    })
}
