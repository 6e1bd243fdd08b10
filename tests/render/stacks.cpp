// Cubes and grids, against brute force.
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/random.hpp"
#include "dataset/samples/box.hpp"
#include "render/projector.hpp"
#include "studio.hpp"

namespace hubble::test {
namespace {

const View turned_view{.width = 1.1, .rotation = turn(33, {2, 1, 0}), .size = {29, 23}};
const View whole_box{.center = {0.3, 0.1, -0.2}, .size = {24, 24}, .period = Vec3{1}};

double limit_of(Mode mode) { return mode == Mode::slice ? 0.02 : mode == Mode::project ? 0.01 : 1e-3; }

// The box, with a quantity to bin and a width for its lines. A few of each are not known, and a few lines are sharp.
struct Lines {
  explicit Lines(size_t count) : part(part_of(bodies_of(*box_sample(count)), Family::gas)) {
    Random random(3);
    for (size_t i = 0; i < part.size(); ++i) {
      const double place = 100 * part.positions[i].x + 30 * random.normal();
      part.columns["place"].push_back(PlantedPart::single(i % 400 == 5 ? NAN : place));
      part.columns["width"].push_back(PlantedPart::single(i % 400 == 9 ? NAN : i % 7 == 0 ? 0 : random.uniform(1, 40)));
    }
    bodies = bodies_of(*plant({part}));
  }

  Bodies in_channel(const Stack& cube, int channel) const {
    const double step = (cube.high - cube.low) / cube.sheets, low = cube.low + channel * step, high = low + step;
    Bodies kept;
    for (size_t i = 0; i < bodies.size(); ++i) {
      const double place = part.columns.at("place")[i];
      const double sigma = cube.blur.empty() ? 0 : cube.blur_factor * part.columns.at("width")[i];
      const auto below = [&](double edge) { return std::erf((edge - place) / (std::numbers::sqrt2 * sigma)) / 2; };
      const double share = sigma != 0 ? below(high) - below(low) : place >= low && place < high ? 1 : 0;
      if (share > 0) kept.emplace_back(bodies[i]).mass *= share;
    }
    return kept;
  }

  Values exact_cube(const View& view, const Layer& layer) const {
    Values cube;
    for (int channel = 0; world().is_master() && channel < layer.stack.sheets; ++channel) {
      const Values map = exact_map(in_channel(layer.stack, channel), view, layer.mode);
      cube.insert(cube.end(), map.begin(), map.end());
    }
    return cube;
  }

