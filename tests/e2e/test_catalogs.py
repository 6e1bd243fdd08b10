"""Other finders' catalogues: their numbers in the snapshot's units, their members, and what is refused."""

import re
import shutil

import catalog_writers as planted
import numpy as np
import pytest
from catalog_writers import BOX, COUNT, FAMILY_MASS, HALO_POSITION, HALO_VELOCITY, M200, MASS, R200, RVIR, A, H, joined
from snapshot_writers import FAMILIES, ascii_array, binary_array, need_hdf5, put

h5py = pytest.importorskip("h5py")

WORLD = planted.universe()
HALO, SUBHALO, IDS = (joined(WORLD, key) for key in ("halo", "subhalo", "id"))
PLACES = np.arange(len(HALO))
AHF = "run.00100.z3.000.AHF_halos"
SHARES = ((2, 1), (0, 0), (3, 0), (0, 3))  # Files without groups, without subhaloes, and without either.


@pytest.fixture
def gadget(hubble):
    """A snapshot in three files, as AREPO lays them out."""
    need_hdf5(hubble)
    for folder in ("snapdir_007", "groups_007"):
        (hubble.folder / folder).mkdir()
    planted.gadget_snapshot(hubble.folder / "snapdir_007/snap_007.{}.hdf5", WORLD, parts=3)
    return "snapdir_007"


@pytest.fixture
def tipsy(hubble):
    planted.tipsy_snapshot(hubble.folder / "run.00100", WORLD)
    return "run.00100"


def write_subfind(hubble, shares=SHARES, **options):
    planted.subfind(hubble.folder / "groups_007/fof_subhalo_tab_007.{}.hdf5", shares, **options)


def table(hubble, snapshot, catalog, *arguments, units="physical", **options):
    done = hubble(snapshot, "--units", units, "--halos", catalog, *arguments, "--save-halos", "out.csv", **options)
    return np.atleast_1d(np.genfromtxt(hubble.folder / "out.csv", delimiter=",", names=True)), done.stderr


def vectors(rows, prefix=""):
    return np.column_stack([rows[prefix + axis] for axis in "xyz"])


def check_halos(rows, is_tipsy=False, r200=R200):
    rows = rows[:5]
    assert rows["count"].tolist() == COUNT.tolist()
    np.testing.assert_allclose(
        vectors(rows), HALO_POSITION / BOX - 0.5 if is_tipsy else HALO_POSITION, rtol=1e-6, atol=1e-7
    )
    np.testing.assert_allclose(vectors(rows, "v"), HALO_VELOCITY, rtol=1e-5)
    np.testing.assert_allclose(rows["mass"], MASS / H, rtol=1e-5)
    np.testing.assert_allclose(rows["r200c"], r200 * A / H, rtol=1e-5)
    np.testing.assert_allclose(rows["m200c"], 4 * np.pi / 3 * 200 * planted.CRITICAL * r200**3 / H, rtol=1e-5)


def members(hubble, snapshot, catalog, ids=IDS, **options):
    """Each particle's halo and subhalo, in the order of `ids`, as an atlas keeps them."""
    need_hdf5(hubble)
    hubble(snapshot, "--halos", catalog, "--write", "atlas.hdf5", **options)
    with h5py.File(hubble.folder / "atlas.hdf5") as file:
        groups = [file[name] for name in file if name.startswith("PartType")]
        columns = {
            key: np.concatenate([g[key][:] for g in groups])
            for key in ("ParticleIDs", "halo", "subhalo")
            if key in groups[0]
        }
    order = np.argsort(columns.pop("ParticleIDs"))[np.argsort(np.argsort(ids))]
    return {key: values[order].tolist() for key, values in columns.items()}


def refusal(hubble, snapshot, catalog, *arguments, status=1):
    arguments = arguments or ("--save-halos", "out.csv")
    return " ".join(hubble(snapshot, "--halos", catalog, *arguments, status=status).stderr.split())


