"""Contours and arrows against fields that are known on paper, and figures with a quantity in each row or column."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from planted import write_dark
from released import state_once
from serving import Feed, served

SIDE = 400
PLAIN = ["--center", "0,0,0", "--width", 2, "--size", SIDE, "--no-colorbar", "--no-scalebar", "--no-triad"]
GALAXY = ["--sample", "galaxy", "--particles", 20000, "--center", "0,0,0", "--width", 30]


def lattice(count):
    """Points that fill the square from -1 to 1 in the plane z = 0."""
    middles = (np.arange(count) + 0.5) / count * 2 - 1
    return np.column_stack([*(axis.ravel() for axis in np.meshgrid(middles, middles)), np.zeros(count**2)])


def strokes_and_texts(hubble, *flags, ranks=1):
    """What a browser is told to draw. Paths are in the view's lengths, from its centre, with y up."""
    with served(hubble, *flags, ranks=ranks) as server:
        feed = Feed(server.url)
        while not feed.state.get("frame", {}).get("exact"):
            feed.take()
        steps = feed.state["decorations"]
    paths = [(np.array(step[1]) / SIDE * 2 - 1) * [1, -1] for step in steps if step[0] == "stroke"]
    return paths, [step[3] for step in steps if step[0] == "text"]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(("mode", "vector"), [("los", "velocity"), ("max", "field"), ("project", "vx,vy,vz")])
def test_arrows_are_the_means_by_mass_turned_with_the_view(hubble, tmp_path, mode, vector, ranks):
    screen = lattice(SIDE // 2)
    flow = np.cross([0, 0, 1], screen) * 0.5 + [0.1, 0, 3]
    # Light and heavy columns alternate, and their velocities differ, so only weights give the flow.
    is_heavy = np.arange(len(screen)) % 2 == 0
    velocity = flow + np.where(is_heavy, 0.1, -0.3)[:, None]
    # Once turned by 90 degrees about x and 30 about z, the file's axes are these.
    cosine, sine = np.sqrt(3) / 2, 0.5
    turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) @ np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
    write_dark(tmp_path / "flow.pot", screen @ turn, np.where(is_heavy, 3, 1), velocity @ turn, h=0.005)
    np.savetxt(tmp_path / "flow.pot.field", [len(screen), *(velocity @ turn).T.ravel()], fmt="%.9g")
    flags = ["flow.pot", *PLAIN, "--rotate", "x,90", "--rotate", "z,30", "--mode", mode, "--arrows", vector]
    paths, texts = strokes_and_texts(hubble, *flags, "--arrow-count", 10, "--arrow-scale", 1, ranks=ranks)

    *arrows, key = paths
    assert len(arrows) >= 94 and texts[-1].endswith(", 1")
    assert key[1] - key[0] == pytest.approx([0.2, 0], abs=1e-4)
    for tail, tip, *_ in arrows:
        x, y = (tail + tip) / 2
        # The heavy columns lie 0.005 to the left of the middle, and the light ones to the right. A kernel reaches one
        # column into the next square, which is a twentieth of a square's.
        assert (tip - tail) / 0.2 == pytest.approx(
            [0.1 - 0.5 * y, 0.5 * (x - 0.0025)], abs=0.01 if mode == "project" else 6e-4
        )


@pytest.mark.parametrize("ranks", [1, 3])
def test_contours_of_a_density_and_of_a_mean_lie_where_they_should(hubble, tmp_path, ranks):
    position = lattice(SIDE)
    radius = np.linalg.norm(position - [0.2, -0.1, 0], axis=1)
    write_dark(tmp_path / "disc", position, np.exp(-radius / 0.2) * (2 / SIDE) ** 2, position[:, [1, 0, 2]])
    flags = ["disc", *PLAIN, "--mode", "los", "--contour-blur", 0]

    paths, texts = strokes_and_texts(hubble, *flags, "--contour", "dark", "--contour-levels", "0.1,0.5", ranks=ranks)
    assert texts == ["0.1", "0.5", "dark surface density"]
    radii = np.linalg.norm(np.concatenate(paths[:-1]) - [0.2, -0.1], axis=1)
    errors = np.abs(radii[:, None] + 0.2 * np.log([0.1, 0.5]))
    assert errors.min(axis=1).max() < 2e-4 and set(errors.argmin(axis=1)) == {0, 1}  # A twenty-fifth of a pixel.

    paths, texts = strokes_and_texts(
        hubble, *flags, "--contour", "dark:2*vx", "--contour-levels", "-1,0.5", ranks=ranks
    )
    heights = [path[:, 1].mean() for path in paths[:-1]]
    assert texts[:2] == ["−1", "0.5"] and set(np.round(heights, 3)) == {-0.5, 0.25}
    assert np.isclose(heights, -0.5, atol=1e-3).sum() > 20  # A negative level is dashed.
    assert np.isclose(heights, 0.25, atol=1e-3).sum() == 2  # Its number breaks the other in two.


@pytest.mark.parametrize(("flags", "height"), [("vx", 0), ("vx --sum mass^2", -0.3), ("vx --weight 2*mass", -0.3)])
def test_a_contour_of_a_mean_has_the_weights_of_the_map(hubble, tmp_path, flags, height):
    # Each pixel has masses 1 and 3, whose vx is y - 1.5 and y + 0.5. The mean is y by mass, and y + 0.3 by its square.
    position = np.tile(lattice(SIDE), (2, 1))
    mass = np.repeat([1, 3], SIDE**2)
    write_dark(tmp_path / "pairs", position, mass, np.outer(position[:, 1] + mass - 2.5, [1, 0, 0]))
    view = ["pairs", *PLAIN, "--mode", "los", "--contour-levels", 0]
    paths, _ = strokes_and_texts(hubble, *view, "--contour", *flags.split())
    assert np.median(np.concatenate(paths[:-1])[:, 1]) == pytest.approx(height, abs=1e-3)


