hubble_test(particles LIBRARIES hubble_particles RANKS 3)
