"""One clear message, the right exit status, no rank left waiting and no file damaged."""

import numpy as np
import pytest
from planted import cloud, write_dark


@pytest.fixture
def pot(tmp_path):
    (tmp_path / "old.png").write_text("mine")
    return write_dark(tmp_path / "cloud.pot", *cloud(1000)[:2])


def the_error(hubble, *arguments, **options):
    done = hubble(*arguments, "-o", "old.png", **options)
    errors = [line for line in done.stderr.splitlines() if line.startswith("hubble: error: ")]
    assert len(errors) == 1 and done.stdout == "", done.stderr
    assert (hubble.folder / "old.png").read_text() == "mine"
    return errors[0]


WRONG_CALLS = {
    "--widht 2": "did you mean '--width'",
    "-width 2": "did you mean '--width'",
    "--width": "needs a value",
    "--width 0": "above 0",
    "--width nan": "--width",
    "--width 3furlongs": "kpc",
    "--mode sum": "max, los",
    "--size 16385x10": "16384",
    "--size 0x5": "no pixels",
    "--size 5x": "1920x1080",
    "--quat 0,0,0,0": "no rotation",
    "--center 1,2": "X,Y,Z",
    "--rotate w,10": "x, y, z",
    "--range 5,1": "--range",
    "--range -1,1 --scale log": "log",
    "--family quarks": "not a family",
    "--quantity densty": "'density'",
    "--where mass": "not a cut",
    "--colormap infreno": "inferno",
    "--threads 0": "whole number",
    "--benchmark 1.5": "whole number",
    "--sample galaxy": "one or the other",
    "--frames 5:5": "no frame",
    "--at 1": "numbered from 0 to 0",
    "--panels sideways": "neither a view",
    "--panels x,y --size 9000x10": "16384",
    "--json": "--info",
    "-o a.gif": ".png",
}


@pytest.mark.parametrize("flags", WRONG_CALLS)
def test_a_wrong_call_ends_with_status_2(hubble, pot, flags):
    assert WRONG_CALLS[flags] in the_error(hubble, pot, *flags.split(), status=2)


@pytest.mark.parametrize("flag", ["--config", "--script", "--spheres", "--view-from", "--record", "-o", "--write"])
def test_a_path_that_cannot_be_used_is_named_before_anything_is_written(hubble, pot, flag):
    assert "nowhere/a.png" in the_error(hubble, pot, flag, "nowhere/a.png", status=1)


@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "foreign"])
def test_a_bad_snapshot_ends_with_status_1(hubble, pot, damage):
    contents = {"empty": b"", "cut short": pot.read_bytes()[:-5], "foreign": np.random.default_rng(1).bytes(5000)}
    if damage in contents:
        (hubble.folder / "bad.pot").write_bytes(contents[damage])
    assert "bad.pot" in the_error(hubble, "bad.pot", status=1)


@pytest.mark.parametrize(("flags", "status"), [("--mode sum", 2), ("missing", 1), ("cloud.pot --center id:5000", 2)])
def test_ranks_fail_together_with_one_message(hubble, pot, flags, status):
    the_error(hubble, *flags.split(), status=status, ranks=3)


def test_a_load_that_cannot_fit_is_refused_with_what_it_needs(hubble, pot):
    assert "TB" in the_error(hubble, "--sample", "box", "--particles", "1e12", "--benchmark", 1, status=1)


def test_a_record_never_replaces_a_snapshot(hubble, pot):
    before = pot.read_bytes()
    assert "is a snapshot" in the_error(hubble, pot, "--record", pot, status=2)
    assert pot.read_bytes() == before


@pytest.mark.parametrize("flags", [[], ["--benchmark", 1]], ids=["streamed", "loaded"])
def test_particles_that_are_not_finite_are_counted_once_and_left_out(hubble, tmp_path, flags):
    position = np.zeros((300_000, 3))
    position[::1000, 1] = np.nan
    flags = [write_dark(tmp_path / "nan.pot", position), *flags, "--mode", "los", "--size", "1x1", "--width", 1]
    warnings = [line for line in hubble(*flags, "-o", "a.npy").stderr.splitlines() if "warning" in line]
    assert len(warnings) == 1 and "300 " in warnings[0]
    assert np.load(tmp_path / "a.npy").item() == 299_700
