#include "dataset/samples/box.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/random.hpp"

namespace hubble {
namespace {

constexpr int halo_count = 4000;
constexpr double background = 0.35;
constexpr double neighbors = 32;
constexpr double sampled_mass = 0.83;  // Of each Hernquist profile: out to about ten scale radii.
constexpr double velocity_dispersion = 0.01;
constexpr double pi = std::numbers::pi;

enum Property : uint8_t { x, y, z, mass, h, density, vx, vy, vz, properties };
constexpr std::array<std::string_view, properties> property_names{"x",       "y",  "z",  "mass", "h",
                                                                  "density", "vx", "vy", "vz"};

struct Halo {
  Vec3 center;
  double radius = 0;
  double mass = 0;        // Of the whole profile.
  double cumulative = 0;  // The share of the halo particles that are in this one or a larger.
};

class BoxSample final : public Snapshot {
 public:
  explicit BoxSample(uint64_t particles) {
    info_ = {.path = "box", .format = "sample", .time = 1, .density_file = true, .period = Vec3{1}};
    const Dimension length{.length = 1}, velocity{.velocity = 1};
    const std::array<Dimension, properties> dimensions{
        length,   length,   length,  Dimension{.mass = 1}, length, Dimension{.length = -3, .mass = 1},
        velocity, velocity, velocity};
    Part& part = info_.parts.emplace_back(Part{.family = Family::dark, .count = particles});
    for (size_t p = 0; p < properties; ++p) part.quantities.push_back({std::string(property_names[p]), dimensions[p]});
    place_haloes();
  }

  const SnapshotInfo& info() const override { return info_; }
  bool is_single(size_t /*part*/, std::string_view /*quantity*/) const override { return true; }

  void read(size_t /*part*/, uint64_t first, size_t count, std::span<const Destination> destinations) const override {
    std::vector<size_t> wanted;
    for (const Destination& destination : destinations) {
      wanted.push_back(std::ranges::find(property_names, destination.quantity) - property_names.begin());
      HUBBLE_CHECK(wanted.back() < properties, "the box has no {}", destination.quantity);
    }
    const bool placed = std::ranges::any_of(wanted, [](size_t p) { return p < vx; });
    const bool moving = std::ranges::any_of(wanted, [](size_t p) { return p >= vx; });
    constexpr size_t run = 256;
    std::array<std::array<float, run>, properties> values{};
    for (size_t done = 0; done < count; done += run) {
      const size_t size = std::min(run, count - done);
      for (size_t i = 0; i < size; ++i) {
        if (placed) place(first + done + i, values, i);
        if (!moving) continue;
        Random random(3, first + done + i);
        for (const Property p : {vx, vy, vz}) values[p][i] = static_cast<float>(velocity_dispersion * random.normal());
      }
      for (size_t d = 0; d < wanted.size(); ++d) {
        std::visit([&](auto* out) { std::copy_n(values[wanted[d]].begin(), size, out + done); },
                   destinations[d].values);
      }
    }
  }

 private:
  void place_haloes() {
    double harmonic = 0, cumulative = 0;
    for (int rank = 1; rank <= halo_count; ++rank) harmonic += 1.0 / rank;
    Random random(1);
    for (int rank = 1; rank <= halo_count; ++rank) {
      const double share = 1 / (rank * harmonic);
      const Vec3 center = rank == 1 ? Vec3{0} : uniform_point(random);
      haloes_.push_back({center, 4e-4 * std::cbrt(1.0 * halo_count / rank), (1 - background) * share / sampled_mass,
                         cumulative += share});
    }
    haloes_.back().cumulative = 1;
    for (size_t i = 0, halo = 0; i < first_halo_.size(); ++i) {
      while (haloes_[halo].cumulative * static_cast<double>(first_halo_.size()) < static_cast<double>(i)) ++halo;
      first_halo_[i] = static_cast<uint16_t>(halo);
    }
  }

  static Vec3 uniform_point(Random& random) { return Vec3{random.uniform(), random.uniform(), random.uniform()} - 0.5; }

  const Halo& halo_at(double share) const {
    size_t halo = first_halo_[static_cast<size_t>(share * static_cast<double>(first_halo_.size()))];
    while (haloes_[halo].cumulative < share) ++halo;
    return haloes_[halo];
  }

  template <class Values>
  void place(uint64_t index, Values& values, size_t i) const {
    Random random(2, index);
    Vec3 position;
    double rho = background;
    if (random.uniform() < background) {
      position = uniform_point(random);
    } else {
      const Halo& halo = halo_at(random.uniform());
      const double s = std::sqrt(sampled_mass * random.uniform());
      const double a = halo.radius, r = a * s / (1 - s);
      position = halo.center + r * random.direction();
      rho += halo.mass * a / (2 * pi * r * (r + a) * (r + a) * (r + a));
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double p = position[axis];
      const auto wrapped = static_cast<float>(p < -0.5 ? p + 1 : p >= 0.5 ? p - 1 : p);
      values[axis][i] = wrapped < 0.5F ? wrapped : -0.5F;
    }
    const double particle_mass = 1 / static_cast<double>(info_.parts[0].count);
    values[mass][i] = static_cast<float>(particle_mass);
    values[density][i] = static_cast<float>(rho);
    values[h][i] = 0.5F * std::cbrt(static_cast<float>(3 * neighbors * particle_mass / (4 * pi * rho)));
  }

  SnapshotInfo info_;
  std::vector<Halo> haloes_;
  std::array<uint16_t, 32768> first_halo_{};  // The first halo that a share of i/32768 or more can fall in.
};

}  // namespace

std::shared_ptr<const Snapshot> box_sample(uint64_t particles) { return std::make_shared<BoxSample>(particles); }

}  // namespace hubble
