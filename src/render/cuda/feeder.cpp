#include "render/cuda/feeder.hpp"

#include <algorithm>

#include "render/projector.hpp"

namespace hubble::cuda {
namespace {

constexpr uint32_t most_copied = 1 << 22;  // Particles that a plugin library gets at once.

std::set<ColumnPtr> columns_of(const Batch& batch) {
  std::set<ColumnPtr> columns;
  sources_of(batch, [&](const ColumnPtr& column) {
    columns.insert(column);
    return nullptr;
  });
  return columns;
}

}  // namespace

bool Feeder::reserve_copies(const Plan& plan) {
  return !plan.calls_libraries() || copies_.reserve(sizeof(float) * Copies::columns * most_copied);
}

bool Feeder::reserve_ferry(const Plan& plan) { return reserve_copies(plan) && ferry_.reserve(); }

std::optional<Sources> Feeder::resident_sources(const Batch& batch) const {
  bool is_held = true;
  const Sources sources = sources_of(batch, [&](const ColumnPtr& column) {
    const float* own = column->address_on(device_);
    const float* address = own != nullptr ? own : columns_.address(column);
    is_held = is_held && address != nullptr;
    return address;
  });
  return is_held ? std::optional(sources) : std::nullopt;
}

bool Feeder::hold(const Plan& plan, std::span<const Batch> batches) {
  if (!reserve_copies(plan)) return false;
  columns_.begin_layer();
  std::vector<std::set<ColumnPtr>> missing;
  std::set<ColumnPtr> all;
  for (const Batch& batch : batches) {
    std::set<ColumnPtr> own;
    sources_of(batch, [&](const ColumnPtr& column) {
      if (column->address_on(device_) == nullptr && !columns_.want(column)) own.insert(column);
      return nullptr;
    });
    all.insert(own.begin(), own.end());
    if (!own.empty()) missing.push_back(std::move(own));
  }
  constexpr size_t spare = 2 * Ferry::bytes;
  if (columns_.hold(all, spare)) return true;
  std::ranges::sort(missing, {}, [](const std::set<ColumnPtr>& own) { return (*own.begin())->size(); });
  for (const std::set<ColumnPtr>& own : missing) columns_.hold(own, spare);
  return ferry_.reserve();
}

void Feeder::enter(const Task& task, const Batch& batch, std::span<const Piece* const> pieces) {
  if (pieces.empty()) return;
  if (const std::optional<Sources> sources = resident_sources(batch)) return enter(task, batch, *sources, pieces);
  const std::set<ColumnPtr> ferried = columns_of(batch);
  const Sources sources = sources_of(batch, [&](const ColumnPtr& column) { return ferry_.address(ferried, column); });
  while (!pieces.empty()) {
    const Pieces carried = ferry_.carry(ferried, pieces, stream_);
    enter(task, batch, sources, drawing_order(Merge::sum, carried));
    launch(task);
    pieces = pieces.subspan(carried.size());
  }
}

void Feeder::enter(const Task& task, const Batch& batch, const Sources& sources, std::span<const Piece* const> pieces) {
  while (!pieces.empty()) {
    pieces = pieces.subspan(task.plan.calls_libraries() ? run_through_libraries(task, batch, sources, pieces)
                                                        : manifest_.add(sources, pieces));
    if (manifest_.is_full()) launch(task);
  }
}

void Feeder::launch(const Task& task) {
  if (manifest_.empty()) return;
  const Work work = manifest_.send(stream_);
  task.before_kernels();
  task.run(work);
}

size_t Feeder::run_through_libraries(const Task& task, const Batch& batch, const Sources& sources,
                                     std::span<const Piece* const> pieces) {
  const Job& job = task.plan.job();
  Pieces copied;
  uint32_t filled = 0;
  for (const Piece* piece : pieces.first(std::min(pieces.size(), Manifest::most_pieces / 2))) {
    if (filled + piece->count > most_copied) break;
    copied.push_back(Copies::piece(*piece, filled, piece->count));
    filled += piece->count;
  }
  const Copies copies(copies_.as<float>(), most_copied, batch.columns, sources);
  manifest_.add(sources, pieces.first(copied.size()));
  manifest_.add(copies.sources(job), drawing_order(Merge::sum, copied));
  Work work = manifest_.send(stream_);
  work.count /= 2;
  task.before_kernels();
  copy_particles(job, work, copies, work.pieces + work.count, stream_);
  task.plan.plugins().apply_cuda(copies.batch(filled), stream_);
  work.pieces += work.count;
  work.on_host += work.count;
  task.run(work);
  return copied.size();
}

}  // namespace hubble::cuda
