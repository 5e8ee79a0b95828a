//! Reads kept memory, which starts blank. `limit` is the most that the node's literals now allow.
//!
//! A save of this very tree has a fact for each piece, in their order. Any other fact is *given*: it is
//! taken by the piece that it is about, if there is one.

use serde::de::SeqAccess;

use super::form::{Entry, Fact};
use super::read::Reader;
use super::read_slot::Loading;
use super::saved::Saved;
use super::shape::Site;
use super::slot::{Piece, Role, values_first};
use crate::runtime::{Instant, Interval, Start, Timer};

/// Has generated code load a slot.
pub trait Load<R, E>: FnMut(&mut R, Piece) -> Result<(), E> {}

impl<R, E, F: FnMut(&mut R, Piece) -> Result<(), E>> Load<R, E> for F {}

impl<'de, A: SeqAccess<'de>> Reader<'_, A> {
    /// That of a tree, with its subtrees'.
    pub(super) fn kept<T: Saved>(
        &mut self,
        root: Site,
        kept: &mut T::Kept,
    ) -> Result<(), A::Error> {
        let is_whole = !self.is_giving && self.patch.is_none();
        let start = if is_whole {
            self.start(root)?
        } else {
            Start::Unstarted
        };
        if start == Start::Carried && !self.is_sized {
            return self.carried_in_format_2::<T>(root, kept);
        }
        if is_whole && start == Start::Unstarted {
            return Ok(());
        }
        let mut has_any = false;
        let mut load = |input: &mut Self, piece| {
            has_any = true;
            T::load_slot(input, &mut Loading { piece, frame: None }, kept, None)
        };
        let is_complete = self.pieces(root, None, &mut load)?;
        if is_whole || has_any {
            T::set_start(kept, if is_complete { start } else { Start::Carried });
        }
        Ok(())
    }

    fn start(&mut self, root: Site) -> Result<Start, A::Error> {
        if !root.shape.tables.is_unstarted_at_first {
            return Ok(Start::Started);
        }
        self.required(
            root,
            ("`started` or `unstarted`", Fact::Started),
            |fact| match fact {
                Fact::Started => Some(Start::Started),
                Fact::Carried => Some(Start::Carried),
                Fact::Unstarted => Some(Start::Unstarted),
                _ => None,
            },
        )
    }

    /// Those below `top` that this `Scope` holds, or with none the tree. Gives whether it is known that the next tick
    /// has nothing to add.
    pub(super) fn pieces(
        &mut self,
        top: Site,
        scope: Option<u16>,
        load: &mut impl Load<Self, A::Error>,
    ) -> Result<bool, A::Error> {
        if self.is_giving {
            self.take_given(top, scope, load)?;
        } else if self.patch.is_some() {
            self.give_all(top, scope, load)?;
        } else {
            return self.in_order(top, scope, load);
        }
        Ok(false)
    }

    fn in_order(
        &mut self,
        top: Site,
        scope: Option<u16>,
        load: &mut impl Load<Self, A::Error>,
    ) -> Result<bool, A::Error> {
        let is_sized = self.is_sized;
        let holder = move |it: &Piece| {
            if is_sized {
                it.slot.owner
            } else {
                it.slot.scope
            }
        };
        let held = top
            .pieces_below()
            .filter(move |it| it.is_kept() && holder(it) == scope);
        match scope {
            Some(_) => self.each(values_first(held), load),
            None => self.each(held, load),
        }
    }

    fn each(
        &mut self,
        pieces: impl Iterator<Item = Piece>,
        load: &mut impl Load<Self, A::Error>,
    ) -> Result<bool, A::Error> {
        let mut is_complete = true;
        for piece in pieces {
            let mut has = |fact| Ok(self.is_sized && self.flag(piece.site, fact)?);
            let (is_there, needs_start) = match piece.role() {
                Role::Node => has(Fact::Missing).map(|it| (!it, it))?,
                Role::Trigger => has(Fact::LocksAtStart).map(|it| (it, it))?,
                _ => (true, false),
            };
            is_complete &= !needs_start;
            if is_there {
                load(self, piece)?;
            }
        }
        Ok(is_complete)
    }

    /// Gives each entry before the next running node to the node that it is now about.
    fn give_all(
        &mut self,
        top: Site,
        scope: Option<u16>,
        load: &mut impl Load<Self, A::Error>,
    ) -> Result<(), A::Error> {
        while let Some(saved) = self.take_if(|it| !it.1.is_activity())? {
            let mut is_taken = false;
            let mut from = 0;
            while let Some((entry, next)) =
                self.patch.as_ref().and_then(|it| it.translate(saved, from))
            {
                is_taken |= self.give(entry, |input| input.take_given(top, scope, load))?;
                from = next;
            }
            if !is_taken {
                self.skip_value(saved.1)?;
            }
            self.patch
                .iter_mut()
                .for_each(|it| it.settle(saved, is_taken, scope.is_some()));
        }
        Ok(())
    }

    fn take_given(
        &mut self,
        top: Site,
        scope: Option<u16>,
        load: &mut impl Load<Self, A::Error>,
    ) -> Result<(), A::Error> {
        let Some((site, fact)) = self.peek()?.and_then(|it| Some((top.locate(it.0)?, it.1))) else {
            return Ok(());
        };
        let takes = |it: &Piece| it.slot.owner == scope && it.role().takes(fact);
        let Some(piece) = site.kept().find(takes) else {
            return Ok(());
        };
        if piece.role() == Role::Trigger {
            self.flag(site, fact)?;
        }
        load(self, piece)
    }

    /// Says whether the node keeps such a thing.
    pub(super) fn give_to<T: Saved>(
        &mut self,
        root: Site,
        kept: &mut T::Kept,
        entry: Entry,
    ) -> Result<bool, A::Error> {
        self.give(entry, |input| input.kept::<T>(root, kept))
    }

    /// There a service's timer also says that it has been entered.
    pub(super) fn give_as_in_format_2<T: Saved>(
        &mut self,
        root: Site,
        kept: &mut T::Kept,
        entry @ (number, fact): Entry,
    ) -> Result<bool, A::Error> {
        if Role::Interval.takes(fact)
            && root
                .find(number)
                .is_some_and(|it| it.node().kind == "Service")
        {
            self.give_to::<T>(root, kept, (number, Fact::Yes))?;
        }
        self.give_to::<T>(root, kept, entry)
    }

    /// The entries between `carried` and `no`.
    fn carried_in_format_2<T: Saved>(
        &mut self,
        root: Site,
        kept: &mut T::Kept,
    ) -> Result<(), A::Error> {
        while let Some(entry @ (number, fact)) = self.take_if(|it| it.1.can_be_carried())? {
            if !self.give_as_in_format_2::<T>(root, kept, entry)? {
                let fact = fact.name();
                return Err(root.impossible(format_args!("cannot carry `{fact}` of node {number}")));
            }
        }
        self.required(root, ("`no`", Fact::No), |fact| {
            (fact == Fact::No).then_some(())
        })
    }

    pub(super) fn bit(&mut self, site: Site) -> Result<bool, A::Error> {
        self.required(site, ("`yes` or `no`", Fact::No), |fact| match fact {
            Fact::Yes => Some(true),
            Fact::No => Some(false),
            _ => None,
        })
    }

    /// It keeps the longer of the two times.
    pub(super) fn lock(
        &mut self,
        site: Site,
        lock: &mut impl Timer,
        limit: u64,
    ) -> Result<(), A::Error> {
        let nanos = self.required(site, ("`locked`", Fact::Locked(0)), |fact| match fact {
            Fact::Locked(nanos) => Some(nanos),
            _ => None,
        })?;
        lock.extend(Instant::ZERO, nanos.min(limit));
        Ok(())
    }

    pub(super) fn runs(&mut self, site: Site, so_far: u32, limit: u32) -> Result<u32, A::Error> {
        self.required(site, ("`runs`", Fact::Runs(0)), |fact| match fact {
            Fact::Runs(runs) => Some(runs.saturating_add(so_far).min(limit)),
            _ => None,
        })
    }

    pub(super) fn resume_round(&mut self, site: Site, limit: u32) -> Result<u32, A::Error> {
        self.required(site, ("`resume_at`", Fact::ResumeAt(0)), |fact| {
            fact.resume_at(limit)
        })
    }

    pub(super) fn resume_at(&mut self, site: Site) -> Result<u32, A::Error> {
        let index = self.resume_round(site, u32::MAX)?;
        match site.child(index) {
            Some(_) => Ok(index),
            // Format 2 knew only the position.
            None if self.is_giving => Ok(site.children().skip(1).fold(0, |n, _| n + 1)),
            None => Err(site.impossible(format_args!("has no child {index} to resume at"))),
        }
    }

    pub(super) fn phase<T: Interval>(&mut self, site: Site, limit: u64) -> Result<T, A::Error> {
        self.required(site, ("`due`, `due_in` or `late`", Fact::Due), |fact| {
            fact.interval(limit)
        })
    }
}
