// One rank asks long work to stop, at moment after moment. All ranks must stop, and the same call must then succeed.
#include <chrono>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "analysis/center.hpp"
#include "analysis/marks.hpp"
#include "analysis/planted.hpp"
#include "analysis/records.hpp"
#include "analysis/sphere.hpp"
#include "analysis/spin.hpp"
#include "core/reporter.hpp"
#include "dataset/export/census.hpp"
#include "dataset/export/pot.hpp"
#include "series/between.hpp"

namespace hubble::test {
namespace {

// Requests the stop at a chosen event. Each read and each report of progress is one.
struct Trigger {
  std::stop_source source;
  std::atomic<int64_t> events_left = -1;

  void event() {
    if (events_left-- == 0) source.request_stop();
  }
};

class Watched final : public Snapshot {
 public:
  Watched(std::vector<PlantedPart> parts, Trigger& trigger) : planted_(std::move(parts), Vec3{1}), trigger_(trigger) {}
  const SnapshotInfo& info() const override { return planted_.info(); }
  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const override {
    trigger_.event();
    planted_.read(part, first, count, destinations);
  }

 private:
  PlantedSnapshot planted_;
  Trigger& trigger_;
};

// In the later output the particles have moved, and some of the gas is new.
std::vector<PlantedPart> parts_of(bool later) {
  std::vector<PlantedPart> parts{mixture(later ? 1'500 : 1'400, 1, Family::gas), mixture(1'100, 2, Family::dark)};
  parts[1].columns.erase("density");
  for (Vec3& position : parts[1].positions) position *= later ? 0.5 : 1;
  return parts;
}

using Numbers = std::vector<double>;

Numbers numbers_of(Vec3 v) { return {v.x, v.y, v.z}; }

// For each group, a sum over this rank's particles that any misplaced value would change.
Numbers checksums(const std::vector<SelectedGroup>& groups) {
  Numbers sums;
  for (const SelectedGroup& chosen : groups) {
    double& sum = sums.emplace_back();
    for (size_t slot = 0; slot < chosen.group->size(); ++slot) {
      const double weight = chosen.passes(slot) ? 2 + chosen.group->positions()[slot].x : 0;
      for (const Field& field : chosen.fields) sum += weight * field[slot];
    }
  }
  return sums;
}

struct Step {
  std::string task;  // Some report of progress must begin with it.
  std::function<Numbers()> call;
};

// Calls that follow one another on the same particles.
class Work {
 public:
  explicit Work(Trigger& trigger)
      : earlier_(world(), std::make_shared<Watched>(parts_of(false), trigger)),
        later_(world(), std::make_shared<Watched>(parts_of(true), trigger)) {
    earlier_.set_smoothing({.neighbors = 8, .estimator = Estimator::symmetric, .cache = folder_}, Vec3{1});
    between_.set_fraction(0.3);
  }

  std::vector<Step> steps() {
    const auto choosing = [](Particles& particles, const std::vector<std::string>& names,
                             const Selection& selection = {}) {
      return [&particles, names, selection] { return checksums(particles.choose(selection, names)); };
    };
    return {
        {"Reading planted", [&] { return numbers_of(take_census(world(), earlier_.snapshot()).center_of_mass); }},
        {"Reading dark", choosing(earlier_, {"mass"}, {.families = {Family::gas}, .highres = true})},
        {"Reading vx", choosing(earlier_, {"speed"})},
        {"Finding neighbours", choosing(earlier_, {"h", "density"})},
        {"Reading the cache", [&] { return search_again(); }},
        {"Writing", [&] { return written(); }},
        {"Finding the middle", [&] { return numbers_of(box_center({earlier_})); }},
        {"Finding the centre", [&] { return numbers_of(center_of_mass(all_)); }},
        {"Finding the densest", [&] { return numbers_of(densest_point(all_)); }},
        {"Shrinking", [&] { return numbers_of(shrunk_center(all_)); }},
        {"Measuring the spin", [&] { return numbers_of(measure_spin(all_, sphere_.center).axis); }},
        {"Measuring a profile", [&] { return Numbers{measure_profile(all_, sphere_).back().radial_dispersion}; }},
        {"Marking", [&] { return numbers_of(center_of_marks(all_, marks_of(ids_within(all_, sphere_)))); }},
        {"Matching the gas", choosing(between_, {"mass", "vlos"})},
        {"Matching speed", choosing(between_, {"speed"})},
        {"Looking for an id", [&] { return numbers_of(position_of_id(moving_, (int64_t{2} << 40) + 30)); }},
        {"Measuring a sphere", [&] { return Numbers{measure_sphere(moving_, sphere_).mass()}; }},
    };
  }

  // The names of the files that were written, with no temporary one among them.
  std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) names.insert(entry.path().filename());
    return names;
  }

 private:
  static Marks marks_of(const std::vector<int64_t>& ids) {
    Marks marks;
    marks.add(ids);
    return marks;
  }

  Numbers search_again() {
    for (Group& group : earlier_.groups()) group.drop("h");
    return checksums(earlier_.choose({}, std::array{std::string("h")}));
  }

  Numbers written() {
    write_pot(earlier_, folder_ + "/all.pot");
    std::ifstream file(folder_ + "/all.pot", std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  TemporaryFolder own_folder_;
  std::string folder_ = world().broadcast_value(own_folder_.path());
  Shard earlier_, later_;
  Between between_{earlier_, later_, Vec3{1}};
  Subject all_{earlier_, {}, Vec3{1}}, moving_{earlier_, {}, Vec3{1}, {}, &between_};
  Sphere sphere_{Vec3{0.49}, 0.1};
};

// What this rank saw of one call.
struct Outcome {
  std::optional<Numbers> result;  // Empty if it was cancelled.
  std::string tasks;
  std::string warnings;
};

Outcome attempt(const Step& step, Trigger& trigger) {
  Outcome outcome;
  const auto on_message = [&](Severity severity, const std::string& message) {
    // The file's name is left off, since each Work has a folder of its own.
    if (severity != Severity::note) outcome.warnings += message.substr(message.find(':') + 1);
  };
  const auto on_progress = [&](const std::optional<ProgressReport>& report) {
    if (report) outcome.tasks += "\n" + report->task;
    trigger.event();
  };
  const ContextScope scope({.reporter = std::make_shared<Reporter>(Feedback{on_message, on_progress}),
                            .threads = 1,
                            .stop = trigger.source.get_token()});
  try {
    outcome.result = step.call();
  } catch (const Error& error) {
    if (error.fault() != Fault::cancelled) throw;
  }
  return outcome;
}

// Stops at the event of this number. Where it is `timed`, the moment counts tens of microseconds instead, and so
// falls between events too.
Outcome attempt_stopping(const Step& step, Trigger& trigger, bool stops, int64_t moment, bool timed) {
  trigger.source = {};
  trigger.events_left = stops && !timed ? moment : -1;
  std::jthread timer;
  if (stops && timed) {
    timer = std::jthread([&](const std::stop_token& done) {
      const auto due = std::chrono::steady_clock::now() + std::chrono::microseconds(10 * moment);
      while (!done.stop_requested() && std::chrono::steady_clock::now() < due)
        std::this_thread::sleep_for(std::chrono::microseconds(20));
      trigger.source.request_stop();
    });
  }
  return attempt(step, trigger);
}

TEST_CASE("work reports its progress, stops on all ranks when one asks, and can be done again" *
          doctest::test_suite("ranks")) {
  Trigger trigger;
  Work undisturbed(trigger);
  std::vector<Outcome> truth;
  for (const Step& step : undisturbed.steps()) {
    CAPTURE(step.task);
    truth.push_back(attempt(step, trigger));
    CHECK(contains(truth.back().tasks, "\n" + step.task));
  }

  for (int seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const bool timed = seed == 3, stops = world().rank() == (seed + 1) % world().size();
    Work work(trigger);
    size_t index = 0;
    for (const Step& step : work.steps()) {
      CAPTURE(seed);
      CAPTURE(step.task);
      const Outcome& right = truth[index++];
      Outcome outcome;
      int tries = 0;
      for (int64_t moment = 0; !outcome.result; moment += 1 + random.below(moment + 1), ++tries) {
        outcome = attempt_stopping(step, trigger, stops, moment, timed);
        REQUIRE(world().any(outcome.result.has_value()) == !world().any(!outcome.result));
        CHECK(contains(right.warnings, outcome.warnings));
      }
      CHECK((timed || tries > 1));
      CHECK((outcome.result == right.result));
    }
    CHECK(work.files() == undisturbed.files());
    world().any(false);  // The master's folder stays until all have looked.
  }
}

}  // namespace
}  // namespace hubble::test
