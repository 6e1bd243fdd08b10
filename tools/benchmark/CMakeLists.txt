add_executable(hubble-bench)
hubble_add_sources(hubble-bench . suites)
target_include_directories(hubble-bench PRIVATE .)
target_link_libraries(hubble-bench PRIVATE hubble_render hwy::hwy nlohmann_json::nlohmann_json)
target_compile_definitions(hubble-bench PRIVATE HUBBLE_MPIEXEC="$<$<BOOL:${HUBBLE_HAS_MPI}>:${MPIEXEC_EXECUTABLE}>")

# The peers' scripts are built in, so that the program works wherever it is copied.
file(GLOB peers CONFIGURE_DEPENDS peers/*.py)
hubble_embed(hubble-bench peer_file ${peers})
list(TRANSFORM peers REPLACE ".*/(.*)" "\"\\1\"")
list(JOIN peers ", " peers)
file(CONFIGURE OUTPUT peer_names.hpp CONTENT "#pragma once\ninline constexpr const char* peer_names[] = {${peers}};\n")

# A suite that needs more libraries or sources names them in suites/NAME.cmake.
file(GLOB extras CONFIGURE_DEPENDS suites/*.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
