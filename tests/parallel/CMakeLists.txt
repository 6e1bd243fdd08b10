hubble_test(parallel LIBRARIES hubble_parallel RANKS 2 3 5 7 16)
