# The library's code, which goes into the shared library and into the Python module.
add_library(hubble_api OBJECT)
hubble_add_sources(hubble_api .)
target_link_libraries(hubble_api PUBLIC hubble_commands)
hubble_compile_quickly(hubble_api)
target_include_directories(hubble_api PUBLIC include)

# The library that is installed: find_package(Hubble), then link Hubble::hubble. It is shared, so that a program which
# uses it needs nothing of the libraries that Hubble is built on.
add_library(hubble_shared SHARED)
add_library(Hubble::hubble ALIAS hubble_shared)
target_link_libraries(hubble_shared PRIVATE hubble_api)
target_compile_features(hubble_shared PUBLIC cxx_std_20)
set(headers ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src/core/include)
target_include_directories(hubble_shared PUBLIC
  "$<BUILD_INTERFACE:${headers}>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(hubble_shared PROPERTIES OUTPUT_NAME hubble EXPORT_NAME hubble
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

install(TARGETS hubble_shared EXPORT HubbleLibraryTargets)
install(EXPORT HubbleLibraryTargets NAMESPACE Hubble:: DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/Hubble)
list(TRANSFORM headers APPEND /hubble)
install(DIRECTORY ${headers} TYPE INCLUDE)
