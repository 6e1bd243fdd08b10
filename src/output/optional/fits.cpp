#include "output/fits.hpp"

#include <fitsio.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

std::mutex library_mutex;  // Not every build of cfitsio is reentrant.

// A header holds printable ASCII alone, drops trailing spaces, and gives ' and & a meaning. The rest becomes %XX.
std::string escaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    const bool special = byte == '%' || byte == '\'' || byte == '&' || (byte == ' ' && i + 1 == text.size());
    plain += special || byte < ' ' || byte > '~' ? fmt::format("%{:02X}", byte) : std::string(1, text[i]);
  }
  return plain;
}

std::string unescaped(std::string_view plain) {
  std::string text;
  for (size_t i = 0; i < plain.size(); ++i) {
    auto byte = static_cast<uint8_t>(plain[i]);
    if (byte == '%' && i + 2 < plain.size()) {
      std::from_chars(&plain[i + 1], &plain[i + 1] + 2, byte, 16);
      i += 2;
    }
    text.push_back(static_cast<char>(byte));
  }
  return text;
}

// cfitsio's calls do nothing once `status` is set, so it is checked once, at the end.
class Fits {
 public:
  Fits() = default;
  Fits(const Fits&) = delete;
  Fits& operator=(const Fits&) = delete;
  ~Fits() { close(); }

  void close() {
    if (file != nullptr) fits_close_file(std::exchange(file, nullptr), &status);
  }
  std::string cause() const {
    char text[FLEN_STATUS];
    fits_get_errstatus(status, text);
    return text;
  }

  void put(const std::string& key, double value, const char* comment) {
    fits_write_key_dbl(file, key.c_str(), value, -17, comment, &status);
  }
  void put(const std::string& key, std::string_view text, const char* comment) {
    fits_write_key_longstr(file, key.c_str(), escaped(text).c_str(), text.size() > 40 ? "" : comment, &status);
  }

  fitsfile* file = nullptr;
  int status = 0;
};

// A coordinate that grows by `step` with each pixel, and is `value` at the pixel `at`, which counts from 1.
struct Axis {
  std::string type;
  const char* comment;
  double at, value, step;
  std::string unit;
};

// "0.5 km s-1" as 0.5 and "km s-1".
std::pair<double, std::string> split_number(const std::string& unit) {
  const size_t space = std::min(unit.find(' '), unit.size());
  const std::optional<double> number = parse_number(std::string_view(unit).substr(0, space));
  return {number.value_or(1), number ? std::string(trim(std::string_view(unit).substr(space))) : unit};
}

// The standard allows only a power of ten before a unit. astropy reads any other number too.
std::string unit_of_values(const std::string& unit) {
  const auto [number, symbols] = split_number(unit);
  const double exponent = std::round(std::log10(number));
  if (number == 1 || std::abs(number / std::pow(10, exponent) - 1) > 1e-9) return unit;
  return std::string(trim(fmt::format("10**{} {}", exponent, symbols)));
}

// `variant` is empty for the main coordinates, and a letter for others.
void describe_axes(Fits& fits, std::span<const Axis> axes, std::string_view variant = "") {
  for (size_t i = 0; i < axes.size(); ++i) {
    const auto key = [&](const char* name) { return fmt::format("{}{}{}", name, i + 1, variant); };
    fits.put(key("CTYPE"), axes[i].type, axes[i].comment);
    fits.put(key("CRPIX"), axes[i].at, i < 2 && axes[i].at >= 1 ? "the centre of the view" : "");
    const auto [number, unit] = split_number(axes[i].unit);
    fits.put(key("CRVAL"), axes[i].value * number, "");
    fits.put(key("CDELT"), axes[i].step * number, "the side of a pixel");
    if (!unit.empty()) fits.put(key("CUNIT"), unit, "");
  }
}

// Programs that read spectral cubes need the other two axes to be on the sky, where x grows to the west.
std::vector<Axis> on_the_sky(Fits& fits, std::vector<Axis> axes, double width) {
  const double lengths = width > 1e-2 && width < 1e4 ? 1 : std::pow(10, std::round(std::log10(width)) - 2);
  fits.put("LENSCALE", lengths, "lengths of the axes P in an arcsecond");
  fits.put("RADESYS", "ICRS", "");
  fits.put("SPECSYS", "SOURCE", "velocities are in the view's rest frame");
  const double degrees = axes[0].step / lengths / 3600;
  axes[0] = {"RA---TAN", "", axes[0].at, 0, -degrees, "deg"};
  axes[1] = {"DEC--TAN", "", axes[1].at, 0, degrees, "deg"};
  return axes;
}

