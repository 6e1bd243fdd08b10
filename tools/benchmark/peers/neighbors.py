"""Times pynbody's smoothing lengths and densities in a periodic or an open box, and compares them with Hubble's."""

import os
import sys
import time

import numpy as np
import pynbody
from turning import Floats, read_columns, report


def smooth(columns: dict[str, Floats], count: int, period: float) -> tuple[float, Floats, Floats]:
    """The milliseconds, h and density for the first `count` particles, in floats as a TIPSY file gives them."""
    sim = pynbody.new(dm=count)
    del sim["pos"], sim["mass"]
    sim["pos"] = pynbody.array.SimArray(np.column_stack([columns[axis][:count] for axis in "xyz"]), "kpc")
    sim["mass"] = pynbody.array.SimArray(columns["mass"][:count], "Msol")
    if period > 0:
        sim.properties["boxsize"] = period * pynbody.units.kpc
    start = time.perf_counter()
    h, density = sim["smooth"], sim["rho"]
    return 1e3 * (time.perf_counter() - start), np.asarray(h), np.asarray(density)


def main() -> None:
    pynbody.config["number_of_threads"] = int(os.environ["OMP_NUM_THREADS"])
    columns = read_columns(sys.argv[1])
    count = len(columns["x"])
    period = float(sys.argv[2])
    smooth(columns, min(count, 10_000), period)
    ms, h, density = smooth(columns, count, period)
    # pynbody computes in floats here, so a few particles may differ by more.
    agreeing = np.isclose(h, columns["h"], rtol=1e-4, atol=0) & np.isclose(
        density, columns["density"], rtol=1e-4, atol=0
    )
    report({"ms": ms, "agreeing": float(agreeing.mean())})


if __name__ == "__main__":
    main()
