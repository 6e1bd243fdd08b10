#pragma once

#include <memory>
#include <optional>

#include "analysis/marks.hpp"
#include "dataset/halo_search.hpp"
#include "engine/input.hpp"
#include "render/renderer.hpp"

namespace hubble {

// The particles that the ranks hold. Changing any of this may mean reading or searching again.
struct Holding {
  Input input;
  std::optional<Input> next;  // The following output, if the time lies between two.
  LoadOptions load;
  SmoothingOptions smoothing;
  Vec3 period{0};
  Backend backend = Backend::automatic;
  std::optional<HaloSearch> halo_search;  // If the ranks are to find the haloes, once something needs them.

  bool operator==(const Holding&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(input, next, load, smoothing, period, backend, halo_search);
  }
};

// Whether the ranks read only what each request needs, in place of loading their shards. An atlas allows that, unless
// its particles are to be moved, searched or thinned out first.
bool is_paged(const Holding& holding, const Snapshot& snapshot);

// The state that the ranks must be in for a request.
struct Setup {
  Holding holding;
  double between = 0;   // How far the time is toward the next output, from 0 to 1.
  int threads = 0;      // 0 for those of each rank's context.
  uint64_t memory = 0;  // The bytes that a rank may hold of an atlas; 0 for its share of half of what is free.
  std::shared_ptr<const Marks> marks;  // Null for none. They can be large, so they travel apart from the rest.

  bool operator==(const Setup&) const = default;
};

}  // namespace hubble
