#include "jobs/halo_sheet.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "image/contact_sheet.hpp"
#include "io/readable_units.hpp"
#include "jobs/draw.hpp"
#include "jobs/halo_tour.hpp"
#include "scene/develop.hpp"
#include "scene/overlays.hpp"

namespace hubble {
namespace {

constexpr Size usual_tile{320, 320};

void check_sheet_size(size_t tiles, Size tile, int largest_side) {
  constexpr size_t most_tiles = 100'000;
  const Size grid = grid_of_sheet(std::min(tiles, most_tiles), tile);
  if (tiles <= most_tiles &&
      std::max(grid.width * int64_t{tile.width}, grid.height * int64_t{tile.height}) <= largest_side)
    return;
  throw usage_error(
      "a contact sheet of {} haloes would be over {} pixels across; give fewer haloes or a smaller size, which is that "
      "of one tile, or save them one by one as NAME%03d.png",
      format_count(tiles), largest_side);
}

// "1.2×10¹⁴ M☉", or the count of particles where the catalogue has no mass.
std::string weight_of(const Halo& halo, const Scene& scene) {
  if (halo.mass > 0) {
    const std::string mass = readable_value(scene.units, dimensions::mass, scene.style.units, halo.mass);
    return mass.find(' ') == std::string::npos ? "mass " + mass : mass;  // A bare number would not say what it is.
  }
  return halo.count > 0 ? format_count(halo.count) + " particles" : "";
}

ContactSheet::Tile tile_of(const Halo& halo, const Shot& shot, bool has_keys) {
  ContactSheet::Tile tile{.decorations = shot.frame.decorations};
  paint_maps(shot.frame, tile.picture);
  Decorations& decorations = tile.decorations;
  decorations.bars.clear();
  decorations.triad.reset();
  if (!has_keys) decorations.overlays.contour_key = decorations.overlays.arrow_key = "";
  for (Circle& circle : decorations.overlays.circles) {
    if (circle.label == std::to_string(halo.number)) circle.label.clear();  // The tile's name says it.
  }
  if (shot.scene.style.bare) return tile;
  decorations.caption = std::to_string(halo.number);
  decorations.remark = weight_of(halo, shot.scene);
  return tile;
}

}  // namespace

Drawing draw_halo_sheet(const Master& master, Settings settings, int largest_side) {
  if (settings.size == Size{}) settings.size = usual_tile;
  const HaloTour tour(master, settings);
  check_sheet_size(tour.halos().size(), settings.size, largest_side);

  std::vector<std::pair<const Halo*, Shot>> shots;
  OverlayStyle overlays = settings.style.overlays;
  tour.for_each([](const Halo&) { return true; },
                [&](const Halo& halo, Settings own) {
                  own.style.overlays = overlays;
                  hold(overlays,
                       shots.emplace_back(&halo, shoot(master, std::move(own))).second.frame.decorations.overlays);
                });

  const Shot& first = shots.front().second;
  std::vector<MapSample> shared;
  for (size_t layer = 0; layer < first.frame.layers.size(); ++layer) {
    std::vector<MapSample> samples;
    samples.reserve(shots.size());
    for (const auto& [halo, shot] : shots) samples.push_back(shot.frame.layers[layer].sample);
    shared.push_back(merge_samples(samples));
  }
  ContactSheet sheet{.background = settings.style.background == Background::black ? black : white};
  for (auto& [halo, shot] : shots) {
    restyle(shot.frame, shot.scene, shared);
    sheet.tiles.push_back(tile_of(*halo, shot, sheet.tiles.empty()));
  }
  if (!settings.style.bare) warn_of_guessed_labels(first.scene);
  sheet.bars = first.frame.decorations.bars;
  sheet.caption = first.frame.decorations.caption;
  return lay_out(std::move(sheet));
}

}  // namespace hubble
