#include "render/copies.hpp"

#include <algorithm>

namespace hubble {

Copies::Copies(float* memory, size_t capacity, uint32_t present, const Sources& originals)
    : memory_(memory),
      capacity_(capacity),
      present_(1U << x | 1U << y | 1U << z | 1U << keep),
      constant_weight_(originals.weight.offset),
      constant_along_(originals.along.offset),
      constant_blur_(originals.blur.offset) {
  if ((present & HUBBLE_H) != 0) present_ |= 1U << h;
  if ((present & HUBBLE_MASS) != 0) present_ |= 1U << mass;
  if ((present & HUBBLE_DENSITY) != 0) present_ |= 1U << density;
  if ((present & HUBBLE_VALUE) != 0) present_ |= 1U << value;
  if ((present & HUBBLE_VELOCITY) != 0) present_ |= 1U << vx | 1U << vy | 1U << vz;
  if (originals.weight.terms > 0) present_ |= 1U << weight;
  if (originals.along.terms > 0) present_ |= 1U << along;
  if (originals.blur.terms > 0) present_ |= 1U << blur;
}

hubble_batch Copies::batch(size_t count) const {
  return {count,           column(x),     column(y),    column(z),  column(h),  column(mass),
          column(density), column(value), column(keep), column(vx), column(vy), column(vz)};
}

Sources Copies::sources(const Job& job) const {
  const auto source = [&](Name name, float otherwise = 0) {
    return has(name) ? KernelField{.column = {column(name)}, .factor = {1}, .terms = 1}
                     : KernelField{.offset = otherwise};
  };
  return {.position = {source(x), source(y), source(z)},
          .mass = source(mass),
          .weight = source(weight, constant_weight_),
          .h = source(h),
          .value = source(job.of_quantity ? value : density),
          .along = source(along, constant_along_),
          .blur = source(blur, constant_blur_),
          .filters = {{source(keep), 0, 0, true}},
          .filter_count = 1};
}

Piece Copies::piece(Piece original, uint32_t place, uint32_t count) {
  original.begin = place;
  original.count = count;
  original.needs = general | filtering;
  std::ranges::fill(original.center, 0);
  std::ranges::fill(original.center_low, 0);
  return original;
}

}  // namespace hubble
