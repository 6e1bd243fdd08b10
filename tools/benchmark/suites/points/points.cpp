// The point modes on one thread, against a plain loop, the memory's speed and a hand-written kernel.
#include <limits>

#include "baselines.hpp"
#include "core/error.hpp"
#include "core/threads.hpp"
#include "dataset/samples/box.hpp"
#include "frames.hpp"
#include "render/cpu/cpu_projector.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 15;
const View whole_box{.width = 1};

// In the file's order.
std::vector<Record> records_of(const Group& group) {
  const Field &mass = group.field("mass"), &density = group.field("density");
  const Group::Positions positions = group.positions();
  std::vector<Record> records(group.size());
  for (size_t slot = 0; slot < group.size(); ++slot) {
    const glm::vec<3, float> at(positions[slot]);
    records[group.index_in_part(slot)] = {.mass = static_cast<float>(mass[slot]),
                                          .x = at.x,
                                          .y = at.y,
                                          .z = at.z,
                                          .density = static_cast<float>(density[slot])};
  }
  return records;
}

// A frame that reads every particle of the cells in view: none is hidden, and none is added whole.
class Laborious {
 public:
  Laborious(Shard& shard, Mode mode) : shard_(shard), layer_{.mode = mode}, reading_(layer_, plugins_, false) {}

  void draw(int frame) {
    const auto [plan, batch] = plan_of(frame);
    map_.reshape(whole_box.size, plan.recipe(), false);
    projector_.draw(plan, {&batch, 1}, map_);
  }

  void draw_by_hand(int frame) {
    const auto [plan, batch] = plan_of(frame);
    const Sources sources = sources_of(batch, [](const ColumnPtr& column) { return column->values().data(); });
    hand_written(plan.job(), sources, batch.pieces, sums_.data(), maxima_.data());
    by_hand_.values.resize(whole_box.size.area());
    float* values = by_hand_.values.data();
    if (layer_.mode == Mode::max) {
      for (size_t i = 0; i < by_hand_.values.size(); ++i) values[i] = std::exchange(maxima_[i], 0);
    } else {
      const double gain = plan.gain();
      for (size_t i = 0; i < by_hand_.values.size(); ++i)
        values[i] = static_cast<float>(gain * std::exchange(sums_[i], 0));
    }
  }

  Map map() const { return map_.finish(); }
  const Map& by_hand() const { return by_hand_; }

 private:
  std::pair<Plan, Batch> plan_of(int frame) {
    const Plan plan(turned(whole_box, frame), layer_, false, {}, plugins_);
    Batch batch = reading_.batch_of(shard_.choose({}, reading_.quantities()).at(0));
    plan.cut_into_pieces(batch);
    for (Piece& piece : batch.pieces) {
      piece.is_lump = false;
      piece.most_value = std::numeric_limits<float>::infinity();
    }
    return {plan, std::move(batch)};
  }

  Shard& shard_;
  Layer layer_;
  plugin::Pipeline plugins_;
  Reading reading_;
  CpuProjector projector_{true};
  ValueMap map_;
  Buffer<double> sums_{whole_box.size.area() + spare_cells};
  Buffer<float> maxima_{whole_box.size.area() + spare_cells};
  Map by_hand_;
};

void time_mode(const Bench& bench, Frames& frames, Mode mode, const std::string& about = "") {
  const Group& group = frames.shard().groups().at(0);
  const std::vector<Record> records = records_of(group);
  const auto column = [&](const char* name) { return group.field(name).terms().at(0).column->values().data(); };
  const View zoomed{.width = 0.01};
  Laborious laborious(frames.shard(), mode);
  Map plain, exact;
  volatile uint32_t checksum = 0;
  std::vector<std::function<void(int)>> rivals{
      [&](int frame) { plain_loop<float>(records, turned(whole_box, frame), mode, plain); },
      [&](int) { checksum = bare_read({column("x"), column("y"), column("z"), column("density")}, group.size()); },
      [&](int frame) { laborious.draw(frame); }, [&](int frame) { frames.draw(zoomed, mode, frame); },
      [&](int frame) { frames.draw(whole_box, mode, frame); }};
  const bool is_counted = mode == Mode::los && group.field("mass").is_constant();
  if (!hand_written_target().empty() && !is_counted)
    rivals.emplace_back([&](int frame) { laborious.draw_by_hand(frame); });
  const std::vector<double> ms = median_ms(repeats, rivals);

  plain_loop<double>(records, turned(whole_box, repeats - 1), mode, exact);
  for (const Map& map : {frames.map(), laborious.map()}) require_accuracy(map, exact, mode);
  if (ms.size() > 5) require_accuracy(laborious.by_hand(), exact, mode);
  frames.draw(zoomed, mode, 0);
  plain_loop<double>(records, turned(zoomed, 0), mode, exact);
  require_accuracy(frames.map(), exact, mode);

  const std::string work = fmt::format("{}, {}, 768², one thread{}", name_of(mode), short_count(group.size()), about);
  bench.faster({work + ", no short cuts", ms[2], "plain loop", ms[0]}, 4);
  bench.faster({work + ", no short cuts", ms[2], "bare read", ms[1]}, mode == Mode::los ? 0.85 : 0.7);
  if (ms.size() > 5)
    bench.within({work + ", no short cuts", ms[2], "hand-written " + hand_written_target(), ms[5]}, 1.03);
  bench.faster({work, ms[4], "bare read", ms[1]}, mode == Mode::max ? 1 : 0);
  bench.faster({work + ", width 0.01", ms[3], "whole box", ms[4]}, 5);
}

void run(const Bench& bench) {
  const uint64_t count = bench.count(2.7e7);
  std::optional<Frames> frames;
  const double peak = peak_memory_of([&] {
    frames.emplace(World(), box_sample(count), Backend::simd);
    for (const Mode mode : {Mode::max, Mode::project}) frames->draw(whole_box, mode, 0);
  });
  bench.at_most(fmt::format("Peak memory, {}", short_count(count)), peak / 1e6, "MB",
                48e-6 * static_cast<double>(count) + 200);

  set_thread_count(1);
  for (const Mode mode : {Mode::los, Mode::max}) time_mode(bench, *frames, mode);
  // Equal masses are not stored, so `los` read only 12 bytes a particle. Any other column makes it 16.
  Group& group = frames->shard().groups().at(0);
  group.set("mass", group.field("h"));
  time_mode(bench, *frames, Mode::los, ", unequal masses");
}

const Suite suite{"points", "los and max on one thread, beside a plain loop, a bare read and a hand-written kernel",
                  run};

}  // namespace
}  // namespace hubble::bench
