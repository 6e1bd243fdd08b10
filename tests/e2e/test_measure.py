"""The measuring commands against NumPy, on a planted TIPSY file."""

import numpy as np
import pytest

CORNER = np.array([0.499, -0.499, 0.498])
AXIS = np.array([2, -1, 2]) / 3
GAS, DARK = 6000, 14000


def wrap(offsets):
    return offsets - np.floor(offsets + 0.5)


class Planted:
    """A turning gas disc in a dark halo across the corner of the unit box, on a thin background."""

    def __init__(self, path, seed=1):
        random = np.random.default_rng(seed)
        count = GAS + DARK
        directions = random.normal(size=(count, 3))
        directions[:GAS] -= 0.95 * np.outer(directions[:GAS] @ AXIS, AXIS)
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        positions = CORNER + directions * random.exponential(0.01, size=(count, 1))
        positions[-5000:] = random.uniform(size=(5000, 3))
        velocities = 5 + np.cross(AXIS, directions) + random.normal(scale=0.1, size=(count, 3))
        columns = np.column_stack([random.uniform(1, 2, count), wrap(positions), velocities]).astype(">f4")
        with open(path, "wb") as file:
            file.write(np.array([seed], ">f8").tobytes() + np.array([count, 3, GAS, DARK, 0, 0], ">i4").tobytes())
            file.write(np.hstack([columns[:GAS], random.uniform(1, 9, (GAS, 5))]).astype(">f4").tobytes())
            file.write(np.hstack([columns[GAS:], np.ones((DARK, 2))]).astype(">f4").tobytes())
        self.ids = 10**12 + random.permutation(count)
        np.savetxt(f"{path}.iord", [count, *self.ids], fmt="%d")
        self.mass, self.position, self.velocity = np.split(columns.astype(float), [1, 4], axis=1)
        self.mass = self.mass[:, 0]
        self.offset = wrap(self.position - CORNER)
        self.radius = np.linalg.norm(self.offset, axis=1)


def point(values):
    return ",".join(map(str, values))


def results(text):
    """Each line's name, with its first word."""
    return {name: value.split()[0] for name, value in (line.split(": ") for line in text.splitlines())}


def numbers(word):
    return np.array(word.split(","), dtype=float)


VIEW = ["--period", 1, "--center", point(CORNER), "--width", 0.1, "--size", "51x41", "--mode", "los"]


@pytest.mark.parametrize("ranks", [1, 3])
def test_sums_and_profile_match_numpy(hubble, tmp_path, ranks):
    planted = Planted(tmp_path / "snap")
    script = "measure 0.03\nshells 5,0.01,linear\nprofile 0.05\nsave-profile p.csv\n"
    printed, _, table = hubble("snap", *VIEW, "--script", "-", stdin=script, ranks=ranks).stdout.partition("r,r_inner")
    sums, inside = results(printed), planted.radius < 0.03
    assert int(sums["particles"]) == inside.sum()
    assert int(sums["gas particles"]) == inside[:GAS].sum()
    assert float(sums["dark mass"]) == pytest.approx(planted.mass[GAS:][inside[GAS:]].sum(), rel=1e-7)
    mean = np.average(np.hstack([planted.offset, planted.velocity]), axis=0, weights=planted.mass * inside)
    assert wrap(numbers(sums["center of mass"]) - CORNER) == pytest.approx(mean[:3], abs=1e-10)
    assert numbers(sums["mean velocity"]) == pytest.approx(mean[3:], rel=1e-7)

    assert (tmp_path / "p.csv").read_text() == "r,r_inner" + table
    profile = np.genfromtxt(tmp_path / "p.csv", delimiter=",", names=True)
    edges = np.linspace(0, 0.05, 6)
    masses = np.histogram(planted.radius, edges, weights=planted.mass)[0]
    assert profile["r_outer"] == pytest.approx(edges[1:])
    assert profile["enclosed_mass"] == pytest.approx(masses.cumsum(), rel=1e-9)
    assert profile["density"] == pytest.approx(masses / np.diff(4 * np.pi / 3 * edges**3), rel=1e-9)


