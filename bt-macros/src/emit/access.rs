//! How code reaches a slot.
//!
//! A field of a variant is reached through a pattern. That always matches, since the code only runs
//! while the slot's scope is open, and the optimizer can usually see that. Where it cannot, a mismatch
//! leaves the function in a way that adds no code, and never panics.

use std::cell::RefCell;
use std::ops::Deref;

use super::memory::field_name;
use super::prelude::*;

/// The way to memory from one function.
#[derive(Clone)]
pub struct Access<'a> {
    program: &'a Program<'a>,
    is_exclusive: bool,
    /// What to evaluate if a slot is not there.
    pub otherwise: Code,
    pub variables: Rc<RefCell<Variables>>,
}

/// Those that a function's code has named so far. That of its parts is written first.
#[derive(Default)]
pub struct Variables {
    pub named: Vec<Named>,
    /// How many the parts have named. Those have them in the tuple `locals`.
    pub shared: usize,
    pub is_part: bool,
}

/// A variable: a local, or a slot that is never stored.
#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    Local(Local),
    Slot(SlotId),
}

impl<'a> Deref for Access<'a> {
    type Target = Program<'a>;

    fn deref(&self) -> &Program<'a> {
        self.program
    }
}

/// The name of a slot that is not in a field of run memory.
pub fn slot_name(program: &Program<'_>, slot: SlotId) -> Ident {
    match program[slot].lifetime {
        Lifetime::Peeked => program.name(program[slot].node, "peeked"),
        _ => program.name(program[slot].node, program[slot].role.name()),
    }
}

