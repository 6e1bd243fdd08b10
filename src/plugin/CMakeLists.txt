hubble_library(plugin PUBLIC hubble_core PRIVATE hubble_conformal hwy::hwy ${CMAKE_DL_LIBS})
hubble_add_sources(hubble_plugin built_in)
target_link_libraries(hubble_plugin PUBLIC hubble_plugin_interface)
if(HUBBLE_HAS_CUDA)
  target_sources(hubble_plugin PRIVATE cuda/passes.cu)
else()
  target_sources(hubble_plugin PRIVATE cuda/absent.cpp)
endif()

# The package that plugins outside the tree build against: find_package(Hubble), then hubble_add_plugin().
add_library(hubble_plugin_interface INTERFACE)
add_library(Hubble::plugin ALIAS hubble_plugin_interface)
set_target_properties(hubble_plugin_interface PROPERTIES EXPORT_NAME plugin)
target_include_directories(hubble_plugin_interface INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(HubbleConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
set(package ${CMAKE_INSTALL_DATADIR}/cmake/Hubble)
install(TARGETS hubble_plugin_interface EXPORT HubbleTargets)
install(EXPORT HubbleTargets NAMESPACE Hubble:: DESTINATION ${package} COMPONENT plugin)
install(FILES HubbleConfig.cmake HubblePlugin.cmake ${CMAKE_CURRENT_BINARY_DIR}/HubbleConfigVersion.cmake
  DESTINATION ${package} COMPONENT plugin)
install(DIRECTORY include/hubble TYPE INCLUDE COMPONENT plugin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/hubble COMPONENT plugin)
