"""time_pynbody.py FOLDER project|slice WIDTH: times pynbody's image, with its defaults. The turns are not counted."""

import os
import sys

import numpy as np
import pynbody
from turning import median_ms, read_columns, report


def main() -> None:
    pynbody.config["number_of_threads"] = int(os.environ["OMP_NUM_THREADS"])
    columns = read_columns(sys.argv[1])
    snapshot = pynbody.new(dm=len(columns["x"]))
    columns["pos"] = np.stack([columns[axis] for axis in "xyz"], axis=1)
    for theirs, ours, unit in [
        ("pos", "pos", "kpc"),
        ("mass", "mass", "Msol"),
        ("smooth", "h", "kpc"),
        ("rho", "density", "Msol kpc^-3"),
    ]:
        if theirs in snapshot.keys():  # noqa: SIM118 (a snapshot is no mapping)
            del snapshot[theirs]  # It was made in double precision, which is slower.
        snapshot[theirs] = pynbody.array.SimArray(columns[ours], unit)
    unit = "Msol kpc^-2" if sys.argv[2] == "project" else "Msol kpc^-3"

    def draw() -> object:
        return pynbody.sph.render_image(snapshot, "rho", width=float(sys.argv[3]), resolution=768, out_units=unit)

    report({"ms": median_ms(3, lambda _: snapshot.rotate_y(7), draw)})


if __name__ == "__main__":
    main()
