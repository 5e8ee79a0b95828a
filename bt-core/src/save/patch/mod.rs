//! A save of a tree that has been patched since.
//!
//! `sides` holds the two trees' nodes, and `pairing` finds which are the same. `moves` is the stricter
//! question of a plain load. A [`Patch`] then tells the reader what each saved fact is now about, and remembers
//! what became of it.

mod moves;
mod pairing;
mod sides;

pub use moves::Change;
pub use sides::{MOST_NODES, Sides, with_sides};

use super::carry_over::Carry;
use super::form::{Entry, Fact};
use super::site::Site;
use super::text::Trait;
use sides::{Index, Mark};

/// A node has no more plain facts of its run than this.
const MOST_FACTS: usize = 4;

/// Why a saved run cannot go on in the patched tree.
pub struct Cut;

pub struct Patch<'a> {
    sides: Sides<'a>,
    root: Site,
    /// The saved node that the running node at hand was, unless that is new around the run.
    current: Option<Index>,
    /// Those of its facts that have not been asked for.
    facts: [Option<Fact>; MOST_FACTS],
    /// A gate of the branch that a selector is going back to.
    target: Option<Index>,
    is_cut: bool,
}

fn index(number: u32) -> Index {
    number.try_into().unwrap_or(Index::MAX)
}

/// What was kept.
impl<'a> Patch<'a> {
    pub fn new(mut sides: Sides<'a>, root: Site) -> Self {
        pairing::pair(&mut sides);
        Self {
            sides,
            root,
            current: None,
            facts: [None; MOST_FACTS],
            target: None,
            is_cut: false,
        }
    }

    /// For a tree whose shape is the same.
    pub fn change(&self) -> Option<Change> {
        Change::find(&self.sides, self.root)
    }

    pub fn has_node(&self, saved: u32) -> bool {
        index(saved) < self.sides.old.len()
    }

    /// The node that a saved one now is.
    pub fn partner(&self, saved: u32) -> Option<Site> {
        self.root.find(self.sides.old.partner(index(saved))?.into())
    }

    /// The first entry from the saved node `from` on that stands for a saved one, and where to look for the
    /// next. There are several only for the lock of cooldowns that no longer share it.
    pub fn translate(&self, (saved, fact): Entry, from: u32) -> Option<(Entry, u32)> {
        if let Fact::Unstarted | Fact::Started | Fact::Carried | Fact::Missing = fact {
            return None;
        }
        let old = &self.sides.old;
        let text = old.get(index(saved)).text;
        if let (Fact::Locked(_), true) = (fact, text.has(Trait::IsTagged)) {
            let (source, heir) = self.heir_of_tag(index(saved), index(from))?;
            let heir = self.root.find(heir.into())?;
            return Some(((heir.at(heir.node().lock).number(), fact), source));
        }
        let site = self.partner(saved).filter(|_| from <= saved)?;
        let entry = match fact {
            Fact::Locked(_) => (site.at(site.node().lock).number(), fact),
            Fact::ResumeAt(child @ 1..) if site.node().kind == "Sequence" => (
                site.number(),
                Fact::ResumeAt(self.child_to_resume(index(saved), child, site)),
            ),
            _ => (site.number(), fact),
        };
        Some((entry, u32::MAX))
    }

    /// A lock stays with its tag. If that is gone, it goes to each cooldown that had the tag.
    fn heir_of_tag(&self, keeper: Index, from: Index) -> Option<(u32, Index)> {
        let Sides { old, new } = &self.sides;
        let tag = old.get(keeper).text.detail;
        let home = old.home(keeper);
        let new_home = home.map_or(Some(None), |it| old.partner(it).map(Some));
        if let Some(heir) = new_home.and_then(|it| new.tagged(it, tag).next()) {
            return (from <= keeper).then_some((u32::MAX, heir));
        }
        let mut sharers = old.tagged(home, tag).filter(|&it| it >= from);
        sharers.find_map(|it| Some((u32::from(it) + 1, old.partner(it)?)))
    }

