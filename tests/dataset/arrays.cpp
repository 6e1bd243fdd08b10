// The ranks' own arrays, against the same particles as one snapshot.
#include <fstream>
#include <numeric>

#include "dataset/export/census.hpp"
#include "dataset/export/pot.hpp"
#include "dataset/gathered_sample.hpp"
#include "neighbors/smoothed.hpp"
#include "support/held.hpp"

namespace hubble::test {
namespace {

std::vector<PlantedPart> some_parts() {
  std::vector<PlantedPart> parts{clumpy(3'001, 1, Family::gas), clumpy(900, 2), clumpy(2, 3, Family::star)};
  for (size_t i = 0; i < parts[0].size(); ++i) parts[0].columns["temperature"].push_back(static_cast<double>(i));
  parts[1].double_positions = true;
  for (Vec3& position : parts[1].positions) position *= 1 - 1e-9;
  return parts;
}

template <class T = double>
std::vector<T> column_of(const Snapshot& snapshot, size_t part, std::string_view name) {
  std::vector<T> values(snapshot.info().parts[part].count);
  snapshot.read(part, 0, values.size(), std::array{Destination{name, values.data()}});
  return values;
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("a shard of the ranks' own arrays has each particle once, numbered in rank order") {
  const std::vector<PlantedPart> parts = some_parts();
  Shard shard(world(), hold(world(), parts));
  shard.load({});
  CHECK(shard.snapshot().info().count() == 3'903);
  CHECK(shard.snapshot().info().parts[0].find("temperature")->dimension.fixed_unit == "K");
  std::vector<uint64_t> times(3'903);
  for (const Group& group : shard.groups()) {
    const size_t part = group.origin().part;
    const Buffer<int64_t> ids = shard.read_ids(group);
    for (size_t slot = 0; slot < group.size(); ++slot) {
      const size_t i = ids[slot] - std::array{0, 3'001, 3'901}[part];
      // A float and its residual hold 48 bits.
      const bool is_right = glm::length(group.positions()[slot] - parts[part].positions.at(i)) < 1e-14 &&
                            group.field("mass")[slot] == parts[part].mass(i);
      times.at(ids[slot]) += is_right ? 1 : 0;
    }
  }
  world().all_reduce(times, Reduction::sum);
  CHECK(std::ranges::count(times, 1) == 3'903);
}

TEST_CASE("own arrays give the census, the neighbours and the .pot of one snapshot") {
  const std::vector<PlantedPart> parts = some_parts();
  const std::shared_ptr<const Snapshot> own = hold(world(), parts, Vec3{1}), whole = plant(parts, Vec3{1});
  const Census census = take_census(world(), *own), true_census = take_census(World(), *whole);
  CHECK(census.of(Family::gas).count == 3'001);
  CHECK(census.of(Family::dark).mass == doctest::Approx(true_census.of(Family::dark).mass).epsilon(1e-12));
  CHECK(census.bounds.low == true_census.bounds.low);

  const Values found = smoothed(world(), own, Vec3{1}, {}), truth = smoothed(World(), whole, Vec3{1}, {});
  CHECK(worst_error(found.h, truth.h) == 0);
  CHECK(worst_error(found.density, truth.density) < 2e-7);  // Sums in another order may round to the next float.

  const TemporaryFolder folder;
  const auto written = [&](const World& ranks, const std::shared_ptr<const Snapshot>& snapshot, const char* name) {
    const std::string path = ranks.broadcast_value(folder / name);
    Shard shard(ranks, snapshot);
    shard.set_smoothing({.neighbors = 2}, Vec3{1});  // Only the particle itself then adds to its density.
    write_pot(shard, path);
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  const std::string bytes = written(world(), own, "own.pot");
  if (world().is_master()) CHECK((bytes.size() > 100'000 && bytes == written(World(), whole, "whole.pot")));
}

TEST_CASE("columns may be packed records of any number type, and the mass is 1 unless it is given") {
  struct [[gnu::packed]] Record {
    char flag;
    float x;
    double y;
    int32_t z;
    int64_t id;
  };
  const int64_t id = (int64_t{1} << 60) + 2 * int64_t{world().rank()};
  const std::array<Record, 2> records{{{'a', 0.5F, 0.1, -3, id}, {'b', 1.5F, 0.2, 4, id + 1}}};
  const auto column = [&]<class T>(const char* name, size_t offset, T) {  // From the last record to the first.
    const char* last = reinterpret_cast<const char*>(&records[1]) + offset;
    return OwnColumn{name, {reinterpret_cast<const T*>(last), -static_cast<ptrdiff_t>(sizeof(Record))}};
  };
  const OwnSet set{Family::star,
                   2,
                   {column("x", offsetof(Record, x), 0.0F), column("y", offsetof(Record, y), 0.0),
                    column("z", offsetof(Record, z), 0), column("id", offsetof(Record, id), id)}};
  Shard shard(world(), snapshot_of_arrays(world(), {.sets = {set}}));
  shard.load({});
  const Group& group = shard.groups().at(0);
  REQUIRE(group.size() == 2);
  const size_t slot = group.order()[0] == 0 ? 0 : 1;
  CHECK(glm::length(group.positions()[slot] - Vec3{1.5, 0.2, 4}) < 1e-14);
  CHECK(shard.read_ids(group)[slot] == id + 1);
  CHECK(group.field("mass")[slot] == 1);
}

TEST_CASE("every number type is read in either byte order, with its factor") {
  using enum NumberType;
  struct Example {
    NumberType type;
    uint64_t bits;
    double value;
  };
  const std::vector<Example> examples{{int8, 0xfd, -3},
                                      {uint8, 0xfd, 253},
                                      {int16, 0xfffd, -3},
                                      {uint16, 0xfffd, 65'533},
                                      {int32, 0xfffffffd, -3},
                                      {uint32, 0xfffffffd, 0x1p32 - 3},
                                      {int64, ~uint64_t{2}, -3},
                                      {uint64, uint64_t{1} << 63, 0x1p63},
                                      {float16, 0xc100, -2.5},
                                      {float16, 0x0003, 0x3p-24},
                                      {float16, 0x7c00, infinity},
                                      {bfloat16, 0xc020, -2.5},
                                      {float32, 0xc0200000, -2.5},
                                      {float64, 0xc004000000000000, -2.5}};
  for (const auto& [type, bits, value] : examples) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      std::array<uint8_t, 9> bytes{};  // The number starts at an odd address.
      const size_t size = size_of(type);
      for (size_t i = 0; i < size; ++i)
        bytes.at(order == std::endian::little ? 1 + i : size - i) = (bits >> (8 * i)) & 255;
      for (const double factor : {1.0, -0.5}) {
        const OwnValues values({{&bytes[1], type, order != std::endian::native}, static_cast<ptrdiff_t>(size), factor},
                               {});
        const auto snapshot =
            snapshot_of_arrays(World(), {.sets = {{Family::gas, 1, {{"x", values}, {"y", values}, {"z", values}}}}});
        CHECK(column_of(*snapshot, 0, "y")[0] == factor * value);
        CHECK(column_of<float>(*snapshot, 0, "y")[0] == static_cast<float>(factor * value));
      }
    }
  }
}

TEST_CASE("a column is fetched once, when it is first used, and again after a failure") {
  OwnArrays arrays = held_arrays(world(), some_parts());
  OwnColumn& column = *std::ranges::find(arrays.sets[0].columns, "temperature", &OwnColumn::name);
  int calls = 0;
  column.fetch = [&calls, values = std::exchange(column.values, {})] {
    if (++calls == 1) throw data_error("not yet");
    return values;
  };
  const bool has_gas = arrays.sets[0].count > 0;
  const auto snapshot = snapshot_of_arrays(world(), arrays);
  const auto sample = gathered_sample(world(), snapshot, 400);
  if (sample) Shard(World(), sample).load({});
  Shard shard(world(), snapshot);
  shard.load({});
  CHECK(calls == 0);
  const std::array<std::string, 1> wanted{"temperature"};
  CHECK(contains(error_of([&] { shard.load({}, wanted); }), "not yet"));
  shard.load({}, wanted);
  CHECK(calls == (has_gas ? 2 : 0));
  const Group& gas = shard.groups().at(0);
  for (size_t slot = 0; slot < gas.size(); slot += 97) CHECK(gas.field("temperature")[slot] == gas.index_in_part(slot));
}

TEST_CASE("numbers that are said to be on a GPU, and are not, are refused") {
  OwnArrays arrays = held_arrays(World(), some_parts());
  arrays.sets[0].columns[0].values.numbers.first.gpu = 0;
  CHECK(contains(error_of([&] { snapshot_of_arrays(World(), arrays); }), "GPU"));
}

TEST_CASE("faulty arrays on one rank are refused on all") {
  const auto refusal = [](const std::function<void(OwnArrays&)>& spoil) {
    OwnArrays arrays = held_arrays(world(), some_parts());
    if (world().rank() == world().size() - 1) spoil(arrays);
    return error_of([&] { snapshot_of_arrays(world(), arrays); });
  };
  const auto renamed = [&](size_t column, const char* name) {
    return refusal([&](OwnArrays& arrays) { arrays.sets[0].columns[column].name = name; });
  };
  CHECK(contains(renamed(1, "why"), "no 'y'"));
  CHECK(contains(renamed(4, "mass"), "two columns 'mass'"));
  CHECK(contains(renamed(4, "speed"), "rename it"));
  CHECK(contains(refusal([](OwnArrays& arrays) { arrays.sets[0].columns[0].values = {}; }), "null"));
  CHECK(contains(refusal([](OwnArrays& arrays) { arrays.period.x = -1; }), "period"));
  CHECK(refusal([](OwnArrays& arrays) { std::ranges::reverse(arrays.sets[0].columns); }).empty());
  if (world().size() == 1) return;
  CHECK(contains(renamed(4, "heat"), "disagree"));
  CHECK(contains(refusal([](OwnArrays& arrays) { arrays.sets[1].family = Family::bh; }), "disagree"));
  CHECK(contains(refusal([](OwnArrays& arrays) { arrays.sets.pop_back(); }), "disagree"));
  CHECK(contains(refusal([](OwnArrays& arrays) { arrays.time = 2; }), "disagree"));
}

TEST_CASE("a fraction of own arrays weighs as much as all of them") {
  PlantedPart part = clumpy(30'000, 4);
  part.columns["mass"].assign(part.size(), 1);
  Shard shard(world(), hold(world(), {part}), {.fraction = 0.1});
  shard.load({});
  const Group& group = shard.groups().at(0);
  CHECK(shard.count() < 3'300);
  CHECK(world().reduced(group.field("mass").offset() * static_cast<double>(group.size()), Reduction::sum) ==
        doctest::Approx(30'000));
}

TEST_CASE("a gathered sample is even, stands for each part's mass, and does not depend on the ranks") {
  std::vector<PlantedPart> parts = some_parts();
  for (size_t i = 0; i < parts[0].size(); ++i) parts[0].columns["id"].push_back(0x1p52 + static_cast<double>(i));
  parts[0].columns["initial_mass"] = parts[0].columns["mass"];
  for (const uint64_t most : {3, 400, 3'902, 3'903}) {
    const auto sample = gathered_sample(world(), hold(world(), parts), most);
    const auto of_one_rank = gathered_sample(World(), hold(World(), parts), most);
    CHECK((sample != nullptr) == world().is_master());
    if (!sample) continue;
    CHECK(sample->info().count() <= most);
    CHECK(sample->info().count() + parts.size() > most);
    for (size_t k = 0; k < parts.size(); ++k) {
      const std::vector<double> masses = column_of(*sample, k, "mass"), &all = parts[k].columns["mass"];
      CHECK(column_of(*sample, k, "y") == column_of(*of_one_rank, k, "y"));
      if (most == 3'903) CHECK(masses == all);
    }
    const std::vector<double> serials = column_of(*sample, 0, "temperature"), x = column_of(*sample, 0, "x");
    const std::vector<int64_t> ids = column_of<int64_t>(*sample, 0, "id");
    const std::vector<double> gas_masses = column_of(*sample, 0, "mass");
    CHECK(column_of(*sample, 0, "initial_mass") == gas_masses);
    const double step = 3'001.0 / static_cast<double>(serials.size());
    size_t wrong = 0;
    for (size_t i = 0; i < serials.size(); ++i) {
      const auto serial = static_cast<int64_t>(serials[i]);
      const bool is_weighty = std::abs(gas_masses[i] / (step * parts[0].mass(serial)) - 1) < 1e-12;
      const bool is_even = std::abs(serials[i] - (static_cast<double>(i) + 0.5) * step) < step / 2 + 1;
      wrong += is_even && is_weighty && x[i] == parts[0].positions[serial].x && ids[i] == (int64_t{1} << 52) + serial
                   ? 0
                   : 1;
    }
    CHECK(wrong == 0);
    Shard shard(World(), sample);
    shard.load({});
    CHECK(shard.count() == sample->info().count());
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace hubble::test
