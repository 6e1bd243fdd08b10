"""Writes particles in each format and variant, from the formats' descriptions alone."""

import json
import struct

import numpy as np
import pytest

FAMILIES = ("gas", "dark", "star")
TYPES = {"gas": 0, "dark": 1, "star": 4}
TAILS = {
    "gas": ("rho", "temp", "h", "metals", "phi"),
    "dark": ("eps", "phi"),
    "star": ("metals", "tform", "eps", "phi"),
}


def particles(gas=300, dark=500, star=200, seed=1):
    """Columns by family. Every value is a float32, so that all precisions hold the same numbers."""
    random = np.random.default_rng(seed)
    families, first = {}, 0
    for name, n in zip(FAMILIES, (gas, dark, star), strict=True):
        columns = {key: random.uniform(0.5, 1.5, n) for key in ("mass", "rho", "temp", "u", "metals", "tform")}
        columns |= {"pos": random.normal(0, 0.2, (n, 3)), "vel": random.normal(0, 1, (n, 3))}
        columns |= {"h": random.uniform(0.02, 0.1, n), "eps": np.full(n, 0.01), "phi": -random.uniform(1, 2, n)}
        families[name] = {key: values.astype("f4").astype("f8") for key, values in columns.items()}
        families[name]["id"] = first + 1 + np.arange(n)
        first += n
    return families


def counts(families):
    return [len(families[name]["mass"]) for name in FAMILIES]


def joined(families, key):
    return np.concatenate([families[name][key] for name in FAMILIES])


def tipsy_record(name, order=">", pos="f4", vel="f4", accelerations=False):
    extra = [("acc", order + "f4", 4)] if accelerations else []
    head = [("mass", order + "f4"), ("pos", order + pos, 3), ("vel", order + vel, 3), *extra]
    return np.dtype(head + [(key, order + "f4") for key in TAILS[name]])


def tipsy_header(numbers, order=">", time=0.5, pad=0, header=32):
    low = [n % 2**32 for n in numbers]
    return struct.pack(order + "d6I", time, sum(numbers) % 2**32, 3, *low, pad)[:header]


def tipsy(families, order=">", time=0.5, pad=0, header=32, **layout):
    data = tipsy_header(counts(families), order, time, pad, header)
    for name, n in zip(FAMILIES, counts(families), strict=True):
        records = np.zeros(n, tipsy_record(name, order, **layout))
        for key in set(records.dtype.names) - {"acc"}:
            records[key] = families[name][key]
        data += records.tobytes()
    return data


def read_tipsy(data, order=">", header=32, **layout):
    families, offset = {}, header
    for name, n in zip(FAMILIES, struct.unpack_from(order + "3I", data, 16), strict=True):
        families[name] = np.frombuffer(data, tipsy_record(name, order, **layout), n, offset)
        offset += families[name].nbytes
    assert offset == len(data)
    return families


def tipsy_ascii(families, time=0.5, separator=" "):
    gas, dark, star = (families[name] for name in FAMILIES)
    columns = [
        joined(families, "mass"),
        *joined(families, "pos").T,
        *joined(families, "vel").T,
        dark["eps"],
        star["eps"],
    ]
    columns += [
        gas["rho"],
        gas["temp"],
        gas["h"],
        gas["metals"],
        star["metals"],
        star["tform"],
        joined(families, "phi"),
    ]
    n = counts(families)
    lines = [separator.join(map(str, (sum(n), n[0], n[2]))), 3, time, *np.concatenate(columns).tolist()]
    return "".join(f"{line}\n" for line in lines).encode()


def ascii_array(values, count=None):
    return "".join(f"{value}\n" for value in [count or len(values), *np.ravel(values).tolist()]).encode()


def binary_array(values, kind=">f4", count=None):
    return struct.pack(kind[0] + "i", count or len(values)) + np.asarray(values).astype(kind).tobytes()


def share(families, part, parts):
    """One file's particles. The last file gets no stars, as happens in real sets."""

    def cut(name, values):
        pieces = parts - 1 if name == "star" and parts > 1 else parts
        return np.array_split(values, pieces)[part] if part < pieces else values[:0]

    return {name: {key: cut(name, values) for key, values in families[name].items()} for name in FAMILIES}


def by_type(numbers, types=TYPES):
    return [sum(n for name, n in zip(FAMILIES, numbers, strict=True) if types[name] == t) for t in range(6)]


def gadget(families, order="<", labelled=False, real="f4", ids="u4", table=(), part=0, parts=1, extra=(), **header):
    """`table` names families whose mass is in the header. `extra` is (label, values) to go before HSML."""
    mine, types = share(families, part, parts), header.get("types", TYPES)
    masses = [0.0] * 6
    for name in table:
        masses[types[name]] = families[name]["mass"][0]
    here, totals = by_type(counts(mine), types), by_type(counts(families), types)
    time, redshift, box = header.get("time", 0.5), header.get("redshift", 0), header.get("box", 0)
    if header.get("gadget4"):
        head = struct.pack(order + "12q9di20x", *here, *totals, *masses, time, redshift, box, parts)
    else:
        head = struct.pack(order + "6I8d2i", *here, *masses, time, redshift, 0, 0)
        head += struct.pack(order + "6I2i4d", *totals, len(extra) > 0, parts, box, *header.get("cosmology", (0, 0, 0)))
        head = (head + struct.pack(order + "32xi", header.get("entropy", 0))).ljust(256, b"\0")
    gas = mine["gas"]
    listed = np.concatenate([mine[name]["mass"][: 0 if name in table else None] for name in FAMILIES])
    blocks = [("POS", joined(mine, "pos")), ("VEL", joined(mine, "vel")), ("ID", joined(mine, "id")), ("MASS", listed)]
    blocks += [("U", gas["u"]), ("RHO", gas["rho"]), *extra, ("HSML", 2 * gas["h"]), *header.get("last", ())]

    def record(data):
        return struct.pack(order + "I", len(data)) + data + struct.pack(order + "I", len(data))

    def block(label, data):
        tag = record(label.ljust(4).encode() + struct.pack(order + "I", len(data) + 8)) if labelled else b""
        return tag + record(data) if data else b""

    encoded = ((label, values.astype(order + (ids if label == "ID" else real)).tobytes()) for label, values in blocks)
    return block("HEAD", head) + b"".join(block(label, data) for label, data in encoded)


