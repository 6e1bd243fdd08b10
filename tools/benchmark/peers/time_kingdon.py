"""Times kingdon's dense conformal products in float32, in its own layout and at the batch size that suits it best."""

import numpy as np
from kingdon import Algebra
from turning import median_ms, report


def ns_a_product(algebra: Algebra, rows: int) -> float:
    a, b = (algebra.multivector(values) for values in np.random.default_rng(1).random((2, 32, rows), np.float32))
    return 1e6 * median_ms(5, lambda _: None, lambda: a * b) / rows


if __name__ == "__main__":
    conformal = Algebra(4, 1)
    report({"ns": min(ns_a_product(conformal, 1 << bits) for bits in (12, 14, 16, 18))})
