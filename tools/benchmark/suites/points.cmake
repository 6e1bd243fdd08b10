hubble_add_sources(hubble-bench suites/points)
