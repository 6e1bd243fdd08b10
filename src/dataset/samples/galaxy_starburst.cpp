// The sample `galaxy`. It is rich in gas and forms stars in a burst, which makes fine maps of the gas.
// Its particles must stay as they were released.
#include <optional>

#include "dataset/samples/galaxy_model.hpp"

namespace hubble::galaxy {
namespace {

using Clump = Clumps::Clump;

constexpr Vec3 bulge_shape{1, 1, 0.68};
constexpr Vec3 halo_shape{1.08, 1, 0.86};

constexpr Spheroid halo{.mass = 1.2e11, .scale = 27, .edge = 130};
constexpr Spheroid bulge{.mass = 5e9, .scale = 0.7, .edge = 30};
constexpr Spheroid nucleus{.mass = 1e8, .scale = 0.0012, .edge = 0.3};
constexpr Spheroid corona{.mass = 6.5e8, .scale = 14, .edge = 60};  // Of hot gas.
constexpr Disc gas_disc{.mass = 2.6e10, .scale = gas_scale, .thickness = 0.07, .wave = 0.05};
constexpr Disc old_disc{.mass = 2.2e10, .scale = old_star_scale, .thickness = 0.26, .wave = 0.035, .dispersion = 22};
constexpr Disc young_disc{.mass = 4.5e9, .scale = gas_scale, .thickness = 0.06, .wave = 0.05};

// Of a circular orbit, as if all the mass above lay in spherical shells.
double angular_speed(double radius) {
  const double mass = halo.mass_within(radius) + bulge.mass_within(radius) + nucleus.mass_within(radius) +
                      old_disc.mass_within(radius) +
                      gas_disc.mass_within(radius) * (1 + young_disc.mass / gas_disc.mass);
  return std::sqrt(gravity * mass / (radius * radius * radius));
}

double volume_of(Vec3 shape) { return shape.x * shape.y * shape.z; }

double metals_at(double radius, double scatter, Random& random) {
  return solar_metals * std::exp(0.7 - 0.11 * radius + scatter * random.uniform(-1, 1));
}

double halo_density(Vec3 position) { return halo.density(glm::length(position / halo_shape)) / volume_of(halo_shape); }

double spheroid_star_density(Vec3 position) {
  return bulge.density(glm::length(position / bulge_shape)) / volume_of(bulge_shape) +
         nucleus.density(glm::length(position));
}

double smooth_star_density(Vec3 position) { return spheroid_star_density(position) + old_disc.density(position); }

Motion in_galaxy(const Spheroid& body, Vec3 shape, double time, Random& random) {
  const double radius = body.draw_radius(random);
  return circle(radius, angular_speed(radius), time, random).scaled(shape);
}

Particle in_satellite(const Clump& clump, double time, Random& random) {
  Random orbit(clump.seed);
  return in_clump(clump, circle(clump.radius, angular_speed(clump.radius), time, orbit), time, random);
}

// Pressure holds it up, so it turns more slowly than the disc.
Particle corona_gas(double time, Random& random) {
  const double radius = corona.draw_radius(random), omega = 75 / (radius + 3);
  const Vec3 start = radius * random.direction();
  const double sine = std::sin(omega * time), cosine = std::cos(omega * time);
  const Vec3 position{cosine * start.x - sine * start.y, sine * start.x + cosine * start.y, start.z};
  return {.motion = {position, omega * Vec3{-position.y, position.x, 0}},
          .density = corona.density(radius),
          .temperature = 1.5e6 / (1 + radius / 25) * random.uniform(0.8, 1.2),
          .metals = solar_metals * random.uniform(0.2, 0.4)};
}

// A disc's particles are spread evenly among the others of their family, and numbered without gaps, as its pattern
// needs. Gives the number of a particle that is one of them.
std::optional<uint64_t> number_among(uint64_t index, double share) {
  const auto before = [&](uint64_t i) { return static_cast<uint64_t>(static_cast<double>(i) * share); };
  return before(index + 1) > before(index) ? std::optional(before(index)) : std::nullopt;
}

Clump satellite(double mass, double scale, double radius, uint64_t seed) {
  return {.body = {mass, scale, 9 * scale}, .radius = radius, .age = 11, .seed = seed};
}

class Starburst final : public Model {
 public:
  explicit Starburst(int detail);

  uint64_t count(Family family, uint64_t of_all) const override { return of_all / (family == Family::gas ? 2 : 8); }
  double mass(Family family) const override;
  Particle particle(Family family, uint64_t index, double time) const override;

 private:
  Particle gas(uint64_t index, double time, Random& random) const;
  Particle disc_gas(uint64_t index, double time, Random& random) const;
  Particle dark(double time, Random& random) const;
  Particle star(uint64_t index, double time, Random& random) const;
  Particle disc_star(uint64_t index, double time, Random& random) const;
  Particle cluster_star(double time, Random& random) const;

