"""Expressions against NumPy and astropy, and the built-in quantities against their definitions and pynbody's."""

import warnings
from fractions import Fraction

import numpy as np
import pytest
import snapshot_writers as write
from astropy import constants
from astropy import units as u
from astropy.io import fits
from planted import cloud, write_dark
from test_unit_systems import KELVIN_PER_ENERGY, N, Run

WIDTH = 400 * u.kpc


class Row:
    """A cosmological run whose gas particles each fall in one pixel of a row, so that a map lists their values."""

    def __init__(self, hubble, code="gadget4", seed=1):
        write.need_hdf5(hubble)
        if not hubble.has("FITS"):
            pytest.skip("needs FITS")
        self.hubble, run = hubble, Run(code, seed, (np.full(3, -1), np.ones(3)))
        self.a, gas = run.a, run.gas
        middle = gas["pos"].mean()
        gas["pos"][:, 0] = middle + ((np.arange(N) + 0.5) / N - 0.5) * WIDTH.to_value("cm")
        gas["pos"][:, 1] = middle
        gas["vel"] -= 0.7 * gas["vel"].max()
        run.save(hubble.folder / "snap")
        self.stored = run.stored(gas)
        center = ",".join([repr(float(self.stored["pos"][0, 1]))] * 3)
        self.flags = ["snap", "--family", "gas", "--mode", "max", "--size", f"{N}x1", "--center", center]
        self.flags += ["--width", f"{WIDTH.value}pkpc", "--units", "physical"]
        self.offset, self.velocity = (gas["pos"] - middle) * u.cm, gas["vel"] * u.cm / u.s
        self.energy = gas["u"] * u.erg / u.g
        self.values = {
            "mass": gas["mass"] * u.g,
            "density": gas["rho"] * u.g / u.cm**3,
            "h": gas["h"] * u.cm,
            "temperature": gas["u"] * KELVIN_PER_ENERGY * u.K,
            "InternalEnergy" if code != "swift" else "InternalEnergies": self.energy,
            "StarFormationRate" if code != "swift" else "StarFormationRates": gas["sfr"] * u.g / u.s,
            "speed": np.linalg.norm(self.velocity, axis=1),
            "r": np.linalg.norm(self.offset, axis=1),
            "n_H": 0.76 * gas["rho"] * u.g / u.cm**3 / constants.m_p,
        }

    def maps(self, commands, *flags, ranks=1):
        """The values after each of the commands, with the units of their FITS headers."""
        script = "".join(f"{lines}\nsave {k}.fits\n" for k, lines in enumerate(commands))
        self.hubble(*self.flags, *flags, "--script", "-", stdin=script, ranks=ranks)
        saved = (fits.getdata(self.hubble.folder / f"{k}.fits", header=True) for k in range(len(commands)))
        return [data[0].astype(float) * u.Unit(header.get("BUNIT", "")) for data, header in saved]

    def passing(self, cuts, *flags, ranks=1):
        commands = [f"no-where\nwhere {cut}" for cut in cuts]
        return [np.isfinite(values) for values in self.maps(commands, "--quantity", "mass", *flags, ranks=ranks)]


def literal(value):
    """A scalar with its unit, as Hubble reads it."""
    value = value.decompose(bases=[u.g, u.km, u.yr, u.K])
    powers = zip(value.unit.bases, value.unit.powers, strict=True)
    return f"{float(value.value)!r}" + "*".join(f"{base}^({Fraction(p).limit_denominator(1000)})" for base, p in powers)


