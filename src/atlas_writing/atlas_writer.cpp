#include "atlas_writing/atlas_writer.hpp"

#include <filesystem>

#include "atlas_writing/dealing.hpp"
#include "atlas_writing/merging.hpp"
#include "atlas_writing/sealing.hpp"
#include "atlas_writing/searching.hpp"
#include "atlas_writing/sorting.hpp"
#include "core/text.hpp"
#include "io/atlas/checksums.hpp"
#include "io/atlas/creating.hpp"
#include "io/atlas/stored_halos.hpp"

namespace hubble::atlas_writing {
namespace {

using io::atlas::Layout;
using io::atlas::PartLayout;

// For the progress: about how long each step takes for one particle.
namespace cost {
constexpr uint64_t dealing = 3, sorting = 2, merging = 8, searching = 40;
}

// The offsets of all that a part has, in one order.
std::vector<uint64_t*> offsets_in(PartLayout& part) {
  std::vector<uint64_t*> offsets{&part.blocks_offset};
  for (std::vector<Array>* arrays : {&part.arrays, &part.merged, &part.densest}) {
    for (Array& array : *arrays) offsets.insert(offsets.end(), {&array.offset, &array.checksums_offset});
  }
  return offsets;
}

double bytes_of(std::span<const Array> arrays, uint64_t rows) {
  double bytes = 0;
  for (const Array& array : arrays) bytes += static_cast<double>(rows) * array.row_bytes();
  return bytes + bytes * sizeof(uint32_t) / io::atlas::bytes_a_piece;
}

// With some room for what HDF5 adds.
double bytes_of(const PartLayout& part) {
  return bytes_of(part.arrays, part.count) + bytes_of(part.merged, part.merged_rows) +
         bytes_of(part.densest, part.merged_rows) + static_cast<double>(part.block_rows * sizeof(StoredBlock)) +
         16e3 * part.columns.size() + 3e4;
}

// yt works the kernels of /PartType0 out from the masses, 2h or the densities, and fails if they have more digits than
// the positions.
void match_positions_to_kernels(Contents& contents) {
  std::vector<Array>& arrays = contents.layout.arrays;
  if (contents.layout.group != 0 ||
      std::ranges::count(std::span(arrays).subspan(1, 3), io::Scalar::f64, &Array::type) == 0)
    return;
  Feed& positions = contents.feeds[0];
  positions.precision.is_padded = true;
  arrays[0].type = type_for(positions.traits, positions.precision);
}

class AtlasWriter {
 public:
  AtlasWriter(const Job& job, const std::string& path, const Layout* ancestor)
      : job_(job), path_(path), ancestor_(ancestor), steps_(job, path) {}

  void write() {
    survey_all();
    uint64_t count = 0, searched = 0;
    for (const Population& population : populations_) count += population.layout.count;
    for (const auto& family : searched_families()) {
      choose_searched_types(family);
      for (const Population* population : family) searched += population->layout.count;
    }
    const uint64_t shared = count * (cost::sorting + cost::merging) + searched * cost::searching;
    Progress progress(fmt::format("Writing {} particles", format_count(count)),
                      own_rows_ * cost::dealing + shared / job_.world.size());
    do create();
    while (!deal_all(progress));
    build_trees(progress);
    on_master([&] {
      SharedFile(path_, job_.options.path).resize(size_);
      io::atlas::describe(path_, job_.options.path, layout());
      io::atlas::add_view_samples(path_, job_.options.path, job_.options.view_samples);
    });
  }

 private:
  void on_master(const std::function<void()>& work) const {
    job_.world.together([&] {
      if (job_.world.is_master()) work();
    });
  }

