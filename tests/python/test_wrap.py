"""pynbody, yt and swiftsimio give the maps that the program draws from the same files."""

import gc
import shutil

import astropy.units as u
import numpy as np
import planted_run as run
import pytest
import snapshot_writers as writers

import hubble

pytestmark = pytest.mark.filterwarnings("ignore")  # The three packages warn of much that they assume.

# Each package has its own solar mass, and Gadget's differs from all of them in the fourth digit.
TOLERANCE = 1e-3
KPC, SUN = 3.085677581e21, 1.98841e33
VIEW = {"center": (0, 0, 0), "width": 1.5, "size": 40}


def assert_like_program(wrapped, path, program, quantities=("vlos",), units=("physical", "comoving"), **options):
    """It holds the wrapped particles' maps against the program's own, and their units against those of the file."""
    file = hubble.open(path, mode="project", **options)
    options |= {"mode": "project", "center": file.center, "width": file.width}
    for system in units:
        for quantity in (None, *quantities):
            exact = file.map(units=system, quantity=quantity)
            run.assert_same_map(wrapped.map(units=system, quantity=quantity, **options), exact, TOLERANCE)
    flags = file.command(units=units[0]).split()[1:]
    assert run.l1(wrapped.map(units=units[0], **options), program.map(*flags)) < TOLERANCE
    assert wrapped.redshift == pytest.approx(file.redshift, abs=1e-6)
    assert wrapped.period == pytest.approx(file.period)


def gadget_hdf5(folder, code):
    path = folder / "snap_007.hdf5"
    header = {"Time": run.A, "Redshift": 3.0, "BoxSize": run.BOX, "NumPart_Total_HighWord": np.zeros(6, "u4")}
    header |= {"Omega0": 0.3, "OmegaLambda": 0.7, "HubbleParam": run.LITTLE_H}
    units = {"UnitLength_in_cm": KPC, "UnitMass_in_g": 1e10 * SUN, "UnitVelocity_in_cm_per_s": 1e5}
    units |= {"UnitTime_in_s": KPC / 1e5}
    writers.hdf5(path, run.families(), code, attributes={"Header": header, "Units": units})
    return path


def swift_file(folder, has_scalars=False):
    """With the metadata on which the three packages insist. yt cannot read SWIFT's arrays of one under NumPy 2.4."""
    path = folder / "swift.hdf5"
    counts = writers.by_type(writers.counts(run.families()))
    header = {"Time": [0.002], "Redshift": [3.0], "Scale-factor": [run.A], "BoxSize": [run.BOX] * 3, "Dimension": [3]}
    header |= {"NumPart_Total_HighWord": np.zeros(6, "u4"), "CanHaveTypes": np.sign(counts), "Virtual": [0]}
    header |= {"OutputType": np.bytes_("FullVolume")}
    one = float if has_scalars else np.atleast_1d
    header |= {name: one(header[name][0]) for name in ("Time", "Redshift", "Dimension")}
    sizes = {"current": ("I", 1), "length": ("L", 1e3 * KPC), "mass": ("M", 1e10 * SUN), "temperature": ("T", 1)}
    sizes |= {"time": ("t", 1e3 * KPC / 1e5)}
    units = {f"Unit {name} in cgs (U_{symbol})": one(size) for name, (symbol, size) in sizes.items()}
    cosmology = {"Cosmological run": 1, "h": run.LITTLE_H, "H0 [internal units]": 100 * run.LITTLE_H, "Omega_m": 0.3}
    cosmology |= {"Omega_lambda": 0.7, "Omega_b": 0.05, "Omega_cdm": 0.25, "Omega_r": 0.0, "Omega_k": 0.0}
    cosmology |= {"Omega_nu_0": 0.0}
    cosmology |= {"Scale-factor": run.A, "Redshift": 3.0, "w_0": -1.0, "w_a": 0.0, "w": -1.0}
    parameters = {f"Cosmology:{name}": np.bytes_(str(cosmology[name])) for name in ("h", "Omega_m", "Omega_lambda")}
    attributes = {"Header": header, "Units": units, "InternalCodeUnits": units, "SubgridScheme": {}}
    attributes |= {"Cosmology": {name: [value] for name, value in cosmology.items()}}
    attributes |= {"Parameters": parameters | {"InitialConditions:periodic": np.bytes_("1")}}
    attributes |= {"Policy": {"cosmological integration": 1}, "Code": {"Code": np.bytes_("SWIFT")}}
    attributes |= {"HydroScheme": {"Adiabatic index": [5 / 3], "Dimension": [3]}}
    powers = {"Coordinates": (1, 0, 0, 1), "Velocities": (1, 0, -1, 0), "Masses": (0, 1, 0, 0), "ParticleIDs": (0,) * 4}
    gas = {"SmoothingLengths": (1, 0, 0, 1), "Densities": (-3, 1, 0, -3), "InternalEnergies": (2, 0, -2, -2)}
    for kind in writers.TYPES.values():
        for name, (length, mass, time, a) in (powers | gas if kind == 0 else powers).items():
            cgs = sizes["length"][1] ** length * sizes["mass"][1] ** mass * sizes["time"][1] ** time
            about = {"U_L": length, "U_M": mass, "U_t": time, "U_I": 0, "U_T": 0, "a-scale": a, "h-scale": 0}
            attributes[f"PartType{kind}/{name}"] = {
                f"{key} exponent": [float(power)] for key, power in about.items()
            } | {
                "Conversion factor to CGS (not including cosmological corrections)": [cgs],
                "Conversion factor to physical CGS (including cosmological corrections)": [cgs * run.A**a],
            }
    writers.hdf5(path, run.families(), "swift", "f8", attributes=attributes)
    return path


