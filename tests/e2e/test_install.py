"""The installed programs and data work away from the checkout."""

import subprocess

from conftest import BIN, ROOT
from PIL import Image


def test_an_installed_hubble_flies_round_the_galaxy(hubble, tmp_path):
    subprocess.run(["cmake", "--install", BIN.parent, "--prefix", tmp_path / "first"], check=True, capture_output=True)
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    for name in ("hubble", "hubble-ga", "HsmToEps", "EpsToPot"):
        program = prefix / "bin" / name
        assert hubble("--help", program=program).stdout
        libraries = subprocess.run(["ldd", program], check=True, capture_output=True, text=True).stdout
        assert str(ROOT) not in libraries and str(BIN.parent) not in libraries

    flight = ["--script", prefix / "share/hubble/galaxy-flight.script", "--frames", "50:51", "-o", "frame%03d.png"]
    hubble("--sample", "galaxy", "--particles", 5000, *flight, program=prefix / "bin/hubble")
    (frame,) = map(Image.open, tmp_path.glob("frame*.png"))
    assert frame.size == (640, 360)
    assert sum(frame.getpixel((320, 180))[:3]) > 400, "the bulge is bright"
