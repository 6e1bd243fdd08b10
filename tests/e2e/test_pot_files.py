"""--write, HsmToEps and EpsToPot."""

import gzip
import subprocess

import numpy as np
import pytest
import snapshot_writers as write
from scipy.spatial import cKDTree
from snapshot_writers import FAMILIES, VIEW, info, joined, put, read_tipsy

SET = write.particles(900, 1500, 600)
H, DENSITY = np.random.default_rng(2).uniform(0.01, 0.1, (2, 3000)).astype("f4")
LAYOUTS = [{}, {"order": "<", "header": 28}, {"order": "<"}, {"pos": "f8"}, {"order": "<", "pos": "f8", "vel": "f8"}]


def brute_force(position, mass):
    distance, nearest = cKDTree(position).query(position, 32)
    h = distance[:, -1] / 2
    q = distance / h[:, None]
    return h, (mass[nearest] * (np.maximum(2 - q, 0) ** 3 - 4 * np.maximum(1 - q, 0) ** 3)).sum(1) / (4 * np.pi * h**3)


def with_values(families, h, density):
    """The particles as a .pot has them."""
    ends = np.cumsum(write.counts(families))[:-1]
    columns = zip(FAMILIES, np.split(h, ends), np.split(density, ends), strict=True)
    return {name: families[name] | {"h": own_h, "eps": own_h, "phi": phi} for name, own_h, phi in columns}


def written(hubble, name="out.pot"):
    return (hubble.folder / name).read_bytes()


@pytest.mark.parametrize(("layout", "ranks"), [(LAYOUTS[0], 3), (LAYOUTS[1], 1), (LAYOUTS[4], 1)])
def test_write_changes_only_h_and_density(hubble, layout, ranks):
    mixed = write.particles(900, 1500, 600)
    mixed["star"]["tform"][::7] = -1
    mixed["dark"]["pos"][5] = np.nan
    hubble(put(hubble, "snap", write.tipsy(mixed, pad=77, **layout)), "--write", "out.pot", ranks=ranks)
    found = read_tipsy(written(hubble), **layout)
    h = np.concatenate([found["gas"]["h"], found["dark"]["eps"], found["star"]["eps"]])
    assert written(hubble) == write.tipsy(with_values(mixed, h, joined(found, "phi")), pad=77, **layout)
    np.testing.assert_array_equal([found["gas"]["h"], found["gas"]["phi"]], [mixed["gas"]["h"], mixed["gas"]["rho"]])
    holes = mixed["star"]["tform"] < 0
    for name, chosen in [("dark", np.arange(1500) != 5), ("star", holes), ("star", ~holes)]:
        expected = brute_force(mixed[name]["pos"][chosen], mixed[name]["mass"][chosen])
        if chosen is holes:
            expected = np.zeros(holes.sum()), expected[1]  # Black holes are points.
        np.testing.assert_allclose([found[name]["eps"][chosen], found[name]["phi"][chosen]], expected, rtol=1e-4)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("options", [(), ("--resmooth",)])
def test_black_holes_among_stars_are_points_unless_they_are_given_a_size(hubble, options, ranks):
    mixed = write.particles(10, 10, 200)
    mixed["star"]["tform"][::7] = -1
    path = put(hubble, "snap", write.tipsy(mixed))
    view = (*VIEW, "--family", "bh")
    points = hubble.map(path, *view, "--mode", "los")
    assert points.sum() > 0
    np.testing.assert_allclose(
        hubble.map(path, *view, *options, "--mode", "project", ranks=ranks), points, atol=1e-4 * points.max()
    )
    sizes = put(hubble, "sizes", write.ascii_array(np.full(220, 0.1)))
    assert np.count_nonzero(hubble.map(path, *view, "--hsm", sizes, "--mode", "project")) > 4 * np.count_nonzero(points)


def test_write_converts_a_region_of_another_format(hubble):
    path = put(hubble, "snap", write.gadget(SET, types={"gas": 0, "dark": 1, "star": 5}))
    hubble(path, "--region", "0.1,0,0,0.3", "--write", "out.pot", ranks=3)
    found = read_tipsy(written(hubble))
    for name in FAMILIES:
        inside = np.linalg.norm(SET[name]["pos"] - [0.1, 0, 0], axis=1) <= 0.3
        for key in ("mass", "pos", "vel"):
            np.testing.assert_array_equal(found[name][key], SET[name][key][inside])
    assert list(info(hubble, "out.pot")["families"]) == ["gas", "dark", "bh"]
    view = (*VIEW, "--mode", "project")
    np.testing.assert_allclose(
        hubble.map("out.pot", *view), hubble.map(path, "--region", "0.1,0,0,0.3", *view), rtol=1e-3, atol=0.1
    )


