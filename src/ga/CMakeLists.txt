# The algebra and the generator.
hubble_library(algebra PUBLIC hubble_core)

add_executable(hubble_generate generate/lanes.cpp generate/main.cpp)
target_link_libraries(hubble_generate PRIVATE hubble_algebra)
set_target_properties(hubble_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/conformal_kernels.hpp ${generated}/unrolled_lanes.inc ${generated}/unrolled_cuda.inc
  COMMAND hubble_generate ${generated} DEPENDS hubble_generate VERBATIM)
add_custom_target(hubble_generated_kernels DEPENDS ${generated}/conformal_kernels.hpp)

# Makes hubble_FOLDER from a subfolder whose sources include generated kernels.
function(hubble_kernel_library folder)
  add_library(hubble_${folder} STATIC)
  hubble_add_sources(hubble_${folder} ${folder})
  add_dependencies(hubble_${folder} hubble_generated_kernels)
  target_include_directories(hubble_${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(hubble_${folder} PUBLIC hubble_algebra)
endfunction()

hubble_kernel_library(conformal)
target_link_libraries(hubble_conformal PRIVATE hubble_expression)

hubble_kernel_library(bulk)
hubble_add_sources(hubble_bulk bulk/cpu)
target_link_libraries(hubble_bulk PRIVATE hwy::hwy)
if(HUBBLE_HAS_CUDA)
  target_sources(hubble_bulk PRIVATE bulk/cuda/backend.cu bulk/cuda/card.cpp)
  target_link_libraries(hubble_bulk PRIVATE hubble_device)
else()
  target_sources(hubble_bulk PRIVATE bulk/cuda/absent.cpp)
endif()
