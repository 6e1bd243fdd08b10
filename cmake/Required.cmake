# Finds the libraries that every build needs. If some are missing, one message names them all, with their packages.

set(missing_names)
set(missing_from_debian)
set(missing_from_conda)

# hubble_require(NAME DEBIAN_PACKAGE CONDA_PACKAGE [arguments of find_package...])
macro(hubble_require name debian conda)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_names ${name})
    list(APPEND missing_from_debian ${debian})
    list(APPEND missing_from_conda ${conda})
  endif()
endmacro()

find_package(Threads REQUIRED)
hubble_require(OpenMP libomp-dev llvm-openmp COMPONENTS CXX) # GCC brings its own, so this is missing only with Clang.
hubble_require(hwy libhwy-dev libhwy CONFIG)
hubble_require(fmt libfmt-dev fmt CONFIG)
hubble_require(glm libglm-dev glm CONFIG)
hubble_require(nlohmann_json nlohmann-json3-dev nlohmann_json CONFIG)
hubble_require(Freetype libfreetype-dev freetype)
hubble_require(PNG libpng-dev libpng)
hubble_require(pugixml libpugixml-dev pugixml 1.11 CONFIG)
hubble_require(ZLIB zlib1g-dev zlib)
if(HUBBLE_TOOLS)
  hubble_require(CLI11 libcli11-dev cli11 CONFIG)
endif()

if(missing_names)
  list(JOIN missing_names ", " names)
  list(JOIN missing_from_debian " " debian)
  list(JOIN missing_from_conda " " conda)
  message(FATAL_ERROR "Hubble needs libraries that were not found: ${names}. Install them with one of\n"
    "  sudo apt-get install ${debian}\n"
    "  conda install -c conda-forge ${conda}\n"
    "or add the folders where they are installed to CMAKE_PREFIX_PATH. See docs/install.md for the optional ones.")
endif()

if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE) # Keeps fmt::format in <fmt/core.h>.
endif()
