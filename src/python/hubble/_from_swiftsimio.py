"""swiftsimio's data sets, with any mask, and their groups of particles."""

import os
from functools import partial
from typing import Any

import numpy as np
import unyt

from ._fields import Field, Particles
from ._foreign import ages_of, copied, particles_of, scalar, swift_h_factor
from ._header import Header

_FAMILIES = {"gas": "gas", "stars": "star", "black_holes": "bh", "sinks": "bh"}  # All others are dark.
_NAMES = {  # Older files have the singular.
    "mass": ("masses",),
    "density": ("densities", "density"),
    "temperature": ("temperatures", "temperature"),
    "id": ("particle_ids",),
    "metals": ("metal_mass_fractions",),
    "initial_mass": ("initial_masses",),
    "potential": ("potentials", "potential"),
    "softening": ("softenings",),
}


def _column(group: Any, name: str, column: str) -> Any:
    return getattr(getattr(group, name), column)


def _as_it_is(group: Any) -> Any:
    """A twin of the group, which reads the file itself, so that later moves and turns of the group leave it alone."""
    twin = object.__new__(type(group))
    for name, value in vars(group).items():
        is_vector = isinstance(value, np.ndarray) and value.ndim == 2
        vars(twin)[name] = value.copy() if is_vector else value
    return twin


def _ages(group: Any, births: str) -> Any:
    metadata, born = group.metadata, getattr(group, births)
    if births == "birth_times":
        return metadata.time - unyt.unyt_array(np.asarray(born), born.units)
    age_at = metadata.cosmology.age
    ages = ages_of(born, lambda a: (age_at(float(metadata.redshift)) - age_at(1 / a - 1)).to_value("Gyr"))
    return unyt.unyt_array(ages, "Gyr")


def _particles(group: Any) -> Particles:
    def field(name: str, components: int = 1, factor: float = 1) -> Field:
        return copied(partial(getattr, group, name), components=components, factor=factor)

    family, about = _FAMILIES.get(group.group_name, "dark"), group.group_metadata
    theirs: dict[str, Field] = {}
    for name, path in zip(about.field_names, about.field_paths, strict=True):
        columns = about.named_columns[path]
        theirs |= {f"{name}.{one}": copied(partial(_column, group, name, one)) for one in columns or ()}
        theirs |= {} if columns else {name: field(name)}
    for name, array in vars(group).items():  # Users attach what they derive.
        if not name.startswith("_") and isinstance(array, np.ndarray) and array.ndim in (1, 2):
            theirs[name] = field(name, array.shape[1] if array.ndim == 2 else 1)
    ours = {"position": field("coordinates", 3)}
    ours |= {
        name: field(spelling) for name, spellings in _NAMES.items() for spelling in spellings if spelling in theirs
    }
    for births in ("birth_times", "birth_scale_factors"):
        if family == "star" and births in theirs:
            ours["age"] = Field(partial(_ages, group, births))
    if "velocities" in theirs:
        ours["velocity"] = field("velocities", 3)
    for name in ("smoothing_lengths", "smoothing_length"):
        if family == "gas" and name in theirs:  # A star's encloses its gas neighbours, and so is not its h.
            ours["h"] = field(name, factor=swift_h_factor(group.metadata.hydro_scheme or {}))
    return particles_of(family, group.group_name, ours, theirs)


def _period(metadata: Any) -> Any:
    """A run in two dimensions has no period along z."""
    switches = (getattr(metadata, "runtime_pars", None) or {}) | (metadata.parameters or {})
    is_periodic = switches.get("PeriodicBoundariesOn", switches.get("InitialConditions:periodic", 1))
    return metadata.boxsize * (np.arange(3) < metadata.dimension) if int(scalar(is_periodic)) else None


def gather(source: Any) -> tuple[list[Particles], Header, str] | None:
    metadata: Any = getattr(source, "metadata", None)
    if not hasattr(metadata, "present_group_names"):
        return None
    groups = (
        [source] if hasattr(source, "group_name") else [getattr(source, name) for name in metadata.present_group_names]
    )
    header = Header(
        period=_period(metadata),
        box_center=metadata.boxsize / 2,
        time=metadata.time,
        velocity_unit=source.units.length / source.units.time,
    )
    cosmology = {name: scalar(value) for name, value in (metadata.cosmology_raw or {}).items()}
    if cosmology.get("Cosmological run", metadata.scale_factor != 1):
        header.redshift, header.little_h = 1 / float(metadata.scale_factor) - 1, cosmology.get("h")
        header.omega_matter, header.omega_lambda = cosmology.get("Omega_m"), cosmology.get("Omega_lambda")
    return (
        [_particles(_as_it_is(group)) for group in groups],
        header,
        f"swiftsimio's {os.path.basename(str(source.filename))}",
    )
