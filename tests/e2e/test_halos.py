"""Finding haloes, their catalogue, and going to one."""

import numpy as np
import planted_halos as planted
import pytest
import snapshot_writers as writers
from planted_halos import BOX, nearest, position_of, table_in

RUN = planted.zoom_run()
NUMBERS = planted.numbers_by_brute_force(RUN)
POSITION, MASS, VELOCITY = (writers.joined(RUN, key) for key in ("pos", "mass", "vel"))
FOF = ("run", "--halos", "fof")
WHOLE_BOX = ("--mode", "los", "--center", "2000,2000,2000", "--width", BOX, "--size", "1x1")


@pytest.fixture
def run(hubble):
    planted.write(hubble.folder / "run", RUN)
    return hubble


def catalog(hubble, *arguments, **options):
    hubble(*arguments, "--save-halos", "halos.csv", **options)
    return table_in(hubble.folder / "halos.csv")


def results(done, name):
    """The numbers of each result line of that name."""
    lines = [line.split()[1] for line in done.stdout.splitlines() if line.startswith(name + ":")]
    return [np.array(line.split(","), float).squeeze() for line in lines]


def mass_within(center, radius):
    return MASS[np.linalg.norm(nearest(POSITION - center), axis=1) <= radius].sum()


@pytest.mark.parametrize("a", [1.0, 0.25])
def test_planted_nfw_halos_have_their_r200c(hubble, a):
    random = np.random.default_rng(1)
    mass = planted.mass_of(300.0, a) / 16_000
    counts = np.array([16_000, 3000, 800])
    radii, centers = (
        300 * (counts / 16_000) ** (1 / 3),
        np.array([[3990, 20, 0], [2000, 2000, 2000], [1000, 3950, 900]]),
    )
    position = np.concatenate([c + planted.nfw(random, n, r) for c, n, r in zip(centers, counts, radii, strict=True)])
    planted.write(hubble.folder / "nfw", planted.families_of(random, dark=(position, mass)), a)

    halos = catalog(hubble, "nfw", "--halos", "fof", "--link", 45, "--least-members", 200)
    assert halos["r200c"] == pytest.approx(radii, rel=0.01)
    assert halos["m200c"] == pytest.approx(counts * mass, rel=0.03)
    assert halos["count"][0] > 2**14  # Such a halo is shared between the threads and the ranks.
    assert np.all(np.linalg.norm(nearest(position_of(halos).T - centers), axis=1) < 0.03 * radii)
    assert np.all((position_of(halos) >= 0) & (position_of(halos) < BOX))
    if a == 1:
        return
    assert np.array_equal(
        halos, catalog(hubble, "nfw", "--halos", "fof", "--link", 45, "--least-members", 200, ranks=3)
    )

    physical = catalog(hubble, "nfw", "--halos", "fof", "--link", 45, "--least-members", 200, "--units", "physical")
    assert physical["r200c"] == pytest.approx(halos["r200c"] * a / planted.LITTLE_H, rel=1e-5)
    assert physical["m200c"] == pytest.approx(halos["m200c"] * 1e10 / planted.LITTLE_H, rel=1e-4)
    assert physical["vx"] == pytest.approx(halos["vx"] * a**0.5)
    assert np.array_equal(position_of(physical), position_of(halos))


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_sphere_that_the_region_cuts_has_no_r200c(run, ranks):
    whole = catalog(run, *FOF)[0]
    center = ",".join(map(str, (position_of(whole) + BOX / 2) % BOX + BOX / 2))  # A periodic copy of it.
    flags = (*FOF, "--link", 25, "--region")
    assert np.isnan(catalog(run, *flags, f"{center},{0.8 * whole['r200c']}", ranks=ranks)[0]["r200c"])
    wide = catalog(run, *flags, f"{center},{1.3 * whole['r200c']}", ranks=ranks)
    assert wide[0]["r200c"] == pytest.approx(whole["r200c"], rel=2e-3)


