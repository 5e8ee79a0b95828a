//! Takes entries one at a time, and follows the running nodes down the tree.
//!
//! With a [`Patch`], the entries are about the nodes of another tree. The reader then answers as if they were
//! about this one: it makes up the facts of nodes that are new around the run. If the run turns out to be
//! impossible here, it is cut.

use core::fmt::Display;
use core::marker::PhantomData;
use core::mem;

use serde::de::{DeserializeOwned, DeserializeSeed, Error, IgnoredAny, SeqAccess};

use super::form::{Entry, Fact, Stored};
use super::frame::Frame;
use super::patch::{Cut, Patch};
use super::shape::Rule;
use super::site::Site;
use super::state::Skip;

/// Looks one entry ahead, but never at a user's value, whose type only its node knows. The form
/// allows that: whether a value comes next always follows from the entries before it.
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Reader<'p, A> {
    entries: A,
    ahead: Ahead,
    /// Whether the format knows where a value ends.
    is_named: bool,
    /// Whether a `size` comes before each value, as it has since format 3.
    pub(super) is_sized: bool,
    /// Whether the entry ahead has been put there for whichever kept memory takes it.
    pub(super) is_giving: bool,
    /// Whether an error came from the save itself, and not from fitting it to this tree.
    pub(super) is_damaged: bool,
    pub(super) patch: Option<Patch<'p>>,
}

#[derive(Clone, Copy)]
enum Ahead {
    Unread,
    Entry(Entry),
    End,
}

/// Entries.
impl<'de, 'p, A: SeqAccess<'de>> Reader<'p, A> {
    pub(super) fn new(entries: A, is_named: bool) -> Self {
        Self {
            entries,
            ahead: Ahead::Unread,
            is_named,
            is_sized: false,
            is_giving: false,
            is_damaged: false,
            patch: None,
        }
    }

    fn next<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.entries
            .next_element_seed(seed)
            .inspect_err(|_| self.is_damaged = true)
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Result<Option<Entry>, A::Error> {
        if let Ahead::Unread = self.ahead {
            self.read_ahead()?;
        }
        Ok(match self.ahead {
            Ahead::Entry(entry) => Some(entry),
            Ahead::Unread | Ahead::End => None,
        })
    }

