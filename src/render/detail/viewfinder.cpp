#include "render/detail/viewfinder.hpp"

#include <algorithm>
#include <cmath>

#include "render/camera/in_doubles.hpp"
#include "render/culling.hpp"

namespace hubble {
namespace {

constexpr double most_stretch = 64;  // A plugin may know no bound, and that block must not take the whole budget.

}  // namespace

Viewfinder::Viewfinder(const LayerRequest& request, std::span<const levels::BlockTree* const> trees,
                       std::function<bool(const Box&)> may_hold)
    : view_(request.interaction.view),
      layer_(request.layer),
      mode_(info_of(layer_.mode)),
      plugins_(request.plugins),
      trees_(trees),
      may_hold_(std::move(may_hold)),
      frustum_(view_, mode_.is_in_plane),
      extent_(frustum_.extent()),
      center_(wrap(view_.center, view_.period)) {
  if (mode_.is_in_plane && (plugins_.changes() & HUBBLE_POSITION) == 0)
    aligned_ = AlignedBox::seen_in(view_, frustum_.camera());
  Box all;
  double amount = 0, particles = 0;
  for (const levels::BlockTree* tree : trees) {
    all.include(tree->block(tree->root()).box);
    amount += tree->block(tree->root()).amount;
    particles += static_cast<double>(tree->block(tree->root()).particles);
  }
  mean_amount_ = amount / std::max(particles, 1.0);
  const double side = std::max(largest(all.size()), view_.pixel());
  const double depth = mode_.is_in_plane ? side / 16 : view_.tiled() ? view_.slab() : std::min(view_.slab(), side);
  background_ = amount / side / side * (depth / side);
}

double Viewfinder::support_of(double h) const {
  if (mode_.is_smooth) return 2.001 * std::min(std::max(h, layer_.least_h), layer_.most_h);
  return layer_.stack.is_grid() ? 1.5 * view_.pixel() : 0;
}

// This settles most blocks of a plain view, for a small part of the cost of their shadows.
bool Viewfinder::shows_middle_of(const Box& box) const {
  if (view_.tiled() || view_.perspective > 0 || mode_.is_in_plane || plugins_.has_stages()) return false;
  const Camera& camera = frustum_.camera();
  const Vec3 at = to_picture(camera, to_screen(camera, wrap(box.middle() - center_, view_.period)));
  return at.x >= 0 && at.x < camera.width && at.y >= 0 && at.y < camera.height && is_in_slab(camera, at.z);
}

double Viewfinder::visit_copies(const Box& box, double h, double support, const Visit& visit) const {
  if (may_hold_ && !may_hold_(box)) return 0;
  if (shows_middle_of(box)) {
    visit({}, 1);
    return 1;
  }
  const Box offsets = offsets_of(box, center_, view_.period);
  if (view_.tiled() && !plugins_.has_stages()) return visit_tiles(offsets, support, 1, visit);
  double copies = 0;
  const auto visit_all = [&](const Box& part) {
    copies = std::max(copies, visit_part(part, h, support, visit));
    return false;
  };
  shows_any_part(offsets, view_.period, std::cref(visit_all));
  return copies;
}

// It takes the same steps as the plan does for a cell.
double Viewfinder::visit_part(Box box, double h, double support, const Visit& visit) const {
  double stretch = 1;
  if (plugins_.has_stages()) {
    const plugin::CellImage image = plugins_.image_of({box.middle(), 0.5 * glm::length(box.size()) + 2 * h});
    if (image.fate == HUBBLE_DROPPED) return 0;
    if (!image.untouched && (plugins_.changes() & (HUBBLE_POSITION | HUBBLE_H)) != 0) {
      const double anywhere = view_.tiled() ? largest(view_.period) : 1e30 * view_.pixel();
      const Sphere sphere = image.fate == HUBBLE_BOUNDED ? image.sphere : Sphere{Vec3{0}, anywhere};
      const double radius = view_.tiled() ? std::min(sphere.radius, 4 * anywhere) : sphere.radius;
      box = {sphere.center - radius, sphere.center + radius};
      support = support_of(0);
      stretch = std::min(image.most_stretch, most_stretch);
    }
  }
  if (view_.tiled()) return visit_tiles(box, support, stretch, visit);
  const std::optional<Shadow> shadow = frustum_.shadow_of(aligned_ ? aligned_->nearest_to_plane(box) : box, support);
  if (shadow) visit(*shadow, stretch);
  return shadow ? 1 : 0;
}

double Viewfinder::visit_tiles(const Box& box, double support, double stretch, const Visit& visit) const {
  const Tiles tiles(box, support, extent_, view_.period);
  if (!(tiles.count() <= Tiles::most)) return Tiles::most;  // The plan will refuse it.
  double copies = 0;
  for (int i = 0; i < static_cast<int>(tiles.count()); ++i) {
    const Vec3 shift = tiles.shift(i);
    if (const std::optional<Shadow> shadow = frustum_.shadow_of({box.low + shift, box.high + shift}, support)) {
      visit(*shadow, stretch);
      ++copies;
    }
  }
  return copies;
}

double Viewfinder::copies_of(const Box& box, double most_h) const {
  return visit_copies(box, most_h, support_of(most_h), [](const Shadow&, double) {});
}

// With parallel rays the urgency is the same from all directions, so turning the view changes no block's level. Where
// nothing is summed, the block with the fewest points for its pixels is the most urgent.
levels::Look Viewfinder::look_at(const levels::Block& block) const {
  double scale = 0;
  const auto magnify = [&](const Shadow& shadow, double stretch) {
    scale = std::max(scale, stretch * shadow.scale.high);
  };
  const double copies = visit_copies(block.box, block.most_h, support_of(block.most_h), std::cref(magnify));
  if (copies == 0 || block.count >= block.particles) return {copies};
  const double pixel = view_.pixel() / scale, pixels = block.side() / pixel;
  if (!mode_.is_weighted) return {copies, pixels * pixels / block.count};
  // Most of a slice's error is in its peaks, which merging lowers. So the brightest blocks come first.
  if (mode_.is_in_plane && layer_.quantity.empty())
    return {copies, block.side() > 0 ? scale * scale * block.amount / block.side() / block.side() / block.count : 0};
  // A mean is as bright where the weights are small, so there a block is held against particles that weigh as its own
  // do.
  const double weight =
      layer_.quantity.empty() ? 1 : block.amount / static_cast<double>(block.particles) / mean_amount_;
  return {copies, levels::urgency_of(block, pixel, mode_.is_smooth, background_ * weight)};
}

levels::Choice Viewfinder::choose(double budget) const {
  if (is_even()) {
    const auto copies = [this](const levels::Block& block) { return copies_of(block.box, block.most_h); };
    return levels::choose_evenly(trees_, copies, budget);
  }
  return levels::choose_blocks(trees_, [this](const levels::Block& block) { return look_at(block); }, budget);
}

levels::Choice Viewfinder::refined(const levels::Choice& choice) const {
  return levels::refined(choice, trees_, [this](const levels::Block& block) { return look_at(block); });
}

}  // namespace hubble
