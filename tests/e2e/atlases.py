"""Reads an atlas as docs/atlas.md describes it, and holds its tree to its particles."""

import zlib

import numpy as np
import pytest

h5py = pytest.importorskip("h5py")


def arrays_of(path, group):
    """The real particles' arrays, in the order of their ids."""
    with h5py.File(path) as file:
        particles = file[f"PartType{group}"]
        order = np.argsort(particles["ParticleIDs"][:], kind="stable")
        return {name: values[:][order] for name, values in particles.items() if isinstance(values, h5py.Dataset)}


def check_checksums(file, group):
    """Each stored data set has the CRC-32 of each 4096 of its bytes."""
    kinds = {f"PartType{group}": f"Particles/Type{group}"}
    kinds |= {f"Atlas/Type{group}/{name}": f"Levels/Type{group}/{name}" for name in ("Merged", "Densest")}
    for own, checksums in kinds.items():
        for name, values in file[own].items():
            if isinstance(values, h5py.Dataset) and values.id.get_storage_size() > 0:
                data = values[:].tobytes()
                wanted = [zlib.crc32(data[at : at + 4096]) for at in range(0, len(data), 4096)]
                assert file[f"Atlas/Checksums/{checksums}/{name}"][:].tolist() == wanted, values.name


def check_tree(path, group):
    """Each particle is in one cell, and each block has the mass, the centre, the box and the peak of those under it."""
    with h5py.File(path) as file:
        check_checksums(file, group)
        real, levels = file[f"PartType{group}"], file[f"Atlas/Type{group}"]
        position, mass, density = (real[name][:].astype(float) for name in ("Coordinates", "Masses", "Density"))
        merged = {name: values[:].astype(float) for name, values in levels["Merged"].items()}
        blocks, peaks = levels["Blocks"][:], levels["Densest/Density"][:]
        support = real["SmoothingLength"][:].astype(float)
    waiting, next_row = [len(blocks) - 1], 0
    while waiting:
        number = waiting.pop()
        block = blocks[number]
        assert block["check"] == zlib.crc32(np.array([group, number], "<u8").tobytes() + block.tobytes()[:-8])
        assert block["first_row"] == next_row
        under = slice(next_row, next_row + int(block["particles"]))
        assert (block["low"] == position[under].min(axis=0)).all() and (
            block["high"] == position[under].max(axis=0)
        ).all()
        assert block["most_density"] == density[under].max()
        assert 2 * block["most_h"] >= support[under].max() * (1 - 1e-6)
        if block["children"] == 0:
            next_row = under.stop
            continue
        waiting.extend(reversed(range(int(block["first_child"]), int(block["first_child"] + block["children"]))))
        own = slice(int(block["place"]), int(block["place"] + block["count"]))
        weights = merged["Masses"][own] / np.abs(mass[under]).sum()
        shares = mass[under] / np.abs(mass[under]).sum()
        assert weights.sum() == pytest.approx(shares.sum(), abs=1e-6)
        assert weights @ merged["Coordinates"][own] == pytest.approx(
            shares @ position[under], abs=1e-6 * np.abs(position[under]).max()
        )
        assert weights @ merged["Density"][own] == pytest.approx(
            shares @ density[under], abs=1e-6 * np.abs(shares) @ np.abs(density[under])
        )
        assert peaks[own].max() == block["most_density"]
    assert next_row == len(mass)
    return blocks
