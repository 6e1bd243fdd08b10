"""The package leaves the interpreter as it found it: its signals, threads, output, children and memory."""

import os
import pty
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import planted_run as run
import pytest

import hubble

# A search that takes far longer than any test waits.
ENDLESS = 'hubble.open(sample="box", particles=2e6, resmooth=True, neighbors=5000, mode="project", size=16)'


def test_importing_takes_nothing_and_working_prints_nothing(script):
    done = script("""
import os, re, sys, numpy
def handlers():
    return re.findall(r"Sig(?:Cgt|Ign).*", open("/proc/self/status").read())
import threading
threading.Thread().start()  # The C library takes a signal of its own with its first thread.
before, threads = handlers(), len(os.listdir("/proc/self/task"))
import hubble
assert len(os.listdir("/proc/self/task")) <= threads
assert not re.search(r"libcuda\\.so|mca_|/dev/nvidia", open("/proc/self/maps").read())
assert not {"mpi4py", "matplotlib", "astropy", "unyt", "pynbody", "yt", "swiftsimio", "h5py"} & set(sys.modules)
hubble.open(sample="galaxy", particles=2e4).view(center="shrink", face_on=True).save("a.png", size=64)
assert handlers() == before
assert "mca_" not in open("/proc/self/maps").read()
""")
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize("slow", [ENDLESS, 'hubble.open(sample="galaxy", particles=4e7, mode="los", size=16)'])
def test_ctrl_c_ends_a_search_or_a_load(script, slow):
    script(f"""
import os, signal, threading, time, hubble
snap = {slow}
stamps = []
def press():  # It runs only if the call has let go of the GIL.
    stamps.append(time.process_time())
    os.kill(os.getpid(), signal.SIGINT)
threading.Timer(1, press).start()
try:
    snap.map(center="shrink", threads=1)
except KeyboardInterrupt:
    assert time.process_time() - stamps[0] < 1  # Unlike the clock, this does not depend on what else the machine does.
else:
    raise SystemExit("the call was not interrupted")
assert snap.map(particles=1000, neighbors=8).values.any()
""")


def test_a_terminal_gets_a_progress_bar_that_is_then_erased(tmp_path):
    child, terminal = pty.fork()
    if child == 0:
        code = f"import hubble\ntry: {ENDLESS}.map(threads=1)\nexcept KeyboardInterrupt: print('over')"
        os.execv(sys.executable, [sys.executable, "-B", "-c", code])
    text = b""
    while b"left" not in text:
        text += os.read(terminal, 1000)
    os.write(terminal, b"\x03")
    while b"over" not in text:
        text += os.read(terminal, 1000)
    assert os.waitpid(child, 0)[1] == 0
    os.close(terminal)
    assert re.search(rb"\r\x1b\[K[\w ]+ \[[#.]{24}\] +\d+%, \d+:\d\d left", text)
    assert b"\r\x1b[Kover" in text


def test_a_notebook_gets_a_progress_bar_that_is_then_erased():
    jupyter = pytest.importorskip("jupyter_client.manager")
    pytest.importorskip("ipykernel")
    manager, client = jupyter.start_new_kernel()
    shown = []

    def watch(message):
        if message["msg_type"] in ("display_data", "update_display_data"):
            shown.append(message["content"]["data"]["text/html"])
            if len(shown) == 1:
                manager.interrupt_kernel()

    try:
        reply = client.execute_interactive(f"import hubble; {ENDLESS}.map(threads=1)", output_hook=watch, timeout=60)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert "<progress" in shown[0] and shown[-1] == ""


def test_threads_share_a_snapshot_or_have_their_own():
    def draw(snap, turn):
        return snap.map(rotate=("y", 10 * turn), quantity="vlos" if turn % 2 else None).values

    def opened():
        return hubble.open(sample="galaxy", particles=5000, mode="project", size=32, width=30, center=(0, 0, 0))

    alone, shared = opened(), opened()
    with ThreadPoolExecutor(4) as pool:
        maps = list(pool.map(lambda turn: draw(shared if turn % 3 else opened(), turn), range(24)))
    for turn, values in enumerate(maps):
        assert run.l1(values, draw(alone, turn)) < 1e-5


def test_a_finished_thread_leaves_none_of_hubbles_behind():
    def count():
        return len(os.listdir("/proc/self/task"))

    snap = hubble.open(sample="galaxy", particles=5000, mode="los", size=8)
    snap.map()
    before = count()
    for _ in range(10):
        thread = threading.Thread(target=snap.map)
        thread.start()
        thread.join()
    deadline = time.monotonic() + 30  # They end a moment after the thread that they served.
    while count() > before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert count() <= before


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_children_draw_after_their_parent_has(script, method):
    script(f"""
import multiprocessing, numpy, hubble
snap = hubble.open(sample="galaxy", particles=2e4, mode="project", size=64, width=30, threads=2, backend="simd")
def draw(turn):
    return snap.map(rotate=("y", turn))
if __name__ == "__main__":
    mine = [draw(turn) for turn in range(0, 90, 30)]
    with multiprocessing.get_context("{method}").Pool(2) as pool:
        theirs = pool.map(draw, range(0, 90, 30))
    for one, other in zip(mine, theirs):
        numpy.testing.assert_allclose(one.values, other.values, rtol=1e-4, atol=1e-6 * one.values.max())
        assert (one.unit, one.extent) == (other.unit, other.extent)
""")


def test_a_child_refuses_a_snapshot_that_was_in_use_at_the_fork(script):
    script("""
import os, signal, threading, numpy, hubble
inside, forked = threading.Event(), threading.Event()
def density():
    inside.set()
    forked.wait()
    return numpy.ones(50)
snap = hubble.from_arrays(numpy.random.default_rng(1).random((50, 3)), h=0.1, density=density, backend="simd", size=8)
thread = threading.Thread(target=lambda: snap.map(mode="max"))
thread.start()
inside.wait()
if (child := os.fork()) == 0:
    signal.alarm(30)
    try:
        snap.map()
    except hubble.Error as error:
        os._exit(0 if "forked" in str(error) else 1)
    os._exit(1)
forked.set()
thread.join()
assert os.waitpid(child, 0)[1] == 0
""")


def test_the_interpreter_ends_while_a_daemon_thread_works(script):
    done = script(f"""
import threading, time, hubble
threading.Thread(target={ENDLESS}.map, daemon=True).start()
small = hubble.open(sample="galaxy", particles=1000, size=8)
def draw():
    while True:
        small.map()
threading.Thread(target=draw, daemon=True).start()
time.sleep(0.5)
""")
    assert done.stderr == ""


def test_memory_is_flat_over_many_maps_and_snapshots():
    def resident():
        with open("/proc/self/statm") as pages:
            return int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE")

    def work(rounds):
        for _ in range(rounds):
            snap = hubble.from_arrays(position + 0, h=0.01, mode="project", size=64, width=0.1, threads=1)
            for center in position[:20]:
                snap.view(center=center).map()

    position = np.random.default_rng(7).random((2000, 3))
    work(10)
    before = resident()
    work(50)
    assert resident() - before < 2e6  # The maps alone are 16 MB, and the positions 2.4 MB.
