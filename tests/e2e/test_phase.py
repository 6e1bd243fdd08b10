"""Phase diagrams against numpy.histogram2d, as files, and their boxes."""

import functools
import re
import shutil
import subprocess
import warnings

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS
from diagrams import limits_in
from PIL import Image
from planted import l1
from snapshot_writers import need_hdf5

N = 20000
SIZE = ("--size", "24x20")
LIMITS = np.array([[1e-2, 1e2], [1e3, 1e7]])
PHASE = ("snap", *SIZE, "--phase", "density,heat", "--phase-range", "1e-2,1e2,1e3,1e7")
PICTURE = ("snap", *SIZE, "--center", "0,0,0", "--width", 4, "--mode", "los")
GALAXY = ("--sample", "galaxy", "--particles", 20000, "--family", "gas", "--phase", "density,temperature")


def save(hubble, columns, name="snap", time=0.0):
    import h5py

    need_hdf5(hubble)
    with h5py.File(hubble.folder / name, "w") as file:
        file.create_group("Header").attrs.update(Time=time, NumPart_ThisFile=[len(columns["Masses"]), 0, 0, 0, 0, 0])
        for key, values in columns.items():
            file[f"PartType0/{key}"] = values


@pytest.fixture
def gas(hubble):
    random = np.random.default_rng(3)
    density = 10 ** random.normal(0, 1, N)
    columns = {
        "Coordinates": random.normal(0, 1, (N, 3)),
        "Velocities": random.normal(0, 50, (N, 3)),
        "Masses": random.uniform(1, 2, N),
        "Density": density,
        "heat": 1e5 / density**0.5 * 10 ** random.normal(0, 0.5, N),
        "rate": np.where(density > 1, density, 0),
        "holes": np.where(random.random(N) < 0.2, np.nan, random.uniform(0, 1, N)),
        "level": random.integers(0, 11, N),
    }
    columns = {key: values.astype("f4") for key, values in columns.items()}
    columns |= {"ParticleIDs": np.arange(N), "huge": density * 1e250, "tiny": density * 1e-250}
    columns["close"] = 1e12 + random.uniform(0, 1, N)
    save(hubble, columns)
    return {key: values if key == "ParticleIDs" else values.astype(float) for key, values in columns.items()}


@pytest.fixture(params=[("scalar", 1), ("simd", 1), ("simd", 3), ("cuda", 1), ("cuda", 3)], ids=str)
def draw(request, hubble):
    """draw(commands) gives the maps after each of them, on one back end and number of ranks."""
    backend, ranks = request.param
    if (
        backend == "cuda"
        and hubble.start("--sample", "box", "--particles", 10, "--backend", "cuda", "-o", "a.npy").wait()
    ):
        pytest.skip("needs a GPU")

    def maps(commands):
        script = "".join(f"{lines}\nsave {k}.npy\n" for k, lines in enumerate(commands))
        hubble(*PHASE, "--center", "0,0,0", "--backend", backend, "--script", "-", stdin=script, ranks=ranks)
        return [np.load(hubble.folder / f"{k}.npy") for k in range(len(commands))]

    return maps


def histogram(x, y, weights, limits=LIMITS, logs=(True, True), size=(24, 20)):
    edges = [
        (np.geomspace if log else np.linspace)(*ends, n + 1) for ends, log, n in zip(limits, logs, size, strict=True)
    ]
    return np.histogram2d(x, y, edges, weights=weights)[0].T


# A particle within a float's rounding of an edge may fall on either side, and one such makes 1e-4.
CLOSE = 2.5e-4


