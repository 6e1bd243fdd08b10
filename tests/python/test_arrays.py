"""Particles that the caller holds, with and without units."""

import gc
import tracemalloc

import astropy.cosmology.units as cu
import astropy.units as u
import numpy as np
import planted_run as run
import pytest
from scipy.spatial import cKDTree

import hubble

VIEW = {"center": (0, 0, 0), "width": 1.5, "size": 40, "mode": "project"}
GRID = {"center": (8, 8, 8), "width": 16, "size": 16, "mode": "los"}
GAS = run.families()["gas"]


class Exported:
    """An array of some other library, which offers nothing but DLPack."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


def in_records(array):
    records = np.zeros(len(array), [("pad", "u1"), ("value", array.dtype, array.shape[1:])])
    records["value"] = array
    return records["value"]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


LAYOUTS = [read_only, in_records, np.asfortranarray, lambda a: a[::-1].copy()[::-1], lambda a: a.tolist()]


@pytest.mark.parametrize("kind", ["f2", "<f4", ">f4", "<f8", ">f8", "g", "i1", "u1", ">i2", "u4", ">i8", "u8"])
def test_any_type_and_layout(kind):
    random = np.random.default_rng(2)
    position, mass = random.integers(0, 16, (500, 3)), random.integers(1, 9, 500)
    exact = np.histogram2d(position[:, 1], position[:, 0], 16, [(0, 16)] * 2, weights=mass)[0]
    for layout in LAYOUTS + [Exported] * (kind[0] not in ">g"):
        snap = hubble.from_arrays(layout(position.astype(kind)), layout(mass.astype(kind)))
        assert run.l1(snap.map(**GRID | {"center": (7.5, 7.5, 7.5)}), exact) < 1e-6


def test_arrays_are_neither_copied_nor_changed_and_are_kept_alive():
    position = np.random.default_rng(3).random((200_000, 3)).astype(">f8")
    before = position.copy()
    tracemalloc.start()
    snap = hubble.from_arrays(position, mass=position[:, 0], period=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < position.nbytes / 10
    snap.map(mode="los", size=8)
    assert np.array_equal(position, before)
    view = hubble.from_arrays(position.copy(), tag=position[:, 1] + 0).view(width=1)
    gc.collect()
    litter = [np.full(position.shape, 7.0) for _ in range(4)]
    assert view["tag"] == pytest.approx(before[:, 1], rel=1e-6) and litter
    assert view["position"] == pytest.approx(before, rel=1e-12)


def test_fields_of_every_shape():
    count = len(GAS["mass"])
    ids = np.arange(count, dtype="u8") + (2**64 - count)
    masked = np.ma.masked_greater(GAS["temp"], 1)
    fields = {"B": GAS["vel"], "Z": GAS["vel"][:, :2], "hot": GAS["temp"] > 1, "weight": GAS["u"], "cold": masked}
    snap = hubble.from_arrays(GAS["pos"], 2, id=ids, density=GAS["rho"], depth=3, **fields)
    assert np.array_equal(snap["B"], GAS["vel"]) and np.array_equal(snap["Z_1"], GAS["vel"][:, 1])
    assert np.array_equal(snap["hot"], fields["hot"]) and np.array_equal(snap["weight"], GAS["u"])
    assert np.array_equal(snap["density"], GAS["rho"]) and np.array_equal(snap["mass"], np.full(count, 2))
    assert snap["id"].dtype == np.uint64 and np.array_equal(snap["id"], ids)
    assert snap.option("depth") == "3"
    with pytest.warns(hubble.HubbleWarning, match="cold"):
        assert np.array_equal(np.isnan(snap["cold"]), masked.mask)


def test_a_function_is_called_once_when_its_field_is_needed():
    calls = []

    def luminosity():
        calls.append(1)
        return GAS["temp"] * u.erg / u.s

    snap = hubble.from_arrays(GAS["pos"], luminosity=luminosity, broken=lambda: 1 / 0, short=lambda: [1, 2], **VIEW)
    snap.map()
    assert not calls
    assert snap.map(quantity="luminosity").unit == "erg s-1" and np.array_equal(snap["luminosity"], GAS["temp"])
    assert calls == [1]
    with pytest.raises(hubble.Error, match="ZeroDivisionError"):
        snap.map(quantity="broken")
    with pytest.raises(ValueError, match="300 particles"):
        snap["short"]


@pytest.fixture
def file(tmp_path):
    return hubble.open(run.gadget_file(tmp_path), **VIEW)


def assert_like_file(snap, file, units=("file", "physical", "comoving")):
    """Gadget's solar mass and its kiloparsec have four and seven digits."""
    assert (snap.redshift, snap.period) == (pytest.approx(file.redshift), pytest.approx(file.period))
    for system in units:
        for options in ({}, {"quantity": "vlos"}, {"mode": "max"}):
            run.assert_same_map(snap.map(units=system, **options), file.map(units=system, **options), 5e-4)


