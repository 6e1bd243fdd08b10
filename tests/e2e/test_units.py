"""Where a snapshot's units and cosmology come from, and what is said when they are a guess."""

import numpy as np
import pytest
import snapshot_writers as write
from pytest import approx
from snapshot_writers import info, put
from unit_writers import KPC, MSUN, YEAR, age_of_universe, hdf5, numbers_in, picked

SET = write.particles()
UNITS = {"UnitLength_in_cm": KPC, "UnitMass_in_g": 1e10 * MSUN, "UnitVelocity_in_cm_per_s": 1e5}
MODEL = {"Omega0": 0.3, "OmegaLambda": 0.7, "HubbleParam": 0.7}
HALF = {"Time": 0.5, "Redshift": 1.0}
SWIFT_CGS = "Conversion factor to CGS (not including cosmological corrections)"
CRITICAL = 277.5366e-10  # In 10^10 solar masses/h for each (kpc/h)^3.


def warnings_of(hubble, path, *arguments):
    return hubble(path, *write.POINT, "--mode", "los", *arguments, "-o", "map.npy").stderr


def scaling(length, mass, velocity, a, h, to_cgs):
    names = ("length_scaling", "mass_scaling", "velocity_scaling", "a_scaling", "h_scaling", "to_cgs")
    return dict(zip(names, map(float, (length, mass, velocity, a, h, to_cgs)), strict=True))


def eagle(to_cgs, a, h):
    return {"CGSConversionFactor": to_cgs, "aexp-scale-exponent": a, "h-scale-exponent": h}


def test_arrays_outside_the_runs_units(hubble):
    gauss = np.sqrt(1e10 * MSUN / KPC**3) * 1e5
    arrays = {
        "Masses": 1.0,
        "MagneticField": ([2.0, 0, 0], scaling(-1.5, 0.5, 1, -2, 1, gauss)),
        "BH_Mdot": (3.0, scaling(-1, 1, 1, 0, 0, 1e15 * MSUN / KPC)),
        "StarFormationRate": 4.0,
        "Odd": 5.0,
    }
    path = hdf5(hubble, {"Header": HALF | MODEL | UNITS}, {0: arrays})
    lines = hubble(path, "--units", "physical", "--pick", "id:0").stdout
    expected = {"MagneticField_x": 2 * gauss * 4 * 0.7, "BH_Mdot": 30.6814, "StarFormationRate": 4, "Odd": 5}
    assert {name: numbers_in(lines)[name] for name in expected} == approx(expected, rel=1e-5)
    assert " G\n" in lines and "StarFormationRate: 4 M☉/yr" in lines
    assert "BH_Mdot: 3 × 10.2 M☉/yr" in hubble(path, "--pick", "id:0").stdout


def test_eagle_arrays_that_state_no_powers(hubble):
    arrays = {
        "Coordinates": (np.eye(8, 3), eagle(1e3 * KPC, 1, -1)),
        "Mass": (1.0, eagle(1e10 * MSUN, 0, -1)),
        "MassFromAGB": (2.0, eagle(1e10 * MSUN, 0, -1)),
        "Entropy": (3.0, eagle(1e30, 0, -4 / 3)),
        "SmoothedMetallicity": (0.02, eagle(1, 0, 0)),
    }
    found = picked(hubble, hdf5(hubble, {"Header": {"Redshift": 1.0} | MODEL}, {0: arrays}))
    expected = {"MassFromAGB": 2e10 / 0.7, "Entropy": 3e30 * 0.7 ** (-4 / 3), "metals": 0.02}
    assert {name: found[name] for name in expected} == approx(expected, rel=1e-5)
    about = info(hubble, "snap")
    assert (about["redshift"], about["units"]["length_kpc"]) == approx((1, 1000))


def test_a_swift_cut_out_with_no_header(hubble):
    def said(cgs, a_power, **more):
        physical = "Conversion factor to physical CGS (including cosmological corrections)"
        return {SWIFT_CGS: [cgs], physical: [cgs * 0.25**a_power], "a-scale exponent": [a_power]} | more

    density = {"U_L exponent": [-3.0], "U_M exponent": [1.0], "Value stored as physical": np.uint8([1])}
    arrays = {
        "Coordinates": (np.eye(8, 3), said(1e3 * KPC, 1.0)),
        "Masses": (2.0, said(1e10 * MSUN, 0.0)),
        "Velocities": ([100.0, 0, 0], said(1e5, 0.0)),
        "BirthDensities": (1e6, said(10 * MSUN / KPC**3, -3.0, **density)),
    }
    found = picked(hubble, hdf5(hubble, {}, {4: arrays}))
    assert (found["mass"], found["vx"], found["BirthDensities"]) == approx((2e10, 100, 1e7))
    assert info(hubble, "snap")["redshift"] == approx(3)
    assert "warning" not in warnings_of(hubble, "snap", "--units", "physical")