def test_sums_means_and_cuts_are_numpys(draw, gas):
    mass, rate, speed = gas["Masses"], gas["rate"], np.linalg.norm(gas["Velocities"], axis=1)
    over = functools.partial(histogram, gas["Density"], gas["heat"])
    inner = np.linalg.norm(gas["Coordinates"], axis=1) < 1.5
    commands = [
        "",
        "sum 1",
        "sum rate\nmode max",
        "no-sum\nwhere r<1.5",
        "no-where\nweight rate",
        "no-weight\nquantity speed",
    ]
    *sums, mean, spread = draw([*commands, "statistic std"])
    for found, weights in zip(sums, [mass, np.ones(N), rate, mass * inner, mass * rate], strict=True):
        assert l1(found, over(weights)) < CLOSE
    with np.errstate(invalid="ignore"):
        exact = over(mass * speed) / over(mass)
        deviation = np.sqrt(np.maximum(over(mass * speed**2) / over(mass) - exact**2, 0))
    assert np.array_equal(np.isnan(mean), np.isnan(exact))
    assert l1(np.nan_to_num(mean), np.nan_to_num(exact)) < CLOSE
    assert l1(np.nan_to_num(spread), np.nan_to_num(deviation)) < CLOSE


def test_any_quantity_of_any_size_is_an_axis(draw, gas):
    mass, vlos = gas["Masses"], -gas["Velocities"][:, 2]
    cases = [
        ("huge,tiny", [[1e248, 1e252], [1e-252, 1e-248]], (True, True), gas["huge"], gas["tiny"]),
        ("huge,tiny", [[0, 3e250], [0, 2e-250]], (False, False), gas["huge"], gas["tiny"]),
        ("close,vlos", [[1e12, 1e12 + 0.75], [-80, 120]], (False, False), gas["close"], vlos),
        ("rate,holes", [[0.1, 50], [0, 1]], (True, False), gas["rate"], gas["holes"]),
        ("level,max(vlos,0)", [[0, 6], [0, 100]], (False, False), gas["level"], np.maximum(vlos, 0)),
        (
            "density*heat,x",
            [[1e3, 1e7], [-2, 2]],
            (True, False),
            gas["Density"] * gas["heat"],
            gas["Coordinates"][:, 0],
        ),
    ]
    commands = [
        f"phase {axes}\nphase-range {','.join(map(str, np.ravel(limits)))}\n"
        f"phase-scale {','.join('log' if log else 'linear' for log in logs)}"
        for axes, limits, logs, *_ in cases
    ]
    (*found, turned) = draw([*commands, commands[2] + "\nrotate y,180"])
    for values, (axes, limits, logs, x, y) in zip(found, cases, strict=True):
        assert l1(values, histogram(x, y, mass, limits, logs)) < CLOSE, axes
    assert l1(turned, histogram(gas["close"], -vlos, mass, *cases[2][1:3])) < CLOSE


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_single_diagram_is_the_same_straight_from_the_file(hubble, gas, ranks):
    values = hubble.map(*PHASE, "--center", "0,0,0", "--width", 1, ranks=ranks)
    assert l1(values, histogram(gas["Density"], gas["heat"], gas["Masses"])) < CLOSE


