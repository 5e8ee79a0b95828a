//! Writes a list: that of the entries, or that of their titles.

use postcard::ser_flavors::Size;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::form::{Fact, Stored};
use super::format2::NameKind;
use super::site::Site;
use super::slot::Role;
use super::titles::Title;
use crate::runtime::Moment;

pub struct Writer<'a, S> {
    /// `None` to only count.
    list: Option<&'a mut S>,
    count: usize,
    root: Site,
    /// The present, for kept timers.
    pub(super) now: Moment,
    what: List,
    last_titled: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Entries,
    Titles,
}

/// Binary formats put a list's length first, so `write` is called twice, and the first time only counts.
pub(super) fn list<S: Serializer>(
    serializer: S,
    (what, root, now): (List, Site, Moment),
    write: impl Fn(&mut Writer<'_, S::SerializeSeq>) -> Result<(), S::Error>,
) -> Result<S::Ok, S::Error> {
    let count = |list: Option<&mut S::SerializeSeq>| {
        let mut output = Writer {
            list,
            count: 0,
            what,
            root,
            now,
            last_titled: None,
        };
        write(&mut output).map(|()| output.count)
    };
    let mut list = serializer.serialize_seq(Some(count(None)?))?;
    count(Some(&mut list))?;
    list.end()
}

impl<S: SerializeSeq> Writer<'_, S> {
    fn element(&mut self, element: &impl Serialize) -> Result<(), S::Error> {
        self.count += 1;
        let list = self.list.as_mut();
        list.map_or(Ok(()), |list| list.serialize_element(element))
    }

    pub(super) fn entry(&mut self, site: Site, fact: &Fact) -> Result<(), S::Error> {
        match self.what {
            List::Entries => self.element(&(site.number(), fact)),
            List::Titles => self.title(site, *fact),
        }
    }

    /// A node has one title for what it keeps, if that is anything or it has a name, and one for its run.
    fn title(&mut self, site: Site, fact: Fact) -> Result<(), S::Error> {
        let is_of_run = fact.is_activity();
        let is_kept = site
            .kept()
            .any(|it| it.role() != Role::SubtreeKept && it.role().takes(fact));
        let name = |kind| Some((kind, site.name(kind)?));
        let names = [
            name(NameKind::Label),
            name(NameKind::Tag).filter(|_| !is_of_run),
        ];
        let is_named = names.iter().any(Option::is_some);
        let is_new = self.last_titled != Some(site.number());
        if !(is_of_run || is_kept && is_new && (is_named || !fact.is_blank())) {
            return Ok(());
        }
        self.last_titled = Some(site.number());
        let root = self.root;
        let mut names = names
            .into_iter()
            .flatten()
            .map(Some)
            .chain((!is_named).then_some(None));
        names.try_for_each(|name| {
            self.element(&(
                site.number(),
                is_of_run,
                format_args!("{}", Title { root, site, name }),
            ))
        })
    }

    pub(super) fn value<T: Serialize>(&mut self, site: Site, value: &T) -> Result<(), S::Error> {
        let entry = (site.number(), Stored::Value(value));
        if self.what == List::Titles {
            return self.title(site, Fact::Size(0));
        }
        // Other formats can hold values that postcard cannot, and have no use for the size.
        let bytes = self
            .list
            .is_some()
            .then(|| postcard::serialize_with_flavor(&entry, Size::default()));
        let bytes = bytes.and_then(|it| u32::try_from(it.ok()?).ok());
        self.entry(site, &Fact::Size(bytes.unwrap_or(0)))?;
        self.element(&entry)
    }
}
