"""Runs the built programs as a user would: in an empty folder, with no display and nobody's config."""

import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from desktop import Desktop

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("HUBBLE_BUILD_DIR", ROOT / "build")) / "bin"


class Hubble:
    """hubble("--width", 2, "-o", "a.png") runs the program in the test's folder, and checks its exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        self.environment["XDG_CONFIG_HOME"] = str(folder / "config")
        self.environment["OMPI_MCA_hwloc_base_binding_policy"] = "none"  # Or a large machine would add a hint.

    def command(self, *arguments, ranks=1, program="hubble"):
        """The words that start it, for tests that keep it running. Skips the test if ranks cannot be had."""
        if ranks > 1 and not (shutil.which("mpirun") and self.has("MPI")):
            pytest.skip("needs MPI")
        launcher = ["mpirun", "-np", str(ranks)] if ranks > 1 else []
        if ranks >= 4 and "HUBBLE_POOLS" not in self.environment:
            launcher = ["env", f"HUBBLE_POOLS={ranks}", *launcher]  # With enough cores they would work as one.
        return [*launcher, str(BIN / program), *map(str, arguments)]

    def start(self, *arguments, ranks=1, program="hubble", **options):
        options = {"cwd": self.folder, "env": self.environment, "text": True, "stdin": subprocess.DEVNULL} | options
        return subprocess.Popen(self.command(*arguments, ranks=ranks, program=program), **options)

    def __call__(self, *arguments, ranks=1, status=0, stdin="", program="hubble"):
        done = subprocess.run(
            self.command(*arguments, ranks=ranks, program=program),
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done

    def map(self, *arguments, **options):
        """The values that -o saves."""
        self(*arguments, "-o", "map.npy", **options)
        return np.load(self.folder / "map.npy")

    def has(self, feature):
        """Whether the build has an optional library, as --version names it."""
        line = next(line for line in self("--version").stdout.splitlines() if line.startswith("built with:"))
        return feature in line.split()


def pytest_terminal_summary(terminalreporter):
    """Notes the skipped tests where ctest prints them: see cmake/Skips.cmake."""
    skips = Counter(
        f"{Path(report.fspath).name}: {report.longrepr[2].removeprefix('Skipped: ')}"
        for report in terminalreporter.stats.get("skipped", [])
    )
    if skips and (path := os.environ.get("HUBBLE_TEST_SKIPS")):
        with open(path, "a") as summary:
            summary.writelines(f"{reason} ({count})\n" for reason, count in skips.items())


@pytest.fixture
def hubble(tmp_path):
    return Hubble(tmp_path)


@pytest.fixture(scope="session")
def desktop():
    """A private X server."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    desktop = Desktop()
    yield desktop
    desktop.close()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real snapshots. Tests that ask for it are skipped where there is none."""
    folder = os.environ.get("HUBBLE_TEST_DATA")
    if not folder or not Path(folder, "expected.json").exists():
        pytest.skip("HUBBLE_TEST_DATA names no folder of real snapshots")
    return Path(folder)


@pytest.fixture
def true_memory():
    """For tests that measure the program's memory, to which the address sanitizer adds far more."""
    if "ASAN_OPTIONS" in os.environ:
        pytest.skip("needs a build without the address sanitizer")
