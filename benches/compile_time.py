#!/usr/bin/env python3
"""Measures what trees cost to compile, and prints the figures of docs/compile-time.md.

Times are CPU seconds (user and system) of cargo and all that it starts, so a busy machine disturbs
them less than it would the clock. That page has the method.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from compile_cost import sizes
from compile_cost.growth import Growth
from compile_cost.package import REPOSITORY, Package

SHAPES = ["nested", "parallel", "chain", "linear", "stack"]


def write(section: str, lines: list[str]) -> None:
    page = REPOSITORY / "docs/compile-time.md"
    before, _, after = re.split(f"<!-- (?:begin|end) {section} -->", page.read_text())
    page.write_text("\n".join([f"{before}<!-- begin {section} -->", *lines, f"<!-- end {section} -->{after}"]))


def measure(package: Package, chosen: list[str], writes: bool) -> list[str]:
    """Prints the chosen sections, and gives what failed or passed a limit."""
    growth = Growth(package)
    sections: dict[str, Callable[[], Iterator[str]]] = {
        # This one times a clean build, so it comes first.
        "sizes": lambda: sizes.report(package),
        "nested": growth.nested,
        "parallel": growth.parallel,
        "chain": growth.chain,
        "linear": growth.linear,
        "stack": growth.stack,
    }
    failures: list[str] = []
    for name in filter(chosen.__contains__, sections):
        print(f"\n## {name}\n", flush=True)
        lines: list[str] = []
        try:
            for line in sections[name]():
                print(line, flush=True)
                lines.append(line)
        except subprocess.SubprocessError as error:
            failures.append(f"{name}: {error}")
            continue
        if writes:
            write(name, lines)
    return failures + growth.excesses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="how often to time each build")
    parser.add_argument("--write", action="store_true", help="put the figures into docs/compile-time.md")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=["sizes", "shapes", *SHAPES],
        default=["sizes", "shapes"],
        help="the sections to measure; `shapes` is all but `sizes`",
    )
    options = parser.parse_args()
    chosen = options.only + (SHAPES if "shapes" in options.only else [])
    with tempfile.TemporaryDirectory() as folder:
        problems = measure(Package(Path(folder), max(options.runs, 1)), chosen, options.write)
    if problems:
        sys.exit("\n".join(["", *problems]))


if __name__ == "__main__":
    main()
