#include "atlas/supply_from_atlas.hpp"

#include <algorithm>
#include <array>

#include "atlas/cover.hpp"
#include "atlas/sweep.hpp"
#include "render/census.hpp"

namespace hubble::atlas {
namespace {

using Need = PageCache::Need;

// A moving view also keeps the blocks above its own and beside them, and those of the frames before.
constexpr double room_for_moving_frame = 0.35;
constexpr double patience_at_rest = 0.06;     // Seconds for which a frame waits for blocks, when it is asked for again,
constexpr double patience_when_poor = 0.015;  // and when it has less than half of them.
constexpr uint64_t largest_page_in_background = 2 << 20;  // Blocks can be drawn only once their page is whole.
constexpr double most_to_build_unasked = 4e9;             // Particles. More would keep the disk busy for hours.
constexpr double enough_to_probe = 0.75;  // The share of its points that a frame has, when few are left to read.

}  // namespace

// Draws a layer's blocks.
class SupplyFromAtlas::Turns {
 public:
  Turns(const LayerSource& source, const DrawTurn& draw)
      : source_(source), world_(source.stock().world()), draw_(draw) {}

  using Next = std::function<std::optional<Item>()>;  // It gives the same blocks on every rank.

  // Collective. These blocks are this rank's part of a turn.
  void draw(std::span<const Held> held, double share) {
    give(held, {.share = share, .census = census_ ? &*census_ : nullptr});
  }

  // Collective. The blocks stand for so many particles. `in_picture` is the sum of LayerSource::in_picture() over the
  // layer, and `is_whole` says whether these blocks are all of the layer's.
  void read_and_draw(const Next& next, double particles, Need need, double in_picture, bool is_whole) {
    DrawingProgress progress(static_cast<uint64_t>(particles / world_.size()));
    std::optional<Item> item;
    world_.together([&] { item = next(); });
    for (bool is_first = true; is_first || item; is_first = false) {
      const Reads turn = read_turn(item, next, need, &progress);
      const bool is_all = is_first && !item && is_whole;
      if (is_first && item && counts_first_) count_cells(need);
      draw(turn.held, !is_all && in_picture > 0 ? turn.in_picture / in_picture : 1);
    }
  }

  // If there are several turns, the particles in view are counted before any is drawn.
  void count_first() { counts_first_ = true; }

 private:
  struct Reads {
    std::vector<Held> held;  // This rank's.
    double in_picture = 0;   // Of all ranks.
  };

  // Collective. Takes as many blocks as fit, from `item` on, and leaves the next one there.
  Reads read_turn(std::optional<Item>& item, const Next& next, Need need, DrawingProgress* progress) const {
    Stock& stock = source_.stock();
    Reads turn;
    world_.together([&] {
      std::vector<uint64_t> bytes(world_.size());
      std::vector<Item> items;
      for (; item; item = next()) {
        const int owner = stock.owner(item->node);
        if (bytes[owner] > 0 && bytes[owner] + item->bytes() > stock.room() / 3) break;
        bytes[owner] += item->bytes();
        turn.in_picture += source_.in_picture(item->node, item->node.count);
        if (owner == world_.rank()) items.push_back(*item);
      }
      turn.held = stock.fetch(items, need, progress);
    });
    return turn;
  }

  // Collective.
  void give(std::span<const Held> held, LayerTurn turn) {
    const std::vector<PageInUse> pages = by_page(held);
    world_.together([&] { turn.batches = source_.batches_of(pages); });
    draw_(turn);
  }

  // Collective. It reads only the cells that can still change the kernels.
  void count_cells(Need need) {
    ViewCensus& census = census_.emplace();
    std::optional<Sweep> sweep;
    const Next next = [&] { return sweep->next([&](const Node& node) { return source_.matters(node, census); }); };
    std::optional<Item> item;
    world_.together([&] {
      sweep.emplace(source_, Portion{});
      item = next();
    });
    while (item) {
      const Reads turn = read_turn(item, next, need, nullptr);
      give(turn.held, {.census = &census, .only_counts = true});
    }
  }

