"""Numbers that floats cannot hold, from the file to what is saved. tests/render/range.cpp has each back end's maps."""

import numpy as np
import pytest
from snapshot_writers import need_hdf5
from unit_writers import numbers_in

N = 64
GRID = np.stack([*np.meshgrid(np.arange(8) - 3.5, np.arange(8) - 3.5), np.zeros((8, 8))], -1).reshape(N, 3)
VIEW = ("--center", "0,0,0", "--width", 8, "--size", "8x8", "--mode", "los")  # One particle a pixel.


def save(hubble, name="snap", time=0.0, **arrays):
    import h5py

    need_hdf5(hubble)
    with h5py.File(hubble.folder / name, "w") as file:
        file.create_group("Header").attrs.update(Time=time, NumPart_ThisFile=[N, 0, 0, 0, 0, 0])
        for key, values in ({"Coordinates": GRID, "Masses": np.ones(N), "ParticleIDs": np.arange(N)} | arrays).items():
            file[f"PartType0/{key}"] = values


def count(hubble, cut, *files, **options):
    """How many particles pass, on which a measurement and a map must agree."""
    files = files or ("snap",)
    measured = numbers_in(hubble(*files, "--where", cut, "--measure", "0,0,0,1e9", **options).stdout)["particles"]
    drawn = hubble.map(*files, "--where", cut, *VIEW, "--center", "0,0,0", "--width", 8e9, **options)
    assert drawn.sum(dtype="f8") * 1e18 == pytest.approx(measured)
    return measured


@pytest.mark.parametrize(("first", "kind"), [(2**24, "u4"), (2**53, "i8"), (-(2**63), "i8"), (2**64 - N, "u8")])
def test_cuts_on_ids_are_exact(hubble, first, kind):
    save(hubble, ParticleIDs=np.array([first + i for i in range(N)], kind))
    assert count(hubble, f"id=={first + 7}") == 1
    assert count(hubble, f"id>{first + 60}", ranks=3 if kind == "u8" else 1) == 3
    hubble("snap", *VIEW, "--where", f"id<={first + 4}", "-o", "view.png")
    assert hubble.map("--view-from", "view.png", "snap").sum() == 5


def test_a_cut_on_ids_is_exact_between_outputs(hubble):
    for time in (0, 1):
        save(hubble, f"snap{time}", time, ParticleIDs=2**60 + np.arange(N))
    assert count(hubble, f"id<{2**60 + 9}", "snap0", "snap1", "--time", "0.5") == 9


def test_a_limit_is_rounded_only_where_the_file_stores_floats(hubble):
    values = np.where(np.arange(N) < 10, 0.02, 0.01)
    save(hubble, single=values.astype("f4"), double=values - 1e-12, faint=values * 1e-50, Coordinates=6e5 + GRID * 1e-4)
    assert count(hubble, "single>=0.02") == 10
    assert count(hubble, "double>=0.02") == 0
    assert count(hubble, "faint>1.5e-52") == 10
    assert count(hubble, "single>1e-60") == N
    assert count(hubble, "x>600000.0001") == 24


@pytest.mark.parametrize("values", [np.logspace(40, 44, N), np.logspace(-54, -50, N), np.logspace(-200, 200, N)])
def test_a_map_beyond_floats_is_saved_as_doubles(hubble, values):
    save(hubble, light=values)
    saved = hubble.map("snap", *VIEW, "--quantity", "light")
    assert saved.dtype == np.float64
    np.testing.assert_allclose(saved.ravel(), values, rtol=3e-7)
    read = numbers_in(hubble("snap", *VIEW, "--quantity", "light", "--value", "1,0").stdout)["light"]
    assert read == pytest.approx(values[1], rel=3e-7, abs=0)
    if hubble.has("FITS"):
        hubble("snap", *VIEW, "--quantity", "light", "-o", "map.fits")
        data = (hubble.folder / "map.fits").read_bytes()
        assert data[80:110].split() == [b"BITPIX", b"=", b"-64"]
        np.testing.assert_array_equal(np.frombuffer(data[-2880:], ">f8", N), saved.ravel())


@pytest.mark.parametrize("options", [(), ("--scale", "linear"), ("--scale", "equalize"), ("--plugin", "blur 2")])
def test_colours_do_not_depend_on_the_size_of_the_numbers(hubble, options):
    values = np.logspace(0, 3, N)
    save(hubble, usual=values, huge=values * 2.0**150, tiny=values * 2.0**-170)
    pictures = []
    for name in ("usual", "huge", "tiny"):
        hubble("snap", *VIEW, "--quantity", name, *options, "--bare", "-o", "map.bmp")
        pictures.append(np.fromfile(hubble.folder / "map.bmp", "u1").astype(int))
    assert len(np.unique(pictures[0])) > 50
    assert max(np.abs(other - pictures[0]).max() for other in pictures[1:]) <= 1


def test_particles_move_between_outputs_in_any_units(hubble):
    unit = 1e45
    for time in (0, 1):
        moved = (GRID + [2 * time - 1, 0, 0]) * unit
        save(hubble, f"snap{time}", time, Coordinates=moved, light=np.arange(1, N + 1) * 1e-60 * (1 + 2 * time))
    halfway = hubble.map("snap0", "snap1", "--time", 0.5, *VIEW, "--width", 8 * unit, "--quantity", "light")
    np.testing.assert_allclose(halfway.ravel(), np.arange(1, N + 1) * 2e-60, rtol=1e-6)


def test_the_cache_keeps_densities_beyond_floats(hubble):
    masses = np.where(np.arange(N) == 0, 1e60, 1)
    save(hubble, "usual", Masses=masses)
    save(hubble, Coordinates=GRID * 2.0**80, Masses=masses * 2.0**-20)
    options = (*VIEW, "--mode", "max", "--neighbors", 6)
    right = hubble.map("usual", *options) * 2.0**-260
    assert right.max() / right.min() > 1e59
    for word in ("computing", "reading"):
        assert word in hubble("snap", *options, "--width", 2.0**83, "--cache", "kept", "-o", "map.npy").stderr
        np.testing.assert_allclose(np.load(hubble.folder / "map.npy"), right, rtol=1e-6)


def test_what_floats_must_hold_is_refused_where_they_cannot(hubble):
    save(hubble, Masses=np.full(N, 2e39), Velocities=np.full((N, 3), 1e50))
    assert "cannot hold the" in hubble("snap", "--write", "copy.pot", status=2).stderr
    assert not list(hubble.folder.glob("*copy*"))
    assert "single precision" in hubble("snap", *VIEW, "--plugin", "spin", "-o", "a.png", status=2).stderr
    inside = hubble.map("snap", *VIEW, "--plugin", "select radius=1")
    assert inside.sum() == pytest.approx(4 * 2e39, rel=1e-6)
