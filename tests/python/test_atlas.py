"""hubble.open() of an atlas, held against its source."""

import numpy as np
import pytest
from snapshot_writers import need_hdf5

import hubble


def test_an_atlas_gives_the_maps_and_the_particles_of_its_source(program):
    need_hdf5(program)
    program("--sample", "galaxy", "--particles", 1e5, "--write", "source.pot")
    program("source.pot", "--write", "atlas.hdf5")
    options = {"center": (0, 0, 0), "width": 30, "family": "gas", "where": "temperature>1e4", "memory": "1MB"}
    atlas, source = (hubble.open(program.folder / name).view(**options) for name in ("atlas.hdf5", "source.pot"))

    assert atlas.map(mode="los", size=(32, 32)).values == pytest.approx(source.map(mode="los", size=(32, 32)).values)
    assert atlas.measure(5)["mass"] == pytest.approx(source.measure(5)["mass"])
    by_id = np.argsort(atlas["id"])
    assert len(by_id) > 1000
    for name in ("id", "x", "temperature", "v_r"):
        assert np.array_equal(atlas[name][by_id], source[name]), name
