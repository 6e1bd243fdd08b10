#include "atlas_writing/contents.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "dataset/halo_search.hpp"
#include "io/assembly.hpp"

namespace hubble::atlas_writing {
namespace {

using io::atlas::Column;
using From = Feed::From;

constexpr size_t widest_array = 16;  // A bucket of one array must fit in memory.

// Gadget's names for Hubble's. A time of formation has that name only where it is what Gadget's is.
std::string_view gadget_name(const Quantity& quantity, const Units& units) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> known{{{"temperature", "Temperature"},
                                                                                {"metals", "Metallicity"},
                                                                                {"potential", "Potential"},
                                                                                {"softening", "Softening"},
                                                                                {"age", "Age"}}};
  if (quantity.name == "tform")
    return units.cosmological && quantity.dimension.has_powers() ? "FormationTime" : "StellarFormationTime";
  const auto* found = std::ranges::find(known, quantity.name, [](const auto& pair) { return pair.first; });
  return found == known.end() ? "" : found->second;
}

class Planner {
 public:
  Planner(const Snapshot& snapshot, size_t part, Family family, const AtlasOptions& options)
      : snapshot_(snapshot),
        about_(snapshot.info().parts[part]),
        assembled_(dynamic_cast<const io::AssembledSnapshot*>(&snapshot)),
        options_(options),
        contents_{part, {.type = about_.type, .family = family, .double_positions = about_.double_positions}} {
    for (const Part& earlier : std::span(snapshot.info().parts).first(part)) contents_.layout.first_id += earlier.count;
    // Wind has the type of the stars, whose group it must leave to them.
    if (family != about_.family && about_.type >= 0) contents_.layout.group = -1;
  }

  // Where two quantities have the same values, the first to come names their array.
  Contents plan() && {
    add(names::positions, {"x", "y", "z"}).precision.is_single = !about_.double_positions;
    add(names::masses, {"mass"});
    add_smoothing(names::supports, {"h", dimensions::length}, 2);
    add_smoothing(names::densities, {"density", dimensions::density}, 1);
    add_ids();
    if (is_wanted("vx") && is_wanted("vy") && is_wanted("vz")) add(names::velocities, {"vx", "vy", "vz"});
    for (const bool has_gadget_name : {false, true}) {
      for (const Quantity& quantity : about_.quantities) {
        const std::string_view name = gadget_name(quantity, snapshot_.info().units);
        if (name.empty() != has_gadget_name && is_wanted(quantity.name)) add_other(quantity, name);
      }
    }
    if (!options_.halos.found.empty()) add_found_halos();
    return std::move(contents_);
  }

 private:
  bool is_wanted(const std::string& name) const {
    const auto is_it = [&](const Column& column) { return column.quantity.name == name; };
    return about_.has(name) && std::ranges::none_of(contents_.layout.columns, is_it) &&
           (!options_.keep || std::ranges::count(*options_.keep, name) > 0);
  }

  Feed& add_array(const std::string& name, Feed feed, std::span<const Quantity> quantities) {
    contents_.layout.arrays.push_back({.name = name, .width = quantities.size()});
    for (size_t k = 0; k < quantities.size(); ++k)
      contents_.layout.columns.push_back({quantities[k], name, k, 1 / feed.factor});
    return contents_.feeds.emplace_back(std::move(feed));
  }

  Feed& add(const std::string& name, const std::vector<std::string>& stored, double factor = 1) {
    Feed feed{From::source, stored, factor, {.is_single = true}};
    std::vector<Quantity> quantities;
    for (const std::string& one : stored) {
      quantities.push_back(*about_.find(one));
      feed.precision.is_single &= snapshot_.is_single(contents_.part, one);
    }
    return add_array(name, std::move(feed), quantities);
  }

  void add_smoothing(const std::string& name, const Quantity& quantity, double factor) {
    if (about_.has(quantity.name) && !options_.smoothing.resmooth) {
      add(name, {quantity.name}, factor);
      return;
    }
    const bool is_point = contents_.layout.family == Family::bh && quantity.name == "h";
    add_array(name, {is_point ? From::nothing : From::search, {}, factor, {.is_single = true}}, {&quantity, 1});
  }

  void add_ids() {
    const Quantity id{"id", dimensions::number};
    Feed& feed = about_.has("id") ? add(names::ids, {"id"}) : add_array(names::ids, {From::places}, {&id, 1});
    feed.precision.may_be_whole = true;
  }

  void add_found_halos() {
    const Quantity halo{halo_name, dimensions::number};
    add_array(unused_name(halo.name), {From::halos}, {&halo, 1}).precision.may_be_whole = true;
  }

