// A TIPSY array with a group's number for each particle, as SKID, FOF and pynbody write it: SNAPSHOT.grp.
#include <algorithm>
#include <map>

#include "core/cancel.hpp"
#include "io/halos/formats.hpp"
#include "io/tipsy/array.hpp"

namespace hubble::io::halos {
namespace {

// Calls visit(numbers) for one run of rows after another, until it returns false.
void scan_group_numbers(const Source& source, uint64_t rows,
                        const std::function<bool(std::span<const double>)>& visit) {
  constexpr uint64_t run = 1 << 16;
  std::vector<double> numbers;
  for (uint64_t first = 0; first < rows; first += run) {
    cancellation_point();
    numbers.resize(std::min(run, rows - first));
    source.read(first, numbers.size(), numbers.data());
    if (!visit(numbers)) return;
  }
}

// An array marks the particles outside any group with -1 or, if it has no negative number, with 0.
int64_t lowest_group(const Source& source, uint64_t rows) {
  bool has_negatives = false;
  scan_group_numbers(source, rows, [&](std::span<const double> numbers) {
    has_negatives = std::ranges::min(numbers) < 0;
    return !has_negatives;
  });
  return has_negatives ? 0 : 1;
}

HaloCatalog count_groups(const Source& source, uint64_t rows, const std::string& path) {
  std::map<double, uint64_t> counts;
  scan_group_numbers(source, rows, [&](std::span<const double> numbers) {
    for (const double number : numbers) {
      if (number != std::floor(number) || std::abs(number) >= 0x1p31)
        throw data_error("{}: has the value {}, and so is no array of group numbers; check the name", path, number);
      ++counts[number];
    }
    return true;
  });
  HaloCatalog catalog{.format = "grp", .files = {path}};
  const double lowest = counts.begin()->first < 0 ? 0 : 1;
  if (lowest > 0) catalog.notes.emplace_back("The array has no negative number, so 0 is taken to mean no group");
  for (const auto& [number, count] : counts) {
    if (number >= lowest) catalog.halos.rows.push_back({.number = static_cast<int64_t>(number), .count = count});
  }
  return catalog;
}

Labels labels_in_array(const Source& source, const SnapshotInfo& snapshot) {
  const int64_t lowest = lowest_group(source, snapshot.count());
  const Source all = renumbered(source, [lowest](int64_t number) { return number < lowest ? no_halo : number; });
  Labels labels;
  uint64_t start = 0;
  for (const Part& part : snapshot.parts) {
    labels.push_back(all.from(start));
    start += part.count;
  }
  return labels;
}

}  // namespace

std::optional<OpenCatalog> open_group_array(const std::string& path, const SnapshotInfo& snapshot) {
  const uint64_t rows = snapshot.count();
  const std::optional<tipsy::Array> array = tipsy::open_array(open_file(path), rows, {.integer = true});
  if (!array || array->count == 0 || array->components.size() != 1) return std::nullopt;
  if (array->count != rows) throw tipsy::wrong_length(path, array->count, rows);
  const Source source = array->components[0];
  return OpenCatalog{[=](UnitSystem) { return count_groups(source, rows, path); },
                     {{"halo"}, [source](const Snapshot& particles) {
                        return std::vector<Labels>{labels_in_array(source, particles.info())};
                      }}};
}

}  // namespace hubble::io::halos
