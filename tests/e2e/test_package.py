"""The Python package, installed as a user gets it: into an environment outside the checkout that has only NumPy."""

import importlib.util
import json
import os
import re
import signal
import subprocess
import sys
import time
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
import snapshot_writers
from astropy.io import fits
from conftest import BIN, ROOT, Hubble
from serving import Client, served

pytestmark = pytest.mark.skipif(
    not (importlib.util.find_spec("auditwheel") and (BIN.parent / "python/hubble").exists()),
    reason="needs the Python module, and the packages of scripts/wheel-requirements.txt",
)

# The C and C++ runtimes, zlib and Expat, which every manylinux tag allows, and the GPU's driver where there is one.
FROM_THE_MACHINE = r"ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z|expat|cuda|nvidia-[\w-]+)\.so"
VIEW = ["--mode", "project", "--size", "64x48"]


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    def __init__(self, folder, requirement):
        venv.create(folder, symlinks=True)
        self.python = folder / "bin/python"
        run(sys.executable, "-m", "pip", "--python", self.python, "install", "--no-deps", requirement)
        (self.packages,) = folder.glob("lib/python*/site-packages")
        for part in Path(np.__file__).parents[1].glob("numpy*"):
            (self.packages / part.name).symlink_to(part)


class InstalledHubble(Hubble):
    """Runs the package's command in place of the built program, and its Python."""

    def __init__(self, folder, installation):
        super().__init__(folder)
        self.installation = installation
        self.environment.pop("PYTHONPATH", None)

    def command(self, *arguments, ranks=1, program="hubble"):
        return super().command(*arguments, ranks=ranks, program=self.installation.python.with_name(program))

    def python(self, code, *arguments):
        return self("-c", code, *arguments, program="python").stdout


@pytest.fixture(scope="session")
def wheel():
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    run(ROOT / "scripts/wheel", env=os.environ | {"HUBBLE_INSTALL": "no", "PATH": path})
    (only,) = (BIN.parent / "dist").iterdir()
    return only


@pytest.fixture(scope="session")
def from_wheel(wheel, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("wheel"), wheel)


@pytest.fixture(scope="session")
def from_git(tmp_path_factory):
    if not os.environ.get("HUBBLE_TEST_SLOW"):
        pytest.skip("an install from git compiles everything again, and so needs HUBBLE_TEST_SLOW=1")
    return Installation(tmp_path_factory.mktemp("git"), f"git+{ROOT.as_uri()}")


@pytest.fixture(params=["from_wheel", "from_git"])
def installed(request, tmp_path):
    return InstalledHubble(tmp_path, request.getfixturevalue(request.param))


@pytest.fixture
def portable(from_wheel, tmp_path):
    return InstalledHubble(tmp_path, from_wheel)


@pytest.fixture
def snapshot(hubble):
    snapshot_writers.need_hdf5(hubble)
    path = hubble.folder / "snapshot.hdf5"
    snapshot_writers.hdf5(path, snapshot_writers.particles())
    return path


def assert_same(values, expected):
    """The same code drew both, so they differ only by the order in which threads add."""
    assert expected.max() > 0
    np.testing.assert_allclose(values, expected, rtol=1e-5, atol=1e-6 * expected.max())


def features(program):
    return set(re.search("built with:(.*)", program("--version").stdout)[1].split())


def test_the_wheel_has_types_and_licences_and_requires_numpy_alone(wheel):
    assert re.fullmatch(r"hubble_viz-[\d.]+-cp\w+-cp\w+-manylinux_.+\.whl", wheel.name)
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        (metadata,) = (archive.read(name).decode() for name in names if name.endswith("/METADATA"))
        licences = "".join(archive.read(name).decode(errors="replace") for name in names if "/licenses/" in name)
    assert re.findall(r"^Requires-Dist: (\w+)[^;\n]*$", metadata, re.M) == ["numpy"]
    assert {"hubble/py.typed", "hubble/_core.pyi"} <= set(names)
    assert len([name for name in names if name.startswith("hubble/") and name.endswith(".so")]) == 1
    assert "Bitstream" in licences and "Wenzel Jakob" in licences, "the font's and nanobind's"
    if Path("/etc/debian_version").exists():
        assert "FreeType Project" in licences and "GNU LESSER GENERAL PUBLIC LICENSE" in licences


