//! A save is carried over to an edited tree after every step. What each node should then have is
//! worked out here from the two trees' sources and the save's `state`, without its `stash`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;

use bt_differential::saved::{Format, Patched};
use bt_differential::scenario::Scenario;
use bt_differential::tree::{self, Gate, Kind, Length, Node, Rounds, Span, Value};
use serde_json::{Value as Json, json};

use crate::harness::{Subject, check_all};
use crate::trees::EDITED;

/// A node with kept memory that is in no `Scope` of its own tree.
struct Keeper {
    number: usize,
    /// Several, for a cooldown with a tag.
    names: Vec<String>,
    /// The greatest number that its fact can have.
    most: u64,
    /// Its tree is used below a `Scope`. It carries nothing, but that tree does have its name.
    is_scoped: bool,
}

/// `number` is that of `root`, which is the root of a tree or a subtree.
fn keepers(root: &Node, mut number: usize, path: &str, found: &mut Vec<Keeper>) {
    let (mut tags, mut scoped_until) = (BTreeMap::new(), 0);
    for node in root.walk_own() {
        let label = node.has_label().then(|| format!("{path}n{}", node.id));
        match &node.kind {
            Kind::Subtree { .. } => {
                let path = label.map_or(path.to_owned(), |label| label + "/");
                let first = found.len();
                keepers(&node.children[0], number + 1, &path, found);
                for keeper in &mut found[first..] {
                    keeper.is_scoped |= number < scoped_until;
                }
            }
            _ if number < scoped_until => {}
            Kind::Scope => scoped_until = number + node.walk().len(),
            kind if kind.can_be_carried() => {
                let mut index = found.len();
                let mut names = Vec::new();
                if let Kind::Gate(Gate::Cooldown { tag: Some(tag), .. }, _) = kind {
                    index = *tags.entry(*tag).or_insert(index);
                    names.push(format!("{path}tag={tag}"));
                }
                if index == found.len() {
                    found.push(Keeper {
                        number,
                        names,
                        most: 0,
                        is_scoped: false,
                    });
                }
                found[index].names.extend(label);
                found[index].most = found[index].most.max(most(node));
            }
            _ => {}
        }
        number += match node.kind {
            Kind::Subtree { .. } => node.walk().len(),
            _ => 1,
        };
    }
}

fn most(node: &Node) -> u64 {
    let nanos = |length: Length| match length {
        Length::Literal(time) => time.as_nanos().try_into().unwrap_or(u64::MAX),
        _ => u64::MAX,
    };
    match node.kind {
        Kind::Gate(Gate::Cooldown { span, .. }, _)
        | Kind::Service {
            every: Some(span), ..
        } => match span {
            Span::Exactly(length) => nanos(length),
            Span::Range { start, end, .. } => nanos(start).max(nanos(end)),
        },
        Kind::Gate(
            Gate::RunLimit {
                count: Value::Literal(count),
                ..
            },
            _,
        )
        | Kind::Repeat(Rounds {
            count: Some(Value::Literal(count)),
            ..
        }) => count.into(),
        Kind::Sequence { .. } => node.children.len() as u64 - 1,
        _ => u64::MAX,
    }
}

/// The facts of kept memory, by node, other than those which a new tree has too.
fn kept(tree: &dyn Patched) -> BTreeMap<usize, (String, u64)> {
    let save: Json = serde_json::from_slice(&tree.save(Format::Json).unwrap()).unwrap();
    let entries = save["state"].as_array().unwrap().iter();
    let entries =
        entries.take_while(|entry| entry[1] != json!("running") && entry[1] != json!("aborting"));
    let facts = entries.filter_map(|entry| {
        let (name, number) = entry[1].as_object()?.iter().next()?;
        let fact = (name.clone(), number.as_u64().filter(|_| name != "value")?);
        let is_blank = fact.1 == 0 && name != "late";
        (!is_blank).then_some((entry[0].as_u64()?.try_into().ok()?, fact))
    });
    facts.collect()
}

