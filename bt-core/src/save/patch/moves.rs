//! Whether a patch that kept a tree's shape also kept each node in its place.

use core::fmt;

use super::sides::{Index, Sides};
use crate::save::format2::NameKind;
use crate::save::site::Site;

/// Why a saved node is not the one that is now in its place.
#[derive(Clone, Copy)]
pub enum Change {
    Moved { from: Index, to: Site },
    Replaced(Site),
}

impl Change {
    /// For trees that have been paired. A node that was not is taken to have been edited where it stands.
    pub(super) fn find(Sides { old, new }: &Sides<'_>, root: Site) -> Option<Self> {
        let pairs = (0..old.len()).filter_map(|at| Some((at, old.partner(at)?)));
        let mut moves = pairs.filter(|(from, to)| from != to);
        // A label is the clearest thing to blame.
        let labelled = moves.clone().find(|it| new.get(it.1).text.label != 0);
        if let Some((from, to)) = labelled.or_else(|| moves.next()) {
            return Some(Self::Moved {
                from,
                to: root.find(to.into())?,
            });
        }
        let replaced = (0..old.len())
            .filter(|&at| old.partner(at).is_none())
            .find(|&at| {
                let [old, new] = [old, new].map(|it| it.get(at));
                old.is_rival_of(&new) || old.is_subtree() && old.text.untuned != new.text.untuned
            });
        Some(Self::Replaced(root.find(replaced?.into())?))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Moved { to: site, .. } | Self::Replaced(site)) = *self;
        let name = site.name(NameKind::Label).unwrap_or(site.node().title);
        match self {
            Self::Moved { from, .. } => write!(f, "`{name}` has moved from node {from} to {site}"),
            Self::Replaced(_) => write!(f, "`{name}` has replaced another as {site}"),
        }
    }
}
