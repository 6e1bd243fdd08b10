"""snap.halos(), and its rows as centres."""

import astropy.table
import astropy.units as u
import numpy as np
import pandas
import planted_halos as planted
import pytest
import snapshot_writers as writers

import hubble

RUN = planted.zoom_run()


@pytest.fixture
def path(tmp_path):
    return planted.write(tmp_path / "run", RUN)


def test_the_table_is_what_the_program_saves(path, program):
    program(path, "--halos", "fof", "--units", "physical", "--save-halos", "halos.csv")
    saved = planted.table_in(program.folder / "halos.csv")
    halos = hubble.open(path, units="physical").halos()
    assert tuple(halos) == saved.dtype.names
    assert all(np.array_equal(halos[name], saved[name]) for name in halos)
    assert halos["halo"].dtype == halos["count"].dtype == np.int64
    table = astropy.table.QTable(halos, units=halos.units)
    assert (table["m200c"].unit, table["r200c"].unit, table["vx"].unit) == (u.Msun, u.kpc, u.km / u.s)
    assert [row["count"] for row in halos.rows()] == halos["count"].tolist()
    with pytest.raises(KeyError, match="no halo 999"):
        halos[999]


@pytest.mark.parametrize("units", ["file", "physical", "comoving"])
def test_a_row_is_a_centre_whatever_its_units_and_its_kind(path, units):
    snap = hubble.open(path)
    halos = snap.halos(units=units)
    truth = snap.view(halos="fof", center="halo:2", width="3r200")
    rows = halos[2], pandas.DataFrame(halos).iloc[2], astropy.table.QTable(halos, units=halos.units)[2]
    for row in rows:
        view = snap.view(center=row, width="3r200")
        assert view.center == truth.center
        assert view.width == pytest.approx(truth.width, rel=1e-12)
        assert view["vx"] == pytest.approx(truth["vx"], abs=1e-9)
    with pytest.raises(TypeError, match="one row"):
        snap.view(center=halos)


@pytest.mark.parametrize("units", ["file", "physical", "comoving"])
def test_a_row_with_fewer_columns_is_in_the_units_of_the_view(path, units):
    snap = hubble.open(path, halos="fof", units=units)
    halos, truth = snap.halos(), snap.view(center="halo:2", width="3r200")
    frame = pandas.DataFrame(halos)[["x", "y", "z", "vx", "vy", "vz", "r200c"]]
    views = [snap.view(center=row, width="3r200") for row in (frame.iloc[2], list(frame.itertuples())[2])]
    views.append(hubble.open(path).view(center=frame.iloc[2], width="3r200", units=units))
    if units != "file":
        table = astropy.table.QTable(halos, units=halos.units)
        table["r200c"], table["vx"] = table["r200c"].to("Mpc"), table["vx"].to("m/s")
        views.append(snap.view(center=table[2], width="3r200"))
    for view in views:
        assert view.center == truth.center
        assert view.width == pytest.approx(truth.width, rel=1e-12)
        assert view["vx"] == pytest.approx(truth["vx"], abs=1e-9)


def test_a_mask_gives_a_shorter_table_with_the_same_numbers(path):
    halos = hubble.open(path).halos()
    small = halos[halos["count"] < halos[1]["count"]]
    assert small["halo"].tolist() == halos["halo"][2:].tolist()
    assert (small[2]["mass"], small.units) == (halos[2]["mass"], halos.units)
    with pytest.raises(TypeError, match="a mask"):
        halos[1:3]


def test_each_particle_has_its_halo_in_a_file_and_in_arrays(path):
    assert np.array_equal(hubble.open(path, halos="fof")["halo"], planted.numbers_by_brute_force(RUN))

    dark = RUN["dark"]
    alone = writers.particles(0, 0, 0) | {"dark": dark | {"id": np.arange(len(dark["id"]))}}
    own = np.full(len(dark["id"]), 7.0)
    snap = hubble.from_arrays(dark["pos"], mass=dark["mass"], family="dark", period=planted.BOX, halo=own)
    assert np.array_equal(snap.view(halos="fof")["halo"], planted.numbers_by_brute_force(alone))
    assert np.array_equal(snap["halo"], own)
    assert np.isnan(snap.halos()["vx"]).all()
