hubble_library(window PUBLIC hubble_viewer)
target_sources(hubble_window PRIVATE absent/window.cpp)
