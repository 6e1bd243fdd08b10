"""Series, flights and movies."""

import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from planted import centroid, cloud, l1, point_map, write_dark

VIEW = ["--mode", "los", "--center", "0,0,0", "--width", 4, "--size", "64x48"]
START, MASS, _ = cloud(600)
SPEED = np.random.default_rng(5).normal([0.4, 0, 0], 0.1, START.shape)
PULL = np.array([0, -0.3, 0])
MARKED = np.arange(50)


def position_at(t):
    """Thrown stones: a cubic through two outputs follows them exactly."""
    return START + SPEED * t + PULL * t**2 / 2


@pytest.fixture
def series(tmp_path):
    """Three outputs, each in its own order, whose names are not in time order. As a glob gives them, with strays."""
    for name, t in [("run.08", 0), ("run.09", 1), ("run.010", 2)]:
        order = np.random.default_rng(t).permutation(len(START))
        write_dark(tmp_path / name, position_at(t)[order], MASS[order], (SPEED + PULL * t)[order], time=t, ids=order)
    (tmp_path / "run.0.log").write_text("Step 1 took 2 s\n")
    return sorted(path.name for path in tmp_path.glob("run.0*"))


def frames(folder, stem):
    return [np.asarray(Image.open(path)).astype(int) for path in sorted(folder.glob(f"{stem}[0-9]*.png"))]


def carried(folder, stem, option):
    """An option's value in each frame."""
    texts = ["\n".join(Image.open(path).text.values()) for path in sorted(folder.glob(f"{stem}[0-9]*.png"))]
    return [text.rsplit(f"\n{option} ", 1)[1].split()[0] for text in texts]


