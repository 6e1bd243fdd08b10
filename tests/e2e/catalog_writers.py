"""A small universe with planted haloes, as snapshots and as each finder's catalogue, from the formats' descriptions."""

import struct

import numpy as np
from snapshot_writers import FAMILIES, TYPES, tipsy

A, H, OMEGA, BOX = 0.25, 0.7, 0.3, 20_000.0  # The box is in comoving kpc/h, as all lengths here are.
G = 4.30091727e-6
CRITICAL = 3 * 0.1**2 * (OMEGA / A**3 + 1 - OMEGA) / (8 * np.pi * G) * A**3  # In solar masses over h, per (ckpc/h)^3.
PARTICLE = {"gas": 2e8, "dark": 1e9, "star": 1e8}

# Each halo's members by family, and those of its subhaloes. Halo 1 lies across a face of the box.
MEMBERS = np.array([[90, 300, 40], [30, 200, 0], [0, 120, 10], [10, 50, 5], [0, 25, 0]])
SUBHALOS = [(0, [50, 180, 30]), (0, [10, 40, 5]), (1, [20, 150, 0]), (3, [0, 30, 5])]
HALO_POSITION = np.array(
    [[4000.5, 15000.25, 9000], [19990, 300, 12000], [12000, 7000, 1500], [8000, 18000, 17000], [15000, 2500, 6000]]
)
HALO_VELOCITY = np.array([[100.0, -50, 25], [-200, 10, 75], [30, 60, -90], [-5, -125, 40], [64, 32, 16]])  # Peculiar.
FAMILY_MASS = MEMBERS * [PARTICLE[name] for name in FAMILIES]
MASS, COUNT = FAMILY_MASS.sum(1), MEMBERS.sum(1)
M200 = 0.8 * MASS


def radius_at(overdensity, mass):
    return np.cbrt(mass / (4 * np.pi / 3 * overdensity * CRITICAL))


R200, RVIR = radius_at(200, M200), radius_at(170, MASS)


def universe():
    """Columns by family, in group order, with each particle's true halo and subhalo. Ids are in no order."""
    random = np.random.default_rng(5)
    ids = iter(random.permutation(10_000) + 1)
    families = {}
    for k, name in enumerate(FAMILIES):
        halo = np.concatenate([np.repeat(np.arange(len(MEMBERS)), MEMBERS[:, k]), np.full(150, -1)])
        subhalo = np.full(len(halo), -1)
        for number, (host, members) in enumerate(SUBHALOS):
            subhalo[np.flatnonzero((halo == host) & (subhalo < 0))[: members[k]]] = number
        ball = random.normal(size=(len(halo), 3))
        ball *= 0.6 * random.uniform(size=(len(halo), 1)) / np.linalg.norm(ball, axis=1, keepdims=True)
        inside = HALO_POSITION[halo] + ball * R200[halo, None]
        families[name] = {
            "pos": np.where(halo[:, None] < 0, random.uniform(0, BOX, ball.shape), inside % BOX),
            "vel": HALO_VELOCITY[halo],
            "mass": np.full(len(halo), PARTICLE[name]),
            "id": np.array([next(ids) for _ in halo]),
            "halo": halo,
            "subhalo": subhalo,
        }
    return families


def joined(families, key):
    return np.concatenate([families[name][key] for name in families])


def gadget_snapshot(path, families, parts=1, a=A, box=BOX, cosmology=(H, OMEGA), kpc=1):
    """`path` has {} for the part's number. Lengths are stored in `kpc`/h."""
    import h5py

    def by_type(counts):
        return [sum(n for name, n in zip(families, counts, strict=True) if TYPES[name] == t) for t in range(6)]

    for part in range(parts):
        rows = {name: np.array_split(np.arange(len(own["id"])), parts)[part] for name, own in families.items()}
        with h5py.File(str(path).format(part), "w") as file:
            file.create_group("Header").attrs.update(
                {"Time": a, "Redshift": 1 / a - 1, "BoxSize": box / kpc, "NumFilesPerSnapshot": parts}
                | {"HubbleParam": cosmology[0], "Omega0": cosmology[1], "OmegaLambda": 1 - cosmology[1]}
                | {"NumPart_ThisFile": by_type([len(own) for own in rows.values()]), "MassTable": np.zeros(6)}
                | {"NumPart_Total": by_type([len(own["id"]) for own in families.values()])}
                | code_units(kpc)
            )
            for name, own in families.items():
                stored = {"Coordinates": own["pos"] / kpc, "Velocities": own["vel"] / np.sqrt(a)}
                for key, values in (stored | {"Masses": own["mass"] / 1e10, "ParticleIDs": own["id"]}).items():
                    file[f"PartType{TYPES[name]}/{key}"] = values[rows[name]]


