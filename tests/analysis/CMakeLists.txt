hubble_test(analysis LIBRARIES hubble_analysis RANKS 3)
