// The sample `spiral`. It has about the masses, the star formation and the dust of the Milky Way, so that it looks like
// a real galaxy in starlight.
#include <array>
#include <numbers>

#include "dataset/samples/galaxy_model.hpp"

namespace hubble::galaxy {
namespace {

constexpr Spheroid halo{.mass = 6e11, .scale = 32, .edge = 160};
constexpr Spheroid bulge{.mass = 2.1e10, .scale = 1, .edge = 14};
constexpr Vec3 bulge_shape{1, 1, 0.7};
constexpr Disc gas_disc{.mass = 6e9, .scale = gas_scale, .thickness = 0.05, .wave = 0.05};
constexpr Disc old_disc{.mass = 3e10, .scale = old_star_scale, .thickness = 0.38, .wave = 0.035, .dispersion = 28};
constexpr Disc arm_disc{.mass = 2.6e9, .scale = gas_scale, .thickness = 0.15, .wave = 0.05, .dispersion = 8};
constexpr Disc young_disc{.mass = 3e8, .scale = gas_scale, .thickness = 0.08, .wave = 0.05};

// The ages in the young disc, whose stars are still in their clusters. The arms' stars are older.
constexpr double youngest = 0.004, oldest_cluster = 0.15;

// The stars take turns in rounds of 16 particles: so many are of the old disc, the bulge, the arms and the clusters.
// Young stars have little of the mass and much of the light, so their particles are lighter.
constexpr uint64_t round_size = 16, old_turns = 6, bulge_turns = 3, arm_turns = 4, cluster_turns = 3;
constexpr double star_mass = old_disc.mass + bulge.mass + arm_disc.mass + young_disc.mass;
constexpr double smooth_neighbors = 128;  // Where real stars are countless, wide kernels hide the particles' grain.

double weight_of(double mass, uint64_t turns) { return mass / star_mass * round_size / static_cast<double>(turns); }

// Of a circular orbit, as if all the mass lay in spherical shells.
double angular_speed(double radius) {
  double mass = halo.mass_within(radius) + bulge.mass_within(radius) + old_disc.mass_within(radius);
  mass += gas_disc.mass_within(radius) * (1 + (arm_disc.mass + young_disc.mass) / gas_disc.mass);
  return std::sqrt(gravity * mass / (radius * radius * radius));
}

// Twice the Sun's in the middle, and falling by 0.035 dex in a kpc.
double metals_at(double radius) { return 2 * solar_metals * std::exp(-0.08 * radius); }

// As in many real spirals, the gas thins out where the bulge takes over.
double hollow_at(double radius) {
  return glm::smoothstep(0.0, 1.2, radius) * (0.25 + 0.75 * glm::smoothstep(0.0, 7.0, radius)) + 0.01;
}
double hollow_gas_pattern(double x, double y) { return hollow_at(std::hypot(x, y)) * gas_pattern(x, y); }
double cloudiness_of(const Pattern::Point& point) { return 0.8 * contrast_of(point) / hollow_at(point.radius); }

// Whole clouds swing up and down through the plane, so that the dust lane has ragged edges.
Motion bobbing(const Pattern::Point& point, double time) {
  constexpr double frequency = 60;  // In km/s per kpc.
  const auto [a, b] = ripples_at(point.radius * std::cos(point.azimuth), point.radius * std::sin(point.azimuth));
  const double reach = 2.5 * gas_disc.thickness_at(point.radius);
  const double sine = std::sin(frequency * time), cosine = std::cos(frequency * time);
  return {{0, 0, reach * (a * cosine + b * sine)}, {0, 0, reach * frequency * (b * cosine - a * sine)}};
}

class Spiral final : public Model {
 public:
  explicit Spiral(int detail)
      : gas_(hollow_gas_pattern, detail),
        old_stars_(old_star_pattern, detail / 2),
        arm_stars_(arm_star_pattern, detail / 2) {
    Random random(1);
    double weighted_age = 0;
    // Clusters are born in the densest clouds, and drift out of the dust lanes as they age and swell. Each gets
    // particles by its light, which falls about as 1/age.
    for (uint64_t index = 0, made = 0; made < 9000; ++index) {
      const Pattern::Point point = gas_.draw(index, random);
      if (cloudiness_of(point) < random.uniform(0.5, 6) || point.radius < random.uniform(1.5, 4)) continue;
      const double share = draw_mass(1, 120, random);
      const double age = youngest * std::pow(oldest_cluster / youngest, random.uniform());
      const double scale = std::cbrt(share) * (0.008 + 0.7 * age);
      const double drift = (0.09 + 2.5 * age) * random.uniform(0.2, 1.8);
      clusters_.add({{share, scale, 8 * scale}, point.radius, point.azimuth + drift, age, random.bits()});
      weighted_age += share * age;
      ++made;
    }
    mean_cluster_age_ = weighted_age / clusters_.mass();
  }