    #[inline(never)]
    fn read_ahead(&mut self) -> Result<(), A::Error> {
        let entry: Option<Entry> = self.next(PhantomData)?;
        self.ahead = entry.map_or(Ahead::End, Ahead::Entry);
        match (entry, &self.patch) {
            (Some((number, _)), Some(patch)) if !patch.has_node(number) => Err(self.damage(
                format_args!("is about node {number}, which its tree did not have"),
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn damage(&mut self, problem: impl Display) -> A::Error {
        self.is_damaged = true;
        A::Error::custom(format_args!("the saved state {problem}"))
    }

    pub(super) fn take_if(
        &mut self,
        is_wanted: impl FnOnce(&Entry) -> bool,
    ) -> Result<Option<Entry>, A::Error> {
        let entry = self.peek()?.filter(is_wanted);
        if entry.is_some() {
            self.ahead = Ahead::Unread;
        }
        Ok(entry)
    }

    /// Puts an entry in place of the one just taken, and says whether `read` has taken it.
    pub(super) fn give(
        &mut self,
        entry: Entry,
        read: impl FnOnce(&mut Self) -> Result<(), A::Error>,
    ) -> Result<bool, A::Error> {
        let outer = mem::replace(&mut self.ahead, Ahead::Entry(entry));
        self.is_giving = true;
        read(self).inspect_err(|_| self.is_damaged = true)?;
        self.is_giving = false;
        Ok(matches!(
            mem::replace(&mut self.ahead, outer),
            Ahead::Unread
        ))
    }

    /// Passes over the value that follows this fact, if one does.
    pub(super) fn skip_value(&mut self, fact: Fact) -> Result<(), A::Error> {
        let skipped = match fact {
            Fact::Size(_) if self.is_named => self
                .next(PhantomData::<Entry<Stored<IgnoredAny>>>)?
                .map(drop),
            Fact::Size(size) => self.next(Skip::Bytes(size))?,
            _ => Some(()),
        };
        skipped.ok_or_else(|| self.damage("ends before a `value`"))
    }

    /// The patch, once it has all that the save says before the next running node.
    #[inline]
    pub(super) fn patched(&mut self) -> Result<Option<&mut Patch<'p>>, A::Error> {
        if self.is_giving || self.patch.is_none() {
            return Ok(None);
        }
        self.absorb()?;
        Ok(self.patch.as_mut())
    }

    fn absorb(&mut self) -> Result<(), A::Error> {
        while let Some(entry) = self.take_if(|it| !it.1.is_activity())? {
            self.skip_value(entry.1)?;
            self.patch.iter_mut().for_each(|it| it.absorb(entry));
        }
        Ok(())
    }

    /// Takes the next entry if it is about this node and `accept` makes something of it.
    pub(super) fn optional<T>(
        &mut self,
        site: Site,
        accept: impl Fn(Fact) -> Option<T>,
    ) -> Result<Option<T>, A::Error> {
        if let Some(patch) = self.patched()? {
            return Ok(patch.take_fact(accept));
        }
        let entry = self.peek()?.filter(|(number, _)| *number == site.number());
        let accepted = entry.and_then(|(_, fact)| accept(fact));
        if accepted.is_some() {
            self.ahead = Ahead::Unread;
        }
        Ok(accepted)
    }

    /// The same for a fact that must come next, whose name is `wanted`. A node that had no such fact before a patch is
    /// given the `fresh` one.
    pub(super) fn required<T>(
        &mut self,
        site: Site,
        (wanted, fresh): (&str, Fact),
        accept: impl Fn(Fact) -> Option<T>,
    ) -> Result<T, A::Error> {
        let accepted = self.optional(site, &accept)?;
        let accepted = accepted.or_else(|| accept(fresh).filter(|_| self.patch.is_some()));
        match accepted {
            Some(accepted) => Ok(accepted),
            None => Err(missing(
                site,
                wanted,
                self.peek()?.map(|it| (it.0, it.1.name())),
            )),
        }
    }

    pub(super) fn flag(&mut self, site: Site, wanted: Fact) -> Result<bool, A::Error> {
        let found = self.optional(site, |fact| (fact == wanted).then_some(()))?;
        Ok(found.is_some())
    }

    pub(super) fn bit(&mut self, site: Site) -> Result<bool, A::Error> {
        self.required(site, ("`yes` or `no`", Fact::No), |fact| match fact {
            Fact::Yes => Some(true),
            Fact::No => Some(false),
            _ => None,
        })
    }

    /// An abort from above makes a node forget what it was going to do, so it then has no such fact.
    pub(super) fn unless_aborted<T>(
        &mut self,
        frame: &Frame,
        accept: impl Fn(Fact) -> Option<T>,
    ) -> Result<Option<T>, A::Error> {
        self.optional(frame.site, |fact| {
            accept(fact).filter(|_| !frame.is_aborted())
        })
    }

    pub(super) fn value<T: DeserializeOwned>(&mut self, site: Site) -> Result<T, A::Error> {
        let owner = match &self.patch {
            Some(_) if self.is_giving => None,
            Some(patch) => Some(
                patch
                    .current()
                    .ok_or_else(|| site.impossible("needs a value"))?,
            ),
            None => Some(site.number()),
        };
        let is_own = |number| owner.is_none_or(|it| it == number);
        if self.is_sized
            && self
                .take_if(|it| is_own(it.0) && matches!(it.1, Fact::Size(_)))?
                .is_none()
        {
            return Err(missing(
                site,
                "`value`",
                self.peek()?.map(|it| (it.0, it.1.name())),
            ));
        }
        match self.next(PhantomData::<Entry<Stored<T>>>)? {
            Some((number, Stored::Value(value))) if is_own(number) => Ok(value),
            other => {
                self.is_damaged = true;
                Err(missing(site, "`value`", other.map(|it| (it.0, "value"))))
            }
        }
    }
}

/// Running nodes.
impl<'de, A: SeqAccess<'de>> Reader<'_, A> {
    /// The number in this tree of the node that the next entry is about.
    #[inline]
    fn next_number(&mut self) -> Result<Option<u32>, A::Error> {
        self.patched()?;
        let Some((number, _)) = self.peek()? else {
            return Ok(None);
        };
        let Some(patch) = &self.patch else {
            return Ok(Some(number));
        };
        partner(patch, number).map(Some)
    }

    /// Takes the entry that says a node is active. One that is new around the run `is_aborted` if its parent says so.
    fn activity(
        &mut self,
        site: Site,
        is_aborted: Option<bool>,
    ) -> Result<Option<Frame>, A::Error> {
        let next = self.next_number()?;
        let Some((saved, fact)) = self.peek()?.filter(|it| it.1.is_activity()) else {
            return Ok(None);
        };
        let is_new = next != Some(site.number());
        if is_new && (self.patch.is_none() || !next.is_some_and(|it| site.branch().contains(&it))) {
            return Ok(None);
        }
        let mut frame = Frame::new(
            site,
            is_aborted
                .filter(|_| is_new)
                .unwrap_or(fact == Fact::Aborting),
        );
        if !is_new {
            self.ahead = Ahead::Unread;
        }
        if let Some(patch) = &mut self.patch {
            frame.is_new = is_new;
            frame.saved = (!is_new).then_some(saved);
            patch
                .enter(site, frame.saved)
                .map_err(|Cut| site.impossible("cannot go on"))?;
        }
        Ok(Some(frame))
    }

    pub(super) fn root(&mut self, root: Site) -> Result<Option<Frame>, A::Error> {
        self.activity(root, None)
    }

    fn admit(&mut self, parent: &mut Frame, site: Site) -> Result<Option<Frame>, A::Error> {
        let child = self.activity(site, parent.aborts(site))?;
        child
            .iter()
            .try_for_each(|it| parent.admit(site, it.is_aborted()))?;
        Ok(child)
    }

    /// The root of the tree that a `Subtree` node runs.
    pub(super) fn subtree_root(&mut self, holder: &mut Frame) -> Result<Frame, A::Error> {
        let root = self.admit(holder, holder.site.inside())?;
        root.ok_or_else(|| holder.site.impossible("is running, but its tree is not"))
    }

    /// The child that the next entry is about.
    pub(super) fn next_child(&mut self, parent: Site) -> Result<Option<Site>, A::Error> {
        let number = self.next_number()?;
        let child = number.and_then(|it| parent.child_toward(it));
        Ok(child.filter(|it| self.patch.is_some() || Some(it.number()) == number))
    }

    /// The same, if that entry says that it is running or being aborted.
    pub(super) fn active_child(&mut self, parent: Site) -> Result<Option<Site>, A::Error> {
        let child = self.next_child(parent)?;
        Ok(child.filter(|_| matches!(self.ahead, Ahead::Entry((_, fact)) if fact.is_activity())))
    }

    /// The next child that is running, if any is. They come in their order, unless a patch has changed that.
    pub(super) fn any_child(&mut self, parent: &mut Frame) -> Result<Option<Frame>, A::Error> {
        let child = self.next_child(parent.site)?;
        match child.filter(|it| self.patch.is_some() || parent.last_child() < Some(it.id)) {
            Some(child) => self.admit(parent, child),
            None => Ok(None),
        }
    }

    /// Goes down through a node that can only be running because one child is.
    pub(super) fn descend(&mut self, mut parent: Frame) -> Result<Frame, A::Error> {
        if let Some(child) = self.any_child(&mut parent)? {
            parent.check()?;
            return Ok(child);
        }
        self.finish_branch(parent.site)?;
        Err(parent.site.impossible(match parent.site.node().rule {
            Rule::Leaf => "is running, but always finishes in the tick that enters it",
            _ => "is running, but none of its children is",
        }))
    }

    /// Whether a node is running by itself, between its children's runs.
    pub(super) fn is_pausing(&mut self, frame: &Frame) -> Result<bool, A::Error> {
        Ok(self.next_child(frame.site)?.is_none())
    }

    /// Ends a node whose facts and children have all been read.
    pub(super) fn close(&mut self, frame: &mut Frame) -> Result<(), A::Error> {
        self.finish_branch(frame.site)?;
        if let Some(patch) = &self.patch {
            frame.recount(frame.saved.map_or(0, |it| patch.finished_children(it)));
        }
        frame.check()
    }

    fn finish_branch(&mut self, site: Site) -> Result<(), A::Error> {
        match (self.next_number()?, self.peek()?) {
            (Some(number), Some(entry)) if site.branch().contains(&number) => {
                Err(misplaced(site, entry))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn finish(&mut self, root: Site) -> Result<(), A::Error> {
        if let Some(patch) = self.patched()? {
            patch.drop_facts();
        }
        self.peek()?
            .map_or(Ok(()), |entry| Err(misplaced(root, entry)))
    }
}

/// The number in this tree of a running node in a patched save.
fn partner<E: Error>(patch: &Patch<'_>, saved: u32) -> Result<u32, E> {
    let site = patch.partner(saved).map(Site::number);
    site.ok_or_else(|| E::custom("a running node is gone"))
}

fn missing<E: Error>(site: Site, wanted: &str, found: Option<(u32, &str)>) -> E {
    match found {
        Some((number, fact)) => site.impossible(format_args!(
            "needs {wanted}, but the next entry is `{fact}` of node {number}"
        )),
        None => E::custom(format_args!(
            "truncated saved state: it ends where {site} needs {wanted}"
        )),
    }
}

fn misplaced<E: Error>(branch: Site, (number, fact): Entry) -> E {
    let fact = fact.name();
    branch.impossible(format_args!(
        "has no place in its branch for `{fact}` of node {number}"
    ))
}
