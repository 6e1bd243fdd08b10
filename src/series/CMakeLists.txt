hubble_library(series PUBLIC hubble_particles)
