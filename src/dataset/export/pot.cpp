#include "dataset/export/pot.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

#include <cmath>
#include "core/atomic_file.hpp"
#include "core/discard_on_stop.hpp"
#include "core/log.hpp"
#include "core/narrow.hpp"
#include "core/shared_file.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/export/pot_losses.hpp"
#include "dataset/export/target.hpp"
#include "io/paths.hpp"
#include "io/tipsy/own_param.hpp"
#include "io/tipsy/tipsy.hpp"

namespace hubble {
namespace {

namespace tipsy = io::tipsy;

bool is_own_param(const std::string& path) {
  return io::exists(path) && !io::is_folder(path) && io::Params(path).flag(io::Params::own_key);
}

// A copy of a TIPSY file relies on its run's .param, unless it had one of its own or replaces a file that had.
bool needs_own_param(const SnapshotInfo& info, const std::string& path) {
  const std::string param = io::own_param_path(path);
  if (is_own_param(param)) return true;
  if (info.format.starts_with("tipsy") && !is_own_param(io::own_param_path(info.files.at(0)))) return false;
  if (io::exists(param)) {
    throw usage_error(
        "{}: exists and was not written by Hubble, so it is not replaced; choose another name, or remove it", param);
  }
  return true;
}

// Which of TIPSY's three kinds of record a family gets.
size_t kind_of(Family family) { return std::min(static_cast<size_t>(family), static_cast<size_t>(Family::star)); }

// The groups of one share whose records are of one kind, and so stay mixed as they are in the file.
struct Section {
  size_t part = 0;
  size_t kind = 0;
  Share share;
  std::vector<const Group*> groups;
  std::vector<uint64_t> places;  // Where each of this rank's blocks begins, in records of this kind.
};

// The positions, among a group's kept particles, of those in a block.
std::pair<size_t, size_t> kept_in(const Origin& origin, uint32_t block) {
  const uint32_t begin = block * origin.share.block, end = begin + origin.share.block_size(block);
  if (origin.complete) return {begin, end};
  const auto position = [&](uint32_t ordinal) {
    return std::ranges::lower_bound(origin.kept, ordinal) - origin.kept.begin();
  };
  return {position(begin), position(end)};
}

class PotWriter {
 public:
  explicit PotWriter(const Shard& shard)
      : shard_(shard),
        raw_(dynamic_cast<const tipsy::BinarySnapshot*>(&shard.snapshot())),
        copies_all_(raw_ != nullptr && !shard.options().is_partial()) {
    const SnapshotInfo& info = shard.snapshot().info();
    frame_.time = info.time;
    frame_.layout.double_positions = std::ranges::any_of(info.parts, &Part::double_positions);
    if (raw_ != nullptr) frame_.layout = raw_->frame().layout;
    for (size_t part = 0; part < info.parts.size(); ++part) {
      for (size_t kind = 0; kind < tipsy::families.size(); ++kind) plan(part, kind);
    }
  }

  uint64_t count() const { return tipsy::total(frame_.counts); }
  bool moved_a_birth() const { return moved_a_birth_; }  // On this rank.

  void write(const SharedFile& output) const {
    if (shard_.world().is_master()) {
      output.write(
          0, copies_all_ ? raw_->file().bytes_at(raw_->frame().offset, frame_.layout.header_bytes) : frame_.header());
    }
    uint64_t blocks = 0;
    for (const Section& section : sections_) blocks += section.share.blocks();
    Progress progress(fmt::format("Writing {} particles", format_count(count())), blocks);
    for (const Section& section : sections_) write_section(section, output, progress);
  }

