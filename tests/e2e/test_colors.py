"""Pictures whose colours come from several maps, against the saved numbers."""

import numpy as np
import pytest
from PIL import Image

VIEW = ("--sample", "spiral", "--particles", 40000, "--center", "0,0,0", "--width", 30, "--size", "48x40")


def picture(hubble, *arguments, **options):
    """Bottom row first, as maps are."""
    hubble(*VIEW, *arguments, "--bare", "-o", "picture.png", **options)
    return np.asarray(Image.open(hubble.folder / "picture.png").convert("RGB"), float)[::-1]


@pytest.mark.parametrize("more", [(), ("--absorb", "gas:mass*200cm^2/g")])
def test_a_mean_is_shaded_by_the_column_of_the_particles_that_have_it(hubble, more):
    mean = ("--quantity", "temperature", "--range", "100,1e6", *more)
    column = hubble.map(*VIEW, "--family", "gas", *more)
    low, high = np.percentile(column[column > 0], [20, 90])
    brightness = np.log(np.clip(column, low, high) / low) / np.log(high / low)
    hues = picture(hubble, *mean, "--colormap", "prism", "-o", "plain.npy", ranks=3)
    shaded = picture(hubble, *mean, "--shade", "--shade-range", f"{low},{high}", "-o", "shaded.npy", ranks=3)
    assert (
        abs(shaded - hues * brightness[..., None]).max() < 2
    )  # Each picture is rounded, and the column is from one rank.
    np.testing.assert_allclose(np.load(hubble.folder / "shaded.npy"), np.load(hubble.folder / "plain.npy"), rtol=1e-4)


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ((), "try quantity temperature"),
        (("--quantity", "vlos", "--mode", "max"), "try mode project"),
        (("--quantity", "vlos", "--layers", "gas,star"), "choose one family"),
        (("--light", "I,V,B"), "choose one, or no-light"),
    ],
)
def test_shade_says_why_it_cannot_apply(hubble, arguments, remedy):
    said = hubble(*VIEW, *arguments, "--shade", "-o", "picture.png").stderr
    assert "shade has no effect" in said and remedy in said


def test_a_picture_in_magnitudes_is_that_of_the_light_with_any_spelling_of_its_range(hubble):
    grey = ("--light", "V", "--colormap", "grey")
    shown = picture(hubble, *grey, "--map-unit", "mag/arcsec^2", "--range", "20,25", "-o", "magnitudes.npy")
    magnitudes = np.nan_to_num(np.load(hubble.folder / "magnitudes.npy"), nan=99)
    assert abs(shown[..., 0] - 255 * np.clip((25 - magnitudes) / 5, 0, 1)).max() < 0.6
    assert 50 < shown.mean() < 200
    assert abs(picture(hubble, *grey, "--range", "25,20mag/arcsec^2") - shown).max() <= 1


def test_a_frame_of_a_film_in_colour_comes_back_from_its_own_file(hubble):
    hubble(*VIEW, "--light", "I,V,B", "--dust", "--bare", "--turntable", 4, "-o", "turn%d.png")
    frames = [Image.open(hubble.folder / f"turn{number}.png") for number in range(4)]
    own = "".join(frame.text["Hubble options"].split("# This frame")[1] for frame in frames)
    ranges = {line for line in own.splitlines() if line.startswith("range")}
    assert len(ranges) == 1 and 15 < float(ranges.pop().split()[1].split(",")[0]) < 22
    again = picture(hubble, "--view-from", "turn0.png")[::-1]
    assert abs(again - np.asarray(frames[0].convert("RGB"))).max() <= 1  # A film is dithered.
    red, _, blue = again[18:22, 22:26].mean((0, 1))
    assert red > 1.15 * blue  # The bulge is old.


def test_an_isophote_lies_at_its_magnitude_in_the_middle_band(hubble):
    lit = (*VIEW, "--size", 200, "--rotate", "x,-70", "--dust", 3, "--map-unit", "mag/arcsec^2", "--light", "I,V,B")
    hubble(*lit, "-o", "plain.png", "-o", "bands.npy")
    hubble(*lit, "--contour", "light", "--contour-levels", 22.5, "-o", "lined.png")
    plain, lined = (
        np.int16(Image.open(hubble.folder / name).convert("L"))[::-1] for name in ("plain.png", "lined.png")
    )
    on_line = lined - plain > 100
    # The other bands are over half a magnitude away.
    assert np.median(np.load(hubble.folder / "bands.npy")[1][on_line]) == pytest.approx(22.5, abs=0.15)
