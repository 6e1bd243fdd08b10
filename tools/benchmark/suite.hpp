// What a benchmark suite works with. A suite is one file in suites/ that defines a Suite.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "parallel/world.hpp"

namespace hubble::bench {

struct Settings {
  double scale = 1;
  int ranks = 0;
  std::string python = "python3";
  std::string snapshot;
  std::string scratch;
};

// Hubble's time beside another's, from the same run. A target of 0 means that there is none.
struct Race {
  std::string work;
  double ms = 0;
  std::string baseline;
  double baseline_ms = 0;
};

class Bench {
 public:
  Bench(World world, Settings settings);

  const World& world() const { return world_; }
  const Settings& settings() const { return settings_; }
  uint64_t count(double usual) const;  // A number of particles or products, after --scale.

  // Rows of the table. The master prints them at once.
  void faster(const Race& race, double times = 0) const;  // Hubble is to be this many times as fast.
  void within(const Race& race, double times) const;      // Hubble may take this many times as long.
  void at_most(const std::string& work, double value, const std::string& unit, double limit) const;
  void at_least(const std::string& work, double value, const std::string& unit, double limit) const;
  void report(const std::string& work, double value, const std::string& unit) const;
  void skip(const std::string& work, const std::string& why) const;

  // A wrong result is not worth timing: this ends the suite, and fails the run.
  static void require(bool is_right, const std::string& what);

  // A path in a folder that is removed after the run.
  std::string temporary(const std::string& name) const;
  // One of Hubble's programs, from the folder that this one is in.
  static std::string program(const std::string& name);
  // The words that start a program on so many ranks; none in a build without MPI.
  static std::vector<std::string> launcher(int ranks);

  // Runs a program, with no shell, and returns its standard output. Throws unless it succeeds.
  static std::string run(const std::vector<std::string>& command);
  // The same for peers/SCRIPT, with as many threads as Hubble has.
  std::string run_python(const std::string& script, const std::vector<std::string>& arguments) const;
  bool python_has(const std::string& module) const;

 private:
  void print(const std::vector<std::string>& cells) const;

  World world_;
  Settings settings_;
};

// The median time of work(0), work(1) and so on, after one call that warms it up.
double median_ms(int repeats, const std::function<void(int)>& work);
// The same for several rivals, which take turns so that a busy spell of the machine slows them alike.
std::vector<double> median_ms(int repeats, const std::vector<std::function<void(int)>>& rivals);

// "2.7e7".
std::string short_count(uint64_t count);

struct Suite {
  enum Ranks : bool { alone, launched };  // A launched suite is started again under MPI, on --ranks ranks.

  Suite(std::string name, std::string help, void (*run)(const Bench&), Ranks ranks = alone);
  static std::vector<const Suite*>& all();

  std::string name;
  std::string help;
  void (*run)(const Bench&);
  Ranks ranks;
};

}  // namespace hubble::bench
