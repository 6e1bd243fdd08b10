#pragma once

#include <cstddef>

#include "core/strided.hpp"
#include "io/snapshot.hpp"

namespace hubble {

// Copies numbers in the host's memory to a destination of any type. Integers that go to integers keep all their bits,
// and take no factor.
void convert_numbers(const Strided& numbers, size_t count, const Destination& destination);

}  // namespace hubble
