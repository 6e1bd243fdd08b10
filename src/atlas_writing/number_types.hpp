// The narrowest type that loses nothing of some values.
#pragma once

#include <cstdint>
#include <span>

#include "io/records.hpp"

namespace hubble::atlas_writing {

// What has been seen among an array's values. More values only ever add bits.
using Traits = uint32_t;

struct Precision {
  bool is_single = false;     // A float has all their digits, if it has their range.
  bool may_be_whole = false;  // They may count or name something, and then need all their 64 bits.
  bool is_padded = false;     // They are stored as doubles even if they are single.
};

Traits traits_of(std::span<const double> values, Precision precision);
io::Scalar type_for(Traits traits, Precision precision);

// Calls visit(T{}) for one of the types that type_for() gives.
template <class Visit>
void with_type(io::Scalar type, Visit visit) {
  switch (type) {
    case io::Scalar::f32: return visit(float{});
    case io::Scalar::f64: return visit(double{});
    case io::Scalar::i32: return visit(int32_t{});
    case io::Scalar::u32: return visit(uint32_t{});
    default: return visit(int64_t{});  // An unsigned one keeps its bits.
  }
}

}  // namespace hubble::atlas_writing
