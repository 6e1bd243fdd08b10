"""An atlas has its source's particles and their meaning, whatever the memory and the ranks that wrote it."""

import resource
import signal
import subprocess
import sys

import numpy as np
import pytest
from atlases import arrays_of, check_tree, h5py
from desktop import wait_for
from planted import l1, write_dark
from snapshot_writers import VIEW, info, need_hdf5, particles, put, tipsy
from unit_writers import hdf5

BOX = ("--sample", "box", "--particles")
TIGHT = ("--memory", "16MB")  # Buckets then have some ten thousand particles.


@pytest.fixture(autouse=True)
def _hdf5(hubble):
    need_hdf5(hubble)


def files_in(hubble):
    return sorted(path.name for path in hubble.folder.iterdir())


def clumps(count, seed=1):
    """In the periodic unit box, with a clump across its corner."""
    random = np.random.default_rng(seed)
    scale = random.choice([1e-3, 0.03, 1], count)[:, None]
    return (random.normal(0, 1, (count, 3)) * scale) % 1


def test_the_file_is_the_same_on_any_ranks_and_threads(hubble):
    for name, ranks, threads in (("a", 1, 1), ("b", 1, 3), ("c", 3, 1)):
        hubble(*BOX, 400_000, *TIGHT, "--threads", threads, "--write", f"{name}.hdf5", ranks=ranks)
    a, b, c = ((hubble.folder / f"{name}.hdf5").read_bytes() for name in "abc")
    assert a == b and a == c
    assert files_in(hubble) == ["a.hdf5", "b.hdf5", "c.hdf5"]
    check_tree(hubble.folder / "a.hdf5", 1)
    assert (arrays_of(hubble.folder / "a.hdf5", 1)["ParticleIDs"] == np.arange(400_000)).all()
    view = ("--center", "0,0,0", "--width", 1, "--rotate", "y,20", "--size", "64x64")
    for mode in (("--mode", "max"), ("--mode", "los", "--quantity", "speed")):
        assert l1(hubble.map("a.hdf5", *view, *mode), hubble.map(*BOX, 400_000, *view, *mode)) < 1e-5


@pytest.mark.parametrize("order", ["sorted", "heap", "plane"])
def test_any_order_and_shape(hubble, order):
    position = clumps(300_000)
    if order == "sorted":
        position = position[np.argsort(position[:, 0])]
    position[: 280_000 if order == "heap" else 0] = 0.25
    position[:, 2] *= order != "plane"
    mass = np.random.default_rng(3).choice([0, 1, 2, -0.5], len(position))
    write_dark(hubble.folder / "in.pot", position, mass, density=np.arange(len(position)))
    hubble("in.pot", *TIGHT, "--write", "out.hdf5")
    blocks = check_tree(hubble.folder / "out.hdf5", 1)
    assert blocks["count"].max() <= 8192
    arrays = arrays_of(hubble.folder / "out.hdf5", 1)
    assert (arrays["Coordinates"] == position.astype("f4")).all() and (arrays["Masses"] == mass).all()
    assert (arrays["Density"] == np.arange(len(position))).all()


def true_smoothing(position, mass, neighbors, period, symmetric):
    from scipy.spatial import cKDTree

    distance, index = cKDTree(position, boxsize=period or None).query(position, neighbors)
    h = distance[:, -1:] / 2
    q = distance / h
    kernel = (np.maximum(2 - q, 0) ** 3 - 4 * np.maximum(1 - q, 0) ** 3) / (4 * np.pi * h**3)
    density = (kernel * mass[index]).sum(axis=1)
    if symmetric:
        density = (density + np.bincount(index.ravel(), (kernel * mass[:, None]).ravel(), len(mass))) / 2
    return h[:, 0], density


@pytest.mark.parametrize(("period", "estimator", "ranks"), [(1, "gather", 3), (0, "gather", 1), (1, "symmetric", 3)])
def test_the_search_is_exact_across_buckets_and_types(hubble, period, estimator, ranks):
    """The few particles of types 2 and 3 have all their neighbours elsewhere, more than are held at one time."""
    counts = {1: 120_000, 2: 9_000, 3: 5}
    position = clumps(sum(counts.values()))
    mass = np.random.default_rng(4).uniform(1, 2, len(position))
    rows = dict(zip(counts, np.split(np.arange(len(position)), np.cumsum(list(counts.values()))[:-1]), strict=True))
    header = {"Time": 0.5, "Redshift": 1.0, "Omega0": 0.3, "BoxSize": period}
    arrays = {k: {"Coordinates": position[own], "Masses": mass[own], "ParticleIDs": own} for k, own in rows.items()}
    source = hdf5(hubble, {"Header": header}, arrays)
    hubble(source, *TIGHT, "--neighbors", 12, "--estimator", estimator, "--write", "out.hdf5", ranks=ranks)
    h, density = true_smoothing(position, mass, 12, period, estimator == "symmetric")
    for group, own in rows.items():
        found = arrays_of(hubble.folder / "out.hdf5", group)
        assert (found["Coordinates"] == position[own]).all()
        np.testing.assert_allclose(found["SmoothingLength"], 2 * h[own], rtol=1e-6)
        np.testing.assert_allclose(found["Density"], density[own], rtol=1e-5)


