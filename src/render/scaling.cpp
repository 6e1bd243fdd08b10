#include "render/scaling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "core/error.hpp"

namespace hubble {
namespace {

constexpr size_t most_passes = 256;

// The binary exponents of some sizes. Those of a product are sums.
struct Octaves {
  int low = 0;
  int high = 0;

  Octaves operator+(Octaves other) const { return {low + other.low, high + other.high}; }
  Octaves operator-(int exponent) const { return {low - exponent, high - exponent}; }
  int width() const { return high - low; }
  int middle() const { return (low + high) / 2; }
  bool within(Octaves other) const { return low >= other.low && high <= other.high; }
};

constexpr Octaves of_floats{-126, 127};
// What is summed needs room above for billions of terms, and room below for the rims of kernels.
constexpr Octaves of_terms{-108, 92};
constexpr Octaves of_pixels{-100, 100};
constexpr Octaves of_plugins_values{-40, 100};  // They are not known beforehand.

Octaves octaves_of(Magnitudes sizes) {
  return sizes.empty() ? Octaves{} : Octaves{std::ilogb(sizes.least), std::ilogb(sizes.most)};
}

Magnitudes within(Magnitudes sizes, const Band& band) {
  return sizes.empty() ? sizes
                       : Magnitudes{std::max(sizes.least, band.from), std::min(sizes.most, std::nextafter(band.to, 0))};
}

constexpr std::array parts{&LayerMagnitudes::mass, &LayerMagnitudes::weight,  &LayerMagnitudes::value,
                           &LayerMagnitudes::h,    &LayerMagnitudes::density, &LayerMagnitudes::velocity};

// Plugins need the file's lengths, so for them the floats are stretched to their very ends.
int exponent_of_lengths(const View& view, bool has_plugins) {
  const double farthest = std::max({largest(glm::abs(view.center)), largest(view.period), view.width});
  const int pixel = std::ilogb(view.pixel());
  if (!std::isnormal(view.pixel()) || (Octaves{pixel, pixel}.within(of_pixels) && farthest < 0x1p120)) return 0;
  if (has_plugins && std::abs(pixel) < 124 && farthest < 0x1p126) return 0;
  return Magnitudes::round_exponent(pixel);
}

int exponent_along(const Stack& stack) {
  if (stack.quantity.empty()) return 0;
  const int range = std::ilogb(stack.high / 2 - stack.low / 2);
  return std::abs(range) < 40 ? 0 : Magnitudes::round_exponent(range);
}

View in_lengths(View view, int exponent) {
  const double factor = std::ldexp(1.0, -exponent);
  view.center *= factor;
  view.period *= factor;
  for (double* length : {&view.width, &view.z_shift, &view.depth, &view.perspective}) *length *= factor;
  return view;
}

View in_pixels(Size size) {
  return {.center = {size.width / 2.0, size.height / 2.0, 0}, .width = 1.0 * size.width, .size = size};
}

[[noreturn]] void refuse_plugins(std::string_view what, double size) {
  throw usage_error(
      "plugins work in single precision, which cannot hold {} of {:g}; use no-plugin, or give the file other units",
      what, size);
}

Field in_band(const Field& field, const Band& band, const Group& group) {
  if (band.is_whole()) return field.for_kernels(band.exponent);
  return computed_field(group.cells(), [&](size_t first, std::span<double> values) {
    field.read(first, values);
    for (double& value : values) {
      const double size = std::abs(value);
      value = size >= band.from && size < band.to ? saturated(std::ldexp(value, -band.exponent)) : NAN;
    }
  });
}

}  // namespace

void LayerMagnitudes::include(const Batch& batch) {
  if (batch.group->size() == 0) return;
  include({batch.mass.magnitudes(), batch.weight.magnitudes(), batch.value.magnitudes(), batch.h.magnitudes(),
           batch.density.magnitudes()});
  for (const Field& component : batch.velocity) velocity.include(component.magnitudes());
}

void LayerMagnitudes::include(const LayerMagnitudes& other) {
  for (const auto part : parts) (this->*part).include(other.*part);
}

void LayerMagnitudes::agree(const World& world) {
  std::array<double, 2 * parts.size()> ends{};
  for (size_t i = 0; i < parts.size(); ++i) {
    ends[2 * i] = -(this->*parts[i]).least;
    ends[2 * i + 1] = (this->*parts[i]).most;
  }
  world.all_reduce(ends, Reduction::max);
  for (size_t i = 0; i < parts.size(); ++i) this->*parts[i] = {-ends[2 * i], ends[2 * i + 1]};
}

// Tries the cheapest exponents first, and halves the widest band for as long as none suits.
class Scaling::Search {
 public:
  Search(const Scaling& scaling, const LayerMagnitudes& sizes) : scaling_(scaling), sizes_(sizes) {
    const plugin::Pipeline& plugins = scaling.plugins_;
    // The built-in stages only multiply masses and densities, but a library may do anything with what it sees.
    const bool calls_libraries = plugins.has_stages() && plugins.fused() == nullptr;
    touched_ = (plugins.needs() | plugins.changes()) & (calls_libraries ? ~0U : HUBBLE_VALUE | HUBBLE_VELOCITY);
    const uint32_t value = scaling.of_quantity_ ? HUBBLE_VALUE : HUBBLE_DENSITY;
    keeps_mass_ = (touched_ & HUBBLE_MASS) != 0 || (calls_libraries && sizes.mass.fit_floats());
    keeps_value_ = (touched_ & value) != 0;
    if (scaling.mode_.is_smooth && !sizes.h.empty()) {
      const int pixels = std::ilogb(sizes.h.most) - scaling.length_ - std::ilogb(scaling.view_.pixel());
      dilution_ = {-std::clamp(scaling.dimensions() * std::min(pixels, 64) - 16, 0, 32), 0};
    }
  }

