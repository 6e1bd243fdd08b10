hubble_test(levels LIBRARIES hubble_render RANKS 3)
