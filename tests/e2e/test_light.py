"""Starlight, dust and absorb, through the program."""

import io

import numpy as np
import pytest
from pytest import approx
from serving import served
from snapshot_writers import put
from unit_writers import KPC, MSUN, age_of_universe, hdf5

UNITS = {"UnitLength_in_cm": KPC, "UnitMass_in_g": 1e10 * MSUN, "UnitVelocity_in_cm_per_s": 1e5}
A, H = 0.5, 0.7
COSMOS = UNITS | {"Time": A, "Redshift": 1.0, "Omega0": 0.3, "OmegaLambda": 0.7, "HubbleParam": H}
ISOLATED = UNITS | {"Time": 3.0, "Redshift": 0.0, "HubbleParam": 1.0}
GYR = 0.9777922  # A kpc over a km/s.
ONE_PIXEL = ["--center", "0,0,0", "--width", 100, "--size", 1, "--mode", "los", "--units", "physical"]
SUN = {"U": 5.61, "B": 5.44, "V": 4.81, "R": 4.43, "I": 4.10, "J": 3.67, "H": 3.32, "K": 3.27}
# CMD 3.7's magnitudes of a solar mass, 1 Gyr old, with its most metals.
SOLAR = {"B": 5.164, "V": 4.683, "I": 3.941}
TABLE = "age Z V B\n1e7 0.001 1 0.5\n1e10 0.001 7 8\n1e7 0.01 2 1.5\n1e10 0.01 9 10\n"


def magnitudes(hubble, path, bands, *arguments, side=100):
    """The absolute ones of all the stars together."""
    light = hubble.map(path, *ONE_PIXEL, "--light", bands, *arguments).ravel() * side**2
    return [SUN[band] - 2.5 * np.log10(value) for band, value in zip(bands, light, strict=True)]


def eight_stars(mass):
    return approx([SOLAR[band] - 2.5 * np.log10(8 * mass) for band in "IVB"], abs=2e-3)


def born_a_gyr_ago():
    factors = np.linspace(0.3, A, 2001)
    return np.interp(age_of_universe(A) - 1, age_of_universe(factors), factors)


def screen(hubble, temperature=100.0, **gas):
    """A lattice of gas, 1e-3 mass units in each square unit of length, between two lattices of stars."""
    x, y = (axis.ravel() for axis in np.mgrid[-12:13, -12:13].astype(float))

    def sheet(z, **arrays):
        arrays |= {"Coordinates": np.column_stack([x, y, np.full(x.size, z)]), "Masses": 1e-3}
        return arrays | {"ParticleIDs": np.arange(x.size)}

    gas = sheet(0, SmoothingLength=4.0, Density=1.0, Temperature=temperature, Metallicity=0.01, **gas)
    stars = sheet(-20, StellarFormationTime=0.3, Metallicity=0.01)
    return [
        hdf5(hubble, {"Header": COSMOS}, {0: gas, 4: stars}, count=x.size),
        "--center",
        "0,0,0",
        "--width",
        8,
        "--size",
        16,
    ]


COLUMN = 1e7 / H * MSUN / (A / H * KPC) ** 2  # Of the screen, in g/cm².


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_screen_dims_by_its_physical_optical_depth(hubble, ranks):
    view = [*screen(hubble), "--family", "star"]
    plain = hubble.map(*view)
    dimmed = hubble.map(
        *view, "--absorb", "gas:mass*200cm^2/g", "--units", "comoving", "--map-unit", "Msun/ckpc^2", ranks=ranks
    )
    assert 0.5 < 200 * COLUMN < 2
    np.testing.assert_allclose(dimmed / (plain * 1e10 * H), np.exp(-200 * COLUMN), rtol=0.01)


