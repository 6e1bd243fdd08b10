#include "io/halos/ahf_members.hpp"

#include <array>

#include "core/cancel.hpp"
#include "core/text.hpp"
#include "io/halos/formats.hpp"
#include "io/halos/id_lists.hpp"
#include "io/ids.hpp"
#include "io/numbers.hpp"
#include "io/text/cells.hpp"

namespace hubble::io::halos {
namespace {

constexpr double reach_of_ahf = 3;  // Its members lie within one radius.

// A file has a line with a count of haloes. Each of those has a line that begins with its count of particles, and then
// a line for each that begins with its id. Files that were joined repeat all that.
class ParticleLines {
 public:
  ParticleLines(IdLists& lists, const HaloTable& halos, std::span<const int64_t> numbers)
      : lists_(lists), halos_(halos), numbers_(numbers) {}

  void read(const File& file) {
    scan_text(file, [&](uint64_t offset, std::string_view piece) {
      cancellation_point();
      for (std::string_view rest = piece; !rest.empty();) {
        const std::string_view line = trim(text::next_line(rest));
        if (line.empty() || line[0] == '#' || take(parse_id(line.substr(0, line.find_first_of(" \t"))))) continue;
        throw data_error(
            "{}:{}: '{}' does not fit the haloes of the _halos file; the two are of different runs of AHF, "
            "or one is damaged",
            file.path(), line_at(file, offset + (line.data() - piece.data())), line.substr(0, 40));
      }
    });
    if (particles_left_ > 0 || halos_left_ > 0) throw cut_short(file.path());
  }

  void finish(const std::string& path) const {
    if (!numbers_.empty()) throw cut_short(path);
  }

 private:
  static Error cut_short(const std::string& path) {
    return data_error("{}: ends before the members of all haloes are listed; copy it again", path);
  }

  bool take(std::optional<int64_t> value) {
    if (!value) return false;
    if (particles_left_ > 0) {
      --particles_left_;
      lists_.add(*value);
      return true;
    }
    if (halos_left_ == 0) return (halos_left_ = *value) <= numbers_.size();
    const Halo& halo = *halos_.find(numbers_.front());
    numbers_ = numbers_.subspan(1);
    --halos_left_;
    lists_.begin_list(halo);
    return (particles_left_ = *value) == halo.count;
  }

  IdLists& lists_;
  const HaloTable& halos_;
  std::span<const int64_t> numbers_;  // Of the haloes that are still to come.
  uint64_t halos_left_ = 0;
  uint64_t particles_left_ = 0;
};

// AHF reads no ids with a TIPSY file. It counts the particles, by default with the gas last.
std::vector<std::vector<Source>> possible_ahf_ids(const AssembledSnapshot& snapshot) {
  const SnapshotInfo& info = snapshot.info();
  if (!info.format.starts_with("tipsy") && info.format != "nchilada") return {ids_or_places(snapshot)};
  return {places_in_order(info, std::array{Family::dark, Family::star, Family::gas}), places_in_order(info),
          ids_or_places(snapshot)};
}

}  // namespace

std::vector<Labels> read_ahf_particles(std::span<const std::string> paths, const HaloTable& halos,
                                       std::span<const int64_t> numbers, const AssembledSnapshot& snapshot) {
  double entries = 0, bytes = 0;
  for (const Halo& halo : halos.rows) entries += static_cast<double>(halo.count);
  std::vector<FilePtr> files;
  for (const std::string& path : paths) bytes += static_cast<double>(files.emplace_back(open_file(path))->size());
  if (2 * entries > bytes)
    throw data_error("{}: is too short for the {:.0f} members of the haloes; copy it again", paths[0], entries);
  const auto lists = std::make_shared<IdLists>(static_cast<uint64_t>(entries), paths[0]);
  ParticleLines lines(*lists, halos, numbers);
  for (const FilePtr& file : files) lines.read(*file);
  lines.finish(paths.back());

  const std::vector<std::vector<Source>> ids = possible_ahf_ids(snapshot);
  std::vector<Labels> ways(ids.size());
  for (size_t k = 0; k < ids.size(); ++k) ways[k] = labels_of(ids[k], lists);
  const std::optional<size_t> best = best_placed(ways, snapshot, halos, spread_runs(snapshot.info()), reach_of_ahf);
  if (!best) throw misplaced_members(paths[0], snapshot.info());
  return {ways[*best], labels_of(ids[*best], lists, &IdLists::subhalo_of)};
}

Labels labels_from_array(const std::string& path, const HaloTable& halos, const AssembledSnapshot& snapshot) {
  const std::optional<OpenCatalog> array = open_group_array(path, snapshot.info());
  if (!array) throw data_error("{}: is no array of group numbers; remove it, or write it again", path);
  std::array<Labels, 2> ways{array->membership.read(snapshot)[0]};
  for (const Source& source : ways[0])
    ways[1].push_back(renumbered(source, [](int64_t number) { return std::max(number - 1, no_halo); }));
  if (const auto best = best_placed(ways, snapshot, halos, spread_runs(snapshot.info()), reach_of_ahf))
    return ways.at(*best);
  throw data_error("{0}: does not number its groups as AHF's catalogue does; to use its own numbers, give --halos {0}",
                   path);
}

}  // namespace hubble::io::halos
