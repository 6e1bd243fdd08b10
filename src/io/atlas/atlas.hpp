// An atlas that is open for reading. docs/atlas.md has the layout of the file.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "io/assembly.hpp"
#include "io/atlas/layout.hpp"
#include "io/atlas/stored_block.hpp"
#include "io/file.hpp"

namespace hubble::io::atlas {

// As a Snapshot it serves the real particles, in the order of their cells. Each part is of one family, has h and the
// density, has finite positions and masses, and has one tree of blocks. Nothing here is cached, and all is safe on any
// thread.
class Atlas final : public AssembledSnapshot {
 public:
  Atlas(const Layout& layout, const FilePtr& file, const Assembly& header);

  // These two have the same parts as the atlas, with a row for each merged point.
  // It has x, y, z, the sum of the masses, the h to draw with, and the means by mass of the other quantities.
  const AssembledSnapshot& merged() const { return merged_; }
  // It has x, y, z and the density of the densest real particle that the merged point stands for.
  const Snapshot& densest() const { return densest_; }
  // Whether merged() has the quantity, and all its real values are finite. Its merged means then give the right maps.
  bool has_means(size_t part, std::string_view quantity) const;

  uint64_t root(size_t part) const { return layout_.parts.at(part).block_rows - 1; }
  // Blocks with consecutive numbers: the root, or the children of one block. Rows that no block names may be empty.
  // A cell's `place` is its first row in the part, and any other block's is its first row in merged() and densest().
  // Each is checked against its checksum and the sizes of the tables, and its children have lower numbers than it has.
  // What fails gives a data error.
  std::vector<StoredBlock> blocks(size_t part, uint64_t first, size_t count) const;

  const Layout& layout() const { return layout_; }

 private:
  Layout layout_;
  FilePtr file_;
  AssembledSnapshot merged_;
  AssembledSnapshot densest_;
};

// `header` has the file's name. It checks the roots.
std::shared_ptr<const Snapshot> open(const Layout& layout, const FilePtr& file, Assembly header,
                                     const OpenOptions& options);

inline const Atlas* atlas_of(const Snapshot& snapshot) { return dynamic_cast<const Atlas*>(&snapshot); }

}  // namespace hubble::io::atlas
