#include "atlas_writing/overview.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/cancel.hpp"
#include "levels/choice.hpp"

namespace hubble::atlas_writing {
namespace {

using io::atlas::Atlas;
using io::atlas::StoredBlock;

class StoredTree final : public levels::BlockTree {
 public:
  StoredTree(const Atlas& atlas, size_t part) : atlas_(atlas), part_(part) {}

  uint64_t root() const override { return atlas_.root(part_); }
  const levels::Block& block(uint64_t number) const override {
    cancellation_point();
    if (!read_.contains(number)) read_[number] = atlas_.blocks(part_, number, 1)[0];
    return read_[number];
  }

 private:
  const Atlas& atlas_;
  size_t part_;
  mutable std::map<uint64_t, StoredBlock> read_;
};

// No view is known, so each merged particle stands for about as many as any other, as in a run of lower resolution.
levels::Look evenly(const levels::Block& block) {
  return {.copies = 1, .urgency = static_cast<double>(block.particles) / block.count};
}

io::SourcedPart chosen_rows(const Atlas& atlas, size_t part, double budget) {
  const StoredTree tree(atlas, part);
  const levels::Choice choice = levels::choose_blocks(std::array<const levels::BlockTree*, 1>{&tree}, evenly, budget);
  const io::SourcedPart& real = atlas.sources(part);
  io::SourcedPart merged = atlas.merged().sources(part);
  merged.erase(io::atlas::names::spreads);

  // Quantities that share an array must share a column here too, so that they are stored once.
  io::SourcedPart chosen{merged.about};
  std::vector<io::Source> of_merged, of_real;
  std::vector<std::pair<size_t, double>> places;
  for (const Quantity& quantity : merged.about.quantities) {
    const auto [source, factor] = io::unscaled(merged.at(quantity.name));
    places.emplace_back(std::ranges::find(of_merged, source) - of_merged.begin(), factor);
    if (places.back().first < of_merged.size()) continue;
    of_merged.push_back(source);
    of_real.push_back(io::unscaled(real.at(quantity.name)).first);
  }
  std::vector<io::Piece> pieces;
  uint64_t stood_for = 0;
  for (const levels::Chosen& one : choice.drawn) {
    io::Piece& piece = pieces.emplace_back(io::Piece{one.block->count, one.block->is_real() ? of_real : of_merged});
    for (io::Source& source : piece.columns) source = source.from(one.block->place);
    stood_for += one.block->particles;
  }
  if (stood_for != real.about.count)
    throw data_error("{}: its tree does not hold all its particles; write the atlas again", atlas.info().path);
  const io::TablePtr table = io::concatenated(std::move(pieces));
  for (const auto& [column, factor] : places) chosen.sources.push_back(io::scaled({table, column}, factor));
  chosen.about.count = static_cast<uint64_t>(choice.count);
  chosen.erase("id");
  return chosen;
}

}  // namespace

// Any family may be shown alone, so a small one gets more than its share, and the others get what it leaves.
std::shared_ptr<const Snapshot> overview_of(const Atlas& atlas, uint64_t budget) {
  const std::vector<Part>& parts = atlas.info().parts;
  std::vector<size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t part) { return parts[part].count; });
  double weights = 0, left = static_cast<double>(budget);
  for (const Part& part : parts) weights += std::sqrt(part.count);

  io::Assembly assembly{.info = atlas.info(), .parts = std::vector<io::SourcedPart>(parts.size())};
  assembly.info.parts.clear();
  for (const size_t part : order) {
    const double weight = std::sqrt(parts[part].count);
    assembly.parts[part] = chosen_rows(atlas, part, left * weight / weights);
    left -= static_cast<double>(assembly.parts[part].about.count);
    weights -= weight;
  }
  assembly.info.format = io::atlas::format_of_overview;
  return std::make_shared<io::AssembledSnapshot>(std::move(assembly));
}

}  // namespace hubble::atlas_writing
