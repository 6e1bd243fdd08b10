"""One set of particles gives the same maps from every format and variant."""

import gzip

import numpy as np
import pytest
import snapshot_writers as write
from snapshot_writers import VIEW, info, joined, put

SET = write.particles()
SET["dark"]["mass"][:] = 0.75


def single(data, name="snap"):
    return lambda hubble: put(hubble, name, data)


def gadget_set(given, **options):
    def make(hubble):
        (hubble.folder / "snapdir_007").mkdir()
        for part in range(3):
            put(hubble, f"snapdir_007/snap_007.{part}", write.gadget(SET, part=part, parts=3, **options))
        return "snapdir_007" + given

    return make


def hdf5(given="snap.hdf5", parts=1, **options):
    def make(hubble):
        write.need_hdf5(hubble)
        for part in range(parts):
            name = f"snap.{part}.hdf5" if parts > 1 else given
            write.hdf5(hubble.folder / name, SET, part=part, parts=parts, **options)
        return given

    return make


def swift_virtual(hubble):
    import h5py

    hdf5(parts=2, code="swift", real="f8")(hubble)
    write.hdf5(hubble.folder / "whole.hdf5", SET, code="swift", attributes={"Header": {"Virtual": [1]}})
    with h5py.File(hubble.folder / "whole.hdf5", "a") as file:
        for name in list(file["PartType0"]):
            layout = h5py.VirtualLayout(file["PartType0"][name].shape, "f8")
            for part in range(2):
                shape = (150, *layout.shape[1:])
                layout[150 * part : 150 * (part + 1)] = h5py.VirtualSource(
                    f"snap.{part}.hdf5", f"PartType0/{name}", shape
                )
            del file["PartType0"][name]
            file["PartType0"].create_virtual_dataset(name, layout)
    return "whole.hdf5"


def nchilada(given, real=">f4"):
    def make(hubble):
        write.nchilada(hubble.folder / "run.0010", SET, real)
        return "run.0010" + given

    return make


def fragments(hubble):
    data = write.tipsy(SET)
    put(hubble, "snap.1", data[32 + 48 * 100 :])
    return put(hubble, "snap.0", data[: 32 + 48 * 100])


def gzip_members(data):
    return gzip.compress(data[:1000]) + gzip.compress(data[1000:])


