"""Reads a viewer's phase diagram from its pixels."""

import re

import numpy as np


def frame_of_diagram(pixels):
    """The columns and the rows of the lines around the map, as (left, right, top, bottom), or None."""
    grey = pixels.min(axis=2) > 30
    rows, columns = (np.flatnonzero(grey.sum(axis) > 0.6 * pixels.shape[1]) for axis in (1, 0))
    if len(rows) == 0 or len(columns) == 0:
        return None
    left, top = int(columns[0]), int(rows[0])
    side = int(np.argmin(grey[top + 2 :, left])) + 1  # The map is a square.
    return left, left + side, top, top + side


def limits_in(cut):
    """Of a box's `where`, as [[x0, x1], [y0, y1]]."""
    return [[float(low), float(high)] for low, high in re.findall(r"([-+.e\d]+)<=\w+<([-+.e\d]+)", cut)]


def count_green(pixels):
    """How many have the colour of marks."""
    return np.count_nonzero(pixels[..., 1] > np.maximum(pixels[..., 0], pixels[..., 2]) + 30)