  Pattern gas_;
  Pattern old_stars_;
  Clumps subhaloes_;
  Clumps young_clusters_;
  Clumps satellites_;  // Globular clusters, and the stars of the largest subhaloes.
};

Starburst::Starburst(int detail) : gas_(gas_pattern, detail), old_stars_(old_star_pattern, detail / 2) {
  Random random(1);
  for (int i = 0; i < 240; ++i) {
    const double mass = draw_mass(2e7, 4e9, random), scale = 0.55 * std::cbrt(mass / 1e8);
    const double radius = 22 + 95 * std::pow(random.uniform(), 1.4);
    const uint64_t seed = random.bits();
    subhaloes_.add(satellite(mass, scale, radius, seed));
    if (mass > 3e8) satellites_.add(satellite(0.03 * mass, 0.2 * scale, radius, seed));
  }
  for (int i = 0; i < 70; ++i) {
    const double mass = draw_mass(5e5, 5e6, random), radius = 2 + 24 * std::pow(random.uniform(), 2);
    satellites_.add(satellite(mass, 0.012, radius, random.bits()));
  }
  // Clusters are born in the densest clouds, and swell as they age.
  for (uint64_t index = 0; young_clusters_.mass() < young_disc.mass; ++index) {
    const Pattern::Point point = gas_.draw(index, random);
    if (contrast_of(point) < random.uniform(1, 9) || point.radius < random.uniform(0.5, 4)) continue;
    const double mass = draw_mass(3e5, 3e7, random), age = 0.002 * std::pow(60, random.uniform());
    const double scale = 0.05 * std::cbrt(mass / 1e6) * (0.3 + 14 * age);
    young_clusters_.add({{mass, scale, 7 * scale}, point.radius, point.azimuth + 1.2 * age, age, random.bits()});
  }
}

double Starburst::mass(Family family) const {
  if (family == Family::gas) return gas_disc.mass + corona.mass;
  if (family == Family::dark) return halo.mass + subhaloes_.mass();
  return old_disc.mass + young_clusters_.mass() + bulge.mass + nucleus.mass + satellites_.mass();
}

Particle Starburst::particle(Family family, uint64_t index, double time) const {
  Random random(2 + static_cast<uint64_t>(family), index);
  if (family == Family::gas) return gas(index, time, random);
  return family == Family::dark ? dark(time, random) : star(index, time, random);
}

Particle Starburst::gas(uint64_t index, double time, Random& random) const {
  const auto in_disc = number_among(index, gas_disc.mass / mass(Family::gas));
  return in_disc ? disc_gas(*in_disc, time, random) : corona_gas(time, random);
}

Particle Starburst::disc_gas(uint64_t index, double time, Random& random) const {
  const Pattern::Point point = gas_.draw(index, random);
  const DiscMotion orbit = disc_orbit(gas_disc, point.radius, angular_speed(point.radius), point.azimuth, time, random);
  return {.motion = orbit.motion,
          .density = gas_disc.mass * point.share * orbit.concentration + corona.density(point.radius),
          .temperature = disc_temperature(contrast_of(point), random),
          .metals = metals_at(point.radius, 0.15, random)};
}

Particle Starburst::dark(double time, Random& random) const {
  Particle particle = random.uniform() * mass(Family::dark) < halo.mass
                          ? Particle{.motion = in_galaxy(halo, halo_shape, time, random)}
                          : in_satellite(subhaloes_.draw(random), time, random);
  particle.density += halo_density(particle.motion.position);
  return particle;
}

Particle Starburst::star(uint64_t index, double time, Random& random) const {
  if (const auto in_disc = number_among(index, old_disc.mass / mass(Family::star))) {
    return disc_star(*in_disc, time, random);
  }

  double choice = random.uniform() * (mass(Family::star) - old_disc.mass);
  const auto takes = [&](double mass) { return (choice -= mass) < 0; };
  Particle particle;
  if (takes(young_clusters_.mass())) {
    particle = cluster_star(time, random);
  } else if (takes(satellites_.mass())) {
    particle = in_satellite(satellites_.draw(random), time, random);
    particle.metals = solar_metals * random.uniform(0.02, 0.1);
  } else {
    particle.motion =
        takes(nucleus.mass) ? in_galaxy(nucleus, Vec3{1}, time, random) : in_galaxy(bulge, bulge_shape, time, random);
    particle.age = random.uniform(9, 12.5);
    particle.metals = metals_at(3 * glm::length(particle.motion.position), 0.6, random);
  }
  particle.density += smooth_star_density(particle.motion.position);
  return particle;
}

Particle Starburst::disc_star(uint64_t index, double time, Random& random) const {
  const Pattern::Point point = old_stars_.draw(index, random);
  const DiscMotion orbit = disc_orbit(old_disc, point.radius, angular_speed(point.radius), point.azimuth, time, random);
  const double age = 0.2 + 10.5 * random.uniform() / (1 + point.radius / 14);  // The disc grew from the inside out.
  return {.motion = orbit.motion,
          .density = old_disc.mass * point.share * orbit.concentration + spheroid_star_density(orbit.motion.position),
          .metals = metals_at(point.radius, 0.4, random) * (1 - age / 18),
          .age = age};
}

Particle Starburst::cluster_star(double time, Random& random) const {
  const Clump& cluster = young_clusters_.draw(random);
  Random orbit(cluster.seed);
  const Motion center =
      disc_orbit(young_disc, cluster.radius, angular_speed(cluster.radius), cluster.azimuth, time, orbit).motion;
  Particle particle = in_clump(cluster, center, time, random);
  particle.metals = metals_at(cluster.radius, 0.15, orbit);
  return particle;
}

}  // namespace

std::shared_ptr<const Model> starburst_model(int detail) { return std::make_shared<const Starburst>(detail); }

}  // namespace hubble::galaxy