def test_neutrinos_are_not_the_lightest_dark_matter(hubble):
    writers.need_hdf5(hubble)
    h5py = pytest.importorskip("h5py")
    writers.hdf5(hubble.folder / "run.hdf5", RUN, code="swift", attributes={"Header": {"BoxSize": [BOX] * 3}})
    flags = ("--halos", "fof", "--link", 25)
    without = catalog(hubble, "run.hdf5", *flags)
    count = 500
    with h5py.File(hubble.folder / "run.hdf5", "r+") as file:
        header = file["Header"].attrs
        for name, value in {"NumPart_ThisFile": count, "NumPart_Total": count, "MassTable": 0}.items():
            header[name] = np.append(header[name], value)
        file["PartType6/Coordinates"] = np.random.default_rng(3).uniform(0, BOX, (count, 3))
        file["PartType6/Velocities"] = np.zeros((count, 3))
        file["PartType6/ParticleIDs"] = 10**6 + np.arange(count)
        file["PartType6/Masses"] = np.full(count, 1e-6 * MASS.min())
    halos = catalog(hubble, "run.hdf5", *flags)
    assert len(halos) == len(without) > 3
    for name in ("mass", "heavy_share"):
        assert np.sort(halos[name]) == pytest.approx(np.sort(without[name]), rel=1e-5)

    dark = RUN["dark"]["mass"]
    hubble("run.hdf5", "--write", "atlas.hdf5")
    for name in ("run.hdf5", "atlas.hdf5"):
        done = hubble(name, "--family", "highres", "--center", "0,0,0", "--measure", BOX)
        assert results(done, "mass") == pytest.approx([dark[dark == dark.min()].sum()], rel=1e-5)


def test_a_tipsy_run_needs_no_units_for_its_critical_density(hubble):
    random, a = np.random.default_rng(2), 0.5
    mass = 200 * (0.3 + 0.7 * a**3) * 4 / 3 * np.pi * 0.05**3 / 1000
    families = planted.families_of(random, dark=(0.2 + planted.nfw(random, 1000, 0.05), mass))
    writers.put(hubble, "box", writers.tipsy(families, time=a))
    cosmology = f"bComove = 1\ndHubble0 = {(8 * np.pi / 3) ** 0.5}\ndOmega0 = 0.3\ndLambda = 0.7\n"
    writers.put(hubble, "box.param", cosmology)
    halos = catalog(hubble, "box", "--halos", "fof", "--param", "box.param")
    assert halos["r200c"][0] == pytest.approx(0.05, rel=0.01)
    # The box is open, so the spacing comes from the cosmology.
    said = hubble("box", "--halos", "fof", "--param", "box.param", "--save-halos", "again.csv").stderr
    assert float(said.split("within ")[1].split()[0]) == pytest.approx(0.2 * (mass / 0.3) ** (1 / 3), rel=1e-5)


