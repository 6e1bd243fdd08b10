// Source code for one product, with nothing in it that the operands' grades make zero.
#pragma once

#include <string>

#include "ga/table.hpp"

namespace hubble::ga {

enum class Language { cpp, cuda };

// template <class T> void NAME(const T* a, const T* b, T* c), after a comment that lists each array's blades.
std::string emit_product(const std::string& name, const Metric& metric, Product product, Shape shape,
                         Language language);

// The same for c = a b reverse(a), with b involuted if a is odd: the sandwich, for a versor of norm 1. The versor's
// grades are all even or all odd.
std::string emit_sandwich(const std::string& name, const Metric& metric, Shape shape, Language language);

// A file that compiles alone: one of the above, and NAME_batch_float and NAME_batch_double with C linkage, which take
// `count` rows of each array. In CUDA those two are kernels. `product` is ignored for a sandwich.
std::string emit_file(const std::string& name, const Metric& metric, Product product, bool sandwich, Shape shape,
                      Language language);

// "a[1]*b[2] - 0.5*a[2]*b[1]": the sum of the table's output k.
std::string sum_text(const Table& table, size_t k);

}  // namespace hubble::ga