// Scripts rely on the main axes being in the units shown. If the standard cannot spell one, the axes P have the units.
void describe_shown_axes(Fits& fits, std::vector<Axis> axes) {
  const auto has_number = [](const Axis& axis) { return split_number(axis.unit).first != 1; };
  if (std::ranges::any_of(axes, has_number)) {
    fits.put("WCSNAME", "as in the snapshot", "for the units see the axes P");
    fits.put("WCSNAMEP", "physical", "");
    describe_axes(fits, axes, "P");
  }
  for (Axis& axis : axes) {
    if (has_number(axis)) axis.unit.clear();
  }
  describe_axes(fits, axes);
}

// The standard's logarithmic axis has the value CRVAL exp(CDELT (pixel - CRPIX) / CRVAL).
void describe_diagram(Fits& fits, Size size, std::span<const MapAxis> axes) {
  std::vector<Axis> coordinates;
  for (const MapAxis& axis : axes) {
    const bool is_x = coordinates.empty();
    const double span = axis.is_log ? axis.low * (std::log(axis.high) - std::log(axis.low)) : axis.high - axis.low;
    coordinates.push_back({fmt::format("{}{}", is_x ? "XVAL" : "YVAL", axis.is_log ? "-LOG" : ""),
                           "a quantity of the particles", 0.5, axis.low, span / (is_x ? size.width : size.height),
                           axis.unit});
    fits.put(fmt::format("CNAME{}", coordinates.size()), axis.quantity, "");
  }
  describe_shown_axes(fits, coordinates);
}

void describe_axes(Fits& fits, const Map& map, const FitsHeader& header) {
  if (!header.axes.empty()) return describe_diagram(fits, map.size, header.axes);
  const double pixel = header.stored_pixel.value_or(header.pixel);
  const std::string unit =
      header.stored_pixel ? fmt::format("{} {}", header.pixel / pixel, header.length_unit) : header.length_unit;
  const auto length = [&](const char* type, int pixels) {
    return Axis{type, "offset from the centre, on the screen", (pixels + 1) / 2.0, 0, pixel, unit};
  };
  std::vector axes{length("X", map.size.width), length("Y", map.size.height)};
  const Bins& bins = header.bins;
  if (map.planes == 0) return describe_shown_axes(fits, axes);
  if (header.bands.size() > 1) {
    axes.push_back({"BAND", "plane n holds the band BANDn", 1, 1, 1, ""});
    return describe_shown_axes(fits, axes);
  }
  if (bins.quantity.empty()) {
    axes.push_back(length("Z", map.planes));
    return describe_shown_axes(fits, axes);
  }
  const bool is_spectral = bins.unit == FitsHeader::spectral_unit;
  const double step = (bins.high - bins.low) / map.planes;
  axes.push_back({is_spectral ? "VRAD" : "BIN", "", 1, bins.low + step / 2, step, bins.unit});
  fits.put("BINNED", bins.quantity, "what the third axis bins");
  if (!is_spectral) return describe_shown_axes(fits, axes);
  describe_axes(fits, on_the_sky(fits, axes, header.pixel * map.size.width));
  describe_axes(fits, axes, "P");
}

void describe_bands(Fits& fits, std::span<const FitsBand> bands) {
  if (bands.empty()) return;
  fits.put("MAGSYS", "Vega", "rest frame, with no cosmological dimming");
  if (bands.size() == 1) fits.put("FILTER", bands[0].name, "");
  for (const FitsBand& band : bands) {
    const auto put = [&](const char* name, double value, const char* comment) {
      const std::string key = fmt::format("{}{}", name, &band - bands.data() + 1);
      fits_write_key_dbl(fits.file, key.c_str(), value, -9, comment, &fits.status);
    };
    fits.put(fmt::format("BAND{}", &band - bands.data() + 1), band.name, "solLum is the Sun's light in this band");
    put("WAVELEN", band.wavelength, "[um] effective wavelength");
    put("SUNMAG", band.solar_magnitude, "[mag] the Sun's absolute magnitude");
    put("ZEROFLX", band.zero_flux, "[Jy] flux density of magnitude 0");
    if (band.zero_point) put("MAGZERO", *band.zero_point, "mag/arcsec2 = MAGZERO - 2.5 log10(pixel)");
  }
}