  void survey_all() {
    std::vector<Contents> all = contents_of(job_.snapshot, job_.options);
    FamilySet searched;
    for (Contents& contents : all) {
      guess_types(job_, contents);
      if (contents.is_searched()) searched.add(contents.layout.family);
    }
    check_room_for_least(all);
    uint64_t rows = 0;
    for (const Contents& contents : all) rows += rows_of_rank(job_, contents.part).count;
    Progress progress(fmt::format("Surveying {} particles", format_count(job_.snapshot.info().count())), rows);
    for (Contents& contents : all) {
      const uint64_t bytes_a_row = std::max(bytes_to_sort_a_row(contents),
                                            searched.contains(contents.layout.family) ? bytes_to_search_a_row : 0);
      Population population = survey(job_, std::move(contents), bytes_a_row, progress);
      if (population.buckets.empty()) continue;
      own_rows_ += rows_of_rank(job_, population.part).count;
      populations_.push_back(std::move(population));
    }
    if (populations_.empty()) {
      throw usage_error("{}: has no particles{}, so there is nothing to write", job_.snapshot.info().path,
                        job_.options.load.is_partial() ? " in the region" : "");
    }
    std::vector<PartLayout> parts = parts_so_far();
    choose_groups(parts);
    for (size_t k = 0; k < parts.size(); ++k) populations_[k].layout = parts[k];
  }

  // Before the source is read. The merged points take at least a third as much as the real ones, and equal masses none.
  void check_room_for_least(std::span<const Contents> all) const {
    double bytes = 0;
    for (const Contents& contents : all) {
      const Part& part = job_.snapshot.info().parts[contents.part];
      if (job_.options.load.is_partial() || contents.layout.family != part.family) continue;
      const std::span arrays(contents.layout.arrays);
      bytes += bytes_of(arrays, part.count) - bytes_of(arrays.subspan(1, 1), part.count) + 44.0 / 3 * part.count;
    }
    on_master([&] { check_room(job_.options.path, bytes); });
  }

  std::vector<PartLayout> parts_so_far() const {
    std::vector<PartLayout> parts(populations_.size());
    std::ranges::transform(populations_, parts.begin(), [](const Population& population) { return population.layout; });
    return parts;
  }

  std::vector<std::vector<Population*>> searched_families() {
    std::vector<std::vector<Population*>> families(all_families.size());
    for (Population& population : populations_)
      families[static_cast<size_t>(population.layout.family)].push_back(&population);
    std::erase_if(families, [](const auto& family) {
      return std::ranges::none_of(family, [](const Population* one) { return one->is_searched(); });
    });
    return families;
  }

  void create() {
    uint64_t scratch = 0;
    for (const auto& family : searched_families())
      scratch = std::max(scratch, scratch_bytes(family, job_.options.smoothing));
    double bytes = 0;
    for (Population& population : populations_) {
      match_positions_to_kernels(population);
      lay_out_levels(population);
      bytes += bytes_of(population.layout);
      scratch = std::max(scratch, scratch_bytes(population));
    }
    std::vector<uint64_t> offsets;
    on_master([&] {
      const SharedFile file(path_, job_.options.path);
      file.resize(0);
      check_room(job_.options.path, bytes + static_cast<double>(scratch));
      Layout created{.parts = parts_so_far(), .halos = job_.options.halos.origin};
      io::atlas::create_datasets(path_, job_.options.path, created);
      for (PartLayout& part : created.parts)
        std::ranges::transform(offsets_in(part), std::back_inserter(offsets), [](const uint64_t* at) { return *at; });
      size_ = std::filesystem::file_size(path_);
      file.resize(size_ + scratch);
    });
    size_ = job_.world.broadcast_value(size_);
    offsets = job_.world.broadcast_value(offsets);
    auto next = offsets.begin();
    for (Population& population : populations_) {
      for (uint64_t* offset : offsets_in(population.layout)) *offset = *next++;
    }
  }

  bool deal_all(Progress& progress) {
    bool types_held = true;
    for (Population& population : populations_) types_held &= deal(steps_, population, progress, cost::dealing);
    return types_held;
  }

