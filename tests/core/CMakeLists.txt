hubble_test(core LIBRARIES hubble_core)
