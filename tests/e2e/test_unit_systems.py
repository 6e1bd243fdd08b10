"""One set of particles has the same physical values in every code's conventions and in any system of units."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
import snapshot_writers as write
from unit_writers import KPC, MSUN, YEAR, age_of_universe, numbers_in, picked

N = 40
H, MATTER, BOX = 0.68, 0.31, 3000 * KPC
GRAVITY = 4.30091727e-6 * KPC * 1e10 / MSUN
KELVIN_PER_ENERGY = 2 / 3 * 121.14751e-10 * 4 / (3 + 5 * 0.76)  # For ionised gas, and erg/g.

# Powers of the centimetre, the gram and the second.
POWERS = {"pos": (1, 0, 0), "vel": (1, 0, -1), "mass": (0, 1, 0), "rho": (-3, 1, 0), "u": (2, 0, -2), "h": (1, 0, 0)}
POWERS["sfr"] = (0, 1, -1)
NAMES = {"pos": "Coordinates", "vel": "Velocities", "mass": "Masses", "rho": "Density", "u": "InternalEnergy"}
NAMES |= {"h": "SmoothingLength", "sfr": "StarFormationRate", "born": "StellarFormationTime"}
OWN_NAMES = {
    "eagle": {"vel": "Velocity", "mass": "Mass"},
    "swift": {"rho": "Densities", "u": "InternalEnergies", "h": "SmoothingLengths", "sfr": "StarFormationRates"},
}
SUPPORT = {"swift": 1.936492, "pkdgrav": 2}  # The kernel's radius, in stored smoothing lengths.


@dataclass
class Unit:
    """Physical value in cgs = stored value x cgs x a^a_power x h^h_power."""

    cgs: float
    a_power: float
    h_power: float


class Run:
    """Gas and stars in physical cgs, and the units that one code keeps them in."""

    def __init__(self, code, seed, decades):
        self.code, self.random = code, np.random.default_rng(seed)
        uniform = self.random.uniform
        self.cosmological = seed % 3 != 0
        self.a = uniform(0.2, 0.9) if self.cosmological else 1
        self.now = age_of_universe(self.a, H, MATTER) * 1e9 * YEAR
        self.born_at = uniform(0.1, 1, N) * self.a
        self.born = (
            age_of_universe(self.born_at, H, MATTER) * 1e9 * YEAR if self.cosmological else uniform(-1, 1, N) * self.now
        )
        moving = {"pos": (0.4 * BOX * self.a, 3), "vel": (1e7, 3), "mass": (1e6 * MSUN, 1)}
        gas = moving | {"rho": (1e-26, 1), "u": (1e13, 1), "h": (30 * KPC, 1), "sfr": (MSUN / YEAR, 1)}
        self.gas, self.stars = (
            {key: size * uniform(0.5, 1, (N, width)).squeeze() for key, (size, width) in sizes.items()}
            for sizes in (gas, moving)
        )
        self.length, self.mass, self.speed = np.array([KPC, 1e10 * MSUN, 1e5]) * 10 ** uniform(*decades)
        if code == "pkdgrav":
            self.speed = np.sqrt(GRAVITY * self.mass / self.length)
        self.per_h = code not in ("swift", "pkdgrav")
        self.units = {key: self.code_unit(key) for key in POWERS}
        self.second = self.speed / self.length * H**self.per_h

    def code_unit(self, key):
        if key == "sfr" and self.per_h:
            return Unit(MSUN / YEAR, 0, 0)
        length, mass, time = POWERS[key]
        of_velocity = {"swift": 0, "pkdgrav": 1}.get(self.code, 0.5)
        a_power = {"vel": of_velocity, "u": -2 * (self.code == "swift"), "sfr": 0}.get(key, length)
        cgs = self.length ** (length + time) * self.mass**mass * self.speed**-time
        return Unit(cgs, a_power, -(length + mass + time) * self.per_h)

    def scramble(self):
        """Gives each array a unit of its own."""
        for key, unit in self.units.items():
            a_power, h_power = self.random.choice([-1, 0, 0.5, 1], 2)
            cgs = unit.cgs * 10 ** self.random.uniform(-3, 3)
            self.units[key] = replace(
                unit, cgs=cgs, a_power=a_power, h_power=h_power * (self.cosmological or self.per_h)
            )

    def stored(self, family):
        """The family's arrays as the code keeps them."""
        arrays = {}
        for key, values in family.items():
            unit = self.units[key]
            values = values * (2 / SUPPORT.get(self.code, 1) if key == "h" else 1)
            arrays[key] = values / (unit.cgs * self.a**unit.a_power * H**unit.h_power)
        if family is self.stars:
            arrays["born"] = self.born_at if self.cosmological and self.code != "pkdgrav" else self.born * self.second
        return arrays

    def attributes(self, key):
        unit, (length, mass, time) = self.units[key], POWERS[key]
        if self.code in ("gadget4", "arepo"):
            powers = {"length_scaling": length + time, "mass_scaling": mass, "velocity_scaling": -time}
            return powers | {"to_cgs": unit.cgs, "a_scaling": unit.a_power, "h_scaling": unit.h_power}
        if self.code == "eagle":
            return {
                "CGSConversionFactor": unit.cgs,
                "aexp-scale-exponent": unit.a_power,
                "h-scale-exponent": unit.h_power,
            }
        if self.code != "swift":
            return {}
        said = {"U_L exponent": length, "U_M exponent": mass, "U_t exponent": time, "a-scale exponent": unit.a_power}
        said |= {
            "h-scale exponent": unit.h_power,
            "Conversion factor to CGS (not including cosmological corrections)": unit.cgs,
        }
        return {name: [float(value)] for name, value in said.items()}

    def groups(self, with_units=True):
        a, on = self.a, int(self.cosmological)
        time = a if on and self.per_h else self.now * self.second
        header = {"Time": time, "Redshift": 1 / a - 1}
        model = {"Omega0": MATTER * on, "OmegaLambda": (1 - MATTER) * on, "HubbleParam": H}
        units = {"UnitLength_in_cm": self.length, "UnitMass_in_g": self.mass, "UnitVelocity_in_cm_per_s": self.speed}
        others = {"Omega_m": MATTER, "Omega_lambda": 1 - MATTER, "Cosmological run": on}
        if self.code == "gizmo":
            units = {
                "UnitLength_In_CGS": self.length / H,
                "UnitMass_In_CGS": self.mass / H,
                "UnitVelocity_In_CGS": self.speed,
            }
            return {"Header": header | units | {"GIZMO_version": 2022, "HubbleParam": H, "ComovingIntegrationOn": on,
                                                "Omega_Matter": MATTER, "Omega_Lambda": 1 - MATTER}}  # fmt: skip
        if self.code == "pkdgrav":
            others |= {"HubbleParam": H, "Hubble0": H * 1e4 / KPC / self.second}
            units = {"KpcUnit": self.length / KPC, "MsolUnit": self.mass / MSUN}
            return {"Header": header | {"PKDGRAV version": "3.3"}, "Cosmology": others, "Units": units,
                    "Parameters": {"bPeriodic": 0}}  # fmt: skip
        if self.code == "swift":
            units = {"Unit length in cgs (U_L)": self.length, "Unit mass in cgs (U_M)": self.mass}
            units["Unit time in cgs (U_t)"] = self.length / self.speed
        units = units if with_units else {}
        return {
            "gadget4": {"Header": header, "Parameters": model | units | {"ComovingIntegrationOn": on}},
            "arepo": {"Header": header | model | units},
            "eagle": {"Header": header | model | ({"ExpansionFactor": a} if on else {}), "Units": units},
            "swift": {"Header": header | {"Scale-factor": a}, "Cosmology": others | {"h": H}, "Units": units,
                      "HydroScheme": {"Kernel gamma": SUPPORT["swift"]}},
        }[self.code]  # fmt: skip

    def save(self, path, with_units=True):
        import h5py

        names = NAMES | OWN_NAMES.get(self.code, {})
        with h5py.File(path, "w") as file:
            for name, attributes in self.groups(with_units).items():
                file.create_group(name).attrs.update(attributes)
            for kind, family, first_id in ((0, self.gas, 0), (4, self.stars, N)):
                file[f"PartType{kind}/ParticleIDs"] = first_id + np.arange(N)
                for key, values in self.stored(family).items():
                    dataset = file.create_dataset(f"PartType{kind}/{names[key]}", data=values)
                    dataset.attrs.update(self.attributes(key) if key in POWERS else {})
        return names["sfr"]

    def truth(self):
        """Of the first gas particle and the first star, in kpc, solar masses, km/s, Gyr and kelvin."""
        gas, star = ({"mass": f["mass"][0] / MSUN, "vy": f["vel"][0, 1] / 1e5} for f in (self.gas, self.stars))
        gas |= {"h": self.gas["h"][0] / KPC, "density": self.gas["rho"][0] / MSUN * KPC**3}
        gas["temperature"] = self.gas["u"][0] * KELVIN_PER_ENERGY
        return gas, star | {"age": (self.now - self.born[0]) / (1e9 * YEAR)}