@pytest.mark.parametrize("ranks", [1, 3])
def test_shrink_face_on_and_a_double_click(hubble, tmp_path, ranks):
    Planted(tmp_path / "snap")
    script = "center shrink\nface-on\nvalue 25,20\nvalue 35,20\nvalue 25,30\ncenter 0.479,-0.489,0.3\nlook z\n"
    script += "center-at 35.7,15.4\nvalue"
    printed = hubble("snap", *VIEW, "--script", "-", stdin=script, ranks=ranks).stdout
    center, right, up, clicked = (numbers(line.split()[1]) for line in printed.splitlines() if "position" in line)
    assert np.linalg.norm(wrap(center - CORNER)) < 1e-4
    toward_viewer = np.cross(right - center, up - center)
    assert np.degrees(np.arccos(toward_viewer @ AXIS / np.linalg.norm(toward_viewer))) < 1
    assert np.linalg.norm(wrap(clicked - CORNER)) < 0.1 / 51  # A pixel.


@pytest.mark.parametrize("ranks", [1, 3])
def test_value_and_pick_agree_with_the_map(hubble, tmp_path, ranks):
    planted = Planted(tmp_path / "snap")
    view = [*VIEW[:-1], "max", "--family", "gas", "--rotate", "x,30"]
    done = hubble("snap", *view, "--value", "27,19", "--pick", "27,19", "-o", "map.npy", ranks=ranks)
    values = [line for line in done.stdout.splitlines() if line.startswith(("gas density", "density"))]
    shown = np.load(tmp_path / "map.npy")[19, 27]
    assert [np.float32(line.split(": ")[1].split()[0]) for line in values] == [shown, shown]
    picked = results(done.stdout)
    index = planted.ids.tolist().index(int(picked["id"]))
    assert numbers(picked["position"]) == pytest.approx(planted.position[index], rel=1e-12)
    assert results(hubble("snap", "--pick", f"id:{planted.ids[-1]}", ranks=ranks).stdout)["family"] == "dark"


@pytest.mark.parametrize("ranks", [1, 3])
def test_pick_leaves_out_a_damaged_array_and_says_so(hubble, tmp_path, ranks):
    count = 5000
    records = [[1, k, 0, 0, 0, 0, 0, 1, 0] for k in range(count)]
    header = np.array([0], ">f8").tobytes() + np.array([count, 3, 0, count, 0, 0], ">i4").tobytes()
    (tmp_path / "snap").write_bytes(header + np.array(records, ">f4").tobytes())
    (tmp_path / "snap.whole").write_text(f"{count}\n" + "2.5\n" * count)
    (tmp_path / "snap.torn").write_text(f"{count}\n" + "2.5\n" * 4321 + "2.x\n" + "2.5\n" * (count - 4322))
    done = hubble("snap", "--pick", "id:4321", ranks=ranks)
    picked = results(done.stdout)
    assert (picked["position"], picked["whole"]) == ("4321,0,0", "2.5")
    assert "torn" not in picked
    assert "torn is left out" in done.stderr


@pytest.mark.parametrize("ranks", [1, 3])
def test_marks_keep_to_their_ids_in_the_next_output(hubble, tmp_path, ranks):
    first, second = Planted(tmp_path / "run.1", seed=1), Planted(tmp_path / "run.2", seed=2)
    np.savetxt(tmp_path / "ids.txt", first.ids[-100:])
    script = "mark 0.004\nmark-ids ids.txt\nmarks alone\nat 1\nmeasure 2\nwidth 2\nsave map.npy"
    sums = results(hubble("run.1", "run.2", *VIEW, "--script", "-", stdin=script, ranks=ranks).stdout)
    marked = np.isin(second.ids, [*first.ids[first.radius < 0.004], *first.ids[-100:]])
    assert int(sums["particles"]) == marked.sum() > 1000
    assert float(sums["mass"]) == pytest.approx(second.mass[marked].sum(), rel=1e-7)
    assert np.load(tmp_path / "map.npy").sum() * (2 / 51) ** 2 == pytest.approx(second.mass[marked].sum(), rel=1e-5)


