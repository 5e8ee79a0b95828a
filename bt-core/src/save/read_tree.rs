//! Loads run memory. It follows the running nodes down from an idle tree, and enters each as a tick would.

use serde::de::SeqAccess;

use super::frame::Frame;
use super::notes::watch_own_run;
use super::read::Reader;
use super::read_slot::Loading;
use super::saved::Saved;
use super::shape::{ABOVE, Rule};
use super::slot::{Piece, Role};
use crate::runtime::{Notes, Start};

impl<'de, A: SeqAccess<'de>> Reader<'_, A> {
    /// For a root that is running. `flags` and `below` are the tree's notes of heads.
    pub fn run<T: Saved>(
        &mut self,
        root: Frame,
        kept: &mut T::Kept,
        run: &mut T::Run,
        flags: &mut [u8],
        below: &mut impl Notes,
    ) -> Result<(), A::Error> {
        if T::start(kept) == Start::Unstarted {
            if self.patch.is_none() {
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
        walk.branch(self, root)
    }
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
        while has_nothing_to_load(&frame) {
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
        self.load(input, frame, site.kept().filter(is_checked))?;
        let has_memory = !node.run.closes_early || input.is_pausing(frame)?;
        if has_memory {
            T::enter(input, site, self.run)?;
            let is_blank =
                |it: Role| !(it.is_value() || it == Role::SubtreeParams || it.is_tally());
            self.load(
                input,
                frame,
                site.run_memory().filter(|it| is_blank(it.role())),
            )?;
        }
        if has_memory && node.run.closes_early {
            return input.close(frame);
        }
        if site.is_scope() {
            let mut load = |input: &mut _, piece| {
                let at = &mut Loading { piece, frame: None };
                T::load_slot(input, at, self.kept, Some(self.run))
            };
            input.pieces(site, Some(site.id), &mut load)?;
        }
        input.plan(frame, self.flags, self.below)?;
        while let Some(child) = input.any_child(frame)? {
            self.branch(input, child)?;
            if !node.rule.overlaps() {
                break;
            }
        }
        input.close(frame)?;
        self.load(
            input,
            frame,
            site.run_memory().filter(|it| it.role().is_tally()),
        )?;
        if let Some((thread, reason)) = frame.plan().and_then(|it| node.run.reason(it)) {
            T::set_reason(self.run, thread, reason);
        }
        Ok(())
    }

    fn load<'de, A: SeqAccess<'de>>(
        &mut self,
        input: &mut Reader<'_, A>,
        frame: &mut Frame,
        mut pieces: impl Iterator<Item = Piece>,
    ) -> Result<(), A::Error> {
        pieces.try_for_each(|piece| {
            let frame = Some(&mut *frame);
            T::load_slot(
                input,
                &mut Loading { piece, frame },
                self.kept,
                Some(self.run),
            )
        })
    }
}

/// Whether the node can only be running because one child is, or cannot be at all.
fn has_nothing_to_load(Frame { site, .. }: &Frame) -> bool {
    site.node().run.thread.is_none()
        || matches!(site.node().rule, Rule::Passes) && !site.has_memory()
}

/// Whether such kept memory has to agree with its node's run.
fn is_checked(piece: &Piece) -> bool {
    use Role::{Finished, Lock, Node, ResumeAt, Trigger};
    matches!(piece.role(), Node | Lock | Trigger | ResumeAt | Finished) && !piece.slot.is_shared
}
