//! Makes a node's run memory.

use std::collections::BTreeMap;

use super::prelude::*;

/// Statements for slots that are `given` as tokens. The others start blank.
pub fn statements(
    access: &Access<'_>,
    node: NodeId,
    given: &[(SlotId, TokenStream)],
) -> TokenStream {
    let program = access.program;
    let layout = program.layout;
    let value = |&slot: &SlotId| {
        let (_, value) = given.iter().find(|it| it.0 == slot)?;
        let cast = types::is_number(program, slot).then(|| quote!(as _));
        Some(quote!(#value #cast))
    };
    let scope = layout.scopes[node.0].map(|variant| {
        let first = |it: FieldId| {
            memory::first_value(program, it, layout[it].slots.first().and_then(value))
        };
        let loose = &layout[variant].loose;
        let names = loose.iter().map(|&it| memory::field_name(program, it));
        let values = loose.iter().map(|&it| first(it));
        let grouped = memory::group_fields(&layout[variant], |it| Some(first(it)));
        let path = memory::variant_path(program, variant, false);
        let scope = quote!(#path { #(#names: #values,)* #grouped });
        access.assign(layout[layout[variant].of].field, &scope)
    });
    let plain = program[node].slots.iter().filter(|&&it| match layout[it] {
        Place::Field(field) => layout[field].variant.is_none(),
        place => place == Place::Local,
    });
    let places = plain.clone().map(|&it| access.stored(it));
    let values = plain.map(|it| types::stored(program, *it, value(it)));
    quote!(#scope #(#places = #values;)*)
}

/// A scope that is opened with values, or with one that `is_option`.
pub struct Opening {
    pub node: NodeId,
    pub values: Vec<(SlotId, Value)>,
    pub is_option: bool,
}

impl Opening {
    pub fn of_statement(node: NodeId, values: &[(SlotId, Value)]) -> Self {
        Self {
            node,
            values: values.to_vec(),
            is_option: false,
        }
    }

    pub fn of_option(program: &Program<'_>, slot: SlotId, option: &Value) -> Self {
        let mut opening = Self::of_statement(program[slot].node, &[(slot, option.clone())]);
        opening.is_option = true;
        opening
    }

    /// All that are in a function's code.
    pub fn all(program: &Program<'_>, function: &Function) -> BTreeMap<NodeId, Self> {
        let mut all = Vec::new();
        for block in function.reachable().into_iter().map(|it| &function[it]) {
            all.extend(block.statements.iter().filter_map(|it| match it {
                Statement::Open(node, values) => Some(Self::of_statement(*node, values)),
                _ => None,
            }));
            all.extend(block.values().filter_map(|it| match it {
                Value::Apply(Op::TryOpen(slot), it) => {
                    Some(Self::of_option(program, *slot, &it[0]))
                }
                _ => None,
            }));
        }
        all.into_iter().map(|it| (it.node, it)).collect()
    }

    /// An expression that says whether it did open: not if the option is `None`.
    pub fn expression(&self, access: &Access<'_>) -> TokenStream {
        if access.program.layout.scopes[self.node.0].is_none() {
            let block = self.block(access.clone());
            return quote!((#block));
        }
        let name = access.program.function_name(self.node, "open");
        let [kept, now] = self.needs(access.program);
        let now = now.map(|_| value::print(access, &Local::Now.into()));
        let kept = kept.into_iter();
        quote!(Self::#name(run, #(#kept,)* params, ctx, dt, #now))
    }

    /// The function that this calls for a variant. In a debug build a value and its enum take stack for as long as
    /// their function runs.
    pub fn function(&self, program: &Program<'_>) -> Option<TokenStream> {
        program.layout.scopes[self.node.0]?;
        let name = program.function_name(self.node, "open");
        let context = &program.context.anonymous;
        let arguments = &program.arguments;
        let [kept, now] = self.needs(program).map(Option::into_iter);
        let block = self.block(Access::exclusive(program, quote!()));
        Some(quote! {
            #[inline]
            fn #name(
                run: &mut __Run #arguments, #(#kept: &mut __Kept #arguments,)* params: &mut <Self as __bt::Memory>::Params,
                ctx: &mut #context, dt: __Duration, #(#now: __Now,)*
            ) -> __bool { #block }
        })
    }

    /// The parameters that the function has only if it needs them.
    fn needs(&self, program: &Program<'_>) -> [Option<Ident>; 2] {
        let kept = (self.values.iter()).any(|it| value::uses_kept(program, &it.1));
        let now = (self.values.iter()).any(|it| program[it.0].role.is_on_clock());
        [kept.then(|| ident("kept")), now.then(|| ident("now"))]
    }

    fn block(&self, mut access: Access<'_>) -> TokenStream {
        access.otherwise = quote!(break 'open false);
        let mut lets = TokenStream::new();
        let mut given = Vec::new();
        for (slot, value) in &self.values {
            let name = format_ident!("new_{}", given.len());
            lets.extend(match value::print(&access, value) {
                it if self.is_option => quote!(let __Some(#name) = #it else { break 'open false };),
                it => quote!(let #name = #it;),
            });
            given.push((*slot, name.into_token_stream()));
        }
        let open = statements(&access, self.node, &given);
        quote!('open: { #lets #open true })
    }
}
