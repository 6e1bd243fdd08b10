"""Imports the package from the build, and runs the program beside it."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

E2E = Path(__file__).resolve().parents[1] / "e2e"
sys.path.append(str(E2E))  # It has the writers of snapshots.
_spec = importlib.util.spec_from_file_location("e2e_conftest", E2E / "conftest.py")
e2e = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(e2e)

PACKAGES = e2e.BIN.parent / "python"
sys.path.insert(0, str(PACKAGES))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGES), os.environ.get("PYTHONPATH")]))
os.environ["MPLBACKEND"] = "agg"

real_data = e2e.real_data
pytest_terminal_summary = e2e.pytest_terminal_summary


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore:the snapshot names no unit")  # The planted Gadget file has none.


class Absent(pytest.Module):
    def collect(self):
        pytest.skip("the Python module was not built; it needs Python's headers and nanobind")


def pytest_pycollect_makemodule(module_path, parent):
    return None if any(PACKAGES.glob("hubble/_core*.so")) else Absent.from_parent(parent, path=module_path)


@pytest.fixture
def program(tmp_path):
    """program("--width", 2, "-o", "a.png") runs the command `hubble` in the test's folder."""
    return e2e.Hubble(tmp_path)


@pytest.fixture
def script(tmp_path):
    """script(code) runs Python afresh in the test's folder, and checks that it ends well."""

    def run(code, **options):
        (tmp_path / "script.py").write_text(code)
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "timeout": 120} | options
        done = subprocess.run([sys.executable, "-B", "script.py"], **options)
        assert done.returncode == 0, done.stderr
        return done

    return run
