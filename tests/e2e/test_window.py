"""Works the real window with xdotool, and compares the screen with what the same options save."""

import shutil
import struct
import subprocess
import time

import numpy as np
import pytest
from desktop import Window
from diagrams import count_green, frame_of_diagram, limits_in
from PIL import Image
from planted_clumps import plant_halos
from snapshot_writers import need_hdf5

WIDTH, HEIGHT = 320, 640
PANEL, BAR = 360, 26
GALAXY = ["--sample", "galaxy", "--particles", 20000, "--width", 40, "--center", "0,0,0", "--mode", "los"]


class Session(Window):
    def __init__(self, desktop, hubble, arguments, ranks):
        self.hubble, self.arguments, self.picture_size = hubble, arguments, (WIDTH, HEIGHT)
        command = hubble.command(*arguments, "--size", f"{WIDTH}x{HEIGHT}", "--record", "record.txt", ranks=ranks)
        super().__init__(desktop, command, hubble.folder, hubble.environment)

    def picture(self):
        return self.grab(*self.picture_size)

    def saved(self, *more):
        self.hubble(*self.arguments, "--size", "{}x{}".format(*self.picture_size), *more, "-o", "expected.png")
        return np.asarray(Image.open(self.hubble.folder / "expected.png").convert("RGB"))

    def shows(self, *more):
        """Waits until the screen is within one level of the PNG that these further options give."""
        expected = self.saved(*more)
        self.wait(lambda: np.abs(self.picture() - expected).max() <= 1, f"the picture of {more}")
        return expected

    def shows_its_record(self, differing_from):
        """Waits until the screen has changed, and is what the recorded script replays to."""

        def replayed():
            if np.abs(self.picture() - differing_from).max() <= 1:
                return False
            shutil.copy(self.hubble.folder / "record.txt", self.hubble.folder / "replay.txt")
            return np.abs(self.saved("--script", "replay.txt") - self.picture()).max() <= 1

        self.wait(lambda: (self.hubble.folder / "record.txt").exists() and replayed(), "a new picture that replays")
        return self.picture()

    def last(self, name):
        """The argument with which the recorded script last gives a command."""
        lines = (self.hubble.folder / "record.txt").read_text().splitlines()
        return [line.partition(" ")[2] for line in lines if line.split()[:1] == [name]][-1]

    def numbers(self, name):
        return np.array(self.last(name).split(","), float)


@pytest.fixture
def window(desktop, hubble):
    if not hubble.has("GL"):
        pytest.skip("needs a build with the window")
    sessions = []

    def start(*arguments, ranks=1, panel=False, shaders=""):
        hubble.environment["HUBBLE_SHADERS"] = shaders
        if panel and not hubble.has("IMGUI"):
            pytest.skip("needs a build with the panel")
        sessions.append(Session(desktop, hubble, arguments, ranks))
        return sessions[-1]

    yield start
    for session in sessions:
        session.end()


def write_points(path, points):
    """A TIPSY file of dark particles of unit mass."""
    records = [struct.pack(">9f", 1, *point, 0, 0, 0, 0.01, 0) for point in points]
    path.write_bytes(struct.pack(">d6i", 0, len(points), 3, 0, len(points), 0, 0) + b"".join(records))
    return path


def test_an_atlas_that_does_not_fit_comes_to_rest_at_the_saved_picture(window, hubble):
    need_hdf5(hubble)
    hubble("--sample", "box", "--particles", 6e5, "--write", "box.hdf5")
    window("box.hdf5", "--center", "0,0,0", "--width", 1, "--mode", "los", "--memory", "4MB").shows()


