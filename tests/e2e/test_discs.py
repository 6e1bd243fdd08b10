"""Profiles in rings and shells against NumPy, and a rotation curve against pynbody's."""

import warnings

import numpy as np
import pytest
import snapshot_writers as write
from astropy import constants
from astropy import units as u
from released import state_once
from serving import served
from test_measure import AXIS, CORNER, GAS, Planted, point
from test_unit_systems import Run

G = constants.G.to_value("kpc km2 / (s2 solMass)")


def profile(hubble, *flags, ranks=1):
    """The columns by name. Their units are under "#"."""
    names, units, *rows = hubble(*flags, ranks=ranks).stdout.splitlines()
    names = names.split(",")
    columns = dict(zip(names, np.array([row.split(",") for row in rows], float).T, strict=True))
    return columns | {"#": dict(zip(names, units[1:].split(","), strict=True))}


def mean_and_spread(radius, edges, weights, values):
    total, first, second = (np.histogram(radius, edges, weights=weights * values**power)[0] for power in range(3))
    return first / total, np.sqrt(second / total - (first / total) ** 2)


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("shape", ["cylinder", "sphere"])
def test_a_tilted_disc_across_a_corner_matches_numpy(hubble, tmp_path, shape, ranks):
    planted, edges = Planted(tmp_path / "snap"), np.linspace(0, 0.05, 6)
    (tmp_path / "snap.param").write_text("dKpcUnit = 1000\ndMsolUnit = 1e12\n")
    flags = ["snap", "--period", 1, "--center", point(CORNER), "--spin-axis", point(3 * AXIS), "--family", "dark"]
    flags += ["--where", "mass<1.8", "--quantity", "abs(height)", "--weight", "mass^2"]
    shells = "5,linear,cylinder" if shape == "cylinder" else "5,linear"
    found = profile(hubble, *flags, "--shells", shells, "--profile", 0.05, ranks=ranks)

    mass = planted.mass * (np.arange(len(planted.mass)) >= GAS) * (planted.mass < 1.8)
    velocity = planted.velocity - np.average(planted.velocity, axis=0, weights=mass * (planted.radius < 0.05))
    height = planted.offset @ AXIS
    outward = planted.offset - np.outer(height, AXIS) * (shape == "cylinder")
    radius = np.linalg.norm(outward, axis=1)
    forward = np.cross(AXIS, outward)
    forward /= np.linalg.norm(forward, axis=1, keepdims=True)
    masses = np.histogram(radius, edges, weights=mass)[0]
    truth = {"count": np.histogram(radius[mass > 0], edges)[0], "mass": masses, "enclosed_mass": masses.cumsum()}
    truth["v_r"], truth["sigma_r"] = mean_and_spread(radius, edges, mass, (velocity * outward).sum(axis=1) / radius)
    truth["v_phi"], truth["sigma_phi"] = mean_and_spread(radius, edges, mass, (velocity * forward).sum(axis=1))
    truth["sigma_z"] = mean_and_spread(radius, edges, mass, velocity @ AXIS)[1]
    truth["mean"] = mean_and_spread(radius, edges, mass**3, np.abs(height))[0]
    # TIPSY's units make G = 1, and hidden particles pull too.
    truth["v_circ"] = np.sqrt(np.histogram(planted.radius, edges, weights=planted.mass)[0].cumsum() / edges[1:])
    if shape == "cylinder":
        truth["surface_density"] = truth["surface_density_dark"] = masses / np.diff(np.pi * edges**2)
        truth["r"] = np.sqrt((edges[:-1] ** 2 + edges[1:] ** 2) / 2)
        assert np.isnan(found["density"]).all() and not found["surface_density_gas"].any()
    assert ("surface_density" in found) == (shape == "cylinder")
    for name, values in truth.items():
        assert found[name] == pytest.approx(values, rel=1e-6), name  # A computed column holds floats.


@pytest.mark.parametrize("code", ["gadget4", "swift"])
@pytest.mark.parametrize("system", ["physical", "comoving"])
def test_the_circular_velocity_of_a_cosmological_run_is_physical(hubble, code, system):
    write.need_hdf5(hubble)
    run = Run(code, 1, (np.full(3, -1), np.ones(3)))
    run.save(hubble.folder / "snap")
    stored = run.stored(run.gas)["pos"][0]
    flags = ["snap", "--period", 0, "--family", "gas", "--units", system, "--center", point(stored), "--shells", "1"]
    found = profile(hubble, *flags, "--profile", "1000pMpc")
    mass = sum(family["mass"].sum() for family in (run.gas, run.stars)) * u.g
    assert found["#"]["v_circ"] == "km s-1"
    assert found["v_circ"] == pytest.approx(np.sqrt(G * mass.to_value("solMass") / 1e6), rel=1e-4)