def test_several_families_with_named_units_agree_with_their_file(file):
    planted = run.families()
    families = {name: {"position": one["pos"], "mass": one["mass"]} for name, one in planted.items()}
    families["gas"] |= {"h": GAS["h"], "density": GAS["rho"]}
    snap = hubble.from_arrays(
        families,
        velocity=np.concatenate([one["vel"] for one in planted.values()]),
        period=run.BOX,
        redshift=3,
        little_h=run.LITTLE_H,
        length_unit="kpc/h",
        mass_unit="1e10 Msun/h",
        velocity_unit=f"{run.A**0.5} km/s",
        **VIEW,
    )
    assert snap.families == ["gas", "dark", "star"]
    assert_like_file(snap, file)


def test_astropy_units_come_along(file):
    length, mass = run.A * u.kpc / cu.littleh, 1e10 * u.solMass / cu.littleh
    snap = hubble.from_arrays(
        u.Quantity(GAS["pos"], u.Unit(length)),
        (GAS["mass"] * mass).to(u.g / cu.littleh),
        (GAS["h"] * length).to(u.pc / cu.littleh),
        GAS["vel"] * run.A**0.5 * 1e3 * u.m / u.s,
        density=GAS["rho"] * mass / length**3,
        flux=GAS["u"] * u.mJy / u.sr,
        B=GAS["u"] * u.uG,
        period=run.BOX * length,
        redshift=3,
        little_h=run.LITTLE_H,
        **VIEW,
    )
    assert_like_file(snap, file.view(family="gas"))
    for name, unit in (("flux", u.mJy / u.sr), ("B", u.uG)):
        assert (snap[name] * u.Unit(snap.unit_of(name))).to_value(unit) == pytest.approx(GAS["u"])


def test_unyt_and_pynbody_units_come_along(file):
    unyt, pynbody = pytest.importorskip("unyt"), pytest.importorskip("pynbody")
    length = run.A / run.LITTLE_H
    snap = hubble.from_arrays(
        unyt.unyt_array(GAS["pos"], f"{length}*kpc"),
        unyt.unyt_array(GAS["mass"] * 1e10 / run.LITTLE_H, "Msun").to("lb"),
        unyt.unyt_array(GAS["h"] * length, "kpc").to("ly"),
        unyt.unyt_array(GAS["vel"] * run.A**0.5, "km/s"),
        density=unyt.unyt_array(GAS["rho"] * 1e10 / run.LITTLE_H / length**3, "Msun/kpc**3").to("g/cm**3"),
        period=run.BOX,
        redshift=3,
        **VIEW,
    )
    assert_like_file(snap, file.view(family="gas"))

    sim = pynbody.new(gas=len(GAS["mass"]))
    sim.properties.update(a=run.A, h=run.LITTLE_H)
    units = {"pos": "kpc a h^-1", "mass": "1e10 Msol h^-1", "h": "kpc a h^-1", "vel": "km s^-1 a^1/2"}
    for name, unit in (units | {"rho": "1e10 Msol kpc^-3 a^-3 h^2"}).items():
        sim[name] = GAS[name]
        sim[name].units = unit
    density = sim["rho"].copy()
    density.sim = None  # The results of pynbody's arithmetic often know no snapshot.
    snap = hubble.from_arrays(*(sim[name] for name in units), density=density, period=run.BOX, **VIEW)
    assert_like_file(snap, file.view(family="gas"))
    assert snap.view(width=sim["h"][:1], units="comoving").width == pytest.approx(GAS["h"][0])


