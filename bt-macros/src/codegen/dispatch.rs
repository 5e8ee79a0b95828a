//! Finds out from `state` where a region is suspended.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::flow::{Flow, Point};
use super::{Generator, number};
use crate::layout::{Intent, Place, Places, Region, RegionId};
use crate::tree::{Job, Kind, NodeId, Service};

/// A child with more places than this is not worth listing.
const LISTED: usize = 4;

/// What the first dispatch of a flow has to tell apart as well.
#[derive(Default)]
pub struct Start {
    pub idle: WhenIdle,
    /// The jump to make instead if an abort from above the region is pending.
    pub aborted: Option<TokenStream>,
}

/// The jump to make if nothing runs.
#[derive(Default)]
pub enum WhenIdle {
    /// Something is known to run.
    #[default]
    Never,
    Enter(TokenStream),
    Skip(TokenStream),
}

impl WhenIdle {
    pub fn jump(&self) -> Option<&TokenStream> {
        match self {
            Self::Never => None,
            Self::Enter(jump) | Self::Skip(jump) => Some(jump),
        }
    }
}

/// Where a dispatch sends some places.
pub struct Target {
    pub node: NodeId,
    pub point: Point,
    pub places: Range<usize>,
    /// Whether it is the code of that one place, rather than of a node above.
    pub is_place: bool,
}

