"""What a map does once it is drawn."""

import gc
import io
import pickle
import re
import weakref
from pathlib import Path

import astropy.units as u
import numpy as np
import planted_run as run
import pytest
from astropy.io import fits
from PIL import Image
from planted_clumps import plant_halos

import hubble

VIEW = {"center": (0, 0, 0), "width": 1.5, "size": (480, 320), "mode": "project", "family": "gas"}


@pytest.fixture
def snap(tmp_path):
    return hubble.open(run.gadget_file(tmp_path), units="physical", **VIEW)


@pytest.fixture
def ax():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    return figure.subplots()


@pytest.mark.parametrize("unit", ["Msun/pc^2", "g cm-2", "1e10 Msun/Mpc**2", u.kg / u.m**2, 2 * u.g / u.cm**2])
def test_conversion_agrees_with_astropy(snap, unit):
    drawn = snap.map()
    converted = drawn.to(unit, length="pc")
    run.assert_same_map(converted, drawn)
    assert u.Unit(converted.unit) == u.Unit(unit) and converted.length_unit == "pc"
    assert converted.values.dtype == np.float32


@pytest.mark.parametrize("units", ["file", "physical", "comoving"])
@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({}, ["g/cm^2", "Msun/pc^2", "Msun/pkpc^2", "Msun/ckpc^2", "Msun h/Mpc^2"]),
        ({"integrate": "n_H"}, ["cm^-2", "pc^-2"]),
        ({"quantity": "1/sqrt(G*density)"}, ["Myr"]),
        ({"quantity": "density*speed^2"}, ["erg/cm^3"]),
    ],
)
def test_conversion_gives_what_map_unit_does(snap, units, options, wanted):
    def colors(drawn):
        return np.asarray(Image.open(io.BytesIO(drawn._repr_png_())), int)

    view = snap.view(units=units, size=(240, 160), **options)
    drawn = converted = view.map()
    # The colour bar has a unit of its own, which must not be a physical one for comoving numbers.
    assert np.abs(colors(drawn) - colors(view)).max() < 2 or units == "file"
    for unit in wanted:
        named, converted = view.map(map_unit=unit), converted.to(unit)
        for one in (drawn.to(unit), converted):
            assert (one.unit, one.comoving_values) == (named.unit, named.comoving_values)
            assert run.l1(one.values, named.values) < 1e-6
    physical = view.map(units="physical")
    assert run.l1(drawn.to(wanted[0]).values, physical.values * u.Unit(physical.unit).to(wanted[0])) < 1e-6


def test_a_range_may_be_two_quantities(snap, ax):
    drawn = snap.map(range=(1e4, 1e7) * u.solMass / u.pc**2)
    assert drawn.plot(ax).get_clim() == pytest.approx((1e10, 1e13))


def test_conversion_widens_what_float32_cannot_hold(snap, tmp_path):
    drawn = snap.map()
    wide = drawn.to("g/Mpc^2")
    assert wide.values.dtype == np.float64 and wide.values.max() > 1e39
    run.assert_same_map(wide, drawn)
    wide.save(tmp_path / "wide.npy")
    assert np.array_equal(np.load(tmp_path / "wide.npy"), wide.values)
    assert wide._repr_png_().startswith(b"\x89PNG")


def test_conversions_that_would_be_wrong_are_refused(snap):
    for unit, words in (("K", "temperature"), ("Msn", "Msun")):
        with pytest.raises(ValueError, match=words):
            snap.map().to(unit)
    for length in ("ckpc", "kpc/h"):
        with pytest.raises(ValueError, match="a or h"):
            snap.map().to(length=length)
    with pytest.raises(ValueError, match="unknown"):
        hubble.from_arrays(np.eye(3), mode="los").map().to("Msun/pc^2")


def test_a_map_is_an_array(snap):
    drawn = snap.map()
    assert np.asarray(drawn) is drawn.values and np.array(drawn, "f8").dtype == np.float64
    assert not np.shares_memory(np.array(drawn), drawn.values)
    assert re.fullmatch(r"<hubble.Map of gas surface density: 480×320 pixels, .* kpc wide, 0 to .*kpc-2>", repr(drawn))


def test_a_map_does_not_keep_its_particles():
    position = np.random.default_rng(1).random((100, 3))
    watch = weakref.ref(position)
    drawn = hubble.from_arrays(position).map()
    del position
    gc.collect()
    assert watch() is None and drawn._repr_png_().startswith(b"\x89PNG")