def count_frames(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0"]
    return int(subprocess.check_output([*command, path], text=True))


@pytest.mark.parametrize("ranks", [1, 3])
def test_particles_are_at_their_true_places_at_and_between_outputs(hubble, series, tmp_path, ranks):
    times = [0.25, 0.5, 1, 1.7, 2, 0]
    hubble(*series, *VIEW, "--script", "-", stdin="".join(f"time {t}\nsave {t}.npy\n" for t in times), ranks=ranks)
    for t in times:
        assert l1(np.load(tmp_path / f"{t}.npy"), point_map("los", position_at(t), MASS, 4, (64, 48))) < 1e-5


@pytest.mark.parametrize("ranks", [1, 3])
def test_follow_keeps_the_marked_particles_in_the_middle(hubble, series, tmp_path, ranks):
    (tmp_path / "ids").write_text("\n".join(map(str, MARKED)))
    script = "mark-ids ids\nmarks alone\nfollow\n" + "".join(f"at {t}\nsave {t}.npy\n" for t in [0, 0.5, 2])
    hubble(*series, *VIEW, "--script", "-", stdin=script, ranks=ranks)
    for t in [0, 0.5, 2]:
        marked = position_at(t)[MARKED]
        screen = marked - np.average(marked, axis=0, weights=MASS[MARKED])
        assert l1(np.load(tmp_path / f"{t}.npy"), point_map("los", screen, MASS[MARKED], 4, (64, 48))) < 1e-5


def test_a_film_follows_the_course_of_the_marks_and_not_their_jitter(hubble, tmp_path):
    def course(t):
        return np.transpose([0.3 * t, -0.01 * t**2, 0 * t])

    names = [f"run.{t}" for t in range(9)]
    for t, name in enumerate(names):
        jitter = [0, 0.1 * (-1) ** t, 0]
        write_dark(
            tmp_path / name, START[:20] - START[:20].mean(axis=0) + course(t) + jitter, 1, [0.3, -0.02 * t, 0], time=t
        )
    film = [*names, *VIEW, "--mark", 9, "--follow", "--substeps", 2]
    hubble(*film, "-o", "f%02d.png")
    centers = np.array([value.split(",") for value in carried(tmp_path, "f", "center")], float)
    # A parabola through five points keeps 13/35 of such a jitter, except at the ends.
    assert np.abs(centers - course(np.arange(17) / 2))[4:-4].max() == pytest.approx(0.1 * 13 / 35, rel=1e-3)
    hubble(*film, "--frames", "7:9", "-o", "part%02d.png")
    assert carried(tmp_path, "part", "center") == carried(tmp_path, "f", "center")[7:9]


def test_a_film_goes_on_where_the_marks_are_lost(hubble, tmp_path):
    for t in range(2):
        write_dark(tmp_path / f"run.{t}", START, time=t, ids=np.arange(len(START)) + 1000 * t)
    done = hubble("run.0", "run.1", *VIEW, "--mark", 1, "--follow", "--substeps", 2, "-o", "f%d.png")
    assert "none of the marked particles" in done.stderr
    assert len(frames(tmp_path, "f")) == 3


def test_a_film_in_two_halves_equals_the_whole(hubble, series, tmp_path):
    film = [*series, *VIEW, "--substeps", 4]
    hubble(*film, "-o", "whole%03d.png")
    hubble(*film, "--frames", "0:4", "-o", "half%03d.png")
    hubble(*film, "--frames", "4:", "-o", "half%03d.png")
    whole = frames(tmp_path, "whole")
    assert len(whole) == 9 and not np.array_equal(whole[0], whole[1])
    assert np.array_equal(whole, frames(tmp_path, "half"))


def test_a_turntable_turns_once_and_each_frame_carries_its_view(hubble, tmp_path):
    dot = write_dark(tmp_path / "dot.pot", [[1, 0, 0]], h=0.1)
    hubble(dot, *VIEW, "--mode", "project", "--bare", "--colormap", "grey", "--turntable", 6, "-o", "f%d.png")
    pictures = frames(tmp_path, "f")
    places = [centroid(picture[:, :, 0], 4)[0] for picture in pictures]
    assert places == pytest.approx(np.cos(np.radians(np.arange(0, 360, 60))), abs=0.01)
    hubble(dot, "--view-from", "f2.png", "-o", "again0.png")
    assert np.abs(frames(tmp_path, "again")[0] - pictures[2]).max() <= 1  # The film is dithered.


def test_the_range_is_fixed_and_holds_the_whole_film(hubble, tmp_path):
    outputs = [write_dark(tmp_path / f"{t}.pot", [[0, 0, 0]], 10.0**t, h=0.4, time=t) for t in range(3)]
    hubble(*outputs, *VIEW, "--mode", "project", "--bare", "--colormap", "grey", "--substeps", 1, "-o", "f%d.png")
    pictures = [picture[:, :, 0] for picture in frames(tmp_path, "f")]
    peaks = [picture.max() for picture in pictures]
    assert peaks[0] > 0 and peaks[1] - peaks[0] > 20 and peaks[2] - peaks[1] > 20
    assert np.mean(pictures[2] == 255) < 0.01


def test_a_flight_zooms_evenly_in_the_logarithm(hubble, tmp_path):
    script = "fps 2\nwidth 100\nkeyframe 0\nwidth 0.01\nkeyframe 2\nsave f%d.png"
    hubble("--particles", 1000, "--size", "16x16", "--script", "-", stdin=script)
    widths = [float(width) for width in carried(tmp_path, "f", "width")]
    assert widths == pytest.approx([100, 10, 1, 0.1, 0.01])


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
def test_ffprobe_counts_the_frames_asked_for(hubble, series, tmp_path):
    hubble(*series, *VIEW, "--size", "65x33", "--duration", 1.3, "--fps", 10, "-o", "series.mp4", ranks=3)
    assert count_frames(tmp_path / "series.mp4") == 13
    hubble("--particles", 1000, "--size", "32x32", "--turntable", 12, "--frames", "3:99", "-o", "turn.mp4")
    assert count_frames(tmp_path / "turn.mp4") == 9


def test_an_interrupted_film_keeps_its_frames_and_resumes(hubble, tmp_path):
    film = ["--particles", 1000, "--size", "32x32", "--turntable", 100_000, "-o", "f%06d.png"]
    with hubble.start(*film, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "f000002.png").exists():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert "--resume" in process.stderr.read()
    assert process.returncode == 1
    kept = len(frames(tmp_path, "f"))
    first = (tmp_path / "f000000.png").stat()
    assert f"resuming after {kept} " in hubble(*film, "--resume", "--frames", f"0:{kept + 2}").stderr
    assert len(frames(tmp_path, "f")) == kept + 2
    assert (tmp_path / "f000000.png").stat().st_mtime_ns == first.st_mtime_ns
    assert "resuming" not in hubble(*film, "--resume", "--frames", "0:2", "--width", 3).stderr


def test_the_sample_galaxy_makes_a_series(hubble):
    galaxy = ["--particles", 5000, "--family", "star", "--center", "0,0,0", "--width", 30, "--size", "32x32"]
    true = hubble.map(*galaxy, "--time", 0.0025)
    assert l1(hubble.map(*galaxy, "--outputs", 2, "--at", 0.5), true) < 0.1 * l1(hubble.map(*galaxy), true)
