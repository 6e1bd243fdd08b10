#include "dataset/reading.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core/log.hpp"
#include "core/serial.hpp"
#include "core/split.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "core/wide_loops.hpp"

namespace hubble {
namespace {

// The kept particles of one block of a share.
struct Block {
  uint64_t first_in_part = 0;
  uint32_t size = 0;
  uint32_t first_ordinal = 0;
  size_t first_kept = 0;
  size_t kept = 0;
  const uint32_t* ordinals = nullptr;  // Null when all are kept.

  Block(const Origin& origin, uint32_t index)
      : size(origin.share.block_size(index)),
        first_ordinal(index * origin.share.block),
        first_kept(first_ordinal),
        kept(size) {
    first_in_part = origin.share.index_in_part(first_ordinal);
    if (origin.complete) return;
    const auto begin = std::ranges::lower_bound(origin.kept, first_ordinal);
    first_kept = begin - origin.kept.begin();
    kept = std::lower_bound(begin, origin.kept.end(), first_ordinal + size) - begin;
    if (kept < size) ordinals = origin.kept.data() + first_kept;
  }

  size_t place(size_t i) const { return ordinals == nullptr ? i : ordinals[i] - first_ordinal; }
};

template <class T>
T* sized(std::vector<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size);
  return scratch.data();
}

// read(block, values) gives a value for each particle of a block, whether it is kept or not.
template <class T, class Read>
Buffer<T> read_kept(const Origin& origin, Progress* progress, Read read) {
  Buffer<T> values(count_of(origin));
  std::vector<std::vector<T>> scratch(thread_count());
  parallel_for(origin.share.blocks(), [&](size_t index, int thread) {
    const Block block(origin, index);
    if (block.kept == 0) return;
    T* all = sized(scratch[thread], block.size);
    read(block, all);
    for (size_t i = 0; i < block.kept; ++i) values[block.first_kept + i] = all[block.place(i)];
    if (progress != nullptr) progress->advance(block.kept);
  });
  return values;
}

bool is_split(const FileColumns& columns) { return columns.names.size() >= 7 && columns.names[4] == residual_names[0]; }
bool is_residual(const FileColumns& columns, size_t column) { return is_split(columns) && column >= 4 && column < 7; }

// Whether some float is not finite, or is subnormal: the file may then hold a number that floats cannot.
HUBBLE_WIDE_LOOPS bool has_odd_floats(const float* values, size_t count) {
  uint32_t found = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t size = std::bit_cast<uint32_t>(values[i]) & 0x7fffffffU;
    found |= (size - 1 < 0x007fffffU ? 1 : 0) | (size >= 0x7f800000U ? 1 : 0);
  }
  return found != 0;
}

uint64_t mark_not_finite(std::span<float> values) {
  std::ranges::replace_if(values, [](float value) { return std::isinf(value); }, NAN);
  return std::ranges::count_if(values, [](float value) { return std::isnan(value); });
}

// The two floats of a double position need room below them. Beside ordinary positions, though, a few that are tiny are
// as good as 0.
bool are_mostly_tiny(std::array<const float*, 3> position, size_t count) {
  size_t tiny = 0;
  for (size_t i = 0; i < count; i += 16) {
    const float size = std::max({std::abs(position[0][i]), std::abs(position[1][i]), std::abs(position[2][i])});
    tiny += size > 0 && size < 0x1p-80F ? 16 : 0;
  }
  return 2 * tiny > count;
}

// Marks what is not finite, and finds the columns that floats cannot hold.
class Inspection {
 public:
  Inspection(const Snapshot& snapshot, size_t part, FileColumns& columns)
      : snapshot_(snapshot), part_(part), columns_(columns), is_beyond_(columns.names.size()) {}

  bool is_beyond(size_t column) const { return is_beyond_[column]; }

  void inspect(const Block& block) {
    const auto floats = [&](size_t column) { return columns_.values[column].floats.data() + block.first_kept; };
    const bool split = is_split(columns_);
    if (split && are_mostly_tiny({floats(0), floats(1), floats(2)}, block.kept)) {
      for (size_t axis = 0; axis < 3; ++axis) is_beyond_[axis] = true;
    }
    for (size_t c = 0; c < is_beyond_.size(); ++c) {
      if (is_beyond_[c] || is_residual(columns_, c) || !has_odd_floats(floats(c), block.kept)) continue;
      if (!fits_floats(block, c, split && c < 3)) is_beyond_[c] = true;
      const uint64_t found = mark_not_finite({floats(c), block.kept});
      const std::scoped_lock lock(mutex_);
      columns_.not_finite[c] += found;
    }
  }

