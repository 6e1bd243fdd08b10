add_executable(hubble main.cpp)
target_link_libraries(hubble PRIVATE hubble_viewer hubble_window hubble_web)
install(TARGETS hubble)
