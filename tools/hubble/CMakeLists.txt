add_executable(hubble main.cpp)
target_link_libraries(hubble PRIVATE hubble_program hubble_window)
install(TARGETS hubble)
