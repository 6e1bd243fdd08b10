# The tests of the searches for neighbours and for friends again, with a stand-in for the GPU, so that its logic is tested on any machine.
hubble_test(neighbors_emulated LIBRARIES hubble_card hubble_dataset hwy::hwy RANKS 3)
target_sources(test_neighbors_emulated PRIVATE ../neighbors/search.cpp ../friends/groups.cpp)
target_compile_options(test_neighbors_emulated PRIVATE -ffp-contract=off)
if(HUBBLE_HAS_MPI)
  add_test(NAME friends_emulated_5_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 5
    $<TARGET_FILE:test_neighbors_emulated> --test-suite=ranks --source-file=*friends/groups.cpp)
  set_tests_properties(friends_emulated_5_ranks PROPERTIES TIMEOUT 600 ENVIRONMENT "${HUBBLE_MPI_TEST_ENVIRONMENT}")
endif()
