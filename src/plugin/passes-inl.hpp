// Applies a pass to one vector of a batch. See core/lanes-inl.hpp.
#if defined(HUBBLE_PLUGIN_PASSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HUBBLE_PLUGIN_PASSES_INL
#undef HUBBLE_PLUGIN_PASSES_INL
#else
#define HUBBLE_PLUGIN_PASSES_INL
#endif

#include "plugin/passes.hpp"
#include "plugin/stages-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

HUBBLE_KERNEL Vec<Floats> load_or_zero(const float* column, size_t i) {
  return column != nullptr ? LoadU(Floats(), column + i) : Zero(Floats());
}

HUBBLE_KERNEL void store_if_present(Vec<Floats> value, float* column, size_t i) {
  if (column != nullptr) StoreU(value, Floats(), column + i);
}

HUBBLE_KERNEL void pass_at(const plugin::Stages& stages, const hubble_batch& batch, size_t i) {
  const Floats d{};
  auto x = LoadU(d, batch.x + i), y = LoadU(d, batch.y + i), z = LoadU(d, batch.z + i);
  auto h = load_or_zero(batch.h, i), mass = load_or_zero(batch.mass, i), density = load_or_zero(batch.density, i);
  auto value = Zero(d);
  const auto keep = apply_stages(d, stages, x, y, z, h, mass, density, value, load_or_zero(batch.vx, i),
                                 load_or_zero(batch.vy, i), load_or_zero(batch.vz, i));
  StoreU(IfThenElseZero(keep, LoadU(d, batch.keep + i)), d, batch.keep + i);
  if (stages.has_spin) store_if_present(value, batch.value, i);
  if (!stages.has_warp && !stages.has_glass) return;
  // The next plugin sees the dropped particles too, so they stay finite.
  StoreU(IfThenElseZero(keep, x), d, batch.x + i);
  StoreU(IfThenElseZero(keep, y), d, batch.y + i);
  StoreU(IfThenElseZero(keep, z), d, batch.z + i);
  store_if_present(IfThenElseZero(keep, h), batch.h, i);
  store_if_present(IfThenElseZero(keep, mass), batch.mass, i);
  store_if_present(IfThenElseZero(keep, density), batch.density, i);
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#endif
