"""A picture says what it shows in words that people use, keeps to its object, and is never blank without a cause."""

import re
import shutil
import subprocess

import numpy as np
import pytest
import snapshot_writers as write
from PIL import Image
from released import state_once
from serving import served

GALAXY = ("--sample", "galaxy", "--particles", 4000, "--size", "400x300", "--mode", "los")
RESCALED = ("--length-unit", "2kpc", "--mass-unit", "1e10Msun")
CUBE = ("--center", "0,0,0", "--width", 1, "--size", "64x64")


def snapshot(hubble, **families):
    """A TIPSY file. Each family is a mapping of the columns that matter, and has at least `pos`."""
    whole = write.particles(*(len(families[name]["pos"]) if name in families else 0 for name in write.FAMILIES))
    for name, columns in families.items():
        for key, values in columns.items():
            whole[name][key] = np.broadcast_to(values, whole[name][key].shape)
    (hubble.folder / "snap").write_bytes(write.tipsy(whole))
    return "snap"


def words_of(hubble, *arguments):
    if not (hubble.has("PDF") and shutil.which("pdftotext")):
        pytest.skip("needs Cairo and poppler")
    hubble(*arguments, "-o", "a.pdf")
    return "".join(subprocess.check_output(["pdftotext", "-raw", hubble.folder / "a.pdf", "-"], text=True).split())


def levels(hubble, *arguments):
    hubble(*arguments, "--colormap", "grey", "-o", "a.png")
    return np.asarray(Image.open(hubble.folder / "a.png").convert("RGB")).astype(int)


def disc(random, count, scale, center=(0, 0, 0), tilt=np.pi / 3):
    """It turns about (0, -sin(tilt), cos(tilt))."""
    turn = np.array([[1, 0, 0], [0, np.cos(tilt), np.sin(tilt)], [0, -np.sin(tilt), np.cos(tilt)]])
    flat = random.normal(0, [scale, scale, 0.05 * scale], (count, 3))
    return {"pos": flat @ turn + center, "vel": np.cross([0, 0, 1], flat) @ turn, "mass": 1}


def view_of(hubble, *arguments, **options):
    """The centre, and the file's direction that points at the viewer."""
    hubble(*arguments, "--mode", "los", "--size", "32x32", "-o", "view.png", **options)
    lines = Image.open(hubble.folder / "view.png").text["Hubble options"].splitlines()
    view = dict(line.split(" ", 1) for line in lines if " " in line)
    x, y, z, w = map(float, view["quat"].split(","))
    toward = [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)]
    return np.array(view["center"].split(","), float), np.array(toward)


@pytest.mark.parametrize(
    ("width", "words"), [("40kpc", ("/kpc2]", "10kpc")), ("400pc", ("/pc2]", "100pc")), ("400au", ("[g/cm2]", "100au"))]
)
def test_the_labels_units_suit_the_view(hubble, width, words):
    name = snapshot(hubble, dark={"pos": np.zeros((1, 3))})
    text = words_of(hubble, name, *RESCALED, "--mode", "los", "--size", "600x600", "--width", width)
    assert all(word in text for word in words) and not re.search(r"\[\d", text), text


def test_a_result_keeps_its_number_and_gains_a_readable_one(hubble):
    name = snapshot(hubble, dark={"pos": [[0.001, 0.001, 0]], "mass": 3})
    assert "radius: 3 × 2 kpc (6 kpc)\n" in hubble(name, *RESCALED, "--measure", "0,0,0,3").stdout
    assert "radius: 6 kpc\n" in hubble(name, *RESCALED, "--units", "physical", "--measure", "0,0,0,3").stdout
    # 3×10¹⁰ M☉ in a pixel of 2 kpc.
    printed = hubble(name, *RESCALED, *CUBE, "--width", 64, "--mode", "los", "--value").stdout
    assert "surface density: 3 × 2.5×10⁹ M☉/kpc² (7.5×10⁹ M☉/kpc²)" in printed


def test_fits_tells_comoving_lengths_from_physical_ones(hubble):
    if not hubble.has("FITS"):
        pytest.skip("needs cfitsio")
    name = snapshot(hubble, dark={"pos": np.zeros((1, 3))})
    (hubble.folder / "run.param").write_text("bComove = 1\ndKpcUnit = 1000\ndMsolUnit = 1e12\n")
    for units, flag in [("comoving", b"T"), ("physical", b"F")]:
        hubble(name, *CUBE, "--param", "run.param", "--mode", "los", "--units", units, "-o", "a.fits")
        assert re.search(rb"COMOVING= +(\w)", (hubble.folder / "a.fits").read_bytes())[1] == flag


BLANKS = {
    "--where temperature>1e9 --where x>0": "passes the cut temperature>1e+09",
    "--where x<0 --where x>0": "passes the cuts x<0 and x>0 together",
    "--center 50,0,0": "no particle is in view",
    "--family dark": "the masses in view are 0",
    "--layers gas,dark": "the layer of dark is blank",
    "--family gas --weight metals": "the weight, metals,",
    "--family gas --quantity potential --scale log": "no potential is positive",
    "--family gas --quantity metals": "is 0 everywhere",
    "--range 1e20,1e21": "rises into the range",
    "--family gas --quantity potential --range -1e30,-1e29": "lies above the range",
    "--family gas --quantity metals --sobel": "has no edges",
}


