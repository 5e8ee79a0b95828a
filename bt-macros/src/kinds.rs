//! The table of kinds: what each one holds, how it is written, and what lowers it.

use crate::check::arguments::Argument;
use crate::check::spec::{Arity, Key, Setting, Spec};
use crate::check::suggest;
use crate::lower::{self, Cx, Exits, Sleep};
use crate::tree::Verdict::{Failure, Success};
#[allow(clippy::wildcard_imports, reason = "the rows name nearly all of it")]
use crate::tree::*;

const CONDITION: Argument = Argument::new("a condition", "npc.health < 20");
const ACTION: Argument = Argument::new("an expression", "npc.reload()");
const DURATION: Argument = Argument::new("a duration", "2s");
const COUNT: Argument = Argument::new("a count", "3");
const PROBABILITY: Argument = Argument::new("a probability", "0.25");
const VALUE: Argument = Argument::new("a value to match", "npc.mood");
const CONSTRUCTOR: Argument = Argument::new("a constructor", "MyNode::new()");
const FUTURE: Argument = Argument::new("a future", "io.radio.send(s.value)");
const TREE: Argument = Argument::new("the type of a tree", "Patrol");
const LET: Argument = Argument::new("a variable", "start: Point = npc.position");
const IF_LET: Argument = Argument::new("a variable", "enemy: EnemyId = npc.target");
const TAKE: Argument = Argument::new("a variable", "hit: Hit = npc.hits.pop()");
const FOR_EACH: Argument = Argument::new("a variable", "stop: Point in npc.route");

pub const ABORT: Setting = Setting::valued("abort", "lower")
    .words(&["none", "self", "lower", "both"])
    .topic("Watching");
const ABORT_LOWER: Setting = ABORT.words(&["none", "lower"]);
pub const AFTER: Setting = Setting::valued("after", "success | failure")
    .words(&["success", "failure", "refusal", "abort"])
    .topic("Endings");
const EVERY: Setting = Setting::valued("every", "250ms");
const KEEP: Setting = Setting::flag("keep");
const LOCK: Setting = Setting::valued("lock", "npc.squad.grenade");
const ON: Setting = Setting::valued("on", "&mut npc.legs");
const RESUME: Setting = Setting::flag("resume");
const THRESHOLDS: &[&str] = &["all", "any"];

