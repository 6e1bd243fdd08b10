"""An atlas means what its source meant, to Hubble and to other programs."""

import numpy as np
import pytest
from atlases import arrays_of, h5py
from planted import l1
from snapshot_writers import info, need_hdf5, particles, put, tipsy
from test_real_snapshots import EXPECTED
from unit_writers import hdf5

OTHERS = ["phantom/hydro32_00020"]
KPC, MSUN = 3.0856775814913673e21, 1.98841e33


@pytest.fixture(autouse=True)
def _hdf5(hubble):
    need_hdf5(hubble)


def maps_of(hubble, path, about, ranks=1):
    """All in one run. The view is given in numbers, since the default one comes from a sample of the file."""
    width = np.subtract(about["max"], about["min"]).max() / 2
    lines = [f"center {','.join(map(repr, about['center_of_mass']))}", f"width {width}", "rotate y,20", "size 64x64"]
    shots = [f"family {family}\nmode project" for family in about["families"]]
    shots += ["family all\nmode max", "mode los\nquantity h"]
    lines += [f"{shot}\nsave {k}.npy" for k, shot in enumerate(shots)]
    hubble(path, "--script", put(hubble, "maps.script", "\n".join(lines)), ranks=ranks)
    return [np.nan_to_num(np.load(hubble.folder / f"{k}.npy")) for k in range(len(shots))]


@pytest.mark.parametrize("name", [*EXPECTED, *OTHERS])
def test_the_atlas_of_a_real_snapshot_gives_its_maps(hubble, real_data, name):
    source, writers = real_data / name, 1 + 2 * (len(name) % 2)
    hubble(source, "--write", "atlas.hdf5", ranks=writers)
    about, own = info(hubble, source), info(hubble, "atlas.hdf5")
    for key in ("particles", "time", "period", "units"):
        assert own[key] == about[key]
    for family, tally in about["families"].items():
        assert own["families"][family] == pytest.approx(tally, rel=1e-7)
    assert {*own["quantities"], "id"} == {*about["quantities"], "id"}
    exact = maps_of(hubble, source, about)
    for ranks in (1, 3):
        for found, wanted in zip(maps_of(hubble, "atlas.hdf5", about, ranks), exact, strict=True):
            assert np.abs(found - wanted).sum() <= 1e-4 * np.abs(wanted).sum()


def tipsy_run(hubble):
    """A comoving box round the origin, at a = 0.5, with G = 1."""
    families = particles()
    for columns in families.values():
        columns["pos"] = np.clip(columns["pos"], -0.49, 0.49)
    param = (
        "bComove=1\nbPeriodic=1\ndPeriod=1\ndKpcUnit=5e4\ndMsolUnit=1.7e16\ndHubble0=2.894\ndOmega0=0.3\ndLambda=0.7\n"
    )
    put(hubble, "run.param", param)
    source = put(hubble, "run.std", tipsy(families))
    return source, families["gas"], (5e4 * 0.5, 1.7e16, 0.5 * np.sqrt(4.30091727e-6 * 1.7e16 / 5e4))


def gadget_run(hubble, cosmological):
    """In Mpc/h and 1e10 solar masses / h, with h = 0.7."""
    gas = particles()["gas"]
    gas["pos"] = gas["pos"] % 1
    a = 0.25 if cosmological else 1
    header = {"Time": 0.25, "Redshift": 1 / a - 1, "HubbleParam": 0.7, "BoxSize": 1.0 * cosmological}
    header |= {"Omega0": 1.0, "OmegaLambda": 0.0} if cosmological else {}
    units = {"UnitLength_in_cm": 1e3 * KPC, "UnitMass_in_g": 1e10 * MSUN, "UnitVelocity_in_cm_per_s": 1e5}
    names = {"Coordinates": "pos", "Velocities": "vel", "Masses": "mass", "Density": "rho", "ParticleIDs": "id"}
    arrays = {name: gas[key] for name, key in names.items()} | {"SmoothingLength": 2 * gas["h"]}
    return hdf5(hubble, {"Header": header, "Units": units}, {0: arrays}), gas, (1e3 * a / 0.7, 1e10 / 0.7, a**0.5)