  uint64_t count(Family family, uint64_t of_all) const override { return of_all / (family == Family::gas ? 3 : 16); }

  double mass(Family family) const override {
    return family == Family::gas ? gas_disc.mass : family == Family::dark ? halo.mass : star_mass;
  }

  Particle particle(Family family, uint64_t index, double time) const override {
    Random random(2 + static_cast<uint64_t>(family), index);
    if (family == Family::gas) return gas(index, time, random);
    if (family == Family::dark) return in_spheroid(halo, Vec3{1}, time, random);

    // A disc's pattern needs its particles numbered without gaps.
    const uint64_t round = index / round_size, turn = index % round_size;
    if (turn < old_turns) return old_star(round * old_turns + turn, time, random);
    if (turn < old_turns + arm_turns) return arm_star(round * arm_turns + turn - old_turns, time, random);
    return turn < old_turns + arm_turns + bulge_turns ? bulge_star(time, random) : cluster_star(time, random);
  }

 private:
  static Particle in_spheroid(const Spheroid& body, Vec3 shape, double time, Random& random) {
    const double radius = body.draw_radius(random);
    return {.motion = circle(radius, angular_speed(radius), time, random).scaled(shape),
            .density = body.density(radius) / (shape.x * shape.y * shape.z)};
  }

  static Particle in_disc(const Disc& disc, const Pattern::Point& point, double time, Random& random) {
    const DiscMotion orbit = disc_orbit(disc, point.radius, angular_speed(point.radius), point.azimuth, time, random);
    return {.motion = orbit.motion,
            .density = disc.mass * point.share * orbit.concentration,
            .metals = metals_at(point.radius)};
  }

  Particle gas(uint64_t index, double time, Random& random) const {
    const Pattern::Point point = gas_.draw(index, random);
    Particle particle = in_disc(gas_disc, point, time, random);
    particle.motion = particle.motion + bobbing(point, time);
    particle.temperature = disc_temperature(cloudiness_of(point), random);
    return particle;
  }

  static Particle bulge_star(double time, Random& random) {
    Particle star = in_spheroid(bulge, bulge_shape, time, random);
    star.age = random.uniform(10, 12);
    star.metals = metals_at(3 * glm::length(star.motion.position));
    star.weight = weight_of(bulge.mass, bulge_turns);
    star.neighbors = 3 * smooth_neighbors;  // Its particles lie at random, and a disc's more evenly.
    return star;
  }

  Particle old_star(uint64_t index, double time, Random& random) const {
    const Pattern::Point point = old_stars_.draw(index, random);
    Particle star = in_disc(old_disc, point, time, random);
    star.age = 1.5 + 9 * random.uniform(0.5, 1) / (1 + point.radius / 7);  // The disc grew from the inside out.
    star.metals *= 0.8;
    star.weight = weight_of(old_disc.mass, old_turns);
    star.neighbors = smooth_neighbors;
    return star;
  }

  Particle arm_star(uint64_t index, double time, Random& random) const {
    Particle star = in_disc(arm_disc, arm_stars_.draw(index, random), time, random);
    star.age = random.uniform(oldest_cluster, 1.2);
    star.weight = weight_of(arm_disc.mass, arm_turns);
    star.neighbors = smooth_neighbors;
    return star;
  }

  Particle cluster_star(double time, Random& random) const {
    const Clumps::Clump& cluster = clusters_.draw(random);
    Random orbit(cluster.seed);
    const double omega = angular_speed(cluster.radius);
    const Motion center = disc_orbit(young_disc, cluster.radius, omega, cluster.azimuth, time, orbit).motion;
    Particle star = in_clump(cluster, center, time, random);
    const double heaviness = cluster.age / mean_cluster_age_;
    star.density *= heaviness * young_disc.mass / clusters_.mass();  // The table holds shares, and not masses.
    star.metals = metals_at(cluster.radius);
    star.weight = heaviness * weight_of(young_disc.mass, cluster_turns);
    return star;
  }

  Pattern gas_;
  Pattern old_stars_;
  Pattern arm_stars_;
  Clumps clusters_;
  double mean_cluster_age_ = 0;  // Over their particles.
};

}  // namespace

std::shared_ptr<const Model> spiral_model(int detail) { return std::make_shared<const Spiral>(detail); }

}  // namespace hubble::galaxy
