"""Usage: tidy.py BUILD FILE...  Runs clang-tidy on C++ sources and headers, two runs at a time.

Most of clang-tidy's time goes into the system headers of each unit, so files that share their flags are
pasted into one unit. Pasting, unlike #include, keeps the checks that look at the main file only. A merged
unit can only clear its files: if it has a finding, each is run alone, and that is what gets reported.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from pathlib import Path

JOBS = 2
ROOT = Path(__file__).resolve().parent.parent

# A compiler and its flags, without the input and the output.
Command = tuple[str, ...]


def shareable(words: list[str]) -> Command:
    """Without what only the build needs, so that more files share a unit: each layer's view of the tree,
    optimisation and instrumentation."""
    own = (word for word in words if not re.match(r"-I.*/layers/|-O|-f(no-)?(sanitize|threadsafe)", word))
    return (*own, f"-I{ROOT}")


def read_commands(build: Path) -> dict[Path, Command]:
    """The command of each source, including those that a unity build pulls in."""
    commands: dict[Path, Command] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # Without the precompiled headers, which may not have been built.
        words = shlex.split(re.sub(r" -Xclang -include(-pch)? -Xclang .+?cmake_pch\.hxx(\.pch)?\"?", "", entry["command"]))
        sources = [entry["file"]]
        if Path(entry["file"]).parent.name == "Unity":
            sources = re.findall(r'#include "(.+)"', Path(entry["file"]).read_text())
        for source in sources:
            # Compiler warnings are the build's job.
            commands.setdefault(Path(source).resolve(), (*shareable(words[: words.index("-o")]), "-w"))
    return commands


def borrow_command(file: Path, commands: dict[Path, Command]) -> Command:
    """For a file that the build does not compile: its nearest neighbour's, with the CANN headers of ops/."""

    def nearest(path: Path) -> Command:
        return commands[max(commands, key=lambda source: len(os.path.commonpath([source, path])))]

    cann = nearest(ROOT / "ops")
    includes = (
        word for flag, word in pairwise(cann) if flag == "-isystem" or word.startswith(("-I", "-isystem"))
    )
    return (*nearest(file), *includes)


def run(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)


class Linter:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.included: set[Path] = set()
        self.failed: list[Path] = []

    def lint(self, files: Iterable[tuple[Path, Command]]) -> None:
        groups: dict[Command, list[Path]] = defaultdict(list)
        for file, command in files:
            groups[command].append(file)
        largest_first = sorted(groups.items(), key=lambda group: -sum(f.stat().st_size for f in group[1]))
        with ThreadPoolExecutor(JOBS) as pool:
            uncleared = pool.map(lambda group: self.screen(*group), largest_first)
            alone = [(command, file) for (command, _), left in zip(largest_first, uncleared) for file in left]
            list(pool.map(lambda job: self.report(*job), alone))

    def screen(self, command: Command, files: list[Path]) -> list[Path]:
        """Lints the files together, and returns those that this could not clear."""
        if len(files) <= 1:
            return files
        unit = self.merge(files)
        merged = (*command, *(f"-iquote{folder}" for folder in sorted({file.parent for file in files})))
        result = self.tidy((*merged, "-ferror-limit=0"), unit)
        if "[clang-diagnostic-error]" not in result.stdout:
            return [] if result.returncode == 0 else files
        # File-local names clash, so part the files with errors from the rest. clang-tidy ignores #line.
        places = re.findall(rf"^{re.escape(str(unit))}:(\d+):\d+: error: .*diagnostic-error]$", result.stdout, re.M)
        ends = list(accumulate(file.read_bytes().count(b"\n") + 2 if file.suffix != ".h" else 1 for file in files))
        named = {str(files[bisect_left(ends, int(line))]) for line in places}
        clashing = [file for file in files if str(file) in named]
        if len(clashing) in (0, len(files)):
            clashing = files[len(files) // 2 :]
        return self.screen(command, [f for f in files if f not in clashing]) + self.screen(command, clashing)

    def merge(self, files: list[Path]) -> Path:
        with tempfile.NamedTemporaryFile("wb", suffix=".cpp", dir=self.scratch, delete=False) as unit:
            for file in files:
                if file.suffix == ".h":
                    unit.write(f'#include "{file}"\n'.encode())
                else:
                    unit.write(f'#line 1 "{file}"\n'.encode() + file.read_bytes() + b"\n")
        return Path(unit.name)

    def tidy(self, command: Command, unit: Path) -> subprocess.CompletedProcess[str]:
        result = run("clang-tidy-22", "--quiet", unit, "--", *command[1:], "-xc++", "-H")
        headers = re.findall(r"^\.+ (.+)$", result.stderr, re.MULTILINE)
        if result.returncode == 0 or unit.parent != self.scratch:
            self.included.update(Path(header).resolve() for header in headers)
        return result

    def report(self, command: Command, file: Path) -> None:
        result = self.tidy(command, file)
        if result.returncode != 0:
            self.failed.append(file)
            print(result.stdout or re.sub(r"(?m)^\.+ .+\n", "", result.stderr), end="", flush=True)


def main(build: Path, files: list[Path]) -> int:
    commands = read_commands(build)

    def with_commands(paths: Iterable[Path]) -> list[tuple[Path, Command]]:
        return [(path, commands.get(path) or borrow_command(path, commands)) for path in paths]

    # Inside the tree, so that the merged units find .clang-tidy.
    with tempfile.TemporaryDirectory(prefix="tidy-", dir=build) as scratch:
        linter = Linter(Path(scratch))
        linter.lint(with_commands(file for file in files if file.suffix != ".h"))
        linter.lint(with_commands(f for f in files if f.suffix == ".h" and f not in linter.included))
    print(f"clang-tidy: {len(files)} files, {len(linter.failed)} with findings")
    return 1 if linter.failed else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
