hubble_library(io PUBLIC hubble_core PRIVATE ZLIB::ZLIB)
hubble_add_sources(hubble_io tipsy)
