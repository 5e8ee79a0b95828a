//! Reads the fields of a save, and decides how its state fits the tree.

use core::fmt::{self, Display};
use core::marker::PhantomData;
use core::mem;

use serde::Deserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};

use super::carry_over::Carry;
use super::envelope::{ByName, FIELDS, Field, Fields, InOrder, NAME, STOP};
use super::form::{Fact, VERSION};
use super::format2::{self, Moved, Signature};
use super::patch::{Change, MOST_NODES, Patch, Sides, with_sides};
use super::saved::Saved;
use super::site::Site;
use super::state::{Skip, State};
use super::text::{EachRow, Row, Sizing};
use super::titles::EachNamed;

/// A plain load.
pub fn deserialize<'de, T: Saved, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<(T::Run, T::Kept), D::Error> {
    load::<T, D, fn(Carry<'_>)>(deserializer, None)
}

/// With a `report`, a save that does not fit is carried over. Without one it is an error.
pub fn load<'de, T: Saved, D: Deserializer<'de>, R: FnMut(Carry<'_>)>(
    deserializer: D,
    report: Option<R>,
) -> Result<(T::Run, T::Kept), D::Error> {
    let load = Load::<T, R> {
        report,
        seen: [false; FIELDS.len()],
        version: None,
        shape: None,
        moved: None,
        change: None,
        size: None,
        sizing: None,
        stashed: T::UNUSED,
        run: T::idle(),
        kept: T::UNUSED,
    };
    deserializer.deserialize_struct(NAME, FIELDS, load)
}

/// What has been read so far.
struct Load<T: Saved, R> {
    report: Option<R>,
    seen: [bool; FIELDS.len()],
    version: Option<u32>,
    shape: Option<u32>,
    sizing: Option<Sizing>,
    change: Option<Change>,
    run: T::Run,
    kept: T::Kept,
    // These are of format 2.
    moved: Option<Moved>,
    size: Option<u32>,
    stashed: T::Kept,
}

/// Why the state is not this tree's.
enum Misfit {
    Shape { saved: u32, own: u32 },
    Moved(Moved),
    Changed(Change),
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape { saved, own } => write!(f, " ({saved}, not {own})"),
            Self::Moved(moved) => write!(f, ": {moved}"),
            Self::Changed(change) => write!(f, ": {change}"),
        }
    }
}

fn damaged<E: Error>(field: Field) -> E {
    E::custom(format_args!("the save's `{}` is damaged", field.name()))
}