def picture(hubble, *flags):
    hubble(*GALAXY, *flags, "-o", "picture.png")
    return np.array(Image.open(hubble.folder / "picture.png").convert("RGB"))


def test_they_change_pictures_alone_and_are_part_of_the_saved_view(hubble):
    view = ["--size", 300, "--family", "gas", "--where", "temperature<1e5", "--mode", "los"]
    over = ["--contour", "star", "--arrows", "velocity", "--arrow-count", 12]
    assert np.array_equal(hubble.map(*GALAXY, *view), hubble.map(*GALAXY, *view, *over))
    assert np.array_equal(picture(hubble, *view, "--bare"), picture(hubble, *view, *over, "--bare"))
    plain, drawn = picture(hubble, *view), picture(hubble, *view, *over)
    assert 0.02 < (plain != drawn).any(axis=2).mean() < 0.4
    (hubble.folder / "picture.png").rename(hubble.folder / "view.png")
    assert np.array_equal(drawn, picture(hubble, "--view-from", "view.png"))


def test_a_phase_diagram_has_none(hubble):
    view = ["--size", 200, "--family", "gas", "--phase", "density,temperature"]
    assert np.array_equal(picture(hubble, *view), picture(hubble, *view, "--contour", "star", "--arrows", "velocity"))


def test_a_pdf_has_them_as_vectors_and_text(hubble):
    if not (hubble.has("PDF") and shutil.which("pdftocairo")):
        pytest.skip("needs PDF and pdftocairo")

    def page(*flags):
        hubble(*GALAXY, "--size", 400, "--family", "gas", *flags, "-o", "page.pdf")
        return subprocess.check_output(["pdftocairo", "-svg", "page.pdf", "-"], cwd=hubble.folder, text=True)

    plain, drawn = page(), page("--contour", "star", "--arrows", "velocity")
    images = re.compile(r"base64,[^\"]*")
    assert images.findall(plain) == images.findall(drawn)
    assert drawn.count("stroke-width") > plain.count("stroke-width") + 200
    text = subprocess.check_output(["pdftotext", "page.pdf", "-"], cwd=hubble.folder, text=True)
    assert "star surface density" in text and re.search(r"gas velocity, \d+ km/s", text)


def test_a_live_view_sets_aside_contours_that_another_family_lacks(hubble):
    with served(hubble, *GALAXY, "--family", "gas", "--contour", "temperature") as server:
        server.run("family star")
        state_once(server, lambda _: "no longer drawn over the map" in server.log.read_text())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--contour temprature", "did you mean 'temperature'"),
        ("--contour star:temperature", "as in FAMILY:temperature"),
        ("--arrows temperature", "is no vector"),
        ("--arrows vx,vy,temperature", "temperature"),
        ("--arrow-count 0", "arrow-count"),
        ("--contour-blur -1", "pixels"),
        ("--panels star:temperature", "have no temperature"),
        ("--panels gas:temperature:magma:1:2:3", "should be"),
        ("--panels gas,star,dark,mass,vlos", "at most 4"),
    ],
)
def test_mistakes_are_named(hubble, flags, message):
    assert message in hubble(*GALAXY, *flags.split(), "-o", "never.png", status=2).stderr


def find(figure, panel):
    """The corner at which a figure holds the middle of a picture, away from its ticks and title."""
    part = panel[40:-20, 20:-20]
    windows = np.lib.stride_tricks.sliding_window_view(figure, part.shape)[:, :, 0]
    likely = np.argwhere((windows[:, :, part.shape[0] // 2] == part[part.shape[0] // 2]).all(axis=(2, 3)))
    (corner,) = [place for place in likely if np.array_equal(windows[tuple(place)], part)]
    return corner


@pytest.mark.parametrize(("plan", "along"), [("z gas {}", 0), ("gas {} z", 1), ("gas {}", 1)])
def test_each_quantity_of_a_figure_is_the_map_that_it_would_be_alone(hubble, plan, along):
    subjects = "mass,max(temperature,1e4K):magma:1e4:1e7,vlos"
    # The range is meant for the density, and so must leave the others alone.
    figure = picture(hubble, "--size", 140, "--range", "1e6,1e9", "--panels", plan.format(subjects))
    alone = [
        ["--range", "1e6,1e9"],
        ["--quantity", "max(temperature,1e4K)", "--colormap", "magma", "--range", "1e4,1e7"],
        ["--quantity", "vlos"],
    ]
    corners = [find(figure, picture(hubble, "--size", 140, "--family", "gas", "--bare", *flags)) for flags in alone]
    steps = np.diff(corners, axis=0)
    assert (steps[:, along] >= 140).all() and not steps[:, 1 - along].any()


def test_no_arrow_stands_in_the_key_or_close_to_it(hubble, tmp_path):
    position = lattice(SIDE // 2)
    write_dark(
        tmp_path / "flow.pot", position, np.ones(len(position)), np.tile([0.0, 0.2, 0], (len(position), 1)), h=0.005
    )
    flags = ["flow.pot", *PLAIN, "--mode", "los", "--arrows", "velocity", "--arrow-count", 64, "--arrow-scale", 1]
    (*arrows, key), _ = strokes_and_texts(hubble, *flags)
    offsets = (np.array([arrow[0] for arrow in arrows]) - key[0]) * SIDE / 2
    assert len(arrows) > 3500
    assert not np.any((offsets[:, 0] > -6) & (offsets[:, 0] < 70) & (abs(offsets[:, 1]) < 9))
