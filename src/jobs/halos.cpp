#include "jobs/halos.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/halos/finder.hpp"
#include "core/cancel.hpp"
#include "core/text.hpp"
#include "io/atlas/stored_halos.hpp"
#include "io/halos/open_catalog.hpp"
#include "session/halo_view.hpp"
#include "session/typed.hpp"

namespace hubble {
namespace {

struct FindHalos {
  std::shared_ptr<const HaloCatalog> run(Engine& engine) const { return engine.find_halos(); }
};

struct MeasureHalos {
  std::vector<Halo> rows;
  std::vector<Halo> run(Engine& engine) const {
    return measure_halos({engine.shard(), {}, engine.setup().holding.period}, rows);
  }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows);
  }
};

// The particles may show that the header's period is wrong, which must be known before they are measured.
Settings with_output_loaded(const Master& master, Settings settings) {
  settings.position = std::floor(settings.position);
  master.load(settings, Selection{});
  return settings;
}

HaloCatalog read_halos(const Master& master, const Settings& settings) {
  HaloCatalog catalog = [&] {
    const Interruptible section;
    const Facts facts = master.source.facts(settings);
    if (uses_stored_halos(settings, facts)) return io::atlas::stored_halos(facts.info().path);
    return read_catalog(settings.halos.file, *master.source.snapshot(settings), settings.style.units);
  }();
  master.source.add_inputs(catalog.files);
  std::vector<Halo>& rows = catalog.halos.rows;
  const auto is_placed = [](const Halo& halo) { return !std::isnan(halo.position.x); };
  if (!rows.empty() && std::ranges::none_of(rows, is_placed))
    rows = master.ask(with_output_loaded(master, settings), MeasureHalos{rows});
  return catalog;
}

template <class Member>
auto column_of(const HaloTable& table, Member member) {
  std::vector<std::decay_t<std::invoke_result_t<Member, const Halo&>>> values(table.rows.size());
  std::ranges::transform(table.rows, values.begin(), member);
  return values;
}

}  // namespace

std::shared_ptr<const HaloCatalog> halos_of(const Master& master, const Settings& settings) {
  const Facts facts = master.source.facts(settings);
  if (facts.halos) return facts.halos;
  check_has_halos(settings, facts);
  std::shared_ptr<const HaloCatalog> catalog = facts.halo_search
                                                   ? master.ask(with_output_loaded(master, settings), FindHalos{})
                                                   : std::make_shared<const HaloCatalog>(read_halos(master, settings));
  master.source.keep_halos(settings, catalog);
  return catalog;
}

void frame_lone_halo(const Master& master, Settings& settings) {
  if (settings.camera.center || settings.cuts.empty()) return;
  const Facts facts = master.source.facts(settings);
  if (!has_halos(settings, facts)) return;
  for (const Cut& cut : selection_of(settings, facts, Cuts::without_the_view).cuts) {
    if (cut.quantity != halo_name || cut.comparison != Comparison::equal || !(cut.value >= 0 && cut.value < 0x1p63))
      continue;
    const std::shared_ptr<const HaloCatalog> catalog = halos_of(master, settings);
    const Halo* halo = catalog->halos.find(static_cast<int64_t>(cut.value) + cut.excess);
    if (halo == nullptr || std::isnan(halo->position.x)) continue;
    const Vec3 velocity = settings.camera.rest_velocity;
    const std::optional<double> r200 = settings.camera.r200;
    center_on_halo(settings, *halo);
    settings.camera.rest_velocity = velocity;  // A cut changes the frame, and no value.
    if (r200) set_r200(settings, r200);
    return;
  }
}

HaloListing listing_of(const HaloTable& table, const Gauge& gauge) {
  conversion(gauge.units, dimensions::mass * dimensions::length * dimensions::velocity, gauge.system);  // Or it throws.
  HaloListing listing{column_of(table, &Halo::number), column_of(table, &Halo::host)};
  std::vector<Measured>& columns = listing.columns;
  const auto add = [&](std::string name, const Dimension& dimension, auto member) {
    columns.push_back(gauge.amount(std::move(name), column_of(table, member), dimension));
  };
  columns.push_back({"count", column_of(table, [](const Halo& halo) { return static_cast<double>(halo.count); })});
  add("mass", dimensions::mass, &Halo::mass);
  for (int axis = 0; axis < 3; ++axis) {
    columns.push_back(gauge.position(position_names.at(axis), Vec3{0}));
    columns.back().values = column_of(table, [&](const Halo& halo) { return halo.position[axis]; });
  }
  for (int axis = 0; axis < 3; ++axis)
    add(velocity_names.at(axis), dimensions::velocity, [&](const Halo& halo) { return halo.velocity[axis]; });
  add("r200c", dimensions::length, &Halo::r200c);
  add("m200c", dimensions::mass, &Halo::m200c);
  for (const Family family : all_families) {
    add(fmt::format("mass_{}", name_of(family)), dimensions::mass,
        [&](const Halo& halo) { return halo.family_mass.at(static_cast<size_t>(family)); });
  }
  add("heavy_share", dimensions::number, &Halo::heavy_share);
  add("radius", dimensions::length, &Halo::radius);
  if (gauge.system != UnitSystem::file)
    columns.push_back(
        {gauge.system == UnitSystem::physical ? "physical" : "comoving", std::vector(table.rows.size(), 1.0)});
  return listing;
}

// It holds numbers alone, with all their digits.
std::string csv_of(const HaloTable& table, const Gauge& gauge) {
  const HaloListing listing = listing_of(table, gauge);
  std::string text = halo_name;
  const bool has_hosts = std::ranges::any_of(listing.hosts, [](int64_t host) { return host != no_halo; });
  const auto precedes_host = [&](const Measured& column) { return has_hosts && column.name == "radius"; };
  for (const Measured& column : listing.columns) text += "," + column.name + (precedes_host(column) ? ",host" : "");
  for (size_t row = 0; row < table.rows.size(); ++row) {
    fmt::format_to(std::back_inserter(text), "\n{}", listing.numbers[row]);
    for (const Measured& column : listing.columns) {
      const double value = column.values[row];
      fmt::format_to(std::back_inserter(text), ",{}", std::isnan(value) ? not_known : value + 0.0);
      if (precedes_host(column)) fmt::format_to(std::back_inserter(text), ",{}", listing.hosts[row]);
    }
  }
  return text + "\n";
}

}  // namespace hubble
