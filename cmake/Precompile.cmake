# Parses cmake/precompiled.hpp once for all the libraries, programs and tests, which halves the time of a full build.

# A compiler cache does better without it, and Clang insists on equal flags in every source.
if(CMAKE_CXX_COMPILER_LAUNCHER OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
  return()
endif()

if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # Inlining then differs, and GCC 12's false alarm about std::string comes under a second name.
  target_compile_options(hubble_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-stringop-overflow>)
endif()

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(hubble_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(hubble_precompiled PRIVATE hubble_settings fmt::fmt glm::glm OpenMP::OpenMP_CXX)
target_precompile_headers(hubble_precompiled PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp>")

# GCC carries a precompiled header's options into the `#pragma GCC target` that Highway compiles SIMD code under.
function(hubble_spare_simd_sources target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    if(EXISTS ${source})
      file(STRINGS ${source} simd REGEX "HWY_TARGET_INCLUDE|immintrin" LIMIT_COUNT 1)
      if(simd)
        set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
      endif()
    endif()
  endforeach()
endfunction()

function(hubble_precompile_in folder)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    hubble_precompile_in(${subfolder})
    get_directory_property(targets DIRECTORY ${subfolder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY|EXECUTABLE" AND NOT target MATCHES "^nanobind")
        target_precompile_headers(${target} REUSE_FROM hubble_precompiled)
        # A source whose own flags do not suit the result reads the header as text.
        set_property(TARGET ${target} PROPERTY PCH_WARN_INVALID OFF)
        hubble_spare_simd_sources(${target})
      endif()
    endforeach()
  endforeach()
endfunction()
hubble_precompile_in(${PROJECT_SOURCE_DIR})
