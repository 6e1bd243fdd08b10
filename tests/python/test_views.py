"""Opening, options, results and errors, held against the program and against NumPy."""

import inspect
import io
import os
import pathlib
import shlex
import subprocess

import astropy.units as u
import numpy as np
import planted_run as run
import pytest
import snapshot_writers as writers
from astropy.table import Table
from PIL import Image

import hubble

VIEW = {"center": (0, 0, 0), "width": 1.5, "size": (48, 32), "mode": "project"}


@pytest.fixture
def path(tmp_path):
    return run.gadget_file(tmp_path)


@pytest.fixture
def snap(path):
    return hubble.open(path, **VIEW)


def test_a_view_takes_expressions_and_definitions(snap):
    gas = snap.view(family="gas", units="physical", define=["volume=mass/density"])
    mass, density = (gas[name] * u.Unit(gas.unit_of(name)) for name in ("mass", "density"))
    found = gas["volume^(1/3)"] * u.Unit(gas.unit_of("volume^(1/3)"))
    assert u.allclose(found, np.cbrt(mass / density), rtol=1e-6)
    radius = gas["r"]
    np.testing.assert_array_equal(gas.view(where=f"r<{np.median(radius)}kpc")["r"], radius[radius < np.median(radius)])
    assert gas.map(map_unit="g/cm^2").unit == "g cm-2"


def replayed(program, line):
    """The map that a shell line saves as map.npy."""
    environment = program.environment | {"PATH": f"{os.path.dirname(program.command()[0])}:{os.environ['PATH']}"}
    subprocess.run(line, shell=True, check=True, cwd=program.folder, env=environment)
    return np.load(program.folder / "map.npy")


def test_a_map_is_the_programs(snap, path, program):
    drawn = snap.map(family="gas", quantity="temperature", units="physical")
    flags = "--center 0,0,0 --width 1.5 --size 48x32 --mode project --family gas --quantity temperature"
    assert run.l1(drawn.values, program.map(path, *flags.split(), "--units", "physical")) < 1e-5
    half = 0.75 * run.A / run.LITTLE_H
    assert (drawn.unit, drawn.length_unit, drawn.shape) == ("K", "kpc", (32, 48))
    assert drawn.extent == pytest.approx((-half, half, -half * 2 / 3, half * 2 / 3))


@pytest.mark.parametrize("units", ["file", "physical", "comoving"])
def test_a_map_holds_the_mass_in_any_units(snap, units):
    drawn = snap.map(mode="los", width=run.BOX, size=16, units=units)
    mass = drawn.values.sum(dtype="f8") * u.Unit(drawn.unit) * (drawn.pixel * u.Unit(drawn.length_unit)) ** 2
    exact = writers.joined(run.families(), "mass").sum() * 1e10 / run.LITTLE_H
    assert mass.to_value("solMass") == pytest.approx(exact, rel=1e-3)  # Gadget's solar mass has four digits.
    assert drawn.comoving == (units == "comoving")


@pytest.mark.parametrize(("origin", "length"), [(0, 1), (1e6, 1e-4)])
def test_a_map_with_detail_knows_its_error(origin, length):
    position = origin + length * np.random.default_rng(1).normal(size=(100_000, 3))
    cloud = hubble.from_arrays(position, h=np.full(len(position), 0.2 * length))
    view = cloud.view(mode="project", center=(origin,) * 3, width=20 * length, size=64)
    exact, sketch = view.map(), view.map(detail=5000)
    assert exact.error == 0
    assert sketch.values.sum(dtype="f8") == pytest.approx(exact.values.sum(dtype="f8"), rel=1e-5)
    assert 0.5 < sketch.error / run.l1(sketch.values, exact.values) < 2
    assert view.map(detail=5000, quantity="x").error > 0


