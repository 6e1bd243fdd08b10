"""A small cosmological run, as arrays and as files, and ways to compare maps."""

import astropy.units as u
import numpy as np
import snapshot_writers as writers

A, LITTLE_H, BOX = 0.25, 0.7, 4.0


def families():
    """In Gadget's units, within a box from 0 to BOX. The middle is a corner, so that the period matters."""
    planted = writers.particles()
    for columns in planted.values():
        columns["pos"] = (columns["pos"] % BOX).astype("f4").astype("f8")
    return planted


def gadget_file(folder):
    path = folder / "snap_007"
    header = {"time": A, "redshift": 1 / A - 1, "box": BOX, "cosmology": (0.3, 0.7, LITTLE_H)}
    path.write_bytes(writers.gadget(families(), labelled=False, **header))
    return path


def l1(values, exact):
    values, exact = np.asarray(values, "f8"), np.asarray(exact, "f8")
    assert np.array_equal(np.isnan(values), np.isnan(exact))
    assert np.nansum(np.abs(exact)) > 0
    return np.nansum(np.abs(values - exact)) / np.nansum(np.abs(exact))


def assert_same_map(one, other, tolerance=1e-5):
    """astropy converts the units. The default tolerance allows for float32 sums in another order."""
    error = l1(one.values.astype("f8") * u.Unit(one.unit).to(other.unit), other.values)
    assert error < tolerance, f"{one} and {other} differ by {error}"
    assert bool(one.unit) == bool(other.unit)
    extent = np.array(one.extent) * u.Unit(one.length_unit).to(other.length_unit)
    np.testing.assert_allclose(extent, other.extent, rtol=tolerance)
