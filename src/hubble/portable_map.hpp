// A map that can be coloured and saved when its particles are gone, also in another unit or another process.
#pragma once

#include <array>
#include <string>
#include <tuple>
#include <vector>

#include "hubble/map.hpp"
#include "image/colorize.hpp"
#include "jobs/draw.hpp"
#include "output/fits.hpp"
#include "output/formats.hpp"

namespace hubble {

// What a map's files say besides its values, name, unit and extent.
struct MapNotes {
  struct Axis {
    QuantityAxis drawn;
    bool is_comoving = false;
  };

  FitsHeader header;  // Its options also say how the map is coloured.
  std::string particles;
  std::string caption;
  bool is_signed = false;
  double little_h = 0;
  bool is_converted = false;  // Its unit was asked for, so a colour bar keeps it.
  double factor = 1;          // From the values that were drawn, to which a colour range refers, to the present ones.
  std::vector<Axis> axes;     // Of a phase diagram, as those of the header are.

  std::vector<std::string> bands;        // Of starlight: one, or else one for each plane.
  bool has_range_in_magnitudes = false;  // As it was drawn.

  std::vector<double> circles;  // The x, y and radius of each, in pixels from the top left corner.
  std::vector<std::string> circle_labels;

  // Calls visit(name, member) for each one that the map itself does not repeat.
  template <class Visit>
  void for_each(Visit visit) {
    visit("source", header.source);
    visit("mode", header.mode);
    visit("comoving", header.comoving);
    visit("center_x", header.center.x);
    visit("center_y", header.center.y);
    visit("center_z", header.center.z);
    visit("quat_x", header.rotation.x);
    visit("quat_y", header.rotation.y);
    visit("quat_z", header.rotation.z);
    visit("quat_w", header.rotation.w);
    visit("time", header.time);
    visit("redshift", header.redshift);
    visit("options", header.options);
    visit("binned", header.bins.quantity);
    visit("bins_low", header.bins.low);
    visit("bins_high", header.bins.high);
    visit("bins_unit", header.bins.unit);
    visit("detail", header.detail);
    visit("error", header.error);
    visit("particles", particles);
    visit("caption", caption);
    visit("is_signed", is_signed);
    visit("a_power", header.a_power);
    visit("little_h", little_h);
    visit("is_converted", is_converted);
    visit("factor", factor);
    visit("bands", bands);
    visit("has_range_in_magnitudes", has_range_in_magnitudes);
    visit("circles", circles);
    visit("circle_labels", circle_labels);
    size_t count = axes.size();
    visit("axes", count);
    axes.resize(count);
    header.axes.resize(count);
    for (size_t i = 0; i < count; ++i) {
      const auto visit_own = [&](const char* name, auto& member) { visit((name + std::to_string(i)).c_str(), member); };
      MapAxis& axis = header.axes[i];
      visit_own("quantity", axis.quantity);
      visit_own("low", axis.low);
      visit_own("high", axis.high);
      visit_own("is_log", axis.is_log);
      visit_own("unit", axis.unit);
      visit_own("label", axes[i].drawn.label);
      visit_own("factor", axes[i].drawn.factor);
      visit_own("comoving", axes[i].is_comoving);
      axes[i].drawn.stretch = {axis.is_log ? Scale::log : Scale::linear, {axis.low, axis.high}, {}};
    }
  }
};

struct PortableMap {
  Map map;
  MapNotes notes;
};

PortableMap portable_map_of(const Shot& shot, const Settings& settings, const Facts& facts);

// A map's values in another unit, which is read as `map-unit` would be.
struct Converted {
  double factor = 1;
  std::string unit;
  double a_power = 0;
};
Converted convert_values(const std::string& from, const MapNotes& notes, const std::string& to);

// The circles and their labels as a picture of the map has them, for a plot. Lengths are in the map's pixels.
struct PlacedCircles {
  std::vector<std::array<double, 3>> circles;                   // Their middles, from the top left corner, and radii.
  std::vector<std::tuple<double, double, std::string>> labels;  // The starts of their baselines.
  double type_size = 0;
  bool on_light = false;
};
PlacedCircles placed_circles_of(const PortableMap& portable);

std::vector<FitsBand> calibration_of(const PortableMap& portable);  // Of its bands, in its present unit.

Frame frame_of(const PortableMap& portable);                           // The map in its colours.
std::string encode(const PortableMap& portable, OutputFormat format);  // The bytes of a file.

}  // namespace hubble