def test_paths_lists_and_globs(tmp_path, monkeypatch):
    for number in (8, 9, 10):
        (tmp_path / f"run[a].{number}").write_bytes(writers.tipsy(writers.particles(), time=number))
    monkeypatch.chdir(tmp_path)
    names = [f"run[a].{number}" for number in (8, 9, 10)]
    for arguments in (names, [names], ["run*"], [pathlib.Path("run*")], [tmp_path.glob("run*")]):
        assert hubble.open(*arguments, at="last").time == 10
    snap = hubble.open(os.fsencode(names[1]))
    monkeypatch.chdir("/")
    assert (snap.time, len(snap["mass"])) == (9, 1000)


def test_views_never_change(snap):
    before = snap.map().values
    turned = snap.view(rotate=("x", 40), family="gas")
    snap.map(zoom=3)
    assert np.array_equal(snap.map().values, before)
    assert not np.array_equal(turned.map().values, before)
    assert isinstance(snap, hubble.View) and not isinstance(turned, hubble.Snapshot)


@pytest.mark.parametrize(
    ("natural", "text"),
    [
        ({"center": np.array([0.1, 0.25, -0.5])}, {"center": "0.1,0.25,-0.5"}),
        ({"center": [1, 2, 3] * u.pc}, {"center": "1pc,2pc,3pc"}),
        ({"width": 0.002 * u.Mpc}, {"width": "2kpc"}),
        ({"width": np.float32(0.5), "size": np.int64(20)}, {"width": "0.5", "size": "20x20"}),
        ({"family": ["gas", "star"], "tile": np.True_}, {"family": "gas,star", "tile": "on"}),
        ({"rest_velocity": [-500, 0, 2000] * u.m / u.s}, {"rest_velocity": (-1, 0, 4)}),  # The file's is 0.5 km/s.
        ({"rotate": ("x", 30)}, {"rotate": "x,30"}),
        ({"rotate": [("x", 30), "x,60"]}, {"look": "z", "rotate": "x,90"}),
        ({"layers": {"gas": "magma", "star": "viridis"}}, {"layers": "gas:magma,star:viridis"}),
        ({"face_on": False, "colorbar": False, "depth": None}, {"colorbar": "off"}),
    ],
)
def test_natural_values(snap, natural, text):
    for name in ("center", "width", "size", "family", "tile", "quat", "layers", "colorbar", "depth", "rest_velocity"):
        one, other = snap.view(**natural).option(name), snap.view(**text).option(name)
        if name in ("center", "width", "quat", "rest_velocity"):
            assert np.array(one.split(","), float) == pytest.approx(np.array(other.split(","), float), abs=1e-14)
        else:
            assert one == other


def test_none_takes_an_option_back(snap):
    options = {"quantity": "vx", "where": "mass>1", "family": "gas", "depth": 0.1, "sobel": True, "range": (1, 2)}
    assert snap.view(**options).view(**dict.fromkeys(options)).command() == snap.command()


def test_every_option_is_in_the_signature_the_manual_and_the_types(program):
    flags = {line.split()[0][2:] for line in program("--help").stdout.splitlines() if line.startswith("  --")}
    keywords = {name.replace("_", "-") for name in inspect.signature(hubble.View.map).parameters} - {"self", "options"}
    assert {"face-on", "width", "where", "units", "turntable"} <= keywords <= flags
    assert not keywords & {"serve", "save", "measure", "info"}
    stub = (pathlib.Path(hubble.__file__).parent / "_keywords.pyi").read_text()
    compile(stub, "_keywords.pyi", "exec")
    for name in keywords:
        assert f"\n{name.replace('-', '_')} : " in hubble.open.__doc__
        assert f"    {name.replace('-', '_')}: " in stub


@pytest.mark.parametrize(
    "options",
    [
        {"center": "shrink", "face_on": True, "width": "0.4kpc", "units": "physical", "family": "gas"},
        {"where": ["mass>0.7", "vx<1"], "quantity": "vlos", "rotate": ("y", -20), "center": (-0.1, 0, 0)},
        {"layers": "gas,star", "colorbar": False, "quick": 500, "neighbors": 16, "period": 0},
        {"mark": 0.2, "marks": "alone", "zoom": 2},
    ],
)
def test_a_command_replays_the_view(path, program, options):
    odd = path.rename(path.with_name("it's a $snap"))
    (program.folder / "hubble.conf").write_text("units = comoving\n")
    view = hubble.open(odd, **VIEW).view(**options)
    assert run.l1(replayed(program, view.command("map.npy")), view.map().values) < 1e-5


