//! The names of the nodes that have anything to lose, for a report.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::format2::NameKind;
use super::site::Site;

/// The labels of the `Subtree` nodes above a node, and then its own name, such as `left/tag=gun`.
pub struct Title {
    pub root: Site,
    pub site: Site,
    /// With none, it goes by its text.
    pub name: Option<(NameKind, &'static str)>,
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.site.number();
        let mut tree = self.root;
        while let Some((holder, root)) = tree.holder_of(number) {
            if let Some(label) = holder.name(NameKind::Label) {
                write!(f, "{label}/")?;
            }
            tree = root;
        }
        match self.name {
            Some((kind, name)) => write!(f, "{}{name}", kind.prefix()),
            None => f.write_str(self.site.node().title),
        }
    }
}

/// Reads a list of `(A, B, text)`, and calls the function with each. The text is last because it is only
/// borrowed while it is read.
pub struct EachNamed<A, B, F>(F, PhantomData<(A, B)>);

impl<A, B, F: FnMut(A, B, &str) -> Result<(), &'static str>> EachNamed<A, B, F> {
    pub fn new(function: F) -> Self {
        Self(function, PhantomData)
    }
}

const ENTRY: &str = "two values and a node's name";

impl<'de, A, B, F> DeserializeSeed<'de> for EachNamed<A, B, F>
where
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    F: FnMut(A, B, &str) -> Result<(), &'static str>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, A, B, F> Visitor<'de> for EachNamed<A, B, F>
where
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    F: FnMut(A, B, &str) -> Result<(), &'static str>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of entries with names")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut entries: S) -> Result<(), S::Error> {
        while entries
            .next_element_seed(OneNamed(&mut self.0, PhantomData))?
            .is_some()
        {}
        Ok(())
    }
}

struct OneNamed<A, B, F>(F, PhantomData<(A, B)>);

impl<'de, A, B, F> DeserializeSeed<'de> for OneNamed<A, B, F>
where
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    F: FnOnce(A, B, &str) -> Result<(), &'static str>,
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_tuple(3, self)
    }
}

impl<'de, A, B, F> Visitor<'de> for OneNamed<A, B, F>
where
    A: Deserialize<'de>,
    B: Deserialize<'de>,
    F: FnOnce(A, B, &str) -> Result<(), &'static str>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ENTRY)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut parts: S) -> Result<(), S::Error> {
        let only = |length| S::Error::invalid_length(length, &ENTRY);
        let first = parts.next_element()?.ok_or_else(|| only(0))?;
        let second = parts.next_element()?.ok_or_else(|| only(1))?;
        let name = parts.next_element_seed(WithText(|name: &str| self.0(first, second, name)))?;
        name.ok_or_else(|| only(2))
    }
}

struct WithText<F>(F);

impl<'de, F: FnOnce(&str) -> Result<(), &'static str>> DeserializeSeed<'de> for WithText<F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<F: FnOnce(&str) -> Result<(), &'static str>> Visitor<'_> for WithText<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node's name")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.0(text).map_err(E::custom)
    }
}
