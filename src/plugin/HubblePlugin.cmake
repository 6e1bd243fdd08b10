# hubble_add_plugin(NAME SOURCES...) makes NAME.so, for `hubble --plugin ./NAME.so`.
function(hubble_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE Hubble::plugin)
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ".so"
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>) # With no build type, CMake would not optimise.
endfunction()