/// Whether any test holds. Nested by halves, because the compiler recurses along a chain of `||`.
pub fn any(mut tests: Vec<TokenStream>) -> TokenStream {
    match tests.len() {
        0 => quote!(false),
        1..=16 => quote!((#(#tests)||*)),
        count => {
            let (right, left) = (any(tests.split_off(count / 2)), any(tests));
            quote!((#left || #right))
        }
    }
}

/// Matches a place and its twin.
pub fn place_pattern(region: &Region<'_>, place: &Place<'_>, fields: &TokenStream) -> TokenStream {
    let (region, name, twin) = (&region.name, &place.name, place.twin.iter());
    quote!(#region::#name { #fields .. } #(| #region::#twin { #fields .. })*)
}

impl Generator<'_> {
    /// Jumps into the running child of a node.
    pub(super) fn dispatch(&self, flow: &mut Flow, id: NodeId) {
        self.dispatch_from(flow, &self.tree[id].children, Start::default());
    }

    /// Jumps into whichever of these siblings runs: to its place if the [steady](super::steady) tests
    /// allow, and otherwise to the first node on the way that has something to do on every tick.
    pub(super) fn dispatch_from(&self, flow: &mut Flow, siblings: &[NodeId], start: Start) {
        let own = flow
            .branch
            .filter(|branch| siblings == [*branch])
            .and_then(|id| self.layout[id].places.clone());
        let Some(places) = own.or_else(|| self.span_of(siblings)) else {
            return;
        };
        let region = places.region;
        let mut targets = Vec::new();
        self.find_targets(flow, siblings, &mut targets);

        // An action's place is not the best guess, since most actions are never running.
        let weight =
            |target: &Target| (target.places.len(), self.guard_of(region, target).is_none());
        let heaviest = (0..targets.len()).max_by_key(|&index| weight(&targets[index]));
        let needs_wildcard =
            |&index: &usize| start.idle.jump().is_none() || targets[index].places.len() > LISTED;
        let wildcard = heaviest
            .filter(needs_wildcard)
            .map(|index| targets.remove(index));

        let name = &self.layout[region].name;
        let idle = (start.idle.jump()).map(|jump| quote!(#name::Idle { .. } => #jump,));
        let ladder = match siblings {
            [top] => self.ladder(flow, region, *top, &start.idle),
            _ => None,
        };
        let steady = if ladder.is_some() {
            None
        } else {
            self.steady_dispatch(
                flow,
                &places,
                siblings,
                idle.as_ref(),
                start.aborted.is_some(),
            )
        };
        let aborted = start.aborted.map(|jump| {
            let above = number(Intent::ABOVE);
            quote!(if state.intent() == #above { __bt::cold(); #jump })
        });
        let mut arms = idle.filter(|_| steady.is_none()).unwrap_or_default();
        for target in &targets {
            let (patterns, goto) = (
                self.patterns(region, target, !target.is_place),
                flow.goto(target.node, target.point),
            );
            let guard = self.guard_of(region, target).into_iter();
            arms.extend(quote!(#patterns #(if #guard)* => #goto,));
        }
        let rest = wildcard
            .map(|target| flow.goto(target.node, target.point))
            .or_else(|| start.idle.jump().cloned());
        let last = if arms.is_empty() {
            quote!(#rest;)
        } else {
            quote!(match *state { #arms _ => #rest })
        };
        flow.branch_off(quote!(#ladder #steady #aborted #last));
    }

    fn find_targets(&self, flow: &Flow, siblings: &[NodeId], targets: &mut Vec<Target>) {
        if let Some(pages) = self.pages_of(siblings) {
            let pages = pages.iter().map(|page| &siblings[page.clone()]);
            let pages = pages.filter_map(|page| Some((page[0], self.span_of(page)?.range)));
            let point = Point::Page;
            return targets.extend(pages.map(|(node, places)| Target {
                node,
                point,
                places,
                is_place: false,
            }));
        }
        for &node in siblings {
            if self.is_active(node) && !self.is_call(flow, node) {
                let places = self.layout[node]
                    .places
                    .iter()
                    .map(|places| places.range.clone());
                let point = Point::Resume;
                targets.extend(places.map(|places| Target {
                    node,
                    point,
                    places,
                    is_place: false,
                }));
                continue;
            }
            targets.extend(self.place_target(flow, node));
            if self.has_places_below(flow, node) {
                self.find_targets(flow, &self.tree[node].children, targets);
            }
        }
    }

    /// The pages of these siblings, if they are all the children of a node that has pages.
    pub(super) fn pages_of(&self, siblings: &[NodeId]) -> Option<&[Range<usize>]> {
        let parent = self.tree[*siblings.first()?].parent?;
        let pages = &self.layout[parent].pages;
        (!pages.is_empty() && siblings.len() == self.tree[parent].children.len()).then_some(pages)
    }

    /// The place that the node itself is in this flow, if any.
    pub(super) fn place_target(&self, flow: &Flow, node: NodeId) -> Option<Target> {
        let layout = &self.layout[node];
        let place = if self.is_call(flow, node) {
            layout.seen.as_ref()?.range.start
        } else {
            layout.place?
        };
        Some(Target {
            node,
            point: Point::Resume,
            places: place..place + 1,
            is_place: true,
        })
    }

    pub(super) fn has_places_below(&self, flow: &Flow, node: NodeId) -> bool {
        let layout = &self.layout[node];
        let places = layout
            .places
            .as_ref()
            .map_or(0, |places| places.range.len());
        !self.is_call(flow, node) && places > usize::from(layout.place.is_some())
    }

    /// Whether a node without a place has work to do on each tick, before its running child.
    pub(super) fn is_active(&self, id: NodeId) -> bool {
        let layout = &self.layout[id];
        let has_work = match &self.tree[id].kind {
            Kind::Gate(gate) => gate.watch.own,
            Kind::Selector => self.watches_heads(id),
            Kind::Match(choice) => choice.reactive,
            Kind::Reactive { .. }
            | Kind::Service(Service {
                job: Job::Run(_), ..
            }) => true,
            _ => false,
        };
        has_work && layout.can_run && layout.place.is_none()
    }

    /// All the places of some siblings.
    pub(super) fn span_of(&self, siblings: &[NodeId]) -> Option<Places> {
        let mut all = siblings
            .iter()
            .filter_map(|&id| self.layout[id].seen.as_ref());
        let first = all.next()?;
        let range = first.range.start..all.next_back().unwrap_or(first).range.end;
        Some(Places {
            region: first.region,
            range,
        })
    }

    pub(super) fn patterns(
        &self,
        region: RegionId,
        target: &Target,
        with_twins: bool,
    ) -> TokenStream {
        let region = &self.layout[region];
        let places = region.places[target.places.clone()].iter();
        let variants = places.flat_map(|place| {
            [
                Some(&place.name),
                place.twin.as_ref().filter(|_| with_twins),
            ]
        });
        let (name, variants) = (&region.name, variants.flatten());
        quote!(#(#name::#variants { .. })|*)
    }

    /// An action whose type cannot be `Running` gets an arm that the optimizer removes.
    pub(super) fn guard_of(&self, region: RegionId, target: &Target) -> Option<TokenStream> {
        let node = self.layout[region].places[target.places.start].node;
        let is_action = target.is_place && matches!(self.tree[node].kind, Kind::Action(_));
        is_action.then(|| self.may_run(node))
    }

    /// Evaluates `arm` with the index of the group of a node's children that has the running one,
    /// and `otherwise` if there is none.
    ///
    /// The group with the most places is left to the wildcard. A place is then listed by few of its
    /// ancestors, and the expansion does not grow with depth.
    pub(super) fn on_running(
        &self,
        id: NodeId,
        groups: &[&[NodeId]],
        arm: impl Fn(usize) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let groups = groups.iter().enumerate();
        let groups: Vec<_> = groups
            .filter_map(|(index, group)| Some((index, self.span_of(group)?)))
            .collect();
        let Some((heaviest, most)) = groups.iter().max_by_key(|(_, places)| places.range.len())
        else {
            return otherwise.clone();
        };
        let wildcard = (most.range.len() > LISTED).then_some(heaviest);
        let (mut arms, mut rest) = (TokenStream::new(), otherwise.clone());
        for (index, seen) in &groups {
            let code = arm(*index);
            if wildcard == Some(index) {
                rest = code;
            } else {
                arms.extend(self.arms(seen, &code));
            }
        }
        if wildcard.is_some() {
            let region = &self.layout[most.region];
            let own = self
                .own_place(id)
                .filter(|(own, _)| own.name == region.name);
            let (name, own) = (&region.name, own.map(|(_, place)| &place.name).into_iter());
            arms.extend(quote!(#name::Idle { .. } #(| #name::#own { .. })* => #otherwise,));
        }
        quote!(match *state { #arms _ => #rest })
    }

    /// Whether one of these siblings is running.
    pub(super) fn runs_one_of(&self, siblings: &[NodeId]) -> TokenStream {
        let arms = self
            .span_of(siblings)
            .map(|places| self.arms(&places, &quote!(true)));
        quote!((match *state { #arms _ => false }))
    }

    /// The index of the running child.
    pub(super) fn running_index(&self, id: NodeId) -> TokenStream {
        let each: Vec<_> = self.tree[id].children.chunks(1).collect();
        self.on_running(
            id,
            &each,
            |index| number(index).into_token_stream(),
            &quote!(0),
        )
    }

    fn arms(&self, places: &Places, code: &TokenStream) -> TokenStream {
        let region = &self.layout[places.region];
        let places = region.places[places.range.clone()].iter();
        let patterns = places.map(|place| place_pattern(region, place, &TokenStream::new()));
        quote!(#(#patterns)|* => #code,)
    }
}