def mass_of(hubble, snapshot, *arguments, **options):
    view = ("--mode", "los", "--size", "1x1", "--center", "0,0,0", "--width", BOX, "--units", "file")
    return float(hubble.map(snapshot, *view, *arguments, **options)[0, 0]) * BOX**2


DRAWING = ("--where", "halo==0", "--mode", "los", "--size", "8x8", "-o", "map.npy")


@pytest.mark.parametrize(
    ("code", "name"),
    [("gadget4", "auto"), ("arepo", "groups_007"), ("arepo", "groups_007/fof_subhalo_tab_007.2.hdf5")],
)
def test_subfind_in_several_files(hubble, gadget, code, name):
    write_subfind(hubble, code=code)
    rows, said = table(hubble, gadget, name)
    check_halos(rows, r200=R200 * [1, 1, 1, 1, np.nan])
    np.testing.assert_allclose(np.column_stack([rows[f"mass_{f}"] for f in FAMILIES]), FAMILY_MASS / H, rtol=1e-6)
    assert ("groups_007/fof_subhalo_tab_007.0.hdf5" in said) == (name == "auto")


@pytest.mark.parametrize("ranks", [1, 3])
def test_subfind_members_follow_from_the_order(hubble, gadget, ranks):
    write_subfind(hubble)
    assert members(hubble, gadget, "auto", ranks=ranks) == {"halo": HALO.tolist(), "subhalo": SUBHALO.tolist()}


def test_a_subhalo_has_its_own_place_and_peculiar_velocity(hubble, gadget):
    write_subfind(hubble)
    speed = ("--center", "subhalo:2", "--width", 500, "--where", "subhalo==2", "--quantity", "vx")
    assert hubble.map(gadget, "--halos", "auto", "--units", "physical", "--mode", "los", "--size", "1x1", *speed)[
        0, 0
    ] == pytest.approx(-8, rel=1e-4)


def test_fof_alone_and_in_other_units(hubble, gadget):
    planted.subfind(hubble.folder / "fof_tab_007.hdf5", [(5, 0)], code="fof", kpc=1000)
    check_halos(table(hubble, gadget, "auto")[0], r200=R200 * np.nan)
    assert members(hubble, gadget, "auto") == {"halo": HALO.tolist()}


@pytest.mark.parametrize("ranks", [1, 3])
def test_one_halo_loads_without_the_rest(hubble, gadget, ranks):
    write_subfind(hubble)
    with h5py.File(hubble.folder / "snapdir_007/snap_007.2.hdf5", "r+") as file:
        file["PartType1/Masses"][-1] = np.nan  # Whoever loads this particle warns of it.
    view = ("--halos", "auto", "--center", "halo:1", "--width", "4r200", "--size", "16x16", "--mode", "los")
    whole = hubble(gadget, *view, "--where", "0.5<halo<1.5", "-o", "whole.npy", ranks=ranks)
    assert "not finite" in whole.stderr
    for only in (("--where", "halo==1"), ("--region", "halo:1")):
        for outputs in (
            ["-o", "map.npy"],
            ["-o", "first.png", "--measure", "1r200", "-o", "map.npy"],
        ):  # Streamed, loaded.
            assert "not finite" not in hubble(gadget, *view, *only, *outputs, ranks=ranks).stderr
            np.testing.assert_allclose(
                np.load(hubble.folder / "map.npy"), np.load(hubble.folder / "whole.npy"), rtol=1e-6
            )
    expected = joined(WORLD, "mass")[SUBHALO == 1].sum() / 1e10
    assert mass_of(hubble, gadget, "--halos", "auto", "--where", "subhalo==1", ranks=ranks) == pytest.approx(
        expected, rel=1e-5
    )


def test_a_cut_to_one_halo_changes_no_density_and_no_circular_velocity(hubble, gadget):
    write_subfind(hubble)
    view = ("--halos", "auto", "--center", "halo:0", "--width", "4r200", "--size", "16x16", "--mode", "project")
    results = []
    for cut in ("subhalo==1", "0.5<subhalo<1.5"):
        image = hubble.map(gadget, *view, "--where", cut, "--profile", "1r200", "--save-profile", "profile.csv")
        results.append((image, np.genfromtxt(hubble.folder / "profile.csv", delimiter=",", names=True)["v_circ"]))
    for alone, among_all in zip(*results, strict=True):
        assert np.all(np.isfinite(among_all)) and among_all.max() > 0
        np.testing.assert_allclose(alone, among_all, rtol=1e-6)


