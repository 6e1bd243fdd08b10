# The converters take signals too, and need nothing else of this folder.
add_library(hubble_stop_signal STATIC stop_signal.cpp)
target_link_libraries(hubble_stop_signal PUBLIC hubble_core)

add_library(hubble_program STATIC program.cpp)
target_link_libraries(hubble_program PUBLIC hubble_settings PRIVATE hubble_stop_signal hubble_app hubble_web)
