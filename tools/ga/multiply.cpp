#include <filesystem>

#include "commands.hpp"
#include "core/atomic_file.hpp"
#include "core/error.hpp"
#include "output/npy.hpp"

namespace hubble::ga::tool {
namespace {

// A missing file counts as empty here; reading it gives the message.
double file_bytes(const std::string& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : static_cast<double>(size);
}

Array read_operand(const std::string& path, const Metric& metric) {
  Array array = read_npy(path);
  if (array.columns != metric.blade_count()) {
    throw data_error("{}: has the shape ({}, {}), but multivectors in {} dimensions need (batch, {})", path, array.rows,
                     array.columns, metric.dimensions(), metric.blade_count());
  }
  return array;
}

void widen(Array& array) {
  if (const auto* single = std::get_if<std::vector<float>>(&array.values)) {
    array.values = std::vector<double>(single->begin(), single->end());
  }
}

}  // namespace

void multiply_files(const Options& options) {
  const Task task = options.task();
  check_writable(options.output);
  require_memory(3 * std::max(file_bytes(options.a_file), file_bytes(options.b_file)),
                 fmt::format("multiplying {} by {}", options.a_file, options.b_file));
  Array a = read_operand(options.a_file, task.metric), b = read_operand(options.b_file, task.metric);
  if (a.rows != b.rows) {
    throw data_error("{} has {} rows and {} has {}; they are multiplied row by row, so give as many of each",
                     options.a_file, a.rows, options.b_file, b.rows);
  }
  if (a.values.index() != b.values.index()) {
    widen(a);
    widen(b);
  }
  const Device device = options.named_device() ? *options.named_device() : best_device(task, a.rows);
  const Route route = options.named_route().value_or(best_route(task, device, a.rows));
  std::visit(
      [&]<class T>(const std::vector<T>& left) {
        std::vector<T> result(left.size());
        multiply_rows<T>(task, route, device, left, std::get<std::vector<T>>(b.values), result);
        write_npy(options.output, {a.rows, a.columns, std::move(result)});
      },
      a.values);
}

}  // namespace hubble::ga::tool
