"""The option `detail` from the command line, and merged particles in a live view."""

import json

import numpy as np
import pytest
from astropy.io import fits
from PIL import Image
from planted import l1
from released import state_once
from serving import served

BOX = ["--sample", "box", "--particles", "3e5", "--center", "0,0,0", "--width", 1, "--size", "64x64"]
DISC = ["--sample", "galaxy", "--particles", "4e5", "--family", "star", "--center", "0,0,0", "--width", "60kpc"]
DISC += ["--size", "128x128", "--mode", "project"]


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_map_with_detail_keeps_its_mass_and_says_what_it_is(hubble, ranks):
    hubble(*DISC, "-o", "exact.fits")
    hubble(*DISC, "--detail", "5e4", "-o", "merged.fits", ranks=ranks)
    exact, exact_header = fits.getdata(hubble.folder / "exact.fits", header=True)
    merged, header = fits.getdata(hubble.folder / "merged.fits", header=True)
    assert merged.sum(dtype=float) == pytest.approx(exact.sum(dtype=float), rel=1e-4)
    assert 0 < l1(merged, exact) < 0.7 * l1(hubble.map(*DISC, "--quick", "5e4"), exact)
    assert 0.5 < header["L1ERROR"] / l1(merged, exact) < 2
    assert (header["EXACT"], header["DETAIL"]) == (False, 5e4)
    assert "EXACT" not in exact_header


def test_only_a_picture_that_is_not_exact_has_a_caption_that_says_so(hubble):
    def captioned(*options):
        pictures = []
        for caption in ("--caption", "--no-caption"):
            hubble(*BOX, "--size", "400x200", *options, caption, "-o", "box.png")
            pictures.append(np.asarray(Image.open(hubble.folder / "box.png")))
        return (pictures[0] != pictures[1]).any(axis=(0, 2)).sum()

    time_alone = captioned()
    assert captioned("--detail", "3e5") == time_alone
    assert captioned("--detail", "5e4") > 3 * time_alone


def test_the_benchmark_tells_what_was_drawn(hubble):
    result = json.loads(hubble(*BOX, "--mode", "los", "--detail", "5e4", "--benchmark", 2, ranks=3).stdout)
    assert 4e4 < result["drawn"] <= 5e4
    assert 0.001 < result["error"] < 0.2
    assert json.loads(hubble(*BOX, "--mode", "max", "--detail", "5e4", "--benchmark", 1).stdout)["error"] is None


def test_a_subset_stands_in_between_outputs(hubble):
    moment = ["--sample", "galaxy", "--particles", "6e4", "--outputs", 2, "--at", 0.5, "--mode", "los"]
    moment += ["--center", "0,0,0", "--width", "4Mpc", "--size", "16x16"]
    exact, subset = hubble.map(*moment), hubble.map(*moment, "--detail", "3e4")
    assert 0 < l1(subset, exact) < 0.2
    assert subset.sum() == pytest.approx(exact.sum(), rel=0.05)


def test_a_live_view_with_detail_rests_on_merged_particles_and_shows_their_error(hubble):
    with served(hubble, *BOX, "--mode", "project", "--detail", "5e4") as server:
        frame = state_once(server, lambda state: state.get("frame", {}).get("merging"))["frame"]
        assert not frame["exact"]
        assert frame["merging"] == f"merged, error {100 * frame['error']:.2g}%"
        server.run("no-detail")
        assert state_once(server, lambda state: state["frame"]["exact"])["frame"]["error"] == 0
