"""The units in FITS headers, captions and ranges are true whatever `units` says."""

import re

import numpy as np
import pytest
from astropy import units as u
from astropy.io import fits
from astropy.wcs import WCS
from test_expressions import WIDTH, Row
from test_unit_systems import N

SYSTEMS = ("physical", "file", "comoving")


def saved_in_each_system(row, *flags):
    script = "".join(f"units {system}\nsave {system}.fits\n" for system in SYSTEMS)
    row.hubble(*row.flags, "--mode", "los", *flags, "--script", "-", stdin=script)
    return [fits.getdata(row.hubble.folder / f"{system}.fits", header=True) for system in SYSTEMS]


def physical_values(row, values, header):
    return values.astype(float) * u.Unit(header["BUNIT"]) * row.a ** header.get("BAPOWER", 0)


@pytest.mark.filterwarnings("error::astropy.utils.exceptions.AstropyWarning")
@pytest.mark.parametrize(
    "flags", ["--quantity vlos", "--integrate n_H", "--sum StarFormationRate", "--map-unit Msun/ckpc^2", "--grid 4,ngp"]
)
def test_values_and_lengths_have_true_units(hubble, flags):
    row = Row(hubble)
    saved = saved_in_each_system(row, *flags.split())
    truth = physical_values(row, *saved[0])
    if "map-unit" in flags:
        np.testing.assert_allclose(truth[0].to_value("g/cm2"), (row.values["mass"] / (WIDTH / N) ** 2).cgs.value, 1e-5)
    for system, (values, header) in zip(SYSTEMS, saved, strict=True):
        np.testing.assert_allclose(physical_values(row, values, header).to_value(truth.unit), truth.value, rtol=1e-5)
        key = " " if "CUNIT1" in header else "P"
        axes = WCS(header, key=key).wcs
        width = values.shape[-1] * axes.cdelt[0] * axes.cunit[0] * (row.a if system == "comoving" else 1)
        assert width.to_value("kpc") == pytest.approx(WIDTH.value)
        assert header["COMOVING"] == (system == "comoving" or key == "P")


def test_the_axes_of_a_picture_stay_in_the_files_lengths(hubble):
    row = Row(hubble)
    header = saved_in_each_system(row)[1][1]
    assert header["CDELT1"] == pytest.approx(np.diff(row.stored["pos"][:, 0]).mean())


@pytest.mark.parametrize(("quantity", "unit"), [("1/sqrt(G*density)", "Myr"), ("mass*speed/r", "g/s")])
def test_what_has_no_length_is_not_comoving(hubble, quantity, unit):
    saved = saved_in_each_system(Row(hubble), "--quantity", quantity)
    found = [values * u.Unit(header["BUNIT"]).to(unit) for values, header in saved]
    np.testing.assert_allclose(found[1:], found[:2], rtol=1e-5)


@pytest.mark.parametrize(
    "flags", ["--phase r,speed --phase-range 1pkpc,200pkpc,0km/s,900km/s", "--cube r,0pkpc,200pkpc,4"]
)
def test_axes_of_quantities_have_true_units(hubble, flags):
    (values, header), (own_values, own_header), _ = saved_in_each_system(Row(hubble), *flags.split(), "--size", "8x8")
    for axis in range(1, values.ndim + 1):
        assert own_header[f"CUNIT{axis}P"] == header[f"CUNIT{axis}"]
        for key in (f"CRVAL{axis}", f"CDELT{axis}"):
            assert own_header[key + "P"] == pytest.approx(header[key])
    assert own_values.sum(dtype=float) * u.Unit(own_header["BUNIT"]).to(header["BUNIT"]) == pytest.approx(values.sum())


@pytest.mark.parametrize("axis", ["crossing", "r/speed"])
def test_a_box_selects_along_a_defined_quantity(hubble, axis):
    row = Row(hubble)
    gyr = (row.values["r"] / row.values["speed"]).to_value("Gyr")
    flags = ["--define", "crossing=r/speed", "--quantity", "mass"]
    (values,) = row.maps([f"phase {axis},mass\nphase-cut 0,{np.median(gyr)},0,1e30\nno-phase"], *flags)
    assert (np.isfinite(values) == (gyr < np.median(gyr))).all()


def test_a_channels_caption_is_in_km_per_second(hubble):
    from PIL import Image

    row = Row(hubble)
    flags = [*row.flags, "--size", "640x200", "--mode", "los", "--no-colorbar", "--no-scalebar", "--channel", 1]
    for system in ("file", "physical"):
        hubble(
            *flags,
            "--cube",
            "vlos,-120km/s,120km/s,8",
            "--units",
            system,
            "--range",
            "1e40,1e41",
            "-o",
            f"{system}.png",
        )
    own, physical = (np.asarray(Image.open(hubble.folder / f"{system}.png")) for system in ("file", "physical"))
    assert own.any() and (own == physical).all()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_range_takes_the_unit_of_the_colour_bar(hubble, system):
    row = Row(hubble)
    flags = [*row.flags, "--mode", "los", "--integrate", "n_H", "--units", system]
    warning = hubble(*flags, "--range", "1e20,1e22", "-o", "a.png").stderr
    assert "the colour bar is in cm⁻²" in warning and "map-unit" in warning
    hubble(*flags, "--range", "1e20,1e22cm^-2", "-o", "a.fits")
    header = fits.getheader(hubble.folder / "a.fits")
    ends = np.array(re.search(r"^range (.+),(.+)", "\n".join(header["OPT*"].values()), re.M).groups(), float)
    assert physical_values(row, ends, header).to_value("cm-2") == pytest.approx([1e20, 1e22])
