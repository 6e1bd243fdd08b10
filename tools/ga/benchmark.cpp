#include <algorithm>
#include <cstdio>

#include "commands.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "ga/bulk/timing.hpp"

namespace hubble::ga::tool {
namespace {

struct Case {
  Task task;
  size_t rows;
};

// The summands that a route may go through in one run; beyond them it would take seconds.
double patience(Device device) { return device == Device::cuda ? 6e10 : 8e9; }
bool is_too_slow(const Case& one, Route route, Device device) {
  const double summands = route == Route::table ? summand_bound(one.task.metric, one.task.product)
                                                : diagonalise(one.task.metric, one.task.product).diagonal.pair_count();
  if (route == Route::table && summands > 1 << 25) return true;
  return (route == Route::table || route == Route::signs) && summands * one.rows > patience(device);
}

// Enough to outgrow the caches, if the products are small.
size_t usual_rows(const Metric& metric, Device device) {
  const size_t values = device == Device::cuda ? 1 << 27 : 1 << 25;
  return std::max<size_t>(1, values >> std::max(metric.dimensions(), 2 * metric.dimensions() - 5));
}

std::vector<Case> chosen_cases(const Options& options, Device device) {
  std::vector<Case> cases;
  const auto add_batch = [&](const Task& task) { cases.push_back({task, usual_rows(task.metric, device)}); };
  if (options.has_metric()) {
    add_batch(options.task());
    if (options.rows.empty()) return cases;
    const std::optional<uint64_t> rows = parse_count(options.rows);
    if (!rows || *rows == 0 || *rows > 1e12)
      throw usage_error("--rows is '{}'; give a count from 1 to 1e12", options.rows);
    cases[0].rows = *rows;
    return cases;
  }
  if (!options.rows.empty()) throw usage_error("--rows needs an algebra; add --signature, --metric or --conformal");
  for (const Metric& metric : {Metric::signature(3, 0, 1), Metric::signature(4, 1), Metric::conformal()})
    add_batch({metric});
  for (const int n : {6, 7, 8, 12}) add_batch({Metric::signature(n, 0)});
  for (const int n : {12, 16}) cases.push_back({{Metric::signature(n, 0)}, 1});
  cases.push_back({{Metric::signature(16, 0), Product::outer}, 1});
  return cases;
}

std::string short_name(const Metric& metric) {
  if (metric == Metric::conformal()) return "conformal";
  const std::string text = metric.text();
  return text.starts_with("signature") ? text.substr(text.find(' ') + 1) : "metric";
}

template <class T>
void run_on(Device device, const Options& options) {
  const std::vector<Case> cases = chosen_cases(options, device);
  size_t values = usual_rows(Metric::signature(0, 0), device);
  for (const Case& one : cases) values = std::max(values, one.rows * one.task.metric.blade_count());
  const Workbench<T> bench(device, values);
  const double bandwidth = bench.bytes_a_second();
  fmt::print("{}, {}: memory {:.1f} GB/s, arithmetic {:.0f} G multiply-adds/s\n", backend_of<T>(device).name(),
             options.type, bandwidth / 1e9, bench.multiply_adds_a_second() / 1e9);
  fmt::print("{:<10} {:<9} {:>9}  {:<9} {:>10} {:>12} {:>10} {:>9}\n", "algebra", "product", "rows", "route", "ms",
             "ns/product", "of memory", "vs table");
  for (const Case& one : cases) {
    const auto& [task, rows] = one;
    double table_seconds = 0;
    for (const Route route : all_routes) {
      const bool best = route == best_route(task, device, rows);
      const bool wanted =
          options.named_route() ? route == options.named_route() : best || !is_too_slow(one, route, device);
      const bool insisted = options.named_route() && options.has_metric();  // Then an impossible route is an error.
      if (!wanted || (why_not(route, task) != nullptr && !insisted)) continue;
      const double seconds = bench.seconds(task, route, rows),
                   bytes = 3.0 * sizeof(T) * rows * task.metric.blade_count();
      if (route == Route::table) table_seconds = seconds;
      fmt::print("{:<10} {:<9} {:>9}  {:<9} {:>10.4f} {:>12.3f} {:>9.1f}% {:>9}\n", short_name(task.metric),
                 name_of(task.product), rows, fmt::format("{}{}", name_of(route), best ? "*" : ""), 1e3 * seconds,
                 1e9 * seconds / rows, 100 * bytes / seconds / bandwidth,
                 table_seconds > 0 ? fmt::format("{:.1f}x", table_seconds / seconds) : "");
      std::fflush(stdout);
    }
  }
  fmt::print("* the route that multiply takes\n");
}

}  // namespace

void benchmark(const Options& options) {
  for (const Device device : {Device::cpu, Device::cuda}) {
    if (options.named_device() ? device != options.named_device() : device == Device::cuda && !has_cuda()) continue;
    (options.type == "float64" ? run_on<double> : run_on<float>)(device, options);
  }
}

}  // namespace hubble::ga::tool
