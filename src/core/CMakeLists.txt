hubble_library(core PUBLIC fmt::fmt glm::glm OpenMP::OpenMP_CXX Threads::Threads)
