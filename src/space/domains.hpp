// Shares space out among the ranks. A rank's domain is a box that holds an equal part of all the particles.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "space/cloud.hpp"
#include "space/parcels.hpp"

namespace hubble::space {

class Domains {
 public:
  // Collective. Sends each particle to the rank of its domain. Those at one position always go to the same rank.
  Domains(World world, std::span<const Cloud> clouds, const Space& space);

  size_t count() const { return count_; }  // Of the particles in this rank's domain.
  // Those particles, with room for a PointTree's padding.
  Buffer<Point> take_points() { return std::move(points_); }

  // Collective. Sends back a value for each of those points. The result has the one for the particle with index i in
  // the clouds at place_of(i).
  template <class T>
  Buffer<T> bring_home(Buffer<T> values) const {
    Buffer<T> home;
    world_.together([&] { home = Buffer<T>(places_.size()); });
    const T* leaving = values.data();
    for (size_t number = 0; number < rounds_.size(); ++number) {
      const auto& [sent, received] = rounds_[number];
      world_.exchange_bytes(leaving, received, home.data() + start_of(number), sent, sizeof(T));
      leaving += total(received);
    }
    return home;
  }
  size_t place_of(size_t index) const { return places_[index]; }

 private:
  // The particles travel in rounds, so that only a few of them are held twice. These are the counts for each rank.
  struct Round {
    std::vector<uint64_t> sent, received;
  };

  size_t start_of(size_t round) const { return places_.size() * round / rounds_.size(); }  // Its first index.
  void plan_round(size_t number);

  World world_;
  Buffer<Point> points_;
  size_t count_ = 0;
  std::array<Round, 8> rounds_;
  Buffer<uint32_t> places_;  // Among the particles that were sent.
};

}  // namespace hubble::space