def test_types_that_disagree_about_a_unit(hubble):
    arrays = {
        0: {"Masses": (1.0, scaling(0, 1, 0, 0, -1, 1e10 * MSUN))},
        4: {"Masses": (1e10, scaling(0, 1, 0, 0, 0, MSUN))},
    }
    families = info(hubble, hdf5(hubble, {"Header": HALF | MODEL | UNITS}, arrays))["families"]
    assert (families["gas"]["mass"], families["star"]["mass"]) == approx((8, 8 * 0.7))


def box(hubble, side, unit_kpc):
    dark = write.particles(0, 500, 0)
    dark["dark"]["mass"][:] = 0.3 * CRITICAL * (side * unit_kpc) ** 3 / 500
    return put(hubble, "box", write.gadget(dark, time=1, redshift=0, box=side, cosmology=(0.3, 0.7, 0.7)))


@pytest.mark.parametrize(
    ("unit_kpc", "taken", "warning"),
    [
        (1, 1, None),
        (1000, 1000, "Mpc is assumed"),
        (1000 * 0.01 ** (1 / 3), 1, "in Mpc, which is likelier, it holds 1% of its mass"),
        (100, 1, "10⁶ times as dense"),
        (0.1, 1, "names no unit"),
    ],
)
def test_the_boxes_density_tells_kpc_from_mpc(hubble, unit_kpc, taken, warning):
    path = box(hubble, 50, unit_kpc)
    assert info(hubble, path)["units"]["length_kpc"] == taken
    said = warnings_of(hubble, path, "--units", "physical")
    assert warning in said if warning else "warning" not in said
    assert "warning" not in warnings_of(hubble, path)  # An array has the file's own numbers, and no label.
    given = ("--length-unit", "2kpc/h", "--mass-unit", "1e10Msun/h")
    assert "warning" not in warnings_of(hubble, path, "--units", "physical", *given)


@pytest.mark.parametrize(
    ("header", "redshift", "warning"),
    [
        ({"Time": 0.5} | MODEL, 1, "no redshift"),
        ({"Time": 5.7, "Redshift": 1.0} | MODEL, 1, "does not fit its redshift"),
        ({"Time": 5.7, "Redshift": 1.0}, None, "not cosmological"),
        (HALF | {"Omega0": 0.3}, 1, "does not give h"),
        ({"Time": 0.5, "Redshift": 0.0} | MODEL, None, None),
        ({"Redshift": 1.0} | MODEL, 1, None),
    ],
)
def test_a_guess_about_the_cosmology_is_warned_of(hubble, header, redshift, warning):
    path = hdf5(hubble, {"Header": header | UNITS}, {1: {"Masses": 1.0}})
    assert info(hubble, path)["redshift"] == redshift
    said = warnings_of(hubble, path, "--units", "physical")
    assert warning in said if warning else "warning" not in said


@pytest.mark.parametrize(("little_h", "hubble0"), [(0.7, 100), (1, 70)])
def test_gadget_4_keeps_its_cosmology_in_its_parameters(hubble, little_h, hubble0):
    born = np.full(200, 0.25)
    path = put(
        hubble, "snap_001", write.gadget(SET, labelled=True, gadget4=True, time=0.5, redshift=1, last=[("AGE", born)])
    )
    lines = UNITS | MODEL | {"UnitLength_in_cm": 1e3 * KPC, "HubbleParam": little_h, "Hubble": hubble0}
    put(hubble, "parameters-usedvalues", "".join(f"{key} {value}\n" for key, value in lines.items()))
    star = picked(hubble, path, SET["star"]["id"][0])
    assert star["mass"] == approx(SET["star"]["mass"][0] * 1e10 / little_h, rel=1e-6)
    assert star["age"] == approx(age_of_universe(0.5) - age_of_universe(0.25), rel=1e-5)
    assert info(hubble, path)["units"]["little_h"] == approx(0.7)


