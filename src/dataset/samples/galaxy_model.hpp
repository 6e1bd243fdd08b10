// What the sample galaxies are made of. Each has a file of its own, and these parts are common to both.
#pragma once

#include <memory>
#include <vector>

#include "core/family.hpp"
#include "dataset/samples/galaxy_orbits.hpp"
#include "dataset/samples/galaxy_pattern.hpp"

namespace hubble::galaxy {

inline constexpr double solar_metals = 0.014;

struct Particle {
  Motion motion;
  double density = 0;      // Of its own family, from the model's formulae.
  double temperature = 0;  // K.
  double metals = 0;       // Mass fraction.
  double age = 0;          // At time 0.
  double weight = 1;       // Its mass over the mean of its family.
  double neighbors = 32;   // How many particles like it the sphere of radius 2h holds.
};

// Small spheres, each with a share of the particles that follows its mass: subhaloes, or star clusters.
class Clumps {
 public:
  struct Clump {
    Spheroid body;
    double radius = 0;  // Of its orbit.
    double azimuth = 0;
    double age = 0;
    uint64_t seed = 0;  // Fixes the rest of its orbit.
  };

  void add(const Clump& clump);
  double mass() const { return cumulative_.empty() ? 0 : cumulative_.back(); }
  const Clump& draw(Random& random) const;

 private:
  std::vector<Clump> clumps_;
  std::vector<double> cumulative_;
};

// Between two masses, with as much mass in each decade.
double draw_mass(double least, double most, Random& random);

// A particle that circles in a clump, whose centre moves as `center` does.
Particle in_clump(const Clumps::Clump& clump, const Motion& center, double time, Random& random);

// For a point of the gas's pattern: its surface density over what a smooth disc would have there.
double contrast_of(const Pattern::Point& point);

// The temperature of a disc's gas at that contrast: cold clouds, a warm medium near 10^4 K, and hot bubbles.
double disc_temperature(double contrast, Random& random);

class Model {
 public:
  virtual ~Model() = default;

  virtual uint64_t count(Family family, uint64_t of_all) const = 0;  // The stars take the rest, and are not asked.
  virtual double mass(Family family) const = 0;
  virtual Particle particle(Family family, uint64_t index, double time) const = 0;
};

// `detail` is the number of cells along a side of the table of the gas, and a power of two.
std::shared_ptr<const Model> starburst_model(int detail);
std::shared_ptr<const Model> spiral_model(int detail);

}  // namespace hubble::galaxy