 private:
  bool fits_floats(const Block& block, size_t column, bool may_be_tiny) const {
    std::vector<double> values(block.size);
    snapshot_.read(part_, block.first_in_part, block.size,
                   std::array{Destination{columns_.names[column], values.data()}});
    for (size_t i = 0; i < block.kept; ++i) {
      const double value = values[block.place(i)];
      if (!fits_float(value) && !(may_be_tiny && std::abs(value) < 1)) return false;
    }
    return true;
  }

  const Snapshot& snapshot_;
  size_t part_;
  FileColumns& columns_;
  std::vector<std::atomic<bool>> is_beyond_;
  std::mutex mutex_;
};

// Reads a column again, which floats could not hold.
void read_scaled(const Snapshot& snapshot, const Origin& origin, FileColumns& columns, size_t column) {
  columns.values[column] = {};
  Buffer<double> values = read_in_full<double>(snapshot, origin, columns.names[column]);
  columns.not_finite[column] = std::ranges::count_if(values, [](double value) { return !std::isfinite(value); });
  if (is_split(columns) && column < 3) {
    Buffer<double> residuals(values.size());
    parallel_ranges(values.size(), 1 << 16, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end; ++i) residuals[i] = values[i] - with_float_digits(values[i]);
    });
    columns.values[4 + column] = scaled_floats(std::move(residuals));
  }
  columns.values[column] = scaled_floats(std::move(values));
}

// Reads blocks into columns. Double positions are split into a float and its residual.
class BlockReader {
 public:
  BlockReader(const Snapshot& snapshot, size_t part, FileColumns& columns)
      : snapshot_(snapshot), part_(part), columns_(columns), split_(is_split(columns)), floats_(columns.names.size()) {}

  void read(const Block& block) {
    std::vector<Destination> destinations;
    for (size_t c = 0; c < floats_.size(); ++c) {
      if (is_residual(columns_, c)) continue;
      if (split_ && c < 3) {
        destinations.push_back({columns_.names[c], sized(doubles_[c], block.size)});
      } else {
        destinations.push_back(
            {columns_.names[c], block.ordinals != nullptr ? sized(floats_[c], block.size) : out(c, block)});
      }
    }
    snapshot_.read(part_, block.first_in_part, block.size, destinations);
    for (size_t c = 0; c < floats_.size(); ++c) {
      if (split_ && c < 3) {
        split_position(c, block);
      } else if (block.ordinals != nullptr && !is_residual(columns_, c)) {
        for (size_t i = 0; i < block.kept; ++i) out(c, block)[i] = floats_[c][block.place(i)];
      }
    }
  }

 private:
  float* out(size_t column, const Block& block) { return columns_.values[column].floats.data() + block.first_kept; }

  void split_position(size_t axis, const Block& block) {
    float *high = out(axis, block), *low = out(4 + axis, block);
    for (size_t i = 0; i < block.kept; ++i) {
      const double position = doubles_[axis][block.place(i)];
      high[i] = narrowed(position);
      low[i] = split_in_two(position).low;
    }
  }

  const Snapshot& snapshot_;
  size_t part_;
  FileColumns& columns_;
  bool split_;
  std::vector<std::vector<float>> floats_;
  std::array<std::vector<double>, 3> doubles_;
};

}  // namespace

size_t count_of(const Origin& origin) { return origin.complete ? origin.share.count : origin.kept.size(); }

Origin find_particles(const Snapshot& snapshot, size_t part, const Share& share, Family family,
                      const LoadOptions& options, Progress* progress) {
  Origin origin{part, share};
  const Part& about = snapshot.info().parts[part];
  const bool mixed = about.family_if_negative_tform.has_value();
  if (!mixed && !options.is_partial()) return origin;
  const RowRange rows = options.group ? rows_of(*options.group, snapshot, part) : RowRange{0, about.count};

  std::vector<std::vector<uint32_t>> found(share.blocks());
  std::vector<std::array<std::vector<double>, 4>> scratch(thread_count());
  parallel_for(share.blocks(), [&](size_t index, int thread) {
    const Block block(origin, index);
    if (!rows.meets(block.first_in_part, block.size)) return;
    auto& [x, y, z, tform] = scratch[thread];
    std::vector<Destination> destinations;
    if (options.region)
      destinations = {{"x", sized(x, block.size)}, {"y", sized(y, block.size)}, {"z", sized(z, block.size)}};
    if (mixed) destinations.push_back({"tform", sized(tform, block.size)});
    snapshot.read(part, block.first_in_part, block.size, destinations);
    for (uint32_t i = 0; i < block.size; ++i) {
      if (!rows.meets(block.first_in_part + i, 1)) continue;
      if (mixed && (tform[i] < 0) == (family == about.family)) continue;
      if (options.region) {
        const Vec3 offset = wrap(Vec3{x[i], y[i], z[i]} - options.region->center, options.region_period);
        if (!(glm::dot(offset, offset) <= options.region->radius * options.region->radius)) continue;
      }
      found[index].push_back(block.first_ordinal + i);
    }
    if (progress != nullptr) progress->advance(block.size);
  });

  size_t total = 0;
  for (const auto& ordinals : found) total += ordinals.size();
  origin.complete = total == share.count;
  if (origin.complete) return origin;
  origin.kept.reserve(total);
  for (const auto& ordinals : found) {
    cancellation_point();
    origin.kept.insert(origin.kept.end(), ordinals.begin(), ordinals.end());
  }
  return origin;
}

