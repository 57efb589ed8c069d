#!/usr/bin/env python3
"""Times infercheck's commands on generated inputs of several sizes.

Prints a Markdown table of CPU seconds and the peak memory of the largest process. "Growth" is the
ratio between the last two sizes over the ratio of their work: above 1 is worse than linear.

    bench/commands.py build/bin/infercheck --operators 1 100 1000 --lines 10000 100000
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

OPERATORS_PER_FILE = 50
HEADERS = """#include "graph/operator_reg.h"
#include "register/op_impl_registry.h"
"""
OPERATOR = """
namespace ge {{
REG_OP({name}).INPUT(x, TensorType({{DT_FLOAT16}})).OUTPUT(y, TensorType({{DT_FLOAT16}}))
    .OP_END_FACTORY_REG({name})
}}
static ge::graphStatus Infer{name}(gert::InferShapeContext* context) {{
  gert::Shape& y = *context->GetOutputShape(0) = *context->GetInputShape(0);
  {fault}
  return ge::GRAPH_SUCCESS;
}}
IMPL_OP_INFERSHAPE({name}).InferShape(Infer{name});
"""
FAULT = "if (y.GetDimNum() == 2) y.SetDim(0, y.GetDim(0) + 1);"


@dataclass
class Cost:
    size: int
    seconds: float
    mebibytes: float


def write(file: Path, lines: Iterable[str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w") as stream:
        stream.writelines(line + "\n" for line in lines)


def write_operators(tree: Path, count: int) -> None:
    """One in ten has a fault. Each has a table row and a failing case, so a baseline entry."""
    write(tree / "infercheck.toml", [])
    for first in range(0, count, OPERATORS_PER_FILE):
        numbers = range(first, min(first + OPERATORS_PER_FILE, count))
        folder = tree / f"group{first}"
        sources = (OPERATOR.format(name=f"Op{n}", fault="" if n % 10 else FAULT) for n in numbers)
        write(folder / "infershape.cpp", [HEADERS, *sources])
        write(folder / "own.cases", (f"Op{n}(x=float16[3]) -> [4]" for n in numbers))
        rows = (f'op{n},"((5,),)","(\'float16\',)"' for n in numbers)
        write(folder / "tests/st/rows.csv", ["op_name,input_shapes,input_dtypes", *rows])


def shapes(count: int) -> Iterable[str]:
    return (f"[{n % 997 + 1},{n // 997 + 1},8]" for n in range(count))


class Benchmark:
    def __init__(self, program: Path, scratch: Path, only: str) -> None:
        self.program = program.resolve()
        self.scratch = scratch.resolve()
        self.only = only
        self.costs: dict[str, list[Cost]] = defaultdict(list)

    def run(self, tree: Path, command: str, *statuses: int) -> tuple[float, float]:
        """Any other exit status means that the work was not done."""
        with (tree / "output.txt").open("w") as output:
            child = subprocess.Popen(
                [self.program, *command.split()],
                cwd=tree,
                env=os.environ | {"INFERCHECK_CACHE_DIR": str(self.scratch / "cache")},
                stdout=output,
                stderr=output,
            )
            _, ending, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(ending)
        if child.returncode not in statuses:
            said = (tree / "output.txt").read_text()[-2000:]
            sys.exit(f"`{command}` ended with status {child.returncode}:\n{said}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    def time(self, tree: Path, size: int, command: str, status: int, remark: str = "") -> None:
        label = f"`{command}`{remark}"
        if self.only in label:
            self.costs[label].append(Cost(size, *self.run(tree, command, status)))
            print(label, self.costs[label][-1], file=sys.stderr)

    def time_operators(self, count: int) -> None:
        tree = self.scratch / f"operators{count}"
        write_operators(tree, count)
        check = "check . --cases 50"
        self.time(tree, count, "list .", 0)
        self.time(tree, count, check, 1, ", first")
        self.time(tree, count, check, 1, ", again")
        self.time(tree, count, "infer --src . Op0(x=float16[3])", 0)
        for shard in (1, 2):
            self.run(tree, f"{check} --shard {shard}/2 --json {shard}.json", 0, 1)
        self.run(tree, "merge 1.json 2.json --json all.json", 1)
        self.time(tree, count, "merge 1.json 2.json", 1)
        for kind in ("json", "junit", "sarif", "markdown", "html"):
            self.time(tree, count, f"merge 1.json 2.json --{kind} out", 1)
        with (tree / "all.json").open() as report:
            finding = next(line for line in report if '"id":' in line).split('"')[3]
        self.time(tree, count, "diff . .", 0)
        (tree / "known").unlink(missing_ok=True)
        self.run(tree, "merge 1.json 2.json --baseline known --update-baseline", 0)
        self.costs["`explain ID`"].append(Cost(count, *self.run(tree, f"explain {finding}", 0)))
        self.run(tree, f"{check} --baseline known", 0)
        self.time(tree, count, f"{check} --baseline known", 0, ", again")
        self.time(tree, count, "merge 1.json 2.json --baseline known --update-baseline", 0)

    def time_lines(self, count: int) -> None:
        tree = self.scratch / f"lines{count}"
        write(tree / "infercheck.toml", [])
        write(tree / "op/relu.cpp", [HEADERS, OPERATOR.format(name="Relu", fault="")])
        own = tree / "op/Relu.cases"
        own.unlink(missing_ok=True)
        self.run(tree, "infer --src op Relu(x=float16[3])", 0)
        write(tree / "right.txt", (f"Relu(x=float16{s}) -> {s}" for s in shapes(count)))
        write(tree / "wrong.txt", (f"Relu(x=float16{s}) -> [1]" for s in shapes(count)))
        write(tree / "kept/op/Relu.corpus", (f"Relu(x=float16{s})" for s in shapes(count // 100)))
        self.time(tree, count, "replay --reference right.txt", 0)
        self.time(tree, count, "replay --src op right.txt", 0)
        self.time(tree, count, "replay --src op wrong.txt", 1)
        self.time(tree, count, "fuzz op --corpus kept --time 5s -j 1", 0, ", a 100th as corpus")
        own.symlink_to(tree / "right.txt")
        self.time(tree, count, "check op --cases 50 --rerun", 0, ", as its own case file")

    def print_table(self, unit: str, sizes: list[int]) -> None:
        print("| Command |", " | ".join(f"{size:,} {unit}" for size in sizes), "| Growth |")
        print("|---" * (len(sizes) + 2) + "|")
        for label, costs in self.costs.items():
            cells = " | ".join(f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in costs)
            small, large = costs[-2:] if len(costs) > 1 else costs * 2
            work = large.size / small.size
            time = large.seconds / small.seconds / work
            memory = large.mebibytes / small.mebibytes / work
            print(f"| {label} | {cells} | {time:.2f}, {memory:.2f} |")
        print()
        self.costs.clear()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", type=Path)
    parser.add_argument("--operators", type=int, nargs="*", default=[1, 1000, 10000])
    parser.add_argument("--lines", type=int, nargs="*", default=[1, 100000, 1000000])
    parser.add_argument("--only", default="", help="time only the rows that contain this text")
    parser.add_argument("--keep", type=Path, help="work in this folder, and reuse its cache")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="infercheck-bench-") as scratch:
        benchmark = Benchmark(options.program, options.keep or Path(scratch), options.only)
        # Precompiles the headers, which would otherwise count towards the first row.
        write_operators(benchmark.scratch / "warm", 2)
        benchmark.run(benchmark.scratch / "warm", "infer --src . Op0(x=float16[3])", 0)
        for unit, sizes, measure in (
            ("operators", options.operators, benchmark.time_operators),
            ("lines", options.lines, benchmark.time_lines),
        ):
            for size in sizes:
                measure(size)
            if sizes:
                benchmark.print_table(unit, sizes)


if __name__ == "__main__":
    main()
