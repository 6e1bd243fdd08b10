"""Small TIPSY files of particles that a test places, and their maps by brute force."""

import numpy as np


def write_dark(path, position, mass=1.0, velocity=0.0, h=0.01, density=1.0, time=0.0, ids=None):
    """A standard TIPSY file of dark particles. As a .pot, it has this h and density."""
    count = len(position)
    records = np.empty((count, 9), ">f4")
    records[:, 0], records[:, 1:4], records[:, 4:7], records[:, 7], records[:, 8] = mass, position, velocity, h, density
    header = np.array([time], ">f8").tobytes() + np.array([count, 3, 0, count, 0, 0], ">i4").tobytes()
    path.write_bytes(header + records.tobytes())
    if ids is not None:
        path.with_name(path.name + ".iord").write_text("\n".join(map(str, [count, *ids])) + "\n")
    return path


def cloud(count, seed=1):
    """Positions, masses and densities, as a file rounds them."""
    random = np.random.default_rng(seed)
    columns = random.normal(0, [0.3, 0.2, 0.1], (count, 3)), random.uniform(1, 2, count), random.uniform(1, 100, count)
    return [column.astype("f4").astype(float) for column in columns]


def point_map(mode, screen, values, width, size):
    """Of points in the screen's axes. `values` are masses for los, and densities for max."""
    columns, rows = size
    pixel = width / columns
    cell = np.floor(screen[:, :2] / pixel + np.divide(size, 2)).astype(int)
    seen = ((cell >= 0) & (cell < size)).all(axis=1)
    image = np.zeros((rows, columns))
    (np.add if mode == "los" else np.maximum).at(image, (cell[seen, 1], cell[seen, 0]), values[seen])
    return image / pixel**2 if mode == "los" else image


def l1(image, exact):
    return np.abs(image - exact).sum() / np.abs(exact).sum()


def centroid(image, width):
    """Of a map's light, from the middle of the picture."""
    rows, columns = image.shape
    row, column = np.indices(image.shape) + 0.5
    offset = [np.average(column, weights=image) - columns / 2, np.average(row, weights=image) - rows / 2]
    return np.array(offset) * width / columns