  void check_plugins() const {
    const auto check = [&](uint32_t column, std::string_view what, Magnitudes sizes) {
      if ((touched_ & column) != 0 && !sizes.fit_floats())
        refuse_plugins(what, sizes.most > largest_float ? sizes.most : sizes.least);
    };
    check(HUBBLE_MASS, "a mass", sizes_.mass);
    check(HUBBLE_DENSITY, "a density", sizes_.density);
    check(HUBBLE_VALUE, "a value", sizes_.value);
    // Beside ordinary velocities, one that is too small for a float is as good as 0.
    check(HUBBLE_VELOCITY, "a velocity", {sizes_.velocity.most, sizes_.velocity.most});
    if (scaling_.length_ != 0 && scaling_.plugins_.has_stages())
      refuse_plugins("a view's width", std::ldexp(scaling_.view_.width, scaling_.length_));
  }

  bool suits(const Pass& pass) const {
    if ((keeps_mass_ && pass.mass.exponent != 0) || (keeps_value_ && pass.value.exponent != 0)) return false;
    if (!within(sizes_.value, pass.value).fit_floats(pass.value.exponent)) return false;
    if (!scaling_.is_summed()) return true;
    if (!(masses(pass) - pass.mass.exponent).within(of_floats)) return false;
    if (!(weights(pass) - pass.weight.exponent).within(of_floats)) return false;
    const Octaves kept = terms(pass) - exponent_of_weights(pass);
    return kept.within(of_terms) && (kept - (pass.sums - exponent_of_gain())).within(of_terms);
  }

  void add_passes(Pass pass, std::vector<Pass>& passes) const {
    if (const std::optional<Pass> found = with_exponents(pass)) return passes.push_back(*found);
    const std::array widths{keeps_mass_ ? 0 : masses(pass).width(), weights(pass).width(),
                            keeps_value_ ? 0 : values(pass).width()};
    const auto widest = std::ranges::max_element(widths) - widths.begin();
    if (widths.at(widest) < 2) refuse_plugins("the products of numbers", std::max(sizes_.mass.most, sizes_.value.most));
    if (passes.size() >= most_passes) {
      throw usage_error("the mass, the weight and the quantity together span too many decades; use no-weight");
    }
    const int middle = std::array{masses(pass), weights(pass), values(pass)}.at(widest).middle();
    Band& band = pass.*std::array{&Pass::mass, &Pass::weight, &Pass::value}.at(widest);
    const double to = std::exchange(band.to, std::ldexp(1.0, middle + 1));
    add_passes(pass, passes);
    band.from = std::exchange(band.to, to);
    add_passes(pass, passes);
  }

 private:
  Octaves masses(const Pass& pass) const { return octaves_of(within(sizes_.mass, pass.mass)); }
  Octaves weights(const Pass& pass) const { return octaves_of(within(sizes_.weight, pass.weight)); }
  Octaves values(const Pass& pass) const {
    return scaling_.plugins_.sets_value() ? of_plugins_values : octaves_of(within(sizes_.value, pass.value));
  }