VARIANTS = {
    "tipsy standard": single(write.tipsy(SET)),
    "tipsy native": single(write.tipsy(SET, "<")),
    "tipsy short header": single(write.tipsy(SET, "<", header=28)),
    "tipsy junk pad": single(write.tipsy(SET, "<", pad=0x7F26)),
    "tipsy pad that adds up": single(write.tipsy(SET, pad=0x0101)),
    "tipsy double positions": single(write.tipsy(SET, pos="f8")),
    "tipsy double positions, native": single(write.tipsy(SET, "<", header=28, pos="f8")),
    "tipsy double velocities": single(write.tipsy(SET, vel="f8")),
    "tipsy double velocities, native": single(write.tipsy(SET, "<", vel="f8")),
    "tipsy all double": single(write.tipsy(SET, pos="f8", vel="f8")),
    "tipsy two frames": single(write.tipsy(SET) + write.tipsy(write.particles(5, 0, 7), time=0.6)),
    "tipsy gzip": single(gzip.compress(write.tipsy(SET)), "snap.gz"),
    "tipsy gzip members": single(gzip_members(write.tipsy(SET, "<"))),
    "tipsy fragments": fragments,
    "tipsy ascii": single(write.tipsy_ascii(SET)),
    "tipsy ascii from Fortran": single(
        b"\xef\xbb\xbf" + write.tipsy_ascii(SET, separator=", ").replace(b"\n", b"\r\n").replace(b"e-", b"D-")
    ),
    "tipsy ascii gzip": single(gzip.compress(write.tipsy_ascii(SET))),
    "gadget 1": single(write.gadget(SET)),
    "gadget 1 big-endian, mass table": single(write.gadget(SET, ">", table=["dark"])),
    "gadget 1 double, long ids": single(write.gadget(SET, real="f8", ids="u8")),
    "gadget 1 cooling": single(write.gadget(SET, extra=[("NE", np.ones(300)), ("NH", np.zeros(300))])),
    "gadget 1 with Gadget-4's header": single(write.gadget(SET, gadget4=True)),
    "gadget 2": single(write.gadget(SET, labelled=True, extra=[("ODD", np.ones(17))])),
    "gadget 2 big-endian double": single(write.gadget(SET, ">", True, "f8")),
    "gadget gzip": single(gzip.compress(write.gadget(SET))),
    "gadget set by a part": gadget_set("/snap_007.1", table=["dark"]),
    "gadget set by its base": gadget_set("/snap_007", labelled=True),
    "gadget set by its folder": gadget_set(""),
    "hdf5": hdf5("no_extension"),
    "hdf5 big-endian double after a user block": hdf5(real=">f8", userblock=1024),
    "hdf5 compressed": hdf5(compression="gzip", shuffle=True, fletcher32=True),
    "hdf5 eagle": hdf5(code="eagle"),
    "hdf5 swift": hdf5(code="swift", real="f8"),
    "hdf5 swift virtual": swift_virtual,
    "hdf5 set by a part": hdf5("snap.2.hdf5", 3, compression="gzip"),
    "hdf5 set by its base": hdf5("snap", 3),
    "nchilada": nchilada(""),
    "nchilada double, by its description": nchilada("/description.xml", ">f8"),
    "nchilada by a field": nchilada("/dark/mass"),
}

TABLES = {
    "blanks": write.table(SET),
    "aligned": write.table(SET, "  {x:25} {y:25}\t\t{z:25} {m}\n", "# A comment\n1000\n"),
    "commas": write.table(SET, "{x},{y},{z},{m}\r\n", "\ufeffX,Y,Z,Mass\r\n"),
    "tabs and titles": write.table(SET, "{x}\t{y}\t{z}\t{m}\n\n", "Run 12 at z = 0\n\nx [kpc]\ty [kpc]\tz [kpc]\tM\n"),
    "spreadsheet": write.table(SET, "{x};{y};{z};{m};\r\n;;;;\r\n", "Halo;;;;\r\nx;y;z;mass;\r\n").replace(".", ","),
    "other order": write.table(SET, '{i},"p, {i}",{m},{z},{y},{x}\n', '"id","name","mass","pos_z","pos_y","pos_x"\n'),
    "commented header": write.table(SET, "{m} {x} {y} {z}\r", "# m x y z\r").rstrip(),
}


def binned(values):
    x, y, _ = joined(SET, "pos").T
    pixel = 2.5 / 48
    return np.histogram2d(y, x, (40, 48), [(-20 * pixel, 20 * pixel), (-1.25, 1.25)], weights=values)[0] / pixel**2


def maps(hubble, path, **options):
    """The gas drawn with its stored h and density, and the mass of all with their velocities."""
    script = "mode los\nsave los.npy\nquantity vx\nsave vx.npy\nno-quantity\n"
    script += "family gas\nmode project\nsave project.npy\nmode max\nsave max.npy\n"
    hubble(path, *VIEW, "--script", "-", stdin=script, **options)
    return {name: np.load(hubble.folder / f"{name}.npy") for name in ("los", "vx", "project", "max")}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant(hubble, variant):
    ranks = 3 if variant in ("gadget set by its base", "hdf5 set by a part", "tipsy ascii gzip") else 1
    path = VARIANTS[variant](hubble)
    assert {name: family["count"] for name, family in info(hubble, path)["families"].items()} == {
        "gas": 300,
        "dark": 500,
        "star": 200,
    }
    found = maps(hubble, path, ranks=ranks)
    mass = joined(SET, "mass")
    np.testing.assert_allclose(found["los"], binned(mass), rtol=1e-5)
    momentum = np.nan_to_num(found["vx"]) * found["los"]
    np.testing.assert_allclose(momentum, binned(mass * joined(SET, "vel")[:, 0]), rtol=1e-4, atol=1e-2)
    usual = maps(hubble, put(hubble, "usual", write.tipsy(SET)))
    np.testing.assert_array_equal(found["max"], usual["max"])
    np.testing.assert_allclose(found["project"], usual["project"], rtol=1e-3, atol=1e-4 * usual["project"].max())


