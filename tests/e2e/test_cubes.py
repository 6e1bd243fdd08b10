"""Sums, spreads, cubes and grids from the command line, against NumPy and as other programs read them."""

import warnings

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS
from planted import cloud, l1, point_map, write_dark
from scipy.special import erf

SIZE = (24, 20)
VIEW = ["--center", "0,0,0", "--width", 1.2, "--size", "24x20", "--mode", "los"]
GALAXY = ["--sample", "galaxy", "--particles", "2e4", "--family", "gas", "--size", "32x24", "--width", "40kpc"]


@pytest.fixture
def planted(hubble):
    """The file cloud.pot, and its columns."""
    position, mass, density = cloud(3000)
    velocity = np.random.default_rng(2).normal(0, 40, position.shape).astype("f4").astype(float)
    write_dark(hubble.folder / "cloud.pot", position, mass, velocity, 0.03, density)
    return {"position": position, "mass": mass, "density": density, "vlos": -velocity[:, 2]}


def summed(planted, amounts):
    return point_map("los", planted["position"], amounts, 1.2, SIZE)


def test_sum_and_integrate_take_the_masss_place(hubble, planted):
    mass, density, vlos = planted["mass"], planted["density"], planted["vlos"]
    for options, amounts in [
        (["--sum", "1"], np.ones_like(mass)),
        (["--sum", "density", "--weight", "abs(vlos)"], density * np.abs(vlos)),
        (["--integrate", "density^2"], density * mass),
    ]:
        assert l1(hubble.map("cloud.pot", *VIEW, *options), summed(planted, amounts)) < 1e-5, options


def test_the_later_of_two_options_that_exclude_each_other_holds(hubble, planted):
    script = "sum 1\nintegrate density\ngrid 4\ncube vlos,-1e3,1e3,1\nsave a.npy\n"
    hubble("cloud.pot", *VIEW, "--script", "-", stdin=script)
    cube = np.load(hubble.folder / "a.npy")
    assert cube.shape == (1, 20, 24)
    assert l1(cube[0], summed(planted, planted["mass"])) < 1e-5


@pytest.mark.parametrize("ranks", [1, 3])
def test_std_is_the_weighted_dispersion(hubble, planted, ranks):
    weight, first, second = (summed(planted, planted["mass"] * planted["vlos"] ** power) for power in range(3))
    lit = weight > 0
    exact = np.sqrt(np.maximum(second[lit] / weight[lit] - (first[lit] / weight[lit]) ** 2, 0))
    found = hubble.map("cloud.pot", *VIEW, "--quantity", "vlos", "--statistic", "std", ranks=ranks)
    assert np.array_equal(np.isfinite(found), lit)
    assert l1(found[lit], exact) < 1e-5


def test_limits_on_h_draw_what_a_file_with_that_h_does(hubble, planted):
    smooth = [*VIEW[:-1], "project"]
    for option, h in [("--min-h", 0.1), ("--max-h", 0.01)]:
        write_dark(hubble.folder / "other.pot", planted["position"], planted["mass"], h=h)
        assert l1(hubble.map("cloud.pot", *smooth, option, h), hubble.map("other.pot", *smooth)) < 1e-5


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_cube_spreads_each_line_over_its_channels(hubble, planted, ranks):
    sigma = 0.2 * np.abs(planted["vlos"])
    below = erf((np.linspace(-90, 110, 9)[:, None] - planted["vlos"]) / (np.sqrt(2) * sigma)) / 2
    exact = np.array([summed(planted, planted["mass"] * share) for share in np.diff(below, axis=0)])
    cube = ["--cube", "vlos,-90,110,8", "--line-width", "0.2*abs(vlos)"]
    assert l1(hubble.map("cloud.pot", *VIEW, *cube, ranks=ranks), exact) < 2e-4


def test_a_picture_shows_one_channel_or_all_and_keeps_the_options(hubble, planted):
    cube = ["--cube", "vlos,-90,110,8", "--line-width", 5, "--sum", "density", "--min-h", 0.05]
    planes = hubble.map("cloud.pot", *VIEW[:-1], "project", *cube, "-o", "view.png")
    assert l1(hubble.map("cloud.pot", "--view-from", "view.png"), planes) < 1e-6
    for channel, expected in [("all", planes.sum(axis=0)), (3, planes[3])]:
        printed = hubble("cloud.pot", "--view-from", "view.png", "--channel", channel, "--value", "12,10").stdout
        assert float(printed.splitlines()[-1].split(":")[1].split()[0]) == pytest.approx(expected[10, 12], rel=1e-4)


def test_a_plugin_acts_before_the_channels_are_chosen(hubble):
    moved = [*GALAXY, "--mode", "los", "--plugin", "blur fwhm=5%", "--plugin", "select radius=8"]
    assert l1(hubble.map(*moved, "--cube", "vlos,-5e3,5e3,40").sum(axis=0), hubble.map(*moved)) < 1e-5


def test_limits_and_widths_follow_the_units(hubble):
    bare = hubble.map(*GALAXY, "--units", "physical", "--cube", "vx,-200,200,8", "--line-width", 30)
    named = hubble.map(*GALAXY, "--units", "physical", "--cube", "vx,-2e5m/s,2e7cm/s,8", "--line-width", "3e4m/s")
    assert l1(bare, named) < 1e-5


