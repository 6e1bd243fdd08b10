// What the types and arrays of a snapshot of Gadget's kind mean.
#pragma once

#include "io/assembly.hpp"
#include "io/param.hpp"

namespace hubble::io::gadget {

enum class Code { gadget, arepo, swift };

// From the header and its neighbours. Numbers are 0 where the file has none.
struct Run {
  Code code = Code::gadget;
  double time = 0;  // The expansion factor in a cosmological run.
  double redshift = 0;
  std::optional<bool> comoving;
  Vec3 box{0};
  double omega_matter = 0;
  double omega_lambda = 0;
  double little_h = 0;
  std::vector<double> masses;  // By type, for those that store none.

  double length_cm = 0;
  double mass_grams = 0;
  double velocity_cm_per_s = 0;
  std::string units_source;

  double support = 1;  // The kernel's radius, in stored smoothing lengths.
  double adiabatic_index = 5.0 / 3;
  double hydrogen_fraction = 0.76;
  bool entropy_for_energy = false;
};

// Takes the units from a parameter file, if it has any.
void take_params(Run& run, const Params& params);

// Sets the time, box and units, gives each type its family, and adds Hubble's names for the file's arrays.
void interpret(Assembly& assembly, const Run& run, const OpenOptions& options);

}  // namespace hubble::io::gadget
