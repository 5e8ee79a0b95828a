//! How code reaches a slot.
//!
//! A field of a variant is reached through a pattern. That always matches, since the code only runs
//! while the slot's scope is open, and the optimizer can usually see that. Where it cannot, a mismatch
//! leaves the function in a way that adds no code, and never panics.

use std::collections::{BTreeMap, BTreeSet};

use super::memory::field_name;
use super::prelude::*;

/// The way to memory from one function.
#[derive(Clone)]
pub struct Access<'a> {
    pub program: &'a Program<'a>,
    is_exclusive: bool,
    /// What to evaluate if a slot is not there.
    pub otherwise: TokenStream,
    /// The variables of the function. A part has them in the tuple `locals`.
    pub variables: &'a [Ident],
    pub is_part: bool,
}

/// For each enum's field on the way to some fields, the variant that it must hold and the fields of that.
type Ways = BTreeMap<FieldId, (VariantId, BTreeSet<FieldId>)>;

/// The name of a slot that is not in a field of run memory.
pub fn slot_name(program: &Program<'_>, slot: SlotId) -> Ident {
    match program[slot].lifetime {
        Lifetime::Peeked => program.name(program[slot].node, "peeked"),
        _ => program.name(program[slot].node, program[slot].role.name()),
    }
}

/// `&mut` or `&`.
pub fn borrow(is_exclusive: bool) -> TokenStream {
    let exclusive = is_exclusive.then(|| quote!(mut));
    quote!(&#exclusive)
}

impl<'a> Access<'a> {
    pub fn shared(program: &'a Program<'a>, otherwise: TokenStream) -> Self {
        Self {
            program,
            is_exclusive: false,
            otherwise,
            variables: &[],
            is_part: false,
        }
    }

    pub fn exclusive(program: &'a Program<'a>, otherwise: TokenStream) -> Self {
        let mut access = Self::shared(program, otherwise);
        access.is_exclusive = true;
        access
    }

    /// A place expression for a variable of the function.
    pub fn variable(&self, name: &Ident) -> TokenStream {
        let index = (self.variables.iter()).position(|it| self.is_part && it == name);
        (index.map(number)).map_or(quote!(#name), |index| quote!(locals.#index))
    }

    /// A place expression for a field, within [`Self::with_fields`].
    pub fn field(&self, id: FieldId) -> TokenStream {
        let name = field_name(self.program, id);
        match self.program.layout[id].variant {
            Some(_) => quote!((*#name)),
            None if self.program.layout.is_one_enum() => quote!((*run)),
            None => quote!(run.#name),
        }
    }

    /// A place expression for a slot as it is stored, within [`Self::with_stored`].
    pub fn stored(&self, id: SlotId) -> TokenStream {
        let slot = &self.program[id];
        let name = slot_name(self.program, id);
        match (self.program.layout[id], slot.lifetime, slot.role) {
            (Place::Field(field), ..) => self.field(field),
            (Place::Local, ..) => self.variable(&name),
            (_, Lifetime::Param, Role::Variable(Variable { name, .. })) => quote!(params.#name),
            (_, Lifetime::Argument, Role::Variable(Variable { name, .. })) => {
                quote!(params.#name.0)
            }
            _ => quote!(kept.#name),
        }
    }

    /// A place expression for a slot's value, within [`Self::with_slots`].
    pub fn place(&self, slot: SlotId) -> TokenStream {
        let name = types::is_optional(self.program, slot).then(|| self.unwrapped(slot));
        name.map_or_else(|| self.stored(slot), |name| quote!((*#name)))
    }

    /// A copy of a slot's value, with a counter as a `u32`.
    pub fn read(&self, slot: SlotId) -> TokenStream {
        match self.place(slot) {
            it if types::is_optional_reason(self.program, slot) => quote!(__bt::Reason::get(&#it)),
            it if types::is_number(self.program, slot) => quote!((#it as __u32)),
            it => it,
        }
    }

    /// The same where the slot cannot be named yet.
    pub fn fetch(&self, slot: SlotId) -> TokenStream {
        self.with_slots(&[slot], self.read(slot))
    }

    /// The inverse of [`Self::read`].
    pub fn write(&self, slot: SlotId, value: &TokenStream) -> TokenStream {
        match self.place(slot) {
            it if types::is_optional_reason(self.program, slot) => {
                quote!(__bt::Reason::set(&mut #it, #value))
            }
            it if types::is_number(self.program, slot) => quote!(#it = #value as _),
            it => quote!(#it = #value),
        }
    }

    /// A statement that gives a field a value.
    pub fn assign(&self, field: FieldId, value: &TokenStream) -> TokenStream {
        let place = self.field(field);
        let assignment = self.with_fields([field], quote!(#place = #value));
        quote!(#assignment;)
    }

    fn unwrapped(&self, slot: SlotId) -> Ident {
        format_ident!("some_{}_{}", self.program[slot].role.name(), slot.0)
    }

    /// Evaluates `body` where the values of these slots can be named.
    pub fn with_slots(&self, slots: &[SlotId], mut body: TokenStream) -> TokenStream {
        let borrow = borrow(self.is_exclusive);
        borrow!(self => otherwise, program);
        let optional = (slots.iter()).filter(|&&slot| types::is_optional(program, slot));
        for &slot in optional.collect::<BTreeSet<_>>() {
            let name = self.unwrapped(slot);
            let place = self.stored(slot);
            body = quote!((match #borrow #place { __Some(#name) => #body, _ => #otherwise }));
        }
        self.with_stored(slots, body)
    }

    pub fn with_stored(&self, slots: &[SlotId], body: TokenStream) -> TokenStream {
        let layout = self.program.layout;
        self.with_fields(slots.iter().filter_map(|&it| layout.field_of(it)), body)
    }

    pub fn with_fields(
        &self,
        fields: impl IntoIterator<Item = FieldId>,
        body: TokenStream,
    ) -> TokenStream {
        let layout = self.program.layout;
        let mut ways = Ways::new();
        for mut field in fields {
            while let Some(variant) = layout[field].variant {
                let owner = layout[layout[variant].of].field;
                let way = ways.entry(owner).or_insert((variant, BTreeSet::new()));
                way.1.insert(field);
                field = owner;
            }
        }
        (ways.keys().take(1)).fold(body, |body, &root| self.reach(root, &ways, body))
    }

    /// Evaluates `body` inside the enum in this field.
    fn reach(&self, field: FieldId, ways: &Ways, body: TokenStream) -> TokenStream {
        let variant = ways[&field].0;
        let place = self.field(field);
        let borrow = borrow(self.is_exclusive);
        let mut deferred = Vec::new();
        let (value, pattern) = if self.uses_accessor(variant) {
            let fields = self.program.layout[variant].fields.iter();
            let fields = fields.map(|&it| {
                self.member(field, it, ways, &mut deferred)
                    .unwrap_or(quote!(_))
            });
            let accessor = memory::accessor_name(self.program, variant);
            (quote!(#place.#accessor()), quote!(__Some((#(#fields),*))))
        } else {
            (
                quote!(#borrow #place),
                self.pattern(field, ways, &mut deferred),
            )
        };
        let body = (deferred.into_iter()).fold(body, |body, inner| self.reach(inner, ways, body));
        borrow!(self => otherwise);
        quote!((match #value { #pattern => #body, _ => #otherwise }))
    }

    fn uses_accessor(&self, variant: VariantId) -> bool {
        self.is_exclusive && self.program.layout.has_accessor(variant)
    }

    /// The pattern for a field of the variant in another, if it is wanted. One that has to go on in an accessor is `deferred`.
    fn member(
        &self,
        of: FieldId,
        id: FieldId,
        ways: &Ways,
        deferred: &mut Vec<FieldId>,
    ) -> Option<TokenStream> {
        ways[&of].1.get(&id)?;
        match ways.get(&id) {
            Some(way) if !self.uses_accessor(way.0) => {
                return Some(self.pattern(id, ways, deferred));
            }
            way => deferred.extend(way.map(|_| id)),
        }
        Some(field_name(self.program, id).into_token_stream())
    }

    fn pattern(&self, of: FieldId, ways: &Ways, deferred: &mut Vec<FieldId>) -> TokenStream {
        let (variant, wanted) = &ways[&of];
        let shape = &self.program.layout[*variant];
        let mut fields = memory::group_fields(shape, |it| self.member(of, it, ways, deferred));
        for &id in wanted
            .iter()
            .filter(|it| shape.loose.binary_search(it).is_ok())
        {
            let name = field_name(self.program, id);
            let inner = self.member(of, id, ways, deferred);
            let inner = inner.filter(|_| ways.contains_key(&id)).into_iter();
            fields.extend(quote!(#name #(: #inner)*,));
        }
        memory::variant_pattern(self.program, *variant, &fields)
    }
}
