#!/usr/bin/env python3
"""Compares the tree with the state machine on a Cortex-M0, and prints the table for the manual."""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

WORKSPACE = Path(__file__).resolve().parent.parent
MANUAL = WORKSPACE.parent / "docs" / "embedded.md"
TARGET = "thumbv6m-none-eabi"
OPT_LEVELS = {"release": '"s"', "speed": "3"}
TITLES = {
    "machine": "State machine",
    "machine-nanos": "State machine, in nanoseconds",
    "tree": "Tree",
    "any-duration": "Tree, any `dt`",
}
FLASH_SECTIONS = {".vector_table", ".text", ".rodata", ".data"}
MOST_RATIO = 1.25
FLASH_LIMIT = 2048


@dataclass(frozen=True)
class Figures:
    image: int
    flash: int
    ram: int
    stack: int
    mean: float
    worst: int


def output(*command: str) -> str:
    done = subprocess.run(command, cwd=WORKSPACE, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}`{' '.join(command)}` exited with {done.returncode}")
    return done.stdout


def cargo(action: str, profile: str, *arguments: str) -> str:
    return output("cargo", action, "-q", "--locked", "-p", "bench", "--target", TARGET, "--profile", profile, *arguments)


def image_size(profile: str, binary: str) -> int:
    elf = Path(os.environ.get("CARGO_TARGET_DIR", "target"), TARGET, profile, binary)
    rows = (line.split() for line in output("size", "-A", str(elf)).splitlines())
    return sum(int(row[1]) for row in rows if row and row[0] in FLASH_SECTIONS)


def measure(profile: str) -> dict[str, Figures]:
    cargo("build", profile, "--bins")
    empty = image_size(profile, "empty")
    figures = {}
    for name in TITLES:
        run = json.loads(cargo("run", profile, "--bin", f"count-{name}"))
        image = image_size(profile, name)
        mean = run["total"] / run["ticks"]
        figures[name] = Figures(image, image - empty, run["ram"], run["stack"], mean, run["worst"])
    return figures


def table(results: dict[str, dict[str, Figures]]) -> list[str]:
    lines = [
        "| `opt-level` | | Whole image | Flash | RAM | Peak stack | Mean instructions | Worst instructions |",
        "|---|---|--:|--:|--:|--:|--:|--:|",
    ]
    for level, figures in results.items():
        for name, title in TITLES.items():
            it = figures[name]
            lines.append(
                f"| {level} | {title} | {it.image} | {it.flash} | {it.ram} | {it.stack} | {it.mean:.1f} | {it.worst} |"
            )
    return lines


def verdicts(results: dict[str, dict[str, Figures]]) -> list[str]:
    def ratio(tree: float, machine: float) -> str:
        return f"{tree / machine:.2f}×, {'met' if tree <= machine * MOST_RATIO else 'missed'}"

    def limit(image: int) -> str:
        return f"{image}, {'met' if image < FLASH_LIMIT else 'missed'}"

    pairs = [(figures["tree"], figures["machine"]) for figures in results.values()]
    rows = {
        f"Whole image under {FLASH_LIMIT} bytes": [limit(tree.image) for tree, _ in pairs],
        f"Whole image at most {MOST_RATIO}×": [ratio(tree.image, machine.image) for tree, machine in pairs],
        f"Flash at most {MOST_RATIO}×": [ratio(tree.flash, machine.flash) for tree, machine in pairs],
        f"Mean instructions at most {MOST_RATIO}×": [ratio(tree.mean, machine.mean) for tree, machine in pairs],
        f"Worst instructions at most {MOST_RATIO}×": [ratio(tree.worst, machine.worst) for tree, machine in pairs],
    }
    return [
        "| Goal for the tree | " + " | ".join(f"`opt-level = {level}`" for level in results) + " |",
        "|---|" + "---|" * len(results),
        *(f"| {goal} | {' | '.join(cells)} |" for goal, cells in rows.items()),
    ]


def tool_versions() -> str:
    rust = output("rustc", "--version").split()[1]
    qemu = output("qemu-system-arm", "--version").split()[3]
    return f"Measured with Rust {rust} on the micro:bit of QEMU {qemu}. Sizes are in bytes."


def update_manual(report: str) -> None:
    figures = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- /figures -->)", re.DOTALL)
    text, found = figures.subn(lambda _: report + "\n", MANUAL.read_text(encoding="utf-8"))
    if not found:
        sys.exit(f"{MANUAL} has no <!-- figures --> section")
    MANUAL.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also put the figures in docs/embedded.md")
    write = parser.parse_args().write

    results = {level: measure(profile) for profile, level in OPT_LEVELS.items()}
    report = "\n".join([tool_versions(), "", *table(results), "", *verdicts(results)])
    print(report)
    if write:
        update_manual(report)
    for level, figures in results.items():
        if figures["tree"].image >= FLASH_LIMIT:
            sys.exit(f"at opt-level {level} the tree's firmware does not fit in {FLASH_LIMIT} bytes")


if __name__ == "__main__":
    main()