def check_particles(hubble, path, run, rate=None):
    gas, star = run.truth()
    if rate:
        gas[rate] = run.gas["sfr"][0] / MSUN * YEAR
    for first_id, truth in ((0, gas), (N, star)):
        found = picked(hubble, path, first_id)
        # Ages come from a table of the expansion, which is good to six digits of the universe's age.
        assert {name: found.get(name) for name in truth} == pytest.approx(truth, rel=1e-4)


CODES = ["gadget4", "arepo", "gizmo", "eagle", "swift", "pkdgrav"]
# The least and the greatest powers of ten by which the units of length, mass and velocity differ from Gadget's usual.
WIDE = (np.full(3, -30), np.full(3, 40))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("code", CODES)
def test_each_code_in_any_units(hubble, code, seed):
    write.need_hdf5(hubble)
    run = Run(code, 3 * CODES.index(code) + seed, WIDE)
    check_particles(hubble, "snap", run, run.save(hubble.folder / "snap"))


@pytest.mark.parametrize(("seed", "with_units"), [(100, True), (101, False), (102, True)])
@pytest.mark.parametrize("code", ["gadget4", "arepo", "eagle", "swift"])
def test_each_array_in_a_unit_of_its_own(hubble, code, seed, with_units):
    write.need_hdf5(hubble)
    run = Run(code, seed + 3 * CODES.index(code), WIDE)
    run.scramble()
    check_particles(hubble, "snap", run, run.save(hubble.folder / "snap", with_units))


