# test_fuzz runs damaged inputs in any build, with those in findings/: extreme ones written by hand, and whatever the
# fuzzer finds. With Clang, HUBBLE_FUZZ adds the libFuzzer program; `run` builds it and runs it on each target.
option(HUBBLE_FUZZ "Build the libFuzzer targets" OFF)

hubble_test(fuzz LIBRARIES hubble_app)
target_compile_definitions(test_fuzz PRIVATE HUBBLE_FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")

if(HUBBLE_FUZZ)
  add_executable(fuzz driver/main.cpp commands.cpp expressions.cpp targets.cpp)
  target_include_directories(fuzz PRIVATE .)
  target_link_libraries(fuzz PRIVATE hubble_app)
  # No target draws, and Clang takes minutes to instrument the kernels for every instruction set.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/render/cpu/simd.cpp TARGET_DIRECTORY hubble_render
               APPEND PROPERTY COMPILE_OPTIONS -O0 -fno-sanitize=all)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