    /// The same child, or else the first after it that is still there.
    fn child_to_resume(&self, sequence: Index, child: u32, site: Site) -> u32 {
        let old = &self.sides.old;
        let first = old.children(sequence).nth(child as usize);
        let rest = first.map_or(0..0, |it| it..old.get(sequence).end);
        let mut heirs = rest.filter_map(|it| site.child_toward(old.partner(it)?.into()));
        heirs.next().map_or(0, |it| site.position_of(it))
    }

    /// Notes what became of a fact of kept memory. That of a `Scope` lasts only if the run does.
    pub fn settle(&mut self, (saved, fact): Entry, is_taken: bool, is_scoped: bool) {
        let mark = match (is_taken, is_scoped) {
            (true, false) => Mark::Carried,
            (true, true) => Mark::CarriedInRun,
            _ if fact.is_blank() => return,
            _ => Mark::Lost,
        };
        self.sides.old.mark(index(saved), mark);
    }

    /// What to report of a saved node's run, or of what it kept.
    pub fn outcome<'n>(&self, saved: u32, is_of_run: bool, name: &'n str) -> Option<Carry<'n>> {
        let has = |mark| self.sides.old.has(index(saved), mark);
        if is_of_run {
            let dropped = has(Mark::LostFromRun).then_some(Carry::Dropped(name));
            return if self.is_cut {
                Some(Carry::Cut(name))
            } else {
                dropped
            };
        }
        let is_carried = has(Mark::Carried) || has(Mark::CarriedInRun) && !self.is_cut;
        Some(if is_carried && !has(Mark::Lost) {
            Carry::Carried(name)
        } else {
            Carry::Dropped(name)
        })
    }
}