def random_expression(random, values, depth):
    """Its text and its values. They are positive, and differences are far from 0, so that errors stay small."""
    if depth == 0:
        name = random.choice(list(values))
        return name, values[name]
    (a, x), (b, y) = (random_expression(random, values, random.integers(depth)) for _ in range(2))
    like = 0.5 * x.min() / y.max()  # Brings the second to the dimension of the first.
    scaled = f"{literal(like)} * ({b})"
    middle = np.sort(y)[N // 2 : N // 2 + 2].mean()
    power = random.choice([2, -1, 0.5, -1.5, 1 / 3])
    constant, size = [("G", constants.G), ("k_B", constants.k_B), ("m_p", constants.m_p)][random.integers(3)]
    plain = (y / y.max()).to_value("")
    ratio = f"({b}) / {literal(y.max())}"
    forms = [
        (f"({a})*({b})", x * y),
        (f"({a}) / ({b})", x / y),
        (f"{a} + {scaled}", x + like * y),
        (f"{a} - {scaled}", x - like * y),
        (f"({a})^{float(power)!r}", x**power),
        (f"sqrt(abs(-({a})))", np.sqrt(x)),
        (f"pi*{constant}*({a})", np.pi * size * x),
        (f"max({a}, 4 * {scaled})", np.maximum(x, 4 * like * y)),
        (f"min(4 * {scaled}, {a})", np.minimum(x, 4 * like * y)),
        (f"if({b} < {literal(middle)}, {a}, {scaled})", np.where(y < middle, x, like * y)),
        (f"({a}) * exp({ratio})", x * np.exp(plain)),
        (f"ln(2 + {ratio}) ^ log10(10 + {ratio})", np.log(2 + plain) ** np.log10(10 + plain) * u.one),
    ]
    return forms[random.integers(len(forms))]


@pytest.mark.filterwarnings("ignore:.*multiple slashes")  # Fractional powers look like that to astropy.
@pytest.mark.parametrize(("code", "seed", "ranks"), [("gadget4", 1, 1), ("swift", 2, 3), ("eagle", 3, 1)])
def test_random_expressions_agree_with_numpy_and_astropy(hubble, code, seed, ranks):
    row, random = Row(hubble, code, seed), np.random.default_rng(seed)
    cases = [random_expression(random, row.values, 3) for _ in range(60)]
    found = row.maps([f"quantity {text}" for text, _ in cases], ranks=ranks)
    for (text, truth), values in zip(cases, found, strict=True):
        # The test's own constants, and the temperature's, have six digits.
        np.testing.assert_allclose(values.to_value(truth.unit), truth.value, rtol=1e-4, err_msg=text)


@pytest.mark.parametrize(("code", "ranks"), [("gadget4", 1), ("swift", 3)])
def test_built_in_quantities_follow_their_definitions(hubble, code, ranks):
    row = Row(hubble, code)
    axis, rest = np.array([1, 2, -2]) / 3, np.array([10, -20, 5])
    d, v = row.offset, row.velocity - rest * row.velocity[0, 0] / row.stored["vel"][0, 0]
    height, spin = d @ axis, np.cross(d, v) @ axis
    flat = d - height[:, None] * axis
    cylindrical, n_h, energy = np.linalg.norm(flat, axis=1), row.values["n_H"], row.energy
    truth = {
        "r": row.values["r"],
        "v_r": (d * v).sum(1) / row.values["r"],
        "R": cylindrical,
        "height": height,
        "v_R": (flat * v).sum(1) / cylindrical,
        "v_phi": spin / cylindrical,
        "j_z": spin,
        "sound_speed": np.sqrt(10 / 9 * energy),
        "n_H": n_h,
        "pressure": 2 / 3 * row.values["density"] * energy / constants.k_B,
        "entropy": constants.k_B * row.values["temperature"] / (1.76 / 1.52 * n_h) ** (2 / 3),
    }
    flags = ["--spin-axis", "1,2,-2", "--rest-velocity", "10,-20,5"]
    found = dict(zip(truth, row.maps([f"quantity {name}" for name in truth], *flags, ranks=ranks), strict=True))
    for name, values in truth.items():
        scale = np.abs(values.value).max()
        np.testing.assert_allclose(found[name].to_value(values.unit), values.value, atol=1e-5 * scale, err_msg=name)

    fixed = {"n_H": "cm-3", "pressure": "K cm-3", "entropy": "keV cm2"}
    for system in ("file", "comoving"):
        again = row.maps([f"units {system}\nquantity {name}" for name in fixed])
        for (name, unit), values in zip(fixed.items(), again, strict=True):
            assert values.unit == found[name].unit == u.Unit(unit)
            np.testing.assert_allclose(values.value, found[name].value, rtol=1e-6)


@pytest.mark.parametrize("ranks", [1, 3])
def test_conditions_select_what_numpy_does(hubble, ranks):
    row = Row(hubble)
    t, n, r = row.values["temperature"].value, row.values["n_H"].to_value("cm-3"), row.values["r"].to_value("kpc")
    low, high, dense, far = *np.quantile(t, [0.3, 0.8]), np.median(n), np.median(r)
    stored = np.median(row.stored["rho"])
    many = " and ".join(f"temperature>{low - k}" for k in range(9))
    cuts = {
        f"{low}<temperature<={high}": (low < t) & (t <= high),
        f"n_H>{dense} and r<{far}kpc": (n > dense) & (r < far),
        f"n_H>{dense * 1e6}m^-3 or not r<{far / row.a}ckpc": (n > dense) | (r >= far),
        f"density>{stored}": row.stored["rho"] > stored,  # In the file's units, although the map's are physical.
        f"n_H*temperature<{np.median(n * t)}K/cm^3": n * t < np.median(n * t),
        "vx>vy": row.velocity[:, 0] > row.velocity[:, 1],
        "id==3 or id==7": np.isin(np.arange(N), [3, 7]),
        f"{many} and r<{far}kpc": (t > low) & (r < far),
        "hot and id>=0": t > high,
    }
    found = row.passing(cuts, "--define", f"limit={high}K", "--define", "hot=temperature>limit", ranks=ranks)
    for (cut, truth), passes in zip(cuts.items(), found, strict=True):
        assert 0 < truth.sum() < N and (passes == truth).all(), cut
    level = np.median(row.values["density"])
    (masked,) = row.maps([f"mask {literal(level)}"], "--quantity", "mass")
    assert (np.isfinite(masked) == (row.values["density"] > level)).all()


def test_map_unit_converts_the_values_and_weights_carry_theirs(hubble):
    row = Row(hubble)
    column = row.values["mass"] / (WIDTH / N) ** 2
    commands = ["map-unit Msun/pc^2", "units file\nmap-unit g cm-2", "weight n_H/m_p\nmap-unit cm^-5"]
    truths = [column.to("Msun/pc2"), column.to("g/cm2"), (column * row.values["n_H"] / constants.m_p).to("cm-5")]
    for values, truth in zip(row.maps(commands, "--mode", "los"), truths, strict=True):
        assert values.unit == truth.unit
        np.testing.assert_allclose(values.value, truth.value, rtol=1e-5)
    assert " M☉/pc²" in hubble(*row.flags, "--mode", "los", "--map-unit", "Msun/pc^2", "--value", "0,0").stdout


@pytest.mark.parametrize(
    ("name", "text", "unit"),
    [
        ("n_H", "0.76*density/m_p", "cm-3"),
        ("pressure", "density*temperature/m_p/if(temperature<1e4, 1.22, 0.59)", "K cm-3"),
        ("n_e", "1.2*n_H", "cm-3"),
    ],
)
def test_a_definition_keeps_the_unit_of_a_built_in_quantity(hubble, name, text, unit):
    row = Row(hubble)
    n, t = row.values["n_H"], row.values["temperature"]
    truths = {"n_H": n, "pressure": n / 0.76 * t / np.where(t < 1e4 * u.K, 1.22, 0.59), "n_e": 1.2 * n}
    truth = truths[name].to_value(unit)
    level, flags = np.median(truth), ["--define", f"{name}={text}"]
    for values in row.maps([f"units {system}\nquantity {name}" for system in ("file", "comoving")], *flags):
        assert values.unit == u.Unit(unit)
        np.testing.assert_allclose(values.value, truth, rtol=1e-4)
    assert (row.passing([f"{name}>{level}"], *flags)[0] == (truth > level)).all()


def test_a_guessed_unit_is_warned_of_and_does_not_follow_units(hubble):
    import h5py

    row = Row(hubble)
    with h5py.File(hubble.folder / "snap", "a") as file:
        file["PartType0/Odd"] = np.arange(1.0, N + 1)
    found = row.maps([f"units {system}\nquantity Odd/1uG" for system in ("file", "physical", "comoving")])
    np.testing.assert_array_equal(found[1:], found[:2])
    for flags, warns in [("--where Odd>1uG", True), ("--quantity Odd*mass", True), ("--where Odd>3", False)]:
        assert ("gives no unit for Odd" in hubble(*row.flags, *flags.split(), "-o", "a.npy").stderr) == warns


def test_a_saved_view_and_a_streamed_frame_give_the_same_map(hubble):
    view = ["--sample", "galaxy", "--particles", 20000, "--family", "gas", "--size", "48x32", "--mode", "los"]
    typed = ["--define", "spin=v_phi/speed", "--quantity", "spin^2", "--where", "R<8kpc or abs(vlos)>150km/s"]
    first = hubble.map(*view, *typed, "--edge-on", "--map-unit", "m/km", "-o", "a.png")
    assert 900 < np.nanmedian(first) <= 1000
    np.testing.assert_array_equal(hubble.map(*view[:4], "--view-from", "a.png"), first)

    row = Row(hubble)  # With a centre and a width, one frame streams the file, and a script loads it.
    typed = ["--quantity", "v_r*n_H-v_phi*n_H", "--where", "id<20 or temperature>1e9"]
    streamed = hubble.map(*row.flags, *typed)
    assert np.isfinite(streamed).sum() == 20
    np.testing.assert_array_equal(streamed[0], row.maps(["measure", "measure"], *typed)[1].value)


def test_between_outputs_an_expression_is_of_the_moved_particles(hubble):
    position = np.array([[-3.0, 1, 0], [9, 0, 0]])
    for k in range(2):
        write_dark(
            hubble.folder / f"s{k}", position + [6 * k, 0, 0], velocity=[6, 0, 0], time=k, ids=[2**24 + 1, 2**24]
        )
    flags = ["s0", "s1", "--at", 0.5, "--center", "0,0,0", "--width", 40, "--size", "8x8", "--mode", "max"]
    values = hubble.map(*flags, "--quantity", "r", "--where", f"id=={2**24 + 1} or r>20")
    assert values[np.isfinite(values)] == pytest.approx([1])


def test_radii_reach_across_periodic_edges_and_do_not_steer_the_centre(hubble):
    position = np.mod(0.02 * np.random.default_rng(2).normal(size=(3000, 3)) + 0.99, 1) - 0.5
    write_dark(hubble.folder / "snap", position)
    flags = ["snap", "--period", 1, "--mode", "los", "--size", "32x32", "--width", 0.25]
    values = hubble.map(*flags, "--center", "0.49,0.49,0.49", "--where", "r<0.03")
    offset = np.mod(position - 0.49 + 0.5, 1) - 0.5
    assert values.sum() * (0.25 / 32) ** 2 == pytest.approx((np.linalg.norm(offset, axis=1) < 0.03).sum())
    for center in ("shrink", "auto"):
        whole, inner, outer = (
            hubble.map(*flags, "--center", center, "--where", cut) for cut in ("r>=0", "r<0.03", "r>=0.03")
        )
        assert inner.sum() > 0.3 * whole.sum()
        np.testing.assert_allclose(inner + outer, whole, rtol=1e-6)
    counted = hubble("snap", "--period", 1, "--where", "r<0.03", "--measure", "0.49,0.49,0.49,0.2").stdout
    assert (
        counted
        == hubble(
            "snap", "--period", 1, "--center", "auto", "--where", "r<0.03", "--measure", "0.49,0.49,0.49,0.2"
        ).stdout
    )


def test_what_where_took_before_expressions_means_the_same(hubble):
    values = np.arange(50)
    write_dark(hubble.folder / "snap", cloud(50)[0])
    for name in ("amiga.grp", "my-col", "my", "12C", "R", "Fe+H (dex)"):
        (hubble.folder / f"snap.{name}").write_text(write.ascii_array(values + 100 * (name == "my")).decode())
    cuts = {"amiga.grp=3": 1, "MY-COL <= 1.5D+00": 2, "my-col!=+4": 49, "12c>=4.5e1": 5, "r<10": 10, "my-R==100": 50}
    cuts |= {"Fe+H (dex)>1.0-100": 49, "{my}-{my-col}>-1": 50}
    for cut, count in cuts.items():
        assert f"particles: {count}\n" in hubble("snap", "--where", cut, "--measure", "0,0,0,1e3").stdout, cut


MISTAKES = {
    "--quantity density+mass": "at character 8 of 'density+mass': cannot add a density and a mass",
    "--quantity 2*temprature": "did you mean 'temperature'",
    "--quantity n_h": "did you mean 'n_H'",
    "--where density*h>5": "as in 5Msun/pc^2",
    "--define n=density/m_p --where n>0.1": "as in 0.1cm^-3",
    "--define n=density/m_p --quantity log10(n)": "as in /1cm^-3",
    "--define pressure=density*speed^2 --where abs(pressure)>1e3": "as in 1000erg/cm^3",
    "--range 1,2cm^-2": "a surface density cannot be given in cm⁻²",
    "--where r": "not a cut",
    "--where id==9007199254740993|x>0": "2^53",
    "--define Density=1": "has a meaning already",
    "--define a=a+1": "only those before it",
    "--define a": "NAME=EXPRESSION",
    "--map-unit cm^-2": "a surface density cannot be given in cm⁻²",
    "--map-unit furlongs": "not a unit",
    "--family star --quantity 2*n_H": "for gas alone",
    "--family star --quantity 2*temperature": "have no temperature",
    "--mask temperature": "cannot compare",
    "--spin-axis 0,0,0": "no direction",
}


@pytest.mark.parametrize("flags", MISTAKES)
def test_a_mistake_is_explained_before_any_frame(hubble, flags):
    error = hubble("--sample", "galaxy", "--particles", 1000, *flags.split(), "-o", "a.png", status=2).stderr
    assert MISTAKES[flags] in error
    assert not (hubble.folder / "a.png").exists()


def test_a_built_in_quantity_names_the_source_that_is_missing(hubble):
    (hubble.folder / "snap").write_text("x[kpc] y[kpc] z[kpc] mass[Msun] vx[km/s] vy[km/s] vz[km/s]\n1 2 3 4 5 6 7\n")
    for name in ("sound_speed", "pressure", "entropy"):
        assert f"{name} is made from temperature" in hubble("snap", "--quantity", name, "-o", "a.png", status=2).stderr


def test_hydrogen_is_gas_alone(hubble):
    flags = ["--sample", "galaxy", "--particles", 5000, "--center", "0,0,0", "--width", 30, "--size", "16x16"]
    of_all = hubble.map(*flags, "--mode", "los", "--quantity", "n_H")
    np.testing.assert_array_equal(of_all, hubble.map(*flags, "--mode", "los", "--quantity", "n_H", "--family", "gas"))


@pytest.mark.parametrize("path", ["gadget/multifile/test_g2_snap", "tipsy/tiny/tiny.000640"])
def test_built_in_quantities_agree_with_pynbody(hubble, real_data, path):
    pynbody = pytest.importorskip("pynbody")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        snapshot = pynbody.load(str(real_data / path))
        gas = snapshot.gas
        if path.startswith("gadget"):  # The file names no units. pynbody's guess is Mpc, and a factor of a in u.
            snapshot.set_units_system(distance="kpc a h^-1", velocity="km s^-1 a^1/2", mass="1e10 Msol h^-1")
            gas["u"].units = "km^2 s^-2"
        center = np.median(np.array(gas["pos"], float), axis=0)
        gas["pos"] -= center
        snapshot.physical_units()
        n_h = 0.76 * gas["rho"].in_units("m_p cm^-3")
        names = {"r": "r", "v_r": "vr", "R": "rxy", "height": "z", "v_R": "vrxy", "v_phi": "vphi", "j_z": "jz"}
        truth = {ours: gas[theirs] for ours, theirs in names.items()}
        truth |= {"sound_speed": gas["cs"].in_units("km s^-1"), "pressure": gas["p"].in_units("k K cm^-3"), "n_H": n_h}
        least = 0 if "u" in gas.loadable_keys() else 2e4  # Without energies, pynbody takes cold gas to be neutral.
        hot, mass = np.array(gas["temp"] > least), np.array(gas["mass"], float)
    flags = [
        real_data / path,
        "--family",
        "gas",
        "--units",
        "physical",
        "--period",
        0,
        "--mode",
        "los",
        "--size",
        "1x1",
    ]
    flags += ["--center", ",".join(map(str, center)), "--width", 1e6, "--where", f"temperature>{least}"]
    for name, values in truth.items():
        values = np.array(values, float)[hot]
        found = hubble.map(*flags, "--quantity", name).item(), hubble.map(*flags, "--quantity", f"abs({name})").item()
        means = np.average([values, np.abs(values)], axis=1, weights=mass[hot])
        # pynbody takes X = 0.755 for the mean molecular weight, and rounds the solar mass to four digits.
        assert found == pytest.approx(means, abs=5e-3 * means[1]), name