def test_a_heap_gets_the_largest_density(hubble):
    position = clumps(120_000)
    position[:110_000] = 0.5
    write_dark(hubble.folder / "in.std", position)
    assert "110,000 dark particles lie in heaps" in hubble("in.std", *TIGHT, "--write", "out.hdf5").stderr
    found = arrays_of(hubble.folder / "out.hdf5", 1)
    assert (found["SmoothingLength"][:110_000] == 0).all() and (found["SmoothingLength"][110_000:] > 0).all()
    assert (found["Density"][:110_000] == found["Density"][110_000:].max()).all()


@pytest.mark.parametrize(("length", "mass"), [(1e25, 1e45), (1e-50, 1e-60), (1e60, 1e250)])
def test_numbers_beyond_floats(hubble, length, mass):
    position, masses = clumps(20_000), np.random.default_rng(5).uniform(1, 2, 20_000)
    arrays = {"Coordinates": position * length, "Masses": masses * mass, "ParticleIDs": np.arange(20_000)}
    hubble(hdf5(hubble, {"Header": {"Time": 0.0}}, {1: arrays}), "--write", "out.hdf5")
    check_tree(hubble.folder / "out.hdf5", 1)
    found, (h, density) = arrays_of(hubble.folder / "out.hdf5", 1), true_smoothing(position, masses, 32, 0, False)
    assert (found["Coordinates"] == position * length).all() and (found["Masses"] == masses * mass).all()
    np.testing.assert_allclose(found["SmoothingLength"].astype(float) / length, 2 * h, rtol=1e-6)
    np.testing.assert_allclose(found["Density"].astype(float) / (mass / length**3), density, rtol=1e-5)


@pytest.mark.parametrize("odd", [np.uint64(2**64 - 1), np.int64(-(2**63)), np.int64(2**53 + 1), np.int64(-1)])
def test_one_value_that_no_sample_shows_keeps_its_bits(hubble, odd):
    count = 30_000
    ids, halo, fraction = np.arange(count, dtype=odd.dtype), np.ones(count, odd.dtype), np.ones(count)
    ids[12_345], halo[23_456], fraction[3_456] = odd, odd, 1 + 2**-40
    support = np.ones(count, "f4")
    arrays = {"ParticleIDs": ids, "Halo": halo, "Fraction": fraction, "Density": support, "SmoothingLength": support}
    hubble(hdf5(hubble, {"Header": {"Time": 0.0}}, {0: arrays}, count=count), "--write", "out.hdf5")
    found, order = arrays_of(hubble.folder / "out.hdf5", 0), np.argsort(ids)
    for name in ("ParticleIDs", "Halo", "Fraction"):
        assert found[name].tolist() == arrays[name][order].tolist()
    assert f"id: {odd}\n" in hubble("out.hdf5", "--pick", f"id:{odd}").stdout


def test_black_holes_wind_and_unusable_particles(hubble):
    families = particles()
    families["star"]["tform"][:7] *= -1
    families["dark"]["pos"][3, 1] = np.nan
    families["gas"]["temp"][5] = np.nan
    source = put(hubble, "in.std", tipsy(families))
    assert "left out 1 particle" in hubble(source, "--write", "out.hdf5").stderr
    counts = {name: family["count"] for name, family in info(hubble, "out.hdf5")["families"].items()}
    assert counts == {"gas": 300, "dark": 499, "star": 193, "bh": 7}
    assert (arrays_of(hubble.folder / "out.hdf5", 5)["SmoothingLength"] == 0).all()
    for shown in (("--family", "bh,star"), ("--family", "gas", "--quantity", "temperature")):
        view = (*VIEW, "--mode", "project", *shown)
        assert l1(*(np.nan_to_num(hubble.map(path, *view)) for path in ("out.hdf5", source))) < 1e-5

    born = np.array([-1.0, 0.1, 0.2] * 20)
    windy = hdf5(hubble, {"Header": {"Time": 0.5}}, {4: {"GFM_StellarFormationTime": born}}, count=60)
    hubble(windy, "--write", "wind.hdf5")
    about = info(hubble, "wind.hdf5")
    assert {name: family["count"] for name, family in about["families"].items()} == {"gas": 20, "star": 40}
    assert about["types"] == info(hubble, windy)["types"]


