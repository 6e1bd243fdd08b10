"""pynbody's snapshots and sub-snapshots."""

import math
import os
from typing import Any

import numpy as np
import pynbody

from ._fields import Field, FrameError, Particles
from ._foreign import copied, initial_mass_among, particles_of, swift_h_factor, tipsy_stores_h
from ._header import Header
from ._units import of_pynbody, unit_of

_FAMILIES = {"gas": "gas", "star": "star", "bh": "bh"}  # All others are dark.
_NAMES = {"mass": "mass", "density": "rho", "temperature": "temp", "id": "iord", "softening": "eps"}
_NAMES |= {"potential": "phi", "metals": "metals", "tform": "tform"}


def _is_read_as(particles: Any, *classes: str) -> bool:
    return any(kind.__name__ in classes for kind in type(particles.ancestor).__mro__)


def _is_unchanged(now: Any, then: Any) -> bool:
    """It allows for another unit, and for the rounding of a move that was undone."""
    has_units = unit_of(now) is not None and unit_of(then) is not None
    factor = float(now.units.ratio(then.units, **now.conversion_context())) if has_units else 1
    old = np.asarray(then)
    rounding = 16 * np.finfo(np.result_type(old, np.float32)).eps * np.nanmax(np.abs(old), initial=0)
    return not any((np.abs(np.asarray(now[:, axis]) * factor - old[:, axis]) > rounding).any() for axis in range(3))


class _Frame:
    """One family as it was when it was wrapped. pynbody derives its arrays from where the particles are now."""

    def __init__(self, particles: Any, vectors: list[str]) -> None:
        self.particles = particles
        self.vectors = {name: particles[name].copy() for name in vectors}

    def read(self, name: str) -> Any:
        array = self.particles[name]
        if self._follows_frame(name):
            if not all(_is_unchanged(self.particles[vector], old) for vector, old in self.vectors.items()):
                raise FrameError(name, "the snapshot has been moved or turned")
            if unit_of(array) is None and self._is_converted():
                raise FrameError(name, "the snapshot's units have been changed")
        return array

    def _is_converted(self) -> bool:
        return any(str(self.particles[name].units) != str(old.units) for name, old in self.vectors.items())

    def _follows_frame(self, name: str) -> bool:
        """Whether an array that has been read is a vector, a part of one, or derived from one."""
        particles = self.particles
        vectors = [key for key in [*particles.keys()] if particles[key].shape[1:] == (3,)]
        waiting, found = [*vectors, *(part for key in vectors for part in particles._array_name_ND_to_1D(key))], set()
        while waiting:
            if (key := waiting.pop()) not in found and key not in ("smooth", "rho"):  # No move changes these two.
                found.add(key)
                waiting += particles.ancestor._dependency_tracker.get_dependents(key)
        return name in found


def _field(frame: _Frame, name: str, factor: float = 1) -> Field:
    if name not in {*frame.particles.keys()}:
        return copied(lambda: frame.read(name), factor=factor)
    array = frame.particles[name]
    components = array.shape[1] if array.ndim == 2 else 1
    return copied(lambda: frame.read(name), unit=unit_of(array), components=components, factor=factor)


def _stored_h_factor(gas: Any) -> float:
    """pynbody leaves a stored smoothing length in the convention of the code that wrote it."""
    if _is_read_as(gas, "SwiftSnap"):
        file = gas.ancestor._hdf_files[0]
        return swift_h_factor(file["HydroScheme"].attrs if "HydroScheme" in file else {})
    return 0.5 if _is_read_as(gas, "GadgetSnap", "GadgetHDFSnap") and not _is_read_as(gas, "PkdgravHDFSnap") else 1


def _smoothing_length(frame: _Frame, family: str, at_hand: set[str]) -> Field | None:
    """Without one Hubble computes it, which is quicker than having pynbody do so."""
    particles = frame.particles
    if "smooth" in particles.loadable_keys():  # A star's encloses its gas neighbours, and so is not its h.
        return _field(frame, "smooth", _stored_h_factor(particles)) if family == "gas" else None
    if family == "gas" and "smoothlength" in at_hand:
        return _field(frame, "smoothlength")
    is_tipsy_gas = family == "gas" and "eps" in at_hand and _is_read_as(particles, "TipsySnap")
    if is_tipsy_gas and tipsy_stores_h(particles.ancestor.filename):
        return _field(frame, "eps")
    if family == "gas" and "rho" in at_hand and _is_read_as(particles, "ArepoHDFSnap"):
        return Field(lambda: (particles["mass"] / particles["rho"]) ** (1, 3), factor=(3 / (4 * math.pi)) ** (1 / 3))
    return _field(frame, "smooth") if "smooth" in at_hand else None


def _particles(particles: Any, kind: str) -> Particles:
    family = _FAMILIES.get(kind, "dark")
    at_hand = {*particles.keys(), *particles.loadable_keys()}
    frame = _Frame(particles, ["pos", "vel"] if "vel" in at_hand else ["pos"])
    ours = {
        {"pos": "position", "vel": "velocity"}[name]: Field(old, components=3) for name, old in frame.vectors.items()
    }
    ours |= {name: _field(frame, theirs) for name, theirs in _NAMES.items() if theirs in at_hand}
    if family == "gas" and "u" in at_hand:
        ours.setdefault("temperature", _field(frame, "temp"))
    if family == "star" and at_hand & {"age", "tform", "aform"}:
        ours["age"] = _field(frame, "age")
    if family == "star" and (initial_mass := initial_mass_among(at_hand)):
        ours["initial_mass"] = _field(frame, initial_mass)
    if h := _smoothing_length(frame, family, at_hand):
        ours["h"] = h
    names = dict.fromkeys([*sorted(at_hand - {"pos", "vel"}), *particles.derivable_keys()])
    return particles_of(family, kind, ours, {name: _field(frame, name) for name in names})


def _property(snapshot: Any, name: str) -> Any:
    """It may be a number, an array or a unit, whose a and h are the snapshot's."""
    value = snapshot.properties.get(name)
    if isinstance(value, pynbody.units.UnitBase):
        return of_pynbody(value, snapshot.conversion_context())
    unit = of_pynbody(getattr(value, "units", None), snapshot.conversion_context())
    if unit and value.size == 1:
        return unit.times(value.item())
    return [unit.times(float(part)) for part in value] if unit else value


def gather(snapshot: Any) -> tuple[list[Particles], Header, str] | None:
    if not isinstance(snapshot, pynbody.snapshot.SimSnap):
        return None
    families = snapshot.families() or snapshot.ancestor.families()[:1]  # An empty selection has none.
    sets = [_particles(snapshot[family], family.name) for family in families]
    properties = snapshot.properties
    is_cosmological = "a" in properties and (properties["a"] != 1 or "omegaM0" in properties)
    header = Header(
        period=_property(snapshot, "boxsize"),
        time=None if is_cosmological else _property(snapshot, "time"),
        redshift=1 / properties["a"] - 1 if is_cosmological else None,
        little_h=properties.get("h"),
        omega_matter=properties.get("omegaM0"),
        omega_lambda=properties.get("omegaL0"),
    )
    return sets, header, f"pynbody's {os.path.basename(str(snapshot.filename))}"
