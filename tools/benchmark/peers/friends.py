"""usage: friends.py FOLDER FINDER LINK PERIOD

Times a friends-of-friends finder, from the positions to the labels, and compares its groups with Hubble's.
"""

import importlib
import os
import sys
import time
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from turning import read_columns, report

Labels = NDArray[np.int64]
Positions = NDArray[np.float64]


def by_kdcount(module: ModuleType, position: Positions, link: float, period: float) -> Labels:
    return module.KDTree(position, boxsize=period).root.fof(link)


def by_yt(module: ModuleType, position: Positions, link: float, period: float) -> Labels:
    """It works in floats, in a unit box, and gives the particles of its smallest groups the label -1."""
    return module.RunFOF(*(position.T / period).copy(), link / period)


def by_pyfof(module: ModuleType, position: Positions, link: float, _period: float) -> Labels:
    """It knows no period, and gives lists of members."""
    groups = module.friends_of_friends(position, link)
    labels = np.empty(len(position), np.int64)
    labels[np.concatenate(groups)] = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return labels


FINDERS = {
    "kdcount": ("kdcount", by_kdcount),
    "yt_astro_analysis": ("yt_astro_analysis.halo_analysis.halo_finding.fof.EnzoFOF", by_yt),
    "pyfof": ("pyfof", by_pyfof),
}


def first_members(labels: Labels) -> Labels:
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first[inverse]


def main() -> None:
    folder, name, link, period = sys.argv[1], sys.argv[2], float(sys.argv[3]), float(sys.argv[4])
    columns = read_columns(folder)
    position = np.column_stack([columns[axis] for axis in "xyz"]).astype(np.float64)
    position -= position.min(axis=0)
    module, finder = importlib.import_module(FINDERS[name][0]), FINDERS[name][1]
    sys.stdout = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What a finder prints must not mix with the report.
    start = time.perf_counter()
    theirs = finder(module, position, link, period)
    ms = 1e3 * (time.perf_counter() - start)
    ours = np.fromfile(Path(folder) / "labels.i64", np.int64)
    labelled = theirs >= 0
    report({"ms": ms, "agreeing": float(np.mean(first_members(theirs)[labelled] == first_members(ours)[labelled]))})


if __name__ == "__main__":
    main()