def test_a_weighted_map_has_the_unit_of_the_product_or_none(hubble):
    from astropy.io import fits

    if not hubble.has("FITS"):
        pytest.skip("needs FITS")
    arrays = {"Masses": 1.0, "StarFormationRate": 1.0, "Metallicity": 0.02, "Odd": 1.0}
    path = hdf5(hubble, {"Header": UNITS}, {0: arrays})
    for weight, unit in {"StarFormationRate": "solMass2 yr-1 kpc-2", "metals": "solMass kpc-2", "Odd": None}.items():
        hubble(path, *write.POINT, "--mode", "los", "--units", "physical", "--weight", weight, "-o", "a.fits")
        header = fits.getheader(hubble.folder / "a.fits")
        assert (header.get("BUNIT"), header["BTYPE"]) == (unit, f"surface density * {weight}")


def test_gas_has_no_age_where_no_star_is_wind(hubble):
    path = hdf5(hubble, {"Header": UNITS | HALF | MODEL}, {0: {"Masses": 1.0}, 4: {"GFM_StellarFormationTime": 0.2}})
    flags = ["--mode", "los", "--family", "gas", "--where", "age<100Myr", "-o", "a.npy"]
    assert "have no quantity 'age'" in hubble(path, *write.POINT, *flags, status=2).stderr


def test_another_runs_param_is_a_guess(hubble):
    path = put(hubble, "snap", write.tipsy(SET))
    put(hubble, "a.param", "dKpcUnit = 7\ndMsolUnit = 7\nachOutName = other")
    assert "outputs are named other" in warnings_of(hubble, path, "--units", "physical")
    assert "warning" not in warnings_of(hubble, path, "--units", "physical", "--param", "a.param")


def test_fewer_particles_than_the_header_counts_are_warned_of(hubble):
    path = hdf5(hubble, {"Header": UNITS | {"NumPart_ThisFile": [0, 9]}}, {1: {"Masses": 1.0}})
    assert "counts 9 particles of type 1, but 8 were found" in warnings_of(hubble, path)


def test_only_gas_keeps_its_stored_smoothing_length(hubble):
    stored = {"Masses": 1.0, "SmoothingLength": 50.0}
    path = hdf5(hubble, {"Header": UNITS}, {0: stored, 4: stored, 5: stored})
    h = {family: write.mean(hubble, path, "h", "--family", family) for family in ("gas", "star", "bh")}
    assert (h["gas"], h["bh"]) == (25, 0) and 0 < h["star"] < 1


def test_a_tipsy_stars_smoothlength_is_not_its_h(hubble):
    path = put(hubble, "snap", write.tipsy(SET))
    put(hubble, "snap.smoothlength", write.ascii_array(np.full(1000, 50)))
    assert write.mean(hubble, path, "h", "--family", "gas") == approx(50)
    assert write.mean(hubble, path, "h", "--family", "star") < 1


def test_arrays_that_were_never_written(hubble):
    import h5py

    path = hdf5(hubble, {"Header": UNITS}, {0: {"Masses": 1.0, "InternalEnergy": 100.0}})
    with h5py.File(hubble.folder / path, "a") as file:
        file.create_dataset("PartType0/Temperature", (8,), "f4")
        file.create_dataset("PartType0/Density", (8,), "f4", chunks=(2,))
        file.create_dataset("PartType0/Metallicity", (8,), "f4", fillvalue=0.25)
    found = picked(hubble, path)
    assert (found["temperature"], found["metals"]) == approx((8076.5 * 0.588, 0.25), rel=1e-3)
    assert "Density was created but never written, and is left out" in info(hubble, path)["notes"]

    with h5py.File(hubble.folder / path, "a") as file:
        del file["PartType0/Masses"], file["PartType0/Density"]
        file.create_dataset("PartType0/Density", (8,), "f4", chunks=(2,))[:2] = 1
    assert info(hubble, path)["particles"] == 8
    assert "not written to its end" in hubble(path, "--mode", "max", "-o", "a.npy", status=1).stderr
    with h5py.File(hubble.folder / path, "a") as file:
        file.create_dataset("PartType0/Masses", (8,), "f4")
    assert "not written to its end" in hubble(path, "--info", status=1).stderr