 private:
  // Collective. A block's place follows from the counts of the blocks of all ranks. In the part, dealt blocks take
  // turns, and the runs that ranks hold themselves follow one another.
  void plan(size_t part, size_t kind) {
    const World& world = shard_.world();
    std::vector<const Group*> groups;  // For each family, one for each share.
    for (const Group& group : shard_.groups()) {
      if (group.origin().part == part && kind_of(group.family()) == kind) groups.push_back(&group);
    }
    if (groups.empty()) return;

    const std::vector<Share> shares = shares_of(shard_.snapshot(), part, world.rank(), world.size());
    const size_t first_section = sections_.size();
    std::vector<uint64_t> mine;  // The records of each of this rank's blocks.
    for (size_t s = 0; s < shares.size(); ++s) {
      Section& section = sections_.emplace_back(Section{part, kind, shares[s]});
      for (size_t g = s; g < groups.size(); g += shares.size()) section.groups.push_back(groups[g]);
      for (uint32_t block = 0; block < section.share.blocks(); ++block) mine.push_back(records_in(section, block));
    }

    const auto most = world.reduced<uint64_t>(mine.size(), Reduction::max);
    const bool take_turns = shard_.snapshot().own_runs(part).empty();
    const auto turn = [&](size_t k) { return take_turns ? k * world.size() + world.rank() : world.rank() * most + k; };
    std::vector<uint64_t> counts(most * world.size() + 1);
    for (size_t k = 0; k < mine.size(); ++k) counts[turn(k)] = mine[k];
    world.all_reduce(counts, Reduction::sum);
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), frame_.counts.at(kind));
    frame_.counts[kind] = counts.back();
    size_t next = 0;
    for (Section& section : std::span(sections_).subspan(first_section)) {
      for (uint32_t block = 0; block < section.share.blocks(); ++block) section.places.push_back(counts[turn(next++)]);
    }
  }

  uint64_t records_in(const Section& section, uint32_t block) const {
    if (copies_all_) return section.share.block_size(block);
    uint64_t count = 0;
    for (const Group* group : section.groups) {
      const auto [begin, end] = kept_in(group->origin(), block);
      count += end - begin;
    }
    return count;
  }

  // A number that is too small is as good as 0 where it `may_vanish`, beside others of its kind that are not.
  float single(double value, std::string_view name, bool may_vanish = false) const {
    if (fits_float(value) || (may_vanish && std::abs(value) < 1)) return static_cast<float>(value);
    throw usage_error("{}: a .pot holds floats, which cannot hold the {} {:g}; to keep h and the density, use --cache",
                      shard_.snapshot().info().path, name, value);
  }

  // A block's records, before h and the density go in. Fields that the snapshot lacks are 0.
  std::string records_of(const Section& section, const tipsy::Record& record, uint32_t block) const {
    const uint64_t first = section.share.index_in_part(block * section.share.block);
    const size_t count = section.share.block_size(block);
    if (raw_ != nullptr) {
      return raw_->file().bytes_at(raw_->frame().start_of(section.kind) + first * record.bytes, count * record.bytes);
    }
    const Part& part = shard_.snapshot().info().parts[section.part];
    std::vector<double> values(count * record.names.size());
    std::vector<Destination> destinations;
    for (size_t k = 0; k < record.names.size(); ++k) {
      if (part.has(record.names[k])) destinations.push_back({record.names[k], &values[k * count]});
    }
    shard_.snapshot().read(section.part, first, count, destinations);

    std::string bytes(count * record.bytes, '\0');
    for (size_t k = 0; k < record.names.size(); ++k) {
      const bool marks_family = record.names[k] == "tform" && part.family_if_negative_tform != Family::bh &&
                                !tipsy::keeps_sign_of_tform(shard_.snapshot().info());
      const bool may_vanish =
          record.names[k] != "mass" && std::ranges::any_of(std::span(values).subspan(k * count, count),
                                                           [](double value) { return std::abs(value) > 0x1p-100; });
      if (record.names[k] == "softening" || record.names[k] == "potential")
        continue;  // They give way to h and the density.
      for (size_t i = 0; i < count; ++i) {
        double value = values[k * count + i];
        if (marks_family && value < 0 && part.family == Family::star) moved_a_birth_ = true;
        if (marks_family)
          value = part.family != Family::bh ? std::max(value, 0.0) : std::abs(value) > 0 ? -std::abs(value) : -1;
        char* place = &bytes[i * record.bytes + record.members[k].offset];
        record.members[k].type == io::Scalar::f64
            ? io::store(value, place, frame_.layout.order)
            : io::store(single(value, record.names[k], may_vanish), place, frame_.layout.order);
      }
    }
    return bytes;
  }

