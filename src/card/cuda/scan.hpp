#pragma once

#include <cstddef>
#include <cstdint>

namespace hubble::card {

// Replaces each value on the current GPU by the sum of those before it.
void sum_earlier(uint32_t* values, size_t count);

}  // namespace hubble::card
