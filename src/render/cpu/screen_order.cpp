#include "render/cpu/screen_order.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "render/projector.hpp"

namespace hubble {
namespace {

constexpr int tiles_a_side = 32;

constexpr int place_on_curve(int column, int row) {
  int place = 0;
  for (int half = tiles_a_side / 2; half > 0; half /= 2) {
    const bool is_right = (column & half) != 0, is_high = (row & half) != 0;
    place += half * half * (is_right ? (is_high ? 2 : 3) : (is_high ? 1 : 0));
    if (is_high) continue;
    const int flip = is_right ? half - 1 : 0;
    column = std::exchange(row, column ^ flip) ^ flip;
  }
  return place;
}

constexpr auto places_of_tiles = [] {
  std::array<std::array<uint16_t, tiles_a_side>, tiles_a_side> places{};
  for (int row = 0; row < tiles_a_side; ++row) {
    for (int column = 0; column < tiles_a_side; ++column) places[row][column] = place_on_curve(column, row);
  }
  return places;
}();

}  // namespace

std::vector<const Piece*> order_on_screen(const Job& job, std::span<const Piece> pieces) {
  const float tiles_a_pixel = tiles_a_side / static_cast<float>(std::max(job.camera.width, job.camera.height));
  const auto tile_between = [&](int low, int high) {
    return std::clamp(static_cast<int>(0.5F * tiles_a_pixel * static_cast<float>(low + high)), 0, tiles_a_side - 1);
  };
  const std::vector<const Piece*> first = drawing_order(job.rule, pieces);  // It holds within a tile.
  std::vector<uint16_t> places(first.size());
  std::array<size_t, tiles_a_side * tiles_a_side + 1> starts{};
  for (size_t i = 0; i < first.size(); ++i) {
    const Rectangle& reach = first[i]->reach;
    places[i] = places_of_tiles[tile_between(reach.bottom, reach.top)][tile_between(reach.left, reach.right)];
    ++starts[places[i] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<const Piece*> order(first.size());
  for (size_t i = 0; i < first.size(); ++i) order[starts[places[i]]++] = first[i];
  return order;
}

}  // namespace hubble