def by_h5py(path):
    with h5py.File(path) as file:
        a, h = 1 / (1 + file["Header"].attrs["Redshift"]), file["Header"].attrs["HubbleParam"]

        def physical(name, unit):
            values = file["PartType0"][name]
            factor = values.attrs["CGSConversionFactor"] / unit
            return values[:] * factor * a ** values.attrs["aexp-scale-exponent"] * h ** values.attrs["h-scale-exponent"]

        units = {"Coordinates": KPC, "Masses": MSUN, "Velocities": 1e5, "Density": MSUN / KPC**3}
        return file["PartType0/ParticleIDs"][:], *(physical(name, unit) for name, unit in units.items())


def by_pynbody(path):
    gas = pytest.importorskip("pynbody").load(str(path)).gas
    units = {"pos": "kpc", "mass": "Msol", "vel": "km s^-1", "rho": "Msol kpc^-3"}
    return gas["iord"], *(gas[name].in_units(unit) for name, unit in units.items())


def by_yt(path):
    with h5py.File(path) as file:
        center, period = file["Atlas"].attrs["BoxCenter"], file["Atlas"].attrs["Period"]
    box = {"bounding_box": [center - period / 2, center + period / 2]} if period.all() else {}
    data = pytest.importorskip("yt").load(path, **box).all_data()
    units = {"Coordinates": "kpc", "Masses": "Msun", "Velocities": "km/s", "Density": "Msun/kpc**3"}
    return data["PartType0", "ParticleIDs"], *(data["PartType0", name].to(unit) for name, unit in units.items())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("read", [by_h5py, by_pynbody, by_yt])
@pytest.mark.parametrize("run", ["tipsy", "cosmological", "isolated"])
def test_other_programs_get_the_physical_values(hubble, run, read):
    source, gas, (kpc, msun, kms) = tipsy_run(hubble) if run == "tipsy" else gadget_run(hubble, run == "cosmological")
    hubble(source, "--write", "atlas.hdf5")
    ids, *found = (np.asarray(values, float) for values in read(hubble.folder / "atlas.hdf5"))
    wanted = gas["pos"] * kpc, gas["mass"] * msun, gas["vel"] * kms, gas["rho"] * msun / kpc**3
    for values, true in zip(found, wanted, strict=True):
        np.testing.assert_allclose(values[np.argsort(ids)], true, rtol=1e-3, atol=1e-6 * np.abs(true).max())


@pytest.mark.parametrize("double", [None, "Coordinates", "Masses", "Density", "SmoothingLength", "Velocities"])
def test_the_positions_of_gas_have_as_many_digits_as_its_kernels(hubble, double):
    gas = particles()["gas"]
    names = {"Coordinates": "pos", "Velocities": "vel", "Masses": "mass", "Density": "rho", "SmoothingLength": "h"}
    arrays = {name: gas[key].astype("f8" if name == double else "f4") for name, key in names.items()}
    hubble(hdf5(hubble, {"Header": {"Time": 1.0}}, {0: arrays, 1: arrays}, count=300), "--write", "atlas.hdf5")
    found = [arrays_of(hubble.folder / "atlas.hdf5", group)["Coordinates"] for group in (0, 1)]
    assert found[0].dtype == ("f4" if double in (None, "Velocities") else "f8")
    assert found[1].dtype == ("f8" if double == "Coordinates" else "f4")
    assert (found[0] == gas["pos"]).all()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("detail", [(), ("--detail", 5000)])
def test_yt_reads_single_positions_beside_double_masses(hubble, detail):
    hubble("--sample", "galaxy", "--particles", 20000, *detail, "--write", "atlas.hdf5")
    path = hubble.folder / "atlas.hdf5"
    with h5py.File(path) as file:
        wanted = sum(file[f"PartType{group}/Masses"][:].sum() for group in (0, 1, 4))
    masses = pytest.importorskip("yt").load(path).all_data()["all", "particle_mass"]
    assert float(masses.to("code_mass").sum()) == pytest.approx(wanted, rel=1e-12)


def test_units_can_be_given_to_an_atlas_as_to_its_source(hubble):
    source = put(hubble, "in.std", tipsy(particles()))
    hubble(source, "--period", 4, "--write", "atlas.hdf5")
    assert info(hubble, "atlas.hdf5")["period"] == [4, 4, 4]
    view = ("--length-unit", "2kpc", "--mass-unit", "3e9", "--units", "physical", "--center", "0,0,0", "--width", 1)
    view += ("--mode", "project", "--size", "16x16", "--quantity", "speed")
    assert l1(hubble.map("atlas.hdf5", *view), hubble.map(source, "--period", 4, *view)) < 1e-5