@pytest.mark.parametrize(("flags", "cause"), BLANKS.items())
@pytest.mark.parametrize("mode", ["los", "project"])  # The first is streamed, and the second loaded.
def test_a_blank_picture_comes_with_its_cause_once(hubble, mode, flags, cause):
    position = np.random.default_rng(1).uniform(-0.5, 0.5, (100, 3))
    name = snapshot(hubble, gas={"pos": position, "metals": 0}, dark={"pos": position, "mass": 0})
    said = hubble(name, *CUBE, "--mode", mode, *flags.split(), "-o", "a.png", "-o", "a.bmp").stderr
    assert said.count("is blank") == 1 and cause in said


def test_a_picture_behind_an_opaque_screen_says_so(hubble):
    position = np.random.default_rng(1).uniform(-0.01, 0.01, (100, 3))
    name = snapshot(hubble, gas={"pos": position + [0, 0, 0.4]}, dark={"pos": position})
    screen = ["--family", "dark", "--mode", "project", "--absorb", "gas:1e9", "--min-h", 2]
    assert "all that is in view is hidden" in hubble(name, *CUBE, *screen, "-o", "a.png").stderr


def test_a_picture_that_shows_something_has_no_such_warning(hubble):
    assert "blank" not in hubble(*GALAXY, "--where", "x>0", "-o", "a.png").stderr
    assert "the cut x>1e+09" in hubble(*GALAXY, "--where", "x>1e9", "-o", "a.png", ranks=3).stderr


def test_a_speck_of_cold_gas_shows_beside_the_hot(hubble):
    side = (np.arange(64) + 0.5) / 64 - 0.5
    position = np.stack([*np.meshgrid(side, side), np.zeros((64, 64))], -1).reshape(-1, 3)
    temperature = np.geomspace(1e6, 1e8, len(position))
    temperature[:3] = 20, 300, 1e4
    name = snapshot(hubble, gas={"pos": position, "temp": temperature})
    picture = levels(hubble, name, *CUBE, "--mode", "los", "--quantity", "temperature", "--bare")[::-1, :, 0]
    assert np.diff([0, *picture[0, :4], picture[-1, 0]]).min() > 20


def test_spheres_show_however_deep_inside_others(hubble):
    name, spheres, before = snapshot(hubble, dark={"pos": np.zeros((1, 3))}), "", 0
    for radius in (0.1, 0.45, 0.2, 0.05, 0.3):
        spheres += f"0 0 0 {radius}\n"
        (hubble.folder / "spheres").write_text(spheres)
        picture = levels(hubble, name, *CUBE, "--mode", "los", "--spheres", "spheres")
        assert abs(picture - before).max() > 30
        before = picture


def test_panels_name_their_axes_and_are_not_saved_as_one_map(hubble):
    for views, names in [("x", ["y", "z"]), ("-y,-z", ["x", "z", "−x", "y"]), ("edge-on", ["x", "z"])]:
        text = words_of(hubble, *GALAXY, "--width", "40kpc", "--panels", views)
        assert sorted(re.findall(r"(−?[xyz])\[kpc\]", text)) == sorted(names)
    assert "no-panels" in hubble(*GALAXY, "--panels", "x,y", "-o", "a.npy", status=2).stderr
    assert not (hubble.folder / "a.npy").exists()


@pytest.mark.parametrize("thin", [0, 1, 2])
def test_a_flat_run_faces_the_viewer_unless_a_rotation_is_given(hubble, thin):
    position = np.random.default_rng(2).random((400, 3))
    position[:, thin] = 0.25
    name = snapshot(hubble, gas={"pos": position})
    assert abs(view_of(hubble, name)[1][thin]) == pytest.approx(1)
    assert view_of(hubble, name, "--look", "z")[1] == pytest.approx([0, 0, 1])


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("surroundings", ["shell", "cloud"])
def test_face_on_takes_a_dark_disc_and_not_the_gas_about_it(hubble, surroundings, ranks):
    random = np.random.default_rng(3)
    gas = random.uniform(-60, 60, (3000, 3))
    if surroundings == "shell":
        gas *= 70 / np.linalg.norm(gas, axis=1, keepdims=True)
    moving = {"pos": gas, "vel": random.normal(0, 300, gas.shape), "mass": 0.01}
    name = snapshot(hubble, gas=moving, dark=disc(random, 4000, 3))
    for flags in ([], ["--family", "dark"], ["--center", "shrink"]):
        center, toward = view_of(hubble, name, *flags, "--face-on", ranks=ranks)
        assert np.linalg.norm(center) < 1.5
        assert toward == pytest.approx([0, -np.sin(np.pi / 3), 0.5], abs=0.03)