def test_a_pickled_map_saves_the_views_files(snap, program):
    folder = program.folder
    view = snap.view(colormap="viridis", range=(1e10, 1e13), rotate=("x", 30))
    drawn = pickle.loads(pickle.dumps(view.map()))
    for ending in ["npy", "png"] + ["fits"] * program.has("FITS"):
        drawn.save(folder / f"map.{ending}")
        view.save(folder / f"view.{ending}")
    assert run.l1(np.load(folder / "map.npy"), np.load(folder / "view.npy")) < 1e-6
    assert np.abs(np.asarray(Image.open(folder / "map.png"), int) - Image.open(folder / "view.png")).max() < 2
    assert Image.open(io.BytesIO(drawn._repr_png_())).size == (480, 320)
    assert run.l1(snap.map(view_from=folder / "map.png").values, drawn.values) < 1e-6
    if program.has("FITS"):
        assert fits.FITSDiff(folder / "map.fits", folder / "view.fits", rtol=1e-6).identical


def test_a_converted_map_saves_its_own_units(snap, program):
    if not program.has("FITS"):
        pytest.skip("needs FITS")
    drawn = snap.map(units="file").to("Msun/pc^2", length="pc")
    drawn.save(program.folder / "map.fits")
    values, header = fits.getdata(program.folder / "map.fits", header=True)
    assert np.array_equal(values, drawn.values)
    assert u.Unit(header["BUNIT"], format="fits") == u.solMass / u.pc**2
    assert (header["CUNIT1"], header["CDELT1"]) == ("pc", pytest.approx(1500 * run.A / run.LITTLE_H / 480))


def test_a_plot_has_a_particle_where_it_is(ax):
    snap = hubble.from_arrays(
        [[3, -1, 0]] * u.Mpc, mass=1 * u.solMass, h=0.3, center=(0, 0, 0), width=10, size=(80, 40)
    )
    image = snap.map(mode="project", colormap="viridis").plot(ax)
    canvas = pytest.importorskip("matplotlib.backends.backend_agg").FigureCanvasAgg(ax.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1, :, :3] / 255

    def color_at(x, y):
        column, row = ax.transData.transform((x, y)).astype(int)
        return pixels[row, column]

    assert color_at(3, -1) == pytest.approx(image.cmap(1.0)[:3], abs=0.1)
    for x, y in ((3, 1), (-3, -1)):
        assert color_at(x, y) == pytest.approx(image.cmap(0.0)[:3], abs=0.01)
    assert (ax.get_xlim(), ax.get_ylim()) == ((-5, 5), (-2.5, 2.5))
    assert ax.get_xlabel() == r"x [$\mathrm{Mpc}$]"
    assert image.colorbar.ax.get_ylabel() == r"surface density [$\mathrm{M_\odot\,Mpc^{-2}}$]"


@pytest.mark.parametrize("scale", ["log", "linear", "asinh", "tipsy", "equalize"])
def test_a_plot_has_the_pictures_colours(snap, ax, scale):
    view = snap.view(scale=scale, bare=True, units="file")
    image = view.map().plot(ax)
    ax.figure.savefig(io.BytesIO())
    picture = np.asarray(Image.open(io.BytesIO(view._repr_png_())).convert("RGB"), int)[::-1]
    # matplotlib takes the nearest of 256 colours, where Hubble interpolates.
    assert np.abs(image.to_rgba(image.get_array(), bytes=True)[..., :3] - picture).mean() < 1.5


def test_a_plot_takes_matplotlibs_keywords_and_a_range_follows_its_unit(snap, ax):
    drawn = snap.map(range=(1e10, 1e13)).to("Msun/pc^2")
    assert drawn.plot(ax).get_clim() == pytest.approx((1e4, 1e7))
    image = drawn.plot(ax, vmin=5, cmap="gray", colorbar=False, alpha=0.5)
    assert (image.norm.vmin, image.cmap.name, image.colorbar, image.get_alpha()) == (5, "gray", None, 0.5)


def test_the_readmes_lines_make_a_figure(script, tmp_path):
    pytest.importorskip("matplotlib")
    readme = (Path(__file__).resolve().parents[2] / "README.md").read_text()
    script(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1])
    (figure,) = tmp_path.glob("*.png")
    assert len(np.unique(np.asarray(Image.open(figure).convert("L")))) > 100


