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
GAS = [*DISC[:4], "--family", "gas", "--center", "0,0,0", "--width", 40, "--size", "96x96"]

GALAXY = ["--sample", "galaxy", "--particles", "1e6"]
TILTED = ["--center", "0,0,0", "--width", 40, "--rotate", "x,50"]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("view", "lost"),
    [([*BOX, "--mode", "project"], 1e-5), (DISC, 1e-4)],  # Some of the disc's kernels cross the picture's edge.
    ids=["box", "disc"],
)
def test_a_map_with_detail_keeps_its_mass_and_says_what_it_is(hubble, view, lost, ranks):
    hubble(*view, "-o", "exact.fits")
    hubble(*view, "--detail", "5e4", "-o", "merged.fits", ranks=ranks)
    exact, exact_header = fits.getdata(hubble.folder / "exact.fits", header=True)
    merged, header = fits.getdata(hubble.folder / "merged.fits", header=True)
    assert merged.sum(dtype=float) == pytest.approx(exact.sum(dtype=float), rel=lost)
    assert 0.5 < header["L1ERROR"] / l1(merged, exact) < 2
    assert (header["EXACT"], header["DETAIL"]) == (False, 5e4)
    assert "EXACT" not in exact_header


@pytest.mark.parametrize(("view", "ranks"), [(DISC, 1), (DISC, 3), (BOX, 1), (BOX, 3)])
def test_merged_particles_clearly_beat_a_subset(hubble, view, ranks):
    view = [*view, "--mode", "project"]
    exact, subset = hubble.map(*view), hubble.map(*view, "--quick", "5e4")
    hubble(*view, "--detail", "5e4", "-o", "merged.fits", ranks=ranks)
    assert 0 < l1(fits.getdata(hubble.folder / "merged.fits"), exact) < 0.7 * l1(subset, exact)


@pytest.mark.parametrize(
    "options",
    [
        "--mode project --quantity density",
        "--mode project --quantity vx --statistic std",
        "--mode project --max-h 0.001",
        "--mode project --min-h 0.05",
        "--mode slice --rotate x,20",
        "--mode max",
    ],
)
def test_the_error_is_known_for_any_kind_of_map(hubble, options):
    view = [*BOX, *options.split()]
    hubble(*view, "--detail", "5e4", "-o", "merged.fits")
    merged, header = fits.getdata(hubble.folder / "merged.fits", header=True)
    assert 0.5 < header["L1ERROR"] / l1(merged, hubble.map(*view)) < 2


def error_and_truth(hubble, name):
    """Of NAME.fits, against exact.fits. Empty pixels count as 0."""
    merged, header = fits.getdata(hubble.folder / f"{name}.fits", header=True)
    return header["L1ERROR"], l1(np.nan_to_num(merged), np.nan_to_num(fits.getdata(hubble.folder / "exact.fits")))


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("mode project; quantity vlos; rotate x,60", "rotate x,-60"),
        ("mode project; quantity vlos", "rotate x,1.5"),
        ("mode project; quantity temperature", "rotate x,90"),
        ("mode slice", "z-shift 0.4"),
    ],
)
def test_the_error_is_measured_again_after_a_move_that_changes_it(hubble, first, then):
    steps = f"{first}; detail 3e4; save first.fits; {then}; save then.fits; no-detail; save exact.fits"
    (hubble.folder / "moves").write_text(steps.replace("; ", "\n"))
    hubble(*GAS, "--script", "moves")
    error, truth = error_and_truth(hubble, "then")
    assert 0.5 < error / truth < 2


def test_the_error_counts_the_pixels_that_merging_leaves_empty(hubble):
    view = [*GAS, "--mode", "max", "--quantity", "temperature", "--size", "200x200"]
    hubble(*view, "-o", "exact.fits")
    hubble(*view, "--detail", "3e4", "-o", "merged.fits")
    error, truth = error_and_truth(hubble, "merged")
    assert 0.5 < error / truth < 2


def test_a_live_view_of_an_atlas_rests_on_the_frame_that_would_be_saved(hubble):
    hubble(*GAS[:4], "--keep", "temperature", "--write", "atlas.hdf5")
    view = ["atlas.hdf5", *GAS[4:], "--mode", "project", "--where", "temperature<1e4", "--detail", "3e4"]
    hubble(*view, "-o", "saved.fits")
    saved = pytest.approx(fits.getheader(hubble.folder / "saved.fits")["L1ERROR"], rel=1e-3)
    with served(hubble, *view) as server:
        state_once(server, lambda state: state.get("frame", {}).get("error") == saved)


@pytest.mark.parametrize("options", ["--mode los", "--mode project --max-h 0.002"])
def test_points_leave_no_seam_along_an_axis(hubble, options):
    hubble("--sample", "box", "--particles", "3e5", "--keep", "none", "--write", "atlas.hdf5")
    view = ["--center", "0,0,0", "--width", 1, "--size", "200x200", *options.split()]

    def least_share(found, exact):
        """Of any row or column. The haloes are clipped, so that the background decides."""
        found, exact = (np.minimum(values, 6) for values in (found, exact))
        return min((found.sum(axis) / exact.sum(axis)).min() * exact.sum() / found.sum() for axis in (0, 1))

    exact = hubble.map("atlas.hdf5", *view)
    for source in (BOX[:4], ["atlas.hdf5"]):
        assert least_share(hubble.map(*source, *view, "--detail", "8e4"), exact) > 0.6


def test_a_thin_halo_stays_in_a_mean_that_a_disc_outweighs(hubble):
    mean = [*GALAXY, *TILTED, "--mode", "project", "--size", "64x64", "--family", "gas"]
    mean += ["--quantity", "temperature", "--weight", "density"]
    exact, merged = hubble.map(*mean), hubble.map(*mean, "--detail", "1e5")
    assert np.isfinite(merged).all()
    assert np.median(merged[exact > 1e5] / exact[exact > 1e5]) == pytest.approx(1, abs=0.1)


def test_an_atlas_of_a_galaxy_knows_its_error_keeps_its_cusp_and_has_no_seam_in_nearest(hubble):
    hubble(*GALAXY, "--keep", "density", "--write", "atlas.hdf5")
    view = ["atlas.hdf5", *TILTED, "--size", "400x400", "--mode"]
    hubble(*view, "project", "--detail", "1e5", "-o", "merged.fits")
    merged, header = fits.getdata(hubble.folder / "merged.fits", header=True)
    assert 0.5 < header["L1ERROR"] / l1(merged, hubble.map(*view, "project")) < 2
    plane = hubble.map(*view, "slice")
    assert l1(hubble.map(*view, "slice", "--detail", "3e5"), plane) < 0.05
    assert hubble.map(*view, "slice", "--detail", "1e5").sum() == pytest.approx(plane.sum(), rel=0.05)

    def step(nearest):
        left, right = nearest[160:240, 160:200], nearest[160:240, 200:240]
        return np.log10(left[left > 0]).mean() - np.log10(right[right > 0]).mean()

    assert step(hubble.map(*view, "nearest", "--detail", "3e5")) == pytest.approx(
        step(hubble.map(*view, "nearest")), abs=0.2
    )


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
    exact, merged = (hubble.map(*BOX, "--mode", "los", *more, ranks=3) for more in ([], ["--detail", "5e4"]))
    assert 0.5 < result["error"] / l1(merged, exact) < 2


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
