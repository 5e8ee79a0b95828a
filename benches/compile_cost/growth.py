"""How the build time and the stack of each shape grow, and the limits on that."""

from collections.abc import Callable, Iterator

from . import shapes, stack
from .package import PROFILES, Package

NESTED_LEVELS, NESTED_MOST_RATIO = (2, 5), 4
PARALLEL_TASKS, PARALLEL_MOST_RATIO = (15, 150), 12
CHAIN_SUBTREES = 100
# Each shape, what its size counts, and two sizes. Its time may grow this many times as fast as its size.
LINEAR_SHAPES: list[tuple[Callable[[int], str], str, tuple[int, int]]] = [
    (shapes.async_chain, "Async subtrees, one inside another", (5, 20)),
    (shapes.awaits, "`Await`s in a `Sequence`", (100, 1000)),
    (shapes.pauses, "Levels of `Parallel` and `Pause` above an `Await`", (8, 30)),
    (shapes.subtrees_with_arguments, "Subtrees with three arguments", (100, 1000)),
    (shapes.parameters, "Actions, with a parameter for every ten", (100, 1000)),
]
LINEAR_MOST_FACTOR = 2
STACK_LEVELS, STACK_MOST_KIB = 4, 128
# Each task may add some locals to the stack, but only this share of its own size.
STACK_TASKS, STACK_MOST_SHARE = (8, 64), 0.25


class Growth:
    """Each public method gives the lines of one section of the page."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.excesses: list[str] = []

    def nested(self) -> Iterator[str]:
        return self._compare(shapes.nested, NESTED_LEVELS, "levels", list(PROFILES), NESTED_MOST_RATIO)

    def parallel(self) -> Iterator[str]:
        return self._compare(shapes.parallel, PARALLEL_TASKS, "tasks", ["release"], PARALLEL_MOST_RATIO)

    def chain(self) -> Iterator[str]:
        debug, release = (self._seconds([shapes.chain(CHAIN_SUBTREES)], profile)[0] for profile in PROFILES)
        yield f"A chain of {CHAIN_SUBTREES} subtrees adds {debug:.2f} s in debug and {release:.2f} s in release."

    def linear(self) -> Iterator[str]:
        yield "| Shape | Sizes | `cargo check`, s | Ratio |\n|---|--:|--:|--:|"
        self.package.cargo("check", "--package=bt-core")
        for shape, title, (few, many) in LINEAR_SHAPES:
            small, large = self._added_seconds([shape(few), shape(many)], "check")
            yield f"| {title} | {few}; {many:,} | {small:.2f}; {large:.2f} | {large / small:.1f} |"
            self._limit(f"{title}, {many} over {few}", large / small, LINEAR_MOST_FACTOR * many / few)

    def stack(self) -> Iterator[str]:
        size = f"{shapes.TASK_KIB} KiB"
        yield "| Tree | Stack, KiB |\n|---|--:|"
        yield f"| A {size} task alone | {self._stack_kib(shapes.nested(0, shapes.TASK_KIB)):,} |"
        nested = self._stack_kib(shapes.nested(STACK_LEVELS, shapes.TASK_KIB))
        yield f"| The same under {STACK_LEVELS} levels of nested subtrees | {nested:,} |"
        self._limit(f"KiB of stack under {STACK_LEVELS} levels", nested, STACK_MOST_KIB)

        needs: list[int] = []
        for tasks in STACK_TASKS:
            needs.append(self._stack_kib(shapes.large_tasks(tasks)))
            yield f"| A `Sequence` of {tasks} different {size} tasks | {needs[-1]:,} |"
        more = STACK_TASKS[1] - STACK_TASKS[0]
        most = more * shapes.TASK_KIB * STACK_MOST_SHARE
        self._limit(f"KiB of stack added by {more} more tasks", needs[1] - needs[0], most)

    def _compare(
        self, shape: Callable[[int], str], sizes: tuple[int, int], unit: str, profiles: list[str], most: float
    ) -> Iterator[str]:
        yield f"| Build | {sizes[0]} {unit}, s | {sizes[1]} {unit}, s | Ratio |\n|---|--:|--:|--:|"
        for profile in profiles:
            small, large = self._seconds([shape(size) for size in sizes], profile)
            yield f"| {profile} | {small:.2f} | {large:.2f} | {large / small:.1f} |"
            self._limit(f"{profile} build of {sizes[1]} {unit} over {sizes[0]}", large / small, most)

    def _seconds(self, libraries: list[str], profile: str) -> list[float]:
        """What the trees of each library add to a build. They are run too, to show that what was timed works."""
        build = ["build", *PROFILES[profile]]
        # The dependencies, which are not part of any figure.
        self.package.cargo(*build, "--package=bt-core")
        seconds = self._added_seconds(libraries, *build)
        for library in reversed(libraries):
            stack.verify(self.package.program(library, shapes.MAIN, profile))
        return seconds

    def _added_seconds(self, libraries: list[str], *command: str) -> list[float]:
        empty, *times = self.package.rebuild_in_turn([shapes.PRELUDE, *libraries], *command)
        # Noise must not make a divisor of zero or less.
        return [max(seconds - empty, 0.01) for seconds in times]

    def _stack_kib(self, library: str) -> int:
        return stack.needed_kib(self.package.program(library, shapes.MAIN, "debug"))

    def _limit(self, what: str, figure: float, most: float) -> None:
        if figure > most:
            self.excesses.append(f"{what}: {figure:,.1f}, and the limit is {most:g}")
