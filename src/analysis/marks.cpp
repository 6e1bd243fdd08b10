#include "analysis/marks.hpp"

#include <algorithm>
#include <iterator>

#include "analysis/center.hpp"
#include "analysis/id_set.hpp"
#include "analysis/patch.hpp"
#include "analysis/sphere.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/random.hpp"
#include "core/serial.hpp"

namespace hubble {
namespace {

using namespace analysis;

constexpr const char* stamp_name = "marked stamp";

std::vector<uint64_t> numbering_of(const SnapshotInfo& info) {
  if (std::ranges::any_of(info.parts, [](const Part& part) { return part.has("id"); })) return {};
  std::vector<uint64_t> counts;
  counts.reserve(info.parts.size());
  for (const Part& part : info.parts) counts.push_back(part.count);
  return counts;
}

// A sort of many millions takes seconds, so its comparisons have cancellation points.
template <class T>
void sort_interruptibly(std::vector<T>& values) {
  uint32_t comparisons = 0;
  std::ranges::sort(values, [&](T a, T b) {
    if (++comparisons % (1 << 20) == 0) cancellation_point();
    return a < b;
  });
}

void mark_group(const Snapshot& snapshot, Group& group, const IdSet& marked, Progress& progress) {
  const Buffer<int64_t> ids = read_ids(snapshot, group.origin(), &progress);
  Buffer<float> flags(ids.size());
  parallel_ranges(ids.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) flags[i] = marked.contains(ids[i]) ? 1 : 0;
    progress.advance(end - begin);
  });
  group.set_in_file_order(marked_name, {std::move(flags)});
}

std::vector<int64_t> united(const std::vector<int64_t>& a, const std::vector<int64_t>& b) {
  std::vector<int64_t> both;
  both.reserve(a.size() + b.size());
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

// These two give those of this rank.
std::vector<int64_t> loaded_ids_within(const Subject& subject, Sphere sphere) {
  const std::vector<SelectedGroup> groups = subject.choose({});
  std::vector<int64_t> mine;
  subject.world().together([&] {
    for (const SelectedGroup& chosen : groups) {
      const Provenance from = subject.provenance(*chosen.group);
      const Snapshot& snapshot = subject.output(from.later).snapshot();
      if (numbering_of(snapshot.info()) != numbering_of(subject.shard.snapshot().info())) continue;
      const auto visit = [&](const Patch& patch, std::vector<uint32_t>& places) {
        patch.for_each_within(sphere, subject.period, [&](size_t slot, Vec3, double) {
          places.push_back(from.group->order()[from.slot(slot)]);
        });
      };
      // An origin of these particles alone, so that only the blocks that hold them are read.
      const Origin& whole = from.group->origin();
      Origin inside{whole.part, whole.share, false};
      const Patches patches({chosen}, "Finding the particles in a sphere");
      for (const auto& places : patches.tally(std::vector<uint32_t>{}, visit, {sphere, subject.period})) {
        serial_for(places.size(),
                   [&](size_t i) { inside.kept.push_back(whole.complete ? places[i] : whole.kept[places[i]]); });
      }
      sort_interruptibly(inside.kept);
      const Buffer<int64_t> ids = read_ids(snapshot, inside);
      mine.insert(mine.end(), ids.begin(), ids.end());
    }
  });
  return mine;
}

std::vector<int64_t> paged_ids_within(const Subject& subject, Sphere sphere) {
  const Patches patches(subject, {}, "Finding the particles in a sphere");
  const auto visit = [&](const Patch& patch, std::vector<int64_t>& inside) {
    Buffer<int64_t> ids;
    patch.for_each_within(sphere, subject.period, [&](size_t slot, Vec3, double) {
      if (ids.empty()) ids = read_ids(subject.shard.snapshot(), patch.origin_in_atlas());
      inside.push_back(ids[slot - patch.begin()]);
    });
  };
  std::vector<int64_t> mine;
  subject.world().together([&] {
    for (const auto& ids : patches.tally(mine, visit, {sphere, subject.period}))
      mine.insert(mine.end(), ids.begin(), ids.end());
  });
  return mine;
}

}  // namespace