def test_subfind_that_does_not_fit_is_refused(hubble, gadget):
    write_subfind(hubble, a=0.26)
    assert "is of z = 2.8462, but snapdir_007/snap_007.0.hdf5 is of z = 3.0000" in refusal(hubble, gadget, "auto")
    write_subfind(hubble)
    planted.gadget_snapshot(hubble.folder / "larger.hdf5", WORLD, box=2 * BOX)
    assert "is of a box of side 20000" in refusal(hubble, "larger.hdf5", "groups_007")
    shuffled = {name: {key: values[::-1] for key, values in own.items()} for name, own in WORLD.items()}
    planted.gadget_snapshot(hubble.folder / "shuffled.hdf5", shuffled)
    assert "put in another order" in refusal(hubble, "shuffled.hdf5", "groups_007", *DRAWING)
    planted.gadget_snapshot(hubble.folder / "cut.hdf5", {"dark": {k: v[:400] for k, v in WORLD["dark"].items()}})
    assert "more than the 400 particles of type 1" in refusal(hubble, "cut.hdf5", "groups_007", *DRAWING)
    assert "no Subfind or FoF catalogue" in refusal(hubble, gadget, "cut.hdf5")
    last = hubble.folder / "groups_007/fof_subhalo_tab_007.3.hdf5"
    last.write_bytes(last.read_bytes()[:3000])
    assert "tab_007.3.hdf5: HDF5 cannot open it" in refusal(hubble, gadget, "auto")
    last.unlink()
    assert "tab_007.3.hdf5: is missing; it is one of the 4 files" in refusal(hubble, gadget, "auto")


def gas_last():
    return np.roll(PLACES, len(WORLD["gas"]["id"]))


@pytest.mark.parametrize(("ids", "ranks"), [(gas_last(), 3), (PLACES, 1)])
def test_ahf_counts_tipsy_particles_in_either_order(hubble, tipsy, ids, ranks):
    planted.ahf(hubble.folder / tipsy, WORLD, ids)
    rows, said = table(hubble, tipsy, "auto", ranks=ranks)
    check_halos(rows, is_tipsy=True, r200=R200 * np.nan)  # Rvir is no r200c.
    np.testing.assert_allclose(rows["radius"][:5], RVIR * A / H, rtol=1e-5)
    np.testing.assert_allclose(rows["mass_dark"][:5], FAMILY_MASS[:, 1] / H, rtol=1e-5)
    assert AHF in said
    found = members(hubble, tipsy, "auto", PLACES, ranks=ranks)
    assert found == {"halo": HALO.tolist(), "subhalo": np.where(SUBHALO == 1, 5, -1).tolist()}


def test_ahf_of_several_tasks_with_long_numbers(hubble, gadget):
    numbers = [7_000_000_000_000_000_001 + k for k in range(6)]
    planted.ahf(hubble.folder / "halos", WORLD, IDS, numbers, tasks=[0, 2, 0, 4], overdensity=200)
    rows, _ = table(hubble, gadget, "halos.0003.z3.000.AHF_particles")
    check_halos(rows, r200=planted.radius_at(200, MASS))
    assert np.isnan(rows["r200c"][5])
    assert [int(line.split(",")[0]) for line in (hubble.folder / "out.csv").read_text().splitlines()[1:]] == numbers
    chosen = ("--halos", "auto", "--where", f"halo=={numbers[2]}")
    assert mass_of(hubble, gadget, *chosen) == pytest.approx(MASS[2] / 1e10, rel=1e-5)
    (hubble.folder / "halos.0002.z3.000.AHF_halos").unlink()
    assert "halos.0002.z3.000.AHF_halos: is missing" in refusal(hubble, gadget, "auto")


