"""pynbody's snapshots and sub-snapshots."""

import math
import os
from typing import Any

import pynbody

from ._fields import Field, Particles
from ._foreign import copied, particles_of, swift_h_factor
from ._header import Header
from ._units import of_pynbody, unit_of

_FAMILIES = {"gas": "gas", "star": "star", "bh": "bh"}  # All others are dark.
_NAMES = {"mass": "mass", "density": "rho", "temperature": "temp", "id": "iord", "softening": "eps"}
_NAMES |= {"potential": "phi", "metals": "metals", "tform": "tform"}


def _is_read_as(particles: Any, *classes: str) -> bool:
    return any(kind.__name__ in classes for kind in type(particles.ancestor).__mro__)


def _field(particles: Any, name: str, factor: float = 1) -> Field:
    if name not in {*particles.keys()}:
        return copied(lambda: particles[name], factor=factor)
    array = particles[name]
    components = array.shape[1] if array.ndim == 2 else 1
    return copied(lambda: particles[name], unit=unit_of(array), components=components, factor=factor)


def _stored_h_factor(gas: Any) -> float:
    """pynbody leaves a stored smoothing length in the convention of the code that wrote it."""
    if _is_read_as(gas, "SwiftSnap"):
        file = gas.ancestor._hdf_files[0]
        return swift_h_factor(file["HydroScheme"].attrs if "HydroScheme" in file else {})
    return 0.5 if _is_read_as(gas, "GadgetSnap", "GadgetHDFSnap") and not _is_read_as(gas, "PkdgravHDFSnap") else 1


def _smoothing_length(particles: Any, family: str, at_hand: set[str]) -> Field | None:
    """Without one Hubble computes it, which is quicker than having pynbody do so."""
    if "smooth" in particles.loadable_keys():  # A star's encloses its gas neighbours, and so is not its h.
        return _field(particles, "smooth", _stored_h_factor(particles)) if family == "gas" else None
    if family == "gas" and "smoothlength" in at_hand:
        return _field(particles, "smoothlength")
    if family == "gas" and "rho" in at_hand and _is_read_as(particles, "ArepoHDFSnap"):
        return Field(lambda: (particles["mass"] / particles["rho"]) ** (1, 3), factor=(3 / (4 * math.pi)) ** (1 / 3))
    return _field(particles, "smooth") if "smooth" in at_hand else None


def _particles(particles: Any, family: str) -> Particles:
    at_hand = {*particles.keys(), *particles.loadable_keys()}
    ours = {"position": copied(lambda: particles["pos"], components=3)}
    ours |= {name: _field(particles, theirs) for name, theirs in _NAMES.items() if theirs in at_hand}
    if family == "gas" and "u" in at_hand:
        ours.setdefault("temperature", _field(particles, "temp"))
    if family == "star" and at_hand & {"age", "tform", "aform"}:
        ours["age"] = _field(particles, "age")
    if h := _smoothing_length(particles, family, at_hand):
        ours["h"] = h
    if "vel" in at_hand:  # It is copied now, since a later turn of the snapshot would leave the positions behind.
        ours["velocity"] = copied(lambda: particles["vel"], components=3)
        ours["velocity"].load("velocity", len(particles))
    names = dict.fromkeys([*sorted(at_hand - {"pos", "vel"}), *particles.derivable_keys()])
    return particles_of(family, ours, {name: _field(particles, name) for name in names})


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
    sets = [_particles(snapshot[family], _FAMILIES.get(family.name, "dark")) for family in snapshot.families()]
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
