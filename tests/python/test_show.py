"""show() outside a notebook: in this process, in a script and at a prompt. The browser is a mock that notes its URL."""

import contextlib
import gc
import io
import json
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from viewing import Client, Feed, child_environment, until

import hubble

GALAXY = 'hubble.open(sample="galaxy", particles=20000, size=(96, 64), mode="los")'


@pytest.fixture(autouse=True)
def opened(monkeypatch):
    urls = []
    monkeypatch.setattr("webbrowser.open", urls.append)
    yield urls
    until(lambda: not viewer_threads())


@pytest.fixture
def galaxy():
    return hubble.open(sample="galaxy", particles=20000, size=(96, 64))


def viewer_threads():
    return [thread for thread in threading.enumerate() if thread.name in ("hubble viewer", "hubble browser")]


def served_map(live):
    return np.load(io.BytesIO(Client(live.url).fetch("/api/map.npy")))


def test_it_starts_from_the_view_and_gives_back_where_the_mouse_left_it(galaxy, opened):
    disc = galaxy.view(family="gas", center="shrink", face_on=True, width=30)
    with disc.show(block=False) as live:
        assert until(lambda: opened) == [live.url] and live.url.startswith("http://127.0.0.1:")
        assert Client(live.url).open("/api/state", headers={"Authorization": ""}).status == 401
        np.testing.assert_allclose(served_map(live), disc.map().values, rtol=1e-5)
        start = live.view
        Client(live.url).fetch("/page-events", "turn 0.5 0.5 0.5 0.8\nzoom 0.5 0.5 2")
        turned = served_map(live)
    assert live.closed and "closed" in repr(live)
    assert float(live.view.option("width")) == 15 and float(start.option("width")) == 30
    assert live.view.option("quat") != start.option("quat") and "--quat" in live.view.command()
    np.testing.assert_allclose(live.view.map().values, turned, rtol=1e-5)
    with pytest.raises(ConnectionRefusedError):
        served_map(live)
    with pytest.raises(hubble.Error, match="closed"):
        live.set(width=3)


def test_options_are_set_together_or_not_at_all(galaxy):
    with galaxy.view(width=30).show(block=False) as live:
        live.set(family="gas", quantity="temperature", center="shrink")
        assert json.loads(Client(live.url).fetch("/api/state"))["map"]["name"].endswith("temperature")
        with pytest.raises(ValueError, match="absent"):
            live.set(width=5, quantity="absent")
        with pytest.raises((TypeError, ValueError), match="widht"):
            live.set(widht=5)
        assert float(live.view.option("width")) == 30


def test_maps_stay_right_while_two_viewers_of_the_same_particles_move(galaxy):
    views = [galaxy.view(mode="los", family="star"), galaxy.view(family="gas", time=50)]
    expected = [view.map(rotate="y,30").values for view in views]
    with views[0].show(block=False) as one, views[1].show(block=False) as other:
        for _ in range(5):
            for live, view, values in zip((one, other), views, expected, strict=True):
                Client(live.url).fetch("/page-events", "turn 0.5 0.5 0.6 0.5")
                np.testing.assert_allclose(view.map(rotate="y,30").values, values, rtol=1e-5)
        np.testing.assert_allclose(served_map(one), one.view.map().values, rtol=1e-5)


@pytest.mark.parametrize("first_id", [None, np.int64(-500), np.uint64(2**63 - 500)])
def test_marks_index_the_callers_arrays(first_id):
    generator = np.random.default_rng(2)
    position = generator.normal(size=(1000, 3))
    ids = np.arange(1000) if first_id is None else generator.permutation(1000).astype(first_id.dtype) + first_id
    with hubble.from_arrays(position, **({} if first_id is None else {"id": ids})).show(block=False) as live:
        assert len(live.marked) == len(live.marked_ids) == 0
        Client(live.url).fetch("/api/command", "mark 0.5,0,0,0.8")
    inside = np.flatnonzero(np.linalg.norm(position - (0.5, 0, 0), axis=1) < 0.8)
    assert live.marked.tolist() == inside.tolist()
    assert live.marked_ids.tolist() == sorted(ids[inside].tolist())


