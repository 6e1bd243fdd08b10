#include "dataset/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>

#include "card/reader.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "dataset/converting.hpp"
#include "dataset/quantities.hpp"
#include "io/assembly.hpp"

namespace hubble {
namespace {

constexpr double unit_mass = 1;

const OwnColumn* find_column(const OwnSet& set, std::string_view name) {
  const auto found = std::ranges::find(set.columns, name, &OwnColumn::name);
  return found != set.columns.end() ? &*found : nullptr;
}

// Whether Hubble would put values of its own in place of a column of this name.
bool is_reserved(const std::string& name) {
  return name.empty() || name == marked_name || std::ranges::count(residual_names, name) > 0 ||
         sources_of(name) != std::vector{name};
}

void check_values(const OwnSet& set, const std::string& name, const Strided& numbers, int rank) {
  if (set.count == 0) return;
  if (numbers.first.address == nullptr) {
    throw usage_error("the {} arrays of rank {} have {} particles, but '{}' is a null pointer", name_of(set.family),
                      rank, set.count, name);
  }
  if (!std::isfinite(numbers.factor))
    throw usage_error("'{}' has the factor {}; give a finite one", name, numbers.factor);
  if (numbers.first.gpu) card::check_reachable(numbers, name.c_str());
}

// The number type of the positions decides how they are kept, and their place decides who draws them.
void fetch_positions(OwnSet& set) {
  for (OwnColumn& column : set.columns) {
    if (column.fetch && std::ranges::count(position_names, column.name) > 0)
      column.values = std::exchange(column.fetch, {})();
  }
}

// The GPU that holds any of the columns at hand.
std::optional<int> common_gpu(const OwnArrays& arrays) {
  std::optional<int> gpu;
  for (const OwnSet& set : arrays.sets) {
    for (const OwnColumn& column : set.columns) {
      const std::optional<int> place = column.values.numbers.first.gpu;
      if (gpu && place && gpu != place) {
        throw usage_error("the arrays are on the GPUs {} and {}; move a rank's arrays to one of them", *gpu, *place);
      }
      if (place) gpu = place;
    }
  }
  return gpu;
}

void check_set(const OwnSet& set, int rank) {
  const std::string whose = fmt::format("the {} arrays of rank {}", name_of(set.family), rank);
  for (const char* name : position_names) {
    if (find_column(set, name) == nullptr) throw usage_error("{} have no '{}'; give x, y and z", whose, name);
  }
  for (const OwnColumn& column : set.columns) {
    if (is_reserved(column.name))
      throw usage_error("{} have a column '{}', a name that Hubble keeps for itself; rename it", whose, column.name);
    if (find_column(set, column.name) != &column)
      throw usage_error("{} have two columns '{}'; rename one", whose, column.name);
    if (!column.fetch) check_values(set, column.name, column.values.numbers, rank);
  }
}

void check_box(const OwnArrays& arrays) {
  for (int axis = 0; axis < 3; ++axis) {
    if (arrays.period[axis] >= 0 && std::isfinite(arrays.period[axis] + arrays.box_center[axis] + arrays.time))
      continue;
    throw usage_error(
        "the arrays' period, box centre and time must be finite, and the period not negative; give an open axis the "
        "period 0");
  }
}

// All that the ranks must agree on, in words.
std::string outline_of(const OwnArrays& arrays) {
  std::vector<std::string> sets;
  for (const OwnSet& set : arrays.sets) {
    std::vector<std::string> names;
    names.reserve(set.columns.size());
    for (const OwnColumn& column : set.columns) names.push_back(column.name);
    std::ranges::sort(names);
    sets.push_back(fmt::format("{} ({})", name_of(set.family), join(names)));
  }
  const auto text_of = [](Vec3 v) { return fmt::format("{},{},{}", v.x + 0.0, v.y + 0.0, v.z + 0.0); };
  return fmt::format("{} at the time {}, with the period {} about {}", sets.empty() ? "no sets" : join(sets),
                     arrays.time + 0.0, text_of(arrays.period), text_of(arrays.box_center));
}

void check_agreement(const World& world, const OwnArrays& arrays) {
  const std::string mine = outline_of(arrays), masters = world.broadcast_value(mine);
  world.together([&] {
    if (mine == masters) return;
    throw usage_error(
        "the ranks disagree on their arrays: rank 0 has {}, but rank {} has {}; give the same sets and columns on "
        "every rank, even where it has no particles",
        masters, world.rank(), mine);
  });
}

bool has_fine_positions(const OwnSet& set) {
  return set.count > 0 && std::ranges::any_of(position_names, [&](const char* name) {
           const Strided& numbers = find_column(set, name)->values.numbers;
           const bool fits_float = numbers.first.type == NumberType::float32 || size_of(numbers.first.type) < 4;
           return !fits_float || numbers.factor != 1;
         });
}

// Collective. Its quantities are in the master's order.
Part part_of(const World& world, const OwnSet& set, uint64_t total) {
  Part part{.family = set.family, .count = total, .double_positions = world.any(has_fine_positions(set))};
  std::vector<std::string> names;
  names.reserve(set.columns.size());
  for (const OwnColumn& column : set.columns) names.push_back(column.name);
  for (const std::string& name : world.broadcast_value(names)) {
    part.quantities.push_back({name, io::dimension_of(name, find_column(set, name)->dimension)});
  }
  return part;
}

}  // namespace

struct ArraySnapshot::Fetched {
  std::mutex mutex;
  std::map<const OwnColumn*, OwnValues> values;
  card::Reader from_gpu;
};

ArraySnapshot::ArraySnapshot(SnapshotInfo info, OwnArrays arrays, std::vector<std::vector<uint64_t>> runs, int rank,
                             std::optional<int> gpu)
    : info_(std::move(info)),
      arrays_(std::move(arrays)),
      runs_(std::move(runs)),
      rank_(rank),
      gpu_(gpu),
      fetched_(std::make_unique<Fetched>()) {}

ArraySnapshot::~ArraySnapshot() = default;

std::span<const uint64_t> ArraySnapshot::own_runs(size_t part) const {
  return runs_.empty() ? std::span<const uint64_t>() : runs_.at(part);
}

void ArraySnapshot::learn_dimension(size_t part, std::string_view name, const Dimension& dimension) const {
  for (Quantity& quantity : info_.parts.at(part).quantities) {
    if (quantity.name == name && !quantity.dimension.is_known()) quantity.dimension = dimension;
  }
}

bool ArraySnapshot::is_at_hand(size_t part, std::string_view name) const {
  return !find_column(arrays_.sets.at(part), name)->fetch;
}

Strided ArraySnapshot::numbers(size_t part, std::string_view name) const {
  const OwnSet& set = arrays_.sets.at(part);
  const OwnColumn* column = find_column(set, name);
  HUBBLE_CHECK(column != nullptr, "the arrays have no {}", name);
  if (!column->fetch) return column->values.numbers;
  const std::scoped_lock lock(fetched_->mutex);
  if (!fetched_->values.contains(column)) {
    OwnValues values = column->fetch();
    check_values(set, column->name, values.numbers, rank_);
    fetched_->values.emplace(column, std::move(values));
  }
  return fetched_->values.at(column).numbers;
}

void ArraySnapshot::copy(const Strided& numbers, size_t count, const uint64_t* indices,
                         const Destination& destination) const {
  if (!numbers.first.gpu && indices == nullptr) return convert_numbers(numbers, count, destination);
  const size_t size = size_of(numbers.first.type);
  std::vector<char> packed(count * size);
  if (numbers.first.gpu) {
    fetched_->from_gpu.read(numbers, count, indices, packed.data());
  } else {
    for (size_t i = 0; i < count; ++i) std::memcpy(&packed[i * size], numbers.address_of(indices[i]), size);
  }
  const Numbers first{packed.data(), numbers.first.type, numbers.first.is_swapped};
  convert_numbers({first, static_cast<ptrdiff_t>(size), numbers.factor}, count, destination);
}

void ArraySnapshot::read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const {
  const uint64_t start = own_first(part);
  HUBBLE_CHECK(first >= start && first + count <= start + own_count(part), "{} particles from {}, of {} from {}", count,
               first, own_count(part), start);
  for (const Destination& destination : destinations) {
    copy(numbers(part, destination.quantity).from(first - start), count, nullptr, destination);
  }
}

bool ArraySnapshot::is_single(size_t part, std::string_view quantity) const {
  return numbers(part, quantity).first.type == NumberType::float32;
}

void ArraySnapshot::pick(size_t part, std::span<const uint64_t> indices, const Destination& destination) const {
  if (!indices.empty()) copy(numbers(part, destination.quantity), indices.size(), indices.data(), destination);
}

std::shared_ptr<const ArraySnapshot> snapshot_of_arrays(const World& world, OwnArrays arrays) {
  std::optional<int> gpu;
  world.together([&] {
    check_box(arrays);
    for (OwnSet& set : arrays.sets) {
      fetch_positions(set);
      check_set(set, world.rank());
    }
    gpu = common_gpu(arrays);
  });
  check_agreement(world, arrays);

  SnapshotInfo info{.path = "arrays", .format = std::string(format_of_arrays), .time = arrays.time};
  info.period = arrays.period;
  info.box_center = arrays.box_center;
  info.units = arrays.units;
  std::vector<std::vector<uint64_t>> runs;
  for (OwnSet& set : arrays.sets) {
    if (find_column(set, "mass") == nullptr) set.columns.push_back({"mass", {&unit_mass, 0}});
    std::vector<uint64_t> starts = world.all_gather(set.count);
    starts.push_back(0);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint64_t{0});
    info.parts.push_back(part_of(world, set, starts.back()));
    runs.push_back(std::move(starts));
  }
  return std::make_shared<const ArraySnapshot>(std::move(info), std::move(arrays), std::move(runs), world.rank(), gpu);
}

}  // namespace hubble
