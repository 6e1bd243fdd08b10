#include "io/assembly.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "core/text.hpp"
#include "io/constants.hpp"

namespace hubble::io {

Dimension dimension_of(std::string_view name, const Dimension& otherwise) {
  if (name == "x" || name == "y" || name == "z" || name == "h" || name == "softening") return dimensions::length;
  if (name == "vx" || name == "vy" || name == "vz") return dimensions::velocity;
  if (name == "mass") return dimensions::mass;
  if (name == "density") return dimensions::density;
  if (name == "temperature") return dimensions::temperature;
  if (name == "age") return dimensions::time;
  if (name == "metals" || name == "id") return dimensions::number;
  if (name == "potential" && !otherwise.expansion_power) return dimensions::potential;
  return otherwise;
}

namespace {

// What a given unit must be multiplied by to follow the file's convention for h.
double h_factor(const Units& units, bool given_per_h) {
  if (given_per_h && units.little_h <= 0) throw usage_error("the file does not give h; type the unit without /h");
  return units.h_divisor() / (given_per_h ? units.little_h : 1);
}

// The age of a star born at an expansion factor, from a table that is even in a^1.5, where time is nearly linear.
std::function<double(double)> age_from_expansion(const Units& units) {
  constexpr int steps = 1024;
  std::vector<double> times(steps + 1);
  for (int i = 0; i <= steps; ++i) {
    times[i] = units.cosmology.time_at(units.expansion * std::pow(static_cast<double>(i) / steps, 2.0 / 3));
  }
  return [times, now = units.expansion](double born) {
    if (!std::isfinite(born)) return born;
    const double ratio = std::clamp(born / now, 0.0, 1.0), place = steps * ratio * std::sqrt(ratio);
    const int below = std::min(static_cast<int>(place), steps - 1);
    return times.back() - std::lerp(times[below], times[below + 1], place - below);
  };
}

}  // namespace

const Source* SourcedPart::find(std::string_view name) const {
  const Quantity* quantity = about.find(name);
  return quantity == nullptr ? nullptr : &sources[quantity - about.quantities.data()];
}

const Source& SourcedPart::at(std::string_view name) const {
  const Source* source = find(name);
  HUBBLE_CHECK(source != nullptr, "{} particles have no {}", name_of(about.family), name);
  return *source;
}

const Quantity* SourcedPart::find_any(std::string_view names) const {
  for (const std::string_view name : words(names)) {
    if (const Quantity* quantity = about.find(name)) return quantity;
  }
  return nullptr;
}

void SourcedPart::set(std::string_view name, Source source, const Dimension& dimension) {
  Quantity quantity{std::string(name), dimension_of(name, dimension)};
  erase(name);
  about.quantities.push_back(std::move(quantity));
  sources.push_back(std::move(source));
}

void SourcedPart::set(std::string_view name, std::span<const Source> components, const Dimension& dimension) {
  const std::string prefix = name == "position" ? "" : name == "velocity" ? "v" : std::string(name) + "_";
  for (size_t k = 0; k < components.size(); ++k) {
    const std::string suffix = components.size() == 3 ? std::string(1, "xyz"[k]) : std::to_string(k);
    set(components.size() == 1 ? std::string(name) : prefix + suffix, components[k], dimension);
  }
}

void SourcedPart::rename(std::string_view from, std::string_view to) {
  const Quantity* quantity = about.find(from);
  if (quantity == nullptr || from == to) return;
  set(to, at(from), quantity->dimension);
  erase(from);
}

void SourcedPart::erase(std::string_view name) {
  const Quantity* quantity = about.find(name);
  if (quantity == nullptr) return;
  const auto index = quantity - about.quantities.data();
  about.quantities.erase(about.quantities.begin() + index);
  sources.erase(sources.begin() + index);
}

void Assembly::note(const std::string& text) {
  if (std::ranges::count(info.notes, text) == 0) info.notes.push_back(text);
}

void Assembly::guess(Guess assumed) {
  std::string sentence = assumed.text;
  sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
  note(sentence);
  info.units.guesses.push_back(std::move(assumed));
}

AssembledSnapshot::AssembledSnapshot(Assembly assembly)
    : info_(std::move(assembly.info)),
      parts_(std::move(assembly.parts)),
      frame_times_(std::move(assembly.frame_times)) {
  if (frame_times_.empty()) frame_times_.push_back(info_.time);
  for (const SourcedPart& part : parts_) info_.parts.push_back(part.about);
}

void AssembledSnapshot::set(size_t part, std::string_view name, Source source, const Dimension& dimension) {
  parts_.at(part).set(name, std::move(source), dimension);
  info_.parts[part] = parts_[part].about;
}

void AssembledSnapshot::read(size_t part, uint64_t first, size_t count,
                             std::span<const Destination> destinations) const {
  const SourcedPart& from = parts_.at(part);
  HUBBLE_CHECK(first + count <= from.about.count, "{} + {} of {}", first, count, from.about.count);
  std::vector<Request> requests;
  requests.reserve(destinations.size());
  for (const Destination& destination : destinations) {
    requests.push_back({&from.at(destination.quantity), destination.values});
  }
  read_together(first, count, requests);
}

size_t choose_frame(Assembly& assembly, const OpenOptions& options) {
  const size_t frames = std::max<size_t>(assembly.frame_times.size(), 1);
  assembly.info.frames = static_cast<int>(frames);
  if (options.frame < 0 || options.frame >= assembly.info.frames) {
    throw usage_error("{}: has no frame {}; it has {}, counted from 0", assembly.info.path, options.frame, frames);
  }
  return options.frame;
}

bool apply_given_units(Units& units, const OpenOptions& options) {
  std::vector<std::string> origins;
  if (!options.length_unit.empty()) {
    const Length length = parse_length(options.length_unit);
    units.length_kpc = length.value * (length.unit_kpc > 0 ? length.unit_kpc : 1) * h_factor(units, length.per_h);
    if (!(units.length_kpc > 0)) throw usage_error("the length unit must be above 0, not {}", options.length_unit);
    origins.emplace_back("--length-unit");
  }
  if (!options.mass_unit.empty()) {
    const Mass mass = parse_mass(options.mass_unit);
    units.mass_msun = mass.msun * h_factor(units, mass.per_h);
    if (!(units.mass_msun > 0)) throw usage_error("the mass unit must be above 0, not {}", options.mass_unit);
    origins.emplace_back("--mass-unit");
  }
  if (origins.empty()) return false;
  if (!units.source.empty()) origins.push_back(units.source);
  units.source = join(origins, " and ");
  return true;
}

void set_velocity_for_unit_gravity(Units& units) {
  if (units.length_kpc > 0 && units.mass_msun > 0)
    units.velocity_kms = std::sqrt(gravity * units.mass_msun / units.length_kpc);
}

void add_ages(Assembly& assembly, bool tform_is_expansion, std::optional<double> now) {
  const Units& units = assembly.info.units;
  if (units.cosmological && !units.cosmology.known()) return;
  if (!now) now = units.cosmological ? units.cosmology.time_at(units.expansion) : assembly.info.time;
  const bool by_expansion = tform_is_expansion && units.cosmological;
  for (SourcedPart& part : assembly.parts) {
    const Source* tform = part.find("tform");
    if (tform == nullptr || part.about.family == Family::gas || part.about.family == Family::dark) continue;
    const auto age = by_expansion ? age_from_expansion(units) : [now](double born) { return *now - born; };
    // Where the sign marks no other family, a star with a negative time was born before the run began.
    const bool sign_is_mark = part.about.family_if_negative_tform.has_value();
    part.set("tform", *tform, by_expansion ? dimensions::number : dimensions::time);
    part.set("age", derived({part.at("tform")}, [age, sign_is_mark](std::span<const double> row) {
               return age(sign_is_mark ? std::abs(row[0]) : row[0]);
             }));
  }
}

}  // namespace hubble::io
