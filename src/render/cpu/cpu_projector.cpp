#include "render/cpu/cpu_projector.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/threads.hpp"
#include "render/cpu/blanking.hpp"
#include "render/cpu/screen_order.hpp"
#include "render/drawing_progress.hpp"

namespace hubble {
namespace {

// A thread takes pieces until it has this many particles: neighbouring pieces share pixels, and so its cache.
constexpr size_t particles_a_turn = 50'000;

// What a particle costs, in merged canvas cells.
double effort(const Job& job) { return !job.is_smooth ? 2 : job.quality.any() ? 300 : 20; }

// A few pieces hold nearly all the round kernels of a mean, and must not fall to one thread.
size_t weight_in_turn(const Job& job, const Piece& piece) {
  return size_t{piece.count} * (job.stack.sheets == 0 && piece.most_h >= job.quality.from[0] ? 16 : 1);
}

struct Task {
  size_t batch;
  const Piece* piece;
};

// Threads that draw splats take short turns, and so gain nothing from following the picture.
std::vector<Task> tasks_of(const Job& job, std::span<const Batch> batches, int threads) {
  const bool follows_picture = job.stack.sheets == 0 && (!job.is_smooth || threads == 1);
  std::vector<Task> tasks;
  for (size_t batch = 0; batch < batches.size(); ++batch) {
    const std::span pieces = batches[batch].pieces;
    for (const Piece* piece : follows_picture ? order_on_screen(job, pieces) : drawing_order(job.rule, pieces))
      tasks.push_back({batch, piece});
  }
  return tasks;
}

// Where each turn starts among the tasks, and the end. Points are cheap beside the pixels that they bring into a
// thread's cache, so their turns start long, and shrink to the `shortest` as the work runs out.
std::vector<size_t> turns_of(const Job& job, std::span<const Task> tasks, size_t particles, size_t shortest,
                             int threads) {
  const bool starts_long = !job.is_smooth && job.stack.sheets == 0;
  std::vector<size_t> turns{0};
  for (size_t task = 0, taken = 0, left = particles; task < tasks.size(); ++task) {
    taken += weight_in_turn(job, *tasks[task].piece);
    left -= tasks[task].piece->count;
    const size_t longer = starts_long ? std::min<size_t>(left / (4 * static_cast<size_t>(threads)), 8 * shortest) : 0;
    if (taken < std::max(shortest, longer) && task + 1 < tasks.size()) continue;
    turns.push_back(task + 1);
    taken = 0;
  }
  return turns;
}

}  // namespace

Sources host_sources(const Batch& batch) {
  return sources_of(batch, [](const ColumnPtr& column) { return column->values().data(); });
}

CpuProjector::CpuProjector(bool with_simd, int ranks_on_node)
    : draw_piece_(with_simd ? draw_piece_simd : draw_piece_scalar),
      count_piece_(with_simd ? count_piece_simd : count_piece_scalar),
      ranks_on_node_(ranks_on_node) {}

int CpuProjector::begin(const Plan& plan, double particles) {
  count_threads(plan.job(), particles);
  prepare_canvases(plan.job(), nullptr);
  return threads_;
}

int CpuProjector::count_threads(const Job& job, double particles) {
  if (!std::exchange(are_blank_, false)) canvases_.clear();  // The last frame failed or was cancelled half way.

  // Each thread adds a canvas to keep in memory, and one to merge unless it has a sheet of its own.
  const size_t bytes = canvas_cells(job) * bytes_a_cell(job);
  const double worthwhile =
      std::max(job.stack.sheets, 1) + particles * effort(job) / (job.camera.width * job.camera.height);
  threads_ = static_cast<int>(std::min<double>(thread_count(), worthwhile));
  if (bytes * threads_ > affordable_bytes_) {
    canvases_.clear();
    const size_t available = available_memory() / ranks_on_node_;
    if (bytes > available) {
      throw environment_error(
          "a picture of {}x{} needs {} of memory on each rank, and {} is free; choose a smaller --size",
          job.camera.width, job.camera.height, format_bytes(bytes), format_bytes(available));
    }
    affordable_bytes_ = std::max(bytes, available / 4);
    threads_ = static_cast<int>(std::min<size_t>(threads_, affordable_bytes_ / bytes));
  }
  return threads_;
}

void CpuProjector::prepare_canvases(const Job& job, float* map) {
  canvases_.resize(std::max<size_t>(canvases_.size(), threads_));
  parallel_for(threads_, [&](size_t thread, int) {
    canvases_[thread].prepare(job, map);
    canvases_[thread].sorted.clear(job);
  });
  for (CpuCanvas& idle : std::span(canvases_).subspan(threads_)) idle.sorted = {};
  sheets_ = {draw_piece_, job.stack.sheets};
}

void CpuProjector::draw_on(int thread, const Plan& plan, const Batch& batch) {
  const Sources sources = host_sources(batch);
  for (const Piece& piece : batch.pieces) draw_piece_(plan, batch, sources, piece, canvases_[thread]);
}

size_t CpuProjector::end_round(const Plan& plan, ValueMap& map) {
  if (plan.job().stack.sheets == 0) return std::numeric_limits<size_t>::max();
  const std::span used = std::span(canvases_).first(threads_);
  const size_t round = particles_a_round(map.planes().pixels);
  size_t sorted = 0;
  for (const CpuCanvas& canvas : used) sorted += canvas.sorted.room_used();
  if (sorted < round / 2) return round - sorted;
  sheets_.draw_round(plan, used, map);
  return round;
}

void CpuProjector::end(const Plan& plan, ValueMap& map) {
  if (plan.job().stack.sheets > 0) {
    sheets_.draw_round(plan, std::span(canvases_).first(threads_), map);
    sheets_.finish(plan, map);
  } else {
    std::vector<CpuCanvas*> used(threads_);
    for (int thread = 0; thread < threads_; ++thread) used[thread] = &canvases_[thread];
    develop(plan, used, map.planes());
  }
  are_blank_ = true;
}

SizeCounts CpuProjector::count(const Plan& plan, std::span<const Batch> batches, std::span<const Pieces> pieces) {
  std::vector<Task> tasks;
  for (size_t batch = 0; batch < batches.size(); ++batch) {
    for (const Piece& piece : pieces[batch]) tasks.push_back({batch, &piece});
  }
  std::vector<Tallying> tallies(tasks.size() > 1 ? thread_count() : 1);
  parallel_ranges(tasks.size(), tasks.size() / (8 * tallies.size()) + 1, [&](size_t begin, size_t end, int thread) {
    Sources sources;
    for (size_t i = begin; i < end; ++i) {
      const auto [batch, piece] = tasks[i];
      if (i == begin || batch != tasks[i - 1].batch) sources = host_sources(batches[batch]);
      count_piece_(plan, batches[batch], sources, *piece, tallies[thread]);
    }
  });
  SizeCounts all{};
  for (const Tallying& tally : tallies) std::ranges::transform(all, tally.counts, all.begin(), std::plus());
  return all;
}

void CpuProjector::draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) {
  const Job& job = plan.job();
  std::vector<Sources> sources;
  sources.reserve(batches.size());
  for (const Batch& batch : batches) sources.push_back(host_sources(batch));
  const size_t particles = particles_in(batches);
  const int threads = count_threads(job, static_cast<double>(particles));
  const std::vector<Task> tasks = tasks_of(job, batches, threads);

  // A single thread keeps its maxima in the map itself, which leaves nothing to develop. That relies on each
  // piece's reach, for which a plugin's library is not trusted, and which a tiling cuts short for far-flung particles.
  std::optional<Blanking> blanking;
  if (threads == 1 && job.rule == Merge::max && job.stack.sheets == 0 && pitch_of(job) == job.camera.width &&
      !plan.plugins().has_stages())
    blanking.emplace(map.planes().data, Size{job.camera.width, job.camera.height});
  prepare_canvases(job, blanking ? map.planes().data : nullptr);

  const size_t turn = std::min(particles_a_turn, particles / (8 * static_cast<size_t>(threads)));
  const std::vector<size_t> turns = turns_of(job, tasks, particles, turn, threads);
  DrawingProgress progress(particles);
  const auto take_turn = [&](size_t index, int thread) {
    size_t drawn = 0;
    for (size_t task = turns[index]; task < turns[index + 1]; ++task) {
      const auto [batch, piece] = tasks[task];
      const bool goes_on =
          task + 1 < (threads == 1 ? tasks.size() : turns[index + 1]) && tasks[task + 1].batch == batch;
      canvases_[thread].next_begin = goes_on ? tasks[task + 1].piece->begin : 0;
      if (blanking) blanking->cover(piece->reach);
      draw_piece_(plan, batches[batch], sources[batch], *piece, canvases_[thread]);
      drawn += piece->count;
      if (plan.calls_libraries()) progress.advance(std::exchange(drawn, 0));  // They may make a turn very long.
    }
    progress.advance(drawn);
  };
  for (size_t first = 0, count = 0; first + 1 < turns.size(); first += count) {
    const size_t turns_a_round = end_round(plan, map) / std::max(turn, particles / (turns.size() - 1) + 1);
    count = std::min(std::max<size_t>(turns_a_round, threads), turns.size() - 1 - first);
    parallel_for(count, [&](size_t index, int thread) { take_turn(first + index, thread); }, threads);
  }
  if (blanking) blanking->cover_the_rest();
  end(plan, map);
}

}  // namespace hubble
