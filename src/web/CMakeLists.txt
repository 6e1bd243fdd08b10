add_library(hubble_web STATIC optional/no_server.cpp)
target_link_libraries(hubble_web PUBLIC hubble_core hubble_settings)
