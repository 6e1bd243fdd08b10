// Marks for code that a GPU runs when nvcc compiles it, and that the host runs otherwise.
#pragma once

#ifdef __CUDACC__
#define HUBBLE_ON_GPU __device__
#define HUBBLE_UNROLL _Pragma("unroll")
#else
#define HUBBLE_ON_GPU
#define HUBBLE_UNROLL
#endif
