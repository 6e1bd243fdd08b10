hubble_test(ga LIBRARIES hubble_bulk hubble_conformal hwy::hwy)
