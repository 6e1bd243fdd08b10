#include "render/cuda/manifest.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/threads.hpp"

namespace hubble::cuda {

static_assert(sizeof(Sources) % alignof(Piece) == 0, "the pieces follow the sources");

Manifest::Manifest() {
  constexpr size_t bytes = most_sources * sizeof(Sources) + most_pieces * sizeof(Piece);
  if (!staged_.reserve(bytes) || !arrived_.reserve(bytes)) check(cudaErrorMemoryAllocation, "starting");
}

size_t Manifest::add(const Sources& sources, std::span<const Piece* const> pieces) {
  pieces = pieces.first(std::min(pieces.size(), most_pieces - pieces_.size()));
  for (const Piece* piece : pieces) pieces_.push_back({piece, static_cast<uint32_t>(sources_.size())});
  sources_.push_back(sources);
  return pieces.size();
}

Work Manifest::send(cudaStream_t stream) {
  const size_t before_pieces = sources_.size() * sizeof(Sources);
  const auto pieces_in = [&](const Memory& memory) {
    return reinterpret_cast<Piece*>(memory.as<char>() + before_pieces);
  };
  check(cudaEventSynchronize(has_left_.get()), "drawing");
  std::ranges::copy(sources_, staged_.as<Sources>());
  parallel_ranges(pieces_.size(), 512, [&, staged = pieces_in(staged_)](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i) {
      staged[i] = *pieces_[i].piece;
      HUBBLE_CHECK(staged[i].count <= Cell::most_particles, "a piece has {} particles", staged[i].count);
      staged[i].sources = pieces_[i].sources;
    }
  });
  check(cudaMemcpyAsync(arrived_.as<char>(), staged_.as<char>(), before_pieces + pieces_.size() * sizeof(Piece),
                        cudaMemcpyHostToDevice, stream),
        "drawing");
  check(cudaEventRecord(has_left_.get(), stream), "drawing");
  const Work work{arrived_.as<Sources>(), pieces_in(arrived_), static_cast<uint32_t>(pieces_.size()),
                  pieces_in(staged_)};
  clear();
  return work;
}

void Manifest::clear() {
  sources_.clear();
  pieces_.clear();
}

}  // namespace hubble::cuda