def test_what_is_in_front_of_the_screen_or_has_no_absorber_is_the_plain_map(hubble):
    view = [*screen(hubble), "--family", "star"]
    behind = ["--rotate", "y,180", "--absorb", "gas:mass*200cm^2/g"]
    plain = hubble.map(*view)
    np.testing.assert_allclose(hubble.map(*view, *behind), plain[:, ::-1], rtol=1e-3)
    np.testing.assert_allclose(hubble.map(*view, "--absorb", "gas:0"), plain, rtol=1e-5)


def test_a_dimmed_column_is_named_so_and_a_numbered_name_makes_no_series_of_maps(hubble):
    if not hubble.has("FITS"):
        pytest.skip("needs FITS")
    assert "is one map" in hubble(*screen(hubble), "--absorb", "gas:h^2", "-o", "a%d.fits").stderr
    assert b"'visible surface density'" in (hubble.folder / "a%d.fits").read_bytes()


@pytest.mark.parametrize("ranks", [1, 3])
def test_dust_reddens_as_in_the_milky_way(hubble, ranks):
    view = [*screen(hubble), "--light", "KVB", "--map-unit", "mag/arcsec^2"]
    k, v, b = hubble.map(*view, "--dust", 2, ranks=ranks) - hubble.map(*view)
    hydrogen = COLUMN / (1.4 * 1.6726e-24)
    np.testing.assert_allclose(v, 2 * (0.01 / 0.0152) * hydrogen / 1.87e21, rtol=0.01)
    np.testing.assert_allclose(v / (b - v), 3.1, rtol=0.02)
    np.testing.assert_allclose(k / v, 0.114, rtol=0.02)  # Table 3 of Cardelli, Clayton and Mathis.


def test_hot_gas_has_no_dust_unless_it_forms_stars(hubble):
    depth = ["--family", "gas", "--sum", "dust_area"]
    assert hubble.map(*screen(hubble, 1e5, StarFormationRate=0.0), *depth).max() == 0
    assert hubble.map(*screen(hubble, 1e5, StarFormationRate=1.0), *depth) == approx(1.38e4 * 0.01 * COLUMN, rel=0.01)


def test_each_codes_stars_shine_alike(hubble):
    born, metals = born_a_gyr_ago(), 0.02  # Those are beyond the table.
    side = 100 * A / H
    gizmo = {"Masses": 1e-4, "StellarFormationTime": born, "Metallicity": [metals, 0.25, 0.003, 0.001]}
    assert magnitudes(hubble, hdf5(hubble, {"Header": COSMOS}, {4: gizmo}), "IVB", side=side) == eight_stars(1e6 / H)
    isolated = hdf5(hubble, {"Header": ISOLATED}, {4: gizmo | {"StellarFormationTime": 3 - 1 / GYR}})
    assert magnitudes(hubble, isolated, "IVB") == eight_stars(1e6)
    swift = {"Masses": 1e-5, "InitialMasses": 1e-4, "BirthTimes": 3 - 1 / GYR, "MetalMassFractions": metals}
    units = {"length in cgs (U_L)": KPC, "mass in cgs (U_M)": 1e10 * MSUN, "time in cgs (U_t)": KPC / 1e5}
    groups = {"Header": {"Time": 3.0, "Code": np.bytes_("SWIFT")}, "Units": {f"Unit {k}": v for k, v in units.items()}}
    path = hdf5(hubble, groups, {4: swift})
    assert magnitudes(hubble, path, "IVB") == eight_stars(1e6)

    with_wind = np.array([born, -born] * 4)
    arepo = {"Masses": 1e-5, "GFM_InitialMass": 2e-4, "GFM_StellarFormationTime": with_wind, "GFM_Metallicity": metals}
    path = hdf5(hubble, {"Header": COSMOS}, {4: arepo})
    assert magnitudes(hubble, path, "IVB", side=side) == eight_stars(1e6 / H)
    summed = hubble.map(path, *ONE_PIXEL, "--sum", "L_V")[0, 0] * side**2
    assert summed == approx(8e6 / H * 10 ** (0.4 * (SUN["V"] - SOLAR["V"])), rel=2e-3)


