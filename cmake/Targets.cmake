# Helpers that give every library, program and test the same settings.

add_library(hubble_settings INTERFACE)
target_include_directories(hubble_settings INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(hubble_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-psabi;-fno-math-errno>"
  # The same objects go into the programs and into the shared library, which offers only what is marked HUBBLE_API.
  "$<$<COMPILE_LANGUAGE:CXX>:-fPIC;-fvisibility=hidden>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fPIC,-fvisibility=hidden>"
  # GCC misfires on std::string's inlined copies (its bug 105329), and more so with a precompiled header.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${HUBBLE_WERROR}>>:-Werror>"
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr;--threads=1>")
set(CMAKE_CUDA_STANDARD_REQUIRED OFF)
set(CMAKE_CUDA_STANDARD 20)

# Adds each folder of PARENT that has a CMakeLists.txt.
function(hubble_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Adds the .cpp files of the given subfolders to a target.
function(hubble_add_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Compiles the sources of each of the target's folders as one unit, which takes a third of the time. Their private names
# must then differ. It changes what is inlined, and so is not for kernels. A compiler cache does better without it.
function(hubble_compile_by_folder target)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER AND NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # GCC takes the sources for headers, in which private types would be a mistake. It also inlines more, and then
    # misfires on the moves of std::optional (its bug 80635).
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage;-Wno-maybe-uninitialized>")
  endif()
endfunction()

# For code with no hot loop, where compiling quickly matters more than speed.
function(hubble_compile_quickly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
  hubble_compile_by_folder(${target})
endfunction()

# hubble_library(NAME [ONCE_A_FRAME] [PUBLIC libraries...] [PRIVATE libraries...]) makes hubble_NAME from this folder's
# .cpp files. ONCE_A_FRAME compiles it quickly.
function(hubble_library name)
  cmake_parse_arguments(ARG "ONCE_A_FRAME" "" "" ${ARGN})
  add_library(hubble_${name} STATIC)
  hubble_add_sources(hubble_${name} .)
  target_link_libraries(hubble_${name} PUBLIC hubble_settings ${ARG_UNPARSED_ARGUMENTS})
  if(ARG_ONCE_A_FRAME)
    hubble_compile_quickly(hubble_${name})
  endif()
endfunction()

# hubble_embed(TARGET FUNCTION FILES...) builds files into TARGET. The generated "generated/FUNCTION.hpp" declares
# `std::string_view hubble::FUNCTION(std::string_view file_name)`, which is empty for an unknown name.
function(hubble_embed target function)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/${function})
  file(CONFIGURE OUTPUT ${stem}.hpp CONTENT
    "#pragma once\n#include <string_view>\nnamespace hubble {\nstd::string_view ${function}(std::string_view name);\n}\n")
  list(JOIN ARGN "|" files)
  add_custom_command(OUTPUT ${stem}.cpp
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DFILES=${files} -DOUTPUT=${stem}.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM)
  target_sources(${target} PRIVATE ${stem}.cpp)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# hubble_test(NAME LIBRARIES libraries... [RANKS counts...] [LAUNCHER command...]) makes build/tests/bin/test_NAME
# from this folder's .cpp files. It runs serially, and its doctest suite "ranks" runs again under MPI on each count.
function(hubble_test name)
  cmake_parse_arguments(ARG "" "" "LIBRARIES;RANKS;LAUNCHER" ${ARGN})
  add_executable(test_${name})
  hubble_add_sources(test_${name} .)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(test_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
  target_link_libraries(test_${name} PRIVATE hubble_test_support ${ARG_LIBRARIES})
  add_test(NAME ${name} COMMAND ${ARG_LAUNCHER} $<TARGET_FILE:test_${name}>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  if(HUBBLE_HAS_MPI)
    foreach(count IN LISTS ARG_RANKS)
      add_test(NAME ${name}_${count}_ranks
        COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${count} $<TARGET_FILE:test_${name}> --test-suite=ranks)
      set_tests_properties(${name}_${count}_ranks PROPERTIES TIMEOUT 600 ENVIRONMENT "${HUBBLE_MPI_TEST_ENVIRONMENT}")
    endforeach()
  endif()
endfunction()

# Lets OpenMPI 4 and 5 run as root, and start more ranks than there are cores.
set(HUBBLE_MPI_TEST_ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  OMPI_MCA_mpi_yield_when_idle=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