def code_units(kpc):
    return {
        "UnitLength_in_cm": kpc * 3.0856775814913673e21,
        "UnitMass_in_g": 1.98841e43,
        "UnitVelocity_in_cm_per_s": 1e5,
    }


def tipsy_snapshot(path, families):
    """A box of side 1 about the origin, with the critical density and G = 1, and its .param."""
    kpc = BOX / H
    msun = 3 * (0.1 * H) ** 2 / (8 * np.pi * G) * kpc**3
    kms = np.sqrt(G * msun / kpc)
    scaled = {
        name: dict.fromkeys(("rho", "temp", "h", "metals", "tform", "eps", "phi"), 0.001)
        | {"pos": own["pos"] / BOX - 0.5, "vel": own["vel"] / A / kms, "mass": own["mass"] / H / msun}
        for name, own in families.items()
    }
    path.write_bytes(tipsy(scaled, time=A))
    settings = {"dKpcUnit": kpc, "dMsolUnit": msun, "dHubble0": np.sqrt(8 * np.pi / 3), "dOmega0": OMEGA}
    settings |= {"dLambda": 1 - OMEGA, "bComove": 1, "bPeriodic": 1, "dPeriod": 1, "achOutName": path.stem}
    path.with_suffix(".param").write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))


def subfind(path, shares=((5, 4),), code="gadget4", a=A, kpc=1):
    """`shares` has each file's counts of groups and subhaloes. The code "fof" finds neither subhaloes nor radii."""
    import h5py

    def by_type(values):
        wide = np.zeros((len(values), 6), np.asarray(values).dtype)
        wide[:, [TYPES[name] for name in FAMILIES]] = values
        return wide

    hosts, members = (np.array(column) for column in zip(*SUBHALOS, strict=True))
    masses = members * [PARTICLE[name] / 1e10 for name in FAMILIES]
    groups = {"GroupLen": COUNT, "GroupLenType": by_type(MEMBERS), "GroupMass": MASS / 1e10}
    groups |= {"GroupMassType": by_type(FAMILY_MASS / 1e10), "GroupPos": HALO_POSITION / kpc}
    groups |= {"GroupVel": HALO_VELOCITY * a}
    if code != "fof":
        groups |= {"Group_R_Crit200": R200 / kpc * [1, 1, 1, 1, 0], "Group_M_Crit200": M200 / 1e10 * [1, 1, 1, 1, 0]}
    subhalos = {"SubhaloGroupNr" if code == "gadget4" else "SubhaloGrNr": hosts, "SubhaloLen": members.sum(1)}
    subhalos |= {"SubhaloLenType": by_type(members), "SubhaloMass": masses.sum(1), "SubhaloMassType": by_type(masses)}
    subhalos |= {"SubhaloPos": (HALO_POSITION[hosts] + 2) / kpc, "SubhaloVel": HALO_VELOCITY[hosts] + 8}
    word = "subhalos" if code == "gadget4" else "subgroups"
    ends = np.cumsum([(0, 0), *shares], axis=0)
    for part, counts in enumerate(shares):
        with h5py.File(str(path).format(part), "w") as file:
            file.create_group("Parameters").attrs.update(code_units(kpc))
            file.create_group("Header").attrs.update(
                {"Time": a, "Redshift": 1 / a - 1, "BoxSize": BOX / kpc, "NumFiles": len(shares)}
                | {"Ngroups_ThisFile": counts[0], "Ngroups_Total": ends[-1, 0]}
                | {f"N{word}_ThisFile": counts[1], f"N{word}_Total": ends[-1, 1]}
            )
            for k, (name, datasets) in enumerate({"Group": groups, "Subhalo": subhalos}.items()):
                file.create_group(name)
                for key, values in datasets.items() if counts[k] else ():
                    file[name][key] = values[ends[part, k] : ends[part + 1, k]]


def lines_of(*columns):
    return ["\t".join(map(str, row)) + "\n" for row in zip(*(np.asarray(c).tolist() for c in columns), strict=True)]