/// A row is a variant of [`Kind`], the function in `lower/kinds` that lowers it, its [`Traits`], and a [`Spec`]
/// for each name that it is written by.
macro_rules! kinds {
    ($(
        $(#[$doc:meta])* $Kind:ident $(($($field:ident: $Field:ty),*))?
            => $file:ident::$lower:ident($($given:expr),*), { $($trait:ident: $has:expr),* } $(, $spec:expr)*;
    )*) => {
        /// What a node is, with its checked arguments.
        ///
        /// Kinds that mirror each other share a variant: `goes_on` is the child's result after which the node goes
        /// on to another child or round, so `Success` for a sequence or a `Repeat`, and `Failure` for a selector or a `Retry`.
        pub enum Kind {
            $($(#[$doc])* $Kind $(($($Field),*))?,)*
        }

        #[allow(clippy::redundant_closure_for_method_calls, reason = "`Reader::guard` is tied to one lifetime")]
        pub static KINDS: &[Spec] = &[$($($spec,)*)*];

        impl Kind {
            #[allow(unused_variables, reason = "few traits depend on the arguments")]
            pub fn traits(&self) -> Traits {
                match self {
                    $(Self::$Kind $(($($field),*))? => Traits { $($trait: $has,)* ..Traits::default() },)*
                }
            }

            /// Writes what comes between a node's entry and the end of its run.
            pub fn lower<'t>(&'t self, cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
                match self {
                    $(Self::$Kind $(($($field),*))? => lower::kinds::$file::$lower(cx, id, $($given,)* exits),)*
                }
            }
        }
    };
}

kinds! {
    Condition(test: Expr) => leaves::test(test), {},
        Spec::new("Condition", Arity::None, |node| node.expression().map(Kind::Condition))
            .takes(CONDITION).aka(&["Check", "Cond", "ScriptCondition", "CheckVar"]);
    Action(expr: Expr) => leaves::action(expr), { suspends: true },
        Spec::new("Action", Arity::None, |node| node.effect().map(Kind::Action))
            .takes(ACTION).aka(&["Do", "Call", "Run", "Script", "CallMethod", "SyncAction"]);
    Task(user: UserNode) => leaves::task(user), { suspends: true, pends: true },
        Spec::new("Task", Arity::None, |node| node.user_node().map(Kind::Task))
            .takes(CONSTRUCTOR).options(&[KEEP, ON]).aka(&["Leaf", "StatefulAction", "AsyncAction"]);
    Wait(time: Time) => timers::wait(time), { suspends: true, timed: true },
        Spec::new("Wait", Arity::None, |node| node.time().map(Kind::Wait))
            .takes(DURATION).aka(&["Sleep", "RandomWait"]);
    WaitTicks(count: Count) => leaves::wait_ticks(count), { suspends: true },
        Spec::new("WaitTicks", Arity::None, |node| node.count().map(Kind::WaitTicks))
            .takes(COUNT).aka(&["WaitFrames"]);
    WaitUntil(test: Expr) => leaves::wait_until(test), { suspends: true },
        Spec::new("WaitUntil", Arity::None, |node| node.expression().map(Kind::WaitUntil))
            .takes(CONDITION).aka(&["WaitFor", "WaitForCondition"]);
    Constant(verdict: Verdict) => leaves::constant(*verdict), {},
        Spec::new("Succeed", Arity::None, |_| Some(Kind::Constant(Success)))
            .aka(&["Success", "AlwaysSuccess"]),
        Spec::new("Fail", Arity::None, |_| Some(Kind::Constant(Failure)))
            .aka(&["Failure", "AlwaysFailure"]);
    Idle => leaves::idle(), { suspends: true },
        Spec::new("Idle", Arity::None, |_| Some(Kind::Idle))
            .aka(&["Running", "WaitForever", "AlwaysRunning"]);
    Subtree(it: Subtree) => subtree::lower(it), { suspends: true, pends: true, timed: true },
        Spec::new("Subtree", Arity::None, |node| node.subtree().map(Kind::Subtree))
            .takes(TREE).options(&[ON, Setting::valued("io", "&mut io.radio")]).aka(&["RunBehavior", "Include"]);
    /// An `Await` in an async tree.
    Await(leaf: Await) => futures::await_(leaf), { suspends: true, pends: leaf.cancel.is_some() },
        Spec::new("Await", Arity::None, |node| node.await_())
            .takes(FUTURE).options(&[Setting::valued("then", "|value| s.value = value"), Setting::valued("cancel", "io.radio.flush()")])
            .aka(&["Async", "Future", "CoroAction", "ThreadedAction"]);
    /// An `Await` in a plain tree.
    Poll(leaf: Poll) => futures::poll(leaf), { suspends: true };

    Sequence(resume: bool) => sequence::lower(*resume), { is_composite: true },
        Spec::new("Sequence", Arity::OneOrMore, |node| Some(Kind::Sequence(node.flag("resume"))))
            .options(&[RESUME]).aka(&["Seq", "SequenceWithMemory", "SequenceStar", "MemSequence"]);
    Selector => selector::lower(), { is_composite: true },
        Spec::new("Selector", Arity::OneOrMore, |_| Some(Kind::Selector))
            .aka(&["Fallback", "Select", "Sel"]);
    Reactive(goes_on: Verdict) => reactive::lower(*goes_on), { is_composite: true, sharing: Sharing::LoneLast },
        Spec::new("ReactiveSequence", Arity::OneOrMore, |_| Some(Kind::Reactive(Success)))
            .aka(&["DynamicSequence", "SequenceReactive"]),
        Spec::new("ReactiveSelector", Arity::OneOrMore, |_| Some(Kind::Reactive(Failure)))
            .aka(&["DynamicSelector", "ReactiveFallback", "SelectorReactive", "ActiveSelector"]),
        Spec::new("Interrupter", Arity::TestAndBody, |_| Some(Kind::Reactive(Success)))
            .aka(&["Interrupt"]);
    Picking(it: Picking) => picking::lower(it), { is_composite: true },
        Spec::new("PrioritySelector", Arity::OneOrMore, |node| Some(picking(node.scores()?, Failure)))
            .options(&[Setting::flag("reactive"), Setting::valued("margin", "0.1")])
            .keyed(Key::Score).aka(&["UtilitySelector", "Utility", "Priority"]),
        Spec::new("RandomSelector", Arity::OneOrMore, |_| Some(picking(Order::Uniform, Failure)))
            .aka(&["RandomFallback", "SelectorRandom", "Random"]),
        Spec::new("RandomSequence", Arity::OneOrMore, |_| Some(picking(Order::Uniform, Success)))
            .aka(&["SequenceRandom", "Shuffle"]),
        Spec::new("WeightedSelector", Arity::OneOrMore, |node| Some(picking(node.weights()?, Failure)))
            .options(&[Setting::flag("once")]).keyed(Key::Weight).aka(&["ProbabilitySelector", "Lotto"]);
    Parallel(it: Parallel) => parallel::lower(it), { is_composite: true, sharing: Sharing::First, ticks_all: true },
        Spec::new("Parallel", Arity::OneOrMore, |node| Some(Kind::Parallel(node.parallel())))
            .options(&[Setting::valued("succeed", "any").words(THRESHOLDS), Setting::valued("fail", "any").words(THRESHOLDS), Setting::flag("wait_all")])
            .aka(&["SimpleParallel", "ParallelAll", "WhenAll", "WhenAny", "Race", "Concurrent"]);
    Match(choice: Match) => matching::lower(choice), { is_composite: true, passes_on: true },
        Spec::new("Match", Arity::OneOrMore, |node| node.arms().map(Kind::Match))
            .takes(VALUE).options(&[Setting::flag("reactive")]).keyed(Key::Pattern).aka(&["Switch", "IfThenElse"]);
    Repeater => loops::repeater(), { is_composite: true, suspends: true },
        Spec::new("Repeater", Arity::TestAndBody, |_| Some(Kind::Repeater))
            .aka(&["While", "ConditionalLoop"]);
    Composite(user: UserNode) => composite::lower(user), { is_composite: true, suspends: true, works: true, sharing: Sharing::None },
        Spec::new("Composite", Arity::OneOrMore, |node| node.user_node().map(Kind::Composite))
            .takes(CONSTRUCTOR).options(&[KEEP]).aka(&["Control", "ControlNode"]);

    Gate(it: Gate) => gate::lower(it), {},
        Spec::new("Guard", Arity::One, |node| node.guard())
            .takes(CONDITION).options(&[ABORT]).aka(&["If", "When", "Precondition", "Blackboard", "BlackboardCondition"]),
        Spec::new("Cooldown", Arity::One, |node| node.cooldown())
            .takes(DURATION).options(&[AFTER, Setting::valued("tag", "attacks"), Setting::flag("start_locked"), ABORT_LOWER, LOCK])
            .aka(&["TagCooldown", "Throttle"]),
        Spec::new("RunLimit", Arity::One, |node| node.run_limit())
            .takes(COUNT).options(&[AFTER]).aka(&["RunOnce", "Once", "Limit", "Limiter"]),
        Spec::new("IfLet", Arity::One, |node| node.if_let())
            .takes(IF_LET).options(&[ABORT, Setting::flag("restart")]).aka(&["IsSet"]),
        Spec::new("Take", Arity::One, |node| node.take())
            .takes(TAKE).options(&[ABORT_LOWER, Setting::flag("restart")]).aka(&["CheckTrigger", "OnEvent", "Consume"]),
        Spec::new("Decorator", Arity::One, |node| node.decorator())
            .takes(CONSTRUCTOR).options(&[ABORT]).aka(&["Gate"]);
    Service(it: Service) => service::lower(it), { timed: matches!(it.job, Job::User(_)), passes_on: true },
        Spec::new("Service", Arity::One, |node| node.service().map(Kind::Service))
            .takes(CONSTRUCTOR.optional())
            .options(&[Setting::valued("run", "npc.scan()"), EVERY, Setting::flag("on_enter"), Setting::flag("stagger"), KEEP]);
    Invert => wrappers::invert(), {},
        Spec::new("Invert", Arity::One, |_| Some(Kind::Invert))
            .aka(&["Inverter", "Not", "Negate"]);
    Always(verdict: Verdict) => wrappers::always(*verdict), {},
        Spec::new("AlwaysSucceed", Arity::One, |_| Some(Kind::Always(Success)))
            .aka(&["ForceSuccess", "Succeeder", "Optional"]),
        Spec::new("AlwaysFail", Arity::One, |_| Some(Kind::Always(Failure)))
            .aka(&["ForceFailure", "Failer"]);
    Loop(rounds: Loop) => loops::repeat(rounds), { suspends: true, timed: rounds.every.is_some() },
        Spec::new("Repeat", Arity::One, |node| Some(node.repeat(Success)))
            .takes(COUNT.optional()).options(&[EVERY, RESUME]).aka(&["Loop", "Forever", "RepeatUntilFailure", "KeepRunningUntilFailure", "UntilFail"]),
        Spec::new("Retry", Arity::One, |node| Some(node.repeat(Failure)))
            .takes(COUNT.optional()).options(&[EVERY]).aka(&["RetryUntilSuccessful", "RepeatUntilSuccess", "UntilSuccess"]);
    Delay(time: Time) => timers::delay(time), { suspends: true, timed: true },
        Spec::new("Delay", Arity::One, |node| node.time().map(Kind::Delay))
            .takes(DURATION).aka(&["Delayer"]);
    TimeLimit(time: Time) => timers::time_limit(time), { timed: true },
        Spec::new("TimeLimit", Arity::One, |node| node.time().map(Kind::TimeLimit))
            .takes(DURATION).aka(&["Timeout", "TimeLimiter", "Deadline"]);
    /// A `Finally` with an expression.
    Finally(run: Expr, _after: Endings) => finally::finally(run), {},
        Spec::new("Finally", Arity::One, |node| node.finally())
            .takes(ACTION.optional()).or_bare(Arity::BodyAndCleanUp).options(&[AFTER]).aka(&["Defer", "OnExit", "Cleanup"]);
    /// One whose second child cleans up.
    CleanUp(after: Endings) => finally::clean_up(*after), { suspends: true, pends: true, sharing: Sharing::Body, steps: true };
    Chance(probability: Probability) => wrappers::chance(probability), { works: true },
        Spec::new("Chance", Arity::One, |node| node.probability().map(Kind::Chance))
            .takes(PROBABILITY).aka(&["Probability"]);
    Let(it: Let) => wrappers::let_(it), { passes_on: true },
        Spec::new("Let", Arity::One, |node| node.variable("=").map(|(variable, value)| Kind::Let(Let { variable, value })))
            .takes(LET).aka(&["SetBlackboard", "SetVar", "NewScope"]);
    ForEach(each: ForEach) => loops::for_each(each), { suspends: true },
        Spec::new("ForEach", Arity::One, |node| node.for_each())
            .takes(FOR_EACH).options(&[RESUME]).aka(&["For", "Each"]);
    Scope => scope::lower(), { passes_on: true },
        Spec::new("Scope", Arity::One, |_| Some(Kind::Scope));
    Uninterruptible => uninterruptible::lower(), { pends: true, sharing: Sharing::None, steps: true, passes_on: true },
        Spec::new("Uninterruptible", Arity::One, |_| Some(Kind::Uninterruptible))
            .aka(&["Atomic", "Shield"]);
    AbortLimit(time: Time) => abort_limit::lower(time), { timed: true, sharing: Sharing::None, ticks_all: true, passes_on: true },
        Spec::new("AbortLimit", Arity::One, |node| node.time().map(Kind::AbortLimit))
            .takes(DURATION).aka(&["CancelTimeout"]);
    Pause(test: Expr) => pause::lower(test), { suspends: true, sharing: Sharing::None, steps: true, holds: true },
        Spec::new("Pause", Arity::One, |node| node.expression().map(Kind::Pause))
            .takes(CONDITION).aka(&["Suspend", "Freeze"]);

    /// Stands in for a node with an error. It has any number of children, which are still compiled.
    Invalid => sequence::lower(false), {};
}

fn picking(order: Order, goes_on: Verdict) -> Kind {
    Kind::Picking(Picking { order, goes_on })
}

pub fn find(name: &str) -> Option<&'static Spec> {
    KINDS.iter().find(|spec| spec.name == name)
}

/// The kind that an unknown name is a slip for, or another library's word for.
pub fn guess(name: &str) -> Option<&'static Spec> {
    let aliases = KINDS.iter().flat_map(|spec| spec.aliases.iter().copied());
    let known = KINDS.iter().map(|spec| spec.name).chain(aliases);
    // LimboAI and Unreal prefix their classes.
    let prefixes = ["BTDecorator_", "BTComposite_", "BTTask_", "BT"];
    let bare = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
    let meant = suggest::closest(bare.unwrap_or(name), known)?;
    KINDS
        .iter()
        .find(|spec| spec.name == meant || spec.aliases.contains(&meant))
}
