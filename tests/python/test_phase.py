"""Phase diagrams as Python's maps."""

import pickle

import astropy.units as u
import numpy as np
import pytest
from astropy.io import fits

import hubble


@pytest.fixture
def columns():
    random = np.random.default_rng(5)
    return {
        "position": random.normal(0, 1, (5000, 3)),
        "mass": random.uniform(1, 2, 5000),
        "heat": 10 ** random.normal(5, 1, 5000),
    }


def test_a_diagram_has_its_axes_and_is_numpys_histogram(columns):
    snap = hubble.from_arrays(**columns)
    for limits in (None, (-1, 2, 1e4, 1e6)):
        drawn = snap.map(phase=("x", "heat"), phase_range=limits, size=(16, 12))
        x, y = drawn.axes
        assert [(axis.name, axis.is_log) for axis in drawn.axes] == [("x", False), ("heat", True)]
        assert drawn.extent == (limits or (x.edges[0], x.edges[-1], y.edges[0], y.edges[-1]))
        exact = np.histogram2d(columns["position"][:, 0], columns["heat"], [x.edges, y.edges], weights=columns["mass"])
        assert drawn.values == pytest.approx(exact[0].T, rel=1e-5)
    assert "over x and heat" in repr(drawn)
    with pytest.raises(ValueError, match="no lengths"):
        drawn.to(length="pc")


def test_a_diagram_is_saved_as_its_view_saves_it_and_plotted_on_true_axes(tmp_path, columns):
    view = hubble.from_arrays(columns["position"] * u.kpc, mass=columns["mass"] * u.Msun, heat=columns["heat"] * u.K)
    view = view.view(phase="heat,z", size=(300, 200), units="physical")
    drawn = pickle.loads(pickle.dumps(view.map()))
    assert [u.Unit(axis.unit) for axis in drawn.axes] == [u.K, u.kpc] and u.Unit(drawn.unit) == u.Msun
    for name, source in ("map", drawn), ("view", view):
        source.save(tmp_path / f"{name}.png")
        source.save(tmp_path / f"{name}.fits")
    assert (tmp_path / "map.png").read_bytes() == (tmp_path / "view.png").read_bytes()
    assert fits.getheader(tmp_path / "map.fits") == fits.getheader(tmp_path / "view.fits")

    ax = pytest.importorskip("matplotlib.figure").Figure().subplots()
    mesh = drawn.plot(ax)
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    assert (*ax.get_xlim(), *ax.get_ylim()) == pytest.approx(drawn.extent)
    assert np.array_equal(np.reshape(mesh.get_array(), drawn.shape), drawn.values)
    assert ax.get_xlabel().startswith("heat [")
