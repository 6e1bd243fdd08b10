"""yt's data sets and data objects, as far as they have particles."""

import copy
from collections.abc import Container, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from yt.data_objects.selection_objects.data_selection_objects import YTSelectionContainer
from yt.data_objects.static_output import Dataset

from ._fields import Field, FrameError, Particles
from ._foreign import ages_of, copied, initial_mass_among, particles_of, swift_h_factor, tipsy_stores_h
from ._header import Header

_NAMES = {"mass": "particle_mass", "density": "density", "temperature": "temperature", "id": "particle_index"}
_NAMES |= {"metals": "metallicity"}
_GADGET_TYPES = {"Halo": 1, "Disk": 2, "Bulge": 3, "Stars": 4, "Bndry": 5} | {f"PartType{k}": k for k in range(6)}


def _is_read_as(dataset: Any, name: str) -> bool:
    return any(kind.__name__ == name for kind in dataset.__class__.__mro__)  # It may be a weak proxy.


def _family(dataset: Any, kind: str) -> str:
    """Gadget's types are told apart as Hubble's own reader does it."""
    if kind in getattr(dataset, "_sph_ptypes", ()) or kind.lower() == "gas":
        return "gas"
    number, is_cosmological = _GADGET_TYPES.get(kind), getattr(dataset, "cosmological_simulation", False)
    if _is_read_as(dataset, "SwiftDataset") and number in (2, 3, 5):
        return "dark" if number == 2 else "bh"
    if number == 5:
        counts = dataset.particle_type_counts
        baryons = sum(count for name, count in counts.items() if name == "Gas" or _GADGET_TYPES.get(name) in (0, 4))
        return "dark" if is_cosmological and (baryons == 0 or counts[kind] > max(1000, baryons / 20)) else "bh"
    return "star" if number == 4 or "star" in kind.lower() or (number in (2, 3) and not is_cosmological) else "dark"


class _Reader:
    """Reads the fields of a data object, whose field parameters, such as its centre, must stay as they were."""

    def __init__(self, data: Any) -> None:
        self.data = data
        # A data object has only a weak proxy of its data set, which must outlive the fields that are still unread.
        self._dataset = data.ds.all_data.__self__
        self._parameters = {name: copy.copy(value) for name, value in data.field_parameters.items()}

    def field(self, key: tuple[str, str], components: int = 1, factor: float = 1) -> Field:
        return copied(lambda: self._read(key), components=components, factor=factor)

    def _read(self, key: tuple[str, str]) -> Any:
        now, dataset = self.data.field_parameters, self.data.ds
        changed = {name for name, old in self._parameters.items() if not np.array_equal(old, now.get(name))}
        if changed and (used := changed & {*dataset.field_info[key].get_dependencies(ds=dataset).requested_parameters}):
            raise FrameError(key[1], f"the field parameter {min(used)} has been changed")
        with _left_usable(self.data):
            return self.data[key]


@contextmanager
def _left_usable(data: Any) -> Iterator[None]:
    """yt leaves a data object locked when a field fails, and then refuses all other fields."""
    state = {name: getattr(data, name, None) for name in ("_locked", "_current_particle_type", "_current_fluid_type")}
    base = getattr(data, "base_object", None)
    try:
        with nullcontext() if base is None else _left_usable(base):
            yield
    except BaseException:
        vars(data).update(state)
        raise


def _smoothing_length(reader: _Reader, kind: str, names: set[str]) -> Field | None:
    """yt's is the kernel's whole radius, except in SWIFT's files. Hubble computes one that yt would make up."""
    dataset = reader.data.ds
    if _is_read_as(dataset, "TipsyDataset"):
        if "smoothlength" in names:
            return reader.field((kind, "smoothlength"))
        return reader.field((kind, "Epsilon")) if tipsy_stores_h(dataset.parameter_filename) else None
    is_made_up = getattr(dataset, "gen_hsmls", False) and not _is_read_as(dataset, "ArepoHDF5Dataset")
    if is_made_up or "smoothing_length" not in names:
        return None
    factor = swift_h_factor(dataset.parameters["hydro"]) if _is_read_as(dataset, "SwiftDataset") else 0.5
    return reader.field((kind, "smoothing_length"), factor=factor)