  void write_section(const Section& section, const SharedFile& output, Progress& progress) const {
    const tipsy::Record record = frame_.layout.record(tipsy::families.at(section.kind));
    const size_t h_offset = record.member("softening").offset, density_offset = record.member("potential").offset;
    std::vector<Buffer<uint32_t>> slots;  // Of each group's particles, in the file's order.
    slots.reserve(section.groups.size());
    for (const Group* group : section.groups) slots.push_back(group->slots_in_file_order());

    parallel_for(section.share.blocks(), [&](size_t block, int) {
      progress.advance();
      std::vector<char> kept(section.share.block_size(block));
      std::string bytes = copies_all_ ? records_of(section, record, block) : "";
      const auto put = [&](size_t i, double h, double density) {
        io::store(single(h, "h"), &bytes[i * record.bytes + h_offset], frame_.layout.order);
        io::store(single(density, "density"), &bytes[i * record.bytes + density_offset], frame_.layout.order);
      };
      for (size_t g = 0; g < section.groups.size(); ++g) {
        const Group& group = *section.groups[g];
        const auto [begin, end] = kept_in(group.origin(), block);
        if (begin == end) continue;
        if (bytes.empty()) bytes = records_of(section, record, block);
        const Field &h = group.field("h"), &density = group.field("density");
        for (size_t k = begin; k < end; ++k) {
          const size_t i = (group.origin().complete ? k : group.origin().kept[k]) - block * section.share.block;
          put(i, h[slots[g][k]], density[slots[g][k]]);
          kept[i] = 1;
        }
      }
      size_t filled = 0;
      for (size_t i = 0; i < kept.size(); ++i) {
        if (kept[i] == 0 && !copies_all_) continue;
        if (kept[i] == 0) put(i, 0, 0);  // Its position or mass is not finite.
        if (filled < i) std::memcpy(&bytes[filled * record.bytes], &bytes[i * record.bytes], record.bytes);
        ++filled;
      }
      output.write(frame_.start_of(section.kind) + section.places[block] * record.bytes,
                   std::string_view(bytes).substr(0, filled * record.bytes));
    });
  }

  const Shard& shard_;
  const tipsy::BinarySnapshot* raw_;
  bool copies_all_;
  tipsy::Frame frame_;
  std::vector<Section> sections_;
  mutable std::atomic<bool> moved_a_birth_ = false;
};

}  // namespace

void write_pot(Shard& shard, const std::string& path) {
  HUBBLE_CHECK(shard.options().fraction >= 1, "only {} of the snapshot is loaded", shard.options().fraction);
  const World& world = shard.world();
  const SnapshotInfo& info = shard.snapshot().info();
  std::optional<AtomicFile> file, param;
  bool has_param = false;
  world.together([&] {
    if (!world.is_master()) return;
    check_snapshot_target(path);
    has_param = needs_own_param(info, path);
  });
  shard.choose({}, std::array<std::string, 2>{"h", "density"});
  const PotWriter writer(shard);

  world.together([&] {
    if (world.is_master()) file.emplace(path);
    if (has_param) param.emplace(io::own_param_path(path)).write(tipsy::own_param_text(shard.snapshot()));
  });
  {
    const auto file_guard = discard_on_stop(file), param_guard = discard_on_stop(param);
    const std::string temporary = world.broadcast_value(file ? file->temporary_path() : std::string());
    world.together([&] {
      SharedFile output(temporary, path);
      writer.write(output);
      output.finish();
    });
  }
  world.together([&] {
    if (file) file->commit();
    if (param) param->commit();
  });

  if (world.is_master()) report_pot_losses(info, path);
  if (tipsy::contents_of(path, {}) != tipsy::Contents::pot)
    note("{}: does not end in .pot, so open it with --pot", path);
  if (world.reduced<uint64_t>(writer.moved_a_birth() ? 1 : 0, Reduction::max) > 0) {
    warn("{}: a negative tform marks a black hole, so stars born before time 0 are written as born at 0", path);
  }
}

}  // namespace hubble
