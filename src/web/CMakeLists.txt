if(NOT HUBBLE_HAS_WEB)
  add_library(hubble_web STATIC optional/no_server.cpp)
  target_link_libraries(hubble_web PUBLIC hubble_core hubble_settings)
  return()
endif()

hubble_library(web ONCE_A_FRAME PUBLIC hubble_live PRIVATE hubble_plugin Boost::headers JPEG::JPEG nlohmann_json::nlohmann_json)
hubble_add_sources(hubble_web http)
# GCC warns that ThreadSanitizer cannot follow the fences of Asio's executor, which never runs here.
target_compile_options(hubble_web PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
# This one loops over pixels.
set_source_files_properties(preview.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

file(GLOB page CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
hubble_embed(hubble_web web_page ${page})
