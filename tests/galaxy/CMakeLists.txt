hubble_test(galaxy LIBRARIES hubble_particles)
