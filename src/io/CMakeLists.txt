hubble_library(io PUBLIC hubble_core hubble_levels PRIVATE ZLIB::ZLIB pugixml::pugixml)
hubble_add_sources(hubble_io atlas gadget halos phantom text tipsy)

if(HUBBLE_HAS_HDF5)
  hubble_add_sources(hubble_io hdf5)
  target_link_libraries(hubble_io PRIVATE HDF5::HDF5)
else()
  hubble_add_sources(hubble_io no_hdf5)
endif()