def test_pkdgrav_masses_come_from_each_parts_classes(hubble):
    import h5py

    totals = [0, 24, 0, 0, 0, 8]
    header = {"PKDGRAV version": "3.3", "Time": 0.1, "Redshift": 1.0, "BoxSize": 100.0, "NumFilesPerSnapshot": 1}
    header |= MODEL | {"NumPart_ThisFile": totals, "NumPart_Total": totals, "Cosmological run": 1}
    groups = {"Header": header | {"Hubble0": np.sqrt(8 * np.pi / 3)}, "Units": {"KpcUnit": 1000.0, "MsolUnit": 1.0}}
    members = [("class", "u1"), ("mass", "f8"), ("soft", "f8"), ("start", "u8")]
    listed = {"class": np.uint8([0, 1] * 4), "classes": np.array([(0, 1, 0.1), (1, 2, 0.2)], members[:3])}
    by_start = {"classes": np.array([(0, 4, 0.1, 8), (1, 8, 0.2, 11)], members), "ParticleIDs": None}
    alike = {"classes": np.array([(0, 16, 0.1, 16)], members), "ParticleIDs": np.arange(16, 24)}
    holes = {"Masses": 32.0, "ParticleIDs": np.arange(24, 32)}
    for part, arrays in enumerate([{1: listed}, {1: by_start}, {1: alike, 3: holes}]):
        hdf5(hubble, groups, arrays, f"run.00010.{part}")
    with h5py.File(hubble.folder / "run.00010.1", "a") as file:
        file["PartType1"].attrs["iOrder"] = 8

    about = info(hubble, "run.00010")
    assert about["families"] == {"dark": {"count": 24, "mass": 12 + 52 + 128}, "bh": {"count": 8, "mass": 256}}
    assert (about["period"], about["time"]) == ([1, 1, 1], 0.5)
    side = 1e5 / 0.7
    found = picked(hubble, "run.00010.2", 11)
    assert (found["mass"], found["softening"]) == approx((8 * 277.5366 * 0.49 * side**3, 0.1 * side), rel=1e-5)


def test_a_written_pots_param_is_its_own(hubble):
    born = {"Masses": 1.0, "StellarFormationTime": -5.0}
    path = hdf5(hubble, {"Header": UNITS | {"Time": 0.5, "BoxSize": 4.0}}, {4: born})
    put(hubble, "run.param", "dKpcUnit = 7\ndMsolUnit = 7")
    hubble(path, "--write", "out.pot")
    about = info(hubble, "out.pot")
    assert (about["period"], list(about["families"]), about["units"]["length_kpc"]) == ([4, 4, 4], ["star"], approx(1))
    assert "vx" not in about["quantities"]
    assert picked(hubble, "out.pot")["age"] == picked(hubble, path)["age"] == approx(5.5 * KPC / 1e14 / YEAR)
    hubble("out.pot", "--write", "again.pot")
    assert info(hubble, "again.pot")["units"] | {"source": ""} == about["units"] | {"source": ""}

    other = put(hubble, "out.std", write.tipsy(SET))
    assert info(hubble, other)["units"]["length_kpc"] == 7
    hubble(other, "--write", "out.pot")
    assert info(hubble, "out.pot")["units"]["length_kpc"] == 7
    put(hubble, "mine.pot.param", "dKpcUnit = 3")
    assert "is not replaced" in hubble(path, "--write", "mine.pot", status=2).stderr


def test_a_written_pot_says_what_it_could_not_keep(hubble):
    rows = "".join(f"{k},{k % 3},{k % 5},1,2,0.02,100,7\n" for k in range(40))
    table = put(hubble, "stars.csv", "x [kpc],y,z,mass [Msun],density [cm^-3],metals,age [Myr],SFR\n" + rows)
    said = hubble(table, "--write", "out.pot").stderr
    assert "no place for the metals, age of dark particles" in said
    assert "numbers of density, but not their unit" in said
    assert "not the ids or other arrays" in said


def test_a_written_pot_keeps_its_sources_doubts(hubble):
    hubble(put(hubble, "snap", write.gadget(SET)), "--write", "out.pot")
    assert "rest on a guess" in warnings_of(hubble, "out.pot", "--units", "physical")


@pytest.mark.parametrize(
    "use",
    ["-o a.png", "-o a.png -o b.bmp", "--panels x,y -o a.png", "--turntable 2 -o f%d.png", "--measure 1", "--value"],
)
def test_whatever_names_a_guessed_unit_warns_once(hubble, use):
    arguments = (put(hubble, "snap", write.gadget(SET)), "--mode", "los", "--size", "64x64", *use.split())
    assert hubble(*arguments).stderr.count("names no unit") == 1
    put(hubble, "mine.param", "".join(f"{key} {value}\n" for key, value in UNITS.items()))
    assert "warning" not in hubble(*arguments, "--param", "mine.param").stderr


