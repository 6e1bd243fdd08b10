#include "io/halos/halo_sources.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/memory.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace hubble::io::halos {
namespace {

std::function<double&(Halo&)> halo_member(std::string_view name) {
  for (int axis = 0; axis < 3; ++axis) {
    if (name == std::string{"xyz"[axis]}) return [axis](Halo& halo) -> double& { return halo.position[axis]; };
    if (name == std::string{'v', "xyz"[axis]}) return [axis](Halo& halo) -> double& { return halo.velocity[axis]; };
  }
  for (size_t k = 0; k < all_families.size(); ++k) {
    if (name == fmt::format("mass_{}", name_of(all_families.at(k))))
      return [k](Halo& halo) -> double& { return halo.family_mass.at(k); };
  }
  if (name == "mass") return &Halo::mass;
  if (name == "r200c") return &Halo::r200c;
  if (name == "m200c") return &Halo::m200c;
  if (name == "radius") return &Halo::radius;
  HUBBLE_CHECK(name == "heavy_share", "a halo has no {}", name);
  return &Halo::heavy_share;
}

void add_to_members(std::span<Halo> halos, std::string_view name, std::span<const double> values) {
  const std::function<double&(Halo&)> member_of = halo_member(name);
  for (size_t i = 0; i < halos.size(); ++i) {
    double& member = member_of(halos[i]);
    member = std::isnan(member) ? values[i] : member + values[i];
  }
}

void sort_by_number(HaloTable& table) {
  if (std::ranges::is_sorted(table.rows, {}, &Halo::number)) return;
  std::vector<size_t> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t row) { return table.rows[row].number; });
  const auto arrange = [&]<class T>(std::vector<T>& values) {
    std::vector<T> arranged(values.size());
    std::ranges::transform(order, arranged.begin(), [&](size_t row) { return values[row]; });
    values = std::move(arranged);
  };
  arrange(table.rows);
  for (HaloColumn& column : table.columns) arrange(column.values);
}

}  // namespace

void HaloSources::add(std::string member, Source source, double factor) {
  std::vector<Feed>& feeds = member == "number" || member == "host" ? wholes_ : reals_;
  feeds.push_back({std::move(member), std::move(source), factor});
}

void HaloSources::keep(std::string name, Source source, double factor, Dimension dimension) {
  reals_.push_back({std::move(name), std::move(source), factor, std::move(dimension)});
}

void HaloSources::read_rows(uint64_t first, size_t count, HaloTable& table) const {
  // A whole number is also read as a real one, which shows whether it is missing.
  std::vector<std::vector<int64_t>> wholes(wholes_.size(), std::vector<int64_t>(count));
  std::vector<std::vector<double>> rounded(wholes_.size(), std::vector<double>(count));
  std::vector<std::vector<double>> reals(reals_.size(), std::vector<double>(count));
  std::vector<Request> requests;
  for (size_t k = 0; k < wholes.size(); ++k) {
    requests.push_back({&wholes_[k].source, wholes[k].data()});
    requests.push_back({&wholes_[k].source, rounded[k].data()});
  }
  for (size_t k = 0; k < reals.size(); ++k) requests.push_back({&reals_[k].source, reals[k].data()});
  read_together(first, count, requests);

  const std::span halos = std::span(table.rows).subspan(first, count);
  for (size_t i = 0; i < count; ++i) {
    halos[i].number = static_cast<int64_t>(first + i);
    for (size_t k = 0; k < wholes.size(); ++k) {
      const bool is_whole = rounded[k][i] == std::floor(rounded[k][i]);
      if (wholes_[k].name == "host") {
        halos[i].host = is_whole ? wholes[k][i] : no_halo;
      } else if (is_whole && rounded[k][i] >= 0) {
        halos[i].number = wholes[k][i];
      } else {
        throw data_error("{}: the halo of row {} has the number {}; give each a whole number that is not negative",
                         path_, first + i + 1, rounded[k][i]);
      }
    }
  }
  auto column = table.columns.begin();
  for (size_t k = 0; k < reals.size(); ++k) {
    const Feed& feed = reals_[k];
    for (double& value : reals[k]) value *= feed.factor;
    if (feed.of_column) {
      std::ranges::copy(reals[k], &(column++)->values[first]);
    } else if (feed.name == "count") {
      for (size_t i = 0; i < count; ++i) halos[i].count = std::max<int64_t>(0, converted<int64_t>(reals[k][i]));
    } else {
      add_to_members(halos, feed.name, reals[k]);
    }
  }
}

void HaloSources::check(const HaloTable& table) const {
  for (size_t row = 0; row < table.rows.size(); ++row) {
    const Halo& halo = table.rows[row];
    if (!std::isfinite(halo.position.x + halo.position.y + halo.position.z))
      throw data_error("{}: halo {} has no finite position; correct or remove it", path_, halo.number);
    if (row > 0 && table.rows[row - 1].number == halo.number)
      throw data_error("{}: two haloes have the number {}; keep those of one output and one run", path_, halo.number);
  }
}

HaloTable HaloSources::read() const {
  const double bytes = static_cast<double>(rows_) * static_cast<double>(sizeof(Halo) + 8 * reals_.size());
  if (bytes > static_cast<double>(available_memory())) {
    throw environment_error("{}: its {} haloes need {} of memory, and {} is free; use a larger node", path_,
                            format_count(rows_), format_bytes(bytes), format_bytes(available_memory()));
  }
  HaloTable table{std::vector<Halo>(rows_)};
  for (const Feed& feed : reals_) {
    if (feed.of_column) table.columns.push_back({feed.name, *feed.of_column, std::vector<double>(rows_)});
  }
  parallel_ranges(rows_, 1 << 13, [&](size_t begin, size_t end, int) { read_rows(begin, end - begin, table); });
  sort_by_number(table);
  check(table);
  return table;
}

}  // namespace hubble::io::halos
