#include "scene/blank.hpp"

#include <algorithm>
#include <cmath>

#include "core/local_context.hpp"
#include "core/text.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/quantities.hpp"

namespace hubble {
namespace {

constexpr int trial_side = 256;  // Pixels. A trial map only has to tell whether anything is in view.

std::string text_of(const Cut& cut) { return cut.quantity == marked_name ? "marks alone" : label_of(cut); }

// Finds out which step on the way from the particles to a layer's map left nothing.
class Inquiry {
 public:
  Inquiry(const Interaction& interaction, const Layer& layer, const DrawMaps& draw)
      : interaction_(interaction), layer_(layer), draw_(draw) {}

  std::string cause() const {
    if (layer_.is_diagram()) return "no particle on show adds to it; change phase-range, phase-scale or the cuts";
    const std::vector<Cut>& cuts = layer_.selection.cuts;
    const MapSample masses = largest("mass", cuts);
    if (masses.sorted.empty()) {
      if (!cuts.empty() && has_particles({})) return blame_cuts();
      return std::isfinite(interaction_.view.depth) ? "no particle is in view; change center, width, depth or z-shift"
                                                    : "no particle is in view; change center or width";
    }
    const ModeInfo& mode = info_of(layer_.mode);
    if (is_zero(masses) && layer_.amount.empty() && (mode.is_weighted || layer_.quantity.empty())) {
      return "the masses in view are 0; mode nearest with a quantity shows such particles";
    }
    for (const std::string& name : {layer_.quantity, mode.is_weighted ? layer_.weight : "",
                                    mode.is_weighted ? layer_.amount : "", layer_.stack.quantity, layer_.stack.blur}) {
      if (name.empty()) continue;
      const MapSample values = largest(name, cuts);
      const std::string said = is_expression(name) ? spoken_name(name) : name;
      if (values.sorted.empty()) return fmt::format("no particle in view has a finite {}", said);
      if (name == layer_.weight && values.max <= 0) return fmt::format("the weight, {}, is nowhere above 0", said);
      if (name == layer_.amount && is_zero(values)) return fmt::format("{} is 0 for all the particles in view", said);
    }
    if (!layer_.stack.quantity.empty())
      return "no particle in view lies in the cube's channels; change its limits, or try no-channel";
    if (!interaction_.plugins.empty()) return "the plugins leave nothing in view; try no-plugin";
    if (mode.is_in_plane) return "no particle's kernel reaches the plane of the slice; change z-shift or center";
    if (interaction_.portion.to < 1) return "none of the particles that quick draws is in view; try no-quick";
    if (layer_.opacity > 0) return "all that is in view is hidden; make absorb or dust smaller, or turn it off";
    return mode.is_weighted ? "what the particles in view add to a pixel is 0"
                            : "the densities in view are 0 or not finite; try mode los";
  }

 private:
  static bool is_zero(const MapSample& sample) { return sample.min == 0 && sample.max == 0; }

  // In a map of a quantity, a particle lights its pixel whatever its mass.
  MapSample largest(const std::string& quantity, std::vector<Cut> cuts) const {
    Interaction trial{.view = interaction_.view,
                      .layers = {{layer_.selection, Mode::max, quantity}},
                      .rest_velocity = interaction_.rest_velocity,
                      .tree = interaction_.tree};
    trial.layers[0].selection.cuts = std::move(cuts);
    Size& size = trial.view.size;
    const int coarsening = std::min(size.width, size.height) / trial_side + 1;
    size = {size.width / coarsening, size.height / coarsening};
    return sample_map(draw_(trial)[0].finish());
  }
  bool has_particles(std::vector<Cut> cuts) const { return !largest("mass", std::move(cuts)).sorted.empty(); }

