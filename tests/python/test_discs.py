"""Rings, contours, arrows and panels of quantities as keywords."""

import shlex

import astropy.units as u
import numpy as np
import pytest
from PIL import Image

import hubble


@pytest.fixture
def disc():
    """A tilted disc that turns at 200 km/s, about a point that holds nearly all the mass."""
    random = np.random.default_rng(1)
    radius, angle = 10 * np.sqrt(random.random(4000)), 2 * np.pi * random.random(4000)
    radius, angle = np.tile(radius, 2), np.concatenate([angle, angle + np.pi])  # Pairs keep it at rest.
    axes = np.array([[1, 0, 0], [0, 0.6, 0.8]])
    outward = np.column_stack([np.cos(angle), np.sin(angle)]) @ axes
    forward = np.column_stack([-np.sin(angle), np.cos(angle)]) @ axes
    gas = {"position": radius[:, None] * outward, "velocity": 200 * forward, "mass": 1.0, "h": 0.3, "ring": radius}
    star = {"position": np.zeros((1, 3)), "velocity": np.zeros((1, 3)), "mass": 1e11, "h": 0.3}
    units = {"length_unit": "kpc", "mass_unit": "Msun", "velocity_unit": "km/s"}
    snap = hubble.from_arrays({"gas": gas, "star": star}, **units)
    return snap.view(family="gas", center=(0, 0, 0), face_on=True, width=24, size=240, units="physical"), radius


def test_a_profile_in_rings_has_the_rotation_curve_with_its_units(disc):
    view, radius = disc
    rings = view.profile("10kpc", shells=(5, "linear", "cylinder"), quantity="ring")
    found = {name: values * u.Unit(rings.units[name]) for name, values in rings.items()}
    edges = np.linspace(0, 10, 6)
    counts = np.histogram(radius, edges)[0]
    assert found["surface_density"].to_value("solMass/kpc2") == pytest.approx(counts / np.diff(np.pi * edges**2))
    assert found["v_phi"].to_value("km/s") == pytest.approx([200] * 5)
    assert found["sigma_z"].to_value("km/s") == pytest.approx([0] * 5, abs=1e-3)
    assert found["v_circ"].to_value("km/s") == pytest.approx(np.sqrt(4.30091e-6 * 1e11 / edges[1:]), rel=1e-5)
    assert rings["mean"] == pytest.approx(np.histogram(radius, edges, weights=radius)[0] / counts)


@pytest.mark.parametrize(
    "options",
    [
        {"contour": "star", "contour_blur": 2},
        {"contour": "vlos", "contour_levels": [-50, 0, 50]},
        {"arrows": ("vx", "vy", 0), "arrow_count": 10, "arrow_scale": 200},
        {"panels": ["current", "mass", "temperature:magma"], "arrows": "velocity"},
    ],
)
def test_a_saved_picture_is_the_programs(program, options):
    def pixels(name):
        return np.asarray(Image.open(program.folder / name), int)

    program("--sample", "galaxy", "--particles", 20000, "--write", "galaxy.pot")
    view = hubble.open(program.folder / "galaxy.pot", family="gas", mode="project", rotate=("x", -50), size=300)
    view.save(program.folder / "plain.png")
    view.save(program.folder / "own.png", **options)
    program(*shlex.split(view.command("theirs.png", **options))[1:])
    assert np.abs(pixels("own.png") - pixels("theirs.png")).max() < 2
    assert not np.array_equal(pixels("own.png"), pixels("plain.png"))
    np.testing.assert_array_equal(view.map(contour="star", arrows="velocity"), view.map())
