# Installs the Python package, in two ways that a plain `cmake --install` leaves out:
#
#   component  target          for            the extension
#   python     hubble_package  pip install    has whatever this build has found
#   wheel      hubble_wheel    scripts/wheel  has neither MPI nor a window, since those belong to the machine
#
# Both are linked from the same objects, so a wheel costs a finished build only one link.

if(NOT TARGET hubble_python)
  return()
endif()

# A linker takes from a library only what is still undefined. So these objects stand in for the MPI transport and for
# the list of features, and nothing is left that needs the MPI library.
add_library(hubble_python_alone MODULE EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:hubble_python> src/parallel/no_mpi/start.cpp src/jobs/version.cpp)
hubble_version_definitions(definitions WITHOUT MPI GL IMGUI)
target_compile_definitions(hubble_python_alone PRIVATE ${definitions})
foreach(property LINK_LIBRARIES OUTPUT_NAME PREFIX SUFFIX)
  get_target_property(value hubble_python ${property})
  set_property(TARGET hubble_python_alone PROPERTY ${property} "${value}")
endforeach()
set_target_properties(hubble_python_alone PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/wheel)

add_custom_target(hubble_wheel)
add_dependencies(hubble_wheel hubble_package hubble_python_alone)

# The extension exports its entry point alone, so that its copies of the CUDA runtime and of libraries' templates are
# never mixed up with those of another extension.
set(exports ${PROJECT_BINARY_DIR}/python-exports.txt)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: PyInit_*; local: *; };\n")

function(hubble_install_package component extension licenses)
  target_link_options(${extension} PRIVATE LINKER:--as-needed,--version-script=${exports})
  set(chosen COMPONENT ${component} EXCLUDE_FROM_ALL)
  install(TARGETS ${extension} LIBRARY DESTINATION hubble ${chosen})
  install(FILES ${HUBBLE_FONT_LICENSE} DESTINATION ${licenses} ${chosen})

  # The build's copy of the package has the generated stubs, and links to the other files.
  get_target_property(package hubble_python LIBRARY_OUTPUT_DIRECTORY)
  install(CODE "file(GLOB files LIST_DIRECTORIES false [[${package}/*]])" CODE [[
    list(FILTER files EXCLUDE REGEX "[.]so$")
    foreach(file IN LISTS files)
      if(EXISTS "${file}") # A link outlives a file that was deleted.
        file(REAL_PATH "${file}" file)
        file(INSTALL "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/hubble")
      endif()
    endforeach()]] ${chosen})
endfunction()

set(licenses licenses)
cmake_path(ABSOLUTE_PATH licenses BASE_DIRECTORY "${SKBUILD_METADATA_DIR}")
hubble_install_package(python hubble_python ${licenses})
hubble_install_package(wheel hubble_python_alone licenses)
