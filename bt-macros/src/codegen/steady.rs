//! The short way to a suspended node.
//!
//! On most ticks nothing happens above the running leaf: its guards are still open, the earlier
//! heads still closed, its services not yet due. The tests for that have no side effects, so the
//! dispatch makes them itself, for each place just those on its path, and jumps straight to the
//! place. This is what a hand-written `match` does. If one fails, the tick takes the general way,
//! down through each node's own code, which tests again. Some selectors make their tests before the
//! dispatch instead: see [`ladder`](super::ladder).

use proc_macro2::TokenStream;
use quote::quote;

use super::dispatch::Target;
use super::flow::{Flow, Point};
use super::{Generator, number};
use crate::layout::{Places, RegionId, chain};
use crate::tree::{Gate, Kind, NodeId, Service, Test};

/// Each place repeats the tests on its path, so their number is bounded to keep the code linear.
const MOST_TESTS: usize = 8;

/// The same on bare metal, where a second copy of a test costs flash that is scarce.
const MOST_TESTS_IN_FLASH: usize = 1;

/// What must hold for a tick to pass some nodes without anything happening.
#[derive(Clone, Default)]
pub struct Path<'t> {
    tests: Vec<TokenStream>,
    /// Guards that were tested before the dispatch.
    tested: &'t [NodeId],
    /// Watch bits that must be clear.
    quiet: Vec<usize>,
    /// Whether a pending abort would have to be seen on the way.
    heeds_aborts: bool,
}

impl<'t> Path<'t> {
    /// The path from a selector that has tested the lone guards of these heads itself.
    pub fn past(tested: &'t [NodeId]) -> Self {
        Self {
            tested,
            ..Self::default()
        }
    }
}

/// The arms of one dispatch.
#[derive(Default)]
pub struct Steady {
    pub arms: TokenStream,
    /// The places that they are for.
    places: Vec<usize>,
}

