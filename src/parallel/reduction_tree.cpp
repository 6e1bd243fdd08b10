#include "parallel/reduction_tree.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "core/stopwatch.hpp"
#include "core/threads.hpp"
#include "parallel/chunk.hpp"
#include "parallel/failure.hpp"
#include "parallel/node_merge.hpp"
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
  // The tree joins the ranks `members`, which rise from the master. Any other rank has nothing to do in it.
  Branch(const World& world, std::span<const int> members, int tree) {
    const auto own = std::ranges::find(members, world.rank());
    if (own == members.end()) return;
    const Links links = links_of(static_cast<int>(own - members.begin()), static_cast<int>(members.size()), tree);
    if (links.parent) parent_ = world.transport().outbox(members[*links.parent], tree);
    for (const int child : links.children) children_.push_back(world.transport().inbox(members[child], tree));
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

// A map's chunks, which go up the two trees in turn.
class Chunks {
 public:
  // Planes travel one after another where the rule allows it, since a single plane needs no packing.
  Chunks(Merge rule, Planes planes, size_t chunk_bytes)
      : planes_(planes),
        together_(merges_planes_apart(rule) ? 1 : planes.count),
        step_(pixels_per_chunk(together_, planes.pixels, chunk_bytes)),
        in_a_plane_((planes.pixels + step_ - 1) / step_) {}

  size_t size() const { return planes_.count / together_ * in_a_plane_; }
  size_t count_in(size_t tree) const { return (size() + tree_count - 1 - tree) / tree_count; }
  size_t largest_message() const { return std::max(largest_packed_bytes(together_, step_), largest_verdict); }

  Planes operator[](size_t index) const {
    if (planes_.data == nullptr) return {};
    const int first = static_cast<int>(index / in_a_plane_) * together_;
    return planes_.slice(first, together_).part(index % in_a_plane_ * step_, step_);
  }

 private:
  Planes planes_;
  int together_;
  size_t step_;
  size_t in_a_plane_;
};

// A rank's places in both trees.
class TreePair {
 public:
  TreePair(const World& world, std::span<const int> members)
      : branches_{Branch(world, members, 0), Branch(world, members, 1)} {}

  // Returns the milliseconds from the first chunk on, which leave out the wait for ranks that were still drawing.
  double run(Merge rule, const Chunks& chunks, bool fast, std::optional<Failure>& verdict) {
    for (size_t tree = 0; tree < tree_count; ++tree)
      branches_[tree].open(chunks.largest_message(), chunks.count_in(tree));
    std::optional<Stopwatch> since_first_chunk;
    const size_t last_turn = chunks.count_in(0) + std::max(branches_[0].delay(), branches_[1].delay());
    for (size_t turn = 0; turn <= last_turn; ++turn) {
      for (size_t tree = 0; tree < tree_count; ++tree) {
        Branch& branch = branches_[tree];
        if (turn < branch.delay()) continue;
        const size_t number = turn - branch.delay();
        if (number < chunks.count_in(tree)) branch.pass_chunk(rule, chunks[number * tree_count + tree], fast);
        if (number == chunks.count_in(tree)) branch.pass_verdict(verdict);
        if (!since_first_chunk) since_first_chunk.emplace();
      }
    }
    for (Branch& branch : branches_) branch.close();
    return since_first_chunk ? since_first_chunk->milliseconds() : 0;
  }

 private:
  std::array<Branch, tree_count> branches_;
};

std::vector<int> every_rank(const World& world) {
  std::vector<int> ranks(world.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

}  // namespace

struct ReductionTree::State {
  explicit State(World ranks)
      : world(std::move(ranks)),
        first_ranks(world.transport().place().first_ranks),
        among_ranks(world, every_rank(world)),
        among_nodes(world, first_ranks),
        within_node(world.ranks_on_node()) {}

  // Whoever asks for `fast` on a single node gets the codes all the same.
  bool merges_by_node(const TreeOptions& options) const {
    return std::ssize(first_ranks) < world.size() && (first_ranks.size() > 1 || !options.fast);
  }

  // Every rank has drawn. Each takes an equal stretch of the chunks.
  void merge_within_node(Merge rule, const MapMemory& memory, const Chunks& chunks) const {
    const auto start_of = [&](size_t rank) { return chunks.size() * rank / world.ranks_on_node(); };
    const size_t first = start_of(world.rank_on_node()), end = start_of(world.rank_on_node() + 1);
    parallel_for(end - first, [&](size_t i, int) {
      within_node.merge_chunk(rule, memory, chunks[first + i], (first + i) % tree_count);
    });
  }

  // Waits for all ranks, and makes what they wrote before visible. Returns whether any has failed.
  bool meet(bool has_failed) const {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const bool any_has = world.any(has_failed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return any_has;
  }

  World world;
  std::vector<int> first_ranks;
  TreePair among_ranks, among_nodes;
  NodeMerge within_node;
  size_t fewest_refused = std::numeric_limits<size_t>::max();  // So many floats could not be shared.
};

ReductionTree::ReductionTree(World world) : state_(std::make_unique<State>(std::move(world))) {}

ReductionTree::~ReductionTree() = default;

void ReductionTree::offer_memory(MapMemory& memory, size_t floats, const TreeOptions& options) {
  State& state = *state_;
  if (state.merges_by_node(options) && floats < state.fewest_refused) {
    if (!memory.share(state.world, floats)) state.fewest_refused = floats;
  } else if (memory.is_shared()) {
    memory = {};
  }
}

void ReductionTree::reduce(Merge rule, Planes planes, const TreeOptions& options, const std::exception_ptr& failure,
                           const MapMemory* memory) {
  HUBBLE_CHECK(planes.count > 0 && (failure || planes.data != nullptr || planes.pixels == 0), "{} planes of {} pixels",
               planes.count, planes.pixels);
  State& state = *state_;
  const World& world = state.world;
  if (world.size() == 1) return failure ? Failure::of(failure).raise() : void();
  if (failure) planes.data = nullptr;
  const Chunks chunks(rule, planes, options.chunk_bytes);
  std::optional<Failure> verdict = failure ? std::optional(Failure::of(failure)) : std::nullopt;
  double& travel_ms = world.transport().travel_ms;

  // A failure travels to the master by messages.
  if (memory != nullptr && memory->is_shared() && !state.meet(verdict.has_value())) {
    const Stopwatch watch;
    state.merge_within_node(rule, *memory, chunks);
    state.meet(false);
    if (state.first_ranks.size() > 1) state.among_nodes.run(rule, chunks, options.fast, verdict);
    travel_ms += watch.milliseconds();
  } else {
    travel_ms += state.among_ranks.run(rule, chunks, options.fast, verdict);
  }
  if (verdict && world.is_master()) verdict->raise();
}

double travel_ms(const World& world) { return world.transport().travel_ms; }

}  // namespace hubble
