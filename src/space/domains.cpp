#include "space/domains.hpp"

#include <numeric>

#include "core/touch.hpp"

namespace hubble::space {
namespace {

constexpr uint64_t samples_a_rank = 2048;  // Domains then differ in size by a few per cent.

using Sample = std::vector<Sieve<double>::Coordinates>;

// Collective. Every rank gets the same points.
Sample sample_of(const World& world, std::span<const Cloud> clouds, const Space& space) {
  const uint64_t step = 1 + world.reduced<uint64_t>(count_of(clouds), Reduction::sum) / (samples_a_rank * world.size());
  Sample mine, all;
  for (const Cloud& cloud : clouds) {
    for (size_t slot = 0; slot < cloud.size; slot += step) {
      Point point{};
      read_folded(cloud, space, slot, 0, {&point, 1});
      mine.push_back({point.at[0], point.at[1], point.at[2], 0});
    }
  }
  for (const Sample& some : world.all_gather(mine)) all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace

Domains::Domains(World world, std::span<const Cloud> clouds, const Space& space) : world_(std::move(world)) {
  Sample sample = sample_of(world_, clouds, space);
  world_.together([&] {
    check_count(count_of(clouds));
    places_ = Buffer<uint32_t>(count_of(clouds));
    const auto sieve = Sieve<double>::of_sample(std::move(sample), world_.size());
    for (size_t k = 0; k < clouds.size(); ++k)
      sift(clouds[k], space, sieve, places_.span().subspan(count_of(clouds.first(k)), clouds[k].size));
    parallel_for(rounds_.size(), [&](size_t number, int) { plan_round(number); });
  });
  for (Round& round : rounds_) {
    round.received = world_.exchange_counts(round.sent);
    count_ += total(round.received);
  }

  Buffer<Point> outgoing;
  world_.together([&] {
    points_ = allocate_points(count_);
    touch_pages(points_);
    outgoing = Buffer<Point>(places_.size() / rounds_.size() + 1);
  });
  Point* arriving = points_.data();
  for (size_t number = 0; number < rounds_.size(); ++number) {
    const size_t start = start_of(number);
    world_.together([&] {
      for_each_run(clouds, space, start, start_of(number + 1), [&](size_t first, std::span<const Point> points) {
        for (size_t i = 0; i < points.size(); ++i) outgoing[places_[first + i] - start] = points[i];
      });
    });
    world_.exchange_bytes(outgoing.data(), rounds_[number].sent, arriving, rounds_[number].received, sizeof(Point));
    arriving += total(rounds_[number].received);
  }
}

// Turns the ranks of a round's particles into their places.
void Domains::plan_round(size_t number) {
  const std::span<uint32_t> ranks = places_.span().subspan(start_of(number), start_of(number + 1) - start_of(number));
  std::vector<uint64_t>& sent = rounds_[number].sent;
  sent.resize(world_.size());
  count_by_leaf(ranks, sent);
  std::vector<uint64_t> next_places(world_.size());
  std::exclusive_scan(sent.begin(), sent.end(), next_places.begin(), uint64_t{start_of(number)});
  turn_into_places(ranks, next_places);
}

}  // namespace hubble::space