impl<T: Saved, R: FnMut(Carry<'_>)> Load<T, R> {
    const NAME: &'static str = T::SHAPE.tables.name;

    fn misfit(&self) -> Option<Misfit> {
        let own = T::SHAPE.fingerprint(self.version.unwrap_or(VERSION));
        let may_be_first = |saved| self.version.is_none() && saved == T::SHAPE.fingerprint(1);
        let saved = self.shape.filter(|&it| it != own && !may_be_first(it));
        let shape = saved.map(|saved| Misfit::Shape { saved, own });
        shape
            .or(self.moved.map(Misfit::Moved))
            .or(self.change.map(Misfit::Changed))
    }

    /// Checks all that is known so far.
    fn check<E: Error>(&self) -> Result<(), E> {
        let misfit = self.misfit().filter(|_| self.report.is_none());
        misfit.map_or(Ok(()), |misfit| {
            Err(E::custom(format_args!(
                "the state was saved from a tree of another shape than `{}`{misfit}",
                Self::NAME
            )))
        })
    }

    fn has_seen(&self, field: Field) -> bool {
        self.seen[field as usize]
    }

    /// The first field of its version that has yet to come.
    fn expected(&self) -> Option<Field> {
        let mut all = Field::all(self.version.unwrap_or(VERSION)).iter().copied();
        all.find(|&it| !self.has_seen(it))
    }

    /// Reads the rest of the save. A patch lives on the stack, so the fields after `source` are read in a call of
    /// their own.
    fn read<'de, F: Fields<'de>>(
        &mut self,
        fields: &mut F,
        mut patch: Option<Patch<'_>>,
    ) -> Result<(), F::Error> {
        let root = Site::root(T::SHAPE);
        while let Some(field) = fields.next(self.expected())? {
            if mem::replace(&mut self.seen[field as usize], true) {
                return Err(F::Error::duplicate_field(field.name()));
            }
            match field {
                Field::Format => {
                    self.version = Some(known_version::<T, _>(fields.read(field, PhantomData)?)?);
                }
                Field::Shape => self.shape = Some(fields.read(field, PhantomData)?),
                Field::Sizing => self.sizing = Some(fields.read(field, PhantomData)?),
                Field::Source
                    if self.sizing == Some(Sizing::of(root)) && self.misfit().is_none() =>
                {
                    fields.read(field, EachRow(|_| Some(())))?;
                }
                Field::Source => return self.read_patched(fields),
                Field::State if patch.is_some() || self.misfit().is_none() => {
                    let Self { run, kept, .. } = self;
                    fields.read(
                        field,
                        State::<T> {
                            run,
                            kept,
                            patch: &mut patch,
                            is_named: F::ARE_NAMED,
                        },
                    )?;
                }
                Field::State => {
                    let size = self.size.filter(|_| !F::ARE_NAMED);
                    fields.read(field, size.map_or(Skip::Entries, Skip::Bytes))?;
                }
                Field::Stop if fields.read(field, PhantomData::<u16>)? == STOP => {}
                Field::Stop => {
                    return Err(F::Error::custom(
                        "the saved state does not end where it should: it is damaged, or was carried \
                         over in a format that names no fields and is not postcard",
                    ));
                }
                Field::Titles => fields.read(
                    field,
                    EachNamed::new(|saved, is_of_run, name: &str| {
                        self.tell(
                            patch
                                .as_ref()
                                .and_then(|it| it.outcome(saved, is_of_run, name)),
                        );
                        let has_lost_watch =
                            !is_of_run && patch.as_ref().is_some_and(|it| it.has_lost_watch(saved));
                        self.tell(has_lost_watch.then_some(Carry::Cut(name)));
                        Ok(())
                    }),
                )?,
                Field::Signature => self.moved = fields.read(field, Signature(root))?,
                Field::Size => self.size = Some(fields.read(field, PhantomData)?),
                Field::Stash => fields.read(
                    field,
                    EachNamed::new(|fact, which, name: &str| self.unstash(fact, which, name)),
                )?,
            }
            self.check()?;
        }
        self.finish(patch.as_ref())
    }

    fn read_patched<'de, F: Fields<'de>>(&mut self, fields: &mut F) -> Result<(), F::Error> {
        let own = Site::root(T::SHAPE).branch().end;
        let saved = self
            .sizing
            .map_or(Some(own), Sizing::nodes)
            .ok_or_else(|| damaged(Field::Sizing))?;
        let mut result = None;
        with_sides(saved, own, &mut |sides| {
            result = Some(
                self.compare(fields, sides)
                    .and_then(|patch| self.read(fields, patch)),
            );
        });
        result.unwrap_or_else(|| {
            Err(F::Error::custom(format_args!(
                "`{}` has been patched since it was saved, and is too large for that: \
                 {saved} nodes and {own} are more than {MOST_NODES}",
                Self::NAME
            )))
        })
    }

    /// Reads the saved tree's nodes. There is no patch to speak of if all are where they were.
    fn compare<'de, 'p, F: Fields<'de>>(
        &mut self,
        fields: &mut F,
        mut sides: Sides<'p>,
    ) -> Result<Option<Patch<'p>>, F::Error> {
        let root = Site::root(T::SHAPE);
        let is_read = fields.read(Field::Source, EachRow(|row| sides.old.add(row)))?;
        let is_added = Row::each(root, &mut |row| sides.new.add(row).ok_or(())).is_ok();
        if !(is_read && is_added && sides.old.finish().and(sides.new.finish()).is_some()) {
            return Err(if self.sizing.is_some() {
                damaged(Field::Source)
            } else {
                out_of_order()
            });
        }
        let patch = Patch::new(sides, root);
        if self.misfit().is_none() {
            self.change = patch.change();
        }
        self.check()?;
        match self.misfit() {
            None => Ok(None),
            Some(_) if self.has_seen(Field::State) || self.has_seen(Field::Titles) => {
                Err(out_of_order())
            }
            Some(_) => Ok(Some(patch)),
        }
    }

    fn tell(&mut self, part: Option<Carry<'_>>) {
        if let (Some(report), Some(part)) = (&mut self.report, part) {
            report(part);
        }
    }

    fn unstash(
        &mut self,
        fact: Fact,
        which: format2::Which,
        name: &str,
    ) -> Result<(), &'static str> {
        if !fact.can_be_carried() {
            return Err("the stash has a fact that has no place in it");
        }
        // It is restored even if the state fits so far, since a later field may show that it does not.
        let is_carried =
            self.report.is_some() && format2::restore::<T>(&mut self.stashed, fact, which, name);
        let part = if is_carried {
            Carry::Carried(name)
        } else {
            Carry::Dropped(name)
        };
        self.tell(self.misfit().map(|_| part));
        Ok(())
    }

    fn finish<E: Error>(&mut self, patch: Option<&Patch<'_>>) -> Result<(), E> {
        if let Some(field) = self.expected() {
            return Err(E::missing_field(field.name()));
        }
        let is_cut = match patch {
            Some(patch) => patch.is_cut(),
            None if self.misfit().is_none() => false,
            None if self.version == Some(VERSION) => return Err(out_of_order()),
            None => {
                self.run = T::idle();
                mem::swap(&mut self.kept, &mut self.stashed);
                true
            }
        };
        self.tell(is_cut.then_some(Carry::Restarted));
        Ok(())
    }
}

fn out_of_order<E: Error>() -> E {
    E::custom(
        "the save is of a tree that has been patched since, and its fields are out of their order",
    )
}

fn known_version<T: Saved, E: Error>(version: u32) -> Result<u32, E> {
    match version {
        1..=VERSION => Ok(version),
        0 => Err(E::custom("there is no version 0 of the saved form")),
        _ => Err(E::custom(format_args!(
            "`{}` was saved in version {version} of the form, by a newer bt-core; \
             this one reads up to version {VERSION}",
            T::SHAPE.tables.name
        ))),
    }
}

impl<'de, T: Saved, R: FnMut(Carry<'_>)> Visitor<'de> for Load<T, R> {
    type Value = (T::Run, T::Kept);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the saved state of the tree `{}`", Self::NAME)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, fields: A) -> Result<Self::Value, A::Error> {
        self.read(&mut InOrder(fields), None)?;
        Ok((self.run, self.kept))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, fields: A) -> Result<Self::Value, A::Error> {
        self.read(&mut ByName(fields), None)?;
        Ok((self.run, self.kept))
    }
}
