"""hubble.conf: where it is looked for, what beats it, and what it may do."""

import re

import numpy as np
import pytest
from conftest import ROOT

GALAXY = ["--particles", "5e3"]


def test_the_shipped_file_has_every_option_at_its_default(hubble, tmp_path):
    shipped = (ROOT / "hubble.conf").read_text()
    assert shipped == hubble("--default-config").stdout, "run: build/bin/hubble --default-config > hubble.conf"
    hubble(*GALAXY, "-o", "without.png")
    active, options = re.subn(r"^# ([a-z-]+ = )", r"\1", shipped, flags=re.MULTILINE)
    assert options > 60
    (tmp_path / "hubble.conf").write_text(active)
    hubble(*GALAXY, "-o", "with.png")
    assert (tmp_path / "with.png").read_bytes() == (tmp_path / "without.png").read_bytes()


def test_the_nearest_file_is_read_and_a_flag_beats_it(hubble, tmp_path):
    def columns(*flags):
        return hubble.map(*GALAXY, *flags).shape[1]

    (tmp_path / "config/hubble").mkdir(parents=True)
    (tmp_path / "config/hubble/hubble.conf").write_text("size = 11x5")
    assert columns() == 11
    (tmp_path / "hubble.conf").write_bytes(b"\xef\xbb\xbf# mine\r\nSIZE=12x5 ! pixels\r\nWidth = 1.0D+01\r\n")
    assert columns() == 12
    (tmp_path / "other").write_text("size 13x5")
    assert columns("--config", "other") == 13
    assert columns("--size", "14x5") == 14
    assert columns("--config", "none") == 768


def test_a_flag_replaces_what_the_file_says_of_the_same_thing(hubble, tmp_path):
    flags = [*GALAXY, "--size", "32x32", "--quat", "1,1,0,1", "--family", "gas", "--where", "x>0", "--no-quantity"]
    plain = hubble.map(*flags)
    (tmp_path / "hubble.conf").write_text("edge-on\nlayers = star,dark\nwhere = x<0\nquantity = vlos\n")
    assert np.array_equal(hubble.map(*flags), plain)


def test_an_unknown_option_gets_its_line_and_the_nearest_name(hubble, tmp_path):
    (tmp_path / "hubble.conf").write_text("sobel = true\n\ncolourmap = magma\n")
    message = hubble("-o", "a.png", status=2).stderr
    assert "hubble.conf, line 3" in message and "'colormap'" in message


@pytest.mark.parametrize("line", ["serve = 0", "save = b.png", "script = steps", "plugin = ./stage.so", "record = r"])
def test_a_file_in_the_working_directory_starts_loads_and_writes_nothing(hubble, tmp_path, line):
    (tmp_path / "hubble.conf").write_text(line)
    assert "hubble.conf, line 1" in hubble(*GALAXY, "-o", "a.png", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["hubble.conf"]


def test_a_file_that_is_named_may_write(hubble, tmp_path):
    (tmp_path / "hubble.conf").write_text("save = b.npy")
    hubble(*GALAXY, "--config", "hubble.conf")
    assert np.load(tmp_path / "b.npy").max() > 0
