#include "space/fof/joining.hpp"

#include <tuple>

#include "core/threads.hpp"
#include "space/fof/leaf_friends.hpp"
#include "space/parcels.hpp"

namespace hubble::space {
namespace {

constexpr size_t joiners_a_run = 256;
constexpr size_t runs_a_round = 128;

// The nearest linked particle that is known so far.
struct Host {
  bool yields_to(double other2, Vec3 other) const {
    return std::tie(other2, other.x, other.y, other.z) < std::tie(distance2, position.x, position.y, position.z);
  }

  double distance2;
  Vec3 position{infinity};
  int64_t label = no_group;
};

// No point of a box has a lower position than its corner, so even among a million ties only a few boxes are entered.
struct HostSearch {
  void enter(Node node) {
    const PointTree& tree = domain.linked.tree();
    if (node.is_leaf()) return look_at(node.first);
    Node near = tree.left(node), far = tree.right(node);
    double near2 = narrowed.gap2(tree.box(near), spot), far2 = narrowed.gap2(tree.box(far), spot);
    if (far2 < near2) {
      std::swap(near, far);
      std::swap(near2, far2);
    }
    if (best.yields_to(near2, tree.box(near).low)) enter(near);
    if (best.yields_to(far2, tree.box(far).low)) enter(far);
  }

  void look_at(uint32_t index) {
    const Leaf& leaf = domain.linked.tree().leaf(index);
    for_each_bit(friends_in(leaf, spot.low, narrowed), [&](uint32_t i) {
      const double distance2 = narrowed.distance2(leaf.position(i), spot.low);
      if (!best.yields_to(distance2, leaf.position(i))) return;
      best = {distance2, leaf.position(i)};
      place = index * Leaf::width + i;
    });
    narrowed.limit2 = best.distance2;
  }

  const LinkedDomain& domain;
  Box spot;
  Reach narrowed = domain.reach;
  Host best{domain.reach.limit2};
  std::optional<uint32_t> place;
};

Host host_of(Vec3 position, const LinkedDomain& domain) {
  HostSearch search{domain, {position, position}};
  if (!domain.linked.tree().empty()) search.enter(domain.linked.tree().root());
  if (search.place) search.best.label = domain.numbering.label_of(domain.linked.root_of(*search.place));
  return search.best;
}

// Some consecutive slots of a cloud, which mostly lie in one cell.
struct JoinerRun {
  const Cloud* cloud;
  size_t first;
  std::span<int64_t> labels;

  std::span<Point> read(const Space& space, std::array<Point, joiners_a_run>& room) const {
    read_folded(*cloud, space, first, 0, std::span(room).first(labels.size()));
    return std::span(room).first(labels.size());
  }
};

void join_here(std::span<const JoinerRun> runs, const LinkedDomain& domain, Progress& progress) {
  parallel_ranges(runs.size(), 16, [&](size_t begin, size_t end, int) {
    std::array<Point, joiners_a_run> room;
    for (const JoinerRun& run : runs.subspan(begin, end - begin)) {
      int64_t* label = run.labels.data();
      for (const Point& point : run.read(domain.space, room)) *label++ = host_of(point.position(), domain).label;
      progress.advance(run.labels.size());
    }
  });
}

// The positions that go to each rank whose domain they are near, and for each, its number among the runs' slots.
struct Inquiries {
  Inquiries(std::span<const JoinerRun> runs, const LinkedDomain& domain)
      : positions(domain.domains.size()), askers(domain.domains.size()) {
    std::array<Point, joiners_a_run> room;
    for (size_t number = 0; number < runs.size(); ++number) {
      const std::span<const Point> points = runs[number].read(domain.space, room);
      Box bounds;
      for (const Point& point : points) bounds.include(point.position());
      for (size_t rank = 0; rank < domain.domains.size(); ++rank) {
        if (domain.domains[rank].empty() || !domain.reach.touches(bounds, domain.domains[rank])) continue;
        for (size_t i = 0; i < points.size(); ++i) {
          if (!domain.reach.touches(Box{points[i].position(), points[i].position()}, domain.domains[rank])) continue;
          positions[rank].push_back(points[i].position());
          askers[rank].push_back(number * joiners_a_run + i);
        }
      }
    }
  }

  std::vector<std::vector<Vec3>> positions;
  std::vector<std::vector<uint32_t>> askers;
};

// Collective.
void join_anywhere(const World& world, std::span<const JoinerRun> runs, const LinkedDomain& domain,
                   Progress& progress) {
  std::optional<Inquiries> inquiries;
  Parcels<Vec3> asked;
  world.together([&] { asked = wrap_up(inquiries.emplace(runs, domain).positions); });
  asked = deliver(world, asked);
  Parcels<Host> answers{{}, asked.counts};
  world.together([&] {
    answers.items = Buffer<Host>(asked.size());
    parallel_ranges(asked.size(), 1024, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end; ++i) answers.items[i] = host_of(asked.items[i], domain);
    });
  });
  answers = deliver(world, answers);
  world.together([&] {
    std::vector<Host> best(runs.size() * joiners_a_run, {infinity});
    const Host* answer = answers.items.data();
    for (const std::vector<uint32_t>& askers : inquiries->askers) {
      for (const uint32_t asker : askers) {
        if (best[asker].yields_to(answer->distance2, answer->position)) best[asker] = *answer;
        ++answer;
      }
    }
    for (size_t number = 0; number < runs.size(); ++number) {
      const std::span<int64_t> labels = runs[number].labels;
      for (size_t i = 0; i < labels.size(); ++i) labels[i] = best[number * joiners_a_run + i].label;
      progress.advance(labels.size());
    }
  });
}

}  // namespace

std::vector<Buffer<int64_t>> join(const World& world, std::span<const Cloud> clouds, const LinkedDomain& domain,
                                  Progress& progress) {
  std::vector<Buffer<int64_t>> labels;
  std::vector<JoinerRun> runs;
  world.together([&] {
    for (const Cloud& cloud : clouds) {
      const std::span<int64_t> all = labels.emplace_back(cloud.size).span();
      for (size_t first = 0; first < cloud.size; first += joiners_a_run)
        runs.push_back({&cloud, first, all.subspan(first, std::min(joiners_a_run, cloud.size - first))});
    }
    if (world.size() == 1) join_here(runs, domain, progress);
  });
  if (world.size() == 1) return labels;
  // Each round takes runs from all over the clouds, so that all ranks get a share of the questions.
  const uint64_t rounds = world.reduced<uint64_t>((runs.size() + runs_a_round - 1) / runs_a_round, Reduction::max);
  for (size_t round = 0; round < rounds; ++round) {
    std::vector<JoinerRun> some;
    for (size_t number = round; number < runs.size(); number += rounds) some.push_back(runs[number]);
    join_anywhere(world, some, domain, progress);
  }
  return labels;
}

}  // namespace hubble::space