fn clamped((name, number): (String, u64), most: u64) -> Option<(String, u64)> {
    match &*name {
        // A service that is a whole period late is simply due.
        "late" => (number < most).then_some((name, number)),
        "due_in" if most == 0 => None,
        _ => Some((name, number.min(most))).filter(|fact| fact.1 > 0),
    }
}

fn named<'a>(keepers: &'a [Keeper], name: &'a String) -> impl Iterator<Item = &'a Keeper> {
    keepers.iter().filter(|it| it.names.contains(name))
}

/// Gives how many nodes were given something.
fn check_carried(
    old: &dyn Patched,
    new: &mut dyn Patched,
    [before, after]: &[Vec<Keeper>; 2],
    format: Format,
) -> Result<usize, Box<dyn Error>> {
    let save = old.save(format)?;
    let fits = new.load(format, &save).is_ok();
    if new.carry_over(format, &save)? == fits || !fits && new.is_running() {
        return Err("it restarts if and only if a plain load fails".into());
    }
    let (had, has, mut given) = (kept(old), kept(new), 0);
    for keeper in after.iter().filter(|it| !it.is_scoped) {
        let is_shared = |name| named(before, name).count() > 1 || named(after, name).count() > 1;
        if keeper.names.iter().any(is_shared) {
            continue;
        }
        let mut sources: Vec<_> = keeper
            .names
            .iter()
            .flat_map(|it| named(before, it))
            .filter(|it| !it.is_scoped)
            .map(|it| it.number)
            .collect();
        if fits && sources.iter().any(|number| *number != keeper.number) {
            return Err(format!("a plain load moved the state of {:?}", keeper.names).into());
        }
        sources.extend(fits.then_some(keeper.number));
        let fact = sources.iter().filter_map(|number| had.get(number)).max();
        let expected = fact.and_then(|fact| clamped(fact.clone(), keeper.most));
        // A timer whose period is centuries long goes on counting how late it is, to no effect.
        let is_due = |(name, late): &&(String, u64)| name == "late" && *late >= keeper.most;
        let found = has.get(&keeper.number).filter(|fact| !is_due(fact));
        if found != expected.as_ref() {
            return Err(format!("{:?} has {found:?}, not {expected:?}", keeper.names).into());
        }
        given += usize::from(found.is_some() && !fits);
    }
    Ok(given)
}

#[test]
fn each_named_node_keeps_what_it_had() {
    let pair = |seed| tree::before_and_after(&tree::generate(seed), seed).unwrap();
    let subjects = EDITED.iter().map(|&(seed, [start, _])| {
        let [root, _] = pair(seed);
        Subject { seed, root, start }
    });
    let given = Cell::new(0);
    check_all(subjects, |subject, scenario| {
        let (_, [_, start]) = EDITED.iter().find(|it| it.0 == subject.seed).unwrap();
        let roots = pair(subject.seed);
        let both = roots.each_ref().map(|root| {
            let mut found = Vec::new();
            keepers(root, 0, "", &mut found);
            found
        });
        let Scenario { mut world, steps } = scenario.with_sleep();
        let (mut old, mut new) = ((subject.start)(), start());
        for (step, format) in steps
            .iter()
            .zip([Format::Json, Format::Postcard].iter().cycle())
        {
            let checked = check_carried(&*old, &mut *new, &both, *format).and_then(|count| {
                given.set(given.get() + count);
                // What was carried can be saved, and so can what a step makes of it.
                new.load(*format, &new.save(*format)?)?;
                new.observe(step, &mut world.clone());
                new.load(*format, &new.save(*format)?)
            });
            checked.map_err(|error| {
                format!("{error}, after the edit to\n{}", tree::source(&roots[1]))
            })?;
            old.observe(step, &mut world);
        }
        Ok(())
    });
    assert!(given.get() > 10 * EDITED.len(), "{}", given.get());
}
