hubble_library(viewer PUBLIC hubble_render hubble_plugin hubble_analysis hubble_series hubble_output)
hubble_add_sources(hubble_viewer film launch live measure options)

list(JOIN HUBBLE_FEATURES_FOUND " " found)
list(JOIN HUBBLE_FEATURES_ABSENT " " absent)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS
  "HUBBLE_VERSION=\"${PROJECT_VERSION}\";HUBBLE_FEATURES_FOUND=\"${found}\";HUBBLE_FEATURES_ABSENT=\"${absent}\"")

# Nearly all of this library runs once a command or a frame, so compiling it quickly matters more than its speed.
target_compile_options(hubble_viewer PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(frame.cpp info.cpp spheres_picture.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
