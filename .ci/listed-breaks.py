"""Usage: listed-breaks.py CHANGELOG CARGO-COMMAND...

Runs the command, and fails unless the changelog quotes an error, in double backticks, for each line that
does not compile. Further errors on such a line are taken to follow from the first.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Place = tuple[str, int]


def place_of(error: dict[str, Any]) -> Place:
    """Where the user wrote it, outside any macro of the standard library."""
    span = next((span for span in error["spans"] if span["is_primary"]), None)
    if span is None:
        return (error["message"], 0)
    while span["expansion"] and Path(span["file_name"]).is_absolute():
        span = span["expansion"]["span"]
    return (span["file_name"], span["line_start"])


def main() -> None:
    changelog, *command = sys.argv[1:]
    quoted = re.findall(r"``(.+?)``(?!`)", Path(changelog).read_text(encoding="utf-8"))
    build = subprocess.run([*command, "--message-format=json"], stdout=subprocess.PIPE, text=True, check=False)
    messages = (json.loads(line).get("message", {}) for line in build.stdout.splitlines())
    errors = [message for message in messages if message.get("level") == "error"]
    if build.returncode != 0 and not errors:
        sys.exit("the build failed before anything was compiled")

    listed = {place_of(error) for error in errors if any(text.strip() in error["message"] for text in quoted)}
    unlisted = [error["rendered"] for error in errors if place_of(error) not in listed]
    if unlisted:
        sys.exit("\n".join([*unlisted, f"{changelog} does not list these breaks"]))
    print(f"{len(listed)} lines do not compile, each as {changelog} says")


if __name__ == "__main__":
    main()
