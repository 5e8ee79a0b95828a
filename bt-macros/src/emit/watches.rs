//! The part of `describe()` that says what watching gates wait for.

use super::prelude::*;

fn branches<'a>(program: &'a Program<'a>, thread: ThreadId) -> impl Iterator<Item = &'a Branch> {
    (program.branches.iter()).filter(move |it| program[it.owner].thread == thread)
}

/// The leaves from and up to which a branch is watched.
fn later_leaves(program: &Program<'_>, branch: &Branch) -> [Literal; 2] {
    let [from, end] = [branch.top, branch.owner].map(|it| program[it].end);
    let is_at_root = branch.owner == NodeId::ROOT;
    [from, if is_at_root { u16::MAX.into() } else { end }].map(number)
}

fn note(program: &Program<'_>, branch: &Branch, watcher: &Watcher) -> Code {
    let is_take = |it: &Watcher| program.slot(it.gate, is!(Held)).is_some();
    let flag = watcher.was_open.and_then(|it| flags::bit(program, it));
    let note = match (flag, watcher.bit_in_parent.map(number)) {
        _ if is_take(watcher) => return quote!(__bt::Note::Take),
        _ if branch.watchers.iter().any(is_take) => return quote!(__bt::Note::AboveTake),
        (Some(bit), _) => quote!(__Flag(#bit)),
        (None, Some(bit)) => quote!(__bt::Note::InParent(#bit)),
        (None, None) => quote!(__bt::Note::Closed),
    };
    match (branch.notes).and_then(|it| types::subtree_as(program, it, "Memory")) {
        Some(subtree) => quote!(if #subtree::ENDS_IN_TAKE { __bt::Note::AboveTake } else { #note }),
        None => note,
    }
}

/// A constant: the run time's `Watch`es of a thread, if it has any.
fn table(program: &Program<'_>, thread: ThreadId) -> Option<Code> {
    let rows = branches(program, thread).map(|branch| {
        let [from, end] = later_leaves(program, branch);
        let gates = branch.watchers.iter().map(|it| it.gate);
        let notes = branch.watchers.iter().map(|it| note(program, branch, it));
        quote!(#((#gates, #from, #end, #notes),)*)
    });
    if_any(rows.collect()).map(|rows| quote!(&[#rows]))
}

/// That of the root's thread is also read while the tree is not running.
pub fn root_table(program: &Program<'_>) -> Option<Code> {
    let table = table(program, ThreadId::ROOT)?;
    Some(quote!(const __WATCHES: &'static [__bt::Watch] = #table;))
}

/// What a tree that is running has of a subtree's notes.
pub fn subtree_notes(program: &Program<'_>, subtree: NodeId) -> Code {
    let mut slots = program.branches.iter().filter_map(|it| it.notes);
    let slot = slots.find(|&it| program[it].node == subtree);
    slot.map_or(quote!(__bt::Notes::NONE), |it| notes::place(program, it))
}

fn report_subtree(program: &Program<'_>, slot: SlotId, notes: &Code) -> Code {
    let id = program[slot].node;
    let subtree = types::subtree_as(program, slot, "Inspect");
    quote!(#subtree::report_notes(#notes, &mut report.subtree(#id));)
}

/// Statements for a thread that is suspended at `leaf`.
pub fn of_thread(program: &Program<'_>, thread: ThreadId) -> Code {
    let flags = (program.layout.flags > 0).then(|| quote!(&run.flags.0));
    let flags = flags.unwrap_or(quote!(&[]));
    let own = table(program, thread).map(|table| {
        if thread == ThreadId::ROOT {
            quote!(report.watches(Self::__WATCHES, leaf, #flags, notes);)
        } else {
            quote!(report.watches(const { #table }, leaf, #flags, ());)
        }
    });
    let in_subtrees = branches(program, thread).filter_map(|branch| {
        let slot = (branch.notes).filter(|&it| program[it].lifetime != Lifetime::InParent)?;
        let id = program[slot].node;
        let [from, end] = later_leaves(program, branch);
        let report = report_subtree(program, slot, &notes::place(program, slot));
        Some(quote!(if let (#from..#end, false) = (leaf, report.is_aborting(#id)) { #report }))
    });
    quote!(#own #(#in_subtrees)*)
}

/// `Inspect::report_notes`.
pub fn of_root_head(program: &Program<'_>) -> Code {
    let own = notes::has_own_watchers(program)
        .then(|| quote!(report.root_watches(Self::__WATCHES, &notes.flags.0, notes);));
    let slots = notes::below_root(program).into_iter();
    let in_subtrees = slots.map(|it| report_subtree(program, it, &notes::in_notes(program, it)));
    quote!(#own #(#in_subtrees)*)
}
