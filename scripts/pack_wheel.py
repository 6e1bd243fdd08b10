"""The last step of scripts/wheel: makes STAGE/dist/NAME.whl from what CMake has installed into STAGE.

The wheel gets a copy of each library that its extension loads, and the licences of all that it holds.
"""

import argparse
import contextlib
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import auditwheel.main
import auditwheel.policy
import scikit_build_core.build
from auditwheel.libc import Libc

ROOT = Path(__file__).resolve().parents[1]
# What the wheel takes from the machine. The manylinux tags also let it count on X11, which Cairo links, but compute
# nodes often lack that. Expat is left to the machine, since Debian 12's would ask for a newer glibc than all the rest.
RUNTIME = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+|z|expat)\.so")
# Debian's packages of the libraries that are compiled into the extension, and so do not show among those it loads.
COMPILED_IN = ["libglm-dev", "nlohmann-json3-dev"]
NOTICE = """This wheel holds copies of other people's libraries, under the terms in this folder.

The shared libraries in hubble_viz.libs are those of the system that made the wheel, with new file names, and may be
replaced. ../sboms names the packages and versions, by which that system's distributor offers their sources.

The extension also holds parts of Boost, under the Boost Software License 1.0 (https://www.boost.org/LICENSE_1_0.txt),
and tsl::robin_map, which comes with nanobind, under the MIT License (Copyright (c) 2017 Thibaut Goetghebuer-Planchon).
Where it has the GPU back end, it holds NVIDIA's CUDA runtime, which may be passed on under the CUDA Toolkit's licence
(https://docs.nvidia.com/cuda/eula).
"""


def bundled_libraries(extension: Path) -> list[Path]:
    listing = subprocess.run(["ldd", extension], check=True, capture_output=True, text=True).stdout
    return [Path(path) for name, path in re.findall(r"(\S+) => (/.+) \(0x", listing) if not RUNTIME.match(name)]


def debian_package(library: Path) -> str | None:
    """Debian lists some files under /lib, which is a link into /usr."""
    if not shutil.which("dpkg-query"):
        return None
    real = str(library.resolve())
    owners = subprocess.run(["dpkg-query", "--search", real, real.removeprefix("/usr")], capture_output=True, text=True)
    return owners.stdout.partition(":")[0] or None


def gather_licenses(extension: Path, folder: Path) -> None:
    (folder / "NOTICE.txt").write_text(NOTICE)
    nanobind = importlib.metadata.distribution("nanobind")
    (folder / "nanobind.txt").write_text(nanobind.read_text("licenses/LICENSE") or "")

    packages = {debian_package(library) or library.name for library in bundled_libraries(extension)}
    for package in sorted([*packages, *COMPILED_IN]):
        source = Path("/usr/share/doc", package, "copyright")
        if not source.exists():
            print(f"wheel: found no licence for {package}; add it before you pass the wheel on", file=sys.stderr)
            continue
        shutil.copy(source, folder / f"{package}.txt")
        # Debian keeps the long licences once, and the packages refer to them.
        for name in set(re.findall(r"/usr/share/common-licenses/([\w.+-]*\w)", source.read_text(errors="replace"))):
            with contextlib.suppress(FileNotFoundError):
                shutil.copy(Path("/usr/share/common-licenses", name), folder / f"{name}.txt")


def pack(stage: Path) -> Path:
    """With the metadata of pyproject.toml."""
    settings: dict[str, str | list[str]] = {
        "wheel.cmake": "false",
        "wheel.platlib": "true",
        f"wheel.force-include.{stage}/hubble": "hubble",
        f"wheel.force-include.{stage}/licenses": "${SKBUILD_METADATA_DIR}/licenses",
    }
    os.chdir(ROOT)
    return stage / scikit_build_core.build.build_wheel(str(stage), settings)


def repair(wheel: Path, folder: Path) -> int:
    """Runs auditwheel, which has no option for bundling more than a tag demands, with its policies cut to RUNTIME."""
    policy_files = auditwheel.policy._POLICY_JSON_MAP
    policies = json.loads(policy_files[Libc.GLIBC].read_text())
    for policy in policies:
        policy["lib_whitelist"] = list(filter(RUNTIME.match, policy["lib_whitelist"]))
    policy_files[Libc.GLIBC] = wheel.with_name("policies.json")
    policy_files[Libc.GLIBC].write_text(json.dumps(policies))
    sys.argv[1:] = ["repair", "--wheel-dir", str(folder), str(wheel)]
    return auditwheel.main.main() or 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", type=Path)
    stage = parser.parse_args().stage.resolve()
    (extension,) = stage.glob("hubble/*.so")
    gather_licenses(extension, stage / "licenses")
    return repair(pack(stage), stage / "dist")


if __name__ == "__main__":
    sys.exit(main())
