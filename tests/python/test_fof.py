"""hubble.fof, against SciPy's pairs and connected components."""

import astropy.units as u
import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

import hubble

POSITION = np.random.default_rng(1).random((20_000, 3))


def by_scipy(position, link, period=None):
    pairs = cKDTree(position, boxsize=period).query_pairs(link, output_type="ndarray")
    return connected_components(coo_array((np.ones(len(pairs)), pairs.T), shape=(len(position),) * 2))[1]


def assert_same_groups(labels, truth):
    assert labels.dtype == np.int64
    assert set(labels) == set(truth)
    assert len(set(zip(labels, truth, strict=True))) == len(set(truth))


@pytest.mark.parametrize("period", [None, 1, (1, 0, 1.01)])
@pytest.mark.parametrize("dtype", ["f8", "f4", ">f8"])
def test_the_groups_are_those_of_scipy(period, dtype):
    position = np.asfortranarray(POSITION, dtype)
    assert_same_groups(hubble.fof(position, 0.03, period=period), by_scipy(position, 0.03, period))


def test_small_groups_can_be_left_without_a_label():
    truth = by_scipy(POSITION, 0.03)
    is_large = np.bincount(truth)[truth] >= 20
    labels = hubble.fof(POSITION, 0.03, least_members=20, threads=1)
    assert np.array_equal(labels >= 0, is_large)
    assert_same_groups(labels[is_large], np.unique(truth[is_large], return_inverse=True)[1])


def test_lengths_may_have_units():
    assert_same_groups(hubble.fof(POSITION * u.Mpc, 30 * u.kpc, period="1000kpc"), by_scipy(POSITION, 0.03, 1))


def test_whole_numbers_lists_and_nothing_at_all_are_positions():
    assert_same_groups(hubble.fof([[0, 0, 0], [9, 9, 9], [3, 4, 0]], 5), [0, 1, 0])
    assert hubble.fof(np.zeros((0, 3)), 1).shape == (0,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"position": np.zeros((5, 2))}, "shape"),
        ({"position": [[0, 0, np.inf]]}, "not finite"),
        ({"link": -1}, "linking length"),
        ({"link": "1kpc"}, "the arrays have none"),
        ({"period": -1}, "period"),
        ({"least_members": 0}, "least_members"),
        ({"backend": "gpu"}, "no back end"),
        ({"threads": 0}, "threads"),
    ],
)
def test_a_wrong_call_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        hubble.fof(**{"position": POSITION[:5], "link": 0.1} | arguments)
