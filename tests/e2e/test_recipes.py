"""Runs the commands of docs/recipes.md as they are printed, and holds a number from each against the particles."""

import os
import re
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from astropy import constants
from astropy import units as u
from astropy.io import fits
from conftest import BIN, ROOT, Hubble
from PIL import Image
from scipy.spatial.transform import Rotation

PAGE = (ROOT / "docs/recipes.md").read_text()
RECIPES = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.DOTALL | re.MULTILINE))
PARTICLES = 100_000
HYDROGEN, ELECTRONS = 0.76, 1.76 / 1.52  # The share of the mass, and the electrons for each hydrogen nucleus.
COVERED = set()


def recipe(title):
    """Gives the test the results of the page's section of this name, as its argument `made`."""
    COVERED.add(title)
    return pytest.mark.parametrize("made", [title], indirect=True)


@pytest.fixture
def made(request, hubble, monkeypatch):
    """The names that the recipe's Python defines; or if it has none, a `Map` of the last picture that it saves."""
    if not hubble.has("FITS"):
        pytest.skip("needs FITS")
    text = RECIPES[request.param]
    (command,) = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    plot = "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    for module in re.findall(r"^(?:import|from) (\w+)", plot, re.MULTILINE):
        pytest.importorskip(module)
    more = (f"--particles {PARTICLES} " if "--sample galaxy" in command else "") + ("" if plot else "-o values.fits")
    environment = hubble.environment | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    shell = f'hubble() {{ command hubble "$@" {more}; }}\n{command}'
    done = subprocess.run(["sh", "-c", shell], cwd=hubble.folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    names = {}
    if plot:
        monkeypatch.chdir(hubble.folder)
        monkeypatch.setenv("MPLBACKEND", "agg")
        exec(plot + "plt.close()", names)
    for name in re.findall(r"images/recipes/(\w+)", text):
        assert np.asarray(Image.open(hubble.folder / f"{name}.png").convert("L")).std() > 10, "it is not blank"
    return SimpleNamespace(**names) if plot else Map(hubble.folder / "values.fits")


@pytest.fixture(scope="module")
def galaxy(tmp_path_factory):
    """The sample's particles by family, from the TIPSY records of a .pot file. Its units are kpc, M☉ and km/s."""
    hubble = Hubble(tmp_path_factory.mktemp("galaxy"))
    hubble("--sample", "galaxy", "--particles", PARTICLES, "--write", "galaxy.pot")
    data = (hubble.folder / "galaxy.pot").read_bytes()
    counts = np.frombuffer(data, ">i4", 3, 16)
    ends = {"gas": "density temperature h metals phi", "dark": "h density", "star": "metals tform h density"}
    families, offset = {}, 32
    for (family, end), count in zip(ends.items(), counts, strict=True):
        record = np.dtype([("mass", ">f4"), ("x", ">f4", 3), ("v", ">f4", 3), *((name, ">f4") for name in end.split())])
        records = np.frombuffer(data, record, count, offset)
        families[family] = SimpleNamespace(**{name: records[name].astype(float) for name in record.names})
        offset += records.nbytes
    gas = families["gas"]
    gas.n_H = (HYDROGEN * gas.density * u.solMass / u.kpc**3 / constants.m_p).to_value("cm-3")
    return SimpleNamespace(**families)


def kernel(q):
    return (np.maximum(2 - q, 0) ** 3 - 4 * np.maximum(1 - q, 0) ** 3) / (4 * np.pi)


def projected_kernel(q):
    table, depth = np.linspace(0, 2, 200), np.linspace(0, 2, 400)
    return np.interp(q, table, kernel(np.hypot(table[:, None], depth)).mean(axis=1))


class Map:
    """A saved map, and the way from the particles to its pixels."""

    def __init__(self, path):
        data, self.header = fits.getdata(path, header=True)
        self.values = data.astype(float) * u.Unit(self.header["BUNIT"])
        self.pixel = self.header["CDELT1"]
        self.center = np.array([self.header[f"CENTER{axis}"] for axis in "XYZ"])
        self.turn = Rotation.from_quat([self.header[f"QUAT{axis}"] for axis in "XYZW"])
        self.half = np.array(data.shape[::-1]) * self.pixel / 2

    def screen(self, family):
        return self.turn.apply(family.x - self.center)

    def sees(self, family):
        return (np.abs(self.screen(family)[:, :2]) < self.half).all(axis=1)

    def total(self):
        return self.values.sum() * (self.pixel * u.kpc) ** 2

    def samples(self, family, least_h=0):
        """For pixels across the map: the value there, and the particles that reach it, with their weights."""
        screen, h = self.screen(family), np.maximum(family.h, least_h)
        is_slice = self.header["MODE"] == "slice"
        for row in range(20, self.values.shape[0], 40):
            for column in range(30, self.values.shape[1], 60):
                offset = screen - [*((np.array([column, row]) + 0.5) * self.pixel - self.half), 0]
                q = np.linalg.norm(offset[:, : 3 if is_slice else 2], axis=1) / h
                (near,) = np.nonzero(q < 2)
                shares = kernel(q[near]) / h[near] ** 3 if is_slice else projected_kernel(q[near]) / h[near] ** 2
                if len(near) > 10:
                    yield self.values[row, column], near, family.mass[near] * shares

    def means(self, family, values, unit):
        """The map's values in those pixels, and the exact means."""
        pairs = [(own.to_value(unit), np.average(values[near], weights=by)) for own, near, by in self.samples(family)]
        assert len(pairs) > 50
        return np.array(pairs).T


@recipe("The column of neutral hydrogen")
def test_the_column_adds_up_to_the_cool_hydrogen(made, galaxy):
    gas = galaxy.gas
    mass = HYDROGEN * gas.mass[(gas.temperature < 1.5e4) & made.sees(gas)].sum()
    assert made.values.unit == u.cm**-2
    assert (made.total() * constants.m_p).to_value("solMass") == pytest.approx(mass, rel=1e-3)


@recipe("X-ray emission")
def test_the_brightness_adds_up_to_the_bremsstrahlung(made, galaxy):
    gas = galaxy.gas
    ions = 1 + 4 * (1 - HYDROGEN) / (4 * HYDROGEN)  # The sum of their squared charges, for each hydrogen nucleus.
    emissivity = 1.426e-27 * 1.2 * np.sqrt(gas.temperature) * ELECTRONS * ions * gas.n_H**2
    emissivity *= np.exp(-(0.1 * u.keV / constants.k_B).to_value("K") / gas.temperature)
    luminosity = emissivity * (gas.mass / gas.density * u.kpc**3).to_value("cm3")
    # The recipe rounds its coefficient to two digits.
    assert made.total().to_value("erg/s") == pytest.approx(luminosity[made.sees(gas)].sum(), rel=0.01)


@recipe("The pressure in the midplane")
def test_the_pressure_is_that_of_all_the_ions_and_electrons(made, galaxy):
    gas = galaxy.gas
    number = gas.n_H * (1 + (1 - HYDROGEN) / (4 * HYDROGEN) + ELECTRONS)
    found, truth = made.means(gas, number * gas.temperature, "K cm-3")
    assert np.median(np.abs(found / truth - 1)) < 0.02  # The accuracy of a slice.


@recipe("The entropy of a halo")
def test_the_entropy_is_that_of_the_coronas_formulae(made):
    # The sample's corona is a Hernquist sphere, with a temperature that falls outwards.
    y, x = (np.indices(made.values.shape) + 0.5) * made.pixel - made.half[::-1, None, None]
    r = np.hypot(x, y)
    density = 6.5e8 * (74 / 60) ** 2 * 14 / (2 * np.pi * r * (r + 14) ** 3) * u.solMass / u.kpc**3
    truth = constants.k_B * 1.5e6 * u.K / (1 + r / 25) / (ELECTRONS * HYDROGEN * density / constants.m_p) ** (2 / 3)
    ratio = (made.values / truth).to_value("")[(np.abs(y) > 10) & (r < 25)]
    assert np.nanmean(ratio) == pytest.approx(1, abs=0.05)  # Some 200 particles, whose temperatures scatter by 12%.


@recipe("Where stars form")
def test_the_map_adds_up_to_the_star_formation_rate(made, galaxy):
    stars = galaxy.star
    age = ((14 - stars.tform) * u.kpc / (u.km / u.s)).to_value("Myr")  # The sample's time 0 is 14 after the Big Bang.
    rate = stars.mass[(age < 100) & made.sees(stars)].sum() / 1e8
    assert made.total().to_value("solMass/yr") == pytest.approx(rate, rel=2e-3)


@recipe("The velocity dispersion")
def test_the_dispersion_is_that_of_the_stars_in_a_pixel(made, galaxy):
    stars = galaxy.star
    vlos = made.turn.apply(stars.v)[:, 2]
    ratios = [
        own.to_value("km/s") / np.sqrt(np.cov(vlos[near], aweights=by, bias=True))
        for own, near, by in made.samples(stars, least_h=0.25)
    ]
    assert len(ratios) > 50 and np.median(np.abs(np.array(ratios) - 1)) < 0.01  # The accuracy of a projection.


@recipe("Outflow and inflow")
def test_the_outflow_is_the_velocity_away_from_the_centre(made, galaxy):
    gas = galaxy.gas
    offset = gas.x - made.center
    outward = (gas.v * offset).sum(axis=1) / np.linalg.norm(offset, axis=1)
    found, truth = made.means(gas, outward, "km/s")
    assert np.abs(found - truth).sum() < 0.01 * np.abs(truth).sum()


@recipe("A phase diagram with a selection")
def test_the_box_marks_the_cold_clouds(made, galaxy, hubble):
    gas = galaxy.gas
    inside = (gas.n_H > 30) & (gas.n_H < 1e4) & (gas.temperature > 20) & (gas.temperature < 300)
    assert made.total().to_value("solMass") == pytest.approx(gas.mass[inside & made.sees(gas)].sum(), rel=1e-3)
    for name in ("phase", "marked"):
        red, green, _ = np.asarray(Image.open(hubble.folder / f"{name}.png").convert("RGB"), int).reshape(-1, 3).T
        assert (green > red + 50).sum() > 200, name


@recipe("A rotation curve")
def test_the_rotation_curve_weighs_the_galaxy(made, galaxy):
    rings, families = made.rings, vars(galaxy).values()
    masses = [sum(f.mass[np.linalg.norm(f.x, axis=1) < r].sum() for f in families) for r in rings["r_outer"]]
    circular = np.sqrt(constants.G * masses * u.solMass / (rings["r_outer"] * u.kpc)).to_value("km/s")
    assert rings["v_circ"] == pytest.approx(circular, rel=2e-3)  # The centre that is found is not quite the origin.
    gas = galaxy.gas
    radius, mass = np.hypot(*gas.x[:, :2].T), gas.mass * (np.abs(gas.x[:, 2]) < 2)
    rest = np.average(gas.v, axis=0, weights=mass * (np.linalg.norm(gas.x, axis=1) < 16))
    speed = np.cross(gas.x, gas.v - rest)[:, 2] / radius
    total, moment = (np.histogram(radius, [0, *rings["r_outer"]], weights=by)[0] for by in (mass, mass * speed))
    assert rings["v_phi"] == pytest.approx(moment / total, rel=2e-3)


@recipe("A velocity cube")
@pytest.mark.filterwarnings("error")
def test_the_cube_has_the_mass_and_the_line_width_of_the_cool_gas(made, galaxy, hubble):
    gas, view = galaxy.gas, fits.getheader(hubble.folder / "cube.fits")
    turn = Rotation.from_quat([view[f"QUAT{axis}"] for axis in "XYZW"])
    taken = (gas.temperature < 1.5e4) & (np.abs(turn.apply(gas.x)[:, :2]) < [20, 40 / 3]).all(axis=1)
    spectrum = (made.cube.unmasked_data[:].sum(axis=(1, 2)) * (40 / 240 * u.kpc) ** 2).to_value("solMass")
    assert spectrum.sum() == pytest.approx(gas.mass[taken].sum(), rel=2e-3)
    thermal = (constants.k_B * gas.temperature[taken].mean() * u.K / constants.m_p).to_value("km2/s2")
    variance = np.cov(made.cube.spectral_axis.to_value("km/s"), aweights=spectrum, bias=True)
    assert variance == pytest.approx(turn.apply(gas.v)[taken, 2].var() + thermal + 5**2 / 12, rel=2e-3)


@recipe("A power spectrum")
def test_the_power_spectrum_is_the_one_halo_term(made):
    # The sample's 4000 haloes are Hernquist spheres, of which it draws the inner 83%.
    rank = np.arange(1, 4001)
    mass, scale = 0.65 / rank / (1 / rank).sum(), 4e-4 * np.cbrt(4000 / rank)
    root = np.sqrt(0.83 * (np.arange(100) + 0.5) / 100)
    radii = np.outer(scale, root / (1 - root))
    truth = np.array([((mass * np.sinc(2 * n * radii).mean(axis=1)) ** 2).sum() for n in made.n])
    # The haloes' random phases leave a scatter of about 4% in a shell with n = 8, and less beyond.
    assert made.spectrum[7:] == pytest.approx(truth[7:], rel=0.1)
    assert (made.spectrum / truth)[7:].mean() == pytest.approx(1, abs=0.02)


def test_every_recipe_has_a_test_and_a_picture():
    assert set(RECIPES) == COVERED
    for title, text in RECIPES.items():
        pictures = re.findall(r"images/recipes/[\w.]+", text)
        assert pictures and all((ROOT / "docs" / path).exists() for path in pictures), title