def test_keep_and_region(hubble):
    source = put(hubble, "in.std", tipsy(particles()))
    always = {"Coordinates", "Masses", "SmoothingLength", "Density", "ParticleIDs"}
    for keep, more in (("none", set()), ("temperature,vlos", {"Temperature", "Velocities"}), ("vx", {"vx"})):
        hubble(source, "--keep", keep, "--write", "out.hdf5")
        assert set(arrays_of(hubble.folder / "out.hdf5", 0)) == always | more
    assert "temperature" in hubble(source, "--keep", "temperatur", "--write", "no.hdf5", status=2).stderr

    hubble(source, "--region", "0,0,0,0.2", "--write", "out.hdf5")
    inside = np.linalg.norm(particles()["dark"]["pos"], axis=1) <= 0.2
    assert (arrays_of(hubble.folder / "out.hdf5", 1)["ParticleIDs"] == 300 + np.flatnonzero(inside)).all()
    assert "no particles in the region" in hubble(source, "--region", "9,9,9,1", "--write", "no.hdf5", status=2).stderr
    assert files_in(hubble) == ["in.std", "out.hdf5"]


def test_ids_that_are_only_places_match_no_other_count(hubble):
    for k, count in enumerate((400, 300)):
        write_dark(hubble.folder / f"in{k}.pot", clumps(count, seed=k), time=k)
        hubble(f"in{k}.pot", "--write", f"out{k}.hdf5")
    view = ("--center", "0.5,0.5,0.5", "--width", 2, "--size", "32x32", "--mode", "los", "--time", 0.5)
    assert l1(hubble.map("out0.hdf5", "out1.hdf5", *view), hubble.map("in0.pot", "in1.pot", *view)) < 1e-5


@pytest.mark.parametrize("ranks", [1, 3])
def test_an_overview_keeps_the_mass_and_says_what_it_is(hubble, ranks):
    hubble(*BOX, 400_000, "--write", "whole.hdf5")
    hubble("whole.hdf5", "--detail", 60_000, "--write", "a.hdf5", ranks=ranks)
    hubble(*BOX, 400_000, "--detail", 60_000, "--write", "b.hdf5", ranks=ranks)
    assert (hubble.folder / "a.hdf5").read_bytes() == (hubble.folder / "b.hdf5").read_bytes()
    assert files_in(hubble) == ["a.hdf5", "b.hdf5", "whole.hdf5"]
    check_tree(hubble.folder / "a.hdf5", 1)
    about = info(hubble, "a.hdf5")
    assert 45_000 < about["particles"] <= 60_000
    assert about["families"]["dark"]["mass"] == pytest.approx(1, rel=1e-6)
    view = ("--center", "0,0,0", "--width", 1, "--size", "48x48", "--mode", "project")
    assert l1(hubble.map("a.hdf5", *view), hubble.map("whole.hdf5", *view)) < 0.05
    assert "stand for 400,000, so nothing in it is exact" in hubble("a.hdf5", *view, "-o", "a.fits").stderr
    assert pytest.importorskip("astropy.io.fits").getheader(hubble.folder / "a.fits")["EXACT"] is False


@pytest.mark.usefixtures("true_memory")
def test_it_stays_within_its_memory(hubble):
    def peak(count):
        script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        script += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        command = hubble.command(*BOX, count, "--memory", "30MB", "--threads", 4, "--write", "out.hdf5")
        return 1024 * int(subprocess.check_output([sys.executable, "-c", script, *command], cwd=hubble.folder))

    assert peak(3_000_000) - peak(100) < 30e6  # The particles alone take 108 MB.


@pytest.mark.parametrize("ranks", [1, 3])
def test_an_interrupt_leaves_the_old_file_and_no_other(hubble, ranks):
    hubble(*BOX, 1000, "--write", "out.hdf5")
    old = (hubble.folder / "out.hdf5").read_bytes()
    with hubble.start(*BOX, 6_000_000, "--write", "out.hdf5", ranks=ranks, stderr=subprocess.DEVNULL) as run:
        wait_for(lambda: any(path.stat().st_size > 1e8 for path in hubble.folder.glob(".hubble-*")), "the draft")
        run.send_signal(signal.SIGINT)
    assert run.returncode != 0
    assert files_in(hubble) == ["out.hdf5"] and (hubble.folder / "out.hdf5").read_bytes() == old


def test_too_little_room_or_memory_is_told_at_once(hubble):
    assert "but its disk has" in hubble(*BOX, 10**14, "--write", "out.hdf5", status=1).stderr
    assert "raise --memory" in hubble(*BOX, 10**9, *TIGHT, "--region", "0,0,0,1", "--write", "o.hdf5", status=2).stderr

    def limit():
        resource.setrlimit(
            resource.RLIMIT_FSIZE, (5_500_000, 5_500_000)
        )  # Only the survey shows that it is too little.

    with hubble.start(*BOX, 100_000, "--write", "out.hdf5", preexec_fn=limit, stderr=subprocess.PIPE) as run:
        assert "files are limited to 5.5 MB" in run.stderr.read()
    assert run.returncode == 1 and files_in(hubble) == []