GADGET_NAMES = {"pos": "Coordinates", "vel": "Velocities", "mass": "Masses", "id": "ParticleIDs"}
GADGET_GAS = {"rho": "Density", "u": "InternalEnergy", "h": "SmoothingLength"}
SWIFT_GAS = {"rho": "Densities", "u": "InternalEnergies", "h": "SmoothingLengths"}


def hdf5(path, families, code="gadget", real="f4", part=0, parts=1, attributes=None, userblock=None, **storage):
    """`attributes` maps a group or data set to more of them. `storage` goes to create_dataset."""
    import h5py

    mine = share(families, part, parts)
    names = GADGET_NAMES | ({"vel": "Velocity", "mass": "Mass"} if code == "eagle" else {})
    gas_names = dict(SWIFT_GAS if code == "swift" else GADGET_GAS)
    header = {"Time": 0.5, "BoxSize": 0.0, "MassTable": np.zeros(6), "NumFilesPerSnapshot": parts}
    header |= {"NumPart_ThisFile": by_type(counts(mine)), "NumPart_Total": by_type(counts(families))}
    groups = {"Header": header}
    if code == "swift":
        groups = {"Header": {key: np.atleast_1d(value) for key, value in header.items()} | {"Code": np.bytes_("SWIFT")}}
        groups["HydroScheme"] = {"Kernel function": np.bytes_("Wendland C2")}
    if code == "arepo":
        del gas_names["h"]
        groups["Config"] = {"VORONOI": ""}
    with h5py.File(path, "w", userblock_size=userblock) as file:
        for name, n in zip(FAMILIES, counts(mine), strict=True):
            for key, dataset in (names | (gas_names if name == "gas" else {}) if n else {}).items():
                values = mine[name][key] * (2 / (1.936492 if code == "swift" else 1) if key == "h" else 1)
                kind = "u8" if key == "id" else real
                file.create_dataset(f"PartType{TYPES[name]}/{dataset}", data=values.astype(kind), **storage)
        for group, values in [*groups.items(), *(attributes or {}).items()]:
            (file[group] if group in file else file.create_group(group)).attrs.update(values)


def nchilada_field(values, kind=">f4", time=0.5):
    values = np.asarray(values).reshape(len(values), -1)
    code = {">i4": 5, ">i8": 7, ">f4": 9, ">f8": 10}[kind]
    ends = np.array([values.min(0), values.max(0)])
    body = ends if (ends[0] == ends[1]).all() else np.concatenate([ends, values])
    return struct.pack(">idQIi", 1062053, time, len(values), values.shape[1], code) + body.astype(kind).tobytes()


def nchilada(folder, families, real=">f4"):
    fields = {"pos": "pos", "vel": "vel", "mass": "mass", "eps": "soft"}
    own = {"gas": {"rho": "GasDensity", "h": "smoothlength", "temp": "temperature"}, "star": {"tform": "timeform"}}
    description = '<?xml version="1.0"?>\n<simulation>\n'
    for name in FAMILIES:
        (folder / name).mkdir(parents=True)
        for key, field in (fields | own.get(name, {})).items():
            (folder / name / field).write_bytes(nchilada_field(families[name][key], real))
        (folder / name / "iord").write_bytes(nchilada_field(families[name]["id"], ">i8"))
        description += f'<family name="{name}">\n<attribute name="position" link="{name}/pos"/>\n</family>\n'
    (folder / "description.xml").write_text(description + "</simulation>\n")


def table(families, row="{x} {y} {z} {m}\n", head=""):
    columns = zip(joined(families, "pos").tolist(), joined(families, "mass").tolist(), strict=True)
    return head + "".join(row.format(x=x, y=y, z=z, m=m, i=i) for i, ((x, y, z), m) in enumerate(columns))


# One pixel that holds every particle, and a small map that does.
POINT = ("--center", "0,0,0", "--width", 100, "--size", "1x1", "--period", 0)
VIEW = ("--center", "0,0,0", "--width", 2.5, "--size", "48x40", "--period", 0)


def put(hubble, name, data):
    (hubble.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return name


def info(hubble, *arguments, **options):
    return json.loads(hubble(*arguments, "--info", "--json", **options).stdout)


def mean(hubble, path, quantity, *arguments):
    """The mass-weighted mean that Hubble draws."""
    return float(hubble.map(path, *POINT, "--mode", "los", "--quantity", quantity, *arguments)[0, 0])


def true_mean(values, masses):
    return pytest.approx(np.average(values, weights=masses), rel=1e-5)


def need_hdf5(hubble):
    if not hubble.has("HDF5"):
        pytest.skip("needs HDF5")
