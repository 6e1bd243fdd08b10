#!/usr/bin/env python3
"""Compares the smoothing lengths and densities that Hubble computes for a TIPSY snapshot with pynbody's."""

import argparse
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pynbody
from numpy.typing import NDArray

NEIGHBORS = 32
TOLERANCE = 1e-4


def families(sim: pynbody.snapshot.SimSnap) -> Iterator[tuple[str, pynbody.snapshot.SimSnap]]:
    """The sets that Hubble searches one by one."""
    yield "gas", sim.gas
    yield "dark", sim.dm
    if len(sim.star) > 0:
        yield "star", sim.star[np.asarray(sim.star["tform"]) >= 0]
        yield "bh", sim.star[np.asarray(sim.star["tform"]) < 0]


def smoothed_by_pynbody(particles: pynbody.snapshot.SimSnap, period: float) -> pynbody.snapshot.SimSnap:
    """The particles' positions and masses alone, so that pynbody computes what the file may store."""
    sim = pynbody.new(dm=len(particles))
    sim["pos"] = pynbody.array.SimArray(np.asarray(particles["pos"], dtype=float), "kpc")
    sim["mass"] = pynbody.array.SimArray(np.asarray(particles["mass"], dtype=float), "Msol")
    if period > 0:
        sim.properties["boxsize"] = pynbody.units.Unit(f"{period!r} kpc")
    return sim


def worst_error(values: NDArray[np.floating], truth: NDArray[np.floating]) -> float:
    return float(np.abs(np.asarray(values) / np.asarray(truth) - 1).max())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshot")
    parser.add_argument("--period", type=float, default=0, help="the periodic box's side (default: an open box)")
    parser.add_argument("--hubble", default="hubble", help="the program")
    parser.add_argument("--ranks", type=int, default=1)
    call = parser.parse_args()
    pynbody.config["sph"]["smooth-particles"] = NEIGHBORS
    warnings.filterwarnings("ignore", message=".*param file.*")

    agrees = True
    with tempfile.TemporaryDirectory() as folder:
        written = str(Path(folder, "snapshot.pot"))
        launcher = ["mpirun", "-np", str(call.ranks)] if call.ranks > 1 else []
        options = ["--resmooth", "--estimator", "gather", "--neighbors", str(NEIGHBORS), "--period", str(call.period)]
        subprocess.run([*launcher, call.hubble, call.snapshot, *options, "--write", written], check=True)
        pot = pynbody.load(written)  # Its eps holds h, and its phi the density.
        for name, ours in families(pot):
            if len(ours) <= NEIGHBORS:  # pynbody refuses so few.
                continue
            theirs = smoothed_by_pynbody(ours, call.period)
            h, density = worst_error(ours["eps"], theirs["smooth"]), worst_error(ours["phi"], theirs["rho"])
            print(f"{name}: {len(ours)} particles; h differs by at most {h:.1e}, and the density by {density:.1e}")
            agrees = agrees and h < TOLERANCE and density < TOLERANCE
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
