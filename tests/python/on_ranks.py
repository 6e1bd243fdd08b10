"""usage: mpirun -np 3 python -m mpi4py on_ranks.py SNAPSHOT [HDF5]

Every rank holds what the ranks make together against what it makes alone. It needs only NumPy and mpi4py.
"""

import os
import signal
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
from mpi4py import MPI

import hubble

comm = MPI.COMM_WORLD
VIEW = {"center": (0, 0, 0), "width": 0.8, "size": (33, 17), "mode": "project"}


def assert_alike(together, alone):
    """Sums in float32 come in another order."""
    for options in ({}, {"quantity": "vlos"}, {"mode": "max", "units": "physical"}):
        one, other = together.map(**options), alone.map(**options)
        assert np.nansum(np.abs(one.values - other.values)) < 1e-5 * np.nansum(np.abs(other.values))
        assert (one.unit, one.extent, one.length_unit) == (other.unit, other.extent, other.length_unit)
    for name in ("id", "position", "mass"):
        assert np.array_equal(together.view(where="vx>0")[name], alone.view(where="vx>0")[name])
    assert together.measure(0.3)["particles"] == alone.measure(0.3)["particles"] > 0
    np.testing.assert_allclose(together.profile(0.3)["mass"], alone.profile(0.3)["mass"], rtol=1e-6)
    assert together.command() == alone.command()
    if comm.rank == 1:
        assert repr(together) == repr(alone)


def raises(kinds, call):
    try:
        call()
    except kinds:
        return
    raise AssertionError(f"rank {comm.rank} raised no {kinds}")


def on_rank(rank, odd, usual):
    return odd if comm.rank == rank else usual


random = np.random.default_rng(1)
arrays = {"position": random.random((5000, 3)) - 0.5, "mass": random.uniform(1, 2, 5000)}
arrays |= {"velocity": random.normal(size=(5000, 3)), "id": np.arange(5000, dtype="u8")[::-1] + (2**63 - 100)}
ends = [0, 0, *np.linspace(1500, 5000, comm.size - 1).astype(int)]  # Rank 0 has none.
mine = slice(ends[comm.rank], ends[comm.rank + 1])
own = {name: array[mine] for name, array in arrays.items()}
header = {"period": 1, "length_unit": "Mpc", "mass_unit": "1e10 Msun", "velocity_unit": "km/s"}

snap = hubble.from_arrays(**own, twice=lambda: 2 * own["mass"], comm=comm, **header, **VIEW)
assert_alike(snap, hubble.from_arrays(**arrays, **header, **VIEW))
assert np.array_equal(snap["twice"], 2 * snap["mass"])
assert_alike(hubble.open(sys.argv[1], comm=comm, **VIEW), hubble.open(sys.argv[1], **VIEW))
grams = hubble.from_arrays(own["position"], own["mass"] * 1e60, comm=comm, mode="los", center=(0, 0, 0), width=1)
assert abs(grams.map(size=4).values.mean() / (arrays["mass"].sum() * 1e60) - 1) < 1e-6
together = hubble.smooth(own["position"], own["mass"], period=1, comm=comm)
for one, other in zip(together, hubble.smooth(arrays["position"], arrays["mass"], period=1), strict=True):
    np.testing.assert_allclose(one, other[mine], rtol=1e-5)
labels = np.concatenate(comm.allgather(hubble.fof(own["position"], 0.03, period=1, comm=comm)))
alone = hubble.fof(arrays["position"], 0.03, period=1)
assert 1 < len(set(labels)) == len(set(alone)) == len(set(zip(labels, alone, strict=True))) < len(alone)

# Each rank has a family of its own, and rank 0 has none.
shares = [{}, *({family: arrays | {"tag": lambda: arrays["mass"]}} for family in ("gas", "star"))]
mixed = hubble.from_arrays(shares[comm.rank] if comm.rank < 3 else {}, comm=comm, **header, **VIEW)
assert_alike(mixed, hubble.from_arrays(shares[1] | shares[2], **header, **VIEW))
assert np.array_equal(mixed["tag"], mixed["mass"])
one_is_lazy = on_rank(1, lambda: own["mass"], own["mass"])
uneven = hubble.from_arrays(own["position"], one_is_lazy, 0.05, tag=one_is_lazy, comm=comm, **VIEW)
assert uneven.map(weight="tag").values.any() and np.array_equal(uneven["tag"], uneven["mass"])

with tempfile.TemporaryDirectory() as folder:
    snap.save(f"{folder}/map.npy")
    assert os.listdir(folder) == on_rank(0, ["map.npy"], [])
    if sys.argv[2:] == ["HDF5"]:
        shared = comm.bcast(folder)
        snap.write(f"{shared}/together.hdf5", keep="velocity")
        hubble.from_arrays(**arrays, **header).write(f"{folder}/alone.hdf5")
        assert Path(shared, "together.hdf5").read_bytes() == Path(folder, "alone.hdf5").read_bytes()
        comm.barrier()

raises(ValueError, lambda: hubble.from_arrays(on_rank(1, np.zeros((4, 2)), np.zeros((4, 3))), comm=comm))
raises(ValueError, lambda: hubble.from_arrays(np.zeros((4, 3)), tag=on_rank(2, np.ones(4), None), comm=comm))
raises(ValueError, lambda: hubble.from_arrays(np.zeros((4, 3)), length_unit=on_rank(2, "pc", "kpc"), comm=comm))
for name in ("period", "box_center", "time", "redshift"):
    raises(ValueError, lambda name=name: hubble.from_arrays(np.eye(3), comm=comm, **{name: on_rank(0, 1, None)}))
raises(TypeError, lambda: snap.map(width=on_rank(2, object(), 1)))
raises(ValueError, lambda: snap.map(quantity="nothing"))
raises(ValueError, snap.show)
raises(FileNotFoundError, lambda: hubble.open("nowhere", comm=comm))
raises(FileNotFoundError, lambda: hubble.open("nowhere*", comm=comm))
broken = hubble.from_arrays(np.eye(3), tag=lambda: np.ones(3) / on_rank(1, None, 1), comm=comm, mode="los")
raises(ValueError, lambda: broken.map(quantity="tag"))

endless = hubble.open(sample="box", particles=2e6, resmooth=True, neighbors=5000, mode="project", comm=comm)
if comm.rank == 2:
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
raises(on_rank(2, KeyboardInterrupt, hubble.Error), endless.map)

assert snap.map().values.any()
if comm.rank == 0:
    print(f"{comm.size} ranks agree")
