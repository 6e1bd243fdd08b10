#include "suite.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace hubble::bench {
namespace {

std::string figure(double value, const std::string& unit) {
  const std::string number = value >= 1000 && value < 1e6 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
  return unit.empty() ? number : number + " " + unit;
}

std::string verdict(bool is_met) { return is_met ? "met" : "**short**"; }

}  // namespace

Bench::Bench(World world, Settings settings) : world_(std::move(world)), settings_(std::move(settings)) {}

uint64_t Bench::count(double usual) const {
  return static_cast<uint64_t>(std::max(1.0, std::round(usual * settings_.scale)));
}

void Bench::print(const std::vector<std::string>& cells) const {
  if (!world_.is_master()) return;
  for (size_t i = 0; i < 6; ++i) fmt::print("| {}", i < cells.size() && !cells[i].empty() ? cells[i] + " " : "");
  fmt::print("|\n");
  std::fflush(stdout);
}

void Bench::faster(const Race& race, double times) const {
  const double ratio = race.baseline_ms / race.ms;
  print({race.work, figure(race.ms, "ms"), race.baseline + ": " + figure(race.baseline_ms, "ms"),
         figure(ratio, "") + "× as fast", times > 0 ? fmt::format("≥ {:g}×", times) : "",
         times > 0 ? verdict(ratio >= times) : ""});
}

void Bench::within(const Race& race, double times) const {
  const double ratio = race.ms / race.baseline_ms;
  print({race.work, figure(race.ms, "ms"), race.baseline + ": " + figure(race.baseline_ms, "ms"),
         figure(ratio, "") + "× as long", times > 0 ? fmt::format("≤ {:g}×", times) : "",
         times > 0 ? verdict(ratio <= times) : ""});
}

void Bench::at_most(const std::string& work, double value, const std::string& unit, double limit) const {
  print({work, figure(value, unit), "", "", "≤ " + figure(limit, unit), verdict(value <= limit)});
}

void Bench::at_least(const std::string& work, double value, const std::string& unit, double limit) const {
  print({work, figure(value, unit), "", "", "≥ " + figure(limit, unit), verdict(value >= limit)});
}

void Bench::report(const std::string& work, double value, const std::string& unit) const {
  print({work, figure(value, unit)});
}

void Bench::skip(const std::string& work, const std::string& why) const {
  print({work, "", "", "", "", "skipped: " + why});
}

void Bench::require(bool is_right, const std::string& what) {
  if (!is_right) throw Error(Fault::bug, "a timed result is wrong: " + what);
}

std::string Bench::temporary(const std::string& name) const { return settings_.scratch + "/" + name; }

double median_ms(int repeats, const std::function<void(int)>& work) { return median_ms(repeats, std::vector{work})[0]; }

std::vector<double> median_ms(int repeats, const std::vector<std::function<void(int)>>& rivals) {
  std::vector<std::vector<double>> times(rivals.size());
  for (const auto& work : rivals) work(repeats);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    for (size_t i = 0; i < rivals.size(); ++i) {
      const Stopwatch watch;
      rivals[i](repeat);
      times[i].push_back(watch.milliseconds());
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& some : times) {
    std::ranges::sort(some);
    medians.push_back((some[some.size() / 2] + some[(some.size() - 1) / 2]) / 2);
  }
  return medians;
}

std::string short_count(uint64_t count) {
  const double exponent = std::floor(std::log10(static_cast<double>(std::max<uint64_t>(count, 1))));
  return fmt::format("{:.3g}e{}", static_cast<double>(count) / std::pow(10, exponent), static_cast<int>(exponent));
}

Suite::Suite(std::string name, std::string help, void (*run)(const Bench&), Ranks ranks)
    : name(std::move(name)), help(std::move(help)), run(run), ranks(ranks) {
  all().push_back(this);
}

std::vector<const Suite*>& Suite::all() {
  static std::vector<const Suite*> suites;
  return suites;
}

}  // namespace hubble::bench