  // Where nothing is searched, a bucket is merged right after it is sorted, while the system still has it in memory.
  void build_trees(Progress& progress) {
    FamilySet searched;
    for (const auto& family : searched_families()) {
      for (Population* population : family) sort(*population, progress);
      search_family(steps_, family, size_, progress, cost::searching);
      searched.add(family[0]->layout.family);
    }
    for (Population& population : populations_)
      merge(population, searched.contains(population.layout.family), progress);
  }

  static uint64_t bytes_to_sort(const Population& population) {
    return bytes_to_sort_a_row(population) * population.largest_bucket();
  }

  void sort(Population& population, Progress& progress) const {
    steps_.for_buckets(population.buckets.size(), bytes_to_sort(population), [&](const Draft& draft, size_t k) {
      sort_bucket(draft, population, population.buckets[k]);
      progress.advance(cost::sorting * population.buckets[k].rows.count);
    });
    steps_.share(population.buckets);
  }

  void merge(Population& population, bool is_sorted, Progress& progress) const {
    std::vector<Crown> crowns(population.buckets.size());
    const uint64_t bytes_each = (is_sorted ? 0 : bytes_to_sort(population)) + bytes_to_merge(population);
    steps_.for_buckets(crowns.size(), bytes_each, [&](const Draft& draft, size_t k) {
      Bucket& bucket = population.buckets[k];
      if (!is_sorted) sort_bucket(draft, population, bucket);
      crowns[k] = merge_bucket(draft, population, bucket, size_);
      seal_bucket(draft, population, bucket);
      progress.advance((cost::merging + (is_sorted ? 0 : cost::sorting)) * bucket.rows.count);
    });
    steps_.share(crowns);
    steps_.run([&](const Draft& draft) {
      if (!job_.world.is_master()) return;
      join_buckets(draft, population, crowns, size_);
      seal_rest(draft, population);
    });
  }

  // The period is the one in use. A box that the source did not claim lies round the particles.
  SnapshotInfo header() const {
    SnapshotInfo info = job_.snapshot.info();
    if (ancestor_ != nullptr) info.notes = ancestor_->info.notes;
    std::erase_if(info.notes, [](const std::string& note) { return note.starts_with(io::atlas::note_of_catalog); });
    if (!io::atlas::is_overview(info)) info.format = "hdf5";
    Box bounds;
    for (const Population& population : populations_) bounds.include(population.extent.box);
    if (std::exchange(info.period, job_.options.period) != job_.options.period) info.box_center = bounds.middle();
    for (std::string* name : {&info.gas.energy, &info.gas.electrons}) {
      if (job_.options.keep && std::ranges::count(*job_.options.keep, *name) == 0) name->clear();
    }
    return info;
  }

  Layout layout() const {
    Layout layout{.info = header(),
                  .has_own_ids = ancestor_ == nullptr || ancestor_->has_own_ids,
                  .parts = parts_so_far(),
                  .halos = job_.options.halos.origin};
    const bool is_overview = io::atlas::is_overview(layout.info);
    for (size_t k = 0; k < layout.parts.size(); ++k) {
      PartLayout& part = layout.parts[k];
      const size_t in_source = populations_[k].part;
      layout.source_count += part.count;
      layout.has_own_ids &= job_.snapshot.info().parts[in_source].has("id");
      if (ancestor_ != nullptr) part.first_id = ancestor_->parts[in_source].first_id;
      if (is_overview) std::erase_if(part.columns, [](const auto& column) { return column.array == names::ids; });
    }
    if (is_overview && ancestor_ != nullptr) layout.source_count = ancestor_->source_count;
    return layout;
  }

  const Job& job_;
  const std::string& path_;
  const Layout* ancestor_;
  Steps steps_;
  std::vector<Population> populations_;
  uint64_t own_rows_ = 0;  // Of the source, that this rank deals.
  uint64_t size_ = 0;      // Of the file, without its scratch.
};

}  // namespace

void write_into(const Job& job, const std::string& path, const Layout* ancestor) {
  AtlasWriter(job, path, ancestor).write();
}

}  // namespace hubble::atlas_writing
