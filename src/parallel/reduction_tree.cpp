#include "parallel/reduction_tree.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "core/stopwatch.hpp"
#include "parallel/chunk.hpp"
#include "parallel/failure.hpp"
#include "parallel/transport.hpp"
#include "parallel/travel.hpp"
#include "parallel/tree_shape.hpp"

namespace hubble {
namespace {

constexpr size_t largest_chunk = size_t{1} << 28;
constexpr size_t longest_error = 4000, largest_verdict = longest_error + 64;

// A rank passes one chunk of each tree in a turn. Its parent in one tree may be its child in the other, and the two
// would wait for each other at every chunk. So each level runs this many turns behind the one below it. It must be
// less than the number of messages that a mailbox holds.
constexpr size_t turns_a_level = 2;

size_t pixels_per_chunk(int planes, size_t pixels, size_t chunk_bytes) {
  const size_t wanted = std::min(chunk_bytes, largest_chunk) / sizeof(float) / planes;
  return std::max(block_pixels, std::min(pixels, wanted) / block_pixels * block_pixels);
}

// A rank's place in one of the trees.
class Branch {
 public:
  Branch(const World& world, int tree) {
    const Links links = links_of(world.rank(), world.size(), tree);
    if (links.parent) parent_ = world.transport().outbox(*links.parent, tree);
    for (const int child : links.children) children_.push_back(world.transport().inbox(child, tree));
    delay_ = turns_a_level * links.level;
  }

  size_t delay() const { return delay_; }

  void open(size_t largest_message, size_t chunks) {
    for (const auto& child : children_) child->open(largest_message, chunks + 1);
    if (parent_) parent_->open(largest_message);
  }

  // Children are merged in a fixed order, so a sum has the same bits in every run.
  void pass_chunk(Merge rule, Planes chunk, bool fast) {
    const bool drawn = chunk.data != nullptr;
    for (const auto& child : children_) {
      const std::span<const std::byte> packed = child->next();
      if (drawn) merge_chunk(rule, chunk, packed);
      child->release();
    }
    if (parent_) parent_->send(pack_chunk(rule, chunk, fast, parent_->next()));
  }

  // After the chunks comes a verdict: the first error at or below this rank, or nothing.
  void pass_verdict(std::optional<Failure>& failure) {
    for (const auto& child : children_) {
      const std::span<const std::byte> verdict = child->next();
      if (!failure && !verdict.empty()) failure = from_bytes<Failure>(verdict);
      child->release();
    }
    if (!parent_) return;
    verdict_ = failure ? to_bytes(Failure{failure->fault, failure->message.substr(0, longest_error)}) : Bytes{};
    parent_->next();
    parent_->send(verdict_);
  }

  void close() {
    if (parent_) parent_->close();
  }

 private:
  std::unique_ptr<Outbox> parent_;
  std::vector<std::unique_ptr<Inbox>> children_;
  size_t delay_ = 0;
  Bytes verdict_;
};

}  // namespace

struct ReductionTree::State {
  explicit State(World ranks) : world(std::move(ranks)), branches{Branch(world, 0), Branch(world, 1)} {}

  World world;
  std::array<Branch, tree_count> branches;
};

ReductionTree::ReductionTree(World world) : state_(std::make_unique<State>(std::move(world))) {}

ReductionTree::~ReductionTree() = default;

void ReductionTree::reduce(Merge rule, Planes planes, const TreeOptions& options, const std::exception_ptr& failure) {
  HUBBLE_CHECK(planes.count > 0 && (failure || planes.data != nullptr || planes.pixels == 0), "{} planes of {} pixels",
               planes.count, planes.pixels);
  // Planes travel one after another where the rule allows it, since a single plane needs no packing.
  const int together = merges_planes_apart(rule) ? 1 : planes.count;
  const size_t step = pixels_per_chunk(together, planes.pixels, options.chunk_bytes);
  const size_t chunks_a_plane = (planes.pixels + step - 1) / step;
  const size_t chunks = planes.count / together * chunks_a_plane;
  const auto chunk_at = [&](size_t index) {
    const int first = static_cast<int>(index / chunks_a_plane) * together;
    return failure ? Planes{} : planes.slice(first, together).part(index % chunks_a_plane * step, step);
  };
  const auto chunks_in = [&](size_t tree) { return (chunks + tree_count - 1 - tree) / tree_count; };

  auto& branches = state_->branches;
  const size_t largest_message = std::max(largest_packed_bytes(together, step), largest_verdict);
  for (size_t tree = 0; tree < tree_count; ++tree) branches[tree].open(largest_message, chunks_in(tree));

  std::optional<Failure> verdict = failure ? std::optional(Failure::of(failure)) : std::nullopt;
  std::optional<Stopwatch> since_first_chunk;
  const size_t last_turn = chunks_in(0) + std::max(branches[0].delay(), branches[1].delay());
  for (size_t turn = 0; turn <= last_turn; ++turn) {
    for (size_t tree = 0; tree < tree_count; ++tree) {
      Branch& branch = branches[tree];
      if (turn < branch.delay()) continue;
      const size_t number = turn - branch.delay();
      if (number < chunks_in(tree)) branch.pass_chunk(rule, chunk_at(number * tree_count + tree), options.fast);
      if (number == chunks_in(tree)) branch.pass_verdict(verdict);
      if (!since_first_chunk) since_first_chunk.emplace();
    }
  }
  for (Branch& branch : branches) branch.close();
  const World& world = state_->world;
  if (since_first_chunk && world.size() > 1) world.transport().travel_ms += since_first_chunk->milliseconds();
  if (verdict && world.is_master()) verdict->raise();
}

double travel_ms(const World& world) { return world.transport().travel_ms; }

}  // namespace hubble
