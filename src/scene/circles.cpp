#include "scene/circles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "core/threads.hpp"
#include "io/halos/catalog.hpp"
#include "render/camera/in_doubles.hpp"
#include "render/culling.hpp"
#include "render/frustum.hpp"

namespace hubble {
namespace {

constexpr double least_circle = 2.5;    // A radius in pixels. A smaller circle would look like a dot of the map.
constexpr size_t most_images = 10'000;  // Of all circles together. Beyond that a tiling gets no further copies.

// Finds where spheres are seen.
class Outliner {
 public:
  explicit Outliner(const Interaction& interaction)
      : view_(interaction.view),
        camera_(view_.camera()),
        is_in_plane_(!interaction.layers.empty() && info_of(interaction.layers.front().mode).is_in_plane),
        extent_(view_.tiled() ? Frustum(view_, is_in_plane_).extent() : Box{-0.5 * view_.period, 0.5 * view_.period}) {}

  // Calls visit(circle) for each image that shows, until it returns false.
  template <class Visit>
  void for_each_image(Sphere sphere, Visit visit) const {
    const Vec3 offset = wrap(sphere.center - view_.center, view_.period);
    if (!std::isfinite(offset.x + offset.y + offset.z)) return;
    const Tiles tiles({offset, offset}, sphere.radius, extent_, view_.period);
    for (int i = 0; i < static_cast<int>(std::min(tiles.count(), Tiles::most)); ++i) {
      const std::optional<Circle> circle = circle_at(offset + tiles.shift(i), sphere.radius);
      if (circle && !visit(*circle)) return;
    }
  }

  bool shows(Sphere sphere) const {
    bool is_seen = false;
    for_each_image(sphere, [&](const Circle&) { return !(is_seen = true); });
    return is_seen;
  }

  // Images that lie behind one another get one circle.
  void add(Sphere sphere, const std::string& label, std::vector<Circle>& circles) const {
    const auto first = std::ssize(circles);
    for_each_image(sphere, [&](Circle circle) {
      const auto hides = [&](const Circle& other) {
        return std::hypot(other.middle.x - circle.middle.x, other.middle.y - circle.middle.y,
                          other.radius - circle.radius) < 0.5;
      };
      circle.label = label;
      if (std::none_of(circles.begin() + first, circles.end(), hides)) circles.push_back(std::move(circle));
      return circles.size() < most_images;
    });
  }

 private:
  std::optional<Circle> circle_at(Vec3 offset, double radius) const {
    const Vec3 screen = to_screen(camera_, offset);
    const double reach = radius * camera_.per_length;
    if (!is_in_slab(camera_, screen.z) || (is_in_plane_ && std::abs(screen.z) > reach)) return std::nullopt;
    const double scale = magnification(camera_, screen.z);
    const Vec3 middle = to_picture(camera_, screen, scale);
    const Circle circle{{middle.x, camera_.height - middle.y}, std::max(reach * scale, least_circle)};
    return circle.crosses({0, 0, 1.0 * camera_.width, 1.0 * camera_.height}) ? std::optional(circle) : std::nullopt;
  }

  const View& view_;
  Camera camera_;
  bool is_in_plane_;
  Box extent_;  // Of the offsets that the picture holds.
};

double or_zero(double value) { return value > 0 ? value : 0; }

Sphere sphere_about(const Halo& halo) { return {halo.position, or_zero(halo.drawn_radius())}; }

// A catalogue may lack any of these measures.
bool is_larger(const Halo* a, const Halo* b) {
  const auto size_of = [](const Halo& halo) {
    return std::tuple(or_zero(halo.mass), or_zero(halo.m200c), halo.count, or_zero(halo.drawn_radius()), ~halo.number);
  };
  return size_of(*a) > size_of(*b);
}

// Each thread keeps its best in a heap, so that most haloes are turned down by their size alone.
std::vector<const Halo*> largest_in_view(std::span<const Halo> halos, size_t count, const Outliner& outliner) {
  std::vector<std::vector<const Halo*>> heaps(thread_count());
  parallel_ranges(halos.size(), 1 << 14, [&](size_t begin, size_t end, int thread) {
    std::vector<const Halo*>& heap = heaps[thread];
    for (const Halo& halo : halos.subspan(begin, end - begin)) {
      if ((heap.size() == count && !is_larger(&halo, heap.front())) || !outliner.shows(sphere_about(halo))) continue;
      heap.push_back(&halo);
      std::ranges::push_heap(heap, is_larger);
      if (heap.size() <= count) continue;
      std::ranges::pop_heap(heap, is_larger);
      heap.pop_back();
    }
  });
  std::vector<const Halo*> best;
  for (const std::vector<const Halo*>& heap : heaps) best.insert(best.end(), heap.begin(), heap.end());
  std::ranges::sort(best, is_larger);
  best.resize(std::min(best.size(), count));
  return best;
}

}  // namespace

std::vector<Circle> circles_of(const Scene& scene) {
  const Style& style = scene.style;
  const bool has_halos = scene.halos && style.circles > 0, has_spheres = style.spheres && style.outlines_spheres;
  if (!scene.axes.empty() || !(has_halos || has_spheres)) return {};
  const Outliner outliner(scene.interaction);
  std::vector<Circle> circles;
  if (has_halos) {
    for (const Halo* halo : largest_in_view(scene.halos->halos.rows, style.circles, outliner))
      outliner.add(sphere_about(*halo), std::to_string(halo->number), circles);
  }
  if (has_spheres) {
    for (const Sphere& sphere : *style.spheres) outliner.add(sphere, "", circles);
  }
  return circles;
}

}  // namespace hubble