@pytest.mark.parametrize(
    ("name", "side", "pynbodys"),
    [
        ("tiny.000640", 0.25228137, [-13.5259, -12.9589, -13.0343, -13.198, -13.4237, -13.9542, -14.4838, -14.6672]),
        ("tiny.000832", 0.30091858, [-13.8606, -13.3475, -13.4423, -13.6176, -13.866, -14.4532, -15.0166, -15.2161]),
    ],
)
def test_a_real_runs_magnitudes_are_pynbodys(hubble, real_data, name, side, pynbodys):
    """Those are from halo_mag() of pynbody 2.8. It has the same table.

    Its age of the universe is 60,000 years above the exact one, which dims a star of 4 Myr by some hundredths.
    """
    path, side = real_data / "tipsy/tiny" / name, 100 * 50_000 * side
    found = [one for bands in ("UBV", "RIJ", "HKK") for one in magnitudes(hubble, path, bands, side=side)]
    assert found[:8] == approx(pynbodys, abs=0.02)


def stars(hubble, **arrays):
    usual = {"Masses": 1e-4, "StellarFormationTime": 3 - 1 / GYR, "Metallicity": 0.02}
    return hdf5(hubble, {"Header": ISOLATED}, {0: {"Masses": 1.0}, 4: usual | arrays})


def refusal(hubble, *arguments):
    return hubble(*arguments, "-o", "a.npy", status=2).stderr


def test_what_the_stars_lack_is_named_and_can_be_defined(hubble):
    path = stars(hubble, StellarFormationTime=None, Metallicity=None)
    assert "define age=" in refusal(hubble, path, "--light", "V")
    assert "define metals=" in refusal(hubble, path, "--light", "V", "--define", "age=1Gyr")
    defined = ["--define", "age=1Gyr", "--define", "metals=0.02"]
    assert magnitudes(hubble, path, "IVB", *defined) == eight_stars(1e6)
    assert magnitudes(hubble, path, "IVB", *defined, "--define", "initial_mass=2*mass") == eight_stars(2e6)
    assert "no initial mass" in hubble(path, *defined, "--light", "V", "-o", "a.npy").stderr
    assert "define temperature=" in refusal(hubble, path, *defined, "--light", "V", "--dust")
    table = put(hubble, "stars.csv", "x,y,z,mass,age,metals\n0,0,0,1,1,0.02\n")
    assert "--mass-unit" in refusal(hubble, table, "--family", "dark", "--light", "V")


def test_ages_and_metals_that_were_never_filled_in_are_warned_of_and_can_be_replaced(hubble):
    def warnings(path, *flags):
        return hubble(path, *ONE_PIXEL, "--light", "V", *flags, "-o", "a.npy").stderr

    assert "warning" not in warnings(stars(hubble))
    path = stars(hubble, StellarFormationTime=0.0, Metallicity=0.0)
    assert "define age=" in warnings(path) and "define metals=" in warnings(path)
    defined = ["--define", "age=1Gyr", "--define", "metals=0.02"]
    assert "warning" not in warnings(path, *defined)
    assert magnitudes(hubble, path, "IVB", *defined) == eight_stars(1e6)
    assert "Gyr old" in warnings(path, "--define", "age=1e9Gyr")

    path = stars(hubble, Metallicity=1.3)
    assert "define metals=0.0152*metals" in warnings(path)
    poor = magnitudes(hubble, path, "V", "--define", "metals=1e-3*Metals")
    assert poor == approx(magnitudes(hubble, stars(hubble, Metallicity=1.3e-3), "V"))


def test_a_viewer_warns_of_unfilled_metals_too(hubble):
    with served(hubble, stars(hubble, Metallicity=0.0), *ONE_PIXEL) as server:
        assert "define metals=" not in server.log.read_text()
        server.run("light V")
        assert "define metals=" in server.log.read_text()