def edges_in(path):
    """The map of a FITS file, with its pixels' edges as astropy finds them."""
    values, header = fits.getdata(path, header=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        wcs = WCS(header)
    edges = [wcs.sub([k + 1]).pixel_to_world_values(np.arange(n + 1) - 0.5) for k, n in enumerate(values.shape[::-1])]
    return values, edges, header


@pytest.mark.parametrize("ranks", [1, 3])
def test_open_axes_hold_all_that_is_shown_and_a_fits_file_has_them(hubble, gas, ranks):
    if not hubble.has("FITS"):
        pytest.skip("needs FITS")
    density, vx, rate, mass = gas["Density"], gas["Velocities"][:, 0], gas["rate"], gas["Masses"]
    cases = [
        ("phase density,vx", density, vx, density > 0, ["XVAL-LOG", "YVAL"]),
        ("where vx>0", density, vx, vx > 0, ["XVAL-LOG", "YVAL-LOG"]),
        ("no-where\nphase rate,close", rate, gas["close"], density > 0, ["XVAL", "YVAL-LOG"]),
        ("phase rate,huge\nphase-scale log", rate, gas["huge"], rate > 0, ["XVAL-LOG", "YVAL-LOG"]),
        ("phase-range auto,5,auto,auto", rate, gas["huge"], (rate > 0) & (rate <= 5), ["XVAL-LOG", "YVAL-LOG"]),
    ]
    script = "".join(f"{case[0]}\nsave {k}.fits\n" for k, case in enumerate(cases))
    hubble("snap", *SIZE, "--script", "-", stdin=script, ranks=ranks)
    for k, (_, x, y, shown, types) in enumerate(cases):
        values, edges, header = edges_in(hubble.folder / f"{k}.fits")
        assert [header["CTYPE1"], header["CTYPE2"]] == types
        assert values.sum(dtype=float) == pytest.approx(mass[shown].sum(), rel=1e-6)
        assert l1(values, np.histogram2d(x[shown], y[shown], edges, weights=mass[shown])[0].T) < 2 * CLOSE
        assert np.ptp(np.flatnonzero(values.any(axis=0))) > 18, "the particles span most of the axis"
    assert (header["CNAME1"], header["CNAME2"], header["BTYPE"]) == ("rate", "huge", "mass")


def test_limits_follow_the_units_and_may_have_their_own(hubble):
    if not hubble.has("FITS"):
        pytest.skip("needs FITS")
    common = ("--sample", "galaxy", "--particles", 20000, "--family", "gas", *SIZE, "--phase", "r,speed")
    hubble(*common, "--units", "physical", "--phase-range", "0,20,0,300", "--map-unit", "g", "-o", "a.fits")
    values, edges, header = edges_in(hubble.folder / "a.fits")
    assert (header["CUNIT1"], header["CUNIT2"], header["BUNIT"]) == ("kpc", "km s-1", "g")
    assert [edges[0][-1], edges[1][-1]] == pytest.approx([20, 300])
    in_suns = hubble.map(*common, "--phase-range", "0,2e4pc,0,3e7cm/s", "--map-unit", "Msun")
    assert l1(values / 1.98841e33, in_suns) < 1e-3 and np.count_nonzero(in_suns) > 20


def test_a_picture_has_axes_around_the_map_and_restores_it(hubble):
    common = (*GALAXY, "--size", "300x200", "--phase-scale", "log,linear")
    values = hubble.map(*common, "-o", "page.png", *(["-o", "page.pdf"] if hubble.has("PDF") else []))
    hubble(*common, "--bare", "-o", "bare.png")
    page, bare = (np.asarray(Image.open(hubble.folder / name).convert("RGB")) for name in ("page.png", "bare.png"))
    assert bare.shape == (200, 300, 3) and page.shape[0] > 230 and page.shape[1] > 380
    middle = bare[30:-30, 30:-30]
    corners = [(row, column) for row in range(30, 50) for column in range(50, 130)]
    assert any(np.array_equal(page[r : r + 140, c : c + 240], middle) for r, c in corners)
    assert np.array_equal(hubble.map(*GALAXY[:4], "--view-from", "page.png"), values)


def test_a_film_keeps_one_pair_of_axes_that_holds_every_output(hubble, gas):
    save(hubble, gas, "snap0", 0)
    save(hubble, gas | {"heat": gas["heat"] * 1e3}, "snap1", 1)
    hubble("snap0", "snap1", *SIZE, "--phase", "density,heat", "--substeps", 1, "--bare", "-o", "film%d.png")
    first, last = (hubble.map(f"snap{k}", "--view-from", f"film{k}.png") for k in range(2))
    assert [first.sum(dtype=float), last.sum(dtype=float)] == pytest.approx([gas["Masses"].sum()] * 2, rel=1e-6)
    heights = [np.average(np.arange(20), weights=values.sum(axis=1)) for values in (first, last)]
    assert heights[1] - heights[0] > 5


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_box_is_the_matching_where_and_replaces_the_last(hubble, gas, ranks):
    script = """phase density,heat
        where x>0
        phase-cut 1e-3,1e-2,1,2
        phase-cut 0.5,20,1e4,1e5
        no-phase
        save plain.npy
        phase density,heat
        phase-cut all
        phase density*heat,vx
        phase-cut 1,2,3,4
        phase-cut 1e5,1e6,-20,30
        no-phase
        save compound.npy"""
    hubble(*PICTURE, "--script", "-", "--record", "record.txt", stdin=script, ranks=ranks)
    cut = ("--where", "x>0 and 0.5<=density<20 and 1e4<=heat<1e5")
    assert l1(np.load(hubble.folder / "plain.npy"), hubble.map(*PICTURE, *cut)) < 1e-6
    cut = ("--define", "p=density*heat", "--where", "x>0 and 1e5<=p<1e6 and -20<=vx<30")
    compound = np.load(hubble.folder / "compound.npy")
    assert l1(compound, hubble.map(*PICTURE, *cut)) < 1e-6
    assert l1(hubble.map(*PICTURE, "--script", "record.txt"), compound) < 1e-6


def test_a_box_among_many_doubles_has_limits_that_no_float_straddles_and_is_still_exact(hubble):
    import h5py

    need_hdf5(hubble)
    count, random = 1_100_000, np.random.default_rng(4)
    limits = [0.3, 1, -2, -0.7]
    a, b = (random.choice(ends, count) * (1 + random.uniform(-2e-7, 2e-7, count)) for ends in (limits[:2], limits[2:]))
    with h5py.File(hubble.folder / "snap", "w") as file:
        file.create_group("Header").attrs.update(Time=0.0, NumPart_ThisFile=[count, 0, 0, 0, 0, 0])
        columns = {"Coordinates": random.random((count, 3), "f4"), "Masses": np.ones(count, "f4"), "a": a, "b": b}
        for key, values in columns.items():
            file[f"PartType0/{key}"] = values
    flags = ("--phase", "a,b", "--phase-range", "0,2,-3,0", "--phase-cut", ",".join(map(str, limits)))
    values = hubble.map("snap", *SIZE, *flags, "--record", "record.txt")
    (a0, a1), (b0, b1) = box = limits_in((hubble.folder / "record.txt").read_text())
    assert np.array_equal(np.float32(box).flat, np.float32(limits))
    assert (np.float32(np.nextafter(box, -np.inf)) < np.float32(box)).all()
    assert values.sum(dtype=float) == np.count_nonzero((a0 <= a) & (a < a1) & (b0 <= b) & (b < b1))


@pytest.mark.parametrize("ranks", [1, 3])
def test_marks_from_a_box_follow_their_particles_and_show_in_the_diagram(hubble, gas, ranks):
    save(hubble, gas, "snap0", 0)
    later = gas | {"heat": gas["heat"][::-1]}
    save(hubble, {key: values[::-1] for key, values in later.items()}, "snap1", 1)
    script = "phase-mark 0.5,20,1e4,1e5\nat 1\nsave green.png\nmarks alone\nsave marked.npy"
    hubble("snap0", "snap1", *PHASE[1:], "--bare", "--colormap", "grey", "--script", "-", stdin=script, ranks=ranks)
    marked = (gas["Density"] >= 0.5) & (gas["Density"] < 20) & (gas["heat"] >= 1e4) & (gas["heat"] < 1e5)
    exact = histogram(later["Density"], later["heat"], gas["Masses"] * marked)
    assert l1(np.load(hubble.folder / "marked.npy"), exact) < CLOSE
    picture = np.asarray(Image.open(hubble.folder / "green.png").convert("RGB"), int)[::-1]
    is_green = picture[..., 1] > picture[..., 2] + 20
    assert is_green[exact > exact.max() / 10].all() and not is_green[exact == 0].any()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--phase", "density"], "should be two quantities"),
        (["--phase", "density,haet"], "did you mean 'heat'"),
        (["--phase", "density,3"], "is a constant"),
        (["--phase-range", "1,2,3"], "X0,X1,Y0,Y1"),
        (["--phase-range", "2,1,3,4"], "should rise"),
        (["--phase-range", "1,inf,3,4"], "not a finite number"),
        (["--phase-range", "-2,2,3,7", "--phase-scale", "log"], "not their logarithms"),
        (["--phase-scale", "asinh"], "log"),
        (["--grid", 4], "a phase diagram is flat"),
        (["--phase-mark", "1e20,1e21,1,2"], "no particle on show lies in that box"),
        (["--phase-cut", "2,1,3,4"], "lower limits first"),
        (["--phase-cut", "1,2,3,heat"], "not a finite number"),
        (["--no-phase", "--phase-cut", "1,2,3,4"], "give phase X,Y first"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(hubble, gas, flags, message):
    assert message in hubble(*PHASE, *flags, "-o", "a.npy", status=2).stderr


def test_an_empty_diagram_says_why(hubble, gas):
    assert "change phase-range" in hubble(*PHASE, "--phase-range", "1e20,1e21,1,2", "-o", "a.png").stderr


EXPANSIONS, LITTLE_H = (0.25, 0.5), 0.7
SERIES = ("snap0", "snap1", "--center", "0,0,0", *SIZE)


def save_expanding(hubble, columns, name, expansion):
    import h5py

    save(hubble, columns, name, expansion)
    with h5py.File(hubble.folder / name, "a") as file:
        file["Header"].attrs.update(Redshift=1 / expansion - 1, Omega0=0.3, OmegaLambda=0.7, HubbleParam=LITTLE_H)
        file["Header"].attrs.update(
            BoxSize=1e3, UnitLength_in_cm=3.0856775814913673e21, UnitMass_in_g=1.988409870698051e43
        )
        file["Header"].attrs.update(UnitVelocity_in_cm_per_s=1e5)


@pytest.fixture
def expanding(hubble, gas):
    """Two outputs of a cosmological run that store the same numbers. Gives each one's physical values."""
    for k, a in enumerate(EXPANSIONS):
        save_expanding(hubble, gas, f"snap{k}", a)
    return [
        {
            "r": np.linalg.norm(gas["Coordinates"], axis=1) * a / LITTLE_H,
            "vx": gas["Velocities"][:, 0] * a**0.5,
            "density": gas["Density"] * 1e10 * LITTLE_H**2 / a**3,
        }
        for a in EXPANSIONS
    ]


@pytest.mark.parametrize(
    ("units", "axes", "box", "inside"),
    [
        ("physical", "r,vx", "0.5,1,-10,20", lambda p, a: (p["r"] >= 0.5, p["r"] < 1, p["vx"] >= -10, p["vx"] < 20)),
        ("comoving", "r,vx", "auto,2,5,auto", lambda p, a: (p["r"] / a < 2, p["vx"] >= 5)),
        ("file", "r,vx", "500pc,auto,auto,2e6cm/s", lambda p, a: (p["r"] >= 0.5, p["vx"] < 20)),
        ("file", "r,vx", "1,auto,auto,auto", lambda p, a: (p["r"] / a * LITTLE_H >= 1,)),
        ("physical", "density,vx", "1e11,2*1e12,auto,auto", lambda p, a: (p["density"] >= 1e11, p["density"] < 2e12)),
        ("physical", "sqrt(density)*vx^2,r", "1e8,auto,auto,auto", lambda p, a: (p["density"] * p["vx"] ** 4 >= 1e16,)),
        ("comoving", "density*vx,r", "1e11,auto,auto,auto", lambda p, a: (p["density"] * a**3 * p["vx"] >= 1e11,)),
    ],
)
def test_a_box_keeps_its_meaning_through_a_series(hubble, expanding, units, axes, box, inside):
    script = f"phase-cut {box}\nunits file\nsave 0.npy\nat 1\nsave 1.npy"
    done = hubble(*SERIES, "--units", units, "--phase", axes, "--sum", 1, "--script", "-", stdin=script)
    assert "no particle" not in done.stderr
    for k, a in enumerate(EXPANSIONS):
        assert (
            np.load(hubble.folder / f"{k}.npy").sum() == np.count_nonzero(np.all(inside(expanding[k], a), axis=0)) > 0
        )


def test_marks_take_limits_with_units_and_open_ones(hubble, expanding):
    flags = ("--phase", "r,vx", "--sum", 1, "--phase-mark", "auto,500pc,10km/s,auto", "--marks", "alone")
    first = expanding[0]
    assert hubble.map(*SERIES, *flags).sum() == np.count_nonzero((first["r"] < 0.5) & (first["vx"] >= 10))


def test_an_empty_box_is_warned_of_with_the_units_of_its_limits(hubble, expanding):
    flags = ("--units", "physical", "--phase", "density,vx", "--phase-cut", "1e-3,1e-2,-50,50", "--measure", 400)
    said = hubble(*SERIES, *flags).stderr
    assert "no particle on show lies in that box" in said and "density [M☉/kpc³]" in said


def test_the_axes_are_in_the_units_of_bare_limits(hubble, expanding):
    if not hubble.has("PDF") or not shutil.which("pdftotext"):
        pytest.skip("needs PDF and pdftotext")
    flags = ("--size", "400x300", "--phase", "density,r", "--phase-range", "1e9,1e13,0,4000", "--units", "physical")
    hubble(*SERIES, *flags, "-o", "a.pdf")
    text = subprocess.check_output(["pdftotext", hubble.folder / "a.pdf", "-"], text=True)
    assert "/kpc" in text and "[kpc]" in text and "3000" in text


def test_a_films_axis_of_velocity_holds_still_as_the_files_unit_grows(hubble, expanding):
    flags = ("--size", "300x200", "--phase", "density,vx", "--sum", 1, "--substeps", 1)
    hubble(*SERIES, *flags, "--phase-range", "auto,auto,-40km/s,60km/s", "-o", "set%d.png")
    for k, physical in enumerate(expanding):
        rows = hubble.map(f"snap{k}", "--view-from", f"set{k}.png").sum(axis=1)
        assert l1(rows, np.histogram(physical["vx"], 200, (-40, 60))[0]) < CLOSE
    hubble(*SERIES, *flags, "-o", "open%d.png")
    assert [hubble.map(f"snap{k}", "--view-from", f"open{k}.png").sum() for k in range(2)] == [N, N]
    for name in ("set", "open"):
        first, last = (np.asarray(Image.open(hubble.folder / f"{name}{k}.png").convert("RGB")) for k in range(2))
        assert np.array_equal(first[:, :55], last[:, :55]) and not np.array_equal(first, last)


@pytest.mark.parametrize("line", ["cube vx,-10,10,8", "grid 4", "panels x,y"])
def test_a_picture_of_a_diagram_ignores_what_the_viewers_show_beside_it(hubble, gas, line):
    hubble(*PHASE, "-o", "plain.png")
    assert "give no-phase" in hubble(*PHASE, "--script", "-", "-o", "both.png", stdin=line).stderr
    assert np.array_equal(*(np.asarray(Image.open(hubble.folder / name)) for name in ("plain.png", "both.png")))


def test_a_physical_box_among_many_doubles_is_exact_at_each_output(hubble):
    count, random = 1_100_000, np.random.default_rng(4)
    density = 10 ** random.normal(0, 1, count)
    columns = {"Coordinates": random.random((count, 3), "f4"), "Masses": np.ones(count, "f4"), "Density": density}
    for k, a in enumerate(EXPANSIONS):
        save_expanding(hubble, columns, f"snap{k}", a)
    flags = ("--units", "physical", "--phase", "density,x", "--sum", 1, "--phase-cut", "3e11,1e12,auto,auto")
    hubble(*SERIES, *flags, "--script", "-", "--record", "record.txt", stdin="save 0.npy\nat 1\nsave 1.npy")
    limits = re.search(r"([.e+\d]+)Msun/pkpc\^3<=density<([.e+\d]+)Msun", (hubble.folder / "record.txt").read_text())
    low, high = map(float, limits.groups())
    assert [low, high] == pytest.approx([3e11, 1e12], rel=1e-7)
    for k, a in enumerate(EXPANSIONS):
        physical = density * 1e10 * LITTLE_H**2 / a**3
        assert np.load(hubble.folder / f"{k}.npy").sum() == np.count_nonzero((low <= physical) & (physical < high))