def test_the_package_and_the_program_have_one_version(installed, hubble):
    code = "import hubble, importlib.metadata as m; print(hubble.__version__, m.version('hubble-viz'))"
    version = hubble("--version").stdout.split()[1]
    assert installed.python(code).split() == [version, version]
    assert installed("--version").stdout.split()[1] == version


def test_the_wheel_has_all_of_the_build_but_mpi_and_the_window(portable, hubble):
    assert features(portable) == features(hubble) - {"MPI", "GL", "IMGUI"}
    portable.environment |= {"OMPI_COMM_WORLD_SIZE": "2", "OMPI_COMM_WORLD_RANK": "0"}
    assert "has no MPI" in portable("--info", status=1).stderr


def test_an_install_from_git_runs_on_ranks(from_git, hubble, snapshot):
    installed = InstalledHubble(hubble.folder, from_git)
    assert features(installed) == features(hubble) - {"GL", "IMGUI"}
    assert_same(installed.map(snapshot, *VIEW, "--width", 2, ranks=3), hubble.map(snapshot, *VIEW, "--width", 2))


def test_the_command_writes_what_the_program_does(installed, hubble, snapshot):
    expected = hubble.map(snapshot, *VIEW)
    installed(snapshot, *VIEW, "-o", "a.fits", "-o", "a.pdf", "-o", "a.png")
    assert_same(fits.getdata(hubble.folder / "a.fits"), expected)
    assert (hubble.folder / "a.pdf").read_bytes().startswith(b"%PDF")
    assert "missing.hdf5" in installed("missing.hdf5", status=1).stderr

    odd = snapshot.rename(hubble.folder / os.fsdecode(b"not utf-8 \xff.hdf5"))
    assert_same(installed.map(odd, *VIEW), expected)


@pytest.mark.parametrize("name", ["hdf5/swift_glass/glassCube_16.hdf5", "tipsy/run99/run99.std"])
def test_the_module_draws_a_real_snapshot(installed, hubble, real_data, name):
    code = """if True:
        import sys, hubble, numpy
        numpy.save("module.npy", hubble.open(sys.argv[1]).map(mode="project", size=(64, 48)).values)"""
    installed.python(code, real_data / name)
    assert_same(np.load(hubble.folder / "module.npy"), hubble.map(real_data / name, *VIEW))


def test_the_command_serves_the_page_until_ctrl_c(installed, snapshot):
    with served(installed, snapshot) as server:
        assert b"<canvas" in server.client.fetch("/")
        assert server.client.fetch("/api/picture.png").startswith(b"\x89PNG")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(20) == 0


def test_ctrl_c_interrupts_a_film_in_good_order(installed):
    film = ["--particles", "1e4", "--size", "32x32", "--turntable", 100_000, "-o", "frame%06d.png"]
    with installed.start(*film, stderr=subprocess.PIPE) as process:
        while not any(installed.folder.glob("frame*.png")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=20)[1]
    assert "--resume" in said and "Traceback" not in said
    assert process.returncode == 1


def test_a_bare_command_opens_a_browser_or_else_writes_a_picture(installed, snapshot):
    assert "--serve" in installed(snapshot).stderr
    assert (installed.folder / "snapshot.hdf5.png").exists()

    browser = installed.folder / "browser"
    browser.write_text('#!/bin/sh\necho "browser $1"\n')
    browser.chmod(0o755)
    installed.environment |= {"WAYLAND_DISPLAY": "none", "BROWSER": str(browser)}
    with installed.start(snapshot, stdout=subprocess.PIPE) as process:
        try:
            url = process.stdout.readline().strip()
            assert process.stdout.readline().split() == ["browser", url]
            assert Client(url).fetch("/api/picture.png").startswith(b"\x89PNG")
        finally:
            process.terminate()


