"""The forms of the command line, and what their flags mean."""

import json
import re

import numpy as np
import pytest
from PIL import Image
from planted import centroid, cloud, l1, point_map, write_dark
from scipy.spatial.transform import Rotation

POSITION, MASS, DENSITY = cloud(20_000)
VIEW = ["--center", "0,0,0", "--width", 2, "--size", "61x47"]


@pytest.fixture
def pot(tmp_path):
    return write_dark(tmp_path / "cloud.pot", POSITION, MASS, density=DENSITY)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


@pytest.mark.parametrize("ranks", [1, 3])
def test_flags_give_the_geometry_whatever_their_order(hubble, pot, ranks):
    flags = "--rotate x,30 --mask 20 --rotate z,-75 --z-shift 0.02 --depth 0.3 --quat 1,2,3,4 --perspective 1.5"
    flags += " --period 1.1 --center -0.1,0.2,0.05 --size=61x47 --mode LOS --width 0.9 --where mass<1.8"
    image = hubble.map(*flags.split(), pot, ranks=ranks)

    offset = POSITION - [-0.1, 0.2, 0.05]
    offset -= 1.1 * np.floor(offset / 1.1 + 0.5)
    turn = Rotation.from_euler("xz", [30, -75], degrees=True) * Rotation.from_quat([1, 2, 3, 4])
    screen = turn.apply(offset) - [0, 0, 0.02]
    gain = 1.5 / (1.5 - screen[:, 2])
    shown = (np.abs(screen[:, 2]) < 0.15) & (DENSITY >= 20) & (MASS < 1.8)
    assert image.dtype == np.float32
    assert l1(image, point_map("los", screen * gain[:, None], MASS * gain**2 * shown, 0.9, (61, 47))) < 1e-3


def test_the_default_mode_follows_the_file(hubble, pot, tmp_path):
    assert np.mean(hubble.map(pot, *VIEW) == point_map("max", POSITION, DENSITY, 2, (61, 47))) > 0.999
    plain = write_dark(tmp_path / "cloud.std", POSITION, MASS, density=DENSITY)
    assert np.array_equal(hubble.map(plain, *VIEW), hubble.map(plain, *VIEW, "--mode", "project"))
    assert np.array_equal(hubble.map(plain, *VIEW, "--pot"), hubble.map(pot, *VIEW))


def test_one_run_saves_the_same_frame_in_each_format(hubble, pot, tmp_path):
    flags = [*VIEW, "--bare", "--colormap", "grey", "--scale", "linear", "--range", "0,100"]
    done = hubble(pot, *flags, "-o", "a.png", "-o", "a.bmp", "-o", "a.npy")
    assert done.stdout == done.stderr == ""
    picture = pixels(tmp_path / "a.png")
    assert np.array_equal(picture, pixels(tmp_path / "a.bmp"))
    assert np.abs(picture[::-1, :, 0] - 2.55 * np.load(tmp_path / "a.npy")).max() <= 1


def test_without_a_display_a_picture_is_written_under_a_new_name(hubble, pot, tmp_path):
    (tmp_path / "cloud.pot.png").write_text("mine")
    assert "cloud.pot-2.png" in hubble(pot).stderr
    assert (tmp_path / "cloud.pot.png").read_text() == "mine"
    assert pixels(tmp_path / "cloud.pot-2.png").shape == (768, 768, 3)
    assert "galaxy.png" in hubble("--particles", "1e4").stderr


@pytest.mark.parametrize("ranks", [1, 3])
def test_benchmark_prints_json_once_and_saves_the_frame_after_a_whole_turn(hubble, pot, tmp_path, ranks):
    done = hubble(pot, *VIEW, "--benchmark", 7, "--threads", 2, "--backend", "scalar", "-o", "last.npy", ranks=ranks)
    result = json.loads(done.stdout)
    assert result.pop("load_s") > 0 and result.pop("frame_ms") > 0
    assert 0 < result.pop("drawn") <= 20_000 and result.pop("error") == 0
    assert result == {"particles": 20_000, "ranks": ranks, "threads": 2, "backend": "scalar"}
    assert l1(np.load(tmp_path / "last.npy"), point_map("max", POSITION, DENSITY, 2, (61, 47))) < 1e-3


def test_quick_keeps_the_brightness_of_a_subset(hubble, pot):
    whole = hubble.map(pot, "--mode", "los")
    quick = hubble.map(pot, "--mode", "los", "--quick", "2e3")
    assert 1500 < np.count_nonzero(quick) <= 2100
    assert quick.sum() == pytest.approx(whole.sum(), rel=0.03)


def test_the_default_view_ignores_strays_and_a_heavy_boundary(hubble, tmp_path):
    far = np.random.default_rng(2).uniform(-1e4, 1e4, (20_400, 3))
    masses = np.r_[MASS, np.ones(400), np.full(20_000, 512)]
    zoom = write_dark(tmp_path / "zoom.pot", np.vstack([POSITION + 50, far]), masses)
    image = hubble.map(zoom, "--size", "32x32")
    assert np.count_nonzero(image) > 0.5 * image.size
    assert np.abs(centroid(image, 1)).max() < 0.05
    assert np.array_equal(hubble.map(zoom, "--size", "32x32", ranks=3), image)