def test_what_cannot_be_known_is_nan_or_absent(hubble, tmp_path):
    Planted(tmp_path / "snap")
    flags = ["snap", "--period", 1, "--center", point(CORNER), "--shells", "4,linear", "--profile", 0.04]
    found = profile(hubble, *flags, "--family", "dark", "--quantity", "temperature")
    assert np.isnan(found["v_circ"]).all() and "mean" not in found
    found = profile(
        hubble, "--sample", "galaxy", "--particles", 4000, "--region", "0,0,1,7", *flags[5:7], "--profile", "0,0,0,10"
    )
    assert np.isnan(found["v_circ"]).tolist() == [False, False, True, True]
    assert "cylinder" in hubble("--shells", "4,1,disc", status=2).stderr


@pytest.mark.parametrize(("name", "radius"), [("gadget/multifile/test_g2_snap", 320), ("tipsy/tiny/tiny.000640", 100)])
def test_a_rotation_curve_agrees_with_pynbody(hubble, real_data, name, radius):
    pynbody = pytest.importorskip("pynbody")
    path = real_data / name
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        snapshot = pynbody.load(str(path))
        if name.startswith("gadget"):  # The file names no units, and pynbody's guess is Mpc.
            snapshot.set_units_system(distance="kpc a h^-1", velocity="km s^-1 a^1/2", mass="1e10 Msol h^-1")
        center = (
            np.array(snapshot.gas["pos"][np.argmax(snapshot.gas["rho"])], float) * 1.0001
        )  # No particle is on the axis.
        snapshot["pos"] -= center
        snapshot.physical_units()
        gas, edges = snapshot.gas, np.linspace(0, radius, 5)
        inside = gas[gas["r"] < radius]
        snapshot["vel"] -= np.average(inside["vel"], axis=0, weights=inside["mass"])
        rings = pynbody.analysis.profile.Profile(gas, ndim=2, bins=edges)
        shells = pynbody.analysis.profile.Profile(snapshot, ndim=3, bins=edges)
        truth = {"v_phi": rings["vphi"], "sigma_z": rings["vz_disp"], "surface_density": rings["density"]}
        # pynbody divides the mass within a shell's outer edge by the radius of its middle.
        truth["v_circ"] = shells["rotation_curve_spherical"].in_units("km s^-1") * np.sqrt(shells["rbins"] / edges[1:])
    flags = [path, "--period", 0, "--family", "gas", "--units", "physical", "--center", point(center)]
    found = profile(hubble, *flags, "--shells", "4,linear,cylinder", "--profile", f"{radius}kpc")
    for column, values in truth.items():
        # pynbody rounds G and the solar mass to four digits.
        assert found[column] == pytest.approx(np.array(values), abs=1e-3 * np.abs(np.array(values)).max()), column


def test_a_live_view_plots_the_rotation_curve_and_follows_the_quantity(hubble):
    def labels(state):
        return [plot["y_label"].split(" [")[0] for plot in [state["plot"], *state["plot"]["further"]] if plot["curves"]]

    with served(hubble, "--sample", "galaxy", "--particles", 20000, "--family", "gas") as server:
        server.run("shells 10,linear,cylinder")
        server.run("profile 0,0,0,15")
        state = state_once(server, lambda state: state["plot"])
        assert labels(state) == ["surface density", "velocity"]
        curves = {curve["name"]: np.array(curve["points"]) for curve in state["plot"]["further"][0]["curves"]}
        assert list(curves) == ["v_circ", "v_phi", "sigma_r", "sigma_z"]
        assert (curves["v_circ"][:, 0] > curves["v_phi"][:, 0]).all()  # It stands at the outer edges.
        assert (curves["v_phi"][1:, 1] > curves["sigma_z"][1:, 1]).all()
        server.run("quantity temperature")
        state_once(server, lambda state: labels(state) == ["surface density", "velocity", "temperature"])
