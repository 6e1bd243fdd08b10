#include "window/graphics/frame_painter.hpp"

#include <glm/ext/quaternion_trigonometric.hpp>

#include "card.hpp"

namespace hubble {
namespace {

constexpr Size size{211, 157};

FrameLayer layer_of(Map map, Scale scale, std::string_view colormap, bool sobel = false) {
  FrameLayer layer{.sample = sample_map(map)};
  layer.map = std::make_shared<const Map>(std::move(map));
  layer.coloring = {make_stretch(layer.sample, scale), find_colormap(colormap), sobel};
  return layer;
}

size_t count_differing(gl::FramePainter& painter, const Frame& frame, int levels = 1) {
  return test::count_differing(test::picture_of(painter.paint(frame)), paint(frame), levels);
}

Frame frame_of_spheres(const View& view, std::vector<Sphere> spheres) {
  return {.view = view,
          .layers = {layer_of(test::random_map(view.size, 1, false, 1, 1), Scale::log, "inferno")},
          .spheres = std::make_shared<const std::vector<Sphere>>(std::move(spheres))};
}

TEST_CASE("every scale, with and without the Sobel filter, is within one level of the saved picture") {
  test::open_context();
  gl::FramePainter painter;
  for (const std::string& name : scale_names()) {
    for (const double unit : {1e-25, 30.0, 1e25}) {
      for (const int variant : {0, 1, 2, 3}) {
        INFO(name, " in units of ", unit, ", variant ", variant);
        const Map map = test::random_map(size, unit, variant & 1, 0.1, variant);
        Frame frame{.view = {.size = size}, .layers = {layer_of(map, find_scale(name), "inferno", variant & 2)}};
        frame.canvas.background = white;
        CHECK(count_differing(painter, frame) == 0);
      }
    }
  }
}

TEST_CASE("every colormap is within one level") {
  test::open_context();
  gl::FramePainter painter;
  const Map map = test::random_map(size, 1, false, 0.1, 1);
  for (const std::string& name : colormap_names()) {
    CAPTURE(name);
    CHECK(count_differing(painter, {.view = {.size = size}, .layers = {layer_of(map, Scale::log, name)}}) == 0);
  }
}

TEST_CASE("the card finds the automatic range itself, and leaves a given one alone") {
  test::open_context();
  gl::FramePainter painter;
  Frame frame{.view = {.size = size},
              .layers = {layer_of(test::random_map(size, 1, false, 0, 1), Scale::log, "magma")}};
  const Picture automatic = paint(frame);
  frame.layers[0].coloring.stretch.range = {1, 1.02};
  CHECK(test::count_differing(test::picture_of(painter.paint(frame)), automatic, 1) == 0);
  frame.layers[0].automatic_range = false;
  CHECK(count_differing(painter, frame) == 0);
}

TEST_CASE("a layer that covers keeps its own colour over a bright one, as in the saved picture") {
  test::open_context();
  gl::FramePainter painter;
  for (const char* below : {"inferno", "grey_r"}) {
    const Map map = test::random_map(size, 1, false, 0.1, 1);
    Frame frame{.view = {.size = size},
                .layers = {layer_of(map, Scale::log, below), layer_of(map, Scale::log, "lime")}};
    frame.layers[1].coloring.covers = true;
    CHECK(std::ranges::count(paint(frame).pixels, frame.layers[1].coloring.colormap.colors.back()) > 0);
    CHECK(count_differing(painter, frame) == 0);
  }
}

TEST_CASE("three bands, and a shaded mean, are the saved picture with its decorations") {
  test::open_context();
  gl::FramePainter painter;
  Frame frame{.view = {.size = size}, .decorations = {.width = 40}};
  for (int band = 0; band < 3; ++band) {
    frame.layers.push_back(layer_of(test::random_map(size, 1, false, 0.1, band), Scale::asinh, "grey"));
    frame.layers.back().coloring.band_gain = 1 + band;
  }
  CHECK(count_differing(painter, frame) == 0);
  frame.layers = {layer_of(test::random_map(size, 1, true, 0.1, 4), Scale::linear, "prism"),
                  layer_of(test::random_map(size, 1, false, 0.1, 5), Scale::log, "grey")};
  frame.layers[1].coloring.shades = true;
  CHECK(count_differing(painter, frame) == 0);
}

TEST_CASE("layers blend, and decorations lie over them, as in the saved picture") {
  test::open_context();
  gl::FramePainter painter;
  for (const auto& colormaps :
       {std::array{"inferno", "viridis", "grey"}, std::array{"grey_r", "magma_r", "inferno_r"}}) {
    Frame frame{.view = {.size = {320, 280}}};
    for (const char* colormap : colormaps) {
      const size_t index = frame.layers.size();
      frame.layers.push_back(
          layer_of(test::random_map(frame.view.size, 1, index == 1, 0.2, index), Scale::asinh, colormap));
    }
    CHECK(count_differing(painter, frame) == 0);
    frame.decorations = {.bars = {{frame.layers[0].coloring, "density"}},
                         .width = 40,
                         .caption = "z = 2",
                         .triad = Quat{1, 0, 0, 0},
                         .outlines = {{{{10, 20}, {300, 200}}}}};
    CHECK(count_differing(painter, frame) == 0);
  }
}

TEST_CASE("a sphere is centred on the pixel that a particle there would light, at any zoom") {
  test::open_context();
  gl::FramePainter painter;
  for (const double width : {10.0, 1e-6}) {
    const View view{.center = {1000.123456789, -3, 7},
                    .width = width,
                    .rotation = glm::angleAxis(0.9, glm::normalize(Vec3{1, 2, 3})),
                    .size = size,
                    .z_shift = 0.1 * width,
                    .perspective = 2 * width};
    // At z = D/2 all is twice as large: the middle of column 150 and of row 40 from the bottom, and 12 pixels across.
    const Vec3 screen{(150.5 - size.width / 2.0) * view.pixel() / 2, (40.5 - size.height / 2.0) * view.pixel() / 2,
                      width};
    const Frame frame = frame_of_spheres(view, {{view.to_file(screen), 3.1 * view.pixel()}});
    for (const Picture& picture : {test::picture_of(painter.paint(frame)), paint(frame)}) {
      Box lit;
      for (int row = 0; row < size.height; ++row) {
        for (int column = 0; column < size.width; ++column) {
          if (picture.at(column, row).blue > 20) lit.include(Vec3(column, size.height - 1 - row, 0));
        }
      }
      CHECK(lit.low == Vec3{144, 34, 0});
      CHECK(lit.high == Vec3{156, 46, 0});
    }
  }
}

TEST_CASE("instanced spheres agree with the CPU's, in a periodic slab and in perspective") {
  test::open_context();
  gl::FramePainter painter;
  Random random(5);
  std::vector<Sphere> spheres(400);
  for (Sphere& sphere : spheres) {
    sphere = {{random.uniform(), random.uniform(), random.uniform()}, 0.001 * std::pow(60, random.uniform())};
  }
  const Quat turned = glm::angleAxis(2.0, glm::normalize(Vec3{3, -1, 1}));
  for (const View& view :
       {View{.center = Vec3{0.5}, .width = 1.4, .size = size},
        View{.rotation = turned, .size = size, .z_shift = 0.1, .depth = 0.4, .period = {1, 1, 0}},
        View{.center = Vec3{0.5}, .width = 0.6, .rotation = turned, .size = size, .perspective = 0.4}}) {
    const Frame frame = frame_of_spheres(view, spheres);
    CHECK(test::count_differing(paint(frame), Picture::filled(size, black), 10) > size.area() / 20);
    // The card snaps corners to 1/256 of a pixel, which moves the steep rims by a level or two, and settles a few of
    // the pixels where one rim crosses another sphere the other way.
    CHECK(count_differing(painter, frame, 3) < size.area() / 500);
  }
}

}  // namespace
}  // namespace hubble
