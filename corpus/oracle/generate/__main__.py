"""Regenerates the oracle tables: `python corpus/oracle/generate [TABLE...]`, with PyTorch and NumPy."""

import argparse
import importlib
from collections.abc import Mapping
from pathlib import Path
from random import Random

import numpy as np
import torch
from common import Drawer, Quota, Tables, row

FOLDER = Path(__file__).resolve().parent
MAX_DRAWS = 5000


def find_tables() -> Tables:
    tables: dict[str, Mapping[str, Drawer]] = {}
    for path in sorted(FOLDER.glob("[!_]*.py")):
        found: Tables = getattr(importlib.import_module(path.stem), "TABLES", {})
        if taken := sorted(tables.keys() & found.keys()):
            raise SystemExit(f"{path.name}: another module already has a table named {', '.join(taken)}")
        tables.update(found)
    return tables


def rows_of(op: str, draw: Drawer) -> list[str]:
    """Distinct rows, seeded by the operator's name so that no other operator moves them."""
    random = Random(op)
    quota = draw if isinstance(draw, Quota) else Quota(draw)
    accepted: list[str] = []
    rejected: list[str] = []
    for _ in range(MAX_DRAWS):
        line = row(op, draw(random))
        rows, wanted = (
            (rejected, quota.rejected) if line.endswith("-> reject") else (accepted, quota.accepted)
        )
        if wanted == 0:
            raise SystemExit(f"{op} should have no row like this one: {line}")
        if len(rows) < wanted and line not in rows:
            rows.append(line)
        if len(accepted) == quota.accepted and len(rejected) == quota.rejected:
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