/// The run.
impl Patch<'_> {
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The first node from the saved one `from` on that was running, and what it now is.
    pub fn next_to_cut(&mut self, from: u32) -> Option<(u32, Site)> {
        self.is_cut = true;
        let mut running =
            (index(from)..self.sides.old.len()).filter(|&it| self.sides.old.has(it, Mark::Running));
        running.find_map(|it| Some((it.into(), self.partner(it.into())?)))
    }

    /// Passes over an entry of a run that has been cut.
    pub fn pass_over(&mut self, entry @ (saved, fact): Entry) {
        if fact.is_activity() {
            self.sides.old.mark(index(saved), Mark::Running);
        } else if let Fact::Open(_) | Fact::Unwatched = fact {
            self.absorb(entry);
        } else if !self.sides.old.has(index(saved), Mark::Running) {
            self.settle(entry, false, true);
        }
    }

    /// Goes down to a running node, which is `saved` or else new around the run.
    pub fn enter(&mut self, site: Site, saved: Option<u32>) -> Result<(), Cut> {
        self.drop_facts();
        self.current = saved.map(index);
        let at = index(site.number());
        let Sides { old, new } = &mut self.sides;
        let mut is_sound = !new.has(at, Mark::Running) && !new.has(at, Mark::Around);
        if let Some(saved) = self.current {
            old.mark(saved, Mark::Running);
            let [before, now] = [old.get(saved).text, new.get(at).text];
            let is_tag = before.has(Trait::IsTagged) || now.has(Trait::IsTagged);
            let above = new.ancestors(at).find(|&it| new.has(it, Mark::Running));
            is_sound &= above.and_then(|it| new.partner(it)) == old.ancestors(saved).next();
            is_sound &= is_tag || before.detail == now.detail;
        }
        new.mark(
            at,
            if saved.is_some() {
                Mark::Running
            } else {
                Mark::Around
            },
        );
        is_sound.then_some(()).ok_or(Cut)
    }

    pub fn current(&self) -> Option<u32> {
        self.current.map(u32::from)
    }

    pub fn drop_facts(&mut self) {
        let facts = core::mem::take(&mut self.facts);
        if let Some(current) = self
            .current
            .filter(|_| facts.iter().flatten().any(|it| !it.is_blank()))
        {
            self.sides.old.mark(current, Mark::LostFromRun);
        }
    }

    /// Takes in an entry that comes between two running nodes.
    pub fn absorb(&mut self, entry @ (saved, fact): Entry) {
        let at = index(saved);
        match fact {
            Fact::Tried => self.mark_partner(at, Mark::Tried),
            Fact::Open(count) => self.note_chain(at, count),
            Fact::Unwatched => self.mark_partner(at, Mark::Unwatched),
            Fact::Target => self.aim_at(at),
            Fact::BackTo(child) => {
                let child = self.sides.old.children(at).nth(child as usize);
                self.aim_at(child.unwrap_or(Index::MAX));
            }
            _ => match self.facts.iter_mut().find(|it| it.is_none()) {
                Some(free) if self.current == Some(at) => *free = Some(fact),
                _ => self.settle(entry, false, true),
            },
        }
    }

    fn mark_partner(&mut self, saved: Index, mark: Mark) {
        if let Some(partner) = self.sides.old.partner(saved) {
            self.sides.new.mark(partner, mark);
        }
    }

    /// Nothing is known of the gates below the first that was closed.
    fn note_chain(&mut self, top: Index, open: u32) {
        let mut watchers = 0;
        for gate in self.sides.old.chain(top) {
            if self.sides.old.get(gate).text.has(Trait::WatchesLower) {
                self.mark_partner(gate, Mark::Noted);
                if watchers == open {
                    self.mark_partner(gate, Mark::Closed);
                }
                watchers += 1;
            }
        }
    }

    fn aim_at(&mut self, top: Index) {
        for gate in self.sides.old.chain(top) {
            self.mark_partner(gate, Mark::Target);
            self.target = self.sides.old.partner(gate).or(self.target);
        }
    }

    pub fn take_fact<T>(&mut self, accept: impl Fn(Fact) -> Option<T>) -> Option<T> {
        self.facts.iter_mut().find_map(|slot| {
            let accepted = accept((*slot)?)?;
            *slot = None;
            Some(accepted)
        })
    }

    pub fn was_closed(&self, gate: Site) -> bool {
        self.sides.new.has(index(gate.number()), Mark::Closed)
    }

    /// Whether a decorator was watching, which it then goes on to do.
    pub fn resume_watch(&mut self, gate: Site) -> bool {
        self.sides.new.mark(index(gate.number()), Mark::Watching);
        self.was_watching(gate)
    }

    fn was_watching(&self, gate: Site) -> bool {
        let has = |mark| self.sides.new.has(index(gate.number()), mark);
        has(Mark::Noted) && !has(Mark::Unwatched)
    }

    /// Whether a saved node is a decorator that was watching, and will get no `watch_stop`.
    pub fn has_lost_watch(&self, saved: u32) -> bool {
        let decorator = self
            .partner(saved)
            .filter(|it| it.node().kind == "Decorator");
        decorator.is_some_and(|it| {
            self.was_watching(it)
                && (self.is_cut || !self.sides.new.has(index(it.number()), Mark::Watching))
        })
    }

    /// It may have been wrapped since.
    pub fn was_tried(&self, child: Site) -> bool {
        child
            .branch()
            .any(|it| self.sides.new.has(index(it), Mark::Tried))
    }

    pub fn is_target(&self, top: Site) -> bool {
        let new = &self.sides.new;
        let mut chain = new.chain(index(top.number()));
        let ends_above_target =
            |it| new.is_subtree(it) && self.target.is_some_and(|at| new.below(it).contains(&at));
        chain.any(|it| new.has(it, Mark::Target) || ends_above_target(it))
    }

    /// The child that a selector goes back to, if that comes before the one that is `running`.
    pub fn target_of(&self, selector: Site, running: Site) -> Option<u32> {
        let child = selector.child_toward(self.target?.into())?;
        (child.id < running.id).then(|| selector.position_of(child))
    }

    /// Whether the saved node had kept memory.
    pub fn kept_any(&self, saved: u32) -> bool {
        self.sides.old.get(index(saved)).text.has(Trait::Keeps)
    }

    /// How many children of a saved node were not running.
    pub fn finished_children(&self, saved: u32) -> u32 {
        let old = &self.sides.old;
        let children = old.children(index(saved));
        children.fold(0, |count, it| {
            count + u32::from(!old.has(it, Mark::Running))
        })
    }
}