def check_maps_cuts_and_sums(hubble, path, run, ranks):
    middle, side = 0.3 * BOX * run.a / KPC, 0.25 * BOX * run.a / KPC
    edges = np.linspace(middle - side / 2, middle + side / 2, 3)
    x, y, _ = run.gas["pos"].T / KPC
    mass, heat = (np.histogram2d(y, x, (edges, edges), weights=run.gas["mass"] * w)[0] for w in (1, run.gas["u"]))
    view = ("--units", "physical", "--family", "gas", "--mode", "los", "--size", "2x2", "--width", f"{side}kpc")
    view += ("--center", ",".join([f"{middle}kpc"] * 3))
    np.testing.assert_allclose(hubble.map(path, *view, ranks=ranks), mass / MSUN / (side / 2) ** 2, rtol=1e-5)
    np.testing.assert_allclose(
        hubble.map(path, *view, "--quantity", "temperature", ranks=ranks), heat / mass * KELVIN_PER_ENERGY, rtol=1e-5
    )

    inside = np.linalg.norm(run.gas["pos"] / KPC - middle, axis=1) < side / 3
    chosen = inside & (run.gas["u"] * KELVIN_PER_ENERGY > 3.5e4)
    sums = hubble(path, *view, "--where", "temperature>3.5e4", "--measure", f"{side / 3}kpc", ranks=ranks).stdout
    assert 0 < chosen.sum() < inside.sum()
    assert numbers_in(sums)["mass"] == pytest.approx(run.gas["mass"][chosen].sum() / MSUN, rel=1e-5)
    return view


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("code", CODES)
def test_maps_means_cuts_and_sums_agree_in_any_units(hubble, code, ranks):
    write.need_hdf5(hubble)
    seed = 300 + 2 * CODES.index(code) + ranks // 2
    run = Run(code, seed, WIDE)
    run.save(hubble.folder / "snap")
    view = check_maps_cuts_and_sums(hubble, "snap", run, ranks)
    Run(code, seed, (np.zeros(3), np.zeros(3))).save(hubble.folder / "usual")
    smooth = (*view, "--size", "8x8", "--resmooth", "--mode", "project" if seed % 4 < 2 else "slice")
    right = hubble.map("usual", *smooth)
    np.testing.assert_allclose(hubble.map("snap", *smooth, ranks=ranks), right, atol=1e-5 * right.max(), rtol=1e-4)


@pytest.mark.parametrize("code", CODES)
def test_a_written_pot_means_what_its_source_meant(hubble, code):
    write.need_hdf5(hubble)
    index = CODES.index(code)
    run = Run(code, 200 + index, (np.full(3, -3), np.full(3, 3)))
    run.save(hubble.folder / "snap")
    ranks = 3 if index % 2 else 1
    hubble("snap", "--write", "copy.pot", ranks=ranks)
    check_particles(hubble, "copy.pot", run)
    check_maps_cuts_and_sums(hubble, "copy.pot", run, 1)
