// Maps between the library and hubble/_map.py.
#include "python/maps.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/atomic_file.hpp"
#include "core/map_values.hpp"
#include "hubble/context_state.hpp"
#include "python/bindings.hpp"
#include "python/context.hpp"
#include "python/numpy.hpp"
#include "python/text.hpp"
#include "session/map_unit.hpp"

namespace nb = nanobind;

namespace hubble::python {
namespace {

MapNotes notes_from(nb::handle given) {
  MapNotes notes;
  notes.for_each([&]<class T>(const char* name, T& member) { member = nb::cast<T>(given[name]); });
  return notes;
}

PortableMap from_python(nb::handle given) {
  const auto values = nb::cast<nb::ndarray<const double, nb::c_contig, nb::device::cpu>>(given.attr("values"));
  const auto [left, right, bottom, top] = nb::cast<std::array<double, 4>>(given.attr("extent"));
  const nb::object notes = given.attr("_notes");
  PortableMap portable;
  Map& map = portable.map;
  const size_t axes = values.ndim();
  if (axes != 2 && axes != 3) throw nb::value_error("a map's values have two axes, or three");
  map.size = {static_cast<int>(values.shape(axes - 1)), static_cast<int>(values.shape(axes - 2))};
  map.planes = axes == 3 ? static_cast<int>(values.shape(0)) : 0;
  set_values(map, std::vector<double>(values.data(), values.data() + values.size()));
  map.empty_is_nan = nb::cast<bool>(notes["empty_is_nan"]);
  map.name = nb::cast<std::string>(given.attr("name"));
  map.unit = nb::cast<std::string>(given.attr("unit"));
  map.extent = {left, right, bottom, top, nb::cast<std::string>(given.attr("length_unit"))};
  portable.notes = notes_from(notes);
  return portable;
}

// Runs work(map) as any other call runs, in a context of its own.
template <class Work>
auto with_map(nb::handle given, Work work) {
  const PortableMap portable = from_python(given);
  PythonContext context({}, {});
  return context.call([&] {
    decltype(work(portable)) result;
    context.library().state().call([&] { result = work(portable); });
    return result;
  });
}

nb::bytes encode_map(nb::handle given, const std::string& ending) {
  return bytes_of(with_map(given, [&](const PortableMap& map) { return encode(map, output_format("map" + ending)); }));
}

void save_map(nb::handle given, const nb::bytes& name) {
  with_map(given, [path = string_of(name)](const PortableMap& map) {
    write_file(path, encode(map, output_format(path)));
    return true;
  });
}

nb::tuple convert_map_values(const std::string& from, nb::handle notes, const std::string& to) {
  const Converted converted = convert_values(from, notes_from(notes), to);
  return nb::make_tuple(converted.factor, text_of(converted.unit), converted.a_power);
}

nb::dict map_coloring(nb::handle given) {
  const Frame frame = with_map(given, frame_of);
  const FrameLayer& layer = frame.layers.front();
  const Coloring& coloring = layer.coloring;
  const Stretch& stretch = coloring.stretch;
  std::vector<std::array<int, 3>> colors;
  std::vector<double> values;
  for (const Color& color : coloring.colormap.colors) {
    values.push_back(layer.shown_value(stretch.value(static_cast<double>(colors.size()) / (Colormap::entries - 1))));
    colors.push_back({color.red, color.green, color.blue});
  }
  nb::dict result;
  result["colormap"] = coloring.colormap.name;
  result["colors"] = colors;
  result["values"] = values;  // The one that each colour stands for.
  result["scale"] = text_of(name_of(stretch.scale));
  result["range"] = nb::make_tuple(layer.range().low, layer.range().high);
  result["knee"] = stretch.knee();
  return result;
}

// Red, green and blue, with the top row first.
nb::object map_picture(nb::handle given) {
  const Picture picture = with_map(given, [](const PortableMap& map) {
    Picture colored;
    color_maps(frame_of(map), colored);
    return colored;
  });
  std::vector<uint8_t> bytes;
  bytes.reserve(3 * picture.pixels.size());
  for (const Color& color : picture.pixels) bytes.insert(bytes.end(), {color.red, color.green, color.blue});
  return array_of(std::move(bytes)).attr("reshape")(picture.size.height, picture.size.width, 3);
}

nb::list map_bands(const std::string& unit, nb::handle notes) {
  nb::list bands;
  PortableMap portable{.notes = notes_from(notes)};
  portable.map.unit = unit;
  for (const FitsBand& band : calibration_of(portable))
    bands.append(nb::make_tuple(band.name, band.wavelength, band.solar_magnitude, band.zero_flux, band.zero_point));
  return bands;
}

nb::dict map_circles(nb::handle given) {
  const PlacedCircles placed = with_map(given, placed_circles_of);
  nb::dict result;
  result["circles"] = placed.circles;
  result["labels"] = placed.labels;
  result["type_size"] = placed.type_size;
  result["on_light"] = placed.on_light;
  return result;
}

}  // namespace

nb::dict to_python(PortableMap portable) {
  Map& map = portable.map;
  nb::dict notes;
  notes["empty_is_nan"] = map.empty_is_nan;
  portable.notes.for_each([&]<class T>(const char* name, const T& member) {
    if constexpr (std::is_same_v<T, std::string>) {
      notes[name] = text_of(member);
    } else {
      notes[name] = member;
    }
  });
  nb::dict result;
  const nb::object values = map.is_wide() ? array_of(std::move(map.doubles)) : array_of(std::move(map.values));
  const auto [width, height] = map.size;
  result["values"] =
      map.planes > 0 ? values.attr("reshape")(map.planes, height, width) : values.attr("reshape")(height, width);
  if (!map.bins.quantity.empty()) result["_bins"] = nb::make_tuple(map.bins.low, map.bins.high, text_of(map.bins.unit));
  result["name"] = text_of(map.name);
  result["unit"] = text_of(map.unit);
  result["extent"] = nb::make_tuple(map.extent.left, map.extent.right, map.extent.bottom, map.extent.top);
  result["length_unit"] = text_of(map.extent.unit);
  nb::list axes;
  for (size_t i = 0; i < map.axes.size(); ++i) {
    const MapAxis& axis = map.axes[i];
    const bool is_comoving = portable.notes.axes.at(i).is_comoving;
    axes.append(nb::make_tuple(text_of(axis.quantity), text_of(axis.unit), axis.is_log, is_comoving));
  }
  result["_axes"] = nb::tuple(axes);
  result["_notes"] = notes;
  return result;
}

void bind_maps(nb::module_& module) {
  module.def("encode_map", encode_map);
  module.def("save_map", save_map);
  module.def("convert_values", convert_map_values);
  module.def("map_coloring", map_coloring);
  module.def("map_picture", map_picture);
  module.def("map_bands", map_bands);
  module.def("names_magnitudes", [](const std::string& unit) { return names_magnitudes(unit); });
  module.def("map_circles", map_circles);
}

}  // namespace hubble::python
