hubble_library(expression PUBLIC hubble_core hubble_io PRIVATE hwy::hwy)
target_compile_definitions(hubble_expression PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
