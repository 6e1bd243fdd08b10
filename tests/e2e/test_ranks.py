"""What a launcher adds: failures that end every rank with one message, `fast`, and the search across ranks."""

import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import BIN, ROOT

BOX = ["--sample", "box", "--particles", "2e4", "--size", "97x61"]


def test_tasks_that_form_no_world_stop_with_one_message(hubble):
    # As under a Slurm with no PMI: each task is told that it is one of two, and MPI then finds it alone.
    environments = [hubble.environment | {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": str(task)} for task in (0, 1)]
    tasks = [hubble.start(*BOX, "-o", "a.png", env=each, stderr=subprocess.PIPE) for each in environments]
    messages = "".join(task.communicate(timeout=60)[1] for task in tasks)
    assert [task.returncode for task in tasks] == [1, 1]
    assert messages.count("one MPI world" if hubble.has("MPI") else "no MPI") == 1
    assert not (hubble.folder / "a.png").exists()


def test_a_file_that_one_rank_lacks_ends_them_all(hubble):
    hubble(*BOX, "--write", "box.pot")
    (hubble.folder / "other").mkdir()
    two = hubble.command("box.pot", "-o", "a.png", ranks=2)
    third = [":", "-np", "1", "--wdir", str(hubble.folder / "other"), *two[3:]]
    options = {"cwd": hubble.folder, "env": hubble.environment, "capture_output": True, "text": True, "timeout": 60}
    done = subprocess.run([*two, *third], stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 1
    assert done.stderr.count("box.pot") == 1


def test_fast_keeps_every_mode_within_a_per_cent(hubble):
    layers = [f"mode {mode}" for mode in ("max", "los", "nearest", "project", "slice")]
    layers += ["quantity h", "quantity vlos", "mode max"]
    script = "".join(f"{layer}\nno-fast\nsave {i}.npy\nfast\nsave {i}-fast.npy\n" for i, layer in enumerate(layers))
    hubble("--sample", "galaxy", *BOX[2:], "--chunk-size", 4, "--script", "-", stdin=script, ranks=5)
    for i, layer in enumerate(layers):
        exact, fast = np.load(hubble.folder / f"{i}.npy"), np.load(hubble.folder / f"{i}-fast.npy")
        assert not np.array_equal(exact, fast, equal_nan=True), layer
        is_signed = np.nanmin(exact) < 0
        np.testing.assert_allclose(fast, exact, 0 if is_signed else 0.01, is_signed * 0.01 * np.nanmax(np.abs(exact)))


@pytest.mark.parametrize(
    ("snapshot", "period", "ranks"), [("tipsy/lambs/lambs.00200_subsamp_30K", 1, 3), ("tipsy/run99/run99.std", 0, 1)]
)
def test_densities_equal_pynbody(hubble, real_data, snapshot, period, ranks):
    pytest.importorskip("pynbody")
    hubble.command(ranks=ranks)
    script = ROOT / "tools/compare/pynbody_densities.py"
    call = [
        sys.executable,
        script,
        real_data / snapshot,
        "--period",
        period,
        "--ranks",
        ranks,
        "--hubble",
        BIN / "hubble",
    ]
    done = subprocess.run(list(map(str, call)), env=hubble.environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "dark:" in done.stdout


@pytest.mark.parametrize("is_terminal_shell", [True, False])
def test_slurms_shell_is_told_from_a_wrapper_script(hubble, is_terminal_shell):
    # Slurm makes its first task the leader of a session only with --pty. A task here finds no world to join, and fails.
    step = {"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": "0", "SLURM_PTY_PORT": "4711"}
    task = ["sh", "-c", 'SLURM_TASK_PID=$$ "$@"; exit $?', "sh", *hubble.command("--version")]
    done = subprocess.run(
        task,
        env=hubble.environment | step,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=is_terminal_shell,
    )
    assert (done.returncode == 0) == is_terminal_shell


@pytest.mark.parametrize("pools", [1, 2])
def test_pools_draw_the_same_map_and_fail_alike(hubble, pools):
    serial = hubble.map(*BOX, "--mode", "max")
    hubble.environment.pop("OMP_NUM_THREADS", None)
    hubble.environment["HUBBLE_POOLS"] = str(pools)
    done = hubble(*BOX, "--mode", "max", "--benchmark", 1, "-o", "map.npy", ranks=5)
    assert done.stderr.count(f"5 ranks pool their cores and work as {pools} of") == 1
    figures = json.loads(done.stdout)
    assert (figures["ranks"], figures["pools"], figures["particles"]) == (5, pools, 20_000)
    np.testing.assert_array_equal(np.load(hubble.folder / "map.npy"), serial)
    assert hubble("absent.pot", "-o", "a.png", ranks=5, status=1).stderr.count("absent.pot") == 1


def test_ranks_that_are_given_threads_stay_apart(hubble):
    hubble.environment["HUBBLE_POOLS"] = "1"
    done = hubble(*BOX, "--threads", 1, "--benchmark", 1, ranks=3)
    assert "pool" not in done.stdout + done.stderr


def test_a_job_that_was_suspended_blames_no_host(hubble):
    (hubble.folder / "long.txt").write_text("center 0,0,0\nsave again.npy\n" * 200)
    hubble.environment["HUBBLE_PATIENCE"] = "3"
    command = hubble.command(*BOX, "--size", "32x32", "--mode", "los", "--script", "long.txt", ranks=2)
    program = command.index(str(BIN / "hubble"))
    command[program:program] = ["sh", "-c", 'echo $$ > pid${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; exec "$@"', "sh"]
    options = {"cwd": hubble.folder, "env": hubble.environment, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as job:
        while not (hubble.folder / "again.npy").exists():
            assert job.poll() is None
            time.sleep(0.01)
        first, second = (int((hubble.folder / f"pid{rank}").read_text()) for rank in (0, 1))
        # The first rank is waiting for the second as it stops, and wakes a moment before it.
        for process, sign, pause in (
            (second, signal.SIGSTOP, 0.3),
            (first, signal.SIGSTOP, 3),
            (first, signal.SIGCONT, 0.1),
            (second, signal.SIGCONT, 0),
        ):
            os.kill(process, sign)
            time.sleep(pause)
        said = job.communicate(timeout=60)[1]
    assert job.returncode == 0
    assert "no answer" not in said
