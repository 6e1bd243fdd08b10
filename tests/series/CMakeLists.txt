hubble_test(series LIBRARIES hubble_series RANKS 3)