/// `&mut` or `&`.
pub fn borrow(is_exclusive: bool) -> Code {
    let mutable = is_exclusive.then(|| quote!(mut));
    quote!(&#mutable)
}

impl<'a> Access<'a> {
    pub fn new(program: &'a Program<'a>, is_exclusive: bool, otherwise: Code) -> Self {
        Self {
            program,
            is_exclusive,
            otherwise,
            variables: Rc::default(),
        }
    }

    pub fn shared(program: &'a Program<'a>, otherwise: Code) -> Self {
        Self::new(program, false, otherwise)
    }

    pub fn exclusive(program: &'a Program<'a>, otherwise: Code) -> Self {
        Self::new(program, true, otherwise)
    }

    /// A place expression for a variable of the function. Each part has its own [`Local::Next`].
    pub fn variable(&self, wanted: Named) -> Code {
        let Variables { named, is_part, .. } = &mut *self.variables.borrow_mut();
        if *is_part && wanted == Named::Local(Local::Next) {
            return quote!(next);
        }
        let index = named.iter().position(|&it| it == wanted);
        match number(index.unwrap_or_else(|| push(named, wanted))) {
            index if *is_part => quote!(locals.#index),
            _ => function::variable_name(self, wanted).into_token_stream(),
        }
    }

    /// A place expression for a field, within [`Self::with_fields`].
    pub fn field(&self, id: FieldId) -> Code {
        let name = field_name(self, id);
        match self.layout[id].variant {
            Some(_) => quote!((*#name)),
            None if self.layout.is_one_enum() => quote!((*run)),
            None if memory::is_wrapped(self, id) => quote!(run.#name.0),
            None => quote!(run.#name),
        }
    }

    /// A place expression for a slot as it is stored, within [`Self::with_stored`].
    pub fn stored(&self, id: SlotId) -> Code {
        let name = slot_name(self, id);
        match (self.layout[id], self[id].role) {
            (Place::Field(field), _) => self.field(field),
            (Place::Local, _) => self.variable(Named::Slot(id)),
            (_, Role::Variable(Variable { name, .. })) => {
                let given = (self[id].lifetime == Lifetime::Argument).then(|| quote!(.0));
                quote!(params.#name #given)
            }
            _ => quote!(kept.#name),
        }
    }

    /// A place expression for a slot's value, within [`Self::with_slots`].
    pub fn place(&self, slot: SlotId) -> Code {
        let name = types::is_optional(self, slot).then(|| self.unwrapped(slot));
        name.map_or_else(|| self.stored(slot), |name| quote!((*#name)))
    }

    /// A reference to it, which is exclusive if this is.
    pub fn borrow(&self, slot: SlotId) -> Code {
        Code::from_iter([borrow(self.is_exclusive), self.place(slot)])
    }

    /// A copy of a slot's value, with a counter as a `u32`.
    pub fn read(&self, slot: SlotId) -> Code {
        match self.place(slot) {
            it if types::is_optional_reason(self, slot) => quote!(__bt::Reason::get(&#it)),
            it if types::is_number(self, slot) => quote!((#it as __u32)),
            it => it,
        }
    }

    /// The inverse of [`Self::read`].
    pub fn write(&self, slot: SlotId, to: &Code) -> Code {
        match self.place(slot) {
            it if types::is_optional_reason(self, slot) => quote!(__bt::Reason::set(&mut #it, #to)),
            it if types::is_number(self, slot) => quote!(#it = #to as _),
            it => quote!(#it = #to),
        }
    }

    /// A statement that gives a field a value.
    pub fn assign(&self, field: FieldId, value: &Code) -> Code {
        let place = self.field(field);
        let assignment = self.with_fields([field], quote!(#place = #value));
        quote!(#assignment;)
    }

    fn unwrapped(&self, slot: SlotId) -> Ident {
        format_ident!("some_{}_{}", self[slot].role.name(), slot.0)
    }

    /// Evaluates `body` where the values of these slots can be named.
    pub fn with_slots(&self, slots: &[SlotId], mut body: Code) -> Code {
        // Most values name none, and the macro is usually built without optimization.
        if slots.is_empty() {
            return body;
        }
        borrow!(self => otherwise);
        let optional = slots.iter().filter(|&&it| types::is_optional(self, it));
        for &slot in optional.collect::<BTreeSet<_>>() {
            let borrow = borrow(self.is_exclusive);
            let name = self.unwrapped(slot);
            let place = self.stored(slot);
            body = quote!((match #borrow #place { __Some(#name) => #body, _ => #otherwise }));
        }
        self.with_stored(slots, body)
    }

    pub fn with_stored(&self, slots: &[SlotId], body: Code) -> Code {
        let fields = slots.iter().filter_map(|&it| self.layout.field_of(it));
        self.with_fields(fields, body)
    }

    pub fn with_fields(&self, fields: impl IntoIterator<Item = FieldId>, mut body: Code) -> Code {
        borrow!(self => layout, otherwise);
        // For each variant on the way, the fields that are wanted of it, each with the pattern for an enum in it.
        let mut ways = BTreeMap::<_, BTreeMap<_, _>>::new();
        for mut field in fields {
            while let Some(variant) = layout[field].variant {
                ways.entry(variant).or_default().insert(field, None);
                field = layout[layout[variant].of].field;
            }
        }
        // Inner variants come last. One `match` serves as many as it can.
        while let Some((variant, wanted)) = ways.pop_last() {
            let field = layout[layout[variant].of].field;
            let [value, pattern] = self.unpack(variant, &wanted);
            let can_nest = !self.uses_accessor(variant);
            match layout[field].variant.filter(|_| can_nest) {
                Some(outer) => _ = ways.entry(outer).or_default().insert(field, Some(pattern)),
                None => body = quote!((match #value { #pattern => #body, _ => #otherwise })),
            }
        }
        body
    }

    fn uses_accessor(&self, variant: VariantId) -> bool {
        self.is_exclusive && self.layout.has_accessor(variant)
    }

    /// What to match, and the pattern that binds these fields of a variant.
    fn unpack(&self, id: VariantId, wanted: &BTreeMap<FieldId, Option<Code>>) -> [Code; 2] {
        let variant = &self.layout[id];
        let place = self.field(self.layout[variant.of].field);
        let name = |it| field_name(self, it).into_token_stream();
        let member = |it| Some(wanted.get(&it)?.clone().unwrap_or_else(|| name(it)));
        if self.uses_accessor(id) {
            let fields = (variant.fields.iter()).map(|&it| member(it).unwrap_or(quote!(_)));
            let accessor = memory::accessor_name(self, id);
            return [quote!(#place.#accessor()), quote!(__Some((#(#fields),*)))];
        }
        let mut fields = memory::group_fields(variant, member);
        let is_loose = |it: &FieldId| variant.loose.binary_search(it).is_ok();
        for (&field, inner) in wanted.iter().filter(|it| is_loose(it.0)) {
            let name = name(field);
            let inner = inner.iter();
            fields.extend(quote!(#name #(: #inner)*,));
        }
        let pattern = memory::variant_pattern(self, id, &fields);
        let borrow = borrow(self.is_exclusive);
        [quote!(#borrow #place), pattern]
    }
}