@pytest.mark.parametrize("first", [0, 1])
def test_an_array_stands_in_for_ahfs_particles(hubble, tipsy, first):
    planted.ahf(hubble.folder / tipsy, WORLD, PLACES)
    (hubble.folder / AHF.replace("halos", "particles")).unlink()
    put(hubble, tipsy + ".amiga.grp", ascii_array(HALO + first))
    assert members(hubble, tipsy, "auto", PLACES) == {"halo": HALO.tolist()}
    put(hubble, tipsy + ".amiga.grp", ascii_array(np.where(HALO < 0, -1, (HALO + 2) % 5)))
    assert "does not number its groups as AHF's" in refusal(hubble, tipsy, "auto", *DRAWING)


def test_a_catalogue_without_r200c_offers_its_own_radius(hubble, gadget):
    path = put(hubble, "list.csv", "x,y,z,radius\n100,200,300,42.5\n")
    said = refusal(hubble, gadget, path, "--center", "halo:0", "--measure", "r200", status=2)
    assert "no r200c in its catalogue" in said and "radius of 42.5 " in said


def test_ahf_that_does_not_fit_is_refused(hubble, tipsy):
    planted.ahf(hubble.folder / "other", WORLD, PLACES, z=2.99)
    assert "is of z = 2.9900" in refusal(hubble, tipsy, "other.z2.990.AHF_halos")
    planted.ahf(hubble.folder / tipsy, WORLD, np.random.default_rng(1).permutation(PLACES))
    assert "lie far from them" in refusal(hubble, tipsy, AHF, *DRAWING)
    assert "--param FILE" in refusal(hubble, tipsy, AHF, "--param", "none", "--save-halos", "out.csv", status=2)
    particles = hubble.folder / AHF.replace("halos", "particles")
    particles.write_text(particles.read_text()[:-300])
    assert "ends before the members of all haloes" in refusal(hubble, tipsy, AHF, *DRAWING)
    text = (hubble.folder / AHF).read_text()
    put(hubble, AHF, text.replace("12000.0", "32000.0"))
    assert "outside its box" in refusal(hubble, tipsy, AHF)
    put(hubble, AHF, text[:-60])
    assert f"{AHF}:7: has" in refusal(hubble, tipsy, AHF)


def test_rockstar_text(hubble, gadget, tipsy):
    (hubble.folder / "rockstar").mkdir()
    put(hubble, "rockstar/out_6.list", planted.rockstar_text(a=0.2))
    put(hubble, "rockstar/out_7.list", planted.rockstar_text())
    rows, said = table(hubble, tipsy, "auto")
    check_halos(rows, is_tipsy=True)
    assert "rockstar/out_7.list" in said and "warning" not in said
    for chunk, halos in enumerate([(), (0, 1), (2, 3, 4)]):
        put(hubble, f"halos_7.{chunk}.ascii", planted.rockstar_text(halos, chunked=True))
    check_halos(table(hubble, gadget, "halos_7.1.ascii")[0])
    assert "is of z = 4.0000" in refusal(hubble, gadget, "rockstar/out_6.list")
    assert "box of side 25000" in refusal(hubble, gadget, put(hubble, "b.list", planted.rockstar_text(box=25_000)))
    other = put(hubble, "h.list", planted.rockstar_text().replace(f"h = {H:f}", "h = 0.500000"))
    assert "has h = 0.5, but" in table(hubble, gadget, other)[1]


@pytest.mark.parametrize("layout", [{}, {"floats": 48, "trailing": 36}, {"floats": 48, "order": ">"}])
def test_rockstar_binary(hubble, gadget, layout):
    for chunk, halos in enumerate([(0, 1), (), (2, 3, 4)]):
        bounds = (chunk / 3, (chunk + 1) / 3)
        put(hubble, f"halos_7.{chunk}.bin", planted.rockstar_binary(WORLD, halos, bounds=bounds, **layout))
    rows, said = table(hubble, gadget, "auto")
    check_halos(rows)
    assert "warning" not in said
    name = put(hubble, "out_7.list", planted.rockstar_text()) if layout else "halos_7.2.bin"
    assert members(hubble, gadget, name, ranks=1 if layout else 3) == {"halo": HALO.tolist()}