@pytest.mark.parametrize(("ranks", "shaders"), [(1, "on"), (3, "off")])
def test_a_drag_turns_the_picture_and_closing_ends_every_rank(window, ranks, shaders):
    session = window(*GALAXY, ranks=ranks, shaders=shaders)
    start = session.shows()
    session.drag((160, 320), (240, 320))
    session.shows_its_record(differing_from=start)
    # Half the ball's radius to the right is 30 degrees about the vertical.
    assert session.numbers("quat") == pytest.approx([0, np.sin(np.pi / 12), 0, np.cos(np.pi / 12)], abs=0.005)

    session.key("r")
    session.shows()
    before, began = session.cpu_seconds(), time.monotonic()
    time.sleep(1.5)
    assert len(before) == (1 if ranks == 1 else 1 + ranks)
    assert (session.cpu_seconds() - before).max() < 0.05 * (time.monotonic() - began), "at rest"

    session.press_close_button()
    assert session.exit_status() == 0


def test_contours_and_arrows_turn_with_the_view_as_in_a_saved_picture(window):
    session = window(*GALAXY, "--family", "gas", "--contour", "star", "--arrows", "velocity")
    first = session.shows()
    assert (first != session.saved("--no-contour", "--no-arrows")).any(axis=2).mean() > 0.02
    session.command("rotate x,60")
    session.shows("--rotate", "x,60")


def test_zoom_pan_and_double_click_keep_to_the_cursor(window, tmp_path):
    # A pixel is 1 wide, so the first particle is in the middle of column 220 and of row 220 from the top.
    points = write_points(tmp_path / "points.std", [(60.5, 99.5, 25), (-900, -900, -900)])
    session = window(points, "--mode", "nearest", "--center", "0,0,0", "--width", WIDTH, "--bare", "--colormap", "grey")

    def lit():
        return np.argwhere(session.picture().any(axis=2))[:, ::-1].tolist()

    session.wait(lambda: lit() == [[220, 220]], "the particle")
    session.click(220, 220, button=4, times=3)
    session.drag((100, 300), (60, 320), button=2)
    session.wait(lambda: lit() == [[180, 240]], "the particle to stay under the zoom and follow the pan")
    session.click(181, 241, times=2)
    session.wait(lambda: np.allclose(lit() or [[0, 0]], [[159.5, 319.5]], atol=0.5), "the particle in the middle")
    session.key("q")
    assert session.exit_status() == 0
    assert session.numbers("center") == pytest.approx([60.5, 99.5, 25])
    assert session.numbers("width") == pytest.approx([WIDTH / 1.2**3])


def test_keys_screenshot_and_resizing(window, tmp_path):
    session = window(*GALAXY, shaders="on")
    session.shows()
    session.key("p", "c", "e", "o")
    expected = session.shows("--script", script(tmp_path, "next mode", "next colormap", "sobel", "outline"))
    session.key("s")
    screenshot = session.wait(lambda: list(tmp_path.glob("galaxy*.png")), "the screenshot")[0]
    assert np.array_equal(Image.open(screenshot).convert("RGB"), expected)

    session.key("h")
    session.wait(lambda: (np.abs(session.picture() - expected).max(axis=2) > 1).mean() > 0.2, "the help")
    session.key("Escape", "P", "C", "e", "o")
    session.click(5, 5)  # Dismisses the screenshot's message, where there is no panel to hold it.
    session.shows()

    beside = session.size()[0] - WIDTH
    session.do("windowsize", session.id, 401 + beside, 283 + BAR)
    session.picture_size = (401, 283)
    session.shows()
    session.key("Tab")
    session.picture_size = (401 + beside, 283)
    session.shows()


def script(folder, *lines):
    (folder / "script.txt").write_text("\n".join(lines))
    return "script.txt"