def test_face_on_keeps_to_the_galaxy_on_show(hubble):
    random = np.random.default_rng(4)
    large, small = disc(random, 4000, 1), disc(random, 1000, 1, center=(200, 0, 0), tilt=0)
    name = snapshot(hubble, star={key: np.vstack([large[key], small[key]]) for key in ("pos", "vel")})
    assert np.linalg.norm(view_of(hubble, name, "--face-on")[0]) < 0.5
    center, toward = view_of(hubble, name, "--where", "x>100", "--face-on")
    assert np.linalg.norm(center - [200, 0, 0]) < 0.5 and toward[2] > 0.99


@pytest.mark.parametrize("count", [400, 1500, 3000])
def test_face_on_keeps_to_a_small_galaxy_beside_a_large_one(hubble, count):
    random = np.random.default_rng(4)
    large, small = disc(random, 4000, 4), disc(random, count, 2, center=(40, 0, 0), tilt=0)
    small["vel"] += [0, 0, 5]
    name = snapshot(hubble, star={key: np.vstack([large[key], small[key]]) for key in ("pos", "vel")})
    for flags in (("--center", "40,0,0"), ("--where", "x>25")):
        center, toward = view_of(hubble, name, *flags, "--face-on")
        assert np.linalg.norm(center - [40, 0, 0]) < 2 and toward[2] > 0.99


@pytest.mark.parametrize("ranks", [1, 3])
def test_shrink_prefers_the_resolved_halo_to_a_richer_one_in_the_boundary(hubble, ranks):
    random = np.random.default_rng(5)
    fine, coarse = random.normal([0.2, 0, 0], 0.01, (1000, 3)), random.normal([-0.3, 0.1, 0], 0.01, (4000, 3))
    position = np.vstack([fine, coarse, random.uniform(-0.5, 0.5, (2000, 3))])
    name = snapshot(hubble, dark={"pos": position, "mass": np.repeat([1, 64], [1000, 6000])})
    assert view_of(hubble, name, "--center", "shrink", ranks=ranks)[0] == pytest.approx([0.2, 0, 0], abs=0.005)
    assert view_of(hubble, name, ranks=ranks)[0] == pytest.approx([0.2, 0, 0], abs=0.005)
    nearby = view_of(hubble, name, "--center", "-0.29,0.1,0", "--center", "shrink:0.05")[0]
    assert nearby == pytest.approx([-0.3, 0.1, 0], abs=0.005)


def test_a_hint_is_given_for_a_near_name_alone(hubble):
    for name, hint in [("temprature", True), ("temp", True), ("vorticity", False), ("u", False)]:
        said = hubble(*GALAXY, "--quantity", name, "-o", "a.png", status=2).stderr
        assert ("did you mean 'temperature'" in said) == ("did you mean" in said) == hint
    assert "did you mean 'v_r'" in hubble(*GALAXY, "--quantity", "vr", "-o", "a.png", status=2).stderr
    assert "did you mean" not in hubble("--frobnicate", status=2).stderr


def test_a_live_profile_follows_the_family_and_the_time_in_the_familys_colour(hubble):
    def curves_once(condition):
        def curves(state):
            return {curve["name"]: curve for curve in state["plot"]["curves"]}

        return curves(state_once(server, lambda state: state["plot"] and condition(curves(state))))

    with served(hubble, *GALAXY, "--outputs", 3) as server:
        server.run("profile 0,0,0,10")
        both = curves_once(lambda curves: {"gas", "star"} <= curves.keys())
        server.run("family star")
        star = curves_once(lambda curves: curves.keys() == {"star"})["star"]
        assert star["color"] == both["star"]["color"] != both["gas"]["color"]
        server.run("at 2")
        later = curves_once(lambda curves: curves and curves["star"] != star)
        server.run("profile 0,0,0,10")
        assert curves_once(bool) == later


def test_a_live_view_says_why_it_is_blank_each_time(hubble):
    with served(hubble, *GALAXY) as server:
        for times in (1, 2):
            server.run("where x>1e9")
            state_once(server, lambda _, times=times: server.log.read_text().count("the cut x>1e+09") == times)
            server.run("no-where\ncenter 1e6,0,0")
            state_once(server, lambda _, times=times: server.log.read_text().count("no particle is in view") == times)
            server.run("center 0,0,0")


def test_a_film_holds_the_unit_of_its_colour_bar(hubble):
    # The view is empty about the bar, and narrows from 8 kpc to 0.5, where a still picture would change to M☉/pc².
    name = snapshot(hubble, dark={"pos": np.zeros((1, 3))})
    flags = [name, *RESCALED, "--mode", "los", "--center", "0,0,0", "--size", "400x400", "--range", "1,1e3"]
    hubble(
        *flags, "--script", "-", stdin="fps 1\nwidth 4\nkeyframe\nwidth 0.25\nkeyframe 2\nsave f%d.png\nsave still.png"
    )
    names = [*sorted(hubble.folder.glob("f*.png")), hubble.folder / "still.png"]
    first, *_, last, still = (np.asarray(Image.open(path).convert("RGB"), int)[320:, 190:] for path in names)
    assert abs(first - last).max() <= 1 and abs(last - still).max() > 100
