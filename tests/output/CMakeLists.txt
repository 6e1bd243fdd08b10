hubble_test(output LIBRARIES hubble_output PNG::PNG)