def test_the_default_view_shows_a_filled_box_whole_and_a_halo_across_its_corner_in_one_piece(hubble, tmp_path):
    filled = np.random.default_rng(3).uniform(0, 10, (5000, 3)).astype("f4").astype(float)
    image = hubble.map(write_dark(tmp_path / "box.pot", filled), "--period", 10, "--mode", "los", "--size", "16x16")
    assert l1(image, point_map("los", filled - 5, np.ones(5000), 10, (16, 16))) < 1e-3
    turned = hubble.map("box.pot", "--period", 10, "--rotate", "z,45", "--mode", "los", "--size", "1x1")
    assert turned.item() == pytest.approx(5000 / 200)
    image = hubble.map(write_dark(tmp_path / "halo.pot", POSITION % 10), "--period", 10, "--size", "32x32")
    assert np.count_nonzero(image) > 0.5 * image.size


def test_a_period_that_the_particles_do_not_fit_in_is_dropped_with_one_warning(hubble, pot, tmp_path):
    (tmp_path / "run.param").write_text("bPeriodic = 1\ndPeriod = 0.5\n")
    done = hubble(pot, *VIEW, "--param", "run.param", "-o", "a.npy")
    assert done.stderr.count("do not fit") == 1
    assert np.array_equal(np.load(tmp_path / "a.npy"), hubble.map(pot, *VIEW, "--period", 0))


def test_units_apply_to_lengths_and_values(hubble, pot):
    flags = ["--mode", "los", "--center", "0,0,0", "--size", "61x47", "--length-unit", "25kpc", "--mass-unit", "1e9"]
    physical = hubble.map(pot, *flags, "--units", "physical", "--width", "0.05Mpc")
    assert l1(physical, point_map("los", POSITION, MASS, 2, (61, 47)) * 1e9 / 25**2) < 1e-3


def test_layers_have_their_own_colours_and_one_map(hubble, tmp_path):
    galaxy = ["--particles", "2e4", "--center", "0,0,0", "--width", 40, "--size", "64x64", "--bare"]
    layered = hubble.map(*galaxy, "--layers", "gas:red,star:blue", "-o", "both.png")
    assert l1(layered, hubble.map(*galaxy, "--family", "gas,star")) < 1e-6
    hubble(*galaxy, "--family", "gas", "--colormap", "red", "-o", "gas.png")
    hubble(*galaxy, "--family", "star", "--colormap", "blue", "-o", "star.png")
    gas, star = pixels(tmp_path / "gas.png"), pixels(tmp_path / "star.png")
    assert np.abs(pixels(tmp_path / "both.png") - (gas + star - gas * star / 255)).max() <= 2


def test_a_signed_quantity_is_symmetric_and_diverging(hubble, tmp_path):
    velocity = [[0, 0, 3], [0, 0, -1], [0, 0, 0]]
    three = write_dark(tmp_path / "three.pot", [[-1, 0, 0], [1, 0, 0], [0, 0, 0]], velocity=velocity)
    flags = ["--quantity", "vlos", "--mode", "los", "--center", "0,0,0", "--width", 5, "--size", "5x1", "--bare"]
    image = hubble.map(three, *flags, "-o", "a.png")
    np.testing.assert_array_equal(image[0], [np.nan, -3, 0, 1, np.nan])
    _, toward, still, away, _ = pixels(tmp_path / "a.png")[0]
    assert toward[2] > toward[0] and away[0] > away[2] and np.ptp(still) < 10


def test_panels_lay_out_views_by_families(hubble, tmp_path):
    hubble("--particles", "2e4", "--size", "150x100", "--panels", "face-on,edge-on,z gas,star", "-o", "figure.png")
    figure = pixels(tmp_path / "figure.png")
    assert figure.shape[0] > 200 and figure.shape[1] > 450
    assert (figure[0, 0] == 255).all()


def test_spheres_lie_where_their_file_says(hubble, pot, tmp_path):
    (tmp_path / "haloes").write_bytes(b"\xef\xbb\xbfx,y,z,r\r\n# one\r\n5.0D-01, -0.25, 0, 0.1, 77\r\n")
    hubble(pot, *VIEW, "--size", "200x200", "-o", "without.png")
    hubble(pot, *VIEW, "--size", "200x200", "--spheres", "haloes", "-o", "with.png")
    changed = (pixels(tmp_path / "with.png") != pixels(tmp_path / "without.png")).any(axis=2)
    assert centroid(changed[::-1], 2) == pytest.approx([0.5, -0.25], abs=0.01)


def test_help_and_version_are_printed_once(hubble):
    assert hubble("--version", ranks=3).stdout.count("built with:") == 1
    assert "--face-on [R]" in hubble("--help").stdout
    assert "--width" not in hubble("--help", "movie").stdout
    assert {"inferno", "viridis", "coolwarm"} <= set(hubble("--help", "colormap").stdout.split())


def test_info_names_the_built_in_quantities_that_a_family_can_have(hubble):
    listed = hubble("--sample", "galaxy", "--particles", 100, "--info").stdout.partition("Built in")[2]
    gas, dark = (re.search(rf"{family}: (.*)", listed)[1].split() for family in ("gas", "dark"))
    assert {"r", "v_phi", "n_H"} <= set(gas) and "r" in dark and "n_H" not in dark


@pytest.mark.parametrize("flag", ["--rest-velocity=1,2,3", "--spin-axis=1,0,0", "--look=x", "--face-on"])
def test_a_flag_that_edge_on_undoes_is_warned_of(hubble, flag):
    common = ("--sample", "galaxy", "--particles", 2000, "--measure", 1, flag)
    assert f"{flag[2:].partition('=')[0]} has no effect beside edge-on" in hubble("--edge-on", *common).stderr
    assert "no effect" not in hubble(*common).stderr
