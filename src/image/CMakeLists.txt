hubble_library(image PUBLIC hubble_core PRIVATE hwy::hwy)
hubble_embed(hubble_image image_table tables/colormaps.txt tables/strokes.txt)

if(HUBBLE_HAS_FREETYPE)
  target_sources(hubble_image PRIVATE optional/freetype.cpp)
  target_link_libraries(hubble_image PRIVATE PkgConfig::FREETYPE)
else()
  target_sources(hubble_image PRIVATE optional/no_freetype.cpp)
endif()