def test_astropy_and_spectral_cube_read_a_velocity_cube_without_a_warning(hubble):
    if not hubble.has("FITS"):
        pytest.skip("needs cfitsio")
    spectral_cube = pytest.importorskip("spectral_cube")
    for units in ("file", "physical"):
        planes = hubble.map(*GALAXY, "--units", units, "--cube", "vx,-200km/s,300km/s,10", "-o", "cube.fits")
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            with fits.open(hubble.folder / "cube.fits") as file:
                file.verify("exception")
                lengths = WCS(file[0].header, key="P")
                assert WCS(file[0].header).has_spectral
                cube = spectral_cube.SpectralCube.read(file[0])
                np.testing.assert_allclose(cube.spectral_axis.to_value("km/s"), np.arange(-175, 300, 50), atol=1e-6)
                np.testing.assert_array_equal(cube.unmasked_data[:].value, planes)
    assert cube.unit == "solMass kpc-2"
    assert lengths.pixel_to_world(31.5, 0, 0)[0].to_value("kpc") == pytest.approx(20)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_grid_of_the_box_is_ready_for_a_power_spectrum(hubble, ranks):
    # A lattice whose masses hold one wave along z. Cloud-in-cell weakens it by its window, and adds nothing else.
    side, cells, wave = 32, 16, 3
    position = (np.indices((side,) * 3).reshape(3, -1).T + 0.5) / side - 0.5
    write_dark(hubble.folder / "wave.pot", position, (1 + 0.1 * np.cos(2 * np.pi * wave * position[:, 2])) / side**3)
    grid = hubble.map("wave.pot", "--period", 1, "--size", "64x32", "--grid", f"{cells},cic", ranks=ranks)
    assert grid.mean(dtype=float) == pytest.approx(1, rel=1e-6)
    amplitude = np.abs(np.fft.rfftn(grid - 1.0)) / cells**3
    phase = np.pi * wave / cells
    assert 2 * amplitude[wave, 0, 0] == pytest.approx(0.1 * np.cos(phase / 2) ** 3, rel=1e-4)
    amplitude[[wave, -wave], 0, 0] = 0
    assert amplitude.max() < 1e-6


def test_a_grid_in_fits_has_three_like_axes(hubble):
    if not hubble.has("FITS"):
        pytest.skip("needs cfitsio")
    grid = hubble.map(*GALAXY, "--units", "physical", "--grid", 10, "-o", "grid.fits")
    values, header = fits.getdata(hubble.folder / "grid.fits", header=True)
    np.testing.assert_array_equal(values, grid)
    assert header["BUNIT"] == "solMass kpc-3"
    assert [length.to_value("kpc") for length in WCS(header).pixel_to_world(0, 4.5, 9)] == pytest.approx([-18, 0, 18])


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--grid", "40000,cic"], 1, "PB of memory"),
        (["--cube", "vlos,-1,1,9000000", "--size", "4096x4096"], 1, "fewer channels"),
        (["--cube", "vlos,1,-1,8"], 2, "should rise"),
        (["--cube", "vlos,8"], 2, "QUANTITY,LOW,HIGH,N"),
        (["--cube", "vlos,0,5kpc,8"], 2, "velocity"),
        (["--cube", "vlos,0,speed,8"], 2, "is not a number"),
        (["--cube", "vlos,0,1,8", "--channel", 8], 2, "from 0 to 7"),
        (["--grid", "8,pcs"], 2, "tsc"),
        (["--min-h", 2, "--max-h", 1], 2, "min-h"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_the_particles_are_made(hubble, options, status, words):
    done = hubble("--sample", "galaxy", "--particles", "1e9", *options, "-o", "a.npy", status=status)
    assert words in done.stderr


def test_an_option_without_effect_says_so(hubble, planted):
    done = hubble("cloud.pot", *VIEW[:-1], "max", "--sum", 1, "--line-width", 3, "-o", "a.npy")
    assert "sum has no effect in mode max" in done.stderr
    assert "line-width has no effect without a cube" in done.stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--width", 2.0001], "give width 2 for the whole box"),
        (["--width", 1.9], "0.95 periods wide"),
        (["--width", 8], "4 periods wide"),
        (["--width", 2, "--rotate", "z,30"], "turned against the periodic box"),
        (["--width", 3, "--period", "2,2,3"], "no cube"),
        (["--width", 2, "--look", "x"], None),
        (["--width", 1], None),
        (["--width", 4, "--tile"], None),
    ],
)
def test_a_grid_of_about_a_period_or_more_says_if_it_does_not_wrap(hubble, planted, flags, words):
    said = hubble("cloud.pot", "--period", 2, "--center", "0,0,0", "--grid", "8,cic", *flags, "-o", "a.npy").stderr
    assert words in said if words else "does not wrap" not in said


@pytest.mark.parametrize(
    ("flags", "is_idle"),
    [
        (["--panels", "gas:vlos,star z"], False),
        (["--panels", "gas,star z", "--quantity", "vlos"], False),
        (["--panels", "gas,star z"], True),
    ],
)
def test_statistic_is_idle_in_a_figure_only_if_no_panel_has_a_quantity(hubble, flags, is_idle):
    assert ("statistic has no effect" in hubble(*GALAXY, *flags, "--statistic", "std", "-o", "a.png").stderr) == is_idle