void describe_view(Fits& fits, const FitsHeader& header) {
  fits.put("CREATOR", "Hubble " HUBBLE_VERSION, "");
  fits.put("SNAPSHOT", header.source, "");
  fits.put("MODE", header.mode, "how particles become pixels");
  if (header.detail > 0) {
    fits_write_key_log(fits.file, "EXACT", 0, "the map approximates that of the particles", &fits.status);
    fits.put("DETAIL", header.detail, "about so many merged particles were drawn");
    if (header.error) fits.put("L1ERROR", *header.error, "estimated, as a share of the total");
  }
  std::string kind = header.quantity;
  if (const size_t times = kind.find("×"); times != std::string::npos) kind.replace(times, sizeof("×") - 1, "*");
  fits.put("BTYPE", kind, "what a pixel holds");
  if (!header.unit.empty()) fits.put("BUNIT", unit_of_values(header.unit), "");
  if (!header.unit.empty() && (header.comoving || header.a_power != 0))
    fits.put("BAPOWER", header.a_power, "physical value = pixel * BUNIT * a**BAPOWER");
  fits_write_key_log(fits.file, "COMOVING", header.comoving ? 1 : 0, "whether the axes are comoving, or physical",
                     &fits.status);
  if (std::isfinite(header.time)) fits.put("SIMTIME", header.time, "as in the snapshot");
  if (header.redshift && std::isfinite(*header.redshift)) fits.put("REDSHIFT", *header.redshift, "");
  for (int axis = 0; axis < 3; ++axis) {
    fits.put(std::string("CENTER") + "XYZ"[axis], header.center[axis], "in the snapshot's coordinates");
  }
  const Quat& q = header.rotation;
  for (const auto& [key, part] : {std::pair{"QUATX", q.x}, {"QUATY", q.y}, {"QUATZ", q.z}, {"QUATW", q.w}}) {
    fits.put(key, part, "from the snapshot's axes to the screen's");
  }
  if (header.options.empty()) return;
  int number = 0;
  for (const std::string_view line : lines(header.options)) fits.put(fmt::format("OPT{}", ++number), line, "");
}

template <class T>
void write_rows(Fits& fits, int type, const std::vector<T>& values, int width) {
  std::vector<T> row;  // cfitsio swaps the bytes of what it is given in place.
  for (auto start = values.begin(); start != values.end(); start += width) {
    row.assign(start, start + width);
    fits_write_img(fits.file, type, 1 + (start - values.begin()), width, row.data(), &fits.status);
  }
}

}  // namespace

void require_fits() {}

std::string encode_fits(const Map& map, const FitsHeader& header) {
  const std::scoped_lock lock(library_mutex);
  struct Memory {
    void* data = nullptr;
    size_t size = 0;
    ~Memory() { std::free(data); }
  } memory;
  // With pages that start as zeros, since cfitsio reads the padding before it writes it.
  memory.size = map.values.size() * (map.is_wide() ? sizeof(double) : sizeof(float)) + 3 * header.options.size() +
                160 * lines(header.options).size() + 65536;
  memory.data = std::calloc(memory.size, 1);
  if (memory.data == nullptr) throw std::bad_alloc();

  Fits fits;
  fits_create_memfile(&fits.file, &memory.data, &memory.size, 0, std::realloc, &fits.status);
  long sides[3] = {map.size.width, map.size.height, map.planes};
  fits_create_img(fits.file, map.is_wide() ? DOUBLE_IMG : FLOAT_IMG, map.planes > 0 ? 3 : 2, sides, &fits.status);
  fits_write_key_longwarn(fits.file, &fits.status);
  describe_axes(fits, map, header);
  describe_bands(fits, header.bands);
  describe_view(fits, header);
  map.is_wide() ? write_rows(fits, TDOUBLE, map.doubles, map.size.width)
                : write_rows(fits, TFLOAT, map.values, map.size.width);
  LONGLONG end = 0;
  if (fits.status == 0) fits_get_hduaddrll(fits.file, nullptr, nullptr, &end, &fits.status);
  fits.close();
  if (fits.status != 0) throw environment_error("a FITS map could not be encoded ({})", fits.cause());
  return {static_cast<const char*>(memory.data), static_cast<size_t>(end)};
}

std::optional<std::string> read_fits_options(const std::string& path) {
  const std::scoped_lock lock(library_mutex);
  Fits fits;
  fits_open_diskfile(&fits.file, path.c_str(), READONLY, &fits.status);  // Takes the name literally: no URL or filter.
  std::string options;
  for (int number = 1; fits.status == 0; ++number) {
    char* line = nullptr;
    fits_read_key_longstr(fits.file, fmt::format("OPT{}", number).c_str(), &line, nullptr, &fits.status);
    const std::unique_ptr<char, decltype(&std::free)> owner(line, std::free);
    if (fits.status == 0 && line != nullptr) options += unescaped(line) + '\n';
  }
  if (fits.status != KEY_NO_EXIST) throw data_error("{}: is not a sound FITS file ({})", path, fits.cause());
  return options.empty() ? std::nullopt : std::optional(options);
}

}  // namespace hubble