def test_dust_that_dims_nothing_is_warned_of(hubble):
    def warnings(temperature, *flags):
        return hubble(*screen(hubble, temperature), "--light", "V", "--dust", *flags, "-o", "a.npy").stderr

    assert "warning" not in warnings(100.0)
    assert "hardly any gas is both cold" in warnings(1e5)
    assert "dust dims nothing" in warnings(100.0, "--define", "metals=metals-0.02")


def test_the_dark_matter_stays_dark_when_all_are_given_ages(hubble):
    path = hdf5(hubble, {"Header": ISOLATED}, {1: {"Masses": 1.0}, 4: {"Masses": 1e-4}})
    light = hubble.map(path, *ONE_PIXEL, "--define", "age=1Gyr", "--define", "metals=0.02", "--sum", "L_V")[0, 0]
    assert light * 100**2 == approx(8e6 * 10 ** (0.4 * (SUN["V"] - SOLAR["V"])), rel=2e-3)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--light v", "in capitals"),
        ("--light V,B", "or three"),
        ("--light V --family gas", "give family star"),
        ("--light V --mode max", "give mode project or los"),
        ("--light V --sum 1", "no-sum"),
        ("--light IVB --quantity age", "one band"),
        ("--light V --map-unit erg/s/cm^2", "Lsun/pc^2"),
        ("--sum L_V --map-unit W/m^2", "Lsun/pc^2"),
        ("--map-unit mag/arcsec^2", "light V"),
        ("--absorb mass", "an area"),
        ("--absorb h^2 --mode los", "give mode project"),
        ("--absorb h^2 --cube vlos,-1,1,2", "no-cube"),
        ("--absorb h^2 --grid 4", "no-grid"),
        ("--absorb temperature*1pc^2/K --family star", "as in gas:"),
        ("--light V --dust --absorb h^2", "no-absorb"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_the_remedy(hubble, options, remedy):
    assert remedy in refusal(hubble, "--sample", "galaxy", "--particles", 1000, *options.split())


def test_a_table_of_ones_own_is_interpolated_in_the_logarithms(hubble):
    path = stars(hubble, Metallicity=10**-2.75)
    v = 0.75 * (1 + 6 * 2 / 3) + 0.25 * (2 + 7 * 2 / 3) - 2.5 * np.log10(8e6)
    as_saved = "\ufeffMy model\r\nZ;age [Gyr];Vmag\r\n0,01;10;9\r\n0,01;0,01;2\r\n0,001;10;7\r\n0,001;0,01;1\r\n"
    for text in (TABLE, as_saved):
        assert magnitudes(hubble, path, "V", "--population", put(hubble, "own.txt", text)) == approx([v], abs=1e-4)
    assert "has no band K" in refusal(hubble, path, "--light", "K", "--population", "own.txt")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("1e10 0.01 9 10\n", ""), "no row for the age 1e+10 at Z = 0.01"),
        (TABLE.replace("1e7", "7").replace("1e10", "10"), "give the ages in years"),
        (TABLE.replace("0.01 ", "1 "), "share of the mass"),
        (TABLE.replace("V B", "g r"), "one of the bands"),
        (TABLE + "1e7 0.01 3 3\n", "an earlier row"),
    ],
)
def test_a_bad_table_is_refused(hubble, text, cause):
    flags = ["--sample", "galaxy", "--population", put(hubble, "own.txt", text), "--info"]
    assert cause in hubble(*flags, status=1).stderr


