#include "scene/starlight.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/map_values.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"

namespace hubble {
namespace {

// At 10 pc, where magnitudes are absolute, a parsec is so many seconds of arc. Surface brightness is the same from
// afar.
constexpr double arcseconds_a_parsec = 180 * 3600 / std::numbers::pi / 10;

// A colour picture is exposed as a telescope's is, to a fixed surface brightness. The rest are in magnitudes.
constexpr double usual_white = 1400;  // In L☉/pc² of V, which is 18.5 mag/arcsec².
constexpr double usual_depth = 7.5;   // From white to black.
constexpr double most_depth = 9.5;
constexpr double most_overexposure = 1.25;  // Of the brightest thousandth of the pixels.
constexpr double most_underexposure = 2;
constexpr double headroom = 0.5;  // Above all but a hundredth of them, or a broad core would be flat.
constexpr double toe = 3;         // So far above black, the stretch turns from linear to logarithmic.

Map magnitudes_of(const Map& light, MagnitudeScale scale) {
  Map map{light.size, std::vector<float>(light.values.size()), true, light.name, light.unit};
  map.planes = light.planes;
  const auto zero_point = static_cast<float>(scale.zero_point);
  constexpr auto per_octave = static_cast<float>(2.5 * std::numbers::ln2 / std::numbers::ln10);
  parallel_ranges(map.values.size(), 1 << 14, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      const float value = light.values[i];
      if (light.is_wide() && light.doubles[i] > 0) {
        map.values[i] = static_cast<float>(scale.magnitude(light.doubles[i]));
      } else {
        map.values[i] = value > 0 ? zero_point - per_octave * std::log2(value) : NAN;
      }
    }
  });
  return map;
}

FrameLayer starlight_layer(Map map, const Legend& legend) {
  FrameLayer layer{.band = legend.band};
  if (!legend.in_magnitudes) layer.map = std::make_shared<const Map>(map.is_wide() ? map : std::move(map));
  if (layer.map && !layer.map->is_wide()) return layer;
  multiply(map, legend.band->per_square_pc);
  if (legend.in_magnitudes) layer.map = std::make_shared<const Map>(magnitudes_of(map, scale_of(*legend.band)));
  map.doubles.clear();  // In this unit, no light that could show is too much or too little for a float.
  layer.light = std::make_shared<const Map>(std::move(map));
  return layer;
}

// From the values that are coloured to L☉/pc².
double per_square_pc(const FrameLayer& layer) { return layer.light ? 1 : layer.band->per_square_pc; }

MapSample sample_of_light(const FrameLayer& layer) {
  MapSample sample = sample_map(*layer.colored());
  const double factor = per_square_pc(layer);
  for (double& value : sample.sorted) value *= factor;
  sample.min *= factor;
  sample.max *= factor;
  return sample;
}

// Most galaxies get the usual exposure from every side, so that nothing changes as they turn. It follows a brighter
// or a fainter one without a jump. Bright knots alone do not put the disc around them in the dark.
Range exposure_for(const MapSample& sample, const Passband& green) {
  const MagnitudeScale scale = scale_of(green);
  const double usual = std::round(2 * scale.magnitude(usual_white * green.white)) / 2;
  double brightest = usual;
  if (sample.percentile(99) > 0) {
    const double peak = scale.magnitude(sample.percentile(99.9)), body = scale.magnitude(sample.percentile(99));
    brightest = std::min(std::clamp(usual, peak - most_underexposure, peak + most_overexposure), body - headroom);
  }
  return scale.lights({brightest, std::clamp(usual + usual_depth, brightest + usual_depth, brightest + most_depth)});
}

// A screen's primaries are close together. Bands that are farther apart, as I and V are, would turn a bulge scarlet,
// so the outer ones are thinned with the middle one until their colours are about as strong as those of B and V.
double share_of(const Passband& band, const Passband& green) {
  constexpr double usual_spacing = 0.21;  // In the logarithm of the wavelength.
  const double spacing = std::abs(std::log(band.wavelength / green.wavelength));
  return spacing > usual_spacing ? usual_spacing / spacing : 1;
}

}  // namespace

MagnitudeScale scale_of(const Passband& band, double per_square_pc) {
  return {band.solar_magnitude + 5 * std::log10(arcseconds_a_parsec) - 2.5 * std::log10(per_square_pc)};
}

size_t bands_in_magnitudes(std::span<const Legend> legends) {
  const auto bands = std::ranges::count_if(legends, [](const Legend& legend) { return legend.band.has_value(); });
  return bands == 3 ? 3 : bands == 1 && legends[0].in_magnitudes ? 1 : 0;
}

std::vector<FrameLayer> starlight_layers(std::span<Map> maps, std::span<const Legend> legends) {
  std::vector<FrameLayer> layers;
  if (maps.empty()) return layers;
  for (size_t i = 0; i < maps.size(); ++i) layers.push_back(starlight_layer(std::move(maps[i]), legends[i]));
  const FrameLayer& green = layers[layers.size() / 2];
  const MapSample sample = sample_of_light(green);
  for (FrameLayer& layer : layers) {
    layer.sample = sample;
    layer.magnitudes = scale_of(*green.band);
  }
  return layers;
}

void undo_magnitudes(Map& map, const Legend& legend) {
  const MagnitudeScale scale = scale_of(*legend.band, legend.band->per_square_pc);
  std::vector<double> lights(map.values.size());
  std::ranges::transform(map.values, lights.begin(),
                         [&](float magnitude) { return std::isnan(magnitude) ? 0 : scale.light(magnitude); });
  set_values(map, std::move(lights));
  map.empty_is_nan = false;
}

Range lights_of(Range magnitudes, MagnitudeScale scale) {
  if (magnitudes.low < -10 || magnitudes.high > 60 || magnitudes.high - magnitudes.low > 40) {
    throw usage_error("range {:g},{:g}: this picture's range is in {}, such as 18,26; change it, or use range auto",
                      magnitudes.low, magnitudes.high, magnitude_label);
  }
  return scale.lights(magnitudes);
}

void color_as_band(FrameLayer& layer, const Scene& scene, const MapSample& sample) {
  const Style& style = scene.style;
  const auto band = [&](size_t i) -> const Passband& { return *scene.legends[i].band; };
  const Range range = style.range ? lights_of(*style.range, *layer.magnitudes) : exposure_for(sample, band(1));
  Stretch stretch = make_stretch(sample, style.scale.value_or(Scale::asinh), range);
  stretch.own_knee = range.low * std::pow(10, 0.4 * toe);
  layer.automatic_range = !style.range;
  layer.coloring = {.stretch = std::move(stretch),
                    .colormap = find_colormap("grey"),
                    .sobel = style.sobel,
                    .band_gain = per_square_pc(layer) * band(1).white / layer.band->white,
                    .band_share = share_of(*layer.band, band(1))};
  layer.key = fmt::format("{0}, {1}, {2} as red, green, blue [{1} {3}]", band(0).name, band(1).name, band(2).name,
                          magnitude_label);
}

std::string brightness_at(std::span<const FrameLayer> bands, int column, int row) {
  std::vector<std::string> texts;
  for (const FrameLayer& layer : bands) {
    const double light = layer.colored()->value(column, row) * per_square_pc(layer);
    if (!(light > 0)) return "no light";
    texts.push_back(fmt::format("{} {:.2f}", layer.band->name, scale_of(*layer.band).magnitude(light)));
  }
  return fmt::format("{} {}", join(texts), magnitude_label);
}

}  // namespace hubble
