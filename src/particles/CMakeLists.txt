hubble_library(particles PUBLIC hubble_core hubble_io hubble_parallel PRIVATE hwy::hwy)
hubble_add_sources(hubble_particles export neighbors samples)
