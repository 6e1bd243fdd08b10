// Numbers that floats cannot hold, or whose products they cannot.
#include <cmath>

#include "core/random.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

const View usual_view{.center = {0.1, 0, 0}, .width = 1.1, .rotation = turn(33, {2, 1, 0}), .size = {23, 19}};

PlantedPart cloud(size_t count) {
  PlantedPart part{.family = Family::gas, .double_positions = true};
  Random random(5);
  for (size_t i = 0; i < count; ++i) {
    part.add(Vec3{random.uniform(), random.uniform(), random.uniform()} - 0.5, random.uniform(1, 2));
    for (const char* name : {"density", "value", "weight"})
      part.columns[name].push_back(PlantedPart::single(random.uniform(1, 100)));
    part.columns["h"].push_back(PlantedPart::single(random.uniform(0.03, 0.1)));
  }
  return part;
}

// The exponents of two by which a cloud is enlarged.
struct Enlargement {
  int length = 0, mass = 0, value = 0, weight = 0;

  PlantedPart of(PlantedPart part) const {
    for (Vec3& position : part.positions) position *= std::ldexp(1.0, length);
    for (const auto& [name, exponent] : {std::pair{"h", length},
                                         {"mass", mass},
                                         {"density", mass - 3 * length},
                                         {"value", value},
                                         {"weight", weight}}) {
      if (!part.columns.contains(name)) continue;
      for (double& number : part.columns[name]) number = std::ldexp(number, exponent);
    }
    return part;
  }
  View of(View view) const {
    view.center *= std::ldexp(1.0, length);
    view.width *= std::ldexp(1.0, length);
    return view;
  }
  int of_map(const Layer& layer) const {
    const ModeInfo& mode = info_of(layer.mode);
    if (!layer.quantity.empty()) return value;
    return mass - (mode.is_column ? 2 : 3) * length + (mode.is_weighted && !layer.weight.empty() ? weight : 0);
  }
};

// The first has the numbers of a galaxy in cgs, and in the second only the products are beyond floats.
constexpr std::array<Enlargement, 6> enlargements{{{73, 130, 140, 0},
                                                   {58, 100, 30, 40},
                                                   {0, -90, -60, -50},
                                                   {-140, -200, -170, 300},
                                                   {150, 0, 600, -400},
                                                   {-30, 700, 800, 0}}};

Values values_of(const Map& map, int exponent = 0) {
  Values values;
  for (int row = 0; row < map.size.height; ++row) {
    for (int column = 0; column < map.size.width; ++column)
      values.push_back(std::ldexp(map.value(column, row), -exponent));
  }
  return values;
}

// The pixels that differ by more than a share of their own value, and of `floor` besides.
size_t count_unequal(const Values& found, const Values& exact, double share, double floor = 0) {
  size_t unequal = 0;
  for (size_t i = 0; i < exact.size(); ++i) {
    const bool are_empty = std::isnan(found.at(i)) && std::isnan(exact[i]);
    unequal += are_empty || std::abs(found[i] - exact[i]) <= share * (std::abs(exact[i]) + floor) ? 0 : 1;
  }
  return unequal;
}

// On each back end, and then straight from the file.
void draw_all_ways(Studio& studio, const Interaction& interaction, const std::function<void(const Map&)>& check) {
  studio.draw(interaction, check);
  INFO("streamed");
  std::vector<ValueMap> maps;
  Renderer(world(), Backend::simd).stream(studio.shard().snapshot(), {}, interaction, maps);
  if (world().is_master()) check(maps.at(0).finish());
}

Values usual_map(Shard& shard, const Layer& layer) {
  std::vector<ValueMap> maps;
  Renderer(world(), Backend::simd).draw(shard, {usual_view, {layer}}, maps);
  return world().is_master() ? values_of(maps[0].finish()) : Values{};
}

TEST_SUITE_BEGIN("ranks");

TEST_CASE("range: a map is the same in any units") {
  const PlantedPart part = cloud(1500);
  Shard usual(world(), plant({part}));
  for (const Enlargement& larger : enlargements) {
    INFO("lengths 2^", larger.length, ", masses 2^", larger.mass);
    Studio studio(plant({larger.of(part)}));
    for (const Mode mode : all_modes()) {
      INFO(std::string(info_of(mode).name));
      for (Layer layer : {Layer{{}, mode}, Layer{{}, mode, "", "weight"},
                          Layer{{.cuts = {{"value", Comparison::greater, 20}}}, mode, "value", "weight"}}) {
        const Values exact = usual_map(usual, layer);
        for (Cut& cut : layer.selection.cuts) cut.value = std::ldexp(cut.value, larger.value);
        draw_all_ways(studio, {larger.of(usual_view), {layer}}, [&](const Map& map) {
          const int exponent = larger.of_map(layer);
          // The back ends round differently, which shows in the faintest rims of kernels alone.
          CHECK(count_unequal(values_of(map, exponent), exact, 1e-3, 1) <= (info_of(mode).is_smooth ? 2 : 0));
          if (std::abs(exponent) < 60 || std::abs(exponent) > 130) CHECK(map.is_wide() == (std::abs(exponent) > 130));
        });
      }
    }
  }
}

