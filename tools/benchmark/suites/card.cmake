if(HUBBLE_HAS_GL)
  target_sources(hubble-bench PRIVATE ${CMAKE_CURRENT_LIST_DIR}/opengl/card.cpp)
  target_link_libraries(hubble-bench PRIVATE hubble_window)
endif()
