#include "parallel/merge.hpp"

#include "core/error.hpp"

namespace hubble {
namespace {

void add(std::span<float> into, const float* __restrict from) {
  for (size_t i = 0; i < into.size(); ++i) into[i] += from[i];
}

void keep_larger(std::span<float> into, const float* __restrict from) {
  for (size_t i = 0; i < into.size(); ++i) into[i] = from[i] > into[i] ? from[i] : into[i];
}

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

}  // namespace

void merge(Merge rule, Planes into, ConstPlanes from) {
  HUBBLE_CHECK(into.first.size() == from.first.size(), "{} and {} pixels", into.first.size(), from.first.size());
  switch (rule) {
    case Merge::sum_pair: add(into.second, from.second.data()); [[fallthrough]];
    case Merge::sum: add(into.first, from.first.data()); break;
    case Merge::max: keep_larger(into.first, from.first.data()); break;
    case Merge::nearest:
      keep_nearer(into.first.size(), into.first.data(), into.second.data(), from.first.data(), from.second.data());
      break;
  }
}

}  // namespace hubble
