#include "io/halos/group_order.hpp"

#include <algorithm>

#include "io/halos/members.hpp"
#include "io/halos/stored_group.hpp"

namespace hubble::io::halos {

void GroupOrder::add(const Run& run) {
  if (run.count > 0) runs_.push_back(run);
}

GroupOrder::Run GroupOrder::run_of(int64_t group) const {
  const auto run = std::ranges::lower_bound(runs_, group, {}, &Run::group);
  return run != runs_.end() && run->group == group ? *run : Run{group};
}

void GroupOrder::read(uint64_t first, size_t count, std::span<const Wanted> wanted) const {
  const auto end_of = [](const Run& run) { return run.first + run.count; };
  const auto fill = [&]<class T>(T* out) {
    std::fill_n(out, count, static_cast<T>(no_halo));
    auto run = std::ranges::upper_bound(runs_, first, {}, end_of);
    for (; run != runs_.end() && run->first < first + count; ++run) {
      std::fill(out + (std::max(run->first, first) - first), out + (std::min(end_of(*run), first + count) - first),
                static_cast<T>(run->group));
    }
  };
  for (const Wanted& one : wanted) std::visit(fill, one.values);
}

}  // namespace hubble::io::halos

namespace hubble {

bool is_in_group_order(const Snapshot& snapshot, const StoredGroup& group) {
  const auto* assembled = dynamic_cast<const io::AssembledSnapshot*>(&snapshot);
  if (assembled == nullptr || snapshot.info().parts.empty()) return false;
  const io::Source* source = assembled->sources(0).find(group.quantity());
  const auto* labels =
      source != nullptr ? dynamic_cast<const io::halos::DeferredLabels*>(source->table.get()) : nullptr;
  return labels != nullptr && labels->is_group_order();
}

RowRange rows_of(const StoredGroup& group, const Snapshot& snapshot, size_t part) {
  if (!is_in_group_order(snapshot, group)) {
    throw usage_error(
        "{}: one {} can be loaded alone only with the Subfind or FoF catalogue that was written with the "
        "snapshot; name that with --halos, or load a sphere",
        snapshot.info().path, group.quantity());
  }
  const io::Source& labels = dynamic_cast<const io::AssembledSnapshot&>(snapshot).sources(part).at(group.quantity());
  const io::Source& order = dynamic_cast<const io::halos::DeferredLabels&>(*labels.table).source_of(labels.column);
  const io::halos::GroupOrder::Run run = dynamic_cast<const io::halos::GroupOrder&>(*order.table).run_of(group.number);
  return {run.first, run.count};
}

}  // namespace hubble