def test_a_command_names_a_sample_and_stands_in_for_arrays(program):
    view = hubble.open(sample="galaxy", particles=3000, time=0.2, size=32, look="z")
    assert run.l1(replayed(program, view.command() + " -o map.npy"), view.map().values) < 1e-5
    assert shlex.split(hubble.from_arrays(np.zeros((2, 3))).command(width=2))[:2] == ["hubble", "FILE"]


def test_values_are_those_of_the_shown_particles_in_the_files_order(snap):
    planted = run.families()
    mass, position = writers.joined(planted, "mass"), writers.joined(planted, "pos")
    assert np.array_equal(snap["mass"], mass)
    assert np.array_equal(snap["position"], position)
    assert np.array_equal(snap["velocity"], writers.joined(planted, "vel"))
    heavy = snap.view(where="mass>1", family="gas,star", units="physical")
    shown = (mass > 1) & np.repeat([True, False, True], writers.counts(planted))
    assert heavy["id"].dtype == np.int64 and np.array_equal(heavy["id"], writers.joined(planted, "id")[shown])
    assert heavy["mass"] == pytest.approx(mass[shown] * 1e10 / run.LITTLE_H, rel=1e-3)
    assert np.array_equal(heavy["x"], position[shown, 0])
    assert (heavy.unit_of("mass"), heavy.unit_of("velocity")) == ("solMass", "km s-1")
    assert len(snap["temperature"]) == len(planted["gas"]["mass"])
    assert snap.view(where="mass>9")["mass"].shape == (0,)
    assert "temperature" in snap and "velocity" in snap and "nothing" not in snap


def test_values_between_two_outputs(tmp_path):
    before, after = writers.particles(), writers.particles()
    for name in before:
        before[name]["vel"][:] = after[name]["vel"][:] = [1, 0, 0]
        after[name]["pos"] = before[name]["pos"] + [1, 0, 0]
    for time, planted in enumerate((before, after), 1):
        (tmp_path / f"snap_{time}").write_bytes(writers.gadget(planted, time=time))
    between = hubble.open(tmp_path / "snap_*", at=0.5)
    assert between["x"] == pytest.approx(writers.joined(before, "pos")[:, 0] + 0.5, abs=1e-6)
    assert np.array_equal(between["id"], writers.joined(before, "id"))


def test_measurements_are_numbers_that_pandas_and_astropy_take(snap):
    planted = run.families()
    offset = (writers.joined(planted, "pos") + run.BOX / 2) % run.BOX - run.BOX / 2
    radius, mass = np.linalg.norm(offset, axis=1), writers.joined(planted, "mass")
    sums = snap.measure(0.3)
    assert type(sums["particles"]) is int and sums["particles"] == (radius < 0.3).sum()
    assert type(sums["mass"]) is float and sums["mass"] == pytest.approx(mass[radius < 0.3].sum())
    assert sums["mean velocity"].shape == (3,)
    assert snap.measure(((0.1, 0, 0), 0.3))["particles"] == (np.linalg.norm(offset - [0.1, 0, 0], axis=1) < 0.3).sum()

    shells = snap.profile(0.5, shells=(5, "linear"))
    assert np.array_equal(shells["count"], np.histogram(radius, [0, *shells["r_outer"]])[0])
    assert snap.profile(0.5, shells=1)["mass"].shape == (1,)
    physical = snap.profile("0.1kpc", units="physical")
    table = Table(physical, units=physical.units)
    assert table["density"].unit == u.solMass / u.kpc**3 and table["r_outer"][-1] == pytest.approx(0.1)
    pandas = pytest.importorskip("pandas")
    assert list(pandas.DataFrame(shells)) == list(shells) and pandas.Series(sums)["mass"] == sums["mass"]


