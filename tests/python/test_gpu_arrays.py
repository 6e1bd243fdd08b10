"""CuPy's and PyTorch's arrays on a card, against the same numbers in NumPy's arrays on the CPU."""

import ctypes
import resource
from pathlib import Path

import numpy as np
import pytest

import hubble

COUNT = 300_001
BOX = {"center": (0.5, 0.5, 0.5), "width": 1, "size": (96, 96)}


def cupy():
    module = pytest.importorskip("cupy")
    if not module.is_available():
        pytest.skip("needs a GPU")
    return module


def torch():
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("needs a GPU")
    return module


@pytest.fixture(params=["cupy", "torch"])
def to_card(request):
    if request.param == "cupy":
        return cupy().asarray
    module = torch()
    return lambda array: module.from_numpy(array).cuda()


def particles(dtype=np.float32, count=COUNT):
    """A clump across a corner of the unit box, in a uniform background."""
    random = np.random.default_rng(1)
    position = random.random((count, 3))
    position[::2] = (0.97 + 0.05 * random.normal(size=position[::2].shape)) % 1
    arrays = {
        "position": position,
        "mass": 1 + random.random(count),
        "h": 0.004 + 0.03 * random.random(count) ** 2,
        "velocity": random.normal(size=(count, 3)) + 5,
        "density": np.exp(random.normal(size=count)),
        "temperature": 10 ** (3 + 3 * random.random(count)),
    }
    return {name: array.astype(dtype) for name, array in arrays.items()}


def pair(arrays, to_card, **keywords):
    on_card = {name: to_card(array) for name, array in arrays.items()}
    return hubble.from_arrays(**on_card, **keywords), hubble.from_arrays(**arrays, **keywords, backend="simd")


def assert_same_map(on_card, on_host, **options):
    """The limits are those of docs/values.md against the truth."""
    found, truth = on_card.map(**options).values, on_host.map(**options).values
    assert found.dtype == truth.dtype
    assert np.nansum(np.abs(truth), dtype=np.float64) > 0
    if options["mode"] in ("max", "nearest"):
        assert np.mean(np.isclose(found, truth, rtol=1e-6, atol=0, equal_nan=True)) >= 0.999, options
    else:
        assert np.mean(np.isnan(found) != np.isnan(truth)) <= 0.001, options
        limit = {"los": 0.001, "project": 0.01, "slice": 0.02}[options["mode"]]
        error = np.nansum(np.abs(found - truth), dtype=np.float64) / np.nansum(np.abs(truth), dtype=np.float64)
        assert error <= limit, options


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_maps_equal_those_of_the_cpu(to_card, dtype):
    arrays = particles(dtype)
    on_card, on_host = pair(arrays, to_card, period=1)
    for mode in ("max", "nearest", "los", "project", "slice"):
        for more in (
            {},
            {"quantity": "temperature"},
            {"quantity": "vlos", "weight": "density"},
            {"quantity": "speed"},
            {"where": "temperature<3e4"},
            {"center": (0.99, 0.01, 0.98), "width": 0.1},
            {"rotate": "y,25"},
        ):
            assert_same_map(on_card, on_host, **BOX | more, mode=mode)
    total = on_card.map(**BOX, mode="project").values.mean(dtype=np.float64)
    assert total == pytest.approx(arrays["mass"].sum(dtype=np.float64), rel=1e-4)
    assert (on_card.center, on_card.width) == (on_host.center, on_host.width)


@pytest.mark.parametrize("count", [1, 2, 1023, 1025, 5000])
def test_few_particles(to_card, count):
    assert_same_map(*pair(particles(count=count), to_card, period=1), **BOX, mode="project", quantity="temperature")


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "int16", "int32", "int64", "float16", "float64"])
def test_any_type_and_stride(to_card, dtype):
    arrays = particles()
    table = (np.arange(6 * COUNT).reshape(-1, 3) % 101).astype(dtype)
    on_card = hubble.from_arrays(to_card(arrays["position"].T.copy()).T, to_card(table)[::2, 1])
    on_host = hubble.from_arrays(arrays["position"], table[::2, 1], backend="simd")
    assert_same_map(on_card, on_host, **BOX, mode="los")
    assert np.array_equal(on_card["mass"], on_host["mass"])


def test_reversed_arrays_and_bfloat16():
    arrays = particles()
    mass = torch().from_numpy(arrays["mass"]).cuda().bfloat16().requires_grad_()
    on_card = hubble.from_arrays(cupy().asarray(arrays["position"])[::-1], mass)
    on_host = hubble.from_arrays(arrays["position"][::-1], mass.detach().float().cpu().numpy(), backend="simd")
    assert_same_map(on_card, on_host, **BOX, mode="los")


def test_columns_may_be_on_the_host_or_absent(to_card):
    arrays = particles()
    on_card = hubble.from_arrays(to_card(arrays["position"]), h=0.01, temperature=arrays["temperature"])
    on_host = hubble.from_arrays(arrays["position"], h=0.01, temperature=arrays["temperature"], backend="simd")
    assert_same_map(on_card, on_host, **BOX, mode="project")
    assert_same_map(on_card, on_host, **BOX, mode="project", quantity="temperature")


