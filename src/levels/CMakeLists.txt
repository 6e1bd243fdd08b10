hubble_library(levels PUBLIC hubble_core)