def test_spheres_and_the_outline_are_in_register_with_the_map(window, tmp_path):
    points = write_points(tmp_path / "points.std", [(0.3, 0.2, -0.1), (-0.2, -0.5, 0.4)])
    (tmp_path / "spheres.txt").write_text("0.3 0.2 -0.1 0.1\n")
    view = [points, "--mode", "los", "--center", "0,0,0", "--width", 1.5, "--rotate", "y,25", "--perspective", 2]
    plain = ["--colormap", "grey", "--no-colorbar", "--no-scalebar", "--no-triad", "--no-caption"]
    session = window(*view, *plain, "--spheres", "spheres.txt", shaders="on")
    map_alone = session.saved("--no-spheres")
    ball = session.wait(lambda: np.argwhere(np.ptp(session.picture(), axis=2) > 10).tolist(), "the sphere")
    middle = (np.min(ball, axis=0) + np.max(ball, axis=0)) / 2
    assert np.abs(np.argwhere(map_alone.any(axis=2))[0] - middle).max() <= 1

    # The two particles are opposite corners of their bounds.
    without = session.picture()
    session.key("o")
    session.wait(lambda: (session.picture() != without).any(axis=2).sum() > 1000, "the outline")
    lines = np.argwhere((session.picture() != without).any(axis=2))
    for particle in np.argwhere(map_alone.any(axis=2)):
        assert np.abs(lines - particle).max(axis=1).min() <= 1


def test_the_lens_follows_the_cursor_and_a_held_key_flies(window):
    session = window(*GALAXY)
    start = session.shows()
    session.key("L")
    for column, row in [(180, 300), (130, 330)]:
        session.do("mousemove", column, row)
        focus = np.array([column + 0.5 - WIDTH / 2, HEIGHT / 2 - row - 0.5, 0]) * 40 / WIDTH
        session.shows("--plugin", "lens focus={},{},{}".format(*focus))
    session.key("L", "L")
    session.shows()

    session.do("keydown", "w", "sleep", 0.4, "keyup", "w")
    session.shows_its_record(differing_from=start)
    assert session.numbers("perspective") == [40]
    assert session.numbers("center")[2] < -1.5 * 0.02 * 40, "it flew on after the first step"


def test_the_panel_and_the_menu(window):
    session = window(*GALAXY, panel=True)
    start = session.shows()
    session.click(WIDTH + 125, 94)
    gas = session.shows("--family", "gas")

    session.drag((WIDTH + 20, 252), (WIDTH + 180, 252))  # The histogram's left handle.
    darker = session.shows_its_record(differing_from=gas)
    assert darker.sum() < gas.sum()
    session.click(WIDTH + 180, 252, times=2)
    session.shows("--family", "gas")

    session.click(20, 20, button=3)
    session.click(60, 56)  # Family,
    time.sleep(0.3)
    session.click(170, 56)  # all.
    session.shows()

    session.click(WIDTH + 180, 468)  # The search field, and then the one row that it leaves.
    session.do("type", "length across")
    session.click(WIDTH + 200, 495)
    session.do("type", "30kpc")
    session.key("Return")
    start = session.shows("--width", 30)

    session.command("width -1")
    session.do("type", "--delay", 2, "quantity temperature")  # The line has kept the focus, or q would quit.
    session.key("Return")
    session.shows_its_record(differing_from=start)
    assert session.last("quantity") == "temperature"
    assert "width" in session.log.read_text()

    session.drag((100, 100), (140, 120))
    session.do("type", "--delay", 2, "quantity density")  # It keeps the focus through a drag, too.
    session.key("Return")
    session.wait(lambda: session.last("quantity") == "density", "the command after the drag")

    session.command("size 300x400")
    session.wait(lambda: session.size() == (300 + PANEL, 400 + BAR), "the new size")
    session.key("Escape", "q")
    assert session.exit_status() == 0


def test_the_list_of_haloes_sorts_and_flies(window, tmp_path):
    session = window(*plant_halos(tmp_path), "--mode", "los", "--circles", 5, panel=True)
    session.shows()
    session.click(WIDTH + 30, 483)  # The second row.
    session.shows("--center", "halo:1")
    session.click(WIDTH + 30, 439)  # The heading, which turns the order round.
    session.key("j")
    session.shows("--center", "halo:0")


