#!/usr/bin/env python3
"""Compares `hubble-ga multiply` with kingdon (pip install kingdon) on random multivectors.

usage: compare_kingdon.py [PATH OF hubble-ga]
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from kingdon import Algebra
from numpy.typing import NDArray

Array = NDArray[np.float64]

SIGNATURES = [(2, 0, 0), (1, 1, 1), (3, 0, 1), (1, 3, 0), (4, 1, 0), (3, 2, 1), (5, 3, 0)]
PRODUCTS = {"geometric": "gp", "outer": "op", "inner": "lc"}
TOLERANCE = 1e-13  # Of the largest coefficient: some hundreds of roundings.


def blades(dimensions: int) -> list[tuple[int, ...]]:
    return [blade for grade in range(dimensions + 1) for blade in itertools.combinations(range(dimensions), grade)]


def by_kingdon(squares: list[int], product: str, a: Array, b: Array) -> Array:
    algebra = Algebra(signature=squares, start_index=1, large=True)  # It then multiplies at once, with no compiling.
    names = ["e" + "".join(str(vector + 1) for vector in blade) for blade in blades(len(squares))]
    left, right = ([algebra.multivector(dict(zip(names, row, strict=True))) for row in rows] for rows in (a, b))
    results = [getattr(x, PRODUCTS[product])(y) for x, y in zip(left, right, strict=True)]
    return np.array([[getattr(result, name) for name in names] for result in results], dtype=np.float64)


def by_kingdon_in_metric(metric: Array, product: str, a: Array, b: Array) -> Array:
    """kingdon takes only signatures, so the operands go through an orthonormal basis."""
    squares, axes = np.linalg.eigh(metric)
    vectors = np.sqrt(np.abs(squares))[:, None] * axes.T
    basis = blades(len(metric))
    change = np.array([[np.linalg.det(vectors[np.ix_(p, q)]) if len(p) == len(q) else 0 for q in basis] for p in basis])
    result = by_kingdon([int(sign) for sign in np.sign(squares)], product, a @ change.T, b @ change.T)
    return np.asarray(np.linalg.solve(change, result.T).T, dtype=np.float64)


def agrees(program: str, folder: Path, title: str, metric: Array, product: str) -> bool:
    a, b = np.random.default_rng(1).uniform(-1, 1, (2, 5, 2 ** len(metric)))
    np.save(folder / "a.npy", a)
    np.save(folder / "b.npy", b)
    np.savetxt(folder / "metric.txt", metric)
    command = [program, "multiply", "--metric", "metric.txt", "--product", product, "a.npy", "b.npy", "-o", "c.npy"]
    subprocess.run(command, cwd=folder, check=True)
    squares = [int(square) for square in metric.diagonal()]
    is_signature = np.array_equal(metric, np.diag(squares))
    expected = by_kingdon(squares, product, a, b) if is_signature else by_kingdon_in_metric(metric, product, a, b)
    error = np.abs(np.load(folder / "c.npy") - expected).max() / np.abs(expected).max()
    print(f"{title:<20} {product:<10} {error:.1e}", flush=True)
    return bool(error < TOLERANCE)


def main() -> int:
    program = str(Path(sys.argv[1]).resolve()) if len(sys.argv) > 1 else "hubble-ga"
    metrics = {f"signature {p},{q},{r}": np.diag([1.0] * p + [-1.0] * q + [0.0] * r) for p, q, r in SIGNATURES}
    metrics["conformal"] = np.diag([1.0, 1, 1, 0, 0])
    metrics["conformal"][3, 4] = metrics["conformal"][4, 3] = -1
    for dimensions in (4, 6):
        half = np.random.default_rng(dimensions).uniform(-0.3, 0.3, (dimensions, dimensions))
        metrics[f"random {dimensions} x {dimensions}"] = half + half.T + np.diag([1, -1] * (dimensions // 2))
    with tempfile.TemporaryDirectory() as folder:
        results = [agrees(program, Path(folder), *case, product) for case in metrics.items() for product in PRODUCTS]
    print(f"{sum(results)} of {len(results)} agree to {TOLERANCE:g} of the largest coefficient")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