def test_a_field_that_the_page_names_is_read_then_and_brings_its_unit():
    units = pytest.importorskip("astropy.units")
    position, reads = np.random.default_rng(3).normal(size=(500, 3)), []

    def drift():
        reads.append(1)
        return np.full(500, 7000) * units.m / units.s

    snap = hubble.from_arrays(position, drift=drift, length_unit="kpc", mass_unit="Msun", velocity_unit="km/s")
    with snap.show(block=False, mode="los", size=(32, 32)) as live:
        assert reads == []
        Client(live.url).fetch("/page-events", "run quantity drift")
        assert np.nanmax(served_map(live)) == pytest.approx(7000)
    assert reads == [1] and units.Unit(live.view.map().unit) == units.m / units.s


def test_a_viewer_that_nobody_holds_ends_with_its_page(galaxy):
    unvisited = galaxy.show(block=False).url
    live = galaxy.show(block=False)
    page = Feed(live.url)
    page.settle()
    del live
    gc.collect()
    until(lambda: len(viewer_threads()) == 1)
    with pytest.raises(ConnectionRefusedError):
        Client(unvisited).fetch("/api/state")
    page.send("zoom 0.5 0.5 2")
    page.take_frame()
    page.send(f"leave {page.id}")
    until(lambda: page.take(acknowledge=False)[0].get("closed"))


def test_what_cannot_be_shown_raises_and_leaves_nothing_running(galaxy):
    with pytest.raises(ValueError, match="port"):
        galaxy.show(port=70000)
    with pytest.raises(ValueError, match="height"):
        galaxy.show(height=10)
    broken = hubble.from_arrays(np.eye(3), tag=lambda: 1 / 0, quantity="tag", mode="los")
    for block in (False, True):
        with pytest.raises(hubble.Error, match="ZeroDivisionError"):
            broken.show(block=block)
    with galaxy.show(block=False) as live, pytest.raises(hubble.Error, match="cannot listen"):
        galaxy.show(port=Client(live.url).connection.port)


def test_a_notebook_without_anywidget_is_told_what_to_install(galaxy, monkeypatch):
    monkeypatch.setattr("hubble._show.in_notebook", lambda: True)
    monkeypatch.setitem(sys.modules, "anywidget", None)
    monkeypatch.delitem(sys.modules, "hubble._widget", raising=False)
    with pytest.raises(ImportError, match="pip install anywidget"):
        galaxy.show()


def test_a_cell_cannot_wait_for_its_own_viewer(galaxy, monkeypatch):
    monkeypatch.setattr("hubble._show.in_notebook", lambda: True)
    with pytest.raises(ValueError, match="next cell"):
        galaxy.show(block=True)


@contextlib.contextmanager
def python(folder, *arguments):
    """Another Python, and a function that returns the URL with which it has started the browser."""
    browser, noted = folder / "browser", folder / "url"
    browser.write_text('#!/bin/sh\necho "$1" > url.part && mv url.part url\n')
    browser.chmod(0o700)
    with subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=child_environment(folder) | {"BROWSER": str(browser)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process, lambda: until(lambda: noted.exists() and noted.read_text().strip())
        finally:
            process.kill()


@pytest.mark.parametrize("ending", ["Ctrl-C", "closing the page"])
def test_a_script_waits_and_then_goes_on_with_the_view(tmp_path, ending):
    # A test runner may have started this with Ctrl-C ignored.
    script = "import hubble, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    script += f"live = {GALAXY}.show(); print(live.closed, live.view.option('width'))"
    with python(tmp_path, "-c", script) as (process, url):
        Client(url()).fetch("/api/command", "width 12")
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            page = Feed(url())
            page.settle()
            page.send(f"leave {page.id}")
        printed, said = process.communicate(timeout=120)
        assert (process.returncode, printed) == (0, "True 12\n")
        assert said == f"hubble: the viewer is at {url()}; close the page or press Ctrl-C to go on\n"


def test_a_prompt_comes_back_at_once_and_leaving_it_ends_the_viewer(tmp_path):
    with python(tmp_path, "-iuc", f"import hubble; live = {GALAXY}.show(); print('back')") as (process, url):
        assert process.stdout.readline() == "back\n"
        page = Feed(url())
        page.settle()
        said = process.communicate("", timeout=120)[1]
        assert process.returncode == 0 and "Traceback" not in said
        until(lambda: page.take(acknowledge=False)[0].get("closed"))
