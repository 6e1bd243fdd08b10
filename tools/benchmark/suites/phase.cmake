target_link_libraries(hubble-bench PRIVATE hubble_live)
