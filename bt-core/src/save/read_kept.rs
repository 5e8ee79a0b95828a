//! Reads kept memory, which starts blank.
//!
//! A save of this very tree has a fact for each piece, in their order. Any other fact is *given*: it is
//! taken by the piece that it is about, if there is one.

use serde::de::SeqAccess;

use super::form::{Entry, Fact};
use super::read::Reader;
use super::read_slot::Loading;
use super::saved::Saved;
use super::site::Site;
use super::slot::{Piece, Role, values_first};
use crate::runtime::Start;

/// That of a tree, with its subtrees'.
pub(super) fn read_kept<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Site,
    kept: &mut T::Kept,
) -> Result<(), A::Error> {
    let is_whole = !input.is_giving && input.patch.is_none();
    let start = if is_whole {
        start(input, root)?
    } else {
        Start::Unstarted
    };
    if start == Start::Carried && !input.is_sized {
        return carried_in_format_2::<T, A>(input, root, kept);
    }
    if is_whole && start == Start::Unstarted {
        return Ok(());
    }
    let mut memory = KeptMemory::<T>::of_tree(root, kept);
    let is_complete = memory.read(input)?;
    if is_whole || memory.has_any {
        T::set_start(kept, if is_complete { start } else { Start::Carried });
    }
    Ok(())
}

fn start<'de, A: SeqAccess<'de>>(input: &mut Reader<'_, A>, root: Site) -> Result<Start, A::Error> {
    if !root.shape.tables.is_unstarted_at_first {
        return Ok(Start::Started);
    }
    input.required(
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

/// Says whether the node keeps such a thing.
pub(super) fn give_to<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Site,
    kept: &mut T::Kept,
    entry: Entry,
) -> Result<bool, A::Error> {
    input.give(entry, |input| read_kept::<T, A>(input, root, kept))
}

/// There a service's timer also says that it has been entered.
pub(super) fn give_as_in_format_2<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Site,
    kept: &mut T::Kept,
    entry @ (number, fact): Entry,
) -> Result<bool, A::Error> {
    if Role::Interval.takes(fact)
        && root
            .find(number)
            .is_some_and(|it| it.node().kind == "Service")
    {
        give_to::<T, A>(input, root, kept, (number, Fact::Yes))?;
    }
    give_to::<T, A>(input, root, kept, entry)
}

/// The entries between `carried` and `no`.
fn carried_in_format_2<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Site,
    kept: &mut T::Kept,
) -> Result<(), A::Error> {
    while let Some(entry @ (number, fact)) = input.take_if(|it| it.1.can_be_carried())? {
        if !give_as_in_format_2::<T, A>(input, root, kept, entry)? {
            let fact = fact.name();
            return Err(root.impossible(format_args!("cannot carry `{fact}` of node {number}")));
        }
    }
    input.required(root, ("`no`", Fact::No), |fact| {
        (fact == Fact::No).then_some(())
    })
}

/// The pieces that a tree keeps, or a `Scope` in it.
pub(super) struct KeptMemory<'a, T: Saved> {
    top: Site,
    scope: Option<u16>,
    kept: &'a mut T::Kept,
    /// A `Scope` has its pieces there.
    run: Option<&'a mut T::Run>,
    /// Whether any has been loaded.
    has_any: bool,
}

impl<'a, T: Saved> KeptMemory<'a, T> {
    fn of_tree(root: Site, kept: &'a mut T::Kept) -> Self {
        Self {
            top: root,
            scope: None,
            kept,
            run: None,
            has_any: false,
        }
    }

    pub fn of_scope(scope: Site, kept: &'a mut T::Kept, run: &'a mut T::Run) -> Self {
        Self {
            scope: Some(scope.id),
            run: Some(run),
            ..Self::of_tree(scope, kept)
        }
    }

    /// Gives whether it is known that the next tick has nothing to add.
    pub fn read<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
    ) -> Result<bool, A::Error> {
        if input.is_giving {
            self.take_given(input)?;
        } else if input.patch.is_some() {
            self.give_all(input)?;
        } else {
            return self.in_order(input);
        }
        Ok(false)
    }

    fn in_order<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
    ) -> Result<bool, A::Error> {
        let is_sized = input.is_sized;
        let scope = self.scope;
        let owner = move |it: &Piece| {
            if is_sized {
                it.slot.owner
            } else {
                it.slot.scope
            }
        };
        let held = self
            .top
            .pieces_below()
            .filter(move |it| it.is_kept() && owner(it) == scope);
        match scope {
            Some(_) => self.each(input, values_first(held)),
            None => self.each(input, held),
        }
    }

    fn each<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
        pieces: impl Iterator<Item = Piece>,
    ) -> Result<bool, A::Error> {
        let mut is_complete = true;
        for piece in pieces {
            let mut has = |fact| Ok(input.is_sized && input.flag(piece.site, fact)?);
            let (is_there, needs_start) = match piece.role() {
                Role::Node => has(Fact::Missing).map(|it| (!it, it))?,
                Role::Trigger => has(Fact::LocksAtStart).map(|it| (it, it))?,
                _ => (true, false),
            };
            is_complete &= !needs_start;
            if is_there {
                self.load(input, piece)?;
            }
        }
        Ok(is_complete)
    }

    /// Gives each entry before the next running node to the node that it is now about.
    fn give_all<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
    ) -> Result<(), A::Error> {
        while let Some(saved) = input.take_if(|it| !it.1.is_activity())? {
            let mut is_taken = false;
            let mut from = 0;
            while let Some((entry, next)) = input
                .patch
                .as_ref()
                .and_then(|it| it.translate(saved, from))
            {
                is_taken |= input.give(entry, |input| self.take_given(input))?;
                from = next;
            }
            if !is_taken {
                input.skip_value(saved.1)?;
            }
            if let Some(patch) = &mut input.patch {
                patch.settle(saved, is_taken, self.scope.is_some());
            }
        }
        Ok(())
    }

    fn take_given<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
    ) -> Result<(), A::Error> {
        let Some((site, fact)) = input
            .peek()?
            .and_then(|it| Some((self.top.locate(it.0)?, it.1)))
        else {
            return Ok(());
        };
        let Some(piece) = site.kept().find(|it| it.takes(self.scope, fact)) else {
            return Ok(());
        };
        if piece.role() == Role::Trigger {
            input.flag(site, fact)?;
        }
        self.load(input, piece)
    }

    #[inline]
    fn load<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
        piece: Piece,
    ) -> Result<(), A::Error> {
        self.has_any = true;
        let at = &mut Loading {
            input,
            piece,
            frame: None,
        };
        T::load_slot(at, self.kept, self.run.as_deref_mut())
    }
}