def test_panels_float_over_the_picture(window):
    session = window(*GALAXY, "--panels", "x,z gas", panel=True)
    # The figure's page is white, and the single view is nowhere so.
    session.wait(lambda: (session.picture() > 250).all(axis=2).mean() > 0.01, "the figure")
    below = np.s_[HEIGHT // 2 :]
    single = session.saved("--no-panels")
    assert (single > 250).all(axis=2).mean() < 0.005
    session.wait(lambda: np.abs(session.picture()[below] - single[below]).max() <= 1, "the single view beside it")


def test_a_box_on_the_phase_diagram_cuts_or_marks_the_picture(window):
    limits = np.array([[1e-3, 1e3], [1e2, 1e8]])
    phase = ["--phase", "n_H,temperature", "--phase-range", ",".join(map(str, limits.flat))]
    session = window(*GALAXY, "--family", "gas", *phase, panel=True)
    whole = session.shows("--no-phase")

    def column():
        return session.grab(2 * WIDTH, HEIGHT)[:, WIDTH:]

    left, right, top, bottom = session.wait(lambda: frame_of_diagram(column()), "the diagram")
    start, end = (WIDTH + (left + right) // 2, (top + 2 * bottom) // 3), (WIDTH + right - 10, bottom - 5)
    session.drag(start, end)

    def box():
        record = session.hubble.folder / "record.txt"
        return record.exists() and "<=n_H<" in record.read_text() and limits_in(session.last("where"))

    levels = np.array([[start[0] - WIDTH - left, end[0] - WIDTH - left], [bottom - end[1], bottom - start[1]]])
    decades = np.log10(limits[:, :1]) + 6 * levels / [[right - left], [bottom - top]]
    session.wait(lambda: box() and np.allclose(np.log10(box()), decades, atol=0.1), "the box that was dragged")
    cut = "{}<=n_H<{} and {}<=temperature<{}".format(*np.ravel(box()))
    assert np.abs(session.shows("--no-phase", "--where", cut) - whole.astype(int)).mean() > 0.3

    buttons = np.flatnonzero(column().any(axis=(1, 2)))[-1] - 10
    session.click(WIDTH + 260, buttons)  # Clear.
    session.shows("--no-phase")
    session.click(WIDTH + 188, buttons)  # Mark.
    session.drag(start, end)
    for picture in session.picture, column:
        session.wait(lambda picture=picture: count_green(picture()) > 30, "the marks")


def test_the_time_slider_and_a_plugin_parameter(window):
    session = window(*GALAXY, "--outputs", 3, "--range", "1e8,1e11", "--plugin", "invert radius=5", panel=True)
    start = session.shows()
    session.drag((WIDTH + 200, 67), (WIDTH + 335, 67))
    last = session.shows("--at", 2)
    assert not np.array_equal(start, last)
    session.drag((WIDTH + 180, 524), (WIDTH + 180, 580))  # The console makes room for the parameter.
    session.drag((WIDTH + 200, 523), (WIDTH + 260, 523))
    session.shows_its_record(differing_from=last)
    assert float(session.last("plugin").strip('"').partition("radius=")[2]) > 6


@pytest.mark.parametrize("problem", [{"LIBGL_ALWAYS_INDIRECT": "1"}, {"MESA_GL_VERSION_OVERRIDE": "2.1"}])
def test_a_display_without_modern_opengl_gets_one_message(hubble, desktop, problem):
    if not hubble.has("GL"):
        pytest.skip("needs a build with the window")
    hubble.environment |= {"DISPLAY": desktop.display, **problem}
    (message,) = hubble(*GALAXY, status=1).stderr.splitlines()
    assert "--serve" in message


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs xvfb-run")
def test_opens_on_a_server_that_restarts_when_its_last_client_leaves(hubble):
    if not hubble.has("GL"):
        pytest.skip("built without a window")
    command = ["xvfb-run", "-a", "timeout", "2", *hubble.command(*GALAXY)]
    result = subprocess.run(command, cwd=hubble.folder, env=hubble.environment, capture_output=True, text=True)
    assert result.returncode == 124, result.stderr  # It was still open.