def boxed(hubble, name, time, redshift=0.0, mass=1e-4):
    header = UNITS | MODEL | {"Time": time, "Redshift": redshift, "BoxSize": 600.0}
    stars = {4: {"Masses": mass, "StellarFormationTime": 0.5}, 2: {"Masses": mass, "ParticleIDs": np.arange(8, 16)}}
    return hdf5(hubble, {"Header": header}, stars, name)


def test_an_isolated_run_stays_so_at_a_time_of_1(hubble):
    path = boxed(hubble, "snap_001.hdf5", 1.0)
    assert "may be an isolated run" in warnings_of(hubble, path)
    for name, time in [("snap_002.hdf5", 1.1), ("snap_000.hdf5", 0.9)]:
        boxed(hubble, name, time)
        assert info(hubble, path)["families"]["star"]["count"] == 16
        assert picked(hubble, path)["age"] == approx(0.5 * KPC / 1e14 / YEAR / 0.7)
        assert "warning" not in warnings_of(hubble, path, "--units", "physical")


def test_a_cosmological_run_is_known_today_by_its_density_or_its_past(hubble):
    whole = boxed(hubble, "whole", 1.0, mass=0.3 * CRITICAL * 600**3 / 16)
    boxed(hubble, "part_009", 0.5, 1.0)
    for path in (whole, boxed(hubble, "part_010", 1.0)):
        assert picked(hubble, path)["age"] == approx(age_of_universe(1) - age_of_universe(0.5), rel=1e-5)
        assert "warning" not in warnings_of(hubble, path, "--units", "physical")


@pytest.mark.parametrize(("unit", "what"), list(zip(UNITS, ("lengths", "masses", "velocities"), strict=True)))
def test_outputs_in_different_units_are_not_mixed(hubble, unit, what):
    slower = {"lengths": 1e3, "masses": 1, "velocities": 1e-3}[what]
    first = hdf5(hubble, {"Header": UNITS | {"Time": 1.0}}, {1: {"Masses": 1.0}}, "s_0")
    header = UNITS | {"Time": 2.0 / slower, unit: 1e3 * UNITS[unit]}
    series = (first, hdf5(hubble, {"Header": header}, {1: {"Masses": 2.0}}, "s_1"), "--measure", "0,0,0,9")
    for position, mass in enumerate((8, 16)):
        done = hubble(*series, "--at", position)
        assert numbers_in(done.stdout)["mass"] == mass and f"store {what} in different units" in done.stderr
    assert "nothing can be shown between them" in hubble(*series, "--at", 0.5, status=2).stderr


def test_an_array_whose_own_unit_changes_is_not_mixed(hubble):
    for k, to_cgs in enumerate((1e30, 1e32)):
        arrays = {"Masses": 1.0, "Lum": (1.0, scaling(-1, 1, 3, 0, 0, to_cgs))}
        hdf5(hubble, {"Header": UNITS | {"Time": k + 1.0}}, {0: arrays}, f"s_{k}")
    between = ("s_0", "s_1", "--at", 0.5, "--mode", "los", "--size", "8x8", "-o", "a.npy")
    hubble(*between)
    assert "store Lum in different units" in hubble(*between, "--quantity", "Lum", status=2).stderr


def test_pick_prints_whole_numbers_whole_and_odd_units_readably(hubble):
    arrays = {
        "Masses": 1.0,
        "Parent": np.arange(8) - 2**60 - 1,
        "Key": np.full(8, 2**64 - 1, "u8"),
        "Group": np.full(8, 2**30 + 1, "i4"),
        "Lum": (1e10, scaling(-1, 1, 3, 0, 0, 1e32)),
        "Electrons": (1.0, scaling(-3, 0, 0, 0, 0, 1)),
    }
    lines = hubble(hdf5(hubble, {"Header": UNITS}, {0: arrays}), "--units", "physical", "--pick", "id:0").stdout
    assert {f"Parent: {-(2**60) - 1}", f"Key: {2**64 - 1}", f"Group: {2**30 + 1}"} <= set(lines.splitlines())
    assert " M☉ (km/s)³/kpc (10⁴² erg/s)\n" in lines and " kpc⁻³ (1 cm⁻³)\n" in lines
