#include "render/cpu/sheets.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/cancel.hpp"
#include "core/threads.hpp"
#include "render/drawing_progress.hpp"

namespace hubble {
namespace {

using Runs = std::vector<SortedParticles::Run>;

// What one thread draws before it develops its canvas.
struct Task {
  int sheet;
  std::span<const SortedParticles::Run> runs;
};

// A sheet that has more than a thread's fair share is divided, as far as that pays for developing it again. The largest
// tasks come first.
std::vector<Task> tasks_for(std::span<const Runs> by_sheet, size_t threads, size_t pixels) {
  size_t total = 0;
  for (const Runs& runs : by_sheet) total += runs.size();
  const size_t longest = std::max(total / (2 * threads), pixels / SortedParticles::run_length) + 1;
  std::vector<Task> tasks;
  for (size_t sheet = 0; sheet < by_sheet.size(); ++sheet) {
    const std::span runs = by_sheet[sheet];
    const size_t parts = (runs.size() + longest - 1) / longest;
    for (size_t part = 0; part < parts; ++part) {
      const size_t begin = part * runs.size() / parts, end = (part + 1) * runs.size() / parts;
      tasks.push_back({static_cast<int>(sheet), runs.subspan(begin, end - begin)});
    }
  }
  std::ranges::stable_sort(tasks, std::greater(), [](const Task& task) { return task.runs.size(); });
  return tasks;
}

}  // namespace

void SheetDrawer::draw_round(const Plan& plan, std::span<CpuCanvas> canvases, ValueMap& map) {
  std::vector<Runs> by_sheet(is_written_.size());
  for (const CpuCanvas& canvas : canvases) canvas.sorted.list_runs(by_sheet);
  const std::vector<Task> tasks = tasks_for(by_sheet, canvases.size(), map.sheet(0).pixels);
  size_t runs = 0;
  for (const Task& task : tasks) runs += task.runs.size();

  DrawingProgress progress(runs);
  std::vector<std::mutex> locks(by_sheet.size());
  const auto draw_task = [&](size_t index, int thread) {
    const auto [sheet, own_runs] = tasks[index];
    const Plan own = plan.for_sheet(sheet);
    CpuCanvas* const canvas = &canvases[thread];
    canvas->prepare(own.job());
    const Batch no_batch;
    Sources sources;
    for (const SortedParticles::Run& run : own_runs) {
      cancellation_point();
      if (&run != &own_runs.back()) canvas->sorted.prefetch((&run)[1]);
      canvas->sorted.point_at(run, sources);
      draw_piece_(own, no_batch, sources, {.count = run.count, .needs = presorted}, *canvas);
    }
    progress.advance(own_runs.size());

    const Planes into = map.sheet(sheet);
    std::unique_lock lock(locks[sheet]);
    if (std::exchange(is_written_[sheet], 1) == 0) return develop(own, {&canvas, 1}, into);
    lock.unlock();
    if (canvas->developed.size() < into.count * into.pixels)
      canvas->developed = Buffer<float>(into.count * into.pixels);
    const Planes more{canvas->developed.data(), into.count, into.pixels};
    develop(own, {&canvas, 1}, more);
    lock.lock();
    merge(plan.recipe().rule, into, more);
  };
  parallel_for(tasks.size(), draw_task, static_cast<int>(canvases.size()));
  for (CpuCanvas& canvas : canvases) canvas.sorted.clear(plan.job());
}

void SheetDrawer::finish(const Plan& plan, ValueMap& map) const {
  parallel_for(is_written_.size(), [&](size_t sheet, int) {
    if (is_written_[sheet] == 0) fill_empty(plan.recipe().rule, map.sheet(static_cast<int>(sheet)));
  });
}

}  // namespace hubble
