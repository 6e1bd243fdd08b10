#include "parallel/merge.hpp"

#include <cmath>

#include "core/error.hpp"

namespace hubble {
namespace {

void add(std::span<float> into, const float* __restrict from) {
  for (size_t i = 0; i < into.size(); ++i) into[i] += from[i];
}

void keep_larger(std::span<float> into, const float* __restrict from) {
  for (size_t i = 0; i < into.size(); ++i) into[i] = from[i] > into[i] ? from[i] : into[i];
}

// The usual case of one value with its depth, written so that it has no branch.
void keep_nearer(size_t count, float* __restrict value, float* __restrict depth, const float* __restrict new_value,
                 const float* __restrict new_depth) {
  for (size_t i = 0; i < count; ++i) {
    const float v = value[i], z = depth[i], new_v = new_value[i], new_z = new_depth[i];
    const float larger = new_v > v ? new_v : v;
    const float unless_nearer = new_z == z ? larger : v;
    value[i] = new_z > z ? new_v : unless_nearer;
    depth[i] = new_z > z ? new_z : z;
  }
}

bool is_nearer(ConstPlanes candidate, ConstPlanes holder, size_t pixel) {
  const int depth = holder.count - 1;
  int deciding = depth;
  for (int plane = 0; plane < depth && candidate[deciding][pixel] == holder[deciding][pixel]; ++plane) deciding = plane;
  return candidate[deciding][pixel] > holder[deciding][pixel];
}

void keep_nearer(Planes into, ConstPlanes from) {
  if (into.count == 2) return keep_nearer(into.pixels, into[0].data(), into[1].data(), from[0].data(), from[1].data());
  for (size_t pixel = 0; pixel < into.pixels; ++pixel) {
    if (!is_nearer(from, into, pixel)) continue;
    for (int plane = 0; plane < into.count; ++plane) into[plane][pixel] = from[plane][pixel];
  }
}

void pool(Planes into, ConstPlanes from) {
  for (size_t pixel = 0; pixel < into.pixels; ++pixel) {
    const auto moments_in = [pixel](ConstPlanes planes) {
      const double deviation = planes[0][pixel];
      return Moments<double>{deviation * deviation, planes[1][pixel], planes[2][pixel]};
    };
    if (from[2][pixel] == 0) continue;
    const Moments both = pooled(moments_in(into), moments_in(from));
    into[0][pixel] = static_cast<float>(std::sqrt(both.variance));
    into[1][pixel] = static_cast<float>(both.mean);
    into[2][pixel] = static_cast<float>(both.weight);
  }
}

}  // namespace

void fill_empty(Merge rule, Planes planes) {
  for (int plane = 0; plane < planes.count; ++plane) std::ranges::fill(planes[plane], empty_value(rule));
}

void merge(Merge rule, Planes into, ConstPlanes from) {
  HUBBLE_CHECK(into.count == from.count && into.pixels == from.pixels, "{} planes of {} pixels, and {} of {}",
               into.count, into.pixels, from.count, from.pixels);
  switch (rule) {
    case Merge::sum:
      for (int plane = 0; plane < into.count; ++plane) add(into[plane], from[plane].data());
      break;
    case Merge::max:
      for (int plane = 0; plane < into.count; ++plane) keep_larger(into[plane], from[plane].data());
      break;
    case Merge::nearest: keep_nearer(into, from); break;
    case Merge::moments: pool(into, from); break;
  }
}

}  // namespace hubble