def test_the_catalogue_equals_brute_force_on_any_number_of_ranks(run):
    halos = catalog(run, *FOF)
    assert ",".join(halos.dtype.names).startswith("halo,count,mass,x,y,z,vx,vy,vz,r200c,m200c")
    assert halos["halo"].tolist() == list(range(NUMBERS.max() + 1))
    assert len(set(halos["count"])) < len(halos) - 3  # Ids have ties to settle.
    family = np.repeat(writers.FAMILIES, writers.counts(RUN))
    is_heavy = (family == "dark") & (RUN["dark"]["mass"].min() * 2 < MASS)
    for halo in halos:
        members = halo["halo"] == NUMBERS
        assert halo["count"] == members.sum()
        assert halo["mass"] == pytest.approx(MASS[members].sum(), rel=1e-12)
        for name in writers.FAMILIES:
            assert halo["mass_" + name] == pytest.approx(MASS[members & (family == name)].sum(), rel=1e-12)
        assert halo["heavy_share"] == pytest.approx(MASS[members & is_heavy].sum() / halo["mass"])
        velocity = np.average(VELOCITY[members], axis=0, weights=MASS[members])
        assert [halo["vx"], halo["vy"], halo["vz"]] == pytest.approx(velocity, rel=1e-9)
        distance = np.linalg.norm(nearest(POSITION - position_of(halo)), axis=1)
        noise = min(32, halo["count"] // 100) * halo["mass"] / halo["count"]
        truth = planted.first_fall(distance, MASS, 200 * planted.critical_density(), noise)
        assert (halo["r200c"], halo["m200c"]) == pytest.approx(truth, rel=1e-4)  # The constants have so many digits.
    assert halos["heavy_share"].max() > 0
    assert np.linalg.norm(nearest(position_of(halos[0]))) < 8
    for ranks in (3, 5):
        assert np.array_equal(catalog(run, *FOF, ranks=ranks), halos)


def test_chance_in_a_shallow_core_does_not_end_a_halo(hubble):
    random = np.random.default_rng(6)
    radius, count = 150.0, 600
    centers = 500 + 750 * np.indices((4, 4, 2)).reshape(3, -1).T
    directions = random.normal(size=(len(centers), count, 3))
    lengths = radius * random.uniform(size=(len(centers), count, 1)) ** (1 / 3)
    balls = centers[:, None] + lengths * directions / np.linalg.norm(directions, axis=2, keepdims=True)
    mass = 3 * planted.mass_of(radius) / count
    planted.write(hubble.folder / "balls", planted.families_of(random, dark=(balls.reshape(-1, 3), mass)))
    halos = catalog(hubble, "balls", "--halos", "fof", "--link", 70)
    assert len(halos) == len(centers)
    assert halos["r200c"].min() > radius


def test_the_centre_of_two_bridged_clumps_is_the_denser_one(hubble):
    random = np.random.default_rng(3)
    clumps = [x * np.array([1, 0, 0]) + random.normal(1000, 5, (n, 3)) for x, n in ((0, 1000), (400, 990))]
    bridge = 1000 + np.outer(np.arange(0, 400, 8), [1, 0, 0])
    planted.write(hubble.folder / "pair", planted.families_of(random, dark=(np.concatenate([*clumps, bridge]), 0.01)))
    (halo,) = catalog(hubble, "pair", "--halos", "fof", "--link", 10)
    assert min(np.linalg.norm(position_of(halo) - [x, 1000, 1000]) for x in (1000, 1400)) < 5


def test_without_dark_particles_the_shown_families_are_linked(hubble):
    families = RUN | {"dark": writers.particles(dark=0)["dark"]}
    planted.write(hubble.folder / "run", families)
    is_gas = np.repeat([True, False, False], writers.counts(families))
    for shown, linked in (("gas", is_gas), ("all", np.ones_like(is_gas))):
        numbers = planted.numbers_by_brute_force(families, 60, 5, linked)
        halos = catalog(hubble, *FOF, "--family", shown, "--link", 60, "--least-members", 5)
        assert halos["count"].tolist() == np.bincount(numbers[numbers >= 0]).tolist()


@pytest.mark.parametrize("ranks", [1, 3])
def test_halo_is_a_quantity(run, ranks):
    script = """
        where halo==1
        -o one.npy
        no-where
        where halo<0
        -o none.npy
        no-where
        sum if(halo>=2, halo, 0)
        -o sum.npy
        halos fof:0.1
        no-sum
        where halo==0
        -o tight.npy
    """
    run(*FOF, *WHOLE_BOX, "--script", "-", stdin=script.replace("-o", "save"), ranks=ranks)
    total = {name: np.load(run.folder / f"{name}.npy").item() * BOX**2 for name in ("one", "none", "sum", "tight")}
    dark = RUN["dark"]["mass"]
    tight = planted.numbers_by_brute_force(RUN, 0.1 * BOX * (dark.min() / dark.sum()) ** (1 / 3))
    truth = {
        "one": MASS[NUMBERS == 1],
        "none": MASS[NUMBERS < 0],
        "sum": NUMBERS[NUMBERS >= 2],
        "tight": MASS[tight == 0],
    }
    assert total == pytest.approx({name: values.sum() for name, values in truth.items()}, rel=1e-5)


def test_a_cut_on_one_halo_frames_it(run):
    halo = catalog(run, *FOF)[2]
    shown = ("--where", "halo==2", "--mode", "los", "--size", "16x16")
    assert np.array_equal(run.map(*FOF, *shown), run.map(*FOF, *shown, "--center", "halo:2"))
    assert run.map(*FOF, *shown).sum() * (4 * halo["r200c"] / 16) ** 2 == pytest.approx(halo["mass"], rel=0.01)


def test_a_halo_sets_the_centre_the_rest_velocity_and_r200(run):
    halo = catalog(run, *FOF)[1]
    center, r200 = position_of(halo), halo["r200c"]
    flags = ["--width", "4r200", "--depth", "r200", "--max-h", "0.1r200", "--where", "r<1.5r200", "--center", "halo:1"]
    plain = ["--width", 4 * r200, "--depth", r200, "--max-h", 0.1 * r200, "--where", f"r<{1.5 * r200}"]
    plain += ["--center", ",".join(map(str, center)), f"--rest-velocity={halo['vx']},{halo['vy']},{halo['vz']}"]
    look = ("--mode", "project", "--quantity", "vlos", "--size", "24x24")
    truth = run.map("run", *plain, *look)
    np.testing.assert_allclose(run.map(*flags, *FOF, *look, "--record", "record"), truth, atol=1e-3)
    run("run", "--script", "record", "-o", "replayed.png")
    np.testing.assert_allclose(run.map("run", "--view-from", "replayed.png"), truth, atol=1e-3)


def test_lengths_in_r200_follow_the_halo_and_undo_takes_both_back(run):
    halos = catalog(run, *FOF)
    script = "center halo:0\nwidth 4r200\nmeasure 1r200\ncenter halo:2\nmeasure\n"
    script += "zoom 2\ncenter halo:1\nmeasure\nundo\nmeasure 3r200\n"
    masses = results(run(*FOF, "--script", "-", stdin=script), "mass")
    truth = [mass_within(position_of(halos[n]), k * halos["r200c"][n]) for n, k in ((0, 1), (2, 2), (1, 1), (2, 3))]
    assert masses == pytest.approx(truth, rel=1e-6)
    assert masses[0] == pytest.approx(halos["m200c"][0], rel=1e-6)


def test_each_output_has_its_own_halos(run):
    later = {name: dict(columns) for name, columns in RUN.items()}
    leaving = NUMBERS[writers.counts(RUN)[0] :][: writers.counts(RUN)[1]] == 0
    later["dark"]["pos"] = np.where(
        leaving[:, None], np.random.default_rng(4).uniform(0, BOX, (len(leaving), 3)).astype("f4"), RUN["dark"]["pos"]
    )
    planted.write(run.folder / "later", later, 0.3)
    counts = [np.count_nonzero(numbers == 0) for numbers in (NUMBERS, planted.numbers_by_brute_force(later))]
    assert counts[0] > 2 * counts[1]
    script = "".join(f"at {position}\nmeasure 4000\n" for position in (0, 1, 0.5, 0))
    done = run("run", "later", "--halos", "fof", "--where", "halo==0", *WHOLE_BOX, "--script", "-", stdin=script)
    assert results(done, "particles") == [counts[0], counts[1], counts[0], counts[0]]


def test_an_array_of_group_numbers_is_measured_like_found_halos(hubble):
    centred = {
        name: columns | {"pos": columns["pos"] / 4096, "mass": columns["mass"] / 4096} for name, columns in RUN.items()
    }
    writers.put(hubble, "run", writers.tipsy(centred))
    writers.put(hubble, "run.param", "bComove = 1\ndHubble0 = 2.894405\ndOmega0 = 0.3\ndLambda = 0.7\n")
    common = ("run", "--param", "run.param", "--period", BOX / 4096)
    found = catalog(hubble, *common, "--halos", "fof")
    sizes = np.bincount(NUMBERS[NUMBERS >= 0])
    writers.put(hubble, "run.grp", f"{len(NUMBERS)}\n" + "".join(f"{number + 1}\n" for number in NUMBERS))
    read = catalog(hubble, *common, "--halos", "run.grp", ranks=3)
    assert read["halo"].tolist() == list(range(1, len(sizes) + 1))
    assert read["r200c"][0] > 0
    for name in read.dtype.names[1:]:
        assert sorted(read[name]) == sorted(found[name]), name


def test_the_cache_serves_any_rank_count_and_knows_what_it_depends_on(run):
    def said(*more, ranks=1):
        return run(
            *FOF,
            "--cache",
            "kept",
            "--where",
            "halo==1",
            *WHOLE_BOX,
            *more,
            "-o",
            "a.npy",
            "--save-halos",
            "a.csv",
            ranks=ranks,
        ).stderr

    assert "linking" in said(ranks=3)
    first = (run.folder / "a.csv").read_text()
    assert "linking" not in said()
    assert (run.folder / "a.csv").read_text() == first
    assert np.load(run.folder / "a.npy").item() * BOX**2 == pytest.approx(MASS[NUMBERS == 1].sum(), rel=1e-5)

    (kept,) = (run.folder / "kept").iterdir()
    kept.write_bytes(kept.read_bytes()[:-8] + bytes(8 * [7]))
    assert "is damaged" in said()
    assert (run.folder / "a.csv").read_text() == first
    assert "linking" in said("--least-members", 30)
    assert "linking" in said("--link", 30)
    for key in ("vel", "id"):
        planted.write(run.folder / "run", RUN | {"star": RUN["star"] | {key: RUN["star"][key][::-1]}})
        assert "linking" in said(), key


@pytest.mark.parametrize("ranks", [1, 3])
def test_an_atlas_stores_the_catalogue_and_the_members(run, ranks):
    writers.need_hdf5(run)
    halos = catalog(run, *FOF, "--write", "atlas.hdf5", ranks=ranks)
    for asked in ((), ("--halos", "fof"), ("--halos", "auto"))[: 3 if ranks == 1 else 1]:
        done = run(
            "atlas.hdf5",
            *asked,
            "--center",
            "halo:1",
            "--where",
            "halo==1",
            "--measure",
            "9r200",
            "--save-halos",
            "stored.csv",
        )
        assert "linking" not in done.stderr
        assert results(done, "particles") == [halos["count"][1]]
        assert np.array_equal(table_in(run.folder / "stored.csv"), halos)
    if ranks > 1:
        return
    numbers = planted.numbers_by_brute_force(RUN, 25)
    done = run(
        "atlas.hdf5", "--halos", "fof", "--link", 25, "--where", "halo==0", "--center", "halo:0", "--measure", BOX
    )
    assert results(done, "particles") == [np.count_nonzero(numbers == 0)]
    run("atlas.hdf5", "--detail", 3000, "--write", "overview.hdf5")
    assert np.array_equal(catalog(run, "overview.hdf5"), halos)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (("--center", "halo:0"), "halos fof"),
        (("--where", "halo==0"), "halos fof"),
        (("--width", "4r200"), "center halo:N"),
        (("--where", "r<r200"), "center halo:N"),
        (("--halos", "fof:0"), "above 0"),
        (("--halos", "fof", "--center", "halo:999"), "numbers from 0 to"),
        (("--halos", "fof", "--center", "subhalo:0"), "no subhaloes"),
        (("--halos", "fof", "--least-members", 99999, "--center", "halo:0"), "no halo was found"),
    ],
)
def test_a_mistake_names_its_remedy(run, arguments, remedy):
    assert remedy in run("run", *arguments, "-o", "a.png", status=2).stderr


