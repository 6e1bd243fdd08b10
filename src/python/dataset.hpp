#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>

#include "hubble/dataset.hpp"
#include "python/context.hpp"

namespace hubble::python {

// What Python knows as _core.Dataset. It is copied and destroyed only with the GIL.
struct PythonDataset {
  std::shared_ptr<PythonContext> context;
  nanobind::object borrowed;  // The owners of the arrays that the dataset reads, which must outlive it.
  Dataset dataset;

  // Another view of the same particles.
  PythonDataset with(Dataset view) const { return {context, borrowed, std::move(view)}; }
};

// Options as Python gives them. Their values are bytes, since a file's name need not be UTF-8.
using PythonKeywords = std::vector<std::pair<std::string, nanobind::bytes>>;
Keywords keywords_of(const PythonKeywords& keywords);

}  // namespace hubble::python