@pytest.fixture
def generated(program):
    writers.need_hdf5(program)
    return lambda code, **how: (
        swift_file(program.folder, **how) if code == "swift" else gadget_hdf5(program.folder, code)
    )


@pytest.fixture
def real(real_data, tmp_path):
    """The packages write beside a snapshot, so each test gets a copy."""

    def copy(name):
        shutil.copytree((real_data / name).parent, tmp_path / "real", copy_function=shutil.copyfile)
        (tmp_path / "real").chmod(0o755)
        return tmp_path / "real" / name.rpartition("/")[2]

    return copy


@pytest.fixture
def pynbody():
    return pytest.importorskip("pynbody")


@pytest.fixture
def yt():
    return pytest.importorskip("yt")


@pytest.fixture
def swiftsimio():
    return pytest.importorskip("swiftsimio")


@pytest.mark.parametrize("code", ["gadget", "arepo", "swift"])
def test_pynbody_on_generated_files(pynbody, generated, program, code):
    path = generated(code)
    assert_like_program(hubble.wrap(pynbody.load(path)), path, program, **VIEW)


def test_pynbody_on_a_real_zoom_run(pynbody, real, program):
    path = real("tipsy/tiny/tiny.000640")
    sim = pynbody.load(path)
    assert_like_program(hubble.wrap(sim.gas), path, program, ("vlos", "temperature", "density"), family="gas", size=64)
    assert_like_program(hubble.wrap(sim), path, program, ("potential",), family="dark", size=64)


def test_pynbody_on_a_real_gadget_file(pynbody, real, program):
    path = real("gadget/multifile/test_g2_snap")
    sim = pynbody.load(str(path))
    sim.set_units_system(distance="kpc a h^-1", mass="1e10 Msol h^-1", velocity="km s^-1 a^1/2")
    sim.properties["boxsize"] = pynbody.units.Unit("3000 kpc a h^-1")  # The file has no units, and pynbody guesses Mpc.
    assert_like_program(hubble.wrap(sim.gas), path, program, ("vlos", "density"), family="gas", size=64)


def test_pynbodys_own_image_of_a_turned_galaxy(pynbody, real):
    sim = pynbody.load(real("tipsy/run99/run99.std"))
    pynbody.analysis.center(sim.gas, mode="ssc", with_velocity=False)
    sim.rotate_x(50)
    theirs = pynbody.sph.render_image(
        sim.gas, "rho", 0.2, resolution=128, out_units="Msol pc^-2", approximate_fast=False
    )
    ours = hubble.wrap(sim.gas, center=(0, 0, 0), width="0.2kpc", size=128, mode="project").map().to("Msun/pc^2")
    assert run.l1(ours, theirs) < 0.05  # pynbody samples the kernels at the pixels' centres.