def test_rockstar_with_files_missing_or_other_masses(hubble, gadget):
    first = put(hubble, "halos_7.0.bin", planted.rockstar_binary(WORLD, bounds=(0, 0.5)))
    put(hubble, "rockstar.cfg", 'MASS_DEFINITION2 = "200c"\nMASS_DEFINITION3 = "500b"\n')
    rows, said = table(hubble, gadget, first)
    np.testing.assert_allclose(rows["m200c"], 0.9 * MASS / H, rtol=1e-5)
    assert "only 50% of the box" in said
    put(hubble, "halos_7.2.bin", planted.rockstar_binary(WORLD, ()))
    assert "halos_7.1.bin: is missing" in refusal(hubble, gadget, first)
    assert "cut short" in refusal(hubble, gadget, put(hubble, "cut.bin", planted.rockstar_binary(WORLD)[:-40]))


@pytest.mark.parametrize(("array", "first", "ranks"), [(ascii_array, 1, 1), (lambda v: binary_array(v, ">i4"), 0, 3)])
def test_group_arrays_keep_their_numbers(hubble, tipsy, array, first, ranks):
    put(hubble, tipsy + ".grp", array(HALO + first))
    rows, _ = table(hubble, tipsy, "auto", ranks=ranks)
    assert rows["halo"].tolist() == list(range(first, first + 5)) and rows["count"].tolist() == COUNT.tolist()
    np.testing.assert_allclose(rows["mass"], MASS / H, rtol=1e-5)
    offsets = ((vectors(rows) + 0.5) * BOX - HALO_POSITION + BOX / 2) % BOX - BOX / 2
    assert np.all(np.linalg.norm(offsets, axis=1) < 0.3 * R200)
    assert members(hubble, tipsy, "auto", PLACES)["halo"] == np.where(HALO < 0, -1, HALO + first).tolist()
    assert "belongs to another snapshot" in refusal(hubble, tipsy, put(hubble, "short.grp", array(HALO[:-7] + 1)))


def test_a_table_with_units_from_the_corner(hubble, tipsy):
    names = (
        "id;npart;x [Mpc/h];y [Mpc/h];z [Mpc/h];vx [km/s];vy [km/s];vz [km/s];mass [Msun];R200c [pkpc];M200c [Msun/h]"
    )
    columns = [range(10, 15), COUNT, *HALO_POSITION.T / 1e3, *HALO_VELOCITY.T, MASS / H, R200 * A / H, M200]
    text = names + "\n" + "".join(planted.lines_of(*columns)[::-1]).replace("\t", ";")
    rows, said = table(hubble, tipsy, put(hubble, "list.csv", text))
    check_halos(rows, is_tipsy=True)
    assert rows["halo"].tolist() == [10, 11, 12, 13, 14] and "from its corner" in said


def test_tables_in_the_snapshots_units(hubble, tipsy):
    rows, _ = table(hubble, tipsy, put(hubble, "plain.txt", "0.1 0.2 -0.3\n0 0.25 0.5\n"), units="file")
    assert vectors(rows).tolist() == [[0.1, 0.2, -0.3], [0, 0.25, 0.5]] and rows["halo"].tolist() == [0, 1]
    rows, _ = table(hubble, tipsy, put(hubble, "vir.txt", "x y z Rvir\n0.1 0.2 -0.3 0.01\n"), units="file")
    assert np.isnan(rows["r200c"][0]) and rows["radius"][0] == 0.01
    for text, reason in {
        "x y z\n4000 100 200\n": "outside its box",
        "halo x y z\n3 0 0 0\n3 0.1 0 0\n": "two haloes have the number 3",
        "x,y,z\n0,0,0\n0.1,,0\n": "halo 1 has no finite position",
        'x,y,z,mass\n0,0,0,"1,200,000"\n': "'1,200,000' is not a number",
        "words alone\n": "is no halo catalogue",
    }.items():
        assert reason in refusal(hubble, tipsy, put(hubble, "bad.txt", text))
    assert "is a snapshot" in refusal(hubble, tipsy, tipsy)
    assert "no catalogue of it was found" in refusal(hubble, tipsy, "auto")


