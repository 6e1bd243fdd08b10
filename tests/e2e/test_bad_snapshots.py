"""A damaged file gives one message that names it and the cause, and never a picture."""

import gzip
import os
import struct

import numpy as np
import pytest
import snapshot_writers as write
from snapshot_writers import VIEW, put

SET = write.particles()
TIPSY, GADGET, LABELLED = write.tipsy(SET), write.gadget(SET), write.gadget(SET, labelled=True)


def refused(hubble, path, *words, more=(), ranks=1):
    message = hubble(path, *VIEW, *more, "-o", "map.npy", status=1, ranks=ranks).stderr
    assert message.count("error") == 1, message
    for word in words:
        assert word in message
    assert not (hubble.folder / "map.npy").exists()


def patched(data, offset, layout, *values):
    return data[:offset] + struct.pack(layout, *values) + data[offset + struct.calcsize(layout) :]


DAMAGED = {
    "empty": (b"", "is empty"),
    "noise": (np.random.default_rng(1).bytes(5000), "is no snapshot"),
    "prose": ("Dear all,\nthe run has 3 outputs.\n", "is no snapshot"),
    "utf-16": ("x,y,z\n1,2,3\n".encode("utf-16"), "UTF-16"),
    "array": (write.ascii_array(np.ones(50)), "is an array"),
    "tipsy cut": (TIPSY[:-100], "truncated"),
    "tipsy header alone": (TIPSY[:32], "truncated"),
    "tipsy claims too many": (write.tipsy_header([0, 2**31, 0]) + TIPSY[32:], "2,147,483,648"),
    "tipsy counts differ": (patched(TIPSY, 8, ">I", 999), "do not add up"),
    "tipsy with a tail": (TIPSY + b"tail of junk", "fits no layout"),
    # Double positions would add 96 bytes to 8 particles, as three empty frames do.
    "tipsy two readings": (write.tipsy(write.particles(0, 8, 0)) + write.tipsy_header([0, 0, 0]) * 3, "two readings"),
    "ascii cut": (write.tipsy_ascii(SET)[:-500], "truncated"),
    "ascii word": (write.tipsy_ascii(SET).replace(str(SET["dark"]["mass"][0]).encode(), b"*****"), ":304: '*****'"),
    "gzip cut": (gzip.compress(TIPSY)[:-2000], "cut short"),
    "gzip damaged": (patched(gzip.compress(TIPSY), 9000, "Q", 0), "damaged"),
    "gadget cut": (GADGET[:-100], "truncated"),
    "gadget header cut": (GADGET[:100], "truncated"),
    "gadget header alone": (GADGET[:264], "truncated"),
    "gadget cut between blocks": (GADGET[: 264 + 2 * 12008], "no ID block"),
    "gadget count differs": (patched(GADGET, 8, "<I", 499), "block POS"),
    "gadget claims too many": (patched(GADGET, 8, "<I", 2**31), "2,147,483,648"),
    "gadget record marks differ": (patched(GADGET, 264 + 12004, "<I", 5), "differ"),
    "gadget without masses": (LABELLED.replace(b"MASS", b"MISS"), "no MASS block"),
    "table short row": ("1 2 3 4\n\n5 6 7\n", ":3: has 3 values"),
    "table word": ("x,y,z\n1,2,3\n4,five,6\n", ":3: 'five'"),
    "table word in its first row": ("x,y,z\n1,two,3\n4,5,6\n", ":2:"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_file(hubble, name):
    data, cause = DAMAGED[name]
    refused(hubble, put(hubble, "victim", data), "victim", cause)


def test_what_is_no_file(hubble):
    refused(hubble, "absent", "absent", "No such file")
    (hubble.folder / "folder").mkdir()
    refused(hubble, "folder", "folder", "no snapshot")
    os.mkfifo(hubble.folder / "pipe")
    refused(hubble, "pipe", "is a pipe")


def test_incomplete_set(hubble):
    for part in (0, 2):
        put(hubble, f"snap.{part}", write.gadget(SET, part=part, parts=3))
    refused(hubble, "snap.0", "snap.1", "is missing", ranks=3)
    put(hubble, "snap.1", write.gadget(SET, part=1, parts=3, time=0.6))
    refused(hubble, "snap.0", "snap.1", "different snapshots")
    put(hubble, "snap.1", write.gadget(write.particles(30, 50, 20), part=1, parts=3))
    refused(hubble, "snap.0", "counts 300 particles of type 0")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (write.ascii_array(np.ones(999)), "has 999 values, but the snapshot has 1000"),
        (write.binary_array(np.ones(1001)), "has 1001 values, but the snapshot has 1000"),
        (write.ascii_array(np.ones(990), 1000), "990 numbers follow"),
        (write.binary_array(np.ones(990), count=1000), "do not fit"),
    ],
    ids=["ascii", "binary", "ascii cut", "binary cut"],
)
def test_array_of_the_wrong_length(hubble, data, cause):
    path = put(hubble, "snap", TIPSY)
    put(hubble, "snap.HI", data)
    refused(hubble, path, "snap.HI", cause, more=("--quantity", "HI"))
    refused(hubble, path, "snap.HI", cause, more=("--density", "snap.HI"))
    hubble(path, "--mode", "los", "-o", "unharmed.npy")
    put(hubble, "snap.den", data)
    refused(hubble, path, "snap.den", cause)


def test_bad_param(hubble):
    put(hubble, "run.txt", "bPeriodic = 1\ndPeriod = one\n")
    refused(hubble, put(hubble, "snap", TIPSY), "run.txt:2", "dPeriod", more=("--param", "run.txt"))


def test_unfinished_last_frame_is_left_out(hubble):
    done = hubble(put(hubble, "snap", TIPSY + TIPSY[:5000]), "--info")
    assert "frame 1 is unfinished" in done.stderr


def test_damaged_hdf5(hubble):
    import h5py

    write.need_hdf5(hubble)
    path = hubble.folder / "snap.hdf5"

    def replace(name, **options):
        write.hdf5(path, SET)
        with h5py.File(path, "a") as file:
            del file[name]
            file.create_dataset(name, **options)

    replace("PartType1/Masses", data=np.ones(499))
    refused(hubble, path.name, path.name, "PartType1/Masses has 499 rows")
    replace("PartType1/Coordinates", shape=(10**12, 3), dtype="f4", chunks=(100, 3))
    refused(hubble, path.name, path.name, "not written to its end")
    path.write_bytes(path.read_bytes()[:9000])
    refused(hubble, path.name, path.name, "truncated")
    write.hdf5(path, SET)
    with h5py.File(path, "a") as file:
        layout = h5py.VirtualLayout((500, 3), "f4")
        layout[:] = h5py.VirtualSource("gone.hdf5", "PartType1/Coordinates", (500, 3))
        del file["PartType1/Coordinates"]
        file.create_virtual_dataset("PartType1/Coordinates", layout)
    refused(hubble, path.name, "gone.hdf5", "is missing")
    with h5py.File(path, "w") as file:
        file["Haloes"] = np.ones(3)
    refused(hubble, path.name, path.name, "no PartType groups")


def test_damaged_nchilada(hubble):
    write.nchilada(hubble.folder / "run", SET)
    put(hubble, "run/dark/mass", write.nchilada_field(np.arange(499)))
    refused(hubble, "run", "run/dark/mass", "499")
    put(hubble, "run/gas/pos", write.nchilada_field(SET["gas"]["pos"])[:-12])
    refused(hubble, "run", "run/gas/pos", "truncated")
    (hubble.folder / "run/gas/pos").unlink()
    refused(hubble, "run", "run/gas/pos")
