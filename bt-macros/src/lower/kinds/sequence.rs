//! `Sequence`.

use crate::lower::prelude::*;

/// With `resume`, a kept index always names the child that runs, or that ran last.
pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, resume: bool, exits: Exits) -> Sleep<'t> {
    let children = cx.children(id);
    let position = resume.then(|| cx.kept_slot(id, Role::ResumeAt(quantity::children(cx, id))));
    matching::by_index(cx, id, position.map_or(0.into(), Read), |cx, index| {
        labels!(cx => success);
        lower_node(cx, children[index], Exits { success, ..exits });
        cx.place(success);
        if let Some(position) = position {
            cx.store(position, (index + 1) % children.len());
        }
    });
    cx.jump(exits.success);
    Sleep::Below
}