@pytest.mark.parametrize("units", ["file", "physical", "comoving"])
def test_a_saved_table_reads_back(hubble, tipsy, units):
    planted.ahf(hubble.folder / tipsy, WORLD, PLACES, overdensity=200)
    original, _ = table(hubble, tipsy, AHF, units="file")
    table(hubble, tipsy, AHF, units=units)
    lines = (hubble.folder / "out.csv").read_text().splitlines()
    put(hubble, "saved.csv", "\n".join(lines))
    put(hubble, "first.csv", "\n".join(",".join(line.split(",")[:11]) for line in lines))
    for name, columns in {"saved.csv": original.dtype.names, "first.csv": original.dtype.names[:11]}.items():
        again, said = table(hubble, tipsy, name, units="file")
        assert "warning" not in said
        for column in columns:
            np.testing.assert_allclose(again[column], original[column], rtol=1e-12, err_msg=column)


def test_pynbody_gives_ahfs_haloes_the_same_members(hubble, tipsy):
    pynbody = pytest.importorskip("pynbody")
    planted.ahf(hubble.folder / tipsy, WORLD, gas_last())
    ours = np.array(members(hubble, tipsy, "auto", PLACES)["halo"])
    snapshot = pynbody.load(str(hubble.folder / tipsy))
    theirs = pynbody.halo.ahf.AHFCatalogue(snapshot, halo_numbers="ahf")
    for number in range(5):
        assert theirs[number].get_index_list(snapshot).tolist() == np.flatnonzero(ours == number).tolist()


def test_ahfs_real_halo_lies_where_shrink_does(hubble, real_data):
    snapshot = real_data / "tipsy/tiny/tiny.000640"
    rows, said = table(hubble, snapshot, "auto", units="file")
    assert "z2.964.AHF_halos" in said and rows["halo"].tolist() == list(range(9)) and np.isnan(rows["r200c"]).all()
    lines = hubble(snapshot, "--units", "file", "--center", "shrink", "--measure", 0.001).stdout.splitlines()
    center = next(line for line in lines if line.startswith("center"))
    found = np.array(re.findall(r"-?\d[\d.e-]*", center)[:3], float)
    # The run was thinned to a thousandth, which leaves the centre uncertain by some per cent of the halo's radius.
    assert np.linalg.norm(found - vectors(rows)[0]) < 0.03 * rows["radius"][0]
    stored = np.fromfile(f"{snapshot}.amiga.grp", ">i4")[1:]
    ids = np.fromfile(f"{snapshot}.iord", ">i4")[1:]
    assert members(hubble, snapshot, f"{snapshot}.amiga.grp", ids)["halo"] == stored.tolist()
    # This array marks particles all over the box, and so must not pass for the members of AHF's halo.
    assert "does not number its groups as AHF's" in refusal(hubble, snapshot, "auto", *DRAWING)
    assert "is of z = 2.9640" in refusal(hubble, real_data / "tipsy/tiny/tiny.000832", f"{snapshot}.z2.964.AHF_halos")


def dark_at(positions, ids):
    return {"dark": {"pos": positions, "vel": 0 * positions, "mass": np.full(len(ids), 1e9), "id": ids}}