def test_it_replaces_neither_an_input_nor_a_foreign_file(hubble):
    hubble(*BOX, 1000, "--write", "in.hdf5")
    (hubble.folder / "link.hdf5").symlink_to("in.hdf5")
    with h5py.File(hubble.folder / "notes.hdf5", "w") as file:
        file["results"] = [1, 2, 3]
    before = {name: (hubble.folder / name).read_bytes() for name in files_in(hubble)}
    for target, reason in (("in.hdf5", "is read by"), ("link.hdf5", "is read by"), ("notes.hdf5", "is no snapshot")):
        assert reason in hubble("in.hdf5", "--write", target, status=2).stderr
    assert before == {name: (hubble.folder / name).read_bytes() for name in files_in(hubble)}


def set_version(file):
    file["Atlas"].attrs["Version"] = 2


def change_root(file):
    root = file["Atlas/Type1/Blocks"][-1]
    root["high"] += 1
    file["Atlas/Type1/Blocks"][-1] = root


def shorten(file):
    values = file["PartType1/Density"][:-1]
    del file["PartType1/Density"]
    file["PartType1/Density"] = values


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (set_version, "use a newer Hubble"),
        (change_root, "Blocks is damaged"),
        (shorten, "Density does not have 1,000 rows"),
        (lambda file: file.pop("Atlas/Type1/Merged/Masses"), "Merged/Masses is missing"),
        (lambda file: file["Atlas"].attrs.pop("Period"), "Period of /Atlas is missing"),
    ],
)
def test_a_damaged_or_newer_atlas_is_refused(hubble, damage, message):
    hubble(*BOX, 1000, "--write", "out.hdf5")
    with h5py.File(hubble.folder / "out.hdf5", "r+") as file:
        damage(file)
    assert message in hubble("out.hdf5", "-o", "a.png", status=1).stderr


def test_an_atlas_that_is_cut_short_is_refused_with_the_reason(hubble):
    hubble(*BOX, 1000, "--write", "out.hdf5")
    put(hubble, "short.hdf5", (hubble.folder / "out.hdf5").read_bytes()[:-5000])
    assert "cannot open it (truncated file)" in hubble("short.hdf5", "-o", "a.png", status=1).stderr


def test_a_time_between_two_outputs_is_not_written_in_silence(hubble):
    series = [put(hubble, f"run.0000{k}", tipsy(particles(seed=k), time=k)) for k in (1, 2)]
    assert "give --at 0 or --at 1" in hubble(*series, "--at", 0.5, "--write", "out.hdf5", status=2).stderr
    assert files_in(hubble) == ["run.00001", "run.00002"]
    assert "gets output 0" in hubble(*series, "--at", 0.5, "--write", "out.pot").stderr
    assert "gets output" not in hubble(*series, "--at", 1, "--write", "out.pot", "--write", "out.hdf5").stderr
    assert info(hubble, "out.hdf5")["time"] == 2


MAP = ("--mode", "project", "--size", 32, "--width", 2, "--center", "0,0,0", "-o", "a.npy")


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("PartType1/Coordinates", MAP),
        ("PartType1/SmoothingLength", MAP),
        ("PartType1/Velocities", ("--quantity", "vx", *MAP)),
        ("PartType1/Velocities", ("--center", "0,0,0", "--measure", 1)),
        ("PartType1/Velocities", ("--write", "copy.pot")),
        ("PartType1/ParticleIDs", ("--write", "copy.hdf5")),
        ("Atlas/Type1/Merged/Velocities", ("--quantity", "vx", "--detail", 10000, *MAP)),
        ("Atlas/Type1/Merged/Velocities", ("--detail", 10000, "--write", "overview.hdf5")),
        ("Atlas/Type1/Densest/Density", ("--detail", 10000, *MAP[2:], "--mode", "max")),
    ],
)
def test_damaged_values_are_reported_by_whatever_reads_them(hubble, name, work):
    hubble(put(hubble, "in.std", tipsy(particles(gas=0, dark=40000, star=0))), "--write", "out.hdf5")
    hubble("out.hdf5", *work)
    with h5py.File(hubble.folder / "out.hdf5", "r+") as file:
        values = file[name][:]
        # The last bit of one particle, or of all merged ones, since only some of those are read.
        values.view(f"u{values.itemsize}")[-1 if name.startswith("PartType") else ...] ^= 1
        file[name][:] = values
    assert f"/{name} fails its checksum" in hubble("out.hdf5", *work, status=1).stderr
