"""time_numexpr.py FOLDER: times density**2*sqrt(temperature) in numexpr, on floats and on doubles."""

import os
import sys

import numexpr
from turning import median_ms, read_columns, report


def time_on(kind: str) -> float:
    columns = {name: values.astype(kind) for name, values in read_columns(sys.argv[1]).items()}
    return median_ms(9, lambda _: None, lambda: numexpr.evaluate("density**2*sqrt(temperature)", columns))


if __name__ == "__main__":
    numexpr.set_num_threads(int(os.environ["OMP_NUM_THREADS"]))
    report({kind: time_on(kind) for kind in ("float32", "float64")})