@pytest.mark.parametrize("variant", TABLES)
def test_table(hubble, variant):
    ranks = 3 if variant == "spreadsheet" else 1
    found = hubble.map(put(hubble, "table", TABLES[variant]), *VIEW, "--mode", "los", ranks=ranks)
    np.testing.assert_allclose(found, binned(joined(SET, "mass")), rtol=1e-5)


def test_table_without_masses(hubble):
    found = hubble.map(put(hubble, "table", write.table(SET, "{x}, {y}, {z}\n")), *VIEW, "--mode", "los")
    np.testing.assert_allclose(found, binned(np.ones(1000)), rtol=1e-5)


@pytest.mark.parametrize("numbers", [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (3, 0, 2), (0, 4, 4)])
@pytest.mark.parametrize("layout", [{}, {"order": "<", "header": 28}, {"pos": "f8"}])
def test_any_family_may_be_absent(hubble, numbers, layout):
    few = write.particles(*numbers)
    about = info(hubble, put(hubble, "snap", write.tipsy(few, **layout)))
    assert [about["families"].get(name, {"count": 0})["count"] for name in write.FAMILIES] == list(numbers)
    assert about["max"] == (joined(few, "pos").max(0).tolist() if any(numbers) else None)


def test_records_with_accelerations(hubble):
    few = write.particles(0, 40, 30)
    path = put(hubble, "snap", write.tipsy(few, "<", accelerations=True))
    assert write.mean(hubble, path, "potential") == write.true_mean(joined(few, "phi"), joined(few, "mass"))


def test_large_gzip_file_is_read_from_its_middle(hubble):
    many = write.particles(0, 400_000, 0)
    data = write.tipsy(many)
    path = put(hubble, "snap.gz", gzip.compress(data[:6_000_001], 1) + gzip.compress(data[6_000_001:], 1))
    about = info(hubble, path.removesuffix(".gz"))
    centre = np.average(many["dark"]["pos"], 0, many["dark"]["mass"])
    assert about["center_of_mass"] == pytest.approx(centre, abs=1e-12)


@pytest.mark.parametrize("kind", ["tipsy", "gadget", "hdf5", "table"])
def test_double_positions_show_a_tiny_clump_far_from_the_origin(hubble, kind):
    clump = write.particles(0, 1000, 0)
    clump["dark"]["pos"] = 0.75 + 1e-9 * joined(SET, "pos")
    clump["dark"]["mass"] = joined(SET, "mass")
    if kind == "hdf5":
        write.need_hdf5(hubble)
        write.hdf5(hubble.folder / "snap", clump, real="f8")
    else:
        data = {"tipsy": write.tipsy(clump, pos="f8"), "gadget": write.gadget(clump, real="f8")}
        put(hubble, "snap", data.get(kind) or write.table(clump))
    view = ("--center", "0.75,0.75,0.75", "--width", 2.5e-9, "--size", "48x40", "--mode", "los")
    expected = binned(joined(SET, "mass")) * 1e18
    assert np.abs(hubble.map("snap", *view) - expected).sum() < 3e-3 * expected.sum()  # One particle on an edge.
    hubble("snap", "--write", "clump.pot")
    assert np.abs(hubble.map("clump.pot", *view) - expected).sum() < 3e-3 * expected.sum()
