hubble_test(neighbors LIBRARIES hubble_particles hwy::hwy RANKS 3 4)