def ahf(prefix, families, ids, numbers=range(6), tasks=None, overdensity=170, z=1 / A - 1):
    """The five haloes, and as a sixth the second subhalo of halo 0. `tasks` has each MPI task's count of haloes."""
    numbers, rows = list(numbers), [0, 1, 2, 3, 4, 0]
    halo, subhalo = joined(families, "halo"), joined(families, "subhalo")
    lists = [ids[halo == k] for k in range(5)] + [ids[subhalo == 1]]
    mass = np.append(MASS, 4.25e10)
    radius = np.append(radius_at(overdensity, MASS), 0.7 * R200[0])
    names = "ID hostHalo numSubStruct Mvir npart Xc Yc Zc VXc VYc VZc Rvir M_gas M_star"
    table = lines_of(
        numbers,
        [0 if tasks else -1] * 5 + numbers[:1],
        [1, 0, 0, 0, 0, 0],
        mass,
        [len(members) for members in lists],
        *HALO_POSITION[rows].T,
        *HALO_VELOCITY[rows].T,
        radius,
        *np.vstack([FAMILY_MASS, [2e9, 4e10, 5e8]])[:, [0, 2]].T,
    )
    ends = np.cumsum([0, *(tasks or [6])])
    for task in range(len(ends) - 1):
        name = f"{prefix}{f'.{task:04d}' if tasks else ''}.z{z:.3f}.AHF_"
        own = range(ends[task], ends[task + 1])
        with open(name + "halos", "w") as file:
            file.write(
                "#" + "".join(f"{n}({k + 1})\t" for k, n in enumerate(names.split())) + "\n" if task == 0 else ""
            )
            file.writelines(table[k] for k in own)
        with open(name + "particles", "w") as file:
            file.write(f"{len(own):15d}\n")
            for k in own:
                file.write(f"{len(lists[k])}  {numbers[k]}\n" + "".join(f"{i}\t1\n" for i in lists[k]))


def rockstar_comments(a=A, box=BOX):
    return (
        f"#a = {a:f}\n#Om = {OMEGA:f}; Ol = {1 - OMEGA:f}; h = {H:f}\n#Box size: {box / 1e3:f} Mpc/h\n"
        "#Units: Masses in Msun / h\n#Units: Positions in Mpc / h (comoving)\n"
        "#Units: Velocities in km / s (physical, peculiar)\n#Units: Radii in kpc / h (comoving)\n"
    )


def rockstar_text(rows=(3, 0, 4, 2, 1), chunked=False, **header):
    """An out_N.list, in which haloes come in any order, or the .ascii of a chunk."""
    motion = [*HALO_POSITION.T / 1e3, *HALO_VELOCITY.T]
    if chunked:
        names = "#id num_p mvir mbound_vir rvir x y z vx vy vz m200b m200c\n"
        table = lines_of(range(5), COUNT, 1.1 * MASS, MASS, RVIR, *motion, 0.9 * MASS, M200)
    else:
        names = "#ID DescID Mvir Rvir Np X Y Z VX VY VZ M200b M200c\n"
        table = lines_of(range(5), [-1] * 5, MASS, RVIR, COUNT, *motion, 0.9 * MASS, M200)
    return names + rockstar_comments(**header) + "".join(table[k].replace("\t", " ") for k in rows)


def rockstar_binary(families, rows=range(5), floats=49, trailing=16, bounds=(0, 1), order="<"):
    """`floats` lie between a record's id and its counts. `bounds` is the chunk's share of the box along x."""
    record = [("id", "i8"), ("f", "f4", floats), ("counts", "i8", 6), ("rest", "u1", trailing)]
    halos = np.zeros(len(rows), np.dtype(record, align=True).newbyteorder(order))
    rows = list(rows)
    halos["id"], halos["counts"][:, 0] = rows, COUNT[rows]
    halos["f"][:, :6] = np.hstack([HALO_POSITION / 1e3, HALO_VELOCITY])[rows]
    for place, values in {12: 1.1 * MASS, 13: RVIR, 16: MASS, 27: 0.9 * MASS, 28: M200}.items():
        halos["f"][:, place] = values[rows]
    ids = np.concatenate([[], *(joined(families, "id")[joined(families, "halo") == k] for k in rows)])
    side = BOX / 1e3
    limits = [bounds[0] * side, 0, 0, bounds[1] * side, side, side]
    numbers = [0xFADEDACEC0C0D0D0, 7, 0, A, OMEGA, 1 - OMEGA, H, *limits, len(rows), len(ids), side, 1e9, 1]
    header = struct.pack(order + "Qqq10fqqffqi", *numbers, floats - 47)
    return header.ljust(256, b"\0") + halos.tobytes() + ids.astype(order + "i8").tobytes()
