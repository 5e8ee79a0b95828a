//! What a selector knows of the heads that it has passed.
//!
//! A save from before a head reached into an inner selector or a subtree says nothing of the gates there. They
//! are loaded as open, so that none interrupts for that, and their decorators start watching in the next tick.

use core::marker::PhantomData;

use serde::de::SeqAccess;
use serde::ser::SerializeSeq;

use super::form::Fact;
use super::frame::Frame;
use super::read::Reader;
use super::shape::{Branch, Watcher};
use super::site::Site;
use super::write::Writer;
use crate::runtime::{Marks, Notes, NotesVisitor, get_bit, set_bit};

/// The number of a tree's root among its branches.
const ROOT: u16 = 1;

/// For the children before the one that is `running`. `plan` counts the selector's branches.
pub(super) fn write_notes<S: SerializeSeq>(
    output: &mut Writer<'_, S>,
    selector: Site,
    running: u16,
    plan: Option<u32>,
    flags: &[u8],
    below: &mut impl Notes,
) -> Result<(), S::Error> {
    let target = plan.and_then(|plan| selector.branches().nth(plan.try_into().ok()?));
    if let Some(target) = target {
        let earlier = selector.children().filter(|it| it.node().end <= target.top);
        output.entry(selector, &Fact::BackTo(earlier.fold(0, |n, _| n + 1)))?;
    }
    for branch in selector.branches().take_while(|it| it.top < running) {
        let top = selector.at(branch.top);
        let is_child = top.node().parent == selector.id;
        let is_target = target.is_some_and(|it| it.top == branch.top);
        if is_target && !is_child {
            output.entry(top, &Fact::Target)?;
        }
        write_chain(output, top, branch, is_target, flags, below)?;
    }
    Ok(())
}

fn write_chain<S: SerializeSeq>(
    output: &mut Writer<'_, S>,
    top: Site,
    branch: &Branch,
    is_target: bool,
    flags: &[u8],
    below: &mut impl Notes,
) -> Result<(), S::Error> {
    let is_set = |bit: u16| get_bit(flags, bit.into());
    // A chain that ends in a `Take` has no bits. It is only noted as open while the selector goes back to it.
    let open = branch
        .watchers
        .iter()
        .take_while(|it| it.noted_bit.map_or(is_target, is_set));
    if !branch.watchers.is_empty() {
        output.entry(top, &Fact::Open(open.fold(0, |n, _| n + 1)))?;
    }
    for gate in branch
        .watchers
        .iter()
        .filter(|it| !it.watching_bit.is_none_or(is_set))
    {
        output.entry(top.at(gate.gate), &Fact::Unwatched)?;
    }
    let subtree = branch
        .subtree
        .map(|id| below.visit(id, Save(output, top.at(id).inside())));
    subtree.unwrap_or(Ok(()))
}

/// For the subtree with this root.
struct Save<'a, W>(&'a mut W, Site);

impl<S: SerializeSeq> NotesVisitor for Save<'_, Writer<'_, S>> {
    type Output = Result<(), S::Error>;

    fn visit(self, marks: &mut Marks, flags: &mut [u8], below: &mut impl Notes) -> Self::Output {
        let Self(output, root) = self;
        if marks.target == ROOT {
            output.entry(root, &Fact::Target)?;
        }
        for branch in root.branches_of_root() {
            let top = root.at(branch.top);
            let is_target = marks.target == branch.number;
            if is_target && branch.number != ROOT {
                output.entry(top, &Fact::Target)?;
            }
            write_chain(output, top, branch, is_target, flags, below)?;
        }
        Ok(())
    }
}

/// What a save says of one chain.
struct Chain {
    is_noted: bool,
    /// Whether the selector can be going back to it.
    has_opened: bool,
    /// Whether it is going back to a branch below the chain, in the subtree at its end.
    has_deep_target: bool,
}

