hubble_test(friends LIBRARIES hubble_dataset hwy::hwy RANKS 3 5)
target_compile_options(test_friends PRIVATE -ffp-contract=off)  # Brute force must round as the definition does.
