# Finds the font that is built into the program, copies it to HUBBLE_BUILT_IN_FONT, and installs HUBBLE_FONT_LICENSE.

find_file(HUBBLE_FONT_FILE DejaVuSans.ttf
  HINTS ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES fonts truetype/dejavu dejavu-sans-fonts dejavu truetype TTF
  DOC "The TrueType font of the labels and the panel")
if(NOT EXISTS "${HUBBLE_FONT_FILE}")
  message(FATAL_ERROR "The font DejaVuSans.ttf, which is built into the program, was not found. Install fonts-dejavu-core "
    "(Debian, Ubuntu), dejavu-sans-fonts (Fedora) or font-ttf-dejavu-sans-mono (conda-forge), "
    "or name a TrueType file with -DHUBBLE_FONT_FILE=FILE.")
endif()
set(HUBBLE_BUILT_IN_FONT ${PROJECT_BINARY_DIR}/font/label.ttf)
configure_file(${HUBBLE_FONT_FILE} ${HUBBLE_BUILT_IN_FONT} COPYONLY)

# Not every package has a licence file, but the font holds its copyright and licence as plain text.
file(STRINGS ${HUBBLE_FONT_FILE} font_notice NEWLINE_CONSUME REGEX "Copyright|Licen[cs]e")
if(NOT font_notice)
  message(WARNING "${HUBBLE_FONT_FILE} holds no licence as plain text; add its licence to any package that you pass on.")
endif()
list(JOIN font_notice "\n" font_notice)
set(HUBBLE_FONT_LICENSE ${PROJECT_BINARY_DIR}/font/font-license.txt)
file(WRITE ${HUBBLE_FONT_LICENSE} "Hubble contains a font, under these terms.\n\n${font_notice}\n")
install(FILES ${HUBBLE_FONT_LICENSE} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/hubble)
