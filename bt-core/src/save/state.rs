//! The list of entries: written, loaded, or passed over when it is of another tree.

use core::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserializer, Serialize, Serializer};

use super::form::{Entry, Fact};
use super::patch::Patch;
use super::read::Reader;
use super::read_kept::{give_to, read_kept};
use super::saved::Saved;
use super::site::Site;
use super::write::{self, List};
use super::write_tree::write_kept;
use crate::runtime::{Contents, FOREVER, TreeClock};

pub struct Entries<'a, T: Saved>(pub &'a Contents<T>, pub List);

impl<T: Saved> Serialize for Entries<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(
            Contents {
                run, kept, clock, ..
            },
            what,
        ) = *self;
        let root = Site::root(T::SHAPE);
        let now = clock.now().into();
        write::list(serializer, (what, root, now), |output| {
            output.entry(root, &Fact::Sized)?;
            write_kept::<T, _>(output, root, kept)?;
            T::save_run(output, (root, now), kept, run)
        })
    }
}

/// Loads into memory that is blank.
pub struct State<'a, 'p, T: Saved> {
    pub run: &'a mut T::Run,
    pub kept: &'a mut T::Kept,
    pub patch: &'a mut Option<Patch<'p>>,
    pub is_named: bool,
}

impl<'de, T: Saved> DeserializeSeed<'de> for State<'_, '_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Saved> Visitor<'de> for State<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a list of facts about the nodes of `{}`",
            T::SHAPE.tables.name
        )
    }

    fn visit_seq<A: SeqAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        let root = Site::root(T::SHAPE);
        let mut input = Reader::new(entries, self.is_named);
        input.patch = self.patch.take();
        input.is_sized = input.take_if(|it| *it == (0, Fact::Sized))?.is_some();
        if input.patch.is_some() && !input.is_sized {
            return Err(input.damage("does not begin with `sized`"));
        }
        read_kept::<T, A>(&mut input, root, self.kept)?;
        match run::<T, A>(&mut input, root, self.kept, self.run) {
            Ok(()) => {}
            Err(_) if input.patch.is_some() && !input.is_damaged => {
                *self.run = T::idle();
                cut::<T, A>(&mut input, root, self.kept)?;
            }
            Err(error) => return Err(error),
        }
        *self.patch = input.patch;
        Ok(())
    }
}

fn run<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Site,
    kept: &mut T::Kept,
    run: &mut T::Run,
) -> Result<(), A::Error> {
    if let Some(root) = input.root(root)? {
        T::load_run(input, root, kept, run)?;
    }
    input.finish(root)
}

/// Passes over the rest of a run that cannot go on, and counts it as aborted.
fn cut<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Site,
    kept: &mut T::Kept,
) -> Result<(), A::Error> {
    while let Some(entry) = input.take_if(|_| true)? {
        input.skip_value(entry.1)?;
        input.patch.iter_mut().for_each(|it| it.pass_over(entry));
    }
    let mut from = 0;
    while let Some((saved, site)) = input.patch.as_mut().and_then(|it| it.next_to_cut(from)) {
        if let Some((keeper, fact)) = when_cut(site) {
            give_to::<T, A>(input, root, kept, (keeper.number(), fact))?;
        }
        from = saved + 1;
    }
    Ok(())
}

/// What a gate's aborted run gives to the tree's kept memory, and which node has that.
fn when_cut(gate: Site) -> Option<(Site, Fact)> {
    let (keeper, fact) = match (gate.node().kind, gate.node().counts_abort?) {
        ("RunLimit", _) => (gate, Fact::Runs(1)),
        // Its duration needs the context.
        (_, FOREVER) => (gate, Fact::LocksAtStart),
        (_, nanos) => (gate.at(gate.node().lock), Fact::Locked(nanos)),
    };
    keeper
        .kept()
        .any(|it| it.takes(None, fact))
        .then_some((keeper, fact))
}

/// Passes over the entries of another tree, whose values are of unknown types.
#[derive(Clone, Copy)]
pub enum Skip {
    /// Leaves it to the format to know where each value ends.
    Entries,
    /// Postcard does not know.
    Bytes(u32),
}

impl<'de> DeserializeSeed<'de> for Skip {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self {
            Self::Entries => deserializer.deserialize_seq(self),
            Self::Bytes(size) => deserializer.deserialize_tuple(size as usize, self),
        }
    }
}

impl<'de> Visitor<'de> for Skip {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of facts about nodes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self::Bytes(size) = self else {
            while list.next_element::<Entry<Fact<IgnoredAny>>>()?.is_some() {}
            return Ok(());
        };
        for read in 0..size as usize {
            let byte = list.next_element::<u8>()?;
            byte.ok_or_else(|| A::Error::invalid_length(read, &self))?;
        }
        Ok(())
    }
}
