#include "dataset/quantities.hpp"

#include "core/random.hpp"
#include "core/text.hpp"
#include "dataset/shard.hpp"
#include "dataset/vocabulary.hpp"
#include "support/planted.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

PlantedPart moving(size_t count) {
  PlantedPart part{.family = Family::gas};
  Random random(8);
  for (size_t i = 0; i < count; ++i) part.add(random.direction(), 1, random.uniform(0, 9) * random.direction());
  return part;
}

TEST_CASE("every entry of the registry is complete") {
  for (const KnownQuantity& known : known_quantities()) {
    CAPTURE(known.name);
    CHECK(find_known(known.name) == &known);
    CHECK((known.linear ? 1 : 0) + (known.formula.empty() ? 0 : 1) == (known.sources.empty() ? 0 : 1));
    for (const std::string& source : known.sources) CHECK(sources_of(source) == std::vector{source});
  }
}

TEST_CASE("a header tells which quantities there are") {
  PlantedPart still{.family = Family::dark};
  still.add(Vec3{0}, 1);
  still.columns["Spin"] = {1};
  SnapshotInfo info = plant({moving(3), still})->info();
  for (Quantity& quantity : info.parts[0].quantities) quantity.dimension.velocity = quantity.name == "vx" ? 1 : 0;
  CHECK(join(listed_quantities(info, {Family::gas}), " ") == "mass density h vx vy vz speed vlos");
  CHECK(join(listed_quantities(info, {Family::dark}), " ") == "mass density h Spin");
  CHECK(join(quantity_names(parts_in(info, {})), " ") == "vlos speed density h mass x y z vx vy vz Spin");
  CHECK(serves(info.parts[1], marked_name));
  CHECK(!serves(info.parts[1], "speed"));
  Vocabulary vocabulary(info, {}, UnitSystem::file, {}, {});
  CHECK(vocabulary.checked_quantity("spin") == "Spin");
  CHECK(contains(error_of([&] { vocabulary.checked_quantity("sped"); }), "did you mean 'speed'"));
  CHECK(dimension_of(info, "vlos").velocity == 1);
  CHECK(dimension_of(info, "density").length == -3);
  CHECK((vocabulary.quantity("vy").is_signed && !vocabulary.quantity("speed").is_signed && is_searched("h") &&
         !is_searched("vlos")));
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("velocities are relative to the observer, in fields and in cuts") {
  const PlantedPart gas = moving(2'000);
  Shard shard(world(), plant({gas}));
  const std::vector<std::string> names{"vy", "vlos", "speed"};
  for (const Observer& observer : {Observer{}, Observer{{1, 2, -3}, {0.6, 0, 0.8}}}) {
    double worst = 0;
    for (const SelectedGroup& chosen : shard.choose({.cuts = {{"speed", Comparison::less, 5}}}, names, observer)) {
      for (size_t slot = 0; slot < chosen.group->size(); ++slot) {
        const Vec3 v = gas.velocity(chosen.group->index_in_part(slot)) - observer.velocity;
        const Vec3 found{chosen.fields[0][slot], chosen.fields[1][slot], chosen.fields[2][slot]};
        worst = std::max(worst, glm::length(found - Vec3{v.y, glm::dot(v, observer.away), glm::length(v)}));
        if (chosen.passes(slot) != (glm::length(v) < 5)) worst = infinity;
      }
    }
    CHECK(worst < 2e-6);  // A float's rounding of speeds up to 13.
  }
}

TEST_CASE("a derived column is kept until what it follows from changes") {
  Shard shard(world(), plant({moving(2'000)}));
  const auto column = [&](const Observer& observer) {
    return shard.choose({}, std::array{std::string("speed")}, observer).at(0).fields[0].terms().at(0).column;
  };
  const ColumnPtr first = column({});
  CHECK(column({.away = {1, 0, 0}}) == first);
  const ColumnPtr second = column({.velocity = {1, 0, 0}});
  CHECK(second != first);
  shard.groups().at(0).set("vx", Field(101.0));
  CHECK((*column({.velocity = {1, 0, 0}}))[0] >= 100);
}

TEST_CASE("an expression's column is kept until its inputs change, and old ones are dropped") {
  Shard shard(world(), plant({moving(2'000)}));
  const auto column = [&](const std::string& text, const Observer& observer = {}, Vec3 center = Vec3{0.5}) {
    const std::string served =
        Vocabulary(shard.snapshot().info(), {}, UnitSystem::file, {center}, {}).quantity(text).served;
    return std::weak_ptr(shard.choose({}, {&served, 1}, observer).at(0).fields[0].terms().at(0).column);
  };
  const auto radius = column("r"), sight = column("vlos^2");
  CHECK(column("r", {{1, 0, 0}, {1, 0, 0}}).lock() == radius.lock());
  CHECK(!sight.expired());
  column("vlos^2", {.away = {1, 0, 0}});
  CHECK(sight.expired());
  column("r", {}, Vec3{1});
  CHECK(radius.expired());

  std::vector<std::weak_ptr<const Column>> many;
  for (int k = 2; k < 30; ++k) many.push_back(column(fmt::format("{}*vx", k)));
  CHECK(std::ranges::count(many, false, &std::weak_ptr<const Column>::expired) == 7);
}

TEST_CASE("ranges of quantities stay cuts that need no column") {
  const auto snapshot = plant({moving(3)});
  Vocabulary vocabulary(snapshot->info(), {}, UnitSystem::file, {}, {});
  const std::vector<std::string> typed{"1<speed<=2 and x!=3", "r<1"};
  const std::vector<Cut> plain{
      {"speed", Comparison::greater, 1}, {"speed", Comparison::less_equal, 2}, {"x", Comparison::not_equal, 3}};
  CHECK(vocabulary.cuts(typed, Cuts::without_the_view, 6) == plain);
  CHECK(vocabulary.cuts(typed, Cuts::all, 6).back() == Cut{vocabulary.quantity("r").served, Comparison::less, 1});
}

TEST_SUITE_END();

}  // namespace
}  // namespace hubble::test
