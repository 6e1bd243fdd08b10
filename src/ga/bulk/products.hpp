// Products of many multivectors, or of large ones. An array holds one multivector a row, in grade order.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "ga/bulk/backend.hpp"
#include "ga/metric.hpp"

namespace hubble::ga {

enum class Route {
  table,     // Reads each summand from the table. Any metric.
  unrolled,  // Straight-line code from the generator, for the algebras of ga/unrolled.hpp.
  signs,     // Needs no table: each summand's sign comes from its blades' bits.
  matrix,    // Multiplies complex matrices, in 2^(1.5 n) steps in place of 4^n.
};
inline constexpr Route all_routes[] = {Route::table, Route::unrolled, Route::signs, Route::matrix};
std::string_view name_of(Route route);

struct Task {
  Metric metric;
  Product product = Product::geometric;
};

// Null if the route can do the task, given the memory; else the reason.
const char* why_not(Route route, const Task& task);
Route best_route(const Task& task, Device device, size_t rows);
Device best_device(const Task& task, size_t rows);  // For arrays in the host's memory.

// For arrays in the device's memory. Refuses what would not fit.
template <class T>
std::unique_ptr<Multiplier<T>> make_multiplier(const Task& task, Route route, Device device);

// For arrays in the host's memory. `c` may not overlap the others.
template <class T>
void multiply_rows(const Task& task, Route route, Device device, std::span<const T> a, std::span<const T> b,
                   std::span<T> c);

}  // namespace hubble::ga
