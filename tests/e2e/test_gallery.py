"""Circles round haloes, a file of each halo, their contact sheet, and following one."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from planted import centroid, l1, write_dark
from planted_clumps import CENTERS, NUMBERS, RADII, plant_halos, write_table
from snapshot_writers import need_hdf5

PLAIN = ["--mode", "los", "--colormap", "gray", "--scale", "linear", "--range", "0,1e30"]
PLAIN += ["--no-colorbar", "--no-scalebar", "--no-triad", "--size", "400x400", "--center", "0,0,0", "--width", 1]


@pytest.fixture
def box(hubble):
    return plant_halos(hubble.folder)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def ink(hubble, *arguments):
    """On a black map, with row 0 at the bottom."""
    hubble(*PLAIN, *arguments, "-o", "ink.png")
    return pixels(hubble.folder / "ink.png")[::-1, :, 0]


def is_circled(picture, x, y, radius, width=1):
    """Whether the line runs all along the part of that circle that is in the picture, and not two pixels inside it."""
    angles = np.linspace(0, 2 * np.pi, 60)

    def along(pixels_inside):
        reach = radius * 400 / width - pixels_inside
        at = np.array([y, x])[:, None] * 400 / width + 200 + reach * np.array([np.sin(angles), np.cos(angles)])
        return picture[tuple(at[:, ((at > 2) & (at < 398)).all(axis=0)].astype(int))]

    return np.mean(along(0) > 60) > 0.9 and np.mean(along(2) > 60) < 0.1


def circled(picture):
    return [n for n, (x, y, _), r in zip(NUMBERS, CENTERS, RADII, strict=True) if is_circled(picture, x, y, r)]


def test_circles_are_the_largest_in_view_at_their_radii(hubble, box):
    picture = ink(hubble, *box, "--circles", 3)
    assert circled(picture) == [0, 1, 2]
    assert is_circled(picture, 0.49 - 1, -0.3, 0.05), "the image beyond the box's edge"
    assert circled(ink(hubble, *box, "--circles", 3, "--depth", 0.3)) == [0, 2, 5]
    assert circled(ink(hubble, *box, "--circles", 9, "--mode", "slice")) == [0]

    near = ink(hubble, *box, "--circles", 9, "--perspective", 2)
    scale = 2 / (2 - CENTERS[1, 2])
    assert is_circled(near, *(scale * CENTERS[1, :2]), scale * RADII[1])
    tiled = ink(hubble, *box, "--circles", 1, "--tile", "--width", 3)
    assert all(is_circled(tiled, 0.1 + i, 0.1 + j, 0.08, 3) for i in (-1, 0, 1) for j in (-1, 0, 1))


def test_spheres_can_be_outlines(hubble, box):
    (hubble.folder / "spheres.txt").write_text("0.2 -0.1 0 0.15\n")
    picture = ink(hubble, *box, "--spheres", "spheres.txt", "--sphere-style", "outline")
    assert is_circled(picture, 0.2, -0.1, 0.15)
    assert picture[160, 280] == 0


def test_circles_leave_the_map_alone_and_are_numbered_vectors_in_a_pdf(hubble, box):
    if not (hubble.has("PDF") and shutil.which("pdftotext")):
        pytest.skip("needs PDF and pdftotext")
    view = [*box, "--size", "400x400", "--no-colorbar", "--no-scalebar", "--no-triad"]
    assert np.array_equal(hubble.map(*view, "-o", "plain.png"), hubble.map(*view, "--circles", 9, "-o", "circled.png"))
    assert 0.002 < (pixels(hubble.folder / "plain.png") != pixels(hubble.folder / "circled.png")).any(2).mean() < 0.04

    # A crowd, in which numbers would lie on one another if all were written.
    random = np.random.default_rng(1)
    write_table(
        hubble.folder / "halos.csv", range(300), random.normal(0, 0.1, (300, 3)), [0.01] * 300, range(300, 0, -1)
    )
    hubble(*view, "--center", "0,0,0", "--width", 1, "--circles", 300, "-o", "crowd.pdf")
    text = subprocess.run(
        ["pdftotext", "-bbox", hubble.folder / "crowd.pdf", "-"], capture_output=True, text=True
    ).stdout
    words = np.array(re.findall(r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">(\d+)<', text), float)
    assert len(words) > 20
    assert words[:, 4].max() < 300
    left, top, right, bottom = words[:, :4].T
    is_beside = (left[:, None] >= right) | (right[:, None] <= left)
    assert (~is_beside & (abs(top[:, None] - top) < 0.6 * (bottom - top))).sum() == len(words)


@pytest.mark.parametrize("ranks", [1, 3])
def test_each_file_is_the_single_frame_of_its_halo(hubble, box, ranks):
    view = [*box, "--size", "64x64", "--width", "2r200", "--depth", "3r200", "--edge-on", "--rotate", "z,90"]
    view += ["--quantity", "vlos"]
    hubble(*view, "-o", "h%02d.npy", "-o", "h%02d.png", "--each-halo", "1:7", ranks=ranks)
    assert sorted(path.name for path in hubble.folder.glob("h*.npy")) == ["h01.npy", "h02.npy", "h05.npy"]
    for number in (2, 5):
        single = hubble.map(*view, "--center", f"halo:{number}", "-o", "single.png")
        saved = np.load(hubble.folder / f"h{number:02}.npy")
        assert np.allclose(saved, single, atol=1e-4, equal_nan=True)
        assert abs(pixels(hubble.folder / f"h{number:02}.png") - pixels(hubble.folder / "single.png")).mean() < 0.01
        # The disc stands upright, at rest, and turns at one unit of speed for each r200.
        assert np.allclose(abs(saved[[24, 40], 32]), 0.25, atol=0.06)
        assert saved[24, 32] * saved[40, 32] < 0


def test_the_view_may_be_given_before_the_haloes_and_comes_from_an_atlas_too(hubble, box):
    need_hdf5(hubble)
    hubble(
        *box, "--size", "48x48", "--each-halo", "0:3", "--width", "3r200", "--face-on", "0.5r200", "-o", "flags%d.npy"
    )
    hubble(*box[:3], "--write", "atlas.hdf5")
    script = "size 48x48\nwidth 3r200\ncenter halo:7\nface-on 0.5r200\neach-halo 0:3\nsave script%d.npy\n"
    (hubble.folder / "script.txt").write_text(script)
    hubble("atlas.hdf5", *box[1:], "--script", "script.txt", "--record", "record.txt")
    for _ in ("the script", "its record"):
        for number in range(3):
            path = hubble.folder / f"script{number}.npy"
            assert l1(np.load(path), np.load(hubble.folder / f"flags{number}.npy")) < 1e-3
            path.unlink()
        hubble("atlas.hdf5", *box[1:], "--script", "record.txt")


def test_resume_keeps_only_the_files_that_are_right(hubble, box):
    view = [*box, "--size", "32x32", "--resume", "-o", "h%d.npy"]
    hubble(*view, "--each-halo", "1:6")
    whole = (hubble.folder / "h2.npy").read_bytes()
    (hubble.folder / "h2.npy").write_bytes(whole[:-4] + b"torn")
    assert "kept 2 of 5 haloes, and drew 3" in hubble(*view, "--each-halo", "all").stderr
    assert (hubble.folder / "h2.npy").read_bytes() == whole
    assert "kept" not in hubble(*view, "--each-halo", "all", "--face-on").stderr
    assert "kept 5 of 5" in hubble(*view, "--each-halo", "all", "--face-on").stderr


def test_a_halo_that_cannot_be_framed_is_left_out_and_wrong_requests_are_refused(hubble, box):
    write_table(hubble.folder / "halos.csv", NUMBERS, CENTERS, [np.nan, *RADII[1:]], RADII)
    done = hubble(*box, "--size", "16x16", "--each-halo", "0:3", "--width", "4r200", "-o", "h%d.npy")
    assert "left out 1 of the 3 haloes (0)" in done.stderr
    assert sorted(path.name for path in hubble.folder.glob("h*.npy")) == ["h1.npy", "h2.npy"]
    assert "from 0 to 7" in hubble(*box, "--each-halo", "8:9", "-o", "h%d.npy", status=2).stderr
    assert "halo%03d" in hubble(*box, "--each-halo", "0:2", "-o", "one.npy", status=2).stderr
    assert "smaller size" in hubble(*box, "--each-halo", "all", "--size", "9000x9000", "-o", "a.png", status=2).stderr
    assert "halos fof" in hubble(box[0], "--circles", 3, "-o", "a.png", status=2).stderr


def test_the_contact_sheet_has_each_halo_in_one_range(hubble, box):
    view = [*box, "--size", "200x200", "--width", "2r200", "--range", "1e4,1e7"]
    hubble(*view, "--each-halo", "0:6", "-o", "sheet.png", "-o", "h%d.png", "--bare")
    sheet = pixels(hubble.folder / "sheet.png")
    is_map = (sheet != 255).any(axis=2)
    lefts, tops = (np.flatnonzero(np.diff(is_map.any(axis).astype(int)) > 0) + 1 for axis in (0, 1))
    tiles = [sheet[top : top + 200, left : left + 200] for top in tops for left in lefts]
    for tile, number in zip(tiles, [0, 1, 2, 5], strict=True):
        assert np.array_equal(tile, pixels(hubble.folder / f"h{number}.png"))


def test_small_tiles_keep_their_numbers(hubble, box):
    view = [*box, "--size", "64x64", "--width", "2r200", "--range", "1e20,1e21", "--colormap", "gray"]
    hubble(*view, "--each-halo", "0:3", "-o", "sheet.png")
    sheet = pixels(hubble.folder / "sheet.png")
    top, left = np.argwhere((sheet == 0).all(axis=2))[0]
    tile = sheet[top : top + 64, left : left + 64]
    assert tile[:16, :16].max() > 128 and tile[16:].max() == 0


@pytest.mark.parametrize("ranks", [1, 3])
def test_follow_keeps_to_the_core_although_the_rest_is_torn_off(hubble, ranks):
    random = np.random.default_rng(2)
    offsets = random.normal(0, 0.01, (2000, 3))
    is_torn = (np.linalg.norm(offsets, axis=1) > 0.012) | (np.arange(2000) % 4 == 0)
    for time, x in enumerate([0.4, 0.56]):
        order = random.permutation(2000)
        position = offsets + [x, 0, 0] + time * np.outer(is_torn, [0, 0.2, 0])
        write_dark(hubble.folder / f"run.{time}", (position[order] + 0.5) % 1 - 0.5, time=time, ids=order)
    write_table(hubble.folder / "halos.csv", [0], [[0.4, 0, 0]], [0.03], [1])
    script = "center halo:0\nfollow\nwidth 0.1\nat 1\nsave end.npy\nat 0.5\nsave between.npy\n"
    (hubble.folder / "script.txt").write_text(script)
    flags = ["--period", 1, "--halos", "halos.csv", "--mode", "los", "--size", "64x64", "--script", "script.txt"]
    hubble("run.0", "run.1", *flags, ranks=ranks)
    for name in ("end", "between"):
        assert np.hypot(*centroid(np.load(hubble.folder / f"{name}.npy"), 0.1)) < 0.001


def test_follow_says_when_the_core_is_lost(hubble, real_data):
    """These outputs were thinned apart, and have no dark or star particle in common."""
    first, second = (real_data / f"tipsy/tiny/tiny.000{step}" for step in (640, 832))
    (hubble.folder / "script.txt").write_text(
        "center halo:0\nfollow\nmeasure 0.01\nat 1\nmeasure 0.01\ncenter halo:0\n"
    )
    done = hubble(first, second, "--halos", "fof", "--script", "script.txt")
    assert "tiny.000832: has none of the particles of the halo's core" in done.stderr
    before, after = re.findall(r"^center: .*", done.stdout, re.MULTILINE)
    assert before == after
