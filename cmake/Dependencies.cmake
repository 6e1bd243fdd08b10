# Finds the libraries. Each optional feature NAME has a switch HUBBLE_WITH_NAME and a result HUBBLE_HAS_NAME.

# Conda's compilers do not tell CMake where the environment is, and it would mix in the system's headers.
if(DEFINED ENV{CONDA_PREFIX} AND NOT "$ENV{CONDA_DEFAULT_ENV}" STREQUAL base)
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Required.cmake)
find_package(PkgConfig QUIET)

foreach(feature MPI CUDA GL IMGUI HDF5 FITS PDF WEB)
  option(HUBBLE_WITH_${feature} "Use ${feature} where it is found" ON)
  set(HUBBLE_HAS_${feature} OFF)
endforeach()

macro(hubble_find_module feature module)
  if(HUBBLE_WITH_${feature} AND PKG_CONFIG_FOUND)
    pkg_check_modules(${feature} QUIET IMPORTED_TARGET ${module})
    if(${feature}_FOUND)
      set(HUBBLE_HAS_${feature} ON)
    endif()
  endif()
endmacro()

if(HUBBLE_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    set(HUBBLE_HAS_MPI ON)
  endif()
endif()

if(HUBBLE_WITH_CUDA)
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin") # NVIDIA's installer leaves nvcc off the PATH.
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      # Machine code for Ampere and Hopper; other cards from Turing on compile the PTX when they first start.
      set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real)
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit 12 QUIET) # C++20 needs nvcc 12.
    if(CUDAToolkit_FOUND)
      set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # The programs then start on machines with no driver.
      set(HUBBLE_HAS_CUDA ON)
    endif()
  endif()
endif()

if(HUBBLE_WITH_GL)
  set(OpenGL_GL_PREFERENCE GLVND)
  find_package(OpenGL QUIET)
  find_package(GLUT QUIET)
  find_package(GLEW QUIET)
  find_package(X11 QUIET)
  if(OPENGL_FOUND AND GLUT_FOUND AND GLEW_FOUND AND X11_FOUND)
    set(HUBBLE_HAS_GL ON)
    hubble_find_module(IMGUI imgui)
    # Some builds of Dear ImGui leave its back ends out.
    find_file(IMGUI_GLUT_BACKEND backends/imgui_impl_glut.h PATHS ${IMGUI_INCLUDE_DIRS} NO_DEFAULT_PATH)
    if(NOT IMGUI_GLUT_BACKEND)
      set(HUBBLE_HAS_IMGUI OFF)
    endif()
  endif()
endif()

if(HUBBLE_WITH_HDF5)
  find_package(HDF5 1.10 QUIET COMPONENTS C)
  if(HDF5_FOUND)
    set(HUBBLE_HAS_HDF5 ON)
  endif()
endif()

hubble_find_module(FITS cfitsio)
hubble_find_module(PDF cairo-ft)

if(HUBBLE_WITH_WEB)
  find_package(JPEG QUIET)
  find_package(Boost 1.74 CONFIG QUIET) # Only the headers of Beast and Asio are used.
  if(JPEG_FOUND AND Boost_FOUND)
    set(HUBBLE_HAS_WEB ON)
  endif()
endif()

set(HUBBLE_HAS_FREETYPE ON) # Every build has it, and scripts may look for it in `hubble --version`.

# Sets FOUND and ABSENT to the features' names, with spaces between. Those in the other arguments count as absent.
function(hubble_split_features found absent)
  set(with)
  set(without)
  foreach(feature MPI CUDA GL IMGUI HDF5 FITS PDF FREETYPE WEB)
    if(HUBBLE_HAS_${feature} AND NOT feature IN_LIST ARGN)
      list(APPEND with ${feature})
    else()
      list(APPEND without ${feature})
    endif()
  endforeach()
  list(JOIN with " " with)
  list(JOIN without " " without)
  set(${found} "${with}" PARENT_SCOPE)
  set(${absent} "${without}" PARENT_SCOPE)
endfunction()

# hubble_version_definitions(RESULT [WITHOUT features...]) gives what src/jobs/version.cpp is compiled with.
function(hubble_version_definitions result)
  cmake_parse_arguments(ARG "" "" WITHOUT ${ARGN})
  hubble_split_features(found absent ${ARG_WITHOUT})
  set(${result} HUBBLE_VERSION="${PROJECT_VERSION}" HUBBLE_FEATURES_FOUND="${found}" HUBBLE_FEATURES_ABSENT="${absent}"
      PARENT_SCOPE)
endfunction()

function(hubble_report_features)
  hubble_split_features(found absent)
  message(STATUS "Hubble is built with: ${found}")
  if(absent)
    message(STATUS "Hubble is built without: ${absent}")
  endif()
endfunction()
