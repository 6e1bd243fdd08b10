if(TARGET HDF5::HDF5)
  hubble_test(paging LIBRARIES hubble_live hubble_atlas RANKS 3)
endif()
