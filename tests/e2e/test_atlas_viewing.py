"""An atlas gives what its source gives, while it reads little and holds little."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from astropy.io import fits
from conftest import Hubble
from planted import l1
from snapshot_writers import need_hdf5

GALAXY = "--center 0,0,0 --width 40 --size 96x80 --rotate x,50"
BOX = "--center 0.5,0.1,-0.45 --size 96x96"


def written(tmp_path_factory, *sample):
    """A Hubble in a folder with source.pot and its atlas."""
    hubble = Hubble(tmp_path_factory.mktemp("atlas"))
    need_hdf5(hubble)
    hubble(*sample, "--write", "source.pot")
    hubble("source.pot", "--write", "atlas.hdf5")
    return hubble


@pytest.fixture(scope="module")
def galaxy(tmp_path_factory):
    return written(tmp_path_factory, "--sample", "galaxy", "--particles", 4e5)


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    return written(tmp_path_factory, "--sample", "box", "--particles", 3e6)


def maps(hubble, path, views, *arguments, **options):
    """One map for each view, whose commands are parted by semicolons."""
    run = [path, *arguments, "--script", "-"]
    return [hubble.map(*run, stdin=view.replace("; ", "\n"), **options) for view in views]


def assert_same(found, wanted, views, tolerance):
    for ours, theirs, view in zip(found, wanted, views, strict=True):
        assert np.nansum(np.abs(theirs)) > 0, view
        assert np.mean(np.isnan(ours) != np.isnan(theirs)) < 1e-3, view
        both = ~(np.isnan(ours) | np.isnan(theirs))
        assert l1(ours[both], theirs[both]) < tolerance, view


def numbers(text):
    text = "\n".join(
        sorted(text.splitlines(), key=lambda line: line.split(":")[0])
    )  # A pick's lines have no set order.
    return np.array([float(word) for word in re.findall(r"(?<![\w.])-?\d[\d.]*(?:e[-+]?\d+)?", text)])


def cost(hubble, *arguments):
    """The bytes that a run reads, and the most memory that it is seen to take."""
    process = hubble.start(*arguments, stdout=subprocess.DEVNULL)
    folder, peak = Path(f"/proc/{process.pid}"), 0
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", (folder / "status").read_text()))])
        time.sleep(0.003)
    read = int((folder / "io").read_text().split()[1])
    assert process.wait() == 0
    return read, 1024 * peak


EXACT_VIEWS = [
    "mode los",
    "mode project",
    "mode max",
    "mode nearest",
    "mode slice; width 10",
    "mode project; width 3; perspective 6",
    "mode los; quantity vlos",
    "mode los; quantity vlos; statistic std",
    "mode los; family gas; quantity temperature; weight density; where temperature<2e4",
    "mode project; family star; sum mass*speed^2; where R<8; width 6",
    "mode los; plugin lens",
    "mode los; cube vlos,-200,200,3",
    "mode los; phase density,speed",
    "mode project; family gas; quantity temperature",
    "mode los; mark 3,0,0,2; marks alone",
    "mode project; family star; sum mass*speed^2; where R<8",
    "mode slice",
    "mode slice; family gas; quantity temperature",
    "mode project; quantity vlos; plugin lens",
]


@pytest.mark.parametrize(("ranks", "memory", "step"), [(1, "auto", 1), (1, "4MB", 1), (3, "2MB", 4)])
def test_exact_maps_equal_those_of_the_source(galaxy, ranks, memory, step):
    views = EXACT_VIEWS[::step]
    wanted = maps(galaxy, "source.pot", views, *GALAXY.split())
    found = maps(galaxy, "atlas.hdf5", views, *GALAXY.split(), "--memory", memory, ranks=ranks)
    assert_same(found, wanted, views, 1e-4)  # The sums are floats, and are added in another order.


@pytest.mark.parametrize(("ranks", "memory"), [(1, "auto"), (1, "2MB"), (3, "2MB")])
def test_the_choice_of_round_kernels_does_not_depend_on_cells_turns_or_ranks(galaxy, ranks, memory):
    """The widths pass 10^5 particles in view in small steps. A mean also has tiers, by the sizes of its kernels."""
    views = [f"mode project; width {5 * 1.1**step}" for step in range(10)]
    views += [
        "width 40; quantity vlos",
        "mode slice",
        "no-quantity",
        "quantity vlos",
        "mode project; width 15; perspective 30; where R>2",
    ]
    script = "".join(f"{view}; save {i}.npy; " for i, view in enumerate(views)).replace("; ", "\n")

    def drawn(*run, **options):
        galaxy(*run, *GALAXY.split(), "--size", "256x256", "--script", "-", stdin=script, **options)
        return [np.load(galaxy.folder / f"{i}.npy") for i in range(len(views))]

    assert_same(drawn("atlas.hdf5", "--memory", memory, ranks=ranks), drawn("source.pot"), views, 1e-4)


def test_an_overview_keeps_the_mass_and_says_that_it_is_not_exact(galaxy):
    galaxy("atlas.hdf5", "--detail", 3e4, "--write", "overview.hdf5")
    view = ["--center", "0,0,0", "--width", 4000, "--size", "16x16", "--mode", "los"]
    total = galaxy.map("atlas.hdf5", *view).sum()
    for fewer in ([], ["--detail", 5000]):
        assert galaxy.map("overview.hdf5", *view, *fewer).sum() == pytest.approx(total, rel=1e-4)
    assert "nothing in it is exact" in galaxy("overview.hdf5", "--measure", "0,0,0,10").stderr
    for source, is_warned in (("overview.hdf5", True), ("atlas.hdf5", False)):
        assert ("far too low" in galaxy(source, *view, "--sum", 1, "-o", "count.npy").stderr) == is_warned


def test_no_cell_is_lost_at_the_faces_of_a_box(box):
    views = [
        "mode project; width 0.3",
        "mode slice; width 0.3; z-shift 0.05",
        "mode project; width 0.05; rotate y,30",
        "mode los; width 1.5; tile; depth 0.1; rotate x,20",
        "mode los; width 0.4; grid 8,cic",
    ]
    wanted = maps(box, "source.pot", views, *BOX.split())
    assert_same(maps(box, "atlas.hdf5", views, *BOX.split(), "--memory", "20MB"), wanted, views, 1e-4)


@pytest.mark.parametrize("ranks", [1, 3])
def test_detail_keeps_the_total_with_stored_and_with_built_levels(box, ranks):
    views = ["mode project", "mode project; where density>2", "mode project; sum speed", "mode los; weight h"]
    whole = ["--center", "0,0,0", "--width", 1, "--size", "48x48", "--memory", "30MB"]
    exact = maps(box, "atlas.hdf5", views, *whole)
    for found, wanted, view in zip(
        maps(box, "atlas.hdf5", views, *whole, "--detail", 3e5, ranks=ranks), exact, views, strict=True
    ):
        assert found.sum() == pytest.approx(wanted.sum(), rel=1e-4), view
        assert 1e-4 < l1(found, wanted) < 0.05, view
    report = json.loads(box("atlas.hdf5", *whole, "--detail", 3e5, "--benchmark", 1, ranks=ranks).stdout)
    assert 2.5e5 < report["drawn"] <= 3e5
    assert report["particles"] == 3e6


def test_a_sample_stands_in_where_nothing_can_be_merged_and_quick_is_a_fair_subset(box):
    view = ["atlas.hdf5", "--center", "0,0,0", "--width", 1, "--size", "16x16", "--mode", "los", "--where", "vlos>0"]
    exact = box.map(*view)
    for fewer in (["--detail", 3e5], ["--quick", 3e5]):
        found = box.map(*view, *fewer)
        assert found.sum() == pytest.approx(exact.sum(), rel=0.01)  # Five times the noise of 300,000 coins.
        assert 1e-3 < l1(found, exact) < 0.06


@pytest.mark.parametrize(("ranks", "memory"), [(1, "auto"), (3, "1MB")])
def test_measurements_equal_those_of_the_source(galaxy, ranks, memory):
    script = """center shrink
        face-on
        measure 5
        shells 4
        profile 1,0,0,12
        center densest
        center mass
        center box
        center 0,0,0
        mode max
        pick 40,30
        mode project
        pick 52,45
        center-at 60,40
        where density>0.001
        measure 9
        mark 2,0,0,1
        center marks
        center id:777"""
    ours, theirs = (
        galaxy(path, *GALAXY.split(), "--memory", memory, "--script", "-", stdin=script, ranks=ranks).stdout
        for path in ("atlas.hdf5", "source.pot")
    )
    assert len(numbers(theirs)) > 100
    assert numbers(ours) == pytest.approx(numbers(theirs), rel=1e-5, abs=1e-6)


def test_the_default_view_is_that_of_the_source(galaxy):
    def view_of(path, options):
        galaxy(path, "--size", "30x20", "--mode", "los", *options.split(), "-o", "view.fits")
        header = fits.getheader(galaxy.folder / "view.fits")
        return header["CDELT1"], fits.getdata(galaxy.folder / "view.fits")

    for options in ("", "--family star --rotate x,70", "--quantity temperature"):
        (our_pixel, ours), (their_pixel, theirs) = (view_of(path, options) for path in ("atlas.hdf5", "source.pot"))
        assert our_pixel == their_pixel, options
        assert_same([ours], [theirs], [options], 1e-5)


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_region_is_that_of_the_source(box, ranks):
    region = ["--region", "0.45,0.1,-0.4,0.2", "--size", "48x48", "--memory", "5MB"]  # It crosses two faces.
    script = "mode project\nsave map.npy\nmeasure 1\ncenter box\ncenter densest\nmeasure 0.05"
    theirs = box("source.pot", *region, "--script", "-", stdin=script).stdout
    wanted = np.load(box.folder / "map.npy")
    ours = box("atlas.hdf5", *region, "--script", "-", stdin=script, ranks=ranks).stdout
    assert l1(np.load(box.folder / "map.npy"), wanted) < 1e-4
    assert numbers(ours) == pytest.approx(numbers(theirs), rel=1e-5, abs=1e-6)
    merged = box.map("atlas.hdf5", *region, "--mode", "los", "--width", 1, "--detail", 5e4, ranks=ranks)
    assert merged.sum() == pytest.approx(box.map("source.pot", *region, "--mode", "los", "--width", 1).sum(), rel=1e-4)


def test_what_must_load_an_atlas_whole_stops_if_memory_forbids_it(box):
    said = box("atlas.hdf5", "--resmooth", "--memory", "100MB", "-o", "map.npy", status=2).stderr
    assert "resmooth loads all its particles" in said and "--write" in said


def test_shrinking_spheres_find_the_same_halo_from_stand_ins(box):
    ours, theirs, on_ranks = (
        numbers(box(path, "--script", "-", stdin="center shrink\nmeasure 0.01", ranks=ranks).stdout)
        for path, ranks in (("atlas.hdf5", 1), ("source.pot", 1), ("atlas.hdf5", 3))
    )
    assert ours[:3] == pytest.approx(theirs[:3], abs=1e-3)
    assert on_ranks == pytest.approx(ours, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize(
    ("work", "share"),
    [
        ("--detail 1e5 -o map.npy", 0.1),
        ("--center 0.2,0.1,0 --width 0.02 --depth 0.1 -o map.npy", 0.02),
        ("--region 0.2,0.1,0,0.05 -o map.npy", 0.02),
        ("--center densest --width 1 --measure 1e-4", 0.01),
        ("--center 0,0,0 --width 1 --measure 0.2,0.1,0,0.03 --profile 0.2,0.1,0,0.03", 0.02),
        ("--center 0,0,0 --width 1 --mode project --pick 300,500", 0.06),
        ("--center shrink --face-on --width 1 --measure 1e-4", 0.3),
    ],
)
def test_little_of_the_file_is_read(box, work, share):
    idle, _ = cost(box, "--version")
    read, _ = cost(box, "atlas.hdf5", *work.split())
    assert 0 < read - idle < share * (box.folder / "atlas.hdf5").stat().st_size


@pytest.mark.usefixtures("true_memory")
def test_an_exact_frame_stays_within_the_memory(box):
    view = ["atlas.hdf5", "--center", "0,0,0", "--size", "64x64", "--mode", "project", "--quantity", "vlos"]
    view += ["--backend", "simd", "--threads", 2, "-o", "map.npy"]
    _, least = cost(box, *view, "--width", 1, "--memory", "1MB")
    _, limited = cost(box, *view, "--width", 1, "--memory", "20MB")
    _, free = cost(box, *view, "--width", 1, "--memory", "1GB")
    assert limited - least < 19e6
    assert free - least > 70e6
    _, confined = cost(box, *view, "--width", 1, "--memory", "20MB", "--region", "0,0,0,0.6")
    assert confined - least < 19e6
