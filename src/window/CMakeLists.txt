hubble_library(window PUBLIC hubble_live)
hubble_compile_by_folder(hubble_window)
if(NOT HUBBLE_HAS_GL)
  target_sources(hubble_window PRIVATE absent/window.cpp)
  return()
endif()

hubble_add_sources(hubble_window graphics glut)
set_source_files_properties(glut/surface.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # X11's macros would reach the rest.
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
hubble_embed(hubble_window shader_file ${shaders})
target_link_libraries(hubble_window PUBLIC GLEW::GLEW OpenGL::GL PRIVATE GLUT::GLUT X11::X11)

if(HUBBLE_HAS_IMGUI)
  hubble_add_sources(hubble_window panel)
  target_link_libraries(hubble_window PRIVATE PkgConfig::IMGUI hubble_plugin ${CMAKE_DL_LIBS})
else()
  target_sources(hubble_window PRIVATE absent/panel.cpp)
endif()
