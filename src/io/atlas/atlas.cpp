#include "io/atlas/atlas.hpp"

#include <algorithm>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/atlas/checksums.hpp"
#include "io/atlas/stored_halos.hpp"

namespace hubble::io::atlas {
namespace {

std::vector<Source> components_of(const FilePtr& file, const Array& array, uint64_t rows, const std::string& group) {
  if (array.constant) return {array.width, constant(*array.constant, array.type == Scalar::f32)};
  return packed(checked_bytes(file, array, rows, group + "/" + array.name), 0, ByteOrder::little, array.type,
                array.width);
}

// The parts, with those of their quantities whose arrays are in one of their three lists.
Assembly assembly_of(const Layout& layout, const FilePtr& file, const Assembly& header,
                     std::vector<Array> PartLayout::* list, uint64_t PartLayout::* rows,
                     std::string (*path_of)(int group)) {
  Assembly assembly{.info = header.info};
  for (const PartLayout& stored : layout.parts) {
    SourcedPart& part =
        assembly.parts.emplace_back(SourcedPart{{stored.family, stored.type, stored.*rows, stored.double_positions}});
    for (const Array& array : stored.*list) {
      const std::vector<Source> components = components_of(file, array, stored.*rows, path_of(stored.group));
      if (list == &PartLayout::merged && array.name == names::spreads) {
        part.about.quantities.push_back({.name = names::spreads});
        part.sources.push_back(components.at(0));
      }
      for (const Column& column : stored.columns) {
        if (column.array != array.name) continue;
        part.about.quantities.push_back(column.quantity);
        part.sources.push_back(scaled(components.at(column.component), column.factor));
      }
    }
  }
  return assembly;
}

// As for the source, a unit of velocity that is unknown or that follows from G = 1 goes with the other two.
void take_given_units(Units& units, const OpenOptions& options) {
  Units with_unit_gravity = units;
  set_velocity_for_unit_gravity(with_unit_gravity);
  const bool follows = units.velocity_kms == 0 || with_unit_gravity.velocity_kms == units.velocity_kms;
  if (!apply_given_units(units, options)) return;
  if (follows) set_velocity_for_unit_gravity(units);
  if (!options.length_unit.empty() && !options.mass_unit.empty())
    std::erase_if(units.guesses, [](const Guess& guess) { return guess.length || guess.mass; });
}

}  // namespace

Atlas::Atlas(const Layout& layout, const FilePtr& file, const Assembly& header)
    : AssembledSnapshot(assembly_of(layout, file, header, &PartLayout::arrays, &PartLayout::count, particles_path)),
      layout_(layout),
      file_(file),
      merged_(assembly_of(layout, file, header, &PartLayout::merged, &PartLayout::merged_rows, merged_path)),
      densest_(assembly_of(layout, file, header, &PartLayout::densest, &PartLayout::merged_rows, densest_path)) {}

bool Atlas::has_means(size_t part, std::string_view quantity) const {
  const auto is_it = [&](const Column& column) { return column.quantity.name == quantity && column.is_finite; };
  return merged_.info().parts.at(part).has(quantity) && std::ranges::any_of(layout_.parts[part].columns, is_it);
}

std::vector<StoredBlock> Atlas::blocks(size_t part, uint64_t first, size_t count) const {
  const PartLayout& stored = layout_.parts.at(part);
  HUBBLE_CHECK(first + count <= stored.block_rows, "blocks {} + {} of {}", first, count, stored.block_rows);
  std::vector<StoredBlock> blocks(count);
  file_->read(stored.blocks_offset + first * sizeof(StoredBlock),
              {reinterpret_cast<char*>(blocks.data()), count * sizeof(StoredBlock)});
  for (size_t k = 0; k < count; ++k) {
    if (is_sound(blocks[k], stored, first + k)) continue;
    throw data_error("{}: row {} of /Atlas/Type{}/Blocks is damaged; copy the atlas again, or write it again",
                     info().path, first + k, stored.group);
  }
  return blocks;
}

std::shared_ptr<const Snapshot> open(const Layout& layout, const FilePtr& file, Assembly header,
                                     const OpenOptions& options) {
  const std::string path = header.info.path;
  if (!options.density_file.empty() || !options.hsm_file.empty())
    throw usage_error("{}: is an atlas, which has its own order; give --density and --hsm when it is written", path);
  if (!options.param_file.empty() && options.param_file != "none")
    warn("{}: is an atlas, which keeps the units that it was written with, so --param is not used", path);
  std::vector<std::string> files = std::move(header.info.files);
  header.info = layout.info;
  header.info.path = path;
  header.info.files = std::move(files);
  choose_frame(header, options);
  take_given_units(header.info.units, options);
  header.note(fmt::format("It is an atlas of version {}", version));
  if (!layout.halos.empty()) header.note(fmt::format("{} ({})", note_of_catalog, join(layout.halos)));
  if (is_overview(header.info)) {
    const std::string text =
        fmt::format("is an overview, whose merged particles stand for {}, so nothing in it is exact",
                    format_count(layout.source_count));
    header.note("It " + text);
    warn("{}: {}", path, text);
  }
  auto atlas = std::make_shared<Atlas>(layout, file, header);
  for (size_t part = 0; part < layout.parts.size(); ++part) atlas->blocks(part, atlas->root(part), 1);
  return atlas;
}

}  // namespace hubble::io::atlas
