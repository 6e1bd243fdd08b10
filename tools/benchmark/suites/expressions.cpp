// An expression's column beside numexpr, and its frames beside those of a stored quantity.
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/atomic_file.hpp"
#include "core/threads.hpp"
#include "dataset/vocabulary.hpp"
#include "frames.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 9;
const std::vector<std::string> inputs{"density", "temperature"};

std::string save_inputs(const Bench& bench, const Group& group) {
  const std::string folder = bench.temporary("inputs");
  std::filesystem::create_directory(folder);
  for (const std::string& name : inputs) {
    AtomicFile file(fmt::format("{}/{}.f32", folder, name));
    file.write(std::as_bytes(group.field(name).terms().at(0).column->values()));
    file.commit();
  }
  return folder;
}

void run(const Bench& bench) {
  Shard shard(World(), galaxy_with_gas(bench.count(1e7)));
  const SnapshotInfo& info = shard.snapshot().info();
  const Selection gas{.families = {Family::gas}};
  shard.load(gas, inputs);
  Group& group = shard.groups().at(0);
  const std::string emission =
      Vocabulary(info, info.units, UnitSystem::file, {}, {}).quantity("density^2*sqrt(temperature)").served;
  const std::string size = fmt::format("{}, {} threads", short_count(group.size()), thread_count());

  const double ms = median_ms(repeats, [&](int) {
    group.drop(emission);
    shard.choose(gas, {&emission, 1});
  });
  const Field &found = group.field(emission), &density = group.field("density"), &heat = group.field("temperature");
  for (size_t slot = 0; slot < group.size(); slot += 997) {
    const double exact = density[slot] * density[slot] * std::sqrt(heat[slot]);
    Bench::require(std::abs(found[slot] / exact - 1) < 1e-7, "the expression's values are wrong");
  }
  const std::string work = "`density^2*sqrt(temperature)`, " + size;
  if (bench.python_has("numexpr")) {
    const auto figures = nlohmann::json::parse(bench.run_python("time_numexpr.py", {save_inputs(bench, group)}));
    for (const std::string kind : {"float32", "float64"})
      bench.faster({work, ms, "numexpr on " + kind, figures.at(kind).get<double>()}, 1);
  } else {
    bench.report(work + " (numexpr is not installed)", ms, "ms");
  }

  Renderer renderer(shard.world(), Backend::simd);
  std::vector<ValueMap> maps;
  const auto frames_of = [&](const std::string& quantity) {
    return [&, quantity](int frame) {
      renderer.draw(shard, {turned({.width = 40}, frame), {{gas, Mode::los, quantity}}}, maps);
    };
  };
  const std::vector<double> frames = median_ms(repeats, {frames_of(emission), frames_of("temperature")});
  bench.within({"Its later `los` frames, " + size, frames[0], "those of `temperature`", frames[1]}, 1.05);
}

const Suite suite{"expressions", "an expression beside numexpr, and its frames beside a stored quantity's", run};

}  // namespace
}  // namespace hubble::bench