/// Which decorators are watching follows from where the selector is.
pub(super) fn read_notes<'de, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    frame: &mut Frame,
    flags: &mut [u8],
    below: &mut impl Notes,
) -> Result<(), A::Error> {
    let selector = frame.site;
    let running = input.active_child(selector)?;
    let back_to = match input.patched()? {
        Some(patch) => running
            .and_then(|it| patch.target_of(selector, it))
            .filter(|_| !frame.is_aborted()),
        None => input.unless_aborted(frame, |fact| match fact {
            Fact::BackTo(index) => Some(index),
            _ => None,
        })?,
    };
    frame.interrupts = Some(back_to.is_some());
    let child = back_to.and_then(|index| selector.child(index));
    let (mut last_noted, mut plan) = (None, None);
    for (index, branch) in (0..).zip(selector.branches()) {
        if input
            .active_child(selector)?
            .is_some_and(|it| it.id <= branch.top)
        {
            break;
        }
        let top = selector.at(branch.top);
        let is_child = top.node().parent == selector.id;
        let is_on_way = child.is_some_and(|it| it.contains(top.id));
        let is_target = is_on_way && (is_child || read_target(input, top)?);
        let chain = read_chain(input, top, branch, is_child, flags, below)?;
        if chain.is_noted {
            last_noted = Some(top);
        }
        if is_target {
            plan = chain.has_opened.then_some(index);
        }
    }
    if back_to.is_some() && plan.is_none() {
        return Err(selector.impossible("goes back to a child whose gates have not opened"));
    }
    frame.plan = plan.unwrap_or(0);
    let Some(running) = input.next_child(selector)? else {
        return Ok(());
    };
    if let Some(top) = last_noted.filter(|top| top.id >= running.id) {
        return Err(top.impossible("is noted as `open`, but its selector has not passed it"));
    }
    watch_own_run(running, flags);
    Ok(())
}

fn read_target<'de, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    top: Site,
) -> Result<bool, A::Error> {
    let patched = input.patched()?.map(|it| it.is_target(top));
    patched.map_or_else(|| input.flag(top, Fact::Target), Ok)
}

/// How many of a chain's watching gates are open, if the save says. One that a patch has added counts as open.
fn open_gates<'de, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    top: Site,
    gates: &[Watcher],
) -> Result<Option<usize>, A::Error> {
    match input.patched()? {
        _ if gates.is_empty() => Ok(None),
        Some(patch) => Ok(Some(
            gates
                .iter()
                .take_while(|it| !patch.was_closed(top.at(it.gate)))
                .count(),
        )),
        None => input.optional(top, |fact| match fact {
            Fact::Open(count) => usize::try_from(count).ok(),
            _ => None,
        }),
    }
}

fn read_watching<'de, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    gate: Site,
) -> Result<bool, A::Error> {
    let patched = input.patched()?.map(|it| it.resume_watch(gate));
    patched.map_or_else(|| input.flag(gate, Fact::Unwatched).map(|it| !it), Ok)
}

fn read_chain<'de, A: SeqAccess<'de>>(
    input: &mut Reader<'_, A>,
    top: Site,
    branch: &Branch,
    is_child: bool,
    flags: &mut [u8],
    below: &mut impl Notes,
) -> Result<Chain, A::Error> {
    let gates = branch.watchers;
    let count = open_gates(input, top, gates)?;
    let unwritten = if is_child { 0 } else { gates.len() };
    let Some(open) = gates.get(..count.unwrap_or(unwritten)) else {
        return Err(top.impossible("has more gates `open` than its selector watches"));
    };
    for bit in open.iter().filter_map(|gate| gate.noted_bit) {
        set_bit(flags, bit.into(), true);
    }
    for gate in gates.iter().filter(|_| is_child || count.is_some()) {
        if let Some(bit) = gate.watching_bit {
            set_bit(flags, bit.into(), read_watching(input, top.at(gate.gate))?);
        }
    }
    let subtree = branch
        .subtree
        .map(|id| below.visit(id, Load(input, top.at(id).inside(), PhantomData)));
    let marks = subtree.transpose()?.unwrap_or(Marks::NONE);
    Ok(Chain {
        is_noted: count.is_some(),
        has_opened: marks.target != 0 || !gates.is_empty() && open.len() == gates.len(),
        has_deep_target: marks.is_deep,
    })
}

/// For a running branch, or a running root: its decorators with `abort = both` are watching.
pub(super) fn watch_own_run(top: Site, flags: &mut [u8]) {
    let gates = top.watchers().iter().filter(|gate| gate.own);
    for bit in gates.filter_map(|gate| gate.watching_bit) {
        set_bit(flags, bit.into(), true);
    }
}

/// For the subtree with this root.
struct Load<'a, 'de, 'p, A>(&'a mut Reader<'p, A>, Site, PhantomData<&'de ()>);

impl<'de, A: SeqAccess<'de>> NotesVisitor for Load<'_, 'de, '_, A> {
    type Output = Result<Marks, A::Error>;

    fn visit(self, marks: &mut Marks, flags: &mut [u8], below: &mut impl Notes) -> Self::Output {
        let Self(input, root, _) = self;
        if read_target(input, root)? {
            marks.target = ROOT;
        }
        for branch in root.branches_of_root() {
            let top = root.at(branch.top);
            if branch.number != ROOT && read_target(input, top)? {
                marks.target = branch.number;
            }
            let chain = read_chain(input, top, branch, false, flags, below)?;
            if marks.target == branch.number {
                marks.is_deep = branch.number != ROOT || chain.has_deep_target;
            }
        }
        Ok(*marks)
    }
}
