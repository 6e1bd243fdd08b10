if(HUBBLE_HAS_CUDA)
  target_sources(hubble-bench PRIVATE suites/gpu/frames.cpp suites/gpu/bare_read.cu suites/gpu/neighbors.cpp
    suites/gpu/friends.cpp suites/gpu/atlas_frames.cpp)
  target_link_libraries(hubble-bench PRIVATE hubble_device)
endif()