def test_the_real_zoom_run_has_its_halo_where_shrink_and_ahf_put_it(hubble, real_data):
    tiny = real_data / "tipsy/tiny/tiny.000640"
    halo = catalog(hubble, tiny, "--halos", "fof")[0]
    ahf = np.loadtxt(real_data / "tipsy/tiny/tiny.000640.z2.964.AHF_halos", usecols=(5, 6, 7, 11))[0] / 0.6726 / 50_000
    assert np.linalg.norm(position_of(halo) - (ahf[:3] - 0.5)) < 0.02 * ahf[3]
    assert min(halo["mass_gas"], halo["mass_dark"], halo["mass_star"]) > 0


def test_the_real_cluster_has_no_cosmology(hubble, real_data):
    cluster = real_data / "tipsy/cluster/test4.tbin"
    assert "give link LENGTH" in hubble(cluster, "--halos", "fof", "--save-halos", "a.csv", status=2).stderr
    found = (cluster, "--halos", "fof", "--period", 1)
    halos = catalog(hubble, *found)
    assert np.all(np.isnan(halos["r200c"]))
    (shrunk,) = results(hubble(cluster, "--center", "shrink", "--measure", 0.01), "center")
    assert np.linalg.norm(position_of(halos[0]) - shrunk) < 0.05 * halos["radius"][0]
    assert "r200 LENGTH" in hubble(*found, "--center", "halo:0", "--width", "4r200", "-o", "a.png", status=2).stderr
    given = hubble.map(*found, "--center", "halo:0", "--width", "4r200", "--r200", 0.02, "--size", "8x8")
    assert np.allclose(given, hubble.map(*found, "--center", "halo:0", "--width", 0.08, "--size", "8x8"))