def test_pynbodys_derived_arrays_are_read_when_first_used(pynbody, generated):
    sim = pynbody.load(generated("gadget"))
    heavy = sim.gas[sim.gas["mass"] > 1]
    calls = []

    @pynbody.derived_array
    def momentum_squared(particles):
        calls.append(1)
        return particles["mass"] ** 2 * particles["v2"]

    snap = hubble.wrap(heavy, units="physical", doubled=2 * heavy["mass"], **VIEW)
    snap.map()
    assert not calls and "momentum_squared" in snap.quantities
    values = snap["momentum_squared"] * u.Unit(snap.unit_of("momentum_squared"))
    exact = heavy["momentum_squared"].in_units("Msol^2 km^2 s^-2")
    assert values.to_value("solMass2 km2 s-2") == pytest.approx(np.asarray(exact), rel=TOLERANCE) and len(calls) == 1
    doubled = snap["doubled"] * u.Unit(snap.unit_of("doubled"))
    assert doubled.to_value("solMass") == pytest.approx(2 * snap["mass"], rel=TOLERANCE)
    with pytest.raises(ValueError, match="3 components"):
        snap["j"]


def test_a_derived_array_may_be_missing_from_a_family_or_have_another_unit_there(pynbody, generated):
    sim = pynbody.load(generated("gadget"))
    asked = []

    @pynbody.derived_array
    def baryons(particles):
        (family,) = particles.families()
        asked.append(family.name)
        return particles["mass"].in_units({"gas": "Msol", "star": "1e10 Msol"}[family.name])

    snap = hubble.wrap(sim, units="physical", mode="project", **VIEW)
    assert snap.map(family="gas", quantity="baryons").unit == "solMass" and asked == ["gas"]
    exact = snap.map(family="gas,star", quantity="mass")
    run.assert_same_map(snap.map(quantity="baryons"), exact, TOLERANCE)


def test_changing_a_pynbody_snapshot_in_place_leaves_the_wrapped_one_alone(pynbody, generated):
    path = generated("gadget")
    sim, file = pynbody.load(path), hubble.open(path, family="gas", mode="project", units="physical", **VIEW)
    snap = hubble.wrap(sim.gas, mode="project", units="physical", **VIEW)
    sim.physical_units()
    converted = hubble.wrap(sim.gas, mode="project", center=(0, 0, 0), width=f"{file.map().extent[1] * 2}kpc", size=40)
    sim.rotate_x(40)
    for quantity in (None, "vlos", "density"):
        run.assert_same_map(snap.map(quantity=quantity), file.map(quantity=quantity), TOLERANCE)
        run.assert_same_map(converted.map(quantity=quantity), file.map(quantity=quantity), TOLERANCE)
    assert converted.map().unit == "solMass kpc-2"


@pytest.mark.parametrize("code", ["gadget", "swift"])
def test_yt_on_generated_files(yt, generated, program, code):
    path = generated(code, has_scalars=True)
    assert_like_program(hubble.wrap(yt.load(path)), path, program, **VIEW)


def test_a_wrapped_data_set_of_yt_is_kept_alive(yt, generated):
    path = generated("gadget")
    snap = hubble.wrap(yt.load(path), family="gas")
    gc.collect()
    assert snap["density"].sum() == pytest.approx(hubble.open(path, family="gas")["density"].sum(), rel=1e-5)


def test_yt_on_a_real_moving_mesh(yt, real, program):
    path = real("hdf5/arepo/reduced_snap_247.hdf5")
    dataset = yt.load(path)
    assert_like_program(hubble.wrap(dataset.all_data()), path, program, ("density",), size=64)


def test_yt_on_a_real_zoom_run(yt, real, program):
    path = real("tipsy/tiny/tiny.000640")
    dataset = yt.load(path)
    snap, flags = hubble.wrap(dataset, family="gas", mode="project", size=64), "--family gas --mode project --size 64"
    assert run.l1(snap.map(), program.map(path, *flags.split())) < 1e-5
    # yt works out TIPSY's unit of mass from the critical density, and gets 0.12% less than the .param file states.
    assert snap.view(units="physical")["mass"].sum() == pytest.approx(dataset.r["gas", "mass"].sum().to_value("Msun"))
    run.assert_same_map(snap.map(), hubble.open(path).map(family="gas", mode="project", size=64), 2e-3)


