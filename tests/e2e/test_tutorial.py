"""Follows docs/tutorial.md, line by line as it is printed."""

import re

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

DAY = "".join(re.findall(r"```text\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL))
GALAXY = ["--sample", "galaxy", "--particles", 30000]
PICTURES = re.findall(r"^save (\S+\.png)$", DAY, re.MULTILINE)
assert PICTURES, "the tutorial saves no picture, so the loops below would check nothing"


@pytest.fixture
def day(hubble):
    if not (hubble.has("GL") and hubble.has("FITS") and hubble.has("PDF")):
        pytest.skip("needs a build with the window, FITS and PDF")
    (hubble.folder / "typed.txt").write_text(DAY + "quit")
    return ["--script", "typed.txt"]


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def printed(output, name):
    return float(re.search(rf"^{name}: (\S+)", output, re.MULTILINE)[1])


def test_the_day_on_the_galaxy_and_its_replay_on_three_ranks(hubble, day, desktop):
    fits = pytest.importorskip("astropy.io.fits")
    hubble.environment["DISPLAY"] = desktop.display
    output = hubble(*GALAXY, *day, "--window", "--record", "day.script").stdout
    del hubble.environment["DISPLAY"]
    pictures = {name: pixels(hubble.folder / name) for name in PICTURES}
    assert len({picture.tobytes() for picture in pictures.values()}) == len(PICTURES) == 13

    # The map, the profile and the sphere tell of the same galaxy: its disc holds 2.6e10 solar masses of gas.
    gas = fits.getdata(hubble.folder / "gas.fits")
    assert gas.sum(dtype=float) * (40 / 768) ** 2 == pytest.approx(2.6e10, rel=0.03)
    profile = np.genfromtxt(hubble.folder / "profile.csv", delimiter=",", names=True)
    enclosed = np.interp(10, profile["r_outer"], profile["enclosed_mass"])
    assert enclosed == pytest.approx(
        sum(printed(output, f"{family} mass") for family in ("gas", "dark", "star")), rel=0.02
    )
    # The disc turns anticlockwise, so with its top tilted away its right side recedes, and is red.
    velocity = pictures["gas-3.png"]
    assert velocity[384, 500, 0] > velocity[384, 500, 2] + 50
    assert velocity[384, 268, 2] > velocity[384, 268, 0] + 50
    assert (hubble.folder / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert np.allclose(hubble.map(*GALAXY, "--view-from", "gas.fits"), gas, rtol=1e-4)

    for name in PICTURES:
        (hubble.folder / name).unlink()
    hubble(*GALAXY, "--script", "day.script", ranks=3)
    for name, picture in pictures.items():
        # Sums in another order change the last bits, and so a rounding here and there.
        assert np.abs(pixels(hubble.folder / name) - picture).max() <= 1, name


@pytest.mark.parametrize(
    ("snapshot", "units"),
    [
        ("gadget/isolated/snap_200", []),
        ("tipsy/run99/run99.std", ["--length-unit", "100kpc", "--mass-unit", "1e12Msun"]),
    ],
)
def test_the_day_on_a_real_snapshot(hubble, day, real_data, snapshot, units):
    output = hubble(real_data / snapshot, *units, *day).stdout
    assert printed(output, "star particles") > 100, "the centre is on the galaxy"
    assert all((hubble.folder / name).exists() for name in PICTURES)


def test_the_step_with_haloes(hubble, real_data):
    lines = re.findall(r"^hubble test4.tbin (.*)$", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE)
    circles, sheet = ([real_data / "tipsy/cluster/test4.tbin", *line.split()] for line in lines)
    hubble(*circles, "--size", "960x586", "-o", "circles.png")
    hubble(*sheet)
    for name in ("circles", "sheet"):
        # The manual's pictures are in JPEG, which moves each colour by a few levels.
        shown = pixels(ROOT / f"docs/images/tutorial-{name}.jpg")
        assert np.abs(pixels(hubble.folder / f"{name}.png") - shown).mean() < 3