@pytest.mark.parametrize("ranks", [1, 3])
def test_between_outputs_particles_are_picked_and_marked_where_they_are_drawn(hubble, tmp_path, ranks):
    # Particle k flies from (k, 0, 0) to (k, 4, 0). The first vanishes on the way, and the last appears.
    for time, ids in ((0, np.arange(5)), (1, np.arange(5, 0, -1))):
        records = [[1, k, 4 * time, 0, 0, 4, 0, 1, 0] for k in ids]
        header = np.array([time], ">f8").tobytes() + np.array([5, 3, 0, 5, 0, 0], ">i4").tobytes()
        (tmp_path / f"run.{time}").write_bytes(header + np.array(records, ">f4").tobytes())
        np.savetxt(tmp_path / f"run.{time}.iord", [5, *ids], fmt="%d")
    script = "at 0.5\ncenter id:2\npick\npick 80,50\nmark 4.5,2,0,0.6\nmarks alone\nat 1\nmeasure 100"
    flags = ["--mode", "los", "--width", 10, "--size", "100x100", "--script", "-"]
    lines = hubble("run.0", "run.1", *flags, stdin=script, ranks=ranks).stdout.splitlines()
    assert [line for line in lines if line.startswith(("id", "position", "particles", "center of"))] == [
        *("id: 2", "position: 2,2,0", "id: 5", "position: 5,2,0"),
        *("particles: 2", "center of mass: 4.5,4,0"),
    ]


def test_flags_centre_on_a_catalogue_position_and_on_listed_ids(hubble, tmp_path):
    planted = Planted(tmp_path / "snap")
    flags = ["snap", "--period", 1, "--measure", 0.01]
    rough = results(hubble(*flags, "--center", point(CORNER + 0.02), "--center", "shrink:0.06").stdout)
    assert np.linalg.norm(wrap(numbers(rough["center"]) - CORNER)) < 1e-4
    np.savetxt(tmp_path / "ids.txt", planted.ids[:50], fmt="%d")
    listed = results(hubble(*flags, "--center", "marks", "--mark-ids", "ids.txt").stdout)
    mean = np.average(planted.offset[:50], axis=0, weights=planted.mass[:50])
    assert wrap(numbers(listed["center"]) - CORNER) == pytest.approx(mean, abs=1e-10)


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--measure", "1,2"], 2, "X,Y,Z,R"),
        (["--measure", "-1"], 2, "above 0"),
        (["--value", "51,0"], 2, "outside the picture"),
        (["--pick", "id:7"], 2, "no particle with the id 7"),
        (["--mark", "0,0,0,1e-6"], 2, "larger radius"),
        (["--mark-ids", "absent.txt"], 1, "absent.txt"),
        (["--shells", "4,1", "--profile", "0.5"], 2, "innermost"),
        (["--save-profile", "snap"], 2, ".csv"),
    ],
)
def test_mistakes_are_named(hubble, tmp_path, flags, status, words):
    Planted(tmp_path / "snap")
    assert words in hubble("snap", *VIEW, *flags, status=status).stderr


@pytest.mark.parametrize("velocities", ["vx", "vx,vy", "vz"])
def test_a_table_with_only_some_velocities_is_measured_as_one_with_none(hubble, tmp_path, velocities):
    ones = ",1" * len(velocities.split(","))
    (tmp_path / "some.csv").write_text(f"x,y,z,mass,{velocities}\n0,0,0,2{ones}\n1,0,0,3{ones}\n")
    sums = results(hubble("some.csv", "--center", "0,0,0", "--measure", 5).stdout)
    assert float(sums["mass"]) == 5
    assert "mean velocity" not in sums
