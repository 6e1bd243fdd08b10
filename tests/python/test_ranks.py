"""Three ranks under mpi4py. on_ranks.py has the checks."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import planted_run as run
import pytest


def test_three_ranks_agree_with_one_and_fail_together(program):
    if not (program.has("MPI") and shutil.which("mpirun") and find_spec("mpi4py")):
        pytest.skip("needs MPI and mpi4py")
    checks = Path(__file__).with_name("on_ranks.py")
    command = ["mpirun", "-np", "3", sys.executable, "-B", "-m", "mpi4py", checks, run.gadget_file(program.folder)]
    command += ["HDF5"] * program.has("HDF5")
    done = subprocess.run(command, cwd=program.folder, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "3 ranks agree\n"), done.stderr