def test_maps_have_the_arrays_own_units():
    snap = hubble.from_arrays(GAS["pos"] * u.Mpc, GAS["mass"] * u.kg, velocity=GAS["vel"] * u.cm / u.s, **VIEW)
    assert (snap.map().unit, snap.map().length_unit, snap.map().extent[1]) == ("kg Mpc-2", "Mpc", 0.75)
    assert (snap.unit_of("vx"), snap.measure().units["mass"]) == ("cm s-1", "kg")


def test_black_holes_are_points_unless_they_have_an_h():
    position = [[0.01, 0.01, 0], [0.31, 0.01, 0]]
    assert np.count_nonzero(hubble.from_arrays(position, family="bh", **VIEW).map()) <= 8
    assert np.count_nonzero(hubble.from_arrays(position, h=0.1, family="bh", **VIEW).map()) > 100


@pytest.mark.parametrize(("shift", "center"), [(0, 5), (-5, 0)])
def test_the_box_is_found(shift, center):
    snap = hubble.from_arrays(np.random.default_rng(4).random((3000, 3)) * 10 + shift, period=10)
    assert (snap.center, snap.width) == ((center,) * 3, 10)


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ({"position": np.zeros((3, 10))}, ValueError, r"\(N, 3\)"),
        ({"position": 3.0}, ValueError, r"\(N, 3\)"),
        ({"position": None}, TypeError, "position"),
        ({"position": "snap"}, TypeError, "position"),
        ({"position": {}}, ValueError, "no family"),
        ({"position": [[1, 2, 3], [1, 2]]}, ValueError, "position"),
        ({"mass": np.ones(9)}, ValueError, "mass has the shape"),
        ({"mass": np.ones((10, 3))}, ValueError, "mass has 3"),
        ({"mass": np.ones(10, complex)}, TypeError, "complex"),
        ({"mass": Exported(np.ones(10, complex))}, TypeError, "real numbers"),
        ({"velocity": np.ones(10)}, ValueError, "velocity"),
        ({"mass": np.ones(10) * u.K}, ValueError, "unit of mass"),
        ({"h": np.ones(10) * u.kpc}, ValueError, "have none"),
        ({"temperature": np.ones(10) * u.keV}, ValueError, "temperature"),
        ({"position": np.ones((10, 3)) * u.Mpc / cu.littleh}, ValueError, "little_h"),
        ({"family": "plasma"}, ValueError, "family"),
        ({"family": np.zeros(10)}, TypeError, "family"),
        ({"period": -1}, ValueError, "period"),
        ({"period": (1, 2)}, ValueError, "period"),
        ({"redshift": -1}, ValueError, "redshift"),
        ({"x": np.ones(10)}, ValueError, "two columns"),
        ({"widht": 3}, TypeError, "width"),
        ({"comm": 0}, TypeError, "mpi4py"),
    ],
)
def test_bad_arrays_raise(arguments, kind, words):
    with pytest.raises(kind, match=words):
        hubble.from_arrays(**{"position": np.zeros((10, 3))} | arguments)


def test_no_particles_give_an_empty_map():
    with pytest.warns(hubble.HubbleWarning):
        assert not hubble.from_arrays(np.zeros((0, 3)), period=1).map(size=4).values.any()
    assert [len(array) for array in hubble.smooth(np.zeros((0, 3)))] == [0, 0]


