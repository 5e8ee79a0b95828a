//! `Sequence`.

use crate::lower::prelude::*;

/// With `resume`, a kept index always names the child that runs, or that ran last.
pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, resume: bool, exits: Exits) -> Sleep<'t> {
    let children = cx.children(id);
    let position = resume.then(|| cx.kept_slot(id, Role::ResumeAt(quantity::children(cx, id))));
    let entries = position.map(|it| cx.switch_on_index(Read(it), children.len()));
    for (index, &child) in children.iter().enumerate() {
        labels!(cx => enter, success);
        cx.place(entries.as_ref().map_or(enter, |it| it[index]));
        lower_node(cx, child, Exits { success, ..exits });
        cx.place(success);
        if let Some(position) = position {
            cx.store(position, (index + 1) % children.len());
        }
    }
    cx.jump(exits.success);
    Sleep::Below
}
