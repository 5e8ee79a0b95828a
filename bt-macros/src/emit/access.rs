//! How code reaches a slot.
//!
//! A field of a variant is reached through a pattern. That always matches, since the code only runs
//! while the slot's scope is open, and the optimizer can usually see that. Where it cannot, a mismatch
//! leaves the function in a way that adds no code, and never panics.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::rc::Rc;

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
pub fn borrow(is_exclusive: bool) -> Code {
    if is_exclusive {
        quote!(&mut)
    } else {
        quote!(&)
    }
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

    /// A copy of a slot's value, with a counter as a `u32`.
    pub fn read(&self, slot: SlotId) -> Code {
        match self.place(slot) {
            it if types::is_optional_reason(self, slot) => quote!(__bt::Reason::get(&#it)),
            it if types::is_number(self, slot) => quote!((#it as __u32)),
            it => it,
        }
    }

    /// The same for a node's slot in this role, where that cannot be named yet.
    pub fn fetch_own(&self, id: NodeId, wanted: impl Fn(Role<'_>) -> bool) -> Option<Code> {
        let slot = self.slot(id, wanted)?;
        Some(self.with_slots(&[slot], self.read(slot)))
    }

    /// The inverse of [`Self::read`].
    pub fn write(&self, slot: SlotId, value: &Code) -> Code {
        match self.place(slot) {
            it if types::is_optional_reason(self, slot) => {
                quote!(__bt::Reason::set(&mut #it, #value))
            }
            it if types::is_number(self, slot) => quote!(#it = #value as _),
            it => quote!(#it = #value),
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

    pub fn with_fields(&self, fields: impl IntoIterator<Item = FieldId>, body: Code) -> Code {
        let layout = self.layout;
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
    fn reach(&self, field: FieldId, ways: &Ways, body: Code) -> Code {
        let variant = ways[&field].0;
        let place = self.field(field);
        let mut later = Vec::new();
        let [value, pattern] = if self.uses_accessor(variant) {
            let fields = self.layout[variant].fields.iter();
            let fields = fields.map(|&it| self.member(it, ways, &mut later).unwrap_or(quote!(_)));
            let accessor = memory::accessor_name(self, variant);
            [quote!(#place.#accessor()), quote!(__Some((#(#fields),*)))]
        } else {
            let borrow = borrow(self.is_exclusive);
            let pattern = self.pattern(field, ways, &mut later);
            [quote!(#borrow #place), pattern]
        };
        let body = (later.into_iter()).fold(body, |body, inner| self.reach(inner, ways, body));
        borrow!(self => otherwise);
        quote!((match #value { #pattern => #body, _ => #otherwise }))
    }

    fn uses_accessor(&self, variant: VariantId) -> bool {
        self.is_exclusive && self.layout.has_accessor(variant)
    }

    /// The pattern for a field of a variant, if it is wanted. One that has to go on in an accessor does so `later`.
    fn member(&self, id: FieldId, ways: &Ways, later: &mut Vec<FieldId>) -> Option<Code> {
        let of = self.layout[self.layout[self.layout[id].variant?].of].field;
        ways[&of].1.get(&id)?;
        match ways.get(&id) {
            Some(way) if !self.uses_accessor(way.0) => return Some(self.pattern(id, ways, later)),
            way => later.extend(way.map(|_| id)),
        }
        Some(field_name(self, id).into_token_stream())
    }

    fn pattern(&self, of: FieldId, ways: &Ways, later: &mut Vec<FieldId>) -> Code {
        let (variant, wanted) = &ways[&of];
        let shape = &self.layout[*variant];
        let mut fields = memory::group_fields(shape, |it| self.member(it, ways, later));
        let is_loose = |it: &&FieldId| shape.loose.binary_search(it).is_ok();
        for &id in wanted.iter().filter(is_loose) {
            let name = field_name(self, id);
            let inner = ways.get(&id).and_then(|_| self.member(id, ways, later));
            let inner = inner.into_iter();
            fields.extend(quote!(#name #(: #inner)*,));
        }
        memory::variant_pattern(self, *variant, &fields)
    }
}