  // All that a particle adds to a pixel: its weighted mass, and in a mean that times its value.
  Octaves terms(const Pass& pass) const {
    const Octaves value = scaling_.of_quantity_ ? values(pass) - pass.value.exponent : Octaves{};
    return masses(pass) + weights(pass) + dilution_ + Octaves{std::min(value.low, 0), std::max(value.high, 0)};
  }

  // Of what turns the sums into densities.
  int exponent_of_gain() const {
    return scaling_.of_quantity_ ? 0 : -scaling_.dimensions() * std::ilogb(scaling_.view_.pixel());
  }

  std::optional<Pass> with_exponents(Pass pass) const {
    const auto own = [](Magnitudes sizes, const Band& band) { return within(sizes, band).middle_exponent(); };
    for (const int value : {0, own(sizes_.value, pass.value)}) {
      pass.value.exponent = value;
      const int both = terms(pass).middle() - of_terms.middle();
      const int mass = own(sizes_.mass, pass.mass), weight = own(sizes_.weight, pass.weight);
      for (const auto& exponents : {std::pair{0, 0},
                                    {mass, 0},
                                    {0, weight},
                                    {mass, weight},
                                    {both, 0},
                                    {both - weight, weight},
                                    {0, both},
                                    {mass, both - mass}}) {
        std::tie(pass.mass.exponent, pass.weight.exponent) = exponents;
        for (const int sums : {0, exponent_of_gain()}) {
          pass.sums = sums;
          if (suits(pass)) return pass;
        }
      }
    }
    return std::nullopt;
  }

  const Scaling& scaling_;
  const LayerMagnitudes& sizes_;
  uint32_t touched_ = 0;      // The columns that plugins must get in the file's units.
  bool keeps_mass_ = false;   // It is neither scaled nor divided into bands.
  bool keeps_value_ = false;  // Likewise.
  Octaves dilution_;          // Of the largest kernels, which give each of their many pixels a small share.
};

Scaling::Scaling(const View& view, const Layer& layer, bool of_quantity, const plugin::Pipeline& plugins)
    : mode_(info_of(layer.mode)),
      of_quantity_(of_quantity),
      plugins_(plugins),
      length_(layer.is_diagram() ? 0 : exponent_of_lengths(view, plugins.has_stages())),
      along_(exponent_along(layer.stack)),
      view_(layer.is_diagram() ? in_pixels(view.size) : in_lengths(view, length_)),
      layer_(layer) {
  for (double* length : {&layer_.least_h, &layer_.most_h}) *length = std::ldexp(*length, -length_);
  for (double* place : {&layer_.stack.low, &layer_.stack.high}) *place = std::ldexp(*place, -along_);
}

std::vector<Pass> Scaling::passes_for(const LayerMagnitudes& magnitudes) const {
  const Search search(*this, magnitudes);
  search.check_plugins();
  std::vector<Pass> passes;
  search.add_passes({}, passes);
  return passes;
}

bool Scaling::suits(const Pass& pass, const LayerMagnitudes& magnitudes) const {
  return Search(*this, magnitudes).suits(pass);
}

Plan Scaling::plan(const Pass& pass, Portion portion) const {
  Plan plan(view_, layer_, of_quantity_, portion, plugins_);
  plan.scale_sums(std::ldexp(1.0, -pass.sums));
  return plan;
}

Batch Scaling::scaled(Batch batch, const Pass& pass) const {
  for (int axis = 0; axis < 3; ++axis) {
    batch.position[axis] = batch.position[axis].for_kernels(length_);
    // Far out of view both floats of a position saturate. The residual stops at half, so that they do not cancel.
    batch.residual[axis] = Field().add(batch.residual[axis].for_kernels(length_ - 1), 0.5);
    batch.velocity[axis] = batch.velocity[axis].for_kernels(0);
  }
  batch.h = batch.h.for_kernels(length_);
  batch.along = batch.along.for_kernels(along_);
  batch.blur = batch.blur.for_kernels(along_);
  batch.mass = in_band(batch.mass, pass.mass, *batch.group);
  batch.weight = in_band(batch.weight, pass.weight, *batch.group);
  batch.value = in_band(batch.value, pass.value, *batch.group);
  batch.density = !of_quantity_ && !is_summed() ? batch.value : batch.density.for_kernels(0);
  return batch;
}

int Scaling::exponent_of_map(const Pass& pass) const {
  if (of_quantity_ || !is_summed()) return pass.value.exponent;
  return exponent_of_weights(pass) + pass.sums - dimensions() * length_;
}

}  // namespace hubble
