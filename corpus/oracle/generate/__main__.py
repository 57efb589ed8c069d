"""Regenerates the oracle tables: `python corpus/oracle/generate [TABLE...]`, with PyTorch and NumPy."""

import argparse
import importlib
from pathlib import Path
from random import Random

import numpy as np
import torch
from common import Drawer, Tables, row

FOLDER = Path(__file__).resolve().parent
ACCEPTED = 45
REJECTED = 15
MAX_DRAWS = 5000


def find_tables() -> Tables:
    modules = (importlib.import_module(path.stem) for path in sorted(FOLDER.glob("[!_]*.py")))
    return {name: table for module in modules for name, table in getattr(module, "TABLES", {}).items()}


def rows_of(op: str, draw: Drawer) -> list[str]:
    """Distinct rows, seeded by the operator's name so that no other operator moves them."""
    random = Random(op)
    accepted: list[str] = []
    rejected: list[str] = []
    for _ in range(MAX_DRAWS):
        line = row(op, draw(random))
        rows, wanted = (rejected, REJECTED) if line.endswith("-> reject") else (accepted, ACCEPTED)
        if len(rows) < wanted and line not in rows:
            rows.append(line)
        if len(accepted) == ACCEPTED and len(rejected) == REJECTED:
            return accepted + rejected
    raise SystemExit(f"{op}: only {len(accepted)} accepted and {len(rejected)} rejected cases were drawn")


def main() -> None:
    tables = find_tables()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TABLE", help=f"default: all of {', '.join(tables)}")
    names = parser.parse_args().names or list(tables)
    if unknown := [name for name in names if name not in tables]:
        parser.error(f"no table is named {', '.join(unknown)}")
    libraries = f"PyTorch {torch.__version__} or NumPy {np.__version__}"
    for name in names:
        lines = [
            f"# Outputs from running {libraries}; reject where it raised.",
            f"# Written by: python corpus/oracle/generate {name}",
        ]
        for op, draw in tables[name].items():
            lines += ["", *rows_of(op, draw)]
        (FOLDER.parent / f"{name}.cases").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
