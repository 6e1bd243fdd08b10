#include "render/cpu/cpu_projector.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/threads.hpp"
#include "render/drawing_progress.hpp"

namespace hubble {
namespace {

// A thread takes pieces until it has this many particles: neighbouring pieces share pixels, and so its cache.
constexpr size_t particles_a_turn = 50'000;

Sources host_sources(const Batch& batch) {
  return sources_of(batch, [](const ColumnPtr& column) { return column->values().data(); });
}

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

}  // namespace

CpuProjector::CpuProjector(bool with_simd, int ranks_on_node)
    : draw_piece_(with_simd ? draw_piece_simd : draw_piece_scalar), ranks_on_node_(ranks_on_node) {}

int CpuProjector::begin(const Plan& plan, double particles) {
  const Job& job = plan.job();
  if (!std::exchange(are_blank_, false)) canvases_.clear();  // The last frame failed or was cancelled half way.

  // Each thread adds a canvas to merge, and to keep in memory.
  const size_t bytes = canvas_cells(job) * bytes_a_cell(job);
  const double worthwhile = 1 + particles * effort(job) / (job.camera.width * job.camera.height);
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
  canvases_.resize(std::max<size_t>(canvases_.size(), threads_));
  parallel_for(threads_, [&](size_t thread, int) {
    canvases_[thread].prepare(job);
    canvases_[thread].sorted.clear(job);
  });
  for (CpuCanvas& idle : std::span(canvases_).subspan(threads_)) idle.sorted = {};
  sheets_ = {draw_piece_, job.stack.sheets};
  return threads_;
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

void CpuProjector::draw(const Plan& plan, std::span<const Batch> batches, ValueMap& map) {
  std::vector<Sources> sources;
  std::vector<Task> tasks;
  size_t particles = 0;
  for (const Batch& batch : batches) {
    for (const Piece* piece : drawing_order(plan.job().rule, batch.pieces)) {
      tasks.push_back({sources.size(), piece});
      particles += piece->count;
    }
    sources.push_back(host_sources(batch));
  }

  const int threads = begin(plan, static_cast<double>(particles));
  const size_t turn = std::min(particles_a_turn, particles / (8 * static_cast<size_t>(threads)));
  std::vector<size_t> turns{0};
  for (size_t task = 0, taken = 0; task < tasks.size(); ++task) {
    taken += weight_in_turn(plan.job(), *tasks[task].piece);
    if (taken < turn && task + 1 < tasks.size()) continue;
    turns.push_back(task + 1);
    taken = 0;
  }
  DrawingProgress progress(particles);
  const auto take_turn = [&](size_t index, int thread) {
    size_t drawn = 0;
    for (size_t task = turns[index]; task < turns[index + 1]; ++task) {
      const auto [batch, piece] = tasks[task];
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
  end(plan, map);
}

}  // namespace hubble