def test_real_rockstar_agrees_with_pynbody_and_with_its_text(hubble, real_data):
    need_hdf5(hubble)
    reader = pytest.importorskip("pynbody.halo.rockstar")
    path = real_data / "halos/rockstar/halos_14.0.bin"
    chunk = reader._RockstarCatalogueOneCpu(str(path))
    theirs, (ids, _) = chunk.read_properties_all_halos(), chunk.read_iords_for_all_halos()
    owners, a, h = np.repeat(theirs["id"], theirs["num_p"]), float(chunk._head["scale"][0]), 0.701
    world = dark_at(1e3 * theirs["pos"][owners].astype(float), ids)
    planted.gadget_snapshot(hubble.folder / "snap.hdf5", world, a=a, box=50_000, cosmology=(h, 0.279))
    rows, said = table(hubble, "snap.hdf5", path)
    assert rows["count"].tolist() == theirs["num_p"].tolist() and "only 15% of the box" in said
    np.testing.assert_allclose(vectors(rows), 1e3 * theirs["pos"], rtol=1e-6)
    np.testing.assert_allclose(vectors(rows, "v"), theirs["vel"], rtol=1e-6)
    np.testing.assert_allclose(rows["mass"], theirs["mgrav"] / h, rtol=1e-6)
    np.testing.assert_allclose(np.nan_to_num(rows["m200c"]), theirs["alt_m"][:, 1] / h, rtol=1e-6)
    assert mass_of(
        hubble, "snap.hdf5", "--halos", path, "--where", "halo==77", "--width", 50_000
    ) * 2.5**2 == pytest.approx(0.1 * theirs["num_p"][77], rel=1e-5)
    listed, _ = table(hubble, "snap.hdf5", path.with_name("out_14.list"))
    halo = listed[listed["halo"] == 520][0]
    assert (halo["count"], halo["x"], halo["vx"]) == pytest.approx((3787, 9936.15, -242.61))
    assert (halo["m200c"], halo["radius"]) == pytest.approx((1.7994e13 / h, 679.193 * a / h))


def test_real_gadget4_catalogue(hubble, real_data):
    need_hdf5(hubble)
    path = real_data / "halos/subfind/fof_subhalo_tab_264.19.hdf5"
    with h5py.File(shutil.copyfile(path, hubble.folder / "alone.hdf5"), "r+") as file:
        groups = {key: values[:] for key, values in file["Group"].items()}
        file["Header"].attrs.update({"NumFiles": 1, "Ngroups_Total": 1904, "Nsubhalos_Total": 2131})
    world = dark_at(1e3 * groups["GroupPos"].astype(float), np.arange(1904))
    planted.gadget_snapshot(hubble.folder / "snap.hdf5", world, a=1, box=500_000, cosmology=(0.6774, 0.3089), kpc=1000)
    assert "tab_264.0.hdf5: is missing; it is one of the 20 files" in refusal(hubble, "snap.hdf5", path)
    rows, _ = table(hubble, "snap.hdf5", "alone.hdf5", units="file")
    assert rows["count"].tolist() == groups["GroupLen"].tolist()
    for ours, theirs in {"mass": "GroupMass", "r200c": "Group_R_Crit200", "m200c": "Group_M_Crit200"}.items():
        np.testing.assert_allclose(np.nan_to_num(rows[ours]), groups[theirs], rtol=1e-7)
    np.testing.assert_allclose(vectors(rows), groups["GroupPos"], rtol=1e-7)
    np.testing.assert_allclose(vectors(rows, "v"), groups["GroupVel"], rtol=1e-7)


def test_consistent_trees_names_hosts(hubble, gadget):
    names = "scale id desc_scale pid mvir rvir x y z vx vy vz M200c"
    columns = [
        [A] * 5,
        range(5),
        [0.3] * 5,
        [-1, -1, -1, 0, -1],
        MASS,
        RVIR,
        *HALO_POSITION.T / 1e3,
        *HALO_VELOCITY.T,
        M200,
    ]
    header = "#" + " ".join(f"{name}({k})" for k, name in enumerate(names.split())) + "\n#Omega_M = 0.3; h0 = 0.7\n"
    put(hubble, "hlist_0.25000.list", header + "".join(planted.lines_of(*columns)))
    rows, _ = table(hubble, gadget, "auto", "--center", "subhalo:3")
    np.testing.assert_allclose(vectors(rows), HALO_POSITION)
    np.testing.assert_allclose(rows["r200c"], R200 * A / H, rtol=1e-5)
    assert "subhalo" in refusal(hubble, gadget, "auto", "--center", "subhalo:2", "--save-halos", "out.csv", status=2)