def test_write_replaces_only_other_snapshots(hubble):
    path = put(hubble, "snap", write.tipsy(SET))
    (hubble.folder / "link.pot").symlink_to("snap")
    put(hubble, "snap.pot", write.ascii_array(DENSITY))
    put(hubble, "notes.pot", "Keep me")
    before = {file.name: file.read_bytes() for file in hubble.folder.iterdir()}
    for target in before:
        assert target in hubble(path, "--write", target, status=2).stderr
    assert {file.name: file.read_bytes() for file in hubble.folder.iterdir()} == before
    put(hubble, "out.pot", write.tipsy(write.particles(1, 1, 1)))
    hubble(path, "--write", "out.pot")
    assert info(hubble, "out.pot")["particles"] == 3000


def through_pipes(hubble, data, hsm="snap.hsm", den="snap.den"):
    for program, array in (("HsmToEps", hsm), ("EpsToPot", den)):
        command = hubble.command(array, program=program)
        data = subprocess.run(command, input=data, cwd=hubble.folder, stdout=subprocess.PIPE, check=True).stdout
    return data


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
@pytest.mark.parametrize("binary", [False, True])
def test_converters_change_no_other_byte(hubble, layout, binary):
    kind = layout.get("order", ">") + "f4"
    for name, values in (("snap.hsm", H), ("snap.den", DENSITY)):
        put(hubble, name, write.binary_array(values, kind) if binary else write.ascii_array(values))
    data = write.tipsy(SET, pad=9, **layout)
    expected = write.tipsy(with_values(SET, H, DENSITY), pad=9, **layout)
    assert through_pipes(hubble, gzip.compress(data) if binary else data) == expected
    hubble("snap.hsm", "--input", put(hubble, "snap", data), "-o", "snap.eps", program="HsmToEps")
    hubble("snap.den", "--input=snap.eps", "-o", "out.pot", program="EpsToPot")
    assert written(hubble) == expected


def test_converters_refuse_bad_input(hubble):
    def message(*arguments, status=1):
        return hubble(*arguments, program="HsmToEps", status=status).stderr

    data = write.tipsy(SET)
    path, good = put(hubble, "snap", data), put(hubble, "good.hsm", write.ascii_array(H))
    short = message(put(hubble, "short.hsm", write.ascii_array(H[1:])), "--input", path, "-o", "out")
    assert "2999" in short and "3000" in short
    assert "truncated" in message(good, "--input", put(hubble, "cut", data[:-9]), "-o", "out")
    assert "is empty" in message(good, "-o", "out")
    assert "not replaced" in message(good, "--input", path, "-o", path, status=2)
    assert "not replaced" in message(good, "--input", path, "-o", good, status=2)
    assert "SNAP.hsm" in message(status=2)
    for damaged in (data[:-9], data + b"junk"):
        command = hubble.command(good, "-o", "out", program="HsmToEps")
        assert subprocess.run(command, input=damaged, cwd=hubble.folder, capture_output=True).returncode == 1
    assert not (hubble.folder / "out").exists()


def test_the_converters_give_the_picture_that_write_gives(hubble, real_data):
    """With the densities that the smooth program wrote for this snapshot."""
    path = real_data / "tipsy/lambs/lambs.00200_subsamp_30K"
    position = read_tipsy(path.read_bytes())["dark"]["pos"].astype("f8") + 0.5
    put(hubble, "snap.hsm", write.ascii_array(cKDTree(position, boxsize=1).query(position, [32])[0][:, 0] / 2))
    put(hubble, "piped.pot", through_pipes(hubble, path.read_bytes(), den=path.with_name("bench.den")))
    hubble(path, "--estimator", "symmetric", "--write", "out.pot")
    for mode in ("max", "project"):
        view = ("--center", "0,0,0", "--width", 1, "--size", "200x200", "--mode", mode)
        np.testing.assert_allclose(hubble.map("piped.pot", *view), hubble.map("out.pot", *view), rtol=1e-3)