TEST_CASE("range: computed smoothing lengths and densities are the same in any units") {
  PlantedPart part = cloud(600);
  part.columns.erase("h");
  part.columns.erase("density");
  Shard usual(world(), plant({part}));
  for (const Enlargement& larger : enlargements) {
    Shard shard(world(), plant({larger.of(part)}));
    for (const Mode mode : {Mode::max, Mode::project}) {
      const Layer layer{.mode = mode};
      const Values exact = usual_map(usual, layer);
      std::vector<ValueMap> maps;
      Renderer(world(), Backend::simd).draw(shard, {larger.of(usual_view), {layer}}, maps);
      if (world().is_master())
        CHECK(count_unequal(values_of(maps[0].finish(), larger.of_map(layer)), exact, 1e-5, 1) == 0);
    }
  }
}

TEST_CASE("range: every pixel is right where masses and values span more decades than floats") {
  PlantedPart part = cloud(900);
  Random random(6);
  for (double& mass : part.columns["mass"]) mass *= std::pow(10, random.uniform(-60, 60));
  for (double& value : part.columns["density"]) value *= std::pow(10, random.uniform(-90, 90));
  Studio studio(plant({part}));
  Bodies products = studio.bodies();
  for (Body& body : products) body.mass *= body.value;
  for (const Mode mode : point_modes()) {
    INFO(std::string(info_of(mode).name));
    const Values exact = exact_map(studio.bodies(), usual_view, mode);
    draw_all_ways(studio, {usual_view, {{.mode = mode}}}, [&](const Map& map) {
      CHECK(map.is_wide());
      // A GPU sums in fixed point, which keeps 11 bits of a light particle among heavy ones.
      CHECK(count_unequal(values_of(map), exact, info_of(mode).is_weighted ? 0x1p-11 : 1e-6) == 0);
    });
  }
  Values means = exact_map(products, usual_view, Mode::los);
  const Values weights = exact_map(studio.bodies(), usual_view, Mode::los);
  for (size_t i = 0; i < means.size(); ++i) means[i] /= weights[i];
  draw_all_ways(studio, {usual_view, {{{}, Mode::los, "density"}}},
                [&](const Map& map) { CHECK(count_unequal(values_of(map), means, 1e-6) == 0); });
}

TEST_CASE("range: an outlier that is out of view, or is cut, changes nothing") {
  PlantedPart part = cloud(9001);  // The last is not in the first run that is streamed.
  PlantedPart without = part;
  without.positions.back() = {1e3, 0, 0};
  for (const char* name : {"mass", "density", "value"}) part.columns[name].back() = 1e250;
  PlantedPart far = part;
  far.positions.back() = {1e200, 0, 0};
  Shard usual(world(), plant({without}));
  Studio cut(plant({part})), unseen(plant({far}));
  for (const Mode mode : all_modes()) {
    INFO(std::string(info_of(mode).name));
    for (const char* quantity : {"", "value"}) {
      const Values exact = usual_map(usual, {{}, mode, quantity});
      const auto check = [&](const Map& map) {
        CHECK(!map.is_wide());
        CHECK(count_unequal(values_of(map), exact, 1e-3, 1) <= (info_of(mode).is_smooth ? 2 : 0));
      };
      draw_all_ways(unseen, {usual_view, {{{}, mode, quantity}}}, check);
      draw_all_ways(cut, {usual_view, {{{.cuts = {{"value", Comparison::less, 1e3}}}, mode, quantity}}}, check);
    }
  }
}

TEST_CASE("range: cuts on doubles are exact where floats tie") {
  PlantedPart part = cloud(3000);
  for (size_t i = 0; i < part.size(); ++i) {
    part.columns["mass"][i] = 1;
    part.columns["value"][i] = 1e8 + static_cast<double>(i);
  }
  Studio studio(plant({part}));
  const View whole{.width = 4, .size = {4, 4}};
  using enum Comparison;
  for (const auto& [comparison, limit, count] : {std::tuple{equal, 1001.0, 1},
                                                 {not_equal, 1001, 2999},
                                                 {less, 1001, 1001},
                                                 {less_equal, 1001, 1002},
                                                 {greater, 1001, 1998},
                                                 {greater_equal, 1001, 1999},
                                                 {equal, 1001.5, 0},
                                                 {not_equal, 1001.5, 3000},
                                                 {greater, -1, 3000},
                                                 {less_equal, -1, 0}}) {
    INFO("comparison ", static_cast<int>(comparison), " with ", limit);
    draw_all_ways(studio, {whole, {{{.cuts = {{"value", comparison, 1e8 + limit}}}, Mode::los}}},
                  [&, right = count](const Map& map) {
                    double total = 0;
                    for (const float value : map.values) total += value;
                    CHECK(std::lround(total) == right);
                  });
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace hubble::test
