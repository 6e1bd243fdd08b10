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


def phantom(order: str, real: str) -> bytes:
    """A dump of three particles, one of them dead, and a sink."""

    def numbers(kind: str, *values: float) -> bytes:
        return np.array(values, order + kind).tobytes()

    def tags(names: str) -> bytes:
        return b"".join(name.encode().ljust(16) for name in names.split())

    none = numbers("i4", 0)
    records = [numbers("i4", 60769) + numbers(real, 60878) + numbers("i4", 60878, 1, 690706), b"FT:Phantom".ljust(100)]
    records += [numbers("i4", 3), tags("nparttot nblocks nptmass"), numbers("i4", 3, 1, 1), none, none, none, none]
    records += [numbers("i4", 4), tags("hfact massoftype xmin xmax"), numbers(real, 1.2, 1, 0, 9), none]
    records += [numbers("i4", 3), tags("udist umass utime"), numbers("f8", 1, 1, 1), numbers("i4", 2)]
    records += [numbers("i8", n) + numbers("i4", 0, types, 0, 0, 0, 4, 0, 0) for n, types in ((3, 1), (1, 0))]
    records += [tags("itype"), numbers("i1", 1, 1, 1)]
    for names, values in (("xyzh", (1, 0, 2)), ("xyzm", (3,))):
        records += [piece for name in names for piece in (tags(name), numbers(real, *values))]
    return b"".join(numbers("i4", len(record)) + record + numbers("i4", len(record)) for record in records)


ROOT = Path(__file__).resolve().parents[2]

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
        b'"Z" "x" "y" "z"\n"1" NA 2 3 4\n',
        b"|m|x|y|z|\n|g|pc|km|pc|\n1 2 3 4\n",
        b"# %ECSV 1.0\n# - {name: x, unit: 1e3 pc}\nx y z rho[g/cm**3]\n1 2 3 4\n",
        b"# Column 1: position x (pc)\n# Column 2: y\n# Column 3: z\n# Column 4: size h (pc)\n1 2 3 4\n",
        b"#X Y Z Rvir\n#a = 0.5\n#Om = 0.3; Ol = 0.7; h = 0.7\n#Units: Positions in Mpc / h (comoving)\n1 2 3 4\n",
    ],
    "phantom": [phantom("<", "f8"), phantom(">", "f4")],
    "spheres": [b"1, 2,3 4 name ! one\n5;6;7;8\n", b",r [pc],x [kpc],y,z\n0,1,2,3,4\n", b",0,1,2,3\n0,1,2,3,4\n"],
    "ids": [b"id\n1 2,3\n4e1 # five\n", b'"m" "id"\n"1" 2 18446744073709551615\n', b",0\n0,7\n"],
    "gzip": [gzip.compress(write.tipsy(FEW), 0), gzip.compress(b"1 2 3\n") + gzip.compress(b"4 5 6\n" * 40)],
    "nchilada_field": [NEXT.join(FIELDS[:2]), FIELDS[0] + NEXT + write.nchilada_field(np.ones(3), ">i4")],
    "nchilada": [NEXT.join([XML, *FIELDS])],
    "array": [
        NEXT.join([write.ascii_array(np.tile(SIX, 3), 6), b"dtype: int32\nfamilies: gas dm", write.binary_array(SIX)]),
        NEXT.join([write.binary_array(np.tile(SIX, 3), "<f8", 6), b"", write.ascii_array(SIX, "6 2 1")]),
    ],
    "param": [PARAM.encode()],
    "expression": [
        b"density^2*sqrt(temperature)",
        b"1e3<temperature<1e5 and not (abs(height)>2ckpc/h or id==7)",
        b"k_B*temperature/m_p\nif(d0>1e4km^2/s^2, log10(n_H), max(0, v_phi/sound_speed, pi))",
        b"1e+10 solMass / (pc2 kpc) g(1/2) g**-0.5",
        b"~screw(z, 90, 0.5) * exp(-0.3 * e1^e2|e3)",
    ],
    "commands": [
        (ROOT / "data/galaxy-flight.script").read_bytes(),
        b"--face-on 3kpc -o a.png --no-colorbar --center=1,2,3 -- file",
        b"where 'mass>=0'\nplugin \"versor dilate(2)*translate(1,0,0)\"\nnext mode\nfly 2\npanels x,y by dark",
        *(line[2:] for line in (ROOT / "hubble.conf").read_bytes().splitlines() if line.startswith(b"# ")),
    ],
}

for target, seeds in SEEDS.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (folder / f"seed{number}").write_bytes(seed)
