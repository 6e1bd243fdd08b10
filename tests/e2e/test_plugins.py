"""Plugins, as their users and authors meet them. tests/plugin has the maps of the built-in stages."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from conftest import BIN, ROOT
from planted import cloud, l1, point_map, write_dark
from serving import served

LIBRARIES = BIN.parent / "tests" / "plugin"
POSITION, MASS, DENSITY = cloud(5000)
VIEW = ["cloud.pot", "--center", "0,0,0", "--width", 2, "--size", "64x48", "--mode", "los"]


@pytest.fixture(autouse=True)
def snapshot(tmp_path):
    write_dark(tmp_path / "cloud.pot", POSITION, MASS, h=0, density=DENSITY)


def distance(image, position, mass=MASS):
    return l1(image, point_map("los", position, mass, 2, (64, 48)))


def test_the_example_builds_against_the_installed_package_and_runs_on_three_ranks(hubble, tmp_path):
    shutil.copytree(ROOT / "examples" / "stretch", tmp_path / "source")
    for words in (
        ["--install", BIN.parent, "--component", "plugin", "--prefix", tmp_path / "installed"],
        ["-S", "source", "-B", "built", f"-DCMAKE_PREFIX_PATH={tmp_path / 'installed'}"],
        ["--build", "built"],
    ):
        subprocess.run(["cmake", *words], cwd=tmp_path, check=True)
    image = hubble.map(*VIEW, "--plugin", "built/stretch.so factor=3 axis=y", ranks=3)
    assert distance(image, POSITION * [1, 3, 1]) < 1e-3
    assert "factor=NUMBER" in hubble("cloud.pot", "--plugins", "built/stretch.so").stdout


def test_parameters_change_from_frame_to_frame_and_the_particles_stay(hubble, tmp_path):
    script = """save before.npy
        plugin invert center=0.1,0,0 radius=0.2
        save first.npy
        plugin-set invert radius=0.4
        save second.npy
        plugin-remove invert
        save after.npy"""
    hubble(*VIEW, "--script", "-", stdin=script, ranks=2)
    offset = POSITION - [0.1, 0, 0]
    for name, radius in {"first": 0.2, "second": 0.4}.items():
        inverted = [0.1, 0, 0] + radius**2 * offset / (offset**2).sum(axis=1, keepdims=True)
        assert distance(np.load(tmp_path / f"{name}.npy"), inverted) < 1e-3
    assert np.array_equal(np.load(tmp_path / "after.npy"), np.load(tmp_path / "before.npy"))


def test_a_filter_changes_the_merged_map_once(hubble):
    image = hubble.map(*VIEW, "--plugin", f"'{LIBRARIES / 'probe.so'}' gain=3 floor=1000", ranks=3)
    right = POSITION[:, 0] >= 0
    assert distance(image - 1000, POSITION[right], 3 * MASS[right]) < 1e-3


def test_arguments_refer_to_the_view_that_is_drawn(hubble):
    lens = ["--plugin", "lens center=0,0,0 focus=5,0,0"]
    assert hubble.map(*lens, *VIEW, "--width", 100).sum() > 0
    assert "inside the radius" in hubble(*lens, *VIEW, "-o", "a.png", status=2).stderr


@pytest.mark.parametrize(
    ("plugin", "status", "message"),
    [
        ("lense", 2, "did you mean lens"),
        ("invert raduis=1", 2, "did you mean radius"),
        ("versor 1 + e1", 2, "no versor"),
        ("./absent.so", 1, "absent.so"),
        ("./cloud.pot", 1, "cannot be loaded"),
        (f"'{LIBRARIES / 'future.so'}'", 1, "version 99"),
        (f"'{LIBRARIES / 'probe.so'}' gain=0", 2, "the gain must be above 0"),
    ],
)
def test_a_wrong_plugin_gets_one_message(hubble, tmp_path, plugin, status, message):
    errors = hubble(*VIEW, "--plugin", plugin, "-o", "a.png", status=status).stderr
    assert message in errors
    assert len(errors.splitlines()) == 1
    assert not (tmp_path / "a.png").exists()


def test_a_live_view_outlives_wrong_plugins(hubble):
    wrong = {
        "plugin lense": "did you mean lens",
        "plugin versor e0": "no versor",
        "plugin lens center=0,0,0 focus=5,0,0": "inside the radius",
        "plugin-set versor expression=dilate(0)": "above 0",
    }
    with served(hubble, *VIEW, "--plugin", "versor dilate(2)", ranks=2) as server:
        for command, message in wrong.items():
            assert message in server.client.open("/api/command", command).read().decode()
        assert distance(np.load(io.BytesIO(server.client.fetch("/api/map.npy"))), 2 * POSITION) < 1e-3


def test_a_library_that_one_rank_lacks_ends_all_with_one_message(hubble, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    shutil.copy(LIBRARIES / "stretch.so", tmp_path)
    words = hubble.command(tmp_path / VIEW[0], *VIEW[1:], "--plugin", "./stretch.so", "-o", "a.png", ranks=2)
    words += [":", "-np", "1", "-wdir", str(tmp_path / "elsewhere"), *words[3:]]
    done = subprocess.run(words, cwd=tmp_path, env=hubble.environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr.count("every rank needs the library") == 1
    assert not (tmp_path / "a.png").exists()


def test_only_the_users_own_config_loads_a_library(hubble, tmp_path):
    line = f"plugin = {LIBRARIES / 'stretch.so'} axis=y\n"
    (tmp_path / "hubble.conf").write_text(line)
    done = hubble(*VIEW, "-o", "a.npy", status=2)
    assert "is a library" in done.stderr

    (tmp_path / "config" / "hubble").mkdir(parents=True)
    (tmp_path / "hubble.conf").rename(tmp_path / "config" / "hubble" / "hubble.conf")
    assert distance(hubble.map(*VIEW), POSITION * [1, 4, 1]) < 1e-3


def test_one_thread_loses_no_maximum_that_a_stage_throws_across_a_tiling(hubble):
    box = ["--sample", "box", "--particles", 1e5, "--mode", "max", "--quantity", "vlos", "--threads", 1]
    view = ["--center", "-0.4,-0.27,-0.5", "--width", 0.15, "--size", "300x310", "--perspective", 0.27, "--depth", 0.84]
    script = "save max.npy\nmode nearest\nsave nearest.npy\n"  # A lone frame would be streamed.
    hubble(*box, *view, "--tile", "--plugin", "versor expression=dilate(9)", "--script", "-", stdin=script)
    lit, wanted = (np.isfinite(np.load(hubble.folder / f"{mode}.npy")) for mode in ("max", "nearest"))
    assert wanted.sum() > 1000
    assert np.array_equal(lit, wanted)
