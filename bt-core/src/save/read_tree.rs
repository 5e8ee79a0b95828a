//! Loads run memory. It follows the running nodes down from an idle tree, and enters each as a tick would.

use serde::de::SeqAccess;

use super::frame::Frame;
use super::notes::watch_own_run;
use super::read::Reader;
use super::read_kept::KeptMemory;
use super::read_run::RunningNode;
use super::read_slot::Loading;
use super::saved::Saved;
use super::shape::{ABOVE, Rule};
use super::site::Site;
use super::slot::{Piece, Pieces, Role};
use crate::runtime::{Notes, Start};

/// For a root that is running. `flags` and `below` are the tree's notes of heads.
pub fn read_run<'de, T: Saved, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    root: Frame,
    kept: &mut T::Kept,
    run: &mut T::Run,
    flags: &mut [u8],
    below: &mut impl Notes,
) -> Result<(), A::Error> {
    if T::start(kept) == Start::Unstarted {
        if input.patch.is_none() {
            let problem = "is running, but its tree is `unstarted`";
            return Err(root.site.impossible(problem));
        }
        T::set_start(kept, Start::Carried);
    }
    watch_own_run(root.site, flags);
    let mut walk = Walk::<T, _> {
        kept,
        run,
        flags,
        below,
    };
    walk.branch(input, root)
}

struct Walk<'a, T: Saved, N> {
    kept: &'a mut T::Kept,
    run: &'a mut T::Run,
    flags: &'a mut [u8],
    below: &'a mut N,
}

impl<T: Saved, N: Notes> Walk<'_, T, N> {
    fn branch<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
        top: Frame,
    ) -> Result<(), A::Error> {
        // A loop in place of calls keeps the stack short.
        let mut frame = top;
        while has_nothing_to_load(frame.site) {
            frame = input.descend(frame)?;
        }
        self.node(input, &mut frame)?;
        if top.site.begins_thread() && top.is_aborted() {
            T::set_reason(self.run, top.site.id, ABOVE);
        }
        Ok(())
    }

    fn node<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
        frame: &mut Frame,
    ) -> Result<(), A::Error> {
        let site = frame.site;
        let node = site.node();
        let pieces = site.pieces();
        self.load(input, frame, pieces.clone(), is_checked)?;
        let has_memory = !node.run.closes_early || input.is_pausing(frame)?;
        if has_memory {
            T::enter(input, site, self.run)?;
            self.load(input, frame, pieces.clone(), is_blank)?;
        }
        if has_memory && node.run.closes_early {
            return input.close(frame);
        }
        if site.is_scope() {
            KeptMemory::<T>::of_scope(site, self.kept, self.run).read(input)?;
        }
        RunningNode { input, frame }.plan(self.flags, self.below)?;
        let mut may_have_more = site.children().next().is_some();
        while may_have_more {
            let Some(child) = input.any_child(frame)? else {
                break;
            };
            self.branch(input, child)?;
            may_have_more = node.rule.overlaps();
        }
        input.close(frame)?;
        if let Rule::Parallel { .. } = node.rule {
            self.load(input, frame, pieces, |it| it.role().is_tally())?;
        }
        if let Some((thread, reason)) = frame.plan().and_then(|it| node.run.reason(it)) {
            T::set_reason(self.run, thread, reason);
        }
        Ok(())
    }

    fn load<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
        frame: &mut Frame,
        pieces: Pieces,
        is_wanted: impl Fn(&Piece) -> bool,
    ) -> Result<(), A::Error> {
        for piece in pieces.filter(is_wanted) {
            let frame = Some(&mut *frame);
            let at = &mut Loading {
                input,
                piece,
                frame,
            };
            T::load_slot(at, self.kept, Some(self.run))?;
        }
        Ok(())
    }
}

/// Whether the node can only be running because one child is, or cannot be at all.
#[inline]
fn has_nothing_to_load(site: Site) -> bool {
    let has_memory = || site.is_scope() || site.pieces().next().is_some();
    site.node().run.thread.is_none() || matches!(site.node().rule, Rule::Passes) && !has_memory()
}

/// Whether it is run memory that its node's entry leaves blank, and that has facts of its own.
#[inline]
fn is_blank(piece: &Piece) -> bool {
    let role = piece.role();
    !(piece.is_kept() || role.is_value() || role == Role::SubtreeParams || role.is_tally())
}

/// Whether it is kept memory that has to agree with its node's run.
#[inline]
fn is_checked(piece: &Piece) -> bool {
    use Role::{Finished, Lock, Node, ResumeAt, Trigger};
    let can_differ = matches!(piece.role(), Node | Lock | Trigger | ResumeAt | Finished);
    can_differ && piece.is_kept() && !piece.slot.is_shared
}