  void add_other(const Quantity& quantity, std::string_view gadget) {
    if (const std::optional<Column> twin = twin_of(quantity)) {
      contents_.layout.columns.push_back(*twin);
      return;
    }
    const auto [own, components] = vector_of(quantity);
    Precision& precision = add(unused_name(gadget.empty() ? own : std::string(gadget)), components).precision;
    precision.may_be_whole = !precision.is_single && gadget.empty() && !quantity.dimension.has_powers() &&
                             quantity.dimension.fixed_unit.empty();
  }

  // Its place, if an array has its values already, but for a power of two.
  std::optional<Column> twin_of(const Quantity& quantity) const {
    if (assembled_ == nullptr) return std::nullopt;
    const io::SourcedPart& sources = assembled_->sources(contents_.part);
    const auto [source, factor] = io::unscaled(sources.at(quantity.name));
    for (size_t a = 0; a < contents_.feeds.size(); ++a) {
      const Feed& feed = contents_.feeds[a];
      for (size_t k = 0; k < feed.quantities.size(); ++k) {
        const auto [other, other_factor] = io::unscaled(sources.at(feed.quantities[k]));
        const double ratio = factor / other_factor / feed.factor;
        if (source == other && std::isnormal(ratio) && ratio == std::ldexp(1.0, std::ilogb(ratio)))
          return Column{quantity, contents_.layout.arrays[a].name, k, ratio};
      }
    }
    return std::nullopt;
  }

  // The name and the components of the vector that begins with this quantity, or else the quantity alone.
  std::pair<std::string, std::vector<std::string>> vector_of(const Quantity& first) const {
    const bool has_axes = first.name.ends_with("_x");
    if (!has_axes && !first.name.ends_with("_0")) return {first.name, {first.name}};
    const std::string stem = first.name.substr(0, first.name.size() - 2);
    std::vector<std::string> components;
    for (size_t k = 0; !has_axes || k < 3; ++k) {
      const std::string name = has_axes ? fmt::format("{}_{}", stem, "xyz"[k]) : fmt::format("{}_{}", stem, k);
      if (!is_wanted(name) || about_.find(name)->dimension != first.dimension) break;
      components.push_back(name);
    }
    if (components.size() < 2 || components.size() > widest_array) return {first.name, {first.name}};
    return {stem, components};
  }

  // Only a name from an HDF5 file is known to be a path of groups.
  std::string unused_name(std::string name) const {
    if (snapshot_.info().format != "hdf5") std::ranges::replace(name, '/', '_');
    if (name.empty() || name == ".") name += '_';
    const auto is_taken = [&](const Array& array) { return array.name == name || name.starts_with(array.name + "/"); };
    while (name == names::spreads || std::ranges::any_of(contents_.layout.arrays, is_taken)) name.insert(0, "Source");
    return name;
  }

  const Snapshot& snapshot_;
  const Part& about_;
  const io::AssembledSnapshot* assembled_;
  const AtlasOptions& options_;
  Contents contents_;
};

}  // namespace

bool Contents::is_searched(std::string_view array) const {
  return feeds[io::atlas::find_array(layout.arrays, array) - layout.arrays.data()].from == From::search;
}

std::vector<Contents> contents_of(const Snapshot& snapshot, const AtlasOptions& options) {
  std::vector<Contents> all;
  const std::vector<Part>& parts = snapshot.info().parts;
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const Family family : families_in(parts[part])) {
      if (parts[part].count > 0) all.push_back(Planner(snapshot, part, family, options).plan());
    }
  }
  return all;
}

void choose_groups(std::span<io::atlas::PartLayout> parts) {
  constexpr std::array<std::array<int, 3>, 4> usual{{{0, 0, 0}, {1, 2, 3}, {4, 4, 4}, {5, 5, 5}}};  // By family.
  std::set<int> taken;
  for (io::atlas::PartLayout& part : parts)
    part.group = part.group == 0 && part.type >= 0 && taken.insert(part.type).second ? part.type : -1;
  for (io::atlas::PartLayout& part : parts) {
    const auto take = [&](int group) {
      if (part.group < 0 && taken.insert(group).second) part.group = group;
    };
    if (part.type < 0) std::ranges::for_each(usual.at(static_cast<size_t>(part.family)), take);
    for (int group = 6; group < io::atlas::most_groups; ++group) take(group);
    if (part.group < 0) throw usage_error("an atlas has at most {} types of particles", io::atlas::most_groups);
    if (part.type < 0) part.type = part.group;
  }
}

}  // namespace hubble::atlas_writing
