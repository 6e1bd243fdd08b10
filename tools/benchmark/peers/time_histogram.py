"""time_histogram.py FOLDER BINS X0 X1 Y0 Y1: times the mass over log density and log temperature in NumPy."""

import sys

import numpy as np
from numpy.typing import NDArray
from turning import median_ms, read_columns, report


def main() -> None:
    columns, bins = read_columns(sys.argv[1]), int(sys.argv[2])
    limits = np.log10(np.array(sys.argv[3:], float)).reshape(2, 2).tolist()

    def histogram() -> NDArray[np.float64]:
        x, y = np.log10(columns["density"]), np.log10(columns["temperature"])
        return np.histogram2d(x, y, bins, limits, weights=columns["mass"])[0]

    mass = histogram()
    report({"ms": median_ms(3, lambda _: None, histogram), "total": mass.sum(), "squares": np.square(mass).sum()})


if __name__ == "__main__":
    main()
