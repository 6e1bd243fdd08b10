"""time_grids.py FOLDER CELLS swiftsimio|MAS_library: times the peer's quickest way to a grid of the unit box.

Pylians (MAS_library) assigns by cloud-in-cell. swiftsimio's deposit for power spectra has only the nearest grid point,
which is an eighth of the work.
"""

import os
import sys
from collections.abc import Callable

import numpy as np
from turning import Floats, median_ms, read_columns, report

THREADS = int(os.environ["OMP_NUM_THREADS"])


def ways_of_swiftsimio(position: list[Floats], mass: Floats, cells: int) -> list[Callable[[], object]]:
    import numba
    from swiftsimio.visualisation.power_spectrum import deposit, deposit_parallel

    numba.set_num_threads(THREADS)
    arguments = (*position, mass, cells, 1.0, 1.0, 1.0, 1.0)
    return [lambda: deposit(*arguments), lambda: deposit_parallel(*arguments)]


def ways_of_pylians(position: list[Floats], mass: Floats, cells: int) -> list[Callable[[], object]]:
    import MAS_library

    rows = np.stack(position, axis=1)

    def grid() -> Floats:
        return np.zeros((cells,) * 3, np.float32)

    return [
        lambda: MAS_library.MA(rows, grid(), 1.0, "CIC", W=mass),
        lambda: MAS_library.CICWc3D(rows, grid(), mass, 1.0, THREADS),
    ]


def main() -> None:
    columns = read_columns(sys.argv[1])
    position = [np.clip(columns[axis] + np.float32(0.5), 0, np.float32(0.9999999)) for axis in "xyz"]
    ways = ways_of_swiftsimio if sys.argv[3] == "swiftsimio" else ways_of_pylians
    report({"ms": min(median_ms(3, lambda _: None, way) for way in ways(position, columns["mass"], int(sys.argv[2])))})


if __name__ == "__main__":
    main()
