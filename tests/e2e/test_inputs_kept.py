"""No output replaces an input of the same run, and an interrupt leaves no hidden file."""

import contextlib
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from planted import cloud, write_dark

POSITION = cloud(100)[0]
VIEW = ["--mode", "los", "--center", "0,0,0", "--width", 2, "--size", "16x16"]
ARRAY = "100\n" + "1\n" * 100
# The flags that read each file, and what it holds.
INPUTS = {
    "run.1": ([], None),
    "run.1.iord": ([], None),
    "run.param": ([], "dKpcUnit = 1\ndMsolUnit = 1\n"),
    "hubble.conf": ([], "sobel\n"),
    "own.conf": (["--config", "own.conf"], "sobel\n"),
    "script": (["--script", "script"], "zoom 2\n"),
    "balls": (["--spheres", "balls"], "0 0 0 0.1\n"),
    "ids": (["--mark-ids", "ids"], "1\n2\n"),
    "units": (["--param", "units"], "dKpcUnit = 2\ndMsolUnit = 1\n"),
    "rho": (["--density", "rho"], ARRAY),
    "sizes": (["--hsm", "sizes"], ARRAY),
}
# The flags that write each file.
OUTPUTS = {
    "out.npy": ["-o", "out.npy"],
    "out02.png": ["--turntable", 3, "-o", "./out%02d.png"],
    "out.mp4": ["--turntable", 3, "-o", "out.mp4"],
    "out.partial.mp4": ["--turntable", 3, "--resume", "-o", "out.mp4"],
    "out.mp4.parts/job": ["--turntable", 3, "-o", "out.mp4"],
    "out.pot": ["--write", "out.pot"],
    "out.pot.param": ["--write", "out.pot"],
    "out.csv": ["--save-profile", "out.csv"],
    "out.txt": ["--record", "out.txt"],
}


@pytest.fixture
def run(tmp_path):
    for step in range(2):
        write_dark(tmp_path / f"run.{step}", POSITION, time=step, ids=range(100))
    for name, (_, text) in INPUTS.items():
        if text:
            (tmp_path / name).write_text(text)
    return ["run.0", "run.1", *VIEW]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("output", OUTPUTS)
def test_no_output_replaces_any_input_through_a_link(hubble, run, tmp_path, output):
    if "out.mp4" in OUTPUTS[output] and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    link = tmp_path / output
    link.parent.mkdir(exist_ok=True)
    for name, (flags, _) in INPUTS.items():
        link.symlink_to(tmp_path / name)
        before = contents(tmp_path)
        assert "choose another name" in hubble(*run, *flags, *OUTPUTS[output], status=2).stderr, name
        assert contents(tmp_path) == before
        link.unlink()
    link.write_bytes((tmp_path / "run.0").read_bytes() if output == "out.pot" else b"")
    hubble(*run, *OUTPUTS[output])


def test_a_list_is_kept_from_a_command_before_the_one_that_reads_it(hubble, run, tmp_path):
    (tmp_path / "list.csv").write_text("1\n2\n")
    said = hubble(*run, "--script", "-", stdin="save-profile ./list.csv\nmark-ids list.csv", status=2).stderr
    assert "line 1" in said and "is read by this run" in said
    assert (tmp_path / "list.csv").read_text() == "1\n2\n"


def test_a_script_on_standard_input_is_not_recorded_over(hubble, run, tmp_path):
    with (tmp_path / "script").open() as script:
        assert hubble.start(*run, "--script", "-", "--record", "script", stdin=script).wait() == 2
    assert (tmp_path / "script").read_text() == INPUTS["script"][1]


def test_the_record_and_a_result_need_names_of_their_own(hubble, run):
    assert "is also the record" in hubble(*run, "--record", "same.png", "-o", "./same.png", status=2).stderr


def test_a_font_is_not_recorded_over(hubble, run, tmp_path):
    (tmp_path / "font.ttf").write_text("glyphs")
    hubble.environment["HUBBLE_FONT"] = "font.ttf"
    hubble(*run, "--record", "font.ttf", "-o", "a.png", status=2)
    assert (tmp_path / "font.ttf").read_text() == "glyphs"


def test_a_script_that_fails_leaves_the_record_of_what_it_did(hubble, run, tmp_path):
    hubble(*run, "--script", "-", "--record", "record", stdin="measure 1\nsave a.png\ncenter id:777", status=2)
    assert "measure 1\nsave a.png\ncenter id:777\n" in (tmp_path / "record").read_text()


def test_a_picture_whose_view_is_taken_is_kept(hubble, run, tmp_path):
    hubble(*run, "-o", "run.png")
    before = (tmp_path / "run.png").read_bytes()
    hubble("run.0", "--view-from", "run.png", "--record", "run.png", status=2)
    hubble("run.0", "--view-from", "run.png", "--zoom", 2, "-o", "run.png", status=2)
    assert (tmp_path / "run.png").read_bytes() == before


def test_a_script_that_returns_to_its_own_picture_can_run_again(hubble, run):
    for _ in range(2):
        hubble(*run, "--script", "-", stdin="save a.png\nzoom 2\nview-from a.png\nsave b.png")


def test_a_glob_may_name_earlier_results(hubble, run):
    results = ["-o", "run.0.npy", "--save-profile", "run.0.csv"]
    hubble(*run, *results)
    hubble(*run, "run.0.npy", "run.0.csv", *results)


def write_big(hubble):
    return write_dark(hubble.folder / "big.pot", np.random.default_rng(1).random((1_000_000, 3), "f4"))


def interrupt(process, folder, signals):
    """Sends the signals as soon as a hidden file has something in it."""
    while process.poll() is None:
        with contextlib.suppress(FileNotFoundError):
            if any(path.stat().st_size > 1000 for path in folder.glob(".*")):
                break
    for number in signals:
        process.send_signal(number)
    process.wait(60)


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGHUP], [signal.SIGTERM, signal.SIGINT]])
def test_an_interrupted_write_leaves_no_hidden_file(hubble, tmp_path, signals):
    interrupt(hubble.start(write_big(hubble), "--write", "copy.pot"), tmp_path, signals)
    assert not list(tmp_path.glob(".*"))


def test_an_interrupted_converter_leaves_no_hidden_file(hubble, tmp_path):
    (tmp_path / "sizes").write_text(ARRAY)
    with hubble.start("sizes", "-o", "out", program="HsmToEps", stdin=subprocess.PIPE) as process:
        while process.poll() is None and not list(tmp_path.glob(".*")):
            time.sleep(0.005)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert os.listdir(tmp_path) == ["sizes"]
