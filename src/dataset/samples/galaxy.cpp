#include "dataset/samples/galaxy.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "dataset/samples/galaxy_model.hpp"

namespace hubble {
namespace {

// tform counts from the Big Bang, this long before time 0: a negative one would mark a black hole in a TIPSY file.
constexpr double universe_age = 14;

// A particle and what it shares with its part.
struct Record {
  galaxy::Particle particle;
  double mass = 0;
  double time = 0;
  uint64_t id = 0;
};

struct Source {
  Quantity quantity;
  FamilySet families;
  double (*value)(const Record&);
};

// With the factor 0.985, the sphere of radius 2h holds 32 particles.
double smoothing_length(const Record& record) {
  return 0.985 * std::cbrt(record.particle.neighbors / 32 * record.mass / record.particle.density);
}

// Stars give back about 45% of their mass to the gas in 10 Gyr, most of it early.
double initial_mass(const Record& record) { return record.mass / (1 - 0.047 * std::log1p(record.particle.age / 8e-4)); }

const std::vector<Source>& sources() {
  constexpr FamilySet all = FamilySet::all(), gas{Family::gas}, stars{Family::star}, both{Family::gas, Family::star};
  static const std::vector<Source> table{
      {{"x", {.length = 1}}, all, [](const Record& r) { return r.particle.motion.position.x; }},
      {{"y", {.length = 1}}, all, [](const Record& r) { return r.particle.motion.position.y; }},
      {{"z", {.length = 1}}, all, [](const Record& r) { return r.particle.motion.position.z; }},
      {{"vx", {.velocity = 1}}, all, [](const Record& r) { return r.particle.motion.velocity.x; }},
      {{"vy", {.velocity = 1}}, all, [](const Record& r) { return r.particle.motion.velocity.y; }},
      {{"vz", {.velocity = 1}}, all, [](const Record& r) { return r.particle.motion.velocity.z; }},
      {{"mass", {.mass = 1}}, all, [](const Record& r) { return r.mass; }},
      {{"id", {.is_number = true}}, all, [](const Record& r) { return static_cast<double>(r.id); }},
      {{"density", {.length = -3, .mass = 1}}, all, [](const Record& r) { return r.particle.density; }},
      {{"h", {.length = 1}}, all, smoothing_length},
      {{"temperature", {.fixed_unit = "K"}}, gas, [](const Record& r) { return r.particle.temperature; }},
      {{"metals", {.is_number = true}}, both, [](const Record& r) { return r.particle.metals; }},
      {{"tform", {.time = 1}}, stars, [](const Record& r) { return universe_age - r.particle.age; }},
      {{"age", {.time = 1}}, stars, [](const Record& r) { return r.particle.age + r.time; }},
      {{"massform", {.mass = 1}}, stars, initial_mass},
  };
  return table;
}

const Source& source_of(std::string_view name) {
  const auto found = std::ranges::find(sources(), name, [](const Source& s) -> auto& { return s.quantity.name; });
  HUBBLE_CHECK(found != sources().end(), "the galaxy has no {}", name);
  return *found;
}

Part part_of(Family family, uint64_t count) {
  Part part{.family = family, .count = count};
  for (const Source& source : sources()) {
    if (source.families.contains(family)) part.quantities.push_back(source.quantity);
  }
  return part;
}

class Galaxy final : public Snapshot {
 public:
  Galaxy(std::string name, std::shared_ptr<const galaxy::Model> model, uint64_t particles, double time)
      : model_(std::move(model)) {
    info_.path = std::move(name);
    info_.format = "sample";
    info_.time = time;
    info_.units = {.length_kpc = 1, .mass_msun = 1, .velocity_kms = 1, .source = "the sample's own"};
    const uint64_t dark = model_->count(Family::dark, particles), gas = model_->count(Family::gas, particles);
    for (const Part& part :
         {part_of(Family::gas, gas), part_of(Family::dark, dark), part_of(Family::star, particles - gas - dark)}) {
      if (part.count > 0) info_.parts.push_back(part);
    }
  }

  const SnapshotInfo& info() const override { return info_; }

  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const override {
    const Family family = info_.parts.at(part).family;
    const double mass = model_->mass(family) / static_cast<double>(info_.parts[part].count);
    uint64_t first_id = 0;
    for (size_t earlier = 0; earlier < part; ++earlier) first_id += info_.parts[earlier].count;

    std::vector<Record> records;
    for (size_t done = 0; done < count; done += records.size()) {
      records.resize(std::min<size_t>(count - done, 256));  // Few enough to stay in the nearest cache.
      uint64_t index = first + done;
      for (Record& record : records) {
        record = {model_->particle(family, index, info_.time), mass, info_.time, first_id + index};
        record.mass *= record.particle.weight;
        ++index;
      }
      for (const Destination& destination : destinations) {
        const auto value = source_of(destination.quantity).value;
        std::visit([&](auto* values) { std::ranges::transform(records, values + done, value); }, destination.values);
      }
    }
  }

 private:
  std::shared_ptr<const galaxy::Model> model_;
  SnapshotInfo info_;
};

}  // namespace

std::shared_ptr<const Snapshot> galaxy_sample(uint64_t particles, double time, GalaxyKind kind) {
  return GalaxySamples().at(particles, time, kind);
}

std::shared_ptr<const Snapshot> GalaxySamples::at(uint64_t particles, double time, GalaxyKind kind) {
  const int detail = particles < 200'000 ? 256 : particles < 1'000'000 ? 512 : 1024;  // No finer than they can show.
  const bool is_spiral = kind == GalaxyKind::spiral;
  auto model = models_[{kind, detail}].lock();
  if (!model)
    models_[{kind, detail}] = model = is_spiral ? galaxy::spiral_model(detail) : galaxy::starburst_model(detail);
  return std::make_shared<const Galaxy>(is_spiral ? "spiral" : "galaxy", std::move(model), particles, time);
}

}  // namespace hubble
