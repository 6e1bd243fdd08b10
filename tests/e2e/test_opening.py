"""What Hubble shows first where the user has left that open, and that it never changes a saved or a fetched map."""

import io
import shlex

import numpy as np
import pytest
from desktop import Window, wait_for
from PIL import Image
from serving import Feed, served

GALAXY = ["--sample", "galaxy", "--particles", 4000, "--size", "40x30"]


def values_in_a_page(hubble, *arguments):
    """The options in effect once a page has opened."""
    with served(hubble, *arguments) as server:
        feed = Feed(server.url)
        feed.take()
        server.run("no-sobel")  # It is answered after all that came before it.
        return server.state()["values"]


def test_with_no_file_it_shows_the_spiral_in_starlight(hubble):
    said = hubble("--particles", 30000, "--size", "96x64").stderr
    first = np.asarray(Image.open(hubble.folder / "galaxy.png").convert("RGB")).astype(int)
    options = shlex.split(said.split("'")[1])  # The note says how to ask for it by name.
    hubble("--view-from", "galaxy.png", *options, "--particles", 30000, "-o", "again.png")
    assert np.array_equal(first, Image.open(hubble.folder / "again.png").convert("RGB"))
    red, _, blue = first[29:35, 45:51].mean(axis=(0, 1))
    assert red > blue + 10, "the old bulge is warm in colour"


@pytest.mark.parametrize("more", [["--family", "gas"], ["--record", "day.script"]])
def test_choosing_the_picture_or_recording_keeps_the_default_sample(hubble, more):
    hubble("--particles", 4000, "--size", "40x30", *more)
    assert [path.name for path in hubble.folder.glob("*.png")] == ["galaxy.png"]


def test_a_page_opens_on_the_gas_and_stars_of_a_galaxy_and_frames_them(hubble):
    opened, asked = values_in_a_page(hubble, *GALAXY), values_in_a_page(hubble, *GALAXY, "--layers", "gas,star")
    assert opened["layers"] == "gas,star"
    assert opened == asked


def test_what_only_the_gas_has_can_be_mapped_and_cut_on_at_once(hubble):
    view = [*GALAXY, "--center", "0,0,0", "--width", 30, "--bare"]
    cold = ["--where", "temperature<1e4"]
    hubble(*view, *cold, "--layers", "gas,star", "-o", "layers.png")
    hubble(*view, *cold, "--family", "gas", "-o", "gas.png")
    assert np.array_equal(*(Image.open(hubble.folder / name) for name in ("layers.png", "gas.png")))
    with served(hubble, *view, "--layers", "gas,star") as server:
        server.run("quantity vlos")
        state = server.state()
    assert (state["values"]["family"], state["map"]["colormap"]) == ("gas,star", "coolwarm")


def test_the_window_opens_on_gas_and_stars_and_records_it(hubble, desktop):
    if not hubble.has("GL"):
        pytest.skip("needs a build with the window")
    record = hubble.folder / "record.txt"
    command = hubble.command(*GALAXY[:4], "--width", 30, "--record", record)
    window = Window(desktop, command, hubble.folder, hubble.environment)
    try:
        wait_for(lambda: record.exists() and "layers gas,star" in record.read_text(), "the layers")
        assert "width 30\n" in record.read_text()
    finally:
        window.end()


@pytest.mark.parametrize("more", [["--family", "all"], ["--mode", "max"]])
def test_whoever_says_what_to_draw_gets_that(hubble, more):
    values = values_in_a_page(hubble, *GALAXY, *more)
    assert (values["family"], values["layers"]) == ("all", "off")


def test_with_no_file_a_page_shows_the_spiral_in_starlight(hubble):
    values = values_in_a_page(hubble, *GALAXY[2:])
    assert (values["light"], values["dust"], values["width"]) == ("I,V,B", "1", "42")


@pytest.mark.parametrize("arguments", [GALAXY, GALAXY[2:]], ids=["named", "default"])
def test_undo_goes_back_to_the_opening_view_and_no_further(hubble, arguments):
    with served(hubble, *arguments) as server:
        Feed(server.url).take()
        server.run("no-sobel")
        opened = server.state()["values"]
        server.run("rotate x,10")
        for _ in range(2):
            server.run("undo")
            assert server.state()["values"] == opened


@pytest.mark.parametrize("arguments", [GALAXY, GALAXY[2:]], ids=["named", "default"])
def test_a_program_gets_all_the_particles_even_if_a_page_follows_it(hubble, arguments):
    saved = hubble.map(*arguments)
    with served(hubble, *arguments) as server:
        assert np.allclose(np.load(io.BytesIO(server.client.fetch("/api/map.npy"))), saved, rtol=1e-4)
        Feed(server.url).take()
        assert np.allclose(np.load(io.BytesIO(server.client.fetch("/api/map.npy"))), saved, rtol=1e-4)


@pytest.mark.parametrize(
    ("snapshot", "family", "layers"),
    [
        ("tipsy/tiny/tiny.000640", "all", "gas,star"),  # A zoom run.
        ("gadget/galaxy/galaxy_bigendian.dat", "star", "off"),  # It has no gas.
        ("gadget/multifile/test_g2_snap.0", "all", "off"),  # A uniform box.
    ],
)
def test_real_snapshots(hubble, real_data, snapshot, family, layers):
    values = values_in_a_page(hubble, real_data / snapshot, "--size", "40x30")
    assert (values["family"], values["layers"]) == (family, layers)
