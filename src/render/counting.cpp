#include "render/counting.hpp"

#include <algorithm>
#include <vector>

#include "parallel/world.hpp"

namespace hubble {
namespace {

constexpr double sample_growth = 6;

// Tells which pieces may have any number of particles in a class that is in doubt.
class Doubts {
 public:
  Doubts() = default;
  explicit Doubts(const ViewCensus::Classes& classes) {
    for (size_t size = 0; size < classes.size(); ++size) below_[size + 1] = below_[size] + (classes[size] ? 1 : 0);
  }

  bool concern(const Piece& piece) const { return below_[piece.classes.certain] < below_[piece.classes.possible]; }

 private:
  std::array<int, SizeClasses::count + 1> below_{};  // How many classes in doubt come before each.
};

// What the cells tell of the pieces that the doubts do not concern.
ViewCensus bounds_of_others(std::span<const Batch> batches, const Doubts& doubts) {
  SizeCounts least{}, most{};
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) {
      if (doubts.concern(piece)) continue;
      if (piece.classes.certain > 0) least[piece.classes.certain - 1] += piece.cell.count;
      most[piece.classes.possible - 1] += piece.cell.count;
    }
  }
  return {least, most};
}

double particles_concerned(std::span<const Batch> batches, const Doubts& doubts) {
  uint64_t particles = 0;
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) particles += doubts.concern(piece) ? piece.cell.count : 0;
  }
  return static_cast<double>(particles);
}

// Cells are shuffled, so their first particles are a random sample. Each passes on what it rounds off to the next.
std::vector<Pieces> sample_of(std::span<const Batch> batches, const Doubts& doubts, double fraction) {
  std::vector<Pieces> samples(batches.size());
  double due = 0.5;
  for (size_t i = 0; i < batches.size(); ++i) {
    for (const Piece& piece : batches[i].pieces) {
      if (!doubts.concern(piece)) continue;
      due += fraction * piece.cell.count;
      const auto count = static_cast<uint32_t>(due);
      due -= count;
      if (count == 0) continue;
      Piece& sample = samples[i].emplace_back(piece);
      sample.begin = piece.cell.begin;
      sample.count = count;
    }
  }
  return samples;
}

}  // namespace

CensusTaker::CensusTaker(const Plan& plan, std::span<const Batch> batches, Projector& projector)
    : plan_(plan), batches_(batches), projector_(projector) {}

ViewCensus CensusTaker::take(const World& world, const ViewCensus& others, double share, std::exception_ptr& failure) {
  ViewCensus own = bounds_of_others(batches_, {});
  for (auto particles = static_cast<double>(projector_.particles_a_count());; particles *= sample_growth) {
    ViewCensus of_ranks = own;
    of_ranks.sum_over(world);
    ViewCensus all = others;
    all += of_ranks;
    const ViewCensus::Classes doubts = all.doubts(plan_.job().of_quantity, share);
    if (doubts.none()) return of_ranks;
    enum Standing : uint64_t { finished, has_more, failed };
    const Standing standing = failure ? failed : has_counted_all_ ? finished : has_more;
    if (world.reduced<uint64_t>(standing, Reduction::max) != has_more) return of_ranks;
    // Every rank makes the attempt, since a notice to stop names it by its number.
    failure = world.attempt([&] {
      if (standing == has_more) own.narrow(count_sample(doubts, particles));
    });
  }
}

ViewCensus CensusTaker::count_sample(const ViewCensus::Classes& classes, double particles) {
  const Doubts doubts(classes);
  const double concerned = particles_concerned(batches_, doubts);
  has_counted_all_ = concerned <= 2 * particles;
  const double fraction = has_counted_all_ ? 1 : particles / concerned;
  ViewCensus census = bounds_of_others(batches_, doubts);
  if (concerned == 0) return census;
  census += ViewCensus::of_sample(projector_.count(plan_, batches_, sample_of(batches_, doubts, fraction)), fraction);
  return census;
}

}  // namespace hubble