def test_doubles_keep_their_range_and_their_digits(to_card):
    arrays = particles(np.float64)
    arrays["mass"] *= 1e43
    arrays["temperature"] *= 1e-60
    arrays["density"] = 1 + 1e-12 * np.arange(COUNT)
    arrays["position"] = 1000 + 1e-5 * arrays["position"]
    on_card, on_host = pair(arrays, to_card)
    view = {"center": (1000.000005,) * 3, "width": 1.1e-5, "size": (64, 64), "mode": "los"}
    for more in ({}, {"quantity": "temperature"}, {"where": "density<1.0000001"}):
        assert_same_map(on_card, on_host, **view, **more)


@pytest.mark.parametrize("spoilt", ["position", "mass", "temperature"])
def test_what_is_not_finite_is_left_out(to_card, spoilt):
    arrays = particles()
    arrays[spoilt][[5, 77]] = np.inf
    with pytest.warns(hubble.HubbleWarning, match="left out 2 particles") as caught:
        assert_same_map(*pair(arrays, to_card), **BOX, mode="los", quantity="temperature")
    assert len(caught) == 2


def test_the_card_finds_the_neighbours_that_the_cpu_finds(to_card):
    arrays = particles(count=60_000)
    for period in (None, 1):
        found = hubble.smooth(to_card(arrays["position"]), to_card(arrays["mass"]), period=period)
        truth = hubble.smooth(arrays["position"], arrays["mass"], period=period, backend="simd")
        assert np.array_equal(found[0], truth[0])
        assert np.allclose(found[1], truth[1], rtol=1e-6, atol=0)


@pytest.mark.parametrize("backend", ["auto", "simd"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_positions_on_the_card_give_the_groups_that_the_cpu_finds(to_card, dtype, backend):
    position = particles(count=60_000)["position"].astype(dtype)
    for period in (None, 1):
        found = hubble.fof(to_card(position), 0.01, period=period, backend=backend)
        truth = hubble.fof(position, 0.01, period=period, backend="simd")
        assert 1 < found.max() + 1 == truth.max() + 1 == len(set(zip(found, truth, strict=True))) < len(truth)
    position[7, 1] = np.nan
    with pytest.raises(ValueError, match="not finite"):
        hubble.fof(to_card(position), 0.01, backend=backend)


def test_work_of_the_cpu_reads_what_it_needs(to_card):
    arrays = particles(count=60_000)
    on_card, on_host = pair({name: arrays[name] for name in ("position", "mass", "velocity")}, to_card, period=1)
    assert_same_map(on_card, on_host, **BOX, mode="project")
    assert_same_map(on_card.view(backend="simd"), on_host, **BOX, mode="los")
    assert np.array_equal(on_card["velocity"], arrays["velocity"])
    sphere = (0.97, 0.97, 0.97, 0.1)
    assert on_card.measure(sphere)["mass"] == pytest.approx(on_host.measure(sphere)["mass"], rel=1e-12)
    assert on_card.view(center="shrink").center == pytest.approx(on_host.view(center="shrink").center, abs=1e-9)


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def test_the_particles_stay_on_the_card_and_unchanged():
    xp, count = cupy(), 50_000_000
    arrays = {"position": xp.random.random((count, 3))} | {
        name: scale * xp.random.random(count) for name, scale in {"mass": 1, "h": 0.01, "temperature": 1e6}.items()
    }
    kept = {name: array.copy() for name, array in arrays.items()}

    def draw(some):
        snapshot = hubble.from_arrays(**some, period=1, size=(128, 128))
        for mode in ("los", "project", "slice", "max"):
            snapshot.map(mode=mode, quantity="temperature", weight="h", where="temperature<5e5")
        return snapshot

    draw({name: array[:1_000_000] for name, array in arrays.items()})  # CUDA takes host memory as it loads kernels.
    before = resident_bytes()
    snapshot = draw(arrays)
    assert resident_bytes() - before < 2 * count  # Half of one column of floats.
    assert snapshot.map(mode="los").values.mean(dtype=np.float64) == pytest.approx(float(kept["mass"].sum()), rel=1e-5)
    assert all(bool((arrays[name] == kept[name]).all()) for name in arrays)


def test_it_waits_for_the_stream_that_fills_the_arrays():
    module = torch()
    position = module.rand((COUNT, 3), device="cuda")
    mass = module.zeros(COUNT, device="cuda").fill_(0)
    hubble.from_arrays(position, mass + 1).map(**BOX, mode="los")
    module.cuda._sleep(1)  # Loading a kernel may wait for all streams, which would hide the fault.
    module.cuda.synchronize()
    with module.cuda.stream(module.cuda.Stream()):
        module.cuda._sleep(2_000_000_000)
        snapshot = hubble.from_arrays(position, mass.fill_(2))
    assert snapshot.map(**BOX, mode="los").values.mean(dtype=np.float64) == pytest.approx(2 * COUNT, rel=1e-5)


class Pretender:
    """Memory of the host that DLPack calls a card's."""

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, stream):
        assert stream == 1
        capsule = np.zeros((4, 3)).__dlpack__()
        pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.c_int32.from_address(tensor + ctypes.sizeof(ctypes.c_void_p)).value = 2
        return capsule


def test_arrays_that_no_card_holds_are_refused():
    with pytest.raises((hubble.Error, ValueError), match="GPU"):
        hubble.from_arrays(Pretender())