def test_saving_and_pictures(snap, path, program):
    snap.save(program.folder / "a.png", colormap="viridis")
    program(*shlex.split(snap.command("b.png", colormap="viridis"))[1:])
    assert (
        np.abs(np.asarray(Image.open(program.folder / "a.png"), int) - Image.open(program.folder / "b.png")).max() < 2
    )
    assert Image.open(io.BytesIO(snap._repr_png_())).size == (48, 32)
    snap.write(program.folder / "copy.pot")
    assert np.array_equal(hubble.open(program.folder / "copy.pot")["mass"], snap["mass"])


def test_an_atlas_of_arrays_has_their_values_and_units(program):
    if not program.has("HDF5"):
        pytest.skip("needs HDF5")
    random = np.random.default_rng(3)
    arrays = {"position": 1e6 + random.random((3000, 3)), "mass": 1e45 * random.uniform(1, 2, 3000)}
    arrays |= {"id": np.arange(3000, dtype="u8") + (2**64 - 3000), "a/b": random.random(3000), "left": np.ones(3000)}
    snap = hubble.from_arrays(**arrays, length_unit="pc", mass_unit="g", center=[1e6 + 0.5] * 3, width=1)
    path = program.folder / "atlas.hdf5"
    snap.write(path, keep=["a/b"], memory="20MB")
    atlas = hubble.open(path, center=[1e6 + 0.5] * 3, width=1)
    order = np.argsort(atlas["id"])
    for name in ("id", "position", "mass", "a/b", "density"):
        np.testing.assert_allclose(atlas[name][order], snap[name], rtol=1e-6 if name == "density" else 0)
    one, other = (each.map(mode="project", units="physical", size=16) for each in (atlas, snap))
    assert one.unit == other.unit and np.allclose(one.values, other.values, rtol=1e-4)
    with pytest.raises(ValueError, match="left"):
        atlas.map(quantity="left")
    with pytest.raises(ValueError, match="is read by"):
        atlas.write(path)


def test_a_repr_tells_the_particles_and_the_options(snap):
    text = repr(snap.view(family="gas", where="mass>1"))
    for part in ("hubble.View", "snap_007", "1,000 particles", "z = 3", "family='gas'", "width=1.5", "mass>1"):
        assert part in text
    assert (snap.families, snap.redshift, snap.period) == (["gas", "dark", "star"], 3, (run.BOX,) * 3)
    assert (snap.center, snap.width) == ((0, 0, 0), 1.5)


@pytest.mark.parametrize(
    ("options", "kind", "words"),
    [
        ({"widht": 2}, TypeError, "did you mean 'width'"),
        ({"serve": 0}, TypeError, "no keyword"),
        ({"width": True}, TypeError, "width: needs a value"),
        ({"width": object()}, TypeError, "width"),
        ({"width": -1}, ValueError, "above 0"),
        ({"width": float("nan")}, ValueError, "not a length"),
        ({"width": 3 * u.K}, ValueError, "not a length"),
        ({"center": np.zeros(1000)}, ValueError, "too long"),
        ({"size": (10**6, 10**6)}, ValueError, "at most"),
        ({"quantity": "temprature"}, ValueError, "temperature"),
        ({"quantity": "a\0b"}, ValueError, "null"),
        ({"spheres": "nowhere.txt"}, FileNotFoundError, "nowhere.txt"),
    ],
)
def test_a_wrong_call_raises(snap, options, kind, words):
    with pytest.raises(kind, match=words):
        snap.map(**options)
    assert snap.map().values.any()


def test_missing_and_damaged_files(path, program):
    for missing in ("nowhere", "nowhere*", "", b"\xff", [path, "nowhere"]):
        with pytest.raises(FileNotFoundError):
            hubble.open(missing)
    for wrong, kind in ((7, TypeError), (None, TypeError), ([], ValueError)):
        with pytest.raises(kind):
            hubble.open(wrong)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(hubble.Error) as raised:
        hubble.open(path).map()
    assert str(raised.value) in program(path, "-o", "a.png", status=1).stderr


def test_a_warning_names_the_callers_line(snap):
    with pytest.warns(hubble.HubbleWarning, match="tile has no effect") as caught:
        snap.map(tile=True, period=0)
    assert {warning.filename for warning in caught} == {__file__}