void Marks::add(std::span<const int64_t> ids) {
  if (ids.empty()) return;
  std::vector<int64_t> run(ids.begin(), ids.end());
  if (!std::ranges::is_sorted(run)) std::ranges::sort(run);
  run.erase(std::unique(run.begin(), run.end()), run.end());
  for (const int64_t id : run) stamp_ = Random(stamp_, id).bits();
  for (; !runs_.empty() && runs_.back().ids->size() <= 2 * run.size(); runs_.pop_back()) {
    run = united(*runs_.back().ids, run);
  }
  *runs_.emplace_back().ids = std::move(run);
}

void Marks::tie_to(const SnapshotInfo& info) {
  numbering_ = numbering_of(info);
  stamp_ = Random(stamp_, numbering_->size()).bits();
  for (const uint64_t count : *numbering_) stamp_ = Random(stamp_, count).bits();
}

bool Marks::can_match(const SnapshotInfo& info) const { return !numbering_ || *numbering_ == numbering_of(info); }

bool Marks::match_or_warn(const SnapshotInfo& info) const {
  if (can_match(info)) return true;
  warn(
      "{}: its particles cannot be matched with the marked ones, so none is marked; that needs ids in both outputs "
      "(.iord files for TIPSY), or equal counts",
      info.path);
  return false;
}

std::vector<int64_t> Marks::ids() const {
  std::vector<int64_t> all;
  for (size_t i = runs_.size(); i-- > 0;) all = united(*runs_[i].ids, all);
  return all;
}

void Marks::apply(Shard& shard, const Selection& selection) const {
  shard.load({selection.families, selection.types, selection.highres});  // A cut must not narrow what is loaded.
  const auto stamp = static_cast<double>(stamp_ >> 11);
  const auto is_stale = [&](const Group& group) {
    return !group.has(stamp_name) || group.field(stamp_name).offset() != stamp;
  };
  if (std::ranges::none_of(shard.groups(), is_stale)) return;

  const bool are_any = !empty() && match_or_warn(shard.snapshot().info());
  // The stamps go before any work that can be cancelled, so that the ranks go on agreeing on which groups are stale.
  std::vector<Group*> stale;
  uint64_t particles = 0;
  for (Group& group : shard.groups()) {
    if (!is_stale(group)) continue;
    group.drop(stamp_name);
    group.set(marked_name, Field(0.0));
    stale.push_back(&group);
    particles += group.size();
  }
  if (are_any) {
    Progress progress("Marking particles", 2 * particles);
    shard.world().together([&] {
      const IdSet marked(ids());
      for (Group* group : stale) mark_group(shard.snapshot(), *group, marked, progress);
    });
  }
  for (Group& group : shard.groups()) group.set(stamp_name, Field(stamp));
}

Selection only_marked(Selection selection) {
  selection.cuts.push_back({marked_name, Comparison::greater, 0.5});
  return selection;
}

std::vector<int64_t> ids_within(const Subject& subject, Sphere sphere) {
  const auto mine = subject.pager != nullptr ? paged_ids_within(subject, sphere) : loaded_ids_within(subject, sphere);
  std::vector<int64_t> all;
  for (const auto& ids : subject.world().all_gather(mine)) all.insert(all.end(), ids.begin(), ids.end());
  subject.world().together([&] { sort_interruptibly(all); });
  all.erase(std::unique(all.begin(), all.end()), all.end());  // Gas that is turning into a star is there twice.
  return all;
}

Vec3 center_of_marks(const Subject& subject, const Marks& marks) {
  if (subject.pager == nullptr) marks.apply(subject.shard, {});
  const Subject marked = subject.with(only_marked({}));
  if (count_selected(marked) == 0) {
    throw usage_error("{}: has none of the marked particles; mark some that it has",
                      subject.shard.snapshot().info().path);
  }
  return center_of_mass(marked);
}

}  // namespace hubble
