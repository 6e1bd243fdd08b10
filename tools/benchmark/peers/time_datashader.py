"""time_datashader.py FOLDER los|max WIDTH: times datashader's sum or max. The turns are not counted."""

import importlib.util
import os
import sys
from typing import Any

import datashader
import numpy as np
import pandas as pd
from turning import median_ms, read_columns, report


def main() -> None:
    columns = read_columns(sys.argv[1])
    half = float(sys.argv[3]) / 2
    canvas = datashader.Canvas(768, 768, x_range=(-half, half), y_range=(-half, half))
    rule = datashader.sum("mass") if sys.argv[2] == "los" else datashader.max("density")
    table: dict[str, Any] = {}

    def time_on(threads: int) -> float:
        def turn(frame: int) -> None:
            angle = np.float32(np.radians(7 * frame))
            across = np.cos(angle) * columns["x"] + np.sin(angle) * columns["z"]
            table["now"] = pd.DataFrame({**columns, "x": across})
            if threads > 1:  # Datashader takes its threads from Dask.
                table["now"] = importlib.import_module("dask.dataframe").from_pandas(table["now"], threads).persist()

        return median_ms(7, turn, lambda: canvas.points(table["now"], "x", "y", rule))

    most = int(os.environ["OMP_NUM_THREADS"]) if importlib.util.find_spec("dask") else 1
    report({"ms": min(time_on(threads) for threads in {1, most})})


if __name__ == "__main__":
    main()