  std::string blame_cuts() const {
    const std::vector<Cut>& cuts = layer_.selection.cuts;
    std::vector<std::string> texts;
    for (const Cut& cut : cuts) {
      texts.push_back(text_of(cut));
      if (cuts.size() > 1 && has_particles({cut})) continue;
      return fmt::format(
          "no particle in view passes the cut {}{}", texts.back(),
          cut.quantity == marked_name || is_expression(cut.quantity) ? "" : ", whose number is in the file's units");
    }
    return fmt::format("no particle in view passes the cuts {} together", join(texts, " and "));
  }

  const Interaction& interaction_;
  const Layer& layer_;
  const DrawMaps& draw_;
};

// A range that misses the values has often been read off a colour bar in another unit.
std::string range_and_remedy(const FrameLayer& layer) {
  const auto [low, high] = layer.range();
  if (layer.magnitudes)
    return fmt::format("the range {:g},{:g}, which is in {}; try range auto", low, high, magnitude_label);
  if (layer.coloring.shades) return fmt::format("the shade-range {:g},{:g}; try shade-range auto", low, high);
  const Hush hush;  // A guessed unit is warned of where a label shows it.
  const Conversion bar = layer.wording.unit_for(std::max(std::abs(layer.sample.min), std::abs(layer.sample.max)));
  if (!std::isnormal(bar.factor) || std::abs(bar.factor - 1) < 1e-3 || layer.unit.empty())
    return fmt::format("the range {:g},{:g}; try range auto", low, high);
  return fmt::format(
      "the range {:g},{:g}, which is in {}, while the colour bar is in {}; type a unit after its "
      "numbers, choose one for both with map-unit, or try range auto",
      low, high, layer.unit, bar.label);
}

// For a map that has values. It is empty if some of them rise above the lowest colour.
std::string cause_of_darkness(const FrameLayer& layer) {
  const MapSample& sample = layer.sample;
  const Stretch& stretch = layer.coloring.stretch;
  if (!layer.automatic_range && !layer.coloring.shades && sample.min > stretch.range.high) {
    return fmt::format("every {} lies above {}", layer.name, range_and_remedy(layer));
  }
  if (layer.coloring.sobel && sample.min == sample.max) {
    return fmt::format("the {} is the same everywhere, and so has no edges; try no-sobel", layer.name);
  }
  if (stretch.level(sample.max) * Colormap::entries >= 1) return {};
  if (sample.min == 0 && sample.max == 0) return fmt::format("the {} is 0 everywhere", layer.name);
  if (sample.max <= 0 && (stretch.scale == Scale::log || stretch.scale == Scale::tipsy)) {
    return fmt::format("no {} is positive, as a {} scale needs; try scale asinh or linear", layer.name,
                       name_of(stretch.scale));
  }
  if (stretch.scale == Scale::tipsy) return "the values are far below 1, where the tipsy scale starts; try scale log";
  if (layer.automatic_range) return fmt::format("the {} is the same everywhere", layer.name);
  return fmt::format("no {} rises into {}", layer.name, range_and_remedy(layer));
}

}  // namespace

std::vector<std::string> causes_of_blanks(const Scene& scene, const Frame& frame, const DrawMaps& draw) {
  const bool is_alone = has_one_range(frame);
  std::vector<std::string> causes;
  for (size_t i = 0; i < frame.layers.size(); ++i) {
    const FrameLayer& layer = frame.layers[i];
    if (scene.legends[i].is_highlight || scene.legends[i].is_absent) continue;
    if (layer.coloring.is_band() ? i != 1 : layer.coloring.shades && !causes.empty()) continue;  // One speaks for all.
    const std::string cause = layer.sample.sorted.empty()
                                  ? Inquiry(scene.interaction, scene.interaction.layers[i], draw).cause()
                                  : cause_of_darkness(layer);
    if (cause.empty()) continue;
    const std::string whose = layer.particles.empty() ? "" : " of " + layer.particles;
    causes.push_back(fmt::format("the {}{} is blank: {}", is_alone ? "picture" : "layer", whose, cause));
  }
  return causes;
}

}  // namespace hubble