def test_yts_data_objects_and_derived_fields(yt, generated):
    dataset = yt.load(generated("gadget"))
    dataset.add_field(
        ("gas", "heat"), lambda field, data: data["gas", "mass"] * data["gas", "temperature"], "local", units="g*K"
    )
    sphere = dataset.sphere(dataset.arr([0.2, 0.2, 0.2], "code_length"), dataset.quan(0.3, "code_length"))
    snap = hubble.wrap(sphere, family="gas", units="physical", center=sphere.center, width=2 * sphere.radius)
    assert snap.center == pytest.approx((0.2,) * 3) and snap.width == pytest.approx(0.6)
    assert 0 < len(snap["mass"]) < 300 and snap["mass"] == pytest.approx(sphere["gas", "mass"].to_value("Msun"))
    heat = snap["heat"] * u.Unit(snap.unit_of("heat"))
    assert heat.to_value("g K") == pytest.approx(sphere["gas", "heat"].to_value("g*K"), rel=1e-6)


def test_swiftsimio_on_a_generated_file(swiftsimio, generated, program):
    path = generated("swift")
    data = swiftsimio.load(path)
    data.gas.doubled = 2 * data.gas.densities
    snap = hubble.wrap(data)
    assert_like_program(snap, path, program, **VIEW)
    data.gas.coordinates.convert_to_physical()
    gas, file = snap.view(family="gas", units="physical"), hubble.open(path, units="physical", family="gas")
    assert gas["position"] == pytest.approx(file["position"]) and gas["density"] == pytest.approx(file["density"], 1e-4)
    for name, exact in (("doubled", 2 * file["density"] * u.solMass / u.kpc**3), ("internal_energies", None)):
        exact = file["InternalEnergies"] * u.Unit(file.unit_of("InternalEnergies")) if exact is None else exact
        assert (gas[name] * u.Unit(gas.unit_of(name))).to_value(exact.unit) == pytest.approx(exact.value, 1e-4)
    assert hubble.wrap(data.stars).families == ["star"]


def test_swiftsimio_on_a_real_shock(swiftsimio, real, program):
    path = real("hdf5/swift_sodshock/snapshot_sodshock.hdf5")
    assert_like_program(hubble.wrap(swiftsimio.load(path)), path, program, ("density", "vx"), ("physical",), size=64)


def test_pynbodys_derived_arrays_never_come_from_a_later_frame(pynbody, generated):
    sim = pynbody.load(generated("gadget"))
    sim.gas["push"] = np.array(sim.gas["vel"])
    with sim.rotate_x(50).translate([1, 0, 0]):
        snap = hubble.wrap(sim.gas, kept=sim.gas["x"])
        x, y, _ = snap["position"].T
        assert snap["rxy"] == pytest.approx(np.hypot(x, y), rel=1e-5)
    assert snap["rxy"] == pytest.approx(np.hypot(x, y), rel=1e-5) and snap["kept"] == pytest.approx(x, abs=1e-6)
    assert snap["u"] == pytest.approx(np.asarray(sim.gas["u"]))
    for name in ("vphi", "jz", "push_y"):
        with pytest.raises(ValueError, match=r"moved or turned.*wrap them again"):
            snap.map(quantity=name, **VIEW)

    snap = hubble.wrap(sim.gas, units="physical")
    exact = np.asarray(sim.gas["rxy"].in_units("kpc"))
    with sim.rotate_x(50):
        pass
    sim.physical_units()
    assert (snap["rxy"] * u.Unit(snap.unit_of("rxy"))).to_value("kpc") == pytest.approx(exact, rel=1e-4)
    squared = snap["rxy^2"] * u.Unit(snap.unit_of("rxy^2"))
    assert squared.to_value("kpc2") == pytest.approx(exact**2, rel=1e-4)


def test_yts_derived_fields_never_come_from_a_later_centre(yt, generated):
    dataset = yt.load(generated("gadget"))
    data = dataset.all_data()
    snap = hubble.wrap(data, family="gas")
    data.set_field_parameter("center", dataset.arr([1, 1, 1], "code_length"))
    with pytest.raises(ValueError, match="parameter center has been changed"):
        snap["particle_radius"]
    assert snap["particle_ones"].min() == 1


