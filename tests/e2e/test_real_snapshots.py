"""Every real snapshot matches expected.json, and gives a picture with no options."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from snapshot_writers import info

LIST = Path(os.environ.get("HUBBLE_TEST_DATA", "absent"), "expected.json")
EXPECTED = json.loads(LIST.read_text()) if LIST.exists() else {"none": {}}


@pytest.mark.parametrize("name", EXPECTED)
def test_real_snapshot(hubble, real_data, name):
    expected, path = EXPECTED[name], real_data / name
    if expected["format"] == "hdf5" and not hubble.has("HDF5"):
        pytest.skip("needs HDF5")
    about = info(hubble, path)
    assert (about["format"], about["particles"], about["time"]) == (expected["format"], expected["n"], expected["time"])
    if "counts_by_type" in expected:  # Its families take types 2 and 3 as dark, whatever the run.
        found = about["types"]
        wanted = {
            str(t): pair
            for t, pair in enumerate(zip(expected["counts_by_type"], expected["mass_by_type"], strict=True))
        }
    else:
        found = about["families"]
        wanted = {family: (n, expected["mass_by_family"][family]) for family, n in expected["counts"].items()}
    assert {key: (value["count"], value["mass"]) for key, value in found.items()} == {
        key: (n, pytest.approx(mass, rel=1e-9)) for key, (n, mass) in wanted.items() if n > 0
    }
    assert (about["min"], about["max"]) == (expected["pos_min"], expected["pos_max"])
    extent = np.subtract(about["max"], about["min"]).max()
    assert about["center_of_mass"] == pytest.approx(expected["centre_of_mass"], abs=1e-9 * extent)

    alone = hubble.map(path, "--size", "96x96")
    assert np.isfinite(alone).all()
    assert (alone > 0).mean() > 0.25  # Neither a dot nor a few points.
    assert len(np.unique(alone)) > 500
    assert np.abs(hubble.map(path, "--size", "96x96", ranks=3) - alone).sum() <= 0.01 * alone.sum()
