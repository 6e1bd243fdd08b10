// Put before a function whose plain loop the compiler turns into vectors, this has it built once more for AVX2, and the
// loader then picks the copy that suits the processor. Results are the same, since the compiler reorders no sums.
#pragma once

// Clang cannot do it for templates, and the thread sanitizer is not yet running when the loader picks.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define HUBBLE_WIDE_LOOPS [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define HUBBLE_WIDE_LOOPS
#endif
