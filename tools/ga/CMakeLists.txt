add_executable(hubble-ga)
hubble_add_sources(hubble-ga .)
target_link_libraries(hubble-ga PRIVATE hubble_bulk hubble_output CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # It only reads the command line.
target_compile_definitions(hubble-ga PRIVATE HUBBLE_VERSION="${PROJECT_VERSION}")
install(TARGETS hubble-ga)
