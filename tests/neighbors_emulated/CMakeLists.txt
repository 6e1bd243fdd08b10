# The tests of the searches for neighbours and for friends again, with a stand-in for the GPU, so that its logic is tested on any machine.
hubble_test(neighbors_emulated LIBRARIES hubble_card hubble_dataset hwy::hwy RANKS 3 5)
target_sources(test_neighbors_emulated PRIVATE ../neighbors/search.cpp ../friends/groups.cpp)
target_compile_options(test_neighbors_emulated PRIVATE -ffp-contract=off)
