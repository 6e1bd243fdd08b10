hubble_library(io PUBLIC hubble_core PRIVATE ZLIB::ZLIB)