std::vector<std::string> first_columns(const Part& part, std::span<const std::string> quantities) {
  std::vector<std::string> names{"x", "y", "z", "mass"};
  if (part.double_positions) names.insert(names.end(), residual_names.begin(), residual_names.end());
  for (const std::string& quantity : quantities) {
    if (std::ranges::count(names, quantity) == 0) names.push_back(quantity);
  }
  return names;
}

FileColumns read_columns(const Snapshot& snapshot, const Origin& origin, std::vector<std::string> names,
                         Progress* progress) {
  FileColumns columns{std::move(names)};
  columns.not_finite.resize(columns.names.size());
  for (size_t c = 0; c < columns.names.size(); ++c) columns.values.push_back({Buffer<float>(count_of(origin))});
  std::vector<BlockReader> readers(thread_count(), BlockReader(snapshot, origin.part, columns));
  Inspection inspection(snapshot, origin.part, columns);
  parallel_for(origin.share.blocks(), [&](size_t index, int thread) {
    const Block block(origin, index);
    if (block.kept == 0) return;
    readers[thread].read(block);
    inspection.inspect(block);
    if (progress != nullptr) progress->advance(block.kept);
  });
  for (size_t c = 0; c < columns.names.size(); ++c) {
    if (inspection.is_beyond(c)) read_scaled(snapshot, origin, columns, c);
  }
  return columns;
}

uint64_t drop_unusable(Origin& origin, FileColumns& columns) {
  if (std::reduce(columns.not_finite.begin(), columns.not_finite.begin() + 4) == 0) return 0;
  const size_t before = count_of(origin);
  std::vector<uint32_t> usable;
  usable.reserve(before);
  serial_for(before, [&](size_t i) {
    const auto is_nan = [&](const ScaledFloats& values) { return std::isnan(values.floats[i]); };
    if (std::none_of(columns.values.begin(), columns.values.begin() + 4, is_nan))
      usable.push_back(static_cast<uint32_t>(i));
  });
  for (size_t c = 0; c < columns.values.size(); ++c) {
    columns.values[c] = columns.values[c].at(usable);
    columns.not_finite[c] = mark_not_finite(columns.values[c].floats.span());
  }
  if (!origin.complete) serial_for(usable.size(), [&](size_t i) { usable[i] = origin.kept[usable[i]]; });
  origin.complete = false;
  origin.kept = std::move(usable);
  return before - origin.kept.size();
}

template <class T>
Buffer<T> read_in_full(const Snapshot& snapshot, const Origin& origin, std::string_view name, Progress* progress) {
  return read_kept<T>(origin, progress, [&](const Block& block, T* all) {
    snapshot.read(origin.part, block.first_in_part, block.size, std::array{Destination{name, all}});
  });
}
template Buffer<double> read_in_full(const Snapshot&, const Origin&, std::string_view, Progress*);
template Buffer<int64_t> read_in_full(const Snapshot&, const Origin&, std::string_view, Progress*);

Buffer<double> read_in_full(const Snapshot& snapshot, const Group& group, std::string_view name) {
  const Buffer<double> in_file_order = read_in_full<double>(snapshot, group.origin(), name);
  Buffer<double> values(group.size());
  parallel_ranges(values.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t slot = begin; slot < end; ++slot) values[slot] = in_file_order[group.place_in_file(slot)];
  });
  return values;
}

Buffer<int64_t> read_ids(const Snapshot& snapshot, const Origin& origin, Progress* progress) {
  const std::vector<Part>& parts = snapshot.info().parts;
  if (parts[origin.part].has("id")) return read_in_full<int64_t>(snapshot, origin, "id", progress);
  uint64_t part_start = 0;
  for (size_t part = 0; part < origin.part; ++part) part_start += parts[part].count;
  return read_kept<int64_t>(origin, progress, [&](const Block& block, int64_t* all) {
    std::iota(all, all + block.size, static_cast<int64_t>(part_start + block.first_in_part));
  });
}

void report_not_finite(const SnapshotInfo& info, uint64_t count, std::string_view quantity) {
  if (count == 0) return;
  warn("{}: left out {} particle{} whose {} is not finite", info.path, format_count(count), count == 1 ? "" : "s",
       quantity);
}

}  // namespace hubble
