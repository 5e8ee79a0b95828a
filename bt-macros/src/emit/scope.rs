//! What an expression of the user's sees: the context, `dt` and its variables, under the user's names.

use super::prelude::*;

/// That, as the expression's function declares it.
#[derive(Default)]
pub struct Scope {
    pub patterns: Vec<Ident>,
    pub types: Vec<Code>,
    /// Statements that must come before the expression.
    pub prelude: Code,
}

/// Something for each thing that is seen, in order.
pub fn list<T>(header: &Header, ctx: T, dt: T, variables: impl Iterator<Item = T>) -> Vec<T> {
    let ctx = header.context.as_ref().map(|_| ctx);
    let dt = header.dt.as_ref().map(|_| dt);
    ctx.into_iter().chain(dt).chain(variables).collect()
}

/// Whether the function of this form takes them all as one parameter.
///
/// On a write to a plain `&` parameter, rustc suggests putting `mut` in the macro's name. An action's
/// are one tuple so that `results` takes its function whatever is in scope.
fn is_one_tuple(form: Form<'_>) -> bool {
    !form.writes() || matches!(form, Form::Action(_))
}

impl Scope {
    pub fn new(program: &Program<'_>, expression: &Expression<'_>) -> Self {
        let header = program.header;
        let writes = expression.form.writes();
        let borrow = borrow(writes);
        let context = &program.context.anonymous;
        let ctx = (header.context.iter()).map(|it| (it, quote!(#borrow #context), false));
        let dt = (header.dt.iter()).map(|it| (&it.0, quote!(__bt::Duration), false));
        let roles = expression.variables.iter().map(|&slot| program[slot].role);
        let variables = roles.filter_map(|role| match role {
            Role::Variable(it @ Variable { name, ty, .. }) => {
                Some((name, quote!(#borrow #ty), it.is_read_only))
            }
            _ => None,
        });

        let mut scope = Self::default();
        let mut names = Vec::new();
        let mut shadowing = Code::new();
        for (name, ty, is_read_only) in ctx.chain(dt).chain(variables) {
            let text = name_of(name);
            // Saying that it is used keeps the lint for unused variables off the user's name.
            let mention = (!text.starts_with('_')).then(|| quote!(let _ = #name;));
            let mut pattern = name.clone();
            if writes && is_read_only {
                pattern = hidden(&format!("param_{}", names.len()));
                // For any other binding, rustc would suggest a `&mut` type for the `param`.
                shadowing.extend(quote!(let &mut ref #name = #pattern; #mention));
            } else if names.contains(&text) {
                // Only the compiler knows whether this shadows the other, or hygiene parts them.
                pattern = hidden(&format!("shadow_{}", names.len()));
                shadowing.extend(quote!(let #name = #pattern; #mention));
            } else {
                scope.prelude.extend(mention);
            }
            names.push(text);
            scope.patterns.push(pattern);
            scope.types.push(ty);
        }
        shadowing.extend(hide_arm_bindings(expression.form));
        scope.prelude.extend(shadowing);
        scope
    }

    pub fn parameters(&self, form: Form<'_>) -> Code {
        borrow!(self => patterns, types);
        if is_one_tuple(form) {
            quote!((#(#patterns,)*): (#(#types,)*))
        } else {
            quote!(#(#patterns: #types,)*)
        }
    }
}

/// Keeps a name that an enclosing arm has bound from meaning a variable further out. A use that is
/// certain has [its own error](blame::uses_of_bindings).
fn hide_arm_bindings(form: Form<'_>) -> Code {
    let all: Vec<_> = form.parts().into_iter().flat_map(|it| &it.hidden).collect();
    let is_used = |name: &Ident| all.iter().any(|it| it.used.as_ref() == Some(name));
    let bindings = all.iter().map(|it| &it.binding).filter(|it| !is_used(it));
    quote!(#(let #bindings = __bt::BoundByMatchArm; let _ = #bindings;)*)
}

/// The arguments of a call of the expression's function that follow its operands.
pub fn arguments(form: Form<'_>, seen: &[Code]) -> Code {
    match form {
        Form::Step(Subtree { on: None, .. }) => quote!(probe, ctx),
        Form::Step(_) => quote!(probe, #(#seen),*),
        Form::On(..) => quote!(__bt::Some((#(#seen,)*))),
        form if is_one_tuple(form) => quote!((#(#seen,)*)),
        _ => quote!(#(#seen),*),
    }
}
