//! What can be saved: trees with `#[bt(serde)]`, and the values that users store in them.

use serde::Serialize;
use serde::de::{DeserializeOwned, SeqAccess};
use serde::ser::SerializeSeq;

use super::frame::Frame;
use super::read::Reader;
use super::read_kept::read_kept;
use super::read_slot::Loading;
use super::shape::Shape;
use super::site::Site;
use super::write::Writer;
use super::write_slot::Saving;
use super::write_tree::write_kept;
use crate::runtime::{Memory, Moment, Root, Start};

/// A tree that has `#[bt(serde)]`, with or without parameters.
// The macro gives the methods that have no body, and `start` and `set_start` if the tree has anything to start.
#[diagnostic::on_unimplemented(
    message = "the subtree `{Self}` cannot be saved",
    label = "add `#[bt(serde)]` to the declaration of this tree"
)]
pub trait SavableSubtree: Memory + Sized {
    #[doc(hidden)]
    const SHAPE: &'static Shape;

    #[doc(hidden)]
    fn start(_kept: &Self::Kept) -> Start {
        Start::Started
    }

    #[doc(hidden)]
    fn set_start(_kept: &mut Self::Kept, _start: Start) {}

    /// The leaf and the reason of the thread with this top.
    #[doc(hidden)]
    fn thread(run: &Self::Run, top: u16) -> (u16, u32);

    #[doc(hidden)]
    fn set_reason(run: &mut Self::Run, top: u16, reason: u32);

    /// There is a `run` if the slot may be in it.
    #[doc(hidden)]
    fn save_slot<S: SerializeSeq>(
        at: &mut Saving<'_, '_, S>,
        kept: &Self::Kept,
        run: Option<&Self::Run>,
    ) -> Result<(), S::Error>;

    #[doc(hidden)]
    fn load_slot<'de, A: SeqAccess<'de>>(
        at: &mut Loading<'_, '_, A>,
        kept: &mut Self::Kept,
        run: Option<&mut Self::Run>,
    ) -> Result<(), A::Error>;

    /// Loads a node's value or parameters, opens its scope with the rest blank, and sets its state.
    #[doc(hidden)]
    fn enter<'de, A: SeqAccess<'de>>(
        input: &mut Reader<'_, A>,
        site: Site,
        run: &mut Self::Run,
    ) -> Result<(), A::Error>;

    /// `site` is the `Subtree` node that runs the tree.
    #[doc(hidden)]
    fn save_params<S: SerializeSeq>(
        params: &Self::Params,
        output: &mut Writer<'_, S>,
        site: Site,
    ) -> Result<(), S::Error>;

    #[doc(hidden)]
    fn load_params<'de, A: SeqAccess<'de>>(
        input: &mut Reader<'_, A>,
        site: Site,
    ) -> Result<Self::Params, A::Error>;

    /// Calls [`write_run`](super::write_tree::write_run) with the tree's notes.
    #[doc(hidden)]
    fn save_run<S: SerializeSeq>(
        output: &mut Writer<'_, S>,
        root: (Site, Moment),
        kept: &Self::Kept,
        run: &Self::Run,
    ) -> Result<(), S::Error>;

    /// The same for [`read_run`](super::read_tree::read_run).
    #[doc(hidden)]
    fn load_run<'de, A: SeqAccess<'de>>(
        input: &mut Reader<'_, A>,
        root: Frame,
        kept: &mut Self::Kept,
        run: &mut Self::Run,
    ) -> Result<(), A::Error>;

    // These are for the slots that a parent has for the tree.

    #[doc(hidden)]
    fn save_kept<S: SerializeSeq>(
        kept: &Self::Kept,
        at: &mut Saving<'_, '_, S>,
    ) -> Result<(), S::Error> {
        write_kept::<Self, S>(at.output, at.piece.site.inside(), kept)
    }

    #[doc(hidden)]
    fn load_kept<'de, A: SeqAccess<'de>>(
        kept: &mut Self::Kept,
        at: &mut Loading<'_, '_, A>,
    ) -> Result<(), A::Error> {
        read_kept::<Self, A>(at.input, at.piece.site.inside(), kept)
    }

    #[doc(hidden)]
    fn save_subtree<S: SerializeSeq>(
        run: &Self::Run,
        at: &mut Saving<'_, '_, S>,
        kept: &Self::Kept,
    ) -> Result<(), S::Error> {
        Self::save_run(at.output, (at.piece.site.inside(), at.run.now), kept, run)
    }

    #[doc(hidden)]
    fn load_subtree<'de, A: SeqAccess<'de>>(
        run: &mut Self::Run,
        at: &mut Loading<'_, '_, A>,
        kept: &mut Self::Kept,
    ) -> Result<(), A::Error> {
        let root = at
            .frame
            .as_mut()
            .map(|it| at.input.subtree_root(it))
            .transpose()?;
        root.map_or(Ok(()), |root| Self::load_run(at.input, root, kept, run))
    }
}

/// A tree that has `#[bt(serde)]` and no parameters, which is what
/// [`carry_over`](crate::carry_over) can load.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree that can be loaded",
    label = "this needs a tree with `#[bt(serde)]` and no `param`"
)]
pub trait SavableTree: SavableSubtree + Root + Default {}

#[diagnostic::do_not_recommend]
impl<T: SavableSubtree + Root + Default> SavableTree for T {}

/// The run time saves a root in the same way.
pub use SavableSubtree as Saved;

/// A variable, a parameter or a node that can be saved with its tree.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved with its tree",
    label = "this type needs `Serialize` and `Deserialize`, and cannot borrow",
    note = "a tree with `#[bt(serde)]` saves its variables, its parameters and the nodes that you wrote"
)]
pub trait Savable: Sized {
    #[doc(hidden)]
    fn save<S: SerializeSeq>(&self, output: &mut Writer<'_, S>, site: Site)
    -> Result<(), S::Error>;

    #[doc(hidden)]
    fn load<'de, A: SeqAccess<'de>>(
        input: &mut Reader<'_, A>,
        site: Site,
    ) -> Result<Self, A::Error>;

    /// For what a `Take` holds, or a kept node.
    #[doc(hidden)]
    fn save_option<S: SerializeSeq>(
        option: &Option<Self>,
        at: &mut Saving<'_, '_, S>,
    ) -> Result<(), S::Error> {
        at.option(option.is_some())?;
        option
            .iter()
            .try_for_each(|it| it.save(at.output, at.piece.site))
    }

    #[doc(hidden)]
    fn load_option<'de, A: SeqAccess<'de>>(
        option: &mut Option<Self>,
        at: &mut Loading<'_, '_, A>,
    ) -> Result<(), A::Error> {
        if at.option(option.is_some())? {
            *option = Some(Self::load(at.input, at.piece.site)?);
        }
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Savable for T {
    fn save<S: SerializeSeq>(
        &self,
        output: &mut Writer<'_, S>,
        site: Site,
    ) -> Result<(), S::Error> {
        output.value(site, self)
    }

    fn load<'de, A: SeqAccess<'de>>(
        input: &mut Reader<'_, A>,
        site: Site,
    ) -> Result<Self, A::Error> {
        input.value(site)
    }
}
