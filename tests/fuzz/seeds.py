"""usage: seeds.py FOLDER. Writes small valid inputs for each fuzzing target into FOLDER/TARGET."""

import gzip
import struct
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
import snapshot_writers as write  # noqa: E402

FEW = write.particles(2, 3, 1)
SIX, NEXT = np.arange(6.0), b"<next>"
COSMOLOGY = {"time": 0.25, "redshift": 3, "box": 10, "cosmology": (0.3, 0.7, 0.7)}
INFO = np.frombuffer(b"ODD FLOAT   " + struct.pack("<7i", 2, 1, 0, 0, 0, 1, 0), "<f4")
FIELDS = [write.nchilada_field(FEW["dark"][key]) for key in ("pos", "mass", "tform")]
XML = b'<simulation><family name="star"><attribute name="position" link="star/pos"/></family></simulation>'
PARAM = (
    "dKpcUnit = 5D4 # Box\r\ndMsolUnit=1e16\nbComove = 1\ndHubble0 = 2.9\ndOmega0 = .3\ndLambda = .7\nbPeriodic = True"
)

SEEDS = {
    "tipsy": [
        write.tipsy(FEW),
        write.tipsy(FEW, "<", header=28) * 2,
        write.tipsy(FEW, pos="f8"),
        write.tipsy(write.particles(0, 3, 2), "<", pad=2),
    ],
    "tipsy_ascii": [write.tipsy_ascii(FEW), write.tipsy_ascii(write.particles(0, 1, 0), separator=",") * 2],
    "gadget": [
        write.gadget(FEW, extra=[("NE", SIX[:2]), ("NH", SIX[:2])], entropy=1),
        write.gadget(FEW, ">", real="f8", gadget4=True, table=["dark"]),
        write.gadget(
            FEW, labelled=True, last=[("AGE", SIX[1:2]), ("Z", SIX), ("ODD", SIX), ("INFO", INFO)], **COSMOLOGY
        ),
    ],
    "gadget_set": [NEXT.join(write.gadget(FEW, labelled=on, part=k, parts=2) for k in (0, 1)) for on in (False, True)],
    "table": [
        b"1 2 3 4 5\n6 7 8 9 0\n",
        b'Title\r\n"id";x [kpc];Y;z;Mass;tform\r\n;;;\r\n1;2,5;3;4;5;6\r\n',
        b"# x y z\n1\t2\t3",
    ],
    "gzip": [gzip.compress(write.tipsy(FEW), 0), gzip.compress(b"1 2 3\n") + gzip.compress(b"4 5 6\n" * 40)],
    "nchilada_field": [NEXT.join(FIELDS[:2]), FIELDS[0] + NEXT + write.nchilada_field(np.ones(3), ">i4")],
    "nchilada": [NEXT.join([XML, *FIELDS])],
    "array": [
        NEXT.join([write.ascii_array(np.tile(SIX, 3), 6), b"dtype: int32\nfamilies: gas dm", write.binary_array(SIX)]),
        NEXT.join([write.binary_array(np.tile(SIX, 3), "<f8", 6), b"", write.ascii_array(SIX, "6 2 1")]),
    ],
    "param": [PARAM.encode()],
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed{number}").write_bytes(seed)
