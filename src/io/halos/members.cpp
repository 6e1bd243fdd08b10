#include "io/halos/members.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace hubble::io::halos {
namespace {

class WholeNumbers final : public Table {
 public:
  explicit WholeNumbers(std::function<void(uint64_t, std::span<int64_t>)> fill) : fill_(std::move(fill)) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    std::vector<int64_t> numbers(count);
    fill_(first, numbers);
    for (const Wanted& one : wanted)
      std::visit([&]<class T>(T* out) { std::ranges::transform(numbers, out, converted<T, int64_t>); }, one.values);
  }

 private:
  std::function<void(uint64_t, std::span<int64_t>)> fill_;
};

// How far each member among the rows lies from its halo, in that halo's radii.
std::vector<double> distances_of_members(const Labels& labels, const Snapshot& snapshot, const HaloTable& halos,
                                         std::span<const RowRun> runs) {
  std::vector<double> distances;
  for (const auto& [part, first, count] : runs) {
    std::vector<int64_t> numbers(count);
    labels[part].read(first, count, numbers.data());
    if (std::ranges::count(numbers, no_halo) == std::ssize(numbers)) continue;
    std::vector<double> x(count), y(count), z(count);
    snapshot.read(part, first, count,
                  std::array{Destination{"x", x.data()}, Destination{"y", y.data()}, Destination{"z", z.data()}});
    for (size_t i = 0; i < count; ++i) {
      const Halo* halo = halos.find(numbers[i]);
      if (halo == nullptr) continue;
      const Vec3 offset = wrap(Vec3{x[i], y[i], z[i]} - halo->position, snapshot.info().period);
      const double radii = glm::length(offset) / std::fmax(halo->r200c, halo->radius);
      if (!std::isnan(radii)) distances.push_back(radii);
    }
  }
  return distances;
}

}  // namespace

const Source& DeferredLabels::source_of(size_t column) const {
  const std::scoped_lock lock(mutex_);
  if (refusal_) std::rethrow_exception(refusal_);
  try {
    if (labels_.empty()) labels_ = membership_.read(snapshot_);
  } catch (const Error& error) {
    if (error.fault() == Fault::data) refusal_ = std::current_exception();
    throw;
  }
  const size_t parts = snapshot_.info().parts.size();
  return labels_.at(column / parts).at(column % parts);
}

void DeferredLabels::read(uint64_t first, size_t count, std::span<const Wanted> wanted) const {
  for (const Wanted& one : wanted) source_of(one.column).read(first, count, one.values);
}

Source whole_numbers(std::function<void(uint64_t, std::span<int64_t>)> fill) {
  return {std::make_shared<WholeNumbers>(std::move(fill))};
}

Source renumbered(Source source, std::function<int64_t(int64_t)> change) {
  return whole_numbers(
      [source = std::move(source), change = std::move(change)](uint64_t first, std::span<int64_t> out) {
        source.read(first, out.size(), out.data());
        for (int64_t& number : out) number = change(number);
      });
}

std::vector<Source> places_in_order(const SnapshotInfo& snapshot, std::span<const Family> order) {
  const auto turn_of = [&](size_t part) {
    return std::pair{std::ranges::find(order, snapshot.parts[part].family) - order.begin(), part};
  };
  std::vector<Source> places;
  for (size_t part = 0; part < snapshot.parts.size(); ++part) {
    uint64_t start = 0;
    for (size_t other = 0; other < snapshot.parts.size(); ++other)
      start += turn_of(other) < turn_of(part) ? snapshot.parts[other].count : 0;
    places.push_back(whole_numbers([start](uint64_t first, std::span<int64_t> out) {
      std::iota(out.begin(), out.end(), static_cast<int64_t>(start + first));
    }));
  }
  return places;
}

std::vector<Source> ids_or_places(const AssembledSnapshot& snapshot) {
  std::vector<Source> ids = places_in_order(snapshot.info());
  for (size_t part = 0; part < ids.size(); ++part) {
    if (const Source* stored = snapshot.sources(part).find("id")) ids[part] = *stored;
  }
  return ids;
}

std::vector<RowRun> spread_runs(const SnapshotInfo& snapshot) {
  constexpr uint64_t runs_a_part = 128, rows_a_run = 64;
  std::vector<RowRun> runs;
  for (size_t part = 0; part < snapshot.parts.size(); ++part) {
    const uint64_t count = snapshot.parts[part].count, step = std::max(rows_a_run, count / runs_a_part);
    for (uint64_t first = 0; first < count; first += step)
      runs.push_back({part, first, std::min(rows_a_run, count - first)});
  }
  return runs;
}

std::optional<size_t> best_placed(std::span<const Labels> ways, const Snapshot& snapshot, const HaloTable& halos,
                                  std::span<const RowRun> runs, double reach) {
  std::optional<size_t> best;
  double least = infinity;
  bool has_members = false;
  for (size_t way = 0; way < ways.size(); ++way) {
    const std::vector<double> distances = distances_of_members(ways[way], snapshot, halos, runs);
    has_members |= !distances.empty();
    if (2 * std::ranges::count_if(distances, [&](double radii) { return radii <= reach; }) <= std::ssize(distances))
      continue;
    double mean = 0;  // All that lie within their halo's radius are equally well placed.
    for (const double radii : distances) mean += std::clamp(radii, 1.0, reach) - 1;
    mean /= static_cast<double>(distances.size());
    if (mean >= least) continue;
    least = mean;
    best = way;
  }
  return has_members ? best : 0;
}

Error misplaced_members(const std::string& path, const SnapshotInfo& snapshot) {
  return data_error(
      "{}: the particles that it gives to its haloes lie far from them in {}; it is of another run, or "
      "the snapshot was cut or put in another order; name the snapshot that the finder read",
      path, snapshot.path);
}

}  // namespace hubble::io::halos
