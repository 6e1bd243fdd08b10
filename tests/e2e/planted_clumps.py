"""A small periodic box of spinning clumps, and a table that lists them."""

import numpy as np
from planted import write_dark

CENTERS = np.array([[0.1, 0.1, 0], [-0.25, 0.3, 0.3], [0.49, -0.3, -0.1], [-0.2, -0.2, 0.05], [0.3, 0.35, -0.4]])
RADII = np.array([0.08, 0.06, 0.05, 0.04, 0.03])
NUMBERS = [0, 1, 2, 5, 7]
SPINS = np.array([[1, 0, 0], [0, 1, 0], [0, 0.6, 0.8], [0.8, 0, -0.6], [0, 0, 1]])
VELOCITIES = np.arange(15).reshape(5, 3) - 7.0


def write_table(path, numbers, centers, radii, masses, velocities=(0, 0, 0)):
    columns = np.column_stack([numbers, masses, centers, np.broadcast_to(velocities, np.shape(centers)), radii])
    np.savetxt(path, columns, "%.9g", ",", header="halo,mass,x,y,z,vx,vy,vz,r200c", comments="")


def plant_halos(folder):
    """Returns the flags that open them. Each clump is a thick disc that turns about its own axis."""
    random = np.random.default_rng(5)
    positions, velocities = [random.uniform(-0.5, 0.5, (500, 3))], [np.zeros((500, 3))]
    for center, radius, spin, velocity in zip(CENTERS, RADII, SPINS, VELOCITIES, strict=True):
        offsets = random.normal(0, radius / 4, (1000, 3))
        offsets -= 0.7 * np.outer(offsets @ spin, spin)
        positions.append((center + offsets + 0.5) % 1 - 0.5)
        velocities.append(velocity + np.cross(spin, offsets) / radius)
    write_dark(folder / "box.pot", np.concatenate(positions), velocity=np.concatenate(velocities), h=0.004)
    write_table(folder / "halos.csv", NUMBERS, CENTERS, RADII, 1e5 * RADII, VELOCITIES)
    return [folder / "box.pot", "--period", 1, "--halos", folder / "halos.csv"]
