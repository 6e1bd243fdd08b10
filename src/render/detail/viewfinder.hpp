// How blocks of merged particles appear in one layer of a view: whether they are seen, and how much they matter.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "levels/choice.hpp"
#include "render/aligned_box.hpp"
#include "render/detail/supply.hpp"
#include "render/frustum.hpp"

namespace hubble {

class Viewfinder {
 public:
  // The trees tell how bright the map will be. Without any, only copies_of() and Look::copies mean something.
  // Boxes that `may_hold` rejects count as out of view.
  Viewfinder(const LayerRequest& request, std::span<const levels::BlockTree* const> trees,
             std::function<bool(const Box&)> may_hold = {});

  // How often particles in this box of the file are drawn. It is 0 only if none of them can touch the picture.
  double copies_of(const Box& box, double most_h) const;
  levels::Look look_at(const levels::Block& block) const;
  // Whether all blocks get one level. In `nearest` their numbers decide what hides what, so a change would be a seam.
  bool is_even() const { return mode_.plain.rule == Merge::nearest; }
  levels::Choice choose(double budget) const;
  // The same with the children of each merged block in its place.
  levels::Choice refined(const levels::Choice& choice) const;

 private:
  // Takes a copy's shadow, and the most by which plugins stretch it.
  using Visit = std::function<void(const Shadow& shadow, double stretch)>;

  double support_of(double h) const;
  double visit_copies(const Box& box, double h, double support, const Visit& visit) const;
  double visit_part(Box box, double h, double support, const Visit& visit) const;
  double visit_tiles(const Box& box, double support, double stretch, const Visit& visit) const;
  bool shows_middle_of(const Box& box) const;

  const View& view_;
  const Layer& layer_;
  const ModeInfo& mode_;
  const plugin::Pipeline& plugins_;
  std::span<const levels::BlockTree* const> trees_;
  std::function<bool(const Box&)> may_hold_;
  Frustum frustum_;
  Box extent_;
  Vec3 center_;
  std::optional<AlignedBox> aligned_;
  double mean_amount_ = 0;  // Of a real particle.
  double background_ = 0;   // The mean surface density.
};

}  // namespace hubble
