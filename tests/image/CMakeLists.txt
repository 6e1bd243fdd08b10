hubble_test(image LIBRARIES hubble_image hwy::hwy)
