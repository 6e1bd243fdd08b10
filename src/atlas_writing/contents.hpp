// Which arrays a part of the atlas gets, what they are called, and where their values come from.
#pragma once

#include <string>
#include <vector>

#include "atlas_writing/atlas_options.hpp"
#include "atlas_writing/number_types.hpp"
#include "io/atlas/layout.hpp"

namespace hubble::atlas_writing {

using io::atlas::Array;
namespace names = io::atlas::names;

struct Feed {
  enum class From { source, halos, places, search, nothing };  // The last gives zeros.

  From from = From::source;
  std::vector<std::string> quantities;  // The source's, one for each component.
  double factor = 1;                    // The stored number over the source's.
  Precision precision;
  Traits traits = 0;
};

// The particles of one family in one part of the source.
struct Contents {
  size_t part = 0;
  io::atlas::PartLayout layout;  // It has its columns, and its arrays without their types.
  std::vector<Feed> feeds;       // For each array. They begin with the positions, the masses, 2h and the density.

  bool is_dealt(size_t array) const {
    return feeds[array].from <= Feed::From::places && !layout.arrays[array].constant;
  }
  bool is_searched(std::string_view array) const;
  bool is_searched() const { return is_searched(names::supports) || is_searched(names::densities); }
};

std::vector<Contents> contents_of(const Snapshot& snapshot, const AtlasOptions& options);

// Gives each part that is not empty a group of its own.
void choose_groups(std::span<io::atlas::PartLayout> parts);

}  // namespace hubble::atlas_writing
