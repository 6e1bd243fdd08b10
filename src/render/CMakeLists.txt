hubble_library(render PUBLIC hubble_dataset hubble_levels hubble_plugin PRIVATE hwy::hwy)
hubble_add_sources(hubble_render absorption cpu detail)
# Kernels keep vectors in structs, which the sizeless vectors of SVE and RISC-V cannot be: those machines use NEON or
# plain floats.
target_compile_definitions(hubble_render PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Every header of modes/ but the two that end in -inl is a mode, and modes/all-inl.hpp includes them through this list.
file(GLOB modes CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src modes/*.hpp)
list(FILTER modes EXCLUDE REGEX "-inl[.]hpp$")
list(TRANSFORM modes REPLACE ".+" "#include \"\\0\"\n")
list(JOIN modes "" includes)
file(CONFIGURE OUTPUT generated/mode_files.inc CONTENT "${includes}")
target_include_directories(hubble_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(HUBBLE_HAS_CUDA)
  hubble_add_sources(hubble_render cuda)
  target_sources(hubble_render PRIVATE cuda/launch_points.cu cuda/launch_smooth.cu cuda/launch_canvas.cu
    cuda/launch_census.cu cuda/launch_depths.cu cuda/launch_sieve.cu cuda/veil.cu)
  target_link_libraries(hubble_render PRIVATE hubble_device)
else()
  hubble_add_sources(hubble_render no_cuda)
endif()
