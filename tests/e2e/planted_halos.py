"""Cosmological boxes with haloes in them, and their catalogue by brute force."""

import numpy as np
import snapshot_writers as writers
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

BOX, A, MATTER, LITTLE_H = 4000.0, 0.25, 0.3, 0.7
CRITICAL_TODAY = 2.775366e-8  # In Gadget's units: 1e10 Msun/h in a cubic kpc/h.


def critical_density(a=A):
    """Comoving, in Gadget's units."""
    return CRITICAL_TODAY * (MATTER / a**3 + 1 - MATTER) * a**3


def mass_of(r200, a=A):
    return 200 * critical_density(a) * 4 / 3 * np.pi * r200**3


def nearest(offset):
    return offset - BOX * np.round(offset / BOX)


def nfw(random, count, r200, concentration=6.0, reach=1.5):
    """Offsets, of which `count` are within r200. The radii are evenly spaced in mass, and so have no noise."""
    radii = np.geomspace(1e-4, reach, 4000)
    enclosed = np.log1p(concentration * radii) - 1 / (1 + 1 / (concentration * radii))
    enclosed *= count / np.interp(1, radii, enclosed)
    r = r200 * np.interp(np.arange(int(enclosed[-1])) + 0.5, enclosed, radii)
    directions = random.normal(size=(len(r), 3))
    return r[:, None] * directions / np.linalg.norm(directions, axis=1)[:, None]


def families_of(random, **planted):
    """Each family is (positions, masses). Ids are shuffled, and all numbers are those of floats."""
    sizes = {name: len(planted[name][0]) if name in planted else 0 for name in writers.FAMILIES}
    families = writers.particles(**sizes)
    ids = iter(np.split(1 + random.permutation(sum(sizes.values())), np.cumsum(list(sizes.values()))))
    for name, columns in families.items():
        columns["id"] = next(ids)
        if name in planted:
            position, mass = planted[name]
            columns["pos"] = (position % BOX).astype("f4").astype("f8") % BOX
            columns["mass"] = np.broadcast_to(mass, len(position)).astype("f4").astype("f8")
            columns["vel"] = (100 * columns["vel"] + columns["pos"] / 10).astype("f4").astype("f8")
    return families


def write(path, families, a=A):
    path.write_bytes(
        writers.gadget(families, time=a, redshift=1 / a - 1, box=BOX, cosmology=(MATTER, 1 - MATTER, LITTLE_H))
    )
    return path


def zoom_run(seed=5):
    """Haloes of many sizes, some equal and one on a corner, with gas, stars and heavy dark particles among them."""
    random = np.random.default_rng(seed)
    mass = mass_of(200.0) / 2000
    counts = [2000, 700, 300, *[60] * 4, *[25] * 25]
    centers = [np.zeros(3), *random.uniform(0, BOX, (len(counts) - 1, 3))]
    light = np.concatenate(
        [c + nfw(random, n, 200 * (n / 2000) ** (1 / 3)) for c, n in zip(centers, counts, strict=True)]
    )

    def among_them(count):
        return random.choice(light, count) + random.normal(0, 15, (count, 3))

    light = np.concatenate([light, random.uniform(0, BOX, (3000, 3))])
    heavy = np.concatenate([among_them(30), random.uniform(0, BOX, (1500, 3))])
    order = random.permutation(len(light) + len(heavy))
    dark = np.concatenate([light, heavy])[order], np.repeat([mass, 8 * mass], [len(light), len(heavy)])[order]
    gas = among_them(500), mass * random.uniform(0.1, 0.2, 500)
    return families_of(random, dark=dark, gas=gas, star=(among_them(200), mass / 20))


def numbers_by_brute_force(families, link=None, least=20, linked=None):
    """The halo of each particle, in the file's order."""
    position, mass, ids = (writers.joined(families, key) for key in ("pos", "mass", "id"))
    if linked is None:
        dark = np.repeat([False, True, False], writers.counts(families))
        linked = dark & (mass == mass[dark].min())
        link = link or 0.2 * (mass[linked][0] / (mass[dark].sum() / BOX**3)) ** (1 / 3)
    tree = cKDTree(position[linked], boxsize=BOX)
    pairs = tree.query_pairs(link, output_type="ndarray")
    groups = connected_components(coo_matrix((np.ones(len(pairs)), pairs.T), (tree.n, tree.n)), directed=False)[1]
    groups[np.bincount(groups)[groups] < least] = -1
    distance, neighbor = tree.query(position)
    labels = np.where(distance <= link, groups[neighbor], -1)
    order = sorted(set(labels) - {-1}, key=lambda label: (-(labels == label).sum(), ids[labels == label].min()))
    numbers = np.full(len(labels), -1)
    for number, label in enumerate(order):
        numbers[labels == label] = number
    return numbers


def first_fall(distance, mass, density, noise):
    """The radius and the mass at which the mean density inside first comes down to this one, beyond the noise."""
    order = np.argsort(distance)
    distance, enclosed = distance[order], np.cumsum(mass[order])
    radius = (enclosed / (4 / 3 * np.pi * density)) ** (1 / 3)
    falls = np.flatnonzero((enclosed >= noise) & (distance <= radius) & (radius < np.append(distance[1:], np.inf)))
    return (radius[falls[0]], enclosed[falls[0]]) if falls.size else (0, 0)


def table_in(path):
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


def position_of(row):
    return np.array([row["x"], row["y"], row["z"]])