def test_a_fits_file_is_calibrated_and_holds_its_view(hubble):
    fits, u = pytest.importorskip("astropy.io.fits"), pytest.importorskip("astropy.units")
    if not hubble.has("FITS"):
        pytest.skip("needs FITS")
    view = screen(hubble)
    hubble(*view, "--light", "I,V,B", "--dust", 0.5, "--depth-planes", 9, "-o", "a.fits", "-o", "a.png")
    values, header = fits.getdata(hubble.folder / "a.fits", header=True)
    assert values.shape == (3, 16, 16) and [header[f"BAND{k}"] for k in "123"] == ["I", "V", "B"]
    assert (header["MAGSYS"], header["WAVELEN2"], header["ZEROFLX2"]) == ("Vega", 0.545, 3636)
    per_square_pc = (values[1] * u.Unit(header["BUNIT"])).to_value("solLum/pc2")
    brightness = header["SUNMAG2"] + 21.5721 - 2.5 * np.log10(per_square_pc)
    np.testing.assert_allclose(header["MAGZERO2"] - 2.5 * np.log10(values[1]), brightness, atol=1e-4)

    hubble(view[0], "--view-from", "a.png", "--light", "V", "--map-unit", "mag/arcsec^2", "-o", "v.fits")
    values, header = fits.getdata(hubble.folder / "v.fits", header=True)
    assert u.Unit(header["BUNIT"], format="fits") == u.mag / u.arcsec**2 and header["FILTER"] == "V"
    np.testing.assert_allclose(values, brightness, atol=2e-3)


def test_new_stars_fade_in_between_two_outputs(hubble):
    def output(name, time, count):
        arrays = {"Masses": 1e-5, "InitialMass": 1e-4, "StellarFormationTime": 0.0, "Metallicity": 0.02}
        return hdf5(hubble, {"Header": ISOLATED | {"Time": time}}, {4: arrays | {"Velocities": [0.0] * 3}}, name, count)

    outputs = output("snap_0", 20.0, 4), output("snap_1", 30.0, 8)  # All are older than the table.
    first, middle = (hubble.map(*outputs, *ONE_PIXEL, "--light", "V", "--time", time)[0, 0] for time in (20, 25))
    assert middle / first == approx(1.5, rel=1e-4)

    starless = hdf5(hubble, {"Header": ISOLATED | {"Time": 10.0}}, {1: {"Masses": 1.0}}, "snap_0")
    assert hubble.map(starless, outputs[1], *ONE_PIXEL, "--light", "V", "--time", 10)[0, 0] == 0
    assert 0 < hubble.map(starless, outputs[1], *ONE_PIXEL, "--light", "V", "--time", 20)[0, 0] < 2 * first


def test_a_text_tables_mean_age_is_weighted_by_its_light(hubble):
    rows = "x [kpc],y [kpc],z [kpc],mass [Msun],age [Myr],metals\n0,0,0,1,1000,0.02\n1,0,0,1,11220,0.02\n"
    flags = [put(hubble, "stars.csv", rows), *ONE_PIXEL, "--family", "dark", "--light", "V", "--quantity", "age"]
    weights = 10 ** (-0.4 * np.array([SOLAR["V"], 7.049]))
    assert hubble.map(*flags, "--map-unit", "Myr")[0, 0] == approx(np.average([1000, 11220], weights=weights), rel=1e-5)


def test_in_a_live_view_light_and_the_gas_take_turns(hubble):
    gas = ["--sample", "spiral", "--particles", 5000, "--size", 64, "--family", "gas", "--quantity", "temperature"]
    with served(hubble, *gas) as server:

        def shape_after(commands):
            server.run(commands)
            return np.load(io.BytesIO(server.client.fetch("/api/map.npy"))).shape

        assert shape_after("light I,V,B\ndust\nmap-unit mag/arcsec^2") == (3, 64, 64)
        assert shape_after("layers gas,star") == (64, 64)
        assert shape_after("light K,I,B") == (3, 64, 64)
        assert shape_after("dust\nmode los") == (3, 64, 64)
        assert shape_after("quantity temperature") == (64, 64)
        server.run("light V\nmap-unit mag/arcsec^2\nquantity age")
        assert server.state()["values"]["light"] == "V"
        server.run("light I,V,B\nphase age,metals")
        assert "as red, green, blue" in str(server.state())
