#include "dataset/gathered_sample.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/buffer.hpp"
#include "core/random.hpp"
#include "core/threads.hpp"
#include "dataset/stars.hpp"

namespace hubble {
namespace {

constexpr uint64_t largest_sample = uint64_t{1} << 31;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

// Each part that has particles gets one, and the rest are shared out in proportion.
uint64_t size_of_sample(const SnapshotInfo& info, const Part& part, uint64_t most) {
  if (info.count() <= most || part.count == 0) return part.count;
  const uint64_t filled = std::ranges::count_if(info.parts, [](const Part& other) { return other.count > 0; });
  if (most <= filled) return 1;
  const auto portion = static_cast<long double>(part.count - 1) / static_cast<long double>(info.count() - filled);
  return 1 + static_cast<uint64_t>(portion * static_cast<long double>(most - filled));
}

// The part is cut into equal stretches, and one particle of each is drawn. A fixed step would alias with a lattice.
class Draw {
 public:
  Draw(uint64_t particles, uint64_t size) : particles_(particles), size_(size) {}

  uint64_t index_of(uint64_t number) const {
    return start_of(number) + Random(3, number).bits() % (start_of(number + 1) - start_of(number));
  }

  // How many of the drawn particles come before this index.
  uint64_t before(uint64_t index) const {
    uint64_t low = 0, high = size_;
    while (low < high) {
      const uint64_t middle = std::midpoint(low, high);
      index_of(middle) < index ? low = middle + 1 : high = middle;
    }
    return low;
  }

 private:
  uint64_t start_of(uint64_t number) const { return particles_ / size_ * number + particles_ % size_ * number / size_; }

  uint64_t particles_, size_;
};

// The indices of the drawn particles that this rank holds, counted from its first.
std::vector<uint64_t> own_indices(const ArraySnapshot& arrays, size_t part, const Draw& draw) {
  const uint64_t first = arrays.own_first(part), begin = draw.before(first);
  std::vector<uint64_t> indices(draw.before(first + arrays.own_count(part)) - begin);
  parallel_ranges(indices.size(), 1 << 14, [&](size_t from, size_t to, int) {
    for (size_t i = from; i < to; ++i) indices[i] = draw.index_of(begin + i) - first;
  });
  return indices;
}

// Collective. The master gets one quantity of the drawn particles of all ranks, in order.
template <class T>
OwnValues gather(const World& world, const ArraySnapshot& arrays, size_t part, const std::string& name, uint64_t size) {
  Buffer<T> mine;
  const auto all = std::make_shared<Buffer<T>>();
  world.together([&] {
    const std::vector<uint64_t> indices = own_indices(arrays, part, {arrays.info().parts[part].count, size});
    mine = Buffer<T>(indices.size());
    arrays.pick(part, indices, {name, mine.data()});
    *all = Buffer<T>(world.is_master() ? size : 0);
  });
  std::vector<uint64_t> sent(world.size());
  sent[0] = mine.size();
  world.exchange_bytes(mine.data(), sent, all->data(), world.exchange_counts(sent), sizeof(T));
  return {Strided(all->data()), all};
}

OwnColumn column_of(const World& world, const std::shared_ptr<const ArraySnapshot>& arrays, size_t part,
                    const std::string& name, uint64_t size) {
  const auto gathered = [=] {
    if (name == "id") return gather<int64_t>(world, *arrays, part, name, size);
    OwnValues values = gather<double>(world, *arrays, part, name, size);
    if (is_a_mass(name))
      values.numbers.factor = static_cast<double>(arrays->info().parts[part].count) / static_cast<double>(size);
    return values;
  };
  if (size == 0) return {name};
  if (world.size() == 1) return {.name = name, .fetch = gathered};
  const bool is_dear = name != "mass" && name != "id" && world.any(!arrays->is_at_hand(part, name));
  return {name, is_dear ? OwnValues(&unknown, 0) : gathered()};
}

}  // namespace

std::shared_ptr<const ArraySnapshot> gathered_sample(const World& world,
                                                     const std::shared_ptr<const ArraySnapshot>& arrays,
                                                     uint64_t most) {
  if (world.size() == 1 && arrays->info().count() <= most) return arrays;
  const World ranks = world.size() == 1 ? World() : world;  // A lone rank gathers later, on any thread, without MPI.
  SnapshotInfo info = arrays->info();
  OwnArrays sample;
  for (size_t index = 0; index < info.parts.size(); ++index) {
    Part& part = info.parts[index];
    part.count = size_of_sample(arrays->info(), part, std::min(most, largest_sample));
    OwnSet& set = sample.sets.emplace_back(OwnSet{part.family, part.count});
    for (const Quantity& quantity : part.quantities)
      set.columns.push_back(column_of(ranks, arrays, index, quantity.name, part.count));
  }
  return world.is_master() ? std::make_shared<const ArraySnapshot>(std::move(info), std::move(sample)) : nullptr;
}

}  // namespace hubble
