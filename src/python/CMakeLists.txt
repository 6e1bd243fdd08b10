# The Python package: the files of hubble/, and the extension hubble._core. The build leaves a copy that can be imported
# in python/, as with PYTHONPATH=build/python.
option(HUBBLE_WITH_PYTHON "Build the Python module where Python and nanobind are found" ON)
if(NOT HUBBLE_WITH_PYTHON)
  return()
endif()

if(HUBBLE_PYTHON)
  set(Python_EXECUTABLE ${HUBBLE_PYTHON})
endif()
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  set(needs "needs Python 3.10 or later with its headers (python3-dev on Debian and Ubuntu), and nanobind")
  if(SKBUILD)
    message(FATAL_ERROR "The Python module ${needs}.")
  endif()
  message(STATUS "The Python module is left out: it ${needs}")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/hubble)

# Hubble's layers are linked statically, so the extension needs no libhubble.so.
nanobind_add_module(hubble_python NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS)
hubble_add_sources(hubble_python .)
target_link_libraries(hubble_python PRIVATE hubble_api hubble_commands hubble_live hubble_program hubble_web)
hubble_compile_quickly(hubble_python)
set_target_properties(hubble_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

# All that the package needs. cmake/PythonPackage.cmake installs it.
add_custom_target(hubble_package)
add_dependencies(hubble_package hubble_python)

# The types of the keywords, from the option table.
add_custom_command(TARGET hubble_python POST_BUILD
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${package} VERBATIM)

# Links, so that an edit to a Python file needs no build.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hubble hubble/*.*)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/hubble/${file} ${package}/${file} SYMBOLIC)
endforeach()
