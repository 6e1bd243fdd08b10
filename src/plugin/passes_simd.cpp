#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugin/passes_simd.cpp"
#include <hwy/foreach_target.h>

#include "plugin/passes-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

// Takes copies, which the stores cannot alias. Returns how many particles it did.
size_t pass_whole_vectors(const plugin::Stages stages, const hubble_batch batch) {
  const size_t lanes = Lanes(Floats());
  size_t i = 0;
  for (; i + lanes <= batch.count; i += lanes) pass_at(stages, batch, i);
  return i;
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#if HWY_ONCE
namespace hubble {

HWY_EXPORT(pass_whole_vectors);

void plugin::run_simd(const Stages& stages, const hubble_batch& batch) {
  run_scalar(stages, batch, HWY_DYNAMIC_DISPATCH(pass_whole_vectors)(stages, batch));
}

}  // namespace hubble
#endif