def test_a_cube_has_three_axes_and_saves_the_programs_file(snap, tmp_path):
    view = snap.view(cube=("x", -0.3, 0.5, 4), size=(24, 16))
    cube = view.map()
    assert cube.shape == (4, 16, 24)
    np.testing.assert_allclose(cube.edges, [-0.3, -0.1, 0.1, 0.3, 0.5])
    assert u.Unit(cube.edge_unit) == u.kpc
    view.save(tmp_path / "view.fits")
    pickle.loads(pickle.dumps(cube)).save(tmp_path / "map.fits")
    (values, header), (own_values, own_header) = (
        fits.getdata(tmp_path / name, header=True) for name in ("view.fits", "map.fits")
    )
    np.testing.assert_allclose(own_values, values, rtol=1e-5)
    assert all(own_header[key] == header[key] for key in ("CTYPE3", "CRVAL3", "CDELT3", "CUNIT3"))


def test_a_grid_is_plotted_one_plane_at_a_time(snap, ax):
    grid = snap.map(grid=(6, "tsc"))
    assert grid.shape == (6, 6, 6)
    assert u.Unit(grid.unit) == u.Unit("solMass kpc-3")
    half = 1e3 * snap.map().extent[1]
    np.testing.assert_allclose(grid.to(length="pc").edges, np.linspace(-half, half, 7), atol=1e-9)
    np.testing.assert_array_equal(grid.plane(3).plot(ax).get_array(), grid.values[3])
    with pytest.raises(ValueError, match=r"plane\(k\)"):
        grid.plot(ax)


@pytest.mark.parametrize("look", ["x", "y", "z", "-x", "-y", "-z"])
def test_a_plot_names_the_axes_along_which_the_particles_lie(look):
    from matplotlib.figure import Figure

    place = {"x": 1.5, "y": 2.5, "z": 3.5}
    snap = hubble.from_arrays([list(place.values())], h=0, mode="los", center=(0, 0, 0), width=10, size=10)
    drawn, ax = snap.map(look=look), Figure().subplots()
    drawn.plot(ax)
    row, column = np.unravel_index(drawn.values.argmax(), drawn.shape)
    signed = place | {f"−{name}": -value for name, value in place.items()}
    assert (signed[ax.get_xlabel()], signed[ax.get_ylabel()]) == (column - 4.5, row - 4.5)
    assert snap.map(rotate=("x", 30)).axis_names == ("x", "y′")


def test_only_values_that_are_comoving_are_labelled_so():
    from matplotlib.figure import Figure

    def label(drawn):
        return drawn.plot(Figure().subplots()).colorbar.ax.get_ylabel()

    arrays = {"position": np.eye(3) * u.kpc, "mass": 1 * u.solMass, "h": 1 * u.kpc, "n": np.ones(3) / u.cm**3}
    snap = hubble.from_arrays(**arrays, redshift=1, units="comoving", center=(0, 0, 0), width=8, size=8)
    named = snap.map(map_unit="Msun/pc^2")
    assert named.unit == "solMass pc-2" and "comoving" in label(named) and "pc^{-2}" in label(named)
    run.assert_same_map(named, snap.map())
    for physical in (snap.map(quantity="n").to("m^-3"), snap.map().to("g/cm^2"), snap.map(map_unit="Msun/ppc^2")):
        assert physical.comoving and not physical.comoving_values and "comoving" not in label(physical)
    assert "comoving" in label(snap.map(quantity="n").to("pc^-3"))


def test_a_plot_has_the_circles_and_each_halo_is_a_keyword(tmp_path, ax):
    path, *_, table = plant_halos(tmp_path)
    snap = hubble.open(path, period=1, halos=table, mode="los", size=(100, 100))
    pickle.loads(pickle.dumps(snap.map(center=(0, 0, 0), width=1, circles=2))).plot(ax)
    circles = [(*circle.center, circle.radius) for circle in ax.patches]
    assert np.allclose(circles, [(0.1, 0.1, 0.08), (-0.25, 0.3, 0.06)])
    assert [text.get_text() for text in ax.texts] == ["0", "1"]
    assert 0.08 < np.hypot(*np.subtract(ax.texts[0].get_position(), 0.1)) < 0.11
    assert ax.get_xlim() == (-0.5, 0.5)

    snap.save(tmp_path / "halo%d.npy", face_on=True, width="3r200", each_halo="1:3")
    assert run.l1(np.load(tmp_path / "halo2.npy"), snap.map(center="halo:2", face_on=True, width="3r200").values) < 1e-6
    with pytest.raises(ValueError, match="many maps"):
        snap.map(each_halo="1:3")
