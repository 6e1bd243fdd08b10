hubble_test(parallel LIBRARIES hubble_parallel hwy::hwy RANKS 2 3 5 16)
