"""Starlight and dust in Python."""

import pickle
import shutil

import astropy.units as u
import numpy as np
import pytest
from astropy.io import fits
from matplotlib import pyplot
from PIL import Image

import hubble

pytestmark = pytest.mark.filterwarnings("ignore")  # The three packages warn of much that they assume.


@pytest.fixture(scope="module")
def colour():
    view = hubble.open(sample="spiral", particles=20_000, center=(0, 0, 0), width=30, size=(48, 32), rotate=("x", -80))
    return view, view.map(light=("I", "V", "B"), dust=True)


def test_three_bands_are_the_planes_of_one_map(colour, program):
    view, m = colour
    assert m.shape == (3, 32, 48) and [band.name for band in m.bands] == ["I", "V", "B"]
    assert u.Unit(m.unit) == u.solLum / u.kpc**2
    flags = view.command(light="IVB", dust=True).split()[1:]
    np.testing.assert_allclose(program.map(*flags, ranks=3), m.values, rtol=1e-3, atol=1e-5 * m.values.max())
    blue = pickle.loads(pickle.dumps(m)).plane(2)
    assert (blue.label, blue.bands) == ("star B surface brightness", m.bands[2:])
    i, v, b = m.values.sum(axis=(1, 2)) / view.map(light="IVB").values.sum(axis=(1, 2))
    assert b < v < i < 1


def test_magnitudes_convert_both_ways(colour, tmp_path):
    view, m = colour
    magnitudes = m.to(u.mag / u.arcsec**2)
    np.testing.assert_allclose(magnitudes.values[1], 4.81 + 21.5721 - 2.5 * np.log10(m.values[1] / 1e6), atol=1e-4)
    np.testing.assert_allclose(view.map(light="IVB", dust=1, map_unit="mag/arcsec^2"), magnitudes, atol=1e-4)
    np.testing.assert_allclose(magnitudes.plane(0).to("Lsun/kpc^2"), m.values[0], rtol=1e-4)
    with pytest.raises(ValueError, match="the Sun's light in its band"):
        m.to("erg/s/cm^2")
    with pytest.raises(ValueError, match="only a map of starlight"):
        view.map().to("mag/arcsec^2")
    m.to("Lsun/pc^2").save(tmp_path / "m.fits")
    values, header = fits.getdata(tmp_path / "m.fits", header=True)
    np.testing.assert_allclose(header["MAGZERO3"] - 2.5 * np.log10(values[2]), magnitudes.values[2], atol=1e-4)


def test_an_array_can_be_the_cross_section():
    """The front particle glows a thousandth as much, and absorbs."""
    position, mass = np.array([[0, 0, -9], [0, 0, 9.0]]), np.array([1, 1e-3])
    view = {"h": 1.0, "center": (0, 0, 0), "width": 0.3, "size": 9}
    depth = hubble.from_arrays(position, np.array([0, 2.0]), **view).map().values
    dimmed = hubble.from_arrays(position, mass, absorb=np.array([0, 2.0]), **view).map().values
    np.testing.assert_allclose(dimmed, depth / 2 * np.exp(-depth), rtol=0.01)


def test_a_plot_has_the_programs_colours(colour, tmp_path):
    view, m = colour
    view.save(tmp_path / "a.png", light="IVB", dust=True, bare=True)
    saved = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"), int)
    for same in (m, m.to("mag/arcsec^2")):
        assert np.abs(same.plot(pyplot.figure().gca()).get_array()[::-1] - saved).max() <= 1
    image = view.map(light="V", map_unit="mag/arcsec^2", range=(18, 26), colormap="grey").plot(pyplot.figure().gca())
    assert image.get_clim() == pytest.approx((18, 26))
    assert [image.to_rgba(value)[0] for value in (18, 26)] == pytest.approx([1, 0], abs=0.01)
    pyplot.close("all")


def test_arrays_supply_ages_metals_and_initial_masses():
    """CMD 3.7 gives a solar mass the magnitude 4.683 in V at 1 Gyr, and 0.083 at its youngest."""
    position, mass = np.zeros((2, 3)) * u.kpc, np.ones(2) * u.Msun
    arrays = {"family": "star", "metals": np.full(2, 0.02), "initial_mass": ([5, 7] * u.Msun).to("kg")}
    light = np.array([5, 7]) * 10 ** (0.4 * (4.81 - np.array([4.683, 0.083])))
    for velocity in (None, np.zeros((2, 3)) * u.km / u.s):
        stars = hubble.from_arrays(position, mass, velocity=velocity, age=[1000, 0] * u.Myr, **arrays)
        np.testing.assert_allclose(stars["L_V"], light, rtol=1e-5)
    with pytest.warns(hubble.HubbleWarning, match="in 0.9778 Gyr"):
        hubble.from_arrays(position, mass, age=np.ones(2), **arrays)
    with pytest.raises(ValueError, match="unit of the ages"):
        hubble.from_arrays(position, mass, velocity=np.zeros((2, 3)), age=np.ones(2), **arrays).map(light="V")


def test_an_uneven_table_is_interpolated_and_held_beyond_its_edges(tmp_path):
    random = np.random.default_rng(3)
    ages, metals = 10 ** np.array([6, 6.001, 6.002, 7.5, 9, 9.01, 10]), np.array([1e-4, 0.019, 0.02, 0.05])
    table = np.sort(random.uniform(0, 9, (len(metals), len(ages))))
    rows = [f"{age} {z} {table[i, k]}" for i, z in enumerate(metals) for k, age in enumerate(ages)]
    (tmp_path / "own.txt").write_text("\n".join(["age Z K", *random.permutation(rows)]))
    age, z = 10 ** random.uniform(5.9, 10.2, 3000), random.uniform(-0.001, 0.06, 3000)
    stars = hubble.from_arrays(np.zeros((3000, 3)) * u.kpc, 1 * u.Msun, family="star", age=age * u.yr, metals=z)
    at_age = np.array([np.interp(np.log(age), np.log(ages), row) for row in table]).T
    exact = [np.interp(np.log(max(own, 1e-9)), np.log(metals), row) for own, row in zip(z, at_age, strict=True)]
    found = 3.27 - 2.5 * np.log10(stars.view(population=tmp_path / "own.txt")["L_K"])
    np.testing.assert_allclose(found, exact, atol=1e-3)  # Floats hold the ages, and the table has steep steps.


@pytest.mark.parametrize("package", ["pynbody", "yt"])
def test_wrapped_stars_shine_as_the_files_do(real_data, tmp_path, package):
    """With its own constants, yt makes every star 1.3 Myr younger, which brightens the youngest."""
    shutil.copytree(real_data / "tipsy/tiny", tmp_path / "run", copy_function=shutil.copyfile)
    (tmp_path / "run").chmod(0o755)  # The packages write beside a snapshot.
    path = tmp_path / "run/tiny.000640"
    wrapped = hubble.wrap(pytest.importorskip(package).load(str(path)), family="star")
    assert wrapped["L_B"].sum() == pytest.approx(hubble.open(path, family="star")["L_B"].sum(), rel=0.04)
