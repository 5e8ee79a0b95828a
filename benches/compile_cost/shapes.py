"""Libraries whose trees are short to write but large when unfolded, and a program that runs them."""

from collections.abc import Iterable

TASK_KIB = 4
# rustc's default of 128 is enough for the types of about 60 nested subtrees.
RECURSION_LIMIT = '#![recursion_limit = "256"]\n'

PRELUDE = """
pub use bt_core::prelude::*;
pub use std::hint::black_box;

pub struct Npc { pub pace: u32, pub work: u32, pub brakes: u32 }

/// Runs for `pace` ticks, and its abort is pending for as long.
pub struct Step<const ID: u32, const BYTES: usize> { ticks: u32, brakes: u32, load: [u8; BYTES] }

impl<const ID: u32, const BYTES: usize> Step<ID, BYTES> {
    pub fn new() -> Self { Self { ticks: 0, brakes: 0, load: [ID as u8; BYTES] } }
}

impl<const ID: u32, const BYTES: usize> Task<Npc> for Step<ID, BYTES> {
    fn tick(&mut self, npc: &mut Npc, _: Duration) -> Status {
        if BYTES > 0 { black_box(&mut self.load); }
        npc.work += ID + 1;
        self.ticks += 1;
        if self.ticks < npc.pace { Status::Running } else { Status::Success }
    }

    fn abort(&mut self, npc: &mut Npc) -> Abort {
        npc.brakes += ID + 1;
        self.brakes += 1;
        if self.brakes < npc.pace { Abort::Pending } else { Abort::Done }
    }
}
"""

DRIVER = """
#[inline(never)]
fn tick(ai: &mut Ai, npc: &mut Npc) -> Status {
    black_box(ai).tick(black_box(npc), black_box(Duration::from_millis(16)))
}

#[inline(never)]
fn abort(ai: &mut Ai, npc: &mut Npc) -> Abort {
    black_box(ai).abort(black_box(npc), black_box(Duration::from_millis(16)))
}

/// One run through every task, and one that is aborted.
pub fn drive(ai: &mut Ai) {
    let npc = &mut Npc { pace: 2, work: 0, brakes: 0 };
    let end = (0..100_000).map(|_| tick(ai, npc)).find(|status| *status != Status::Running);
    assert_eq!(end, Some(Status::Success));
    assert_eq!(tick(ai, npc), Status::Running);
    assert_eq!([abort(ai, npc), abort(ai, npc)], [Abort::Pending, Abort::Done]);
    assert!(npc.work > 0 && npc.brakes > 0);
}
"""

# The tree is made outside the thread, whose stack then holds only what ticks and aborts need.
MAIN = RECURSION_LIMIT + """
fn main() {
    let kib: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut ai = Box::new(trees::Ai::new());
    let thread = std::thread::Builder::new().stack_size(kib * 1024);
    thread.spawn(move || trees::drive(&mut ai)).unwrap().join().unwrap();
}
"""


def task(number: int, kib: int = 0) -> str:
    """Each number is a type of its own, so that the optimizer cannot merge the tasks."""
    return f"Task(Step::<{number}, {kib * 1024}>::new())"


def composite(kind: str, children: Iterable[str]) -> str:
    return f"{kind} {{ {', '.join(children)} }}"


def library(*roots: str) -> str:
    """The trees are `Level0`, `Level1` and so on, and the last is `Ai`."""
    names = [*(f"Level{level}" for level in range(len(roots) - 1)), "Ai"]
    trees = (f"behavior_tree! {{ pub struct {name}(npc: &mut Npc) {{ {root} }} }}" for name, root in zip(names, roots))
    return "\n".join([PRELUDE, *trees, DRIVER])


def nested(levels: int, kib: int = 0) -> str:
    """A task below levels that each use the subtree below three times."""
    return library(task(0, kib), *(composite("Sequence", [f"Subtree(Level{below})"] * 3) for below in range(levels)))


def parallel(tasks: int) -> str:
    return library(composite("Parallel", map(task, range(tasks))))


def chain(subtrees: int) -> str:
    links = (f"Sequence {{ Action(npc.work += {below}), Subtree(Level{below}) }}" for below in range(subtrees))
    return RECURSION_LIMIT + library(task(0), *links)


def large_tasks(tasks: int) -> str:
    return library(composite("Sequence", (task(number, TASK_KIB) for number in range(tasks))))


ASYNC_PRELUDE = """
pub struct Io(pub u32);

impl Io {
    pub async fn work(&mut self, amount: u32) { self.0 += amount; }
}

pub struct Instant;

impl bt_core::Clock for Instant {
    fn now(&mut self) -> Duration { Duration::ZERO }
    async fn sleep_until(&mut self, _: Duration) {}
}

pub fn poll(ai: &mut Ai, npc: &mut Npc, io: &mut Io) -> bool {
    let run = std::pin::pin!(ai.run(npc, io, Instant, Duration::ZERO));
    run.poll(&mut std::task::Context::from_waker(std::task::Waker::noop())).is_ready()
}
"""


def async_library(*roots: str) -> str:
    """As `library`, with a function that calls `run`."""
    names = [*(f"Level{level}" for level in range(len(roots) - 1)), "Ai"]
    declare = "behavior_tree! {{ pub async struct {}(npc: &mut Npc, io: &mut Io) {{ {} }} }}".format
    return "\n".join([RECURSION_LIMIT, PRELUDE, ASYNC_PRELUDE, *map(declare, names, roots)])


def await_(number: int) -> str:
    return f"Await(io.work({number}))"


def async_chain(subtrees: int) -> str:
    links = (f"Sequence {{ {await_(below)}, Subtree(Level{below}, io = io) }}" for below in range(subtrees))
    return async_library(await_(0), *links)


def awaits(count: int) -> str:
    return async_library(composite("Sequence", map(await_, range(count))))


def pauses(levels: int) -> str:
    root = await_(0)
    for level in range(levels):
        root = f"Parallel {{ Wait({level + 1}ms), Pause(npc.work == {level}) {{ {root} }} }}"
    return async_library(root)


def subtrees_with_arguments(count: int) -> str:
    uses = (f"Subtree(Errand {{ pace: npc.pace, work: {number}, brakes: npc.brakes }})" for number in range(count))
    return f"""{PRELUDE}
behavior_tree! {{
    pub struct Errand(npc: &mut Npc) {{
        param pace: u32;
        param work: u32;
        param brakes: u32;
        Action(npc.work > *pace + *work + *brakes)
    }}

    pub struct Ai(npc: &mut Npc) {{ {composite("Sequence", uses)} }}
}}"""


def parameters(actions: int) -> str:
    """One parameter for every ten actions, each of which names one."""
    count = actions // 10
    declared = "".join(f"param amount_{number}: u32;" for number in range(count))
    root = composite("Sequence", (f"Action(npc.work += *amount_{number % count})" for number in range(actions)))
    return f"{PRELUDE}\nbehavior_tree! {{ pub struct Ai(npc: &mut Npc) {{ {declared} {root} }} }}"