  const LayerSource& source_;
  const World& world_;
  const DrawTurn& draw_;
  std::optional<ViewCensus> census_;
  bool counts_first_ = false;
};

SupplyFromAtlas::SupplyFromAtlas(Stock& stock, bool may_build)
    : stock_(stock),
      may_build_(may_build),
      readers_(stock.atlas(), stock.cache(), false),
      builders_(stock.atlas(), stock.cache(), true) {}

void SupplyFromAtlas::begin_frame(const Interaction& interaction) {
  stock_.begin_frame();
  budgets_ = {};
  if (std::exchange(marks_gauged_, stock_.stamp_of_marks()) != stock_.stamp_of_marks()) gauge_.forget();
  if (interaction.detail.count == 0 || interaction.detail.waits) return;
  is_repeated_ = std::exchange(last_, interaction) == interaction;
  readers_.withdraw();
  builders_.withdraw();
}

Supplied SupplyFromAtlas::supply(const LayerRequest& request, const DrawTurn& draw) {
  const Interaction& interaction = request.interaction;
  const Detail& detail = interaction.detail;
  const bool is_exact = detail.count == 0 || interaction.portion != Portion{};
  const LayerSource source(stock_, request, may_build_ && !is_exact);
  Turns turns(source, draw);
  if (is_exact) {
    if (info_of(request.layer.mode).is_smooth && interaction.portion == Portion{}) turns.count_first();
    draw_exactly(source, interaction.portion, turns);
    return {};
  }
  const double budget = budget_for(request, source);
  const bool is_finer = request.probe && request.probe->is_finer;
  // A moving view cannot wait for blocks to be built, so its finer probe has the frame's own.
  const bool takes_frame = is_finer && !detail.waits && source.builds();
  levels::Choice choice;
  stock_.world().together([&] {
    choice = source.choose(takes_frame ? levels::points_a_merger * budget : budget);
    if (is_finer && !takes_frame) choice = source.finder().refined(choice);
  });
  Supplied supplied =
      detail.waits || request.probe ? draw_waiting(source, choice, turns) : draw_at_hand(source, choice, turns);
  supplied.budget = budget;
  if (!may_build_ || request.layer.stack.sheets > 0 || request.layer.is_diagram()) supplied.gauge = nullptr;
  return supplied;
}

double SupplyFromAtlas::budget_for(const LayerRequest& request, const LayerSource& source) {
  if (request.probe) return request.probe->budget;
  const Interaction& interaction = request.interaction;
  const auto layers = static_cast<double>(interaction.layers.size());
  const double budget = budgets_.of(request, source.particles());
  const double fitting = room_for_moving_frame * static_cast<double>(stock_.room()) * stock_.world().size() / layers /
                         static_cast<double>(source.bytes_a_point());
  return interaction.detail.waits ? budget : std::min(budget, fitting);
}

void SupplyFromAtlas::draw_exactly(const LayerSource& source, Portion portion, Turns& turns) const {
  std::optional<Sweep> sweep;
  stock_.world().together([&] { sweep.emplace(source, portion); });
  const double bytes = sweep->in_view() * static_cast<double>(source.bytes_a_point()) / stock_.world().size();
  const bool all_fit = bytes < static_cast<double>(stock_.room()) / 2;
  const double part = portion.to - portion.from;
  turns.read_and_draw([&] { return sweep->next(); }, sweep->in_view() * part, all_fit ? Need::now : Need::passing,
                      sweep->in_picture() * (portion.by_cells ? 1 : part), !portion.by_cells || part == 1);
}

Supplied SupplyFromAtlas::draw_waiting(const LayerSource& source, const levels::Choice& choice, Turns& turns) {
  const std::vector<const Node*> chosen = nodes_of(choice);
  double particles = 0, in_picture = 0;
  for (const Node* node : chosen) {
    particles += static_cast<double>(node->particles);
    in_picture += source.in_picture(*node, node->count);
  }
  size_t done = 0;
  const auto next = [&] { return done < chosen.size() ? std::optional(source.best(*chosen[done++])) : std::nullopt; };
  turns.read_and_draw(next, particles, Need::now, in_picture, true);
  return {{.is_merged = !choice.is_exact()}, {choice.count, choice.particles}, 0, &gauge_};
}

// Of this rank's own blocks. The roots are read if need be.
std::vector<Held> SupplyFromAtlas::look_up(const LayerSource& source, const Cover& cover,
                                           std::vector<uint64_t>& at_hand) const {
  std::vector<Held> held(cover.nodes().size());
  at_hand.assign(held.size(), 0);
  for (size_t i = 0; i < held.size(); ++i) {
    const Node& node = *cover.nodes()[i];
    if (!stock_.owns(node)) continue;
    const Item item = source.item(node);
    if (const std::optional<Item> built = source.built(node))
      held[i] = stock_.cache().find(*built->contents, node.number);
    if (!held[i]) held[i] = stock_.cache().find(*item.contents, node.number);
    if (!held[i] && node.depth == 0) held[i] = stock_.fetch({&item, 1}, Need::now)[0];
    at_hand[i] = held[i] ? 1 : 0;
  }
  return held;
}

void SupplyFromAtlas::order(const LayerSource& source, const Cover& cover, std::span<const uint64_t> at_hand) {
  const auto add = [&](Fetcher& fetcher, std::vector<Item> items) {
    std::erase_if(items, [&](const Item& item) {
      return !stock_.owns(item.node) || fetcher.is_making(*item.contents, item.node.number) ||
             stock_.cache().find(*item.contents, item.node.number);
    });
    fetcher.add(orders_for(items, std::min(stock_.largest_page(), largest_page_in_background)));
  };
  std::vector<Item> to_read, to_build;
  for (const Node* node : cover.wanted(at_hand)) to_read.push_back(source.item(*node));
  add(readers_, std::move(to_read));

  double particles = 0;
  for (const Node* node : cover.chosen()) {
    if (const std::optional<Item> built = source.built(*node)) to_build.push_back(*built);
    particles += static_cast<double>(node->particles);
  }
  if (particles / stock_.world().size() <= most_to_build_unasked) add(builders_, std::move(to_build));
}

Supplied SupplyFromAtlas::draw_at_hand(const LayerSource& source, const levels::Choice& choice, Turns& turns) {
  const World& world = stock_.world();
  std::optional<Cover> cover;
  std::vector<Held> held;
  std::vector<uint64_t> at_hand;
  bool lacks_room = false;
  world.together([&] {
    builders_.take_news();
    lacks_room = readers_.take_news() && is_repeated_;
    cover.emplace(stock_, nodes_of(choice));
    held = look_up(source, *cover, at_hand);
    order(source, *cover, at_hand);
    const auto own = std::ranges::count_if(cover->nodes(), [&](const Node* node) { return stock_.owns(*node); });
    const auto missing = own - std::ranges::count(at_hand, 1);
    if (missing == 0 || (!is_repeated_ && 2 * missing < own)) return;
    readers_.wait(is_repeated_ ? patience_at_rest : patience_when_poor);
    held = look_up(source, *cover, at_hand);
  });
  world.all_reduce(at_hand, Reduction::max);

  Supplied supplied{.tally = {0, choice.particles}};
  std::vector<Held> drawn;
  bool awaits_building = false;
  for (const size_t i : cover->drawn(at_hand)) {
    const Node& node = *cover->nodes()[i];
    supplied.likeness.is_merged |= !node.is_real();
    supplied.tally.points += node.count;
    if (!held[i]) continue;
    awaits_building |= source.built(node) && held[i].page->contents().form() != Form::built;
    drawn.push_back(held[i]);
  }
  held.clear();
  turns.draw(drawn, 1);

  std::array<uint64_t, 2> flags{lacks_room ? 1U : 0U, awaits_building ? 1U : 0U};
  world.all_reduce(flags, Reduction::max);
  const bool is_complete = cover->is_complete(at_hand);
  supplied.likeness.is_final = flags[0] != 0 || is_complete;
  if (flags[1] == 0) supplied.gauge = &gauge_;
  double wanted = 0;
  for (const Node* node : cover->chosen()) wanted += node->count;
  supplied.can_probe = is_complete || (!source.builds() && supplied.tally.points > enough_to_probe * wanted);
  supplied.tally.points *= choice.count / std::max(wanted, 1.0);  // For their copies in a tiling.
  return supplied;
}

}  // namespace hubble::atlas
