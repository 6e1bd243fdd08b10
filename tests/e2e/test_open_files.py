"""HDF5 snapshots in many files, and ones that change while they are open."""

import contextlib
import json
import resource
import subprocess
import time

import numpy as np
import pytest
import snapshot_writers as write
from serving import served
from snapshot_writers import VIEW

PARTS = 1000


def write_parts(folder, **storage):
    """Part k has two particles of mass k + 1, at x = k. whole.hdf5 joins the parts in virtual data sets."""
    import h5py

    layouts = {"Coordinates": h5py.VirtualLayout((2 * PARTS, 3), "f8"), "Masses": h5py.VirtualLayout(2 * PARTS, "f8")}
    for k in range(PARTS):
        with h5py.File(folder / f"snap.{k}.hdf5", "w") as file:
            file.create_group("Header").attrs.update(NumFilesPerSnapshot=PARTS, NumPart_Total=[0, 2 * PARTS])
            for name, values in {"Coordinates": [[k, 0.0, 0], [k, 1, 0]], "Masses": [k + 1.0] * 2}.items():
                dataset = file.create_dataset(f"PartType1/{name}", data=values, **storage)
                layouts[name][2 * k : 2 * k + 2] = h5py.VirtualSource(f"snap.{k}.hdf5", dataset.name, dataset.shape)
    with h5py.File(folder / "whole.hdf5", "w") as file:
        for name, layout in layouts.items():
            file.create_virtual_dataset(f"PartType1/{name}", layout)


@pytest.mark.parametrize("storage", [{}, {"compression": "gzip"}], ids=["plain", "compressed"])
def test_a_thousand_parts_under_256_descriptors(hubble, storage):
    write.need_hdf5(hubble)
    write_parts(hubble.folder, **storage)

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    for name in ("snap", "whole.hdf5"):
        with hubble.start(name, "--info", "--json", preexec_fn=limit, stdout=subprocess.PIPE) as process:
            about = json.load(process.stdout)
        assert about["families"]["dark"] == {"count": 2 * PARTS, "mass": PARTS * (PARTS + 1)}
        assert about["center_of_mass"][0] == pytest.approx(np.average(range(PARTS), weights=range(1, PARTS + 1)))
        assert "is read by this run" in hubble(name, "--write", "snap.7.hdf5", status=2).stderr


@pytest.mark.parametrize("storage", [{}, {"compression": "gzip"}], ids=["plain", "compressed"])
@pytest.mark.parametrize("linked", [None, "PartType0", "PartType0/Velocities"])
def test_hdf5_that_is_rewritten_while_open(hubble, storage, linked):
    write.need_hdf5(hubble)
    path = hubble.folder / "snap.hdf5"
    write.hdf5(path, write.particles(), **storage)
    opened = hubble.folder / "front.hdf5" if linked else path
    if linked:
        h5py = pytest.importorskip("h5py")
        write.hdf5(opened, write.particles(), **storage)
        with h5py.File(opened, "a") as front:
            del front[linked]
            front[linked] = h5py.ExternalLink(path.name, linked)
        assert "is read by this run" in hubble(opened.name, "--write", path.name, status=2).stderr
    with served(hubble, opened.name, *VIEW, "--mode", "los") as server:
        server.client.fetch("/api/map.npy")
        write.hdf5(hubble.folder / "new.hdf5", write.particles(), real="f8", **storage)
        path.write_bytes((hubble.folder / "new.hdf5").read_bytes())
        with contextlib.suppress(RuntimeError):
            server.run("quantity vx")
        deadline = time.monotonic() + 30
        while "snap.hdf5: was changed while it was open" not in server.log.read_text():
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_hdf5_with_fewer_particles_than_its_header_counts(hubble):
    import h5py

    write.need_hdf5(hubble)
    for count in ("NumPart_ThisFile", "NumPart_Total"):
        with h5py.File(hubble.folder / "snap.hdf5", "w") as file:
            file.create_group("Header").attrs[count] = [0, 12]
            file["PartType1/Coordinates"] = np.eye(3)
        assert "counts 12 particles of type 1, but 3 were found" in hubble("snap.hdf5", "--info").stderr