def _to_peculiar(dataset: Any) -> float:
    """SWIFT stores peculiar velocities, but yt gives them the unit of its comoving length over its time."""
    if not (_is_read_as(dataset, "SwiftDataset") and dataset.cosmological_simulation):
        return 1
    stored = dataset.length_unit * (1 + dataset.current_redshift) / dataset.time_unit
    return float(stored.to_value("code_velocity"))


def _age(data: Any, kind: str, names: Container[str]) -> Field | None:
    """Gadget's formation times are expansion factors in a cosmological run. In TIPSY, a negative one marks no star."""
    dataset = data.ds
    births = "StellarFormationTime GFM_StellarFormationTime BirthScaleFactors BirthTimes FormationTime"
    name = next((name for name in births.split() if name in names), None)
    if name is None:
        return None

    def load() -> Any:
        with _left_usable(data):
            born = np.asarray(data[kind, name], float)
        if dataset.cosmological_simulation and name != "FormationTime":
            time_at, now = dataset.cosmology.t_from_a, 1 / (1 + dataset.current_redshift)
            return dataset.arr(ages_of(born, lambda a: (time_at(now) - time_at(a)).to_value("Gyr")), "Gyr")
        is_other = (born < 0) & (name in ("FormationTime", "GFM_StellarFormationTime"))
        return dataset.current_time - dataset.arr(np.where(is_other, np.nan, born), "code_time")

    return Field(load)


def _as_mass(data: Any, key: tuple[str, str]) -> Any:
    """yt gives no unit to an array that it does not know."""
    with _left_usable(data):
        masses = data[key].copy()
    return data.ds.arr(masses.d, "code_mass") if masses.units.is_dimensionless else masses


def _particles(data: Any, kind: str) -> Particles:
    reader = _Reader(data)
    field = reader.field
    family, known = _family(data.ds, kind), data.ds.derived_field_list
    is_yts_gas = kind in getattr(data.ds, "_sph_ptypes", ())[:1]  # Its fields are also under the type "gas".
    keys = {
        name: (own, name) for wanted in ("gas" if is_yts_gas else kind, kind) for own, name in known if own == wanted
    }
    ours = {"position": field((kind, "particle_position"), 3)}
    ours |= {name: field(keys[theirs]) for name, theirs in _NAMES.items() if theirs in keys}
    if "particle_velocity" in keys:
        ours["velocity"] = field((kind, "particle_velocity"), 3, _to_peculiar(data.ds))
    if family == "star" and (age := _age(data, kind, keys)):
        ours["age"] = age
    if family == "star" and (initial_mass := initial_mass_among(keys)):
        ours["initial_mass"] = Field(lambda: _as_mass(data, keys[initial_mass]))
    if "MetalMassFractions" in keys:  # yt has no name of its own for SWIFT's.
        ours.setdefault("metals", field(keys["MetalMassFractions"]))
    if family == "gas" and (h := _smoothing_length(reader, kind, set(keys))):
        ours["h"] = h
    return particles_of(family, kind, ours, {name: field(key) for name, key in keys.items()})


def gather(source: Any) -> tuple[list[Particles], Header, str] | None:
    data = source.all_data() if isinstance(source, Dataset) else source
    if not isinstance(data, YTSelectionContainer):
        return None
    dataset: Any = data.ds
    known = set(dataset.derived_field_list)
    order = list(dataset.particle_type_counts)  # That of the file.
    kinds = [kind for kind in order if kind in dataset.particle_types_raw and (kind, "particle_position") in known]
    if not kinds:
        raise ValueError(f"{dataset} has no particles, and Hubble does not draw grids")
    header = Header(
        time=dataset.current_time,
        length_unit=dataset.quan(1, "code_length"),
        mass_unit=dataset.quan(1, "code_mass"),
        velocity_unit=dataset.quan(_to_peculiar(dataset), "code_velocity"),
    )
    if dataset.domain_left_edge is not None and all(dataset.domain_width.d > 0):
        header.period = dataset.domain_width * [*dataset.periodicity, False][:3]
        header.box_center = dataset.domain_center
    if getattr(dataset, "cosmological_simulation", False):
        header.redshift, header.little_h = float(dataset.current_redshift), float(dataset.hubble_constant)
        header.omega_matter, header.omega_lambda = dataset.omega_matter, dataset.omega_lambda
    return [_particles(data, kind) for kind in kinds], header, f"yt's {dataset}"