def test_a_field_that_yt_cannot_make_gives_yts_error_and_spares_the_others(yt, generated):
    dataset = yt.load(generated("gadget"))  # A data object does not keep it alive.
    data = dataset.all_data()
    snap = hubble.wrap(data, family="gas")
    with pytest.raises((ValueError, hubble.Error), match="axis"):
        snap["velocity_los"]
    assert snap["temperature"] == pytest.approx(data["gas", "temperature"].d)


def test_turning_swiftsimios_arrays_leaves_the_wrapped_ones_alone(swiftsimio, generated):
    path = generated("swift")
    gas, exact = swiftsimio.load(path).gas, hubble.open(path, family="gas")["velocity"]
    unread = hubble.wrap(gas)
    assert gas.velocities.shape == exact.shape
    read = hubble.wrap(gas)
    gas.velocities *= -1
    assert unread["velocity"] == pytest.approx(exact) and read["velocity"] == pytest.approx(exact)


@pytest.mark.parametrize("units", ["file", "physical", "comoving"])
def test_a_packages_density_is_comoving_where_hubbles_is(pynbody, swiftsimio, generated, units):
    path = generated("swift")
    for gas, name in ((swiftsimio.load(path).gas, "densities"), (pynbody.load(path).gas, "rho")):
        snap = hubble.wrap(gas, units=units, **VIEW)
        run.assert_same_map(snap.map(quantity=name), snap.map(quantity="density"), TOLERANCE)
        ratio = snap[f"{name}/density"] * u.Unit(snap.unit_of(f"{name}/density"))
        assert ratio.to_value("") == pytest.approx(1, TOLERANCE)


def test_pynbodys_lengths_may_have_a_and_h(pynbody, generated):
    path = generated("gadget")
    sim = pynbody.load(path)
    for snap in (hubble.wrap(sim), hubble.open(path)):
        for units in ("physical", "comoving"):
            sizes = {"kpc a h^-1": 1, "kpc a": run.LITTLE_H, "kpc h^-1": 1 / run.A, "kpc": run.LITTLE_H / run.A}
            for unit, width in sizes.items():
                assert snap.view(units=units, width=pynbody.units.Unit(unit)).width == pytest.approx(width, TOLERANCE)
            assert snap.view(units=units, width=sim.properties["boxsize"]).width == pytest.approx(run.BOX, TOLERANCE)


def test_an_empty_selection_is_an_empty_snapshot(pynbody, generated):
    sim = pynbody.load(generated("gadget"))
    assert not hubble.wrap(sim[sim["mass"] < 0], **VIEW).map().values.any()


def test_a_tipsy_files_hsmooth_is_h_where_the_program_takes_it(pynbody, yt, real):
    path = real("tipsy/run99/run99.std")
    exact = hubble.open(path, family="gas")["h"]
    assert hubble.wrap(pynbody.load(path).gas)["h"] == pytest.approx(exact)
    assert np.sort(hubble.wrap(yt.load(path), family="gas")["h"]) == pytest.approx(np.sort(exact))


def test_other_things_are_refused():
    with pytest.raises(TypeError, match="from_arrays"):
        hubble.wrap(np.zeros((3, 3)))


@pytest.mark.parametrize(("package", "code"), [("pynbody", "arepo"), ("yt", "arepo"), ("swiftsimio", "swift")])
def test_stars_born_at_an_expansion_factor_shine_as_the_files_do(generated, package, code):
    import h5py

    path = generated(code)
    names = "GFM_StellarFormationTime GFM_Metallicity GFM_InitialMass"
    births, metals, masses = (
        "BirthScaleFactors MetalMassFractions InitialMasses" if code == "swift" else names
    ).split()
    with h5py.File(path, "a") as file:
        stars = file["PartType4"]
        count = len(stars["Masses"])
        for name, values, model in (
            (births, np.linspace(0.1, 0.2, count), "ParticleIDs"),
            (metals, np.full(count, 0.004), "ParticleIDs"),
            (masses, 2 * stars["Masses"][:], "Masses"),
        ):
            stars.create_dataset(name, data=values).attrs.update(stars[model].attrs)
    wrapped = hubble.wrap(pytest.importorskip(package).load(str(path)), family="star")
    assert wrapped["L_V"].sum() == pytest.approx(hubble.open(path, family="star")["L_V"].sum(), rel=5 * TOLERANCE)
