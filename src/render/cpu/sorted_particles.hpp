// One thread's projected particles, sorted by the sheets of a stack that they reach. A sheet then reads only its own
// particles, and is drawn on a flat canvas that stays in the cache.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "render/job.hpp"

namespace hubble {

// Particles that begin in one sheet and reach over about as many share a *shelf*. It is filled in *runs*, each of which
// has its columns one after another.
class SortedParticles {
 public:
  enum Column : uint8_t { x, y, z, h, mass, value, center, width, all_columns };
  static constexpr uint32_t run_length = 256;

  struct Run {
    const float* data;
    uint32_t count;
  };

  // A number of sheets is rounded up to a float with two bits of mantissa, whose bits number its class.
  static constexpr int dropped_bits = 21;
  static constexpr int32_t class_bias = (1 << dropped_bits) - 1 - std::bit_cast<int32_t>(1.F);

  static size_t bytes_a_particle(const Job& job);

  void clear(const Job& job);  // It keeps its memory, unless the job has no stack.

  int classes() const { return classes_; }
  int columns() const { return columns_; }
  int place_of(int column) const { return places_[column]; }  // In a run. It is negative for one that is not kept.

  // Where the next particle of a shelf goes, with its columns `run_length` apart. The shelf's number is its first sheet
  // times classes(), plus its class.
  float* add(int32_t shelf) {
    Shelf& last = shelves_[shelf];
    if (last.count % line == 0) [[unlikely]] {
      if (last.count == run_length) start_run(shelf);
      // The processor's own prefetcher cannot follow so many places at once.
      for (int place = 0; place < columns_; ++place)
        __builtin_prefetch(last.run + place * run_length + last.count + line, 1);
    }
    return last.run + last.count++;
  }

  size_t room_used() const { return runs_.size() * run_length; }  // In particles.
  void list_runs(std::span<std::vector<Run>> by_sheet) const;     // Adds each to all the sheets that it may reach.
  void point_at(const Run& run, Sources& sources) const;
  void prefetch(const Run& run) const;

 private:
  struct Shelf {
    float* run = nullptr;  // Its last one.
    uint32_t count = run_length;
  };
  struct ShelvedRun {
    const float* data;
    int32_t shelf;
  };

  static constexpr uint32_t line = 16;  // The floats in a line of the cache.

  void start_run(int32_t shelf);

  bool wraps_ = false;
  int classes_ = 0;
  int columns_ = 0;
  std::array<int, all_columns> places_{};
  std::vector<Shelf> shelves_;
  std::vector<ShelvedRun> runs_;
  std::vector<Buffer<float>> slabs_;
};

}  // namespace hubble
