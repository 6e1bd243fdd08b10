"""time_module.py FOLDER MAPS MANY: times Hubble's Python module on the CPU, and py-sphviewer2 if it is installed.

FOLDER holds a periodic unit box about the origin. MAPS small maps are timed, and memory is watched over MANY.
"""

import importlib.util
import resource
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from time_sphviewer2 import drawer_of
from turning import read_columns, report

import hubble

ROUNDS = 7
WHOLE = {"center": (0, 0, 0), "width": 1, "size": (1024, 1024)}
SMALL = {"width": 0.01, "size": (128, 128)}


def l1(found: Any, truth: Any) -> float:
    return float(np.abs(found - truth).sum(dtype=np.float64) / truth.sum(dtype=np.float64))


def in_blocks(values: Any) -> Any:
    """Kernels and grids differ between the two programs, but not where the mass is."""
    return values.reshape(64, 16, 64, 16).mean(axis=(1, 3), dtype=np.float64)


def snapshot_of(arrays: tuple[Any, ...]) -> Any:
    return hubble.from_arrays(*arrays, period=1, mode="project", backend="simd")


def race(arrays: tuple[Any, ...], peer: Callable[[], Any] | None) -> dict[str, float]:
    """The rivals take turns, so that a busy spell of the machine slows them alike."""
    doubles = tuple(array.astype(np.float64) for array in arrays)
    doubles[0][...] *= 1 - 1e-9  # Their last digits are then in use.
    times: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        result = work()
        times[name].append(1e3 * (time.perf_counter() - start))
        return result

    def first_map(given: tuple[Any, ...]) -> tuple[Any, Any]:
        snapshot = snapshot_of(given)
        return snapshot, snapshot.map(**WHOLE).values

    for _ in range(ROUNDS):
        theirs = timed("peer_ms", peer) if peer else None
        _, of_doubles = timed("first_float64_ms", partial(first_map, doubles))
        snapshot, first = timed("first_float32_ms", partial(first_map, arrays))
        for name in ("second_ms", "later_ms", "later_ms", "later_ms"):
            later = timed(name, partial(snapshot.map, **WHOLE)).values
    figures = {name: statistics.median(some) for name, some in times.items()}
    figures["first_l1"] = max(l1(first, later), l1(of_doubles, later))
    figures["mass_error"] = abs(later.mean(dtype=np.float64) / arrays[1].sum(dtype=np.float64) - 1)
    if theirs is not None:
        figures["peer_l1"] = l1(in_blocks(theirs), in_blocks(later))
    return figures


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def small_maps(arrays: tuple[Any, ...], maps: int, many: int) -> dict[str, float]:
    random = np.random.default_rng(1)
    snapshot = snapshot_of(arrays).view(**SMALL)
    for _ in range(2):
        snapshot.map(center=(0, 0, 0))

    def milliseconds(centers: Any) -> float:
        start = time.perf_counter()
        for center in centers:
            snapshot.map(center=center)
        return 1e3 * (time.perf_counter() - start)

    anywhere, on_particles = random.random((maps, 3)) - 0.5, arrays[0][random.integers(len(arrays[0]), size=maps)]
    figures = {"anywhere_ms": milliseconds(anywhere), "on_particles_ms": milliseconds(on_particles)}
    before = resident_mb()
    milliseconds(random.random((many, 3)) - 0.5)
    figures["gained_mb"] = resident_mb() - before
    figures["zoom_l1"] = max(
        l1(snapshot.map(center=center).values, snapshot_of(arrays).map(center=center, **SMALL).values)
        for center in (*anywhere[:3], *on_particles[:3])
    )
    return figures


def import_ms() -> float:
    code = "import time, numpy; start = time.perf_counter(); import hubble; print(time.perf_counter() - start)"
    return 1e3 * statistics.median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def main() -> None:
    columns = read_columns(sys.argv[1])
    arrays = (np.stack([columns[axis] for axis in "xyz"], axis=1), columns["mass"], columns["h"])
    peer = drawer_of(columns) if importlib.util.find_spec("sphviewer2") else None
    figures = race(arrays, peer) | small_maps(arrays, int(sys.argv[2]), int(sys.argv[3]))
    report(figures | {"import_ms": import_ms()})


if __name__ == "__main__":
    main()