  PlantedPart part;
  Bodies bodies;
};

const Stack bins{.sheets = 7, .quantity = "place", .low = -60, .high = 80};
const Stack lines{7, LineShape::gaussian, "place", -60, 80, "width", 0.5};

void check_cube(const Map& map, const Values& exact, const Layer& layer) {
  INFO("mode ", std::string(info_of(layer.mode).name));
  CHECK(map.planes == layer.stack.sheets);
  REQUIRE(map.values.size() == exact.size());
  const Errors errors = errors_of(map, exact);
  CHECK((info_of(layer.mode).is_weighted ? errors.l1 : errors.unequal) <= limit_of(layer.mode));
}

// Along one axis of a grid: the cells that a body reaches, each with places in it and their weights.
struct Tap {
  int cell;
  double offset;  // From the body, in cells.
  double weight;
};

std::vector<Tap> taps_of(LineShape shape, double center, double h, int cells, bool wraps) {
  std::vector<Tap> taps;
  const double reach = shape == LineShape::sph ? 2 * h : 2;
  for (auto cell = static_cast<int>(std::floor(center - reach)); cell < center + reach; ++cell) {
    if (!wraps && (cell < 0 || cell >= cells)) continue;
    const int own = (cell % cells + cells) % cells;
    const double d = std::abs(cell + 0.5 - center);
    if (shape == LineShape::ngp) taps.push_back({own, 0, std::floor(center) == cell ? 1.0 : 0});
    if (shape == LineShape::cic) taps.push_back({own, 0, std::max(1 - d, 0.0)});
    if (shape == LineShape::tsc)
      taps.push_back({own, 0, d < 0.5 ? 0.75 - d * d : std::pow(std::max(1.5 - d, 0.0), 2) / 2});
    if (shape != LineShape::sph) continue;
    const double low = std::max<double>(cell, center - reach), width = std::min<double>(cell + 1, center + reach) - low;
    const auto steps = static_cast<int>(std::ceil(6 * width / reach));
    for (int i = 0; i < steps; ++i) taps.push_back({own, low + (i + 0.5) * width / steps - center, width / steps});
  }
  return taps;
}

double spline(double r, double h) {
  const double outer = std::max(2 - r / h, 0.0), inner = std::max(1 - r / h, 0.0);
  return (outer * outer * outer - 4 * inner * inner * inner) / (4 * std::numbers::pi * h * h * h);
}

Values exact_grid(const Bodies& bodies, const View& view, LineShape shape, bool wraps) {
  const int cells = view.size.width;
  Values grid(view.size.area() * cells);
  for (const Body& body : world().is_master() ? bodies : Bodies{}) {
    const Vec3 offset = view.rotation * wrap(body.position - view.center, view.period) - Vec3{0, 0, view.z_shift};
    const Vec3 at = offset / view.pixel() + cells / 2.0;
    const double h = body.h / view.pixel(), density = body.mass / std::pow(view.pixel(), 3);
    const auto xs = taps_of(shape, at.x, h, cells, wraps), ys = taps_of(shape, at.y, h, cells, wraps);
    for (const Tap& z : taps_of(shape, at.z, h, cells, wraps)) {
      for (const Tap& y : ys) {
        for (const Tap& x : xs) {
          const double kernel =
              shape == LineShape::sph ? spline(glm::length(Vec3{x.offset, y.offset, z.offset}), h) : 1;
          grid[(z.cell * cells + y.cell) * cells + x.cell] += density * x.weight * y.weight * z.weight * kernel;
        }
      }
    }
  }
  return grid;
}

Layer grid_layer(int cells, LineShape shape) {
  return {.mode = shape == LineShape::sph ? Mode::project : Mode::los, .stack = {.sheets = cells, .shape = shape}};
}

double mass_in(const Map& grid, const View& view) {
  return std::accumulate(grid.values.begin(), grid.values.end(), 0.0) * std::pow(view.pixel(), 3);
}

constexpr std::array assignments{LineShape::ngp, LineShape::cic, LineShape::tsc, LineShape::sph};

TEST_SUITE_BEGIN("ranks");

TEST_CASE("each channel of a cube is the map of the particles in its bin, in every mode") {
  const Lines gas(5'000);
  Studio studio(plant({gas.part}));
  for (const View& view : {turned_view, whole_box}) {
    for (const Mode mode : all_modes()) {
      const Layer layer{.mode = mode, .stack = bins};
      const Values exact = gas.exact_cube(view, layer);
      studio.draw({view, {layer}}, [&](const Map& map) { check_cube(map, exact, layer); });
    }
  }
}

TEST_CASE("a line's width spreads a particle over the channels as a Gaussian") {
  const Lines gas(3'000);
  Studio studio(plant({gas.part}));
  for (const Mode mode : modes_where(&ModeInfo::is_weighted)) {
    const Layer layer{.mode = mode, .stack = lines};
    const Values exact = gas.exact_cube(whole_box, layer);
    studio.draw({whole_box, {layer}}, [&](const Map& map) { check_cube(map, exact, layer); });
  }
}

TEST_CASE("a grid matches brute force, and that of a whole periodic box keeps its mass") {
  Studio studio(box_sample(2'000));
  View shifted = whole_box, part = turned_view;
  shifted.rotation = turn(90, {0, 1, 0});
  shifted.z_shift = 0.23;
  part.width = 0.7;
  part.size = {17, 17};
  for (const View& view : {whole_box, shifted, part}) {
    for (const LineShape shape : assignments) {
      INFO("assignment ", static_cast<int>(shape), ", width ", view.width, ", z-shift ", view.z_shift);
      const Layer layer = grid_layer(view.size.width, shape);
      const Values exact = exact_grid(studio.bodies(), view, shape, view.width == 1);
      studio.draw({view, {layer}}, [&](const Map& map) {
        CHECK(errors_of(map, exact).l1 <= (shape == LineShape::sph ? 0.02 : 1e-4));
        if (view.width == 1) CHECK(mass_in(map, view) == doctest::Approx(1).epsilon(1e-5).scale(0));
      });
    }
  }
}

TEST_CASE("cubes and grids are the same when streamed, or merged from portions") {
  const Lines gas(20'000);
  const auto snapshot = plant({gas.part});
  const Interaction frame{whole_box, {{.mode = Mode::los, .stack = lines}, grid_layer(24, LineShape::tsc)}};
  const std::array exact{gas.exact_cube(whole_box, frame.layers[0]),
                         exact_grid(gas.bodies, whole_box, LineShape::tsc, true)};
  Renderer renderer(world(), Backend::simd);
  std::vector<ValueMap> streamed, merged, more;
  renderer.stream(*snapshot, {}, frame, streamed);
  Shard shard(world(), snapshot);
  renderer.draw(shard, {frame.view, frame.layers, {0, 0.3}}, merged);
  renderer.draw(shard, {frame.view, frame.layers, {0.3, 1}}, more);
  for (size_t i = 0; i < exact.size() && world().is_master(); ++i) {
    merged[i].merge(more[i]);
    check_cube(streamed[i].finish(), exact.at(i), frame.layers[i]);
    check_cube(merged[i].finish(), exact.at(i), frame.layers[i]);
  }
}

TEST_SUITE_END();

TEST_CASE("with a quantity, a channel is the mean of its own particles") {
  const Lines gas(5'000);
  const Layer layer{.mode = Mode::los, .quantity = "density", .stack = bins};
  Lines weighted = gas;
  for (Body& body : weighted.bodies) body.mass *= body.value;
  Values means = weighted.exact_cube(turned_view, layer);
  const Values weights = gas.exact_cube(turned_view, layer);
  for (size_t i = 0; i < means.size(); ++i) means[i] = weights[i] > 0 ? means[i] / weights[i] : 0;
  Studio(plant({gas.part})).draw({turned_view, {layer}}, [&](const Map& map) {
    check_cube(map, means, layer);
    CHECK(std::ranges::count_if(map.values, [](float value) { return std::isnan(value); }) ==
          std::ranges::count(weights, 0.0));
  });
}

TEST_CASE("a cube is the same through a chain of plugins that works on copies") {
  const Lines gas(3'000);
  const Layer layer{.mode = Mode::los, .stack = lines};
  const Interaction frame{
      .view = turned_view, .layers = {layer}, .plugins = std::vector<std::string>(3, "select radius=9")};
  REQUIRE(plugins_of(frame).fused() == nullptr);
  const Values exact = gas.exact_cube(turned_view, layer);
  Studio(plant({gas.part})).draw(frame, [&](const Map& map) { check_cube(map, exact, layer); });
}

TEST_CASE("a GPU's spreads and stacks match the CPU's where cells are full") {
  if (!have(available_backends().back() == Backend::cuda, "a GPU")) return;
  Shard shard(world(), box_sample(5'000'000));
  Renderer cpu(world(), Backend::simd), gpu(world(), Backend::cuda);
  std::vector<Layer> layers{grid_layer(128, LineShape::cic), grid_layer(128, LineShape::sph)};
  for (const Mode mode : all_modes()) {
    layers.push_back({.mode = mode, .quantity = "vlos", .statistic = Statistic::std});
    layers.push_back({.mode = mode, .stack = {16, LineShape::gaussian, "vlos", -0.03, 0.03, "h"}});
  }
  for (const Layer& layer : layers) {
    INFO("mode ", std::string(info_of(layer.mode).name), ", ", layer.stack.sheets, " sheets");
    const Interaction frame{{.size = {128, 128}, .period = Vec3{1}}, {layer}};
    std::vector<ValueMap> expected, maps;
    cpu.draw(shard, frame, expected);
    gpu.draw(shard, frame, maps);
    CHECK(gpu.backend() == Backend::cuda);
    Values exact;
    for (const float value : expected[0].finish().values) exact.push_back(std::isnan(value) ? 0 : value);
    CHECK(errors_of(maps[0].finish(), exact).l1 <= 1e-3);
  }
}

TEST_CASE("a value on the edge of a bin belongs to the upper one, at any size") {
  for (const double unit : {1.0, 0x1p200, 0x1p-200}) {
    PlantedPart part = part_of(Bodies(37));
    for (int i = -3; i <= 33; ++i) part.columns["number"].push_back(i * unit);
    const Layer layer{.mode = Mode::los, .stack = {.sheets = 10, .quantity = "number", .high = 30 * unit}};
    Studio studio(plant({part}));
    studio.draw({{.size = {1, 1}}, {layer}}, [](const Map& map) {
      for (int bin = 0; bin < 10; ++bin) CHECK(std::lround(map.at(0, 0, bin)) == 3);
    });
  }
}

TEST_CASE("a kernel of any size keeps its mass in the grid of a periodic box, however few its cells") {
  for (const int cells : {1, 2, 5}) {
    for (const double h : {0.0, 0.02, 0.3, 1.7, 50.0}) {
      INFO(cells, " cells, h ", h);
      View view = whole_box;
      view.size = {cells, cells};
      Studio studio(Bodies{{.position = {-0.21, 0.58, 0.29}, .h = h}});
      for (const LineShape shape : assignments) {
        studio.draw({view, {grid_layer(cells, shape)}}, [&](const Map& map) {
          CHECK(mass_in(map, view) == doctest::Approx(1).epsilon(1e-4).scale(0));
          if (h > 1 && shape == LineShape::sph) CHECK(std::ranges::max(map.values) < 1.01);
        });
      }
    }
  }
}

TEST_CASE("a stack of more particles than one round takes them all, loaded or streamed") {
  const Layer layer = grid_layer(24, LineShape::cic);
  const auto snapshot = box_sample(3 * particles_a_round(whole_box.size.area() * 24) / 2);
  const Values exact = exact_grid(bodies_of(*snapshot), whole_box, LineShape::cic, true);
  Renderer renderer(world(), Backend::simd);
  std::vector<ValueMap> maps;
  renderer.stream(*snapshot, {}, {whole_box, {layer}}, maps);
  CHECK(errors_of(maps[0].finish(), exact).l1 < 1e-5);
  Shard shard(world(), snapshot);
  renderer.draw(shard, {whole_box, {layer}}, maps);
  CHECK(errors_of(maps[0].finish(), exact).l1 < 1e-5);
}

}  // namespace
}  // namespace hubble::test
