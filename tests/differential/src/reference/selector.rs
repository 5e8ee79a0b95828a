//! The plain `Selector`, and `abort = lower`.

use bt_core::prelude::*;

use super::memory::Then;
use super::{Index, Tick};
use crate::tree::Gate;
use crate::world::World;

impl Tick<'_> {
    pub(super) fn selector(&mut self, node: Index, world: &mut World) -> Status {
        let running = self.run(node).position;
        if self.spares(node) {
            return self.select_from(node, running, world);
        }
        match self.find_interrupter(node, running, world) {
            Some((earlier, gate)) => self.abort_children(node, gate, Then::GoBack(earlier), world),
            None => self.select_from(node, running, world),
        }
    }

    pub(super) fn go_back(&mut self, node: Index, position: usize, world: &mut World) -> Status {
        self.stop_watchers(node, Some(position), world);
        self.select_from(node, position, world)
    }

    fn select_from(&mut self, node: Index, start: usize, world: &mut World) -> Status {
        let children = self.shape.children(node);
        for (position, &child) in children.iter().enumerate().skip(start) {
            self.run(node).position = position;
            match self.tick(child, world) {
                Status::Failure if position + 1 < children.len() => self.move_past(child, world),
                status => return status,
            }
        }
        unreachable!("the last child returns")
    }

    /// The gates of a child's head that have `abort = lower` or `both`, and are noted.
    pub(super) fn watchers(&self, child: Index) -> Vec<Index> {
        let mut head = self.shape.chain(child);
        head.retain(|&gate| self.as_gate(gate).1.lower && Some(gate) != self.watching_take(child));
        head
    }

    /// A `Take(abort = lower)` that ends a child's head. It needs no note: being open is enough.
    pub(super) fn watching_take(&self, child: Index) -> Option<Index> {
        let last = self.shape.chain(child).pop()?;
        let (gate, watch) = self.as_gate(last);
        (watch.lower && matches!(gate, Gate::Take { .. })).then_some(last)
    }

    fn move_past(&mut self, child: Index, world: &mut World) {
        for gate in self.watchers(child) {
            self.start_watching(gate, world);
        }
        for gate in self.watchers(child) {
            let shut_out_child = std::mem::take(&mut self.memory(gate).watcher.shut_out_child);
            self.memory(gate).watcher.noted_open = !shut_out_child && self.is_open(gate, world);
        }
    }

    /// The first child before `end` that takes over, and the first of its gates that has opened.
    pub(super) fn find_interrupter(
        &mut self,
        node: Index,
        end: usize,
        world: &mut World,
    ) -> Option<(usize, Index)> {
        self.shape.children(node)[..end]
            .iter()
            .enumerate()
            .find_map(|(position, &child)| {
                for gate in self.watchers(child) {
                    self.watch_tick(gate, world);
                }
                let mut opened = None;
                for gate in self.watchers(child) {
                    let open = self.is_open(gate, world);
                    let was_open =
                        std::mem::replace(&mut self.memory(gate).watcher.noted_open, open);
                    opened = opened.or((open && !was_open).then_some(gate));
                }
                let gate = self.watching_take(child).or(opened)?;
                self.first_closed_gate(child, world)
                    .is_none()
                    .then_some((position, gate))
            })
    }

    /// Stops the watchers when the selector ends, or when it goes `back_to` a child.
    pub(super) fn stop_watchers(&mut self, node: Index, back_to: Option<usize>, world: &mut World) {
        let children = self.shape.children(node).iter().enumerate();
        for (position, &child) in children.skip(back_to.unwrap_or(0)).rev() {
            for gate in self.watchers(child).into_iter().rev() {
                let goes_on_watching = back_to == Some(position) && self.as_gate(gate).1.own;
                if !goes_on_watching {
                    self.stop_watching(gate, world);
                }
            }
        }
    }
}
