"""What the peers' timings share: the particles, the turns between frames, and the report."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def read_columns(folder: str) -> dict[str, Floats]:
    """The columns that the benchmark saved, one raw file each."""
    return {path.stem: np.fromfile(path, dtype=np.float32) for path in Path(folder).glob("*.f32")}


def median_ms(repeats: int, prepare: Callable[[int], object], work: Callable[[], object]) -> float:
    """Times work() after each prepare(frame), leaving out a first call that warms it up."""
    times = []
    for frame in range(repeats + 1):
        prepare(frame)
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def report(figures: dict[str, float]) -> None:
    json.dump(figures, sys.stdout)