impl Generator<'_> {
    /// A `match` that takes a steady arm for one of these places, or `idle`, if that is of any use.
    pub(super) fn steady_dispatch(
        &self,
        flow: &mut Flow,
        places: &Places,
        siblings: &[NodeId],
        idle: Option<&TokenStream>,
        heeds_aborts: bool,
    ) -> Option<TokenStream> {
        let region = places.region;
        let places = &self.layout[region].places[places.range.clone()];
        // For a lone place with its intent in a field, the general way is already the shortest.
        let is_lone = matches!(places, [only] if only.intent().is_some());
        let steady = self.steady_arms(flow, region, siblings, heeds_aborts && !is_lone);
        (heeds_aborts || !steady.arms.is_empty())
            .then(|| self.steady_match(region, &steady, idle, places.len()))
    }

    /// Takes a steady arm, or `idle`, if it can. `of` is how many places the dispatch is for.
    fn steady_match(
        &self,
        region: RegionId,
        steady: &Steady,
        idle: Option<&TokenStream>,
        of: usize,
    ) -> TokenStream {
        let (region, arms) = (&self.layout[region], &steady.arms);
        let places = || steady.places.iter().map(|&place| &region.places[place]);
        let mut likely =
            places().filter(|place| !matches!(self.tree[place.node].kind, Kind::Action(_)));
        if idle.is_some()
            && likely.next().is_some_and(|only| only.twin.is_some())
            && likely.next().is_none()
        {
            // A lone task is found by one comparison, if `Idle` and its twin are told apart later.
            return quote! {
                match *state { #arms _ => __bt::read_again(state) }
                match *state { #idle _ => {} }
            };
        }
        let rare =
            (steady.places.len() == of).then(|| quote!(__bt::cold(); __bt::read_again(state);));
        // With no variant left to a wildcard, a jump table needs no range check.
        let (name, twins) = (
            &region.name,
            places().filter_map(|place| place.twin.as_ref()),
        );
        quote!(match *state { #arms #idle #(#name::#twins { .. } => __bt::cold(),)* _ => { #rare } })
    }

    /// Arms for `match *state`. With `heeds_aborts` they take no place that is being aborted.
    fn steady_arms(
        &self,
        flow: &mut Flow,
        region: RegionId,
        siblings: &[NodeId],
        heeds_aborts: bool,
    ) -> Steady {
        let (path, mut steady) = (
            Path {
                heeds_aborts,
                ..Path::default()
            },
            Steady::default(),
        );
        for &id in if self.pages_of(siblings).is_some() {
            &[]
        } else {
            siblings
        } {
            self.add_steady_arms(flow, region, id, &path, &mut steady);
        }
        steady
    }

    fn add_steady_arms(
        &self,
        flow: &mut Flow,
        region: RegionId,
        id: NodeId,
        path: &Path,
        steady: &mut Steady,
    ) {
        if let Some(place) = self.place_target(flow, id) {
            self.add_steady_arm(flow, region, &place, id, path, steady);
        }
        let children = &self.tree[id].children;
        if !self.has_places_below(flow, id) || self.pages_of(children).is_some() {
            return;
        }
        for index in 0..children.len() {
            self.add_child_arms(flow, region, id, index, path, steady);
        }
    }

    /// The arms for the places in a node's child at `index`.
    pub(super) fn add_child_arms(
        &self,
        flow: &mut Flow,
        region: RegionId,
        id: NodeId,
        index: usize,
        path: &Path,
        steady: &mut Steady,
    ) {
        let child = self.tree[id].children[index];
        let Some(seen) = &self.layout[child].seen else {
            return;
        };
        if let Some(longer) = self.pass_through(id, index, path) {
            self.add_steady_arms(flow, region, child, &longer, steady);
        } else {
            let target = Target {
                node: id,
                point: Point::Resume,
                places: seen.range.clone(),
                is_place: false,
            };
            self.add_steady_arm(flow, region, &target, child, path, steady);
        }
    }

    fn add_steady_arm(
        &self,
        flow: &mut Flow,
        region: RegionId,
        target: &Target,
        branch: NodeId,
        path: &Path,
        steady: &mut Steady,
    ) {
        // A tick that gets to a later dispatch has already failed this arm in an earlier one.
        if !path.heeds_aborts || !flow.steady.insert((target.node, branch)) {
            return;
        }
        let places = &self.layout[region].places[target.places.clone()];
        let has_intent = places.iter().any(|place| place.intent().is_some());
        let tests = (self.guard_of(region, target).into_iter())
            .chain((path.tests.len() > MOST_TESTS_IN_FLASH).then(|| quote!(!__bt::BARE_METAL)))
            .chain(has_intent.then(|| quote!(state.intent() == 0)))
            .chain(are_clear(&path.quiet))
            .chain(path.tests.iter().cloned());
        let tests: Vec<_> = tests.collect();
        let guard = (!tests.is_empty()).then(|| quote!(if #(#tests)&&*));
        let (patterns, goto) = (
            self.patterns(region, target, false),
            flow.goto(target.node, target.point),
        );
        steady.arms.extend(quote!(#patterns #guard => #goto,));
        steady.places.extend(target.places.clone());
    }

    /// The path on to a child, unless the node does more than test on the way there.
    fn pass_through<'t>(&self, id: NodeId, index: usize, path: &Path<'t>) -> Option<Path<'t>> {
        let mut path = path.clone();
        if !self.is_active(id) {
            return Some(path);
        }
        path.heeds_aborts = true;
        match &self.tree[id].kind {
            _ if path.tested.contains(&id) => {}
            Kind::Gate(Gate {
                test: Test::Guard(test),
                ..
            }) => path.tests.push(self.condition(id, test)),
            Kind::Match(choice) => {
                let (arm, index) = (self.matching_arm(id, choice), number(index));
                path.tests.push(quote!(#arm == #index));
            }
            Kind::Service(Service { every: Some(_), .. }) => {
                let is_due = self.is_timer_due(id);
                path.tests.push(quote!(!#is_due));
            }
            Kind::Selector => {
                for &head in &self.tree[id].children[..index] {
                    self.pass_head(head, &mut path)?;
                }
            }
            _ => return None,
        }
        (path.tests.len() <= MOST_TESTS).then_some(path)
    }

    /// A head is steady if the first of its watching gates that is closed is the one that was.
    fn pass_head(&self, head: NodeId, path: &mut Path) -> Option<()> {
        if chain(self.tree, head).any(|(id, _)| self.layout[id].watching_bit.is_some()) {
            return None;
        }
        let watched = chain(self.tree, head).filter(|&(id, _)| self.layout[id].is_watched);
        let mut watched: Vec<_> = watched
            .map(|(id, gate)| (self.layout[id].noted_bit, self.is_open(id, gate)))
            .collect();
        if let Some((last, is_open)) = watched.pop() {
            let test = watched.into_iter().rev().fold(quote!(!#is_open), |below, (bit, is_open)| {
                let bit = bit.map(number);
                quote!((if #is_open { kept.watch.get(#bit) && #below } else { !kept.watch.get(#bit) }))
            });
            path.tests
                .extend((!path.tested.contains(&head)).then_some(test));
            path.quiet.extend(last);
        }
        Some(())
    }
}

/// One test for each byte that the bits, which are in order, lie in.
fn are_clear(bits: &[usize]) -> impl Iterator<Item = TokenStream> {
    bits.chunk_by(|left, right| left / 8 == right / 8)
        .map(|bits| {
            let (byte, mask) = (
                number(bits[0] / 8),
                number(bits.iter().map(|bit| 1 << (bit % 8)).sum()),
            );
            quote!(kept.watch.has_none(#byte, #mask))
        })
}