def test_the_wheel_loads_only_the_runtimes_from_outside_itself(portable, snapshot):
    report = "print(json.dumps([list(sys.modules), open('/proc/self/maps').read()]))"
    work = "m = hubble.open(sys.argv[1]).view(size=(64, 48)); [m.save(f'a.{kind}') for kind in ('fits', 'pdf', 'png')]"
    modules, in_module = json.loads(portable.python(f"import hubble.__main__, json, sys; {work}; {report}", snapshot))
    with served(portable, snapshot) as server:
        server.client.fetch("/api/picture.png")
        in_server = Path(f"/proc/{server.process.pid}/maps").read_text()

    # What Python's own modules and NumPy load is their affair.
    others = [name for name in modules if not name.startswith(("hubble", "__main__", "cython_", "_cython_"))]
    in_others = json.loads(portable.python(f"import json, sys, {', '.join(others)}; {report}"))[1]

    def libraries(maps):
        return set(map(Path, re.findall(r" (/.*\.so[.\d]*)$", maps, re.M)))

    for maps in (in_module, in_server):
        added = libraries(maps) - libraries(in_others)
        own = {path for path in added if path.is_relative_to(portable.installation.packages)}
        assert any(path.name.startswith("libhdf5") for path in own)
        assert [path for path in added - own if not re.match(FROM_THE_MACHINE, path.name)] == []


# Each uses a library of which the wheel has another copy: HDF5, FreeType and OpenMP.
NEIGHBOURS = {
    "h5py": "import h5py; held = h5py.File(sys.argv[1]); assert held['PartType0/Coordinates'][:].shape == (300, 3)",
    "matplotlib": "from matplotlib.figure import Figure; f = Figure(); f.suptitle('Title'); f.savefig('theirs.png')",
    "torch": "import torch; assert torch.ones(1 << 22).cos().gt(0).sum() == 1 << 22",
}


@pytest.mark.parametrize("neighbour", NEIGHBOURS)
@pytest.mark.parametrize("is_first", [True, False])
def test_the_wheel_shares_a_process(from_wheel, hubble, snapshot, neighbour, is_first):
    if not importlib.util.find_spec(neighbour):
        pytest.skip(f"needs {neighbour}")
    ours = (
        "import hubble; view = hubble.open(sys.argv[1], mode='project', size=(64, 48), threads=2);"
        "view.save('ours.npy'); view.save('ours.pdf'); print(hubble.__file__)"
    )
    turns = [NEIGHBOURS[neighbour], ours] if is_first else [ours, NEIGHBOURS[neighbour]]
    environment = hubble.environment | {"PYTHONPATH": f"{from_wheel.packages}:{os.environ.get('PYTHONPATH', '')}"}
    said = run(
        sys.executable, "-c", "\n".join(["import sys", *turns * 2]), snapshot, env=environment, cwd=hubble.folder
    )
    assert said.startswith(str(from_wheel.packages))
    assert_same(np.load(hubble.folder / "ours.npy"), hubble.map(snapshot, *VIEW))


def test_pip_says_which_libraries_to_install(tmp_path):
    hidden = [f"-Ccmake.define.CMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "glm", "CLI11")]
    options = ["--no-deps", "--no-build-isolation", f"-Cbuild-dir={tmp_path}/build", *hidden]
    command = [sys.executable, "-m", "pip", "wheel", *options, ROOT]
    done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode != 0
    assert "apt-get install libhwy-dev libglm-dev\n" in done.stdout, "and not CLI11, which only the programs need"
    assert "conda-forge libhwy glm\n" in done.stdout