@pytest.mark.parametrize("period", [None, 1.0])
def test_smoothing_agrees_with_brute_force(period):
    random = np.random.default_rng(5)
    position, mass = random.random((2000, 3)), random.uniform(1, 2, 2000)
    distances, neighbors = cKDTree(position, boxsize=period).query(position, 20)
    exact_h = distances[:, -1] / 2
    q = distances / exact_h[:, None]
    kernel = np.where(q < 1, 1 - 1.5 * q**2 + 0.75 * q**3, 0.25 * (2 - q) ** 3) / (np.pi * exact_h[:, None] ** 3)
    h, density = hubble.smooth(position, mass, neighbors=20, period=period)
    assert h == pytest.approx(exact_h, rel=1e-5)  # The search works in float32.
    assert density == pytest.approx((mass[neighbors] * kernel).sum(axis=1), rel=1e-4)


@pytest.mark.filterwarnings("ignore::hubble.HubbleWarning")
def test_smoothing_refuses_what_would_shift_its_results():
    position = np.random.default_rng(6).random((100, 3))
    position[7, 1] = np.nan
    with pytest.raises(ValueError, match="not finite"):
        hubble.smooth(position)


CLOUD = np.random.default_rng(1).normal(size=(200, 3))
WHOLE = {"mode": "los", "center": (0, 0, 0), "width": 12, "size": 8}


@pytest.mark.parametrize("units", ["physical", "comoving"])
def test_astropys_lengths_are_physical_in_any_units(units):
    position = (CLOUD + 30) * u.kpc
    view = hubble.from_arrays(position, redshift=2).view(units=units, center=[30, 30, 30] * u.kpc)
    assert view.center == pytest.approx((30, 30, 30))
    assert view.measure(2 * u.kpc)["particles"] == (np.linalg.norm(CLOUD, axis=1) < 2).sum()


def test_arrays_for_options_do_what_the_options_do():
    def total(**given):
        drawn = hubble.from_arrays(CLOUD, **given).map(**WHOLE)
        return drawn.values.sum() * drawn.pixel**2

    five, is_right = np.full(200, 5.0), CLOUD[:, 0] > 0
    assert total(weight=five) == total(weight=lambda: five) == pytest.approx(1000)
    assert total(where=is_right) == total(where=list(is_right)) == pytest.approx(is_right.sum())
    assert np.nanmean(hubble.from_arrays(CLOUD, quantity=five).map(**WHOLE).values) == pytest.approx(5)
    assert len(hubble.from_arrays(np.eye(3), where=[True, False, True])["x"]) == 2
    assert len(hubble.from_arrays(np.eye(3), where=["x<1", "y<1", "z<2"])["x"]) == 1
    for name, array in (("mask", is_right), ("where", five)):
        with pytest.raises(TypeError, match="where"):
            total(**{name: array})
    for name in ("masses", "Mass", "hsml", "depth"):
        with pytest.warns(hubble.HubbleWarning, match=f"the array {name}"):
            total(**{name: five})
    with pytest.warns(hubble.HubbleWarning, match="name it mass"):
        hubble.from_arrays({"gas": {"position": CLOUD, "masses": five}})


def test_arrays_may_have_the_names_of_built_in_quantities():
    own = np.arange(200.0)
    snap = hubble.from_arrays(CLOUD, pressure=own, r=2 * own, flux=lambda: own * u.Jy)
    assert np.array_equal(snap["pressure"], own) and np.array_equal(snap["r + pressure"], 3 * own)
    assert snap.map(quantity="2*flux", **WHOLE).unit == "Jy"


def test_a_function_that_waits_for_its_own_snapshot_raises():
    snap = hubble.from_arrays(CLOUD, density=lambda: snap["h"] ** -3, loop=lambda: snap["loop"])
    with pytest.raises(ValueError, match="beforehand"):
        snap.map(mode="max", size=8)
    with pytest.raises(ValueError, match="beforehand"):
        snap["loop"]
    assert snap["density"] == pytest.approx(snap["h"] ** -3)  # One that is named is called before the work begins.
