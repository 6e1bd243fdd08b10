"""Runs on several hosts, which are network namespaces joined by TCP."""

import re
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import BIN, ROOT

sys.path.append(str(ROOT / "tools/benchmark/peers"))
from hosts import Hosts, NoHosts  # noqa: E402

BOX = ["--sample", "box", "--particles", "2e4", "--center", "0,0,0", "--width", "1"]
SAVE_AGAIN = "center 0,0,0\nsave again.npy\n"  # Saves with nothing between them would share a frame.

# With these, which docs/clusters.md explains, the launcher gives a silent host up after 3 seconds.
IMPATIENT = {"oob_tcp_keepalive_time": 1, "oob_tcp_keepalive_intvl": 1, "oob_tcp_keepalive_probes": 2}


@pytest.fixture
def hosts(hubble):
    if not hubble.has("MPI"):
        pytest.skip("needs MPI")
    try:
        made = Hosts(4)
    except NoHosts as why:
        pytest.skip(f"hosts cannot be made here: {why}")
    with made:
        yield made


def start(hubble, launcher, *arguments):
    """Each rank first leaves its host's name and its process id in a file."""
    sign = ["sh", "-c", 'echo $(hostname) $$ > rank$OMPI_COMM_WORLD_RANK; exec "$@"', "sh"]
    command = [*launcher, *sign, BIN / "hubble", *map(str, arguments)]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=hubble.environment, **options)


def run(hubble, launcher, *arguments):
    job = start(hubble, launcher, *arguments)
    said = job.communicate(timeout=120)[0]
    assert job.returncode == 0, said


def test_maps_equal_the_serial_ones(hubble, hosts):
    hubble("--sample", "galaxy", "--particles", "2e4", "--write", "galaxy.pot")
    steps = [f"mode {mode}" for mode in ("max", "nearest", "los", "slice", "project")] + ["quantity vlos", "resmooth"]
    for name in ("serial", "hosts"):
        script = "".join(f"{step}\nsave {name}{i}.npy\n" for i, step in enumerate(steps))
        (hubble.folder / f"{name}.txt").write_text(script)
    view = ["galaxy.pot", "--size", "197x161", "--chunk-size", 8, "--backend", "simd", "--script"]
    hubble(*view, "serial.txt")
    run(hubble, hosts.launcher(hubble.folder, ranks_a_host=2), *view, "hosts.txt")

    assert [(hubble.folder / f"rank{r}").read_text().split()[0] for r in range(8)] == [
        f"host{r // 2}" for r in range(8)
    ]
    for i, step in enumerate(steps):
        serial, merged = np.load(hubble.folder / f"serial{i}.npy"), np.load(hubble.folder / f"hosts{i}.npy")
        assert np.array_equal(np.isnan(merged), np.isnan(serial)), step
        # Sums are added in another order, and in floats.
        assert np.nansum(np.abs(merged - serial)) <= (1e-5 if i > 1 else 0) * np.nansum(np.abs(serial)), step


@pytest.mark.parametrize(("flags", "most"), [([], 1.1), (["--fast"], 0.55)])
def test_no_host_receives_much_more_than_one_map_a_frame(hubble, hosts, flags, most):
    frames, side = 8, 768
    picture = ["--mode", "project", "--width", 0.7, "--size", f"{side}x{side}"]  # Every pixel is lit on every rank.
    (hubble.folder / "frames.txt").write_text(SAVE_AGAIN * frames)
    run(hubble, hosts.launcher(hubble.folder), *BOX, *picture, *flags, "--script", "frames.txt")
    maps = max(hosts.received()) / (frames * 4 * side**2)
    assert 0.9 * most < maps <= most


@pytest.mark.parametrize(("what", "host"), [("rank", 0), ("rank", 2), ("link", 3)])
def test_a_death_ends_the_job_with_a_message_and_damages_no_file(hubble, hosts, what, host):
    hubble(*BOX, "-o", "later.npy")
    before = (hubble.folder / "later.npy").read_bytes()
    (hubble.folder / "long.txt").write_text(SAVE_AGAIN * 2000 + "save later.npy\n")
    hubble.environment["HUBBLE_PATIENCE"] = "1"
    job = start(hubble, hosts.launcher(hubble.folder, **IMPATIENT), *BOX, "--script", "long.txt")
    deadline = time.monotonic() + 60
    while not (hubble.folder / "again.npy").exists():
        assert job.poll() is None and time.monotonic() < deadline
        time.sleep(0.02)

    if what == "rank":
        hosts.run("sh", "-c", "kill -KILL $0", (hubble.folder / f"rank{host}").read_text().split()[1])
    else:
        hosts.run("ip", "link", "set", f"port{host}", "nomaster")  # Its packets vanish, and nobody is told.
    said = job.communicate(timeout=60)[0]

    assert job.returncode != 0
    assert (f"rank {host} with PID" if what == "rank" else f"on node host{host}") in " ".join(said.split())
    assert what == "rank" or re.search(rf"no answer from ranks? [^;]*{host} on host{host}", said), said
    assert (hubble.folder / "later.npy").read_bytes() == before
    assert (hubble.folder / "again.npy").read_bytes() == before
    while "/hubble\n" in hosts.run("sh", "-c", "readlink /proc/[0-9]*/exe || true"):
        assert time.monotonic() < deadline, "a rank lives on"
        time.sleep(0.1)
