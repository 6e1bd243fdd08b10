"""time_sphviewer2.py FOLDER project WIDTH: times py-sphviewer2 on a unit box about the origin, at 1024²."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from turning import Floats, median_ms, read_columns, report


def drawer_of(columns: dict[str, Floats]) -> Callable[..., Any]:
    """It is given what it reads without a copy: packed doubles, in a box from 0 to 1. Its h is the kernel's support."""
    render = importlib.import_module("sphviewer2").render
    x, y, z, h, mass = (columns[name].astype(np.float64) for name in ("x", "y", "z", "h", "mass"))
    arrays = (x + 0.5, y + 0.5, z + 0.5, 2 * h, mass)
    return lambda **view: render(*arrays, Lbox=1, r_max=10, num_threads=int(os.environ["OMP_NUM_THREADS"]), **view)[0]


def main() -> None:
    draw = drawer_of(read_columns(sys.argv[1]))
    view = {"extent": float(sys.argv[3]), "periodic": False}
    report({"ms": median_ms(3, lambda frame: view.update(azimuth=7 * frame), lambda: draw(**view))})


if __name__ == "__main__":
    main()
