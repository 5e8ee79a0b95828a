//! The struct around the entries, which says what version of the form they are in, and of what tree.

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serializer};

use super::form::VERSION;
use super::saved::Saved;
use super::site::Site;
use super::state::Entries;
use super::text::{Sizing, Source};
use super::write::List;
use crate::runtime::Root;

/// The same for every tree, so that renaming one keeps its saves.
pub const NAME: &str = "BehaviorTree";

/// Those of all versions. They are in alphabetical order, so that each is still read after those that it depends on when a tool has
/// sorted the keys.
pub const FIELDS: &[&str] = &[
    "format",
    "shape",
    "signature",
    "size",
    "sizing",
    "source",
    "stash",
    "state",
    "stop",
    "titles",
];

#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
pub enum Field {
    /// `u32`: the version.
    Format,
    /// `u32`: a fingerprint of the nodes' kinds, nesting, options and stored types.
    Shape,
    /// Format 2. A list of `(u32, u32, u32)`. For each label, tag, and type of a subtree that has any: its node's
    /// number, its hash, and how many nodes have it.
    Signature,
    /// Format 2. `u32`: the bytes that `state` takes in postcard.
    Size,
    /// Format 3. `(u32, u32, u32)`: the number of nodes, a hash of their text, and a hash of those two.
    Sizing,
    /// Format 3. A list with a row for each of the tree's nodes, as `text` describes.
    Source,
    /// Format 2. A list of `(fact, (u32, u32, bool), text)`: the kept memory that has a name, with that last. Between
    /// them are the hash of the subtree's type or 0, how many uses of that came before, and whether only that tree has
    /// the name.
    Stash,
    /// A list of `(u32, fact)`: a node's number, and a fact about that node, as `form` describes.
    State,
    /// Formats 2 and 3. `u16`: 12345, which shows that no skip has ended in the wrong place.
    Stop,
    /// Format 3. A list of `(u32, bool, text)`: a node's number, whether this is about its run or what it keeps, and
    /// its name in a report.
    Titles,
}

impl Field {
    pub fn all(version: u32) -> &'static [Self] {
        use Field::{Format, Shape, Signature, Size, Sizing, Source, Stash, State, Stop, Titles};
        match version {
            1 => &[Format, Shape, State],
            2 => &[Format, Shape, Signature, Size, Stash, State, Stop],
            _ => &[Format, Shape, Sizing, Source, State, Stop, Titles],
        }
    }

    pub fn name(self) -> &'static str {
        FIELDS[self as usize]
    }
}

/// Shows that skipping bytes has ended in the right place, which it only does in postcard.
pub const STOP: u16 = 12345;

pub fn serialize<T: Root + Saved, S: Serializer>(
    tree: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let root = Site::root(T::SHAPE);
    let mut fields = serializer.serialize_struct(NAME, Field::all(VERSION).len())?;
    fields.serialize_field("format", &VERSION)?;
    fields.serialize_field("shape", &T::SHAPE.fingerprint(VERSION))?;
    fields.serialize_field("sizing", &Sizing::of(root))?;
    fields.serialize_field("source", &Source(root))?;
    fields.serialize_field("state", &Entries(tree.contents(), List::Entries))?;
    fields.serialize_field("stop", &STOP)?;
    fields.serialize_field("titles", &Entries(tree.contents(), List::Titles))?;
    fields.end()
}

/// The fields of a save that is being read. Those of a map may come in any order.
pub trait Fields<'de> {
    type Error: Error;

    /// A format that leaves out the names of fields is taken to be postcard.
    const ARE_NAMED: bool;

    /// `expected` is the one that follows those read so far.
    fn next(&mut self, expected: Option<Field>) -> Result<Option<Field>, Self::Error>;

    fn read<S: DeserializeSeed<'de>>(
        &mut self,
        field: Field,
        seed: S,
    ) -> Result<S::Value, Self::Error>;
}

pub struct InOrder<A>(pub A);

impl<'de, A: SeqAccess<'de>> Fields<'de> for InOrder<A> {
    type Error = A::Error;

    const ARE_NAMED: bool = false;

    fn next(&mut self, expected: Option<Field>) -> Result<Option<Field>, A::Error> {
        Ok(expected)
    }

    fn read<S: DeserializeSeed<'de>>(
        &mut self,
        field: Field,
        seed: S,
    ) -> Result<S::Value, A::Error> {
        self.0
            .next_element_seed(seed)?
            .ok_or_else(|| A::Error::missing_field(field.name()))
    }
}

pub struct ByName<A>(pub A);

impl<'de, A: MapAccess<'de>> Fields<'de> for ByName<A> {
    type Error = A::Error;

    const ARE_NAMED: bool = true;

    fn next(&mut self, _: Option<Field>) -> Result<Option<Field>, A::Error> {
        self.0.next_key()
    }

    fn read<S: DeserializeSeed<'de>>(&mut self, _: Field, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}
