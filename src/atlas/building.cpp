#include "atlas/building.hpp"

#include <algorithm>
#include <cmath>

#include "core/archive.hpp"
#include "core/cancel.hpp"
#include "core/text.hpp"
#include "levels/strewing.hpp"
#include "render/detail/merged_columns.hpp"
#include "render/detail/merger.hpp"

namespace hubble::atlas {
namespace {

using levels::Points;

// Besides the columns that are drawn, these let the points be merged further.
constexpr const char* own_h_name = "own h";
constexpr const char* scatter_name = "scatter";
constexpr const char* unevenness_name = "unevenness";

struct Built {
  Points points;
  levels::Block block;
};

Group group_of(std::span<const Built> blocks, bool with_residuals) {
  std::vector<Cell> cells;
  Points all{.width = blocks[0].points.width};
  for (const Built& built : blocks) {
    cells.push_back({static_cast<uint32_t>(all.size()), static_cast<uint32_t>(built.points.size())});
    all.append(built.points);
  }
  Group group(Family::dark, 0, {}, cells, {});
  const auto set = [&](const std::string& name, const std::function<double(size_t)>& value_of) {
    Buffer<double> values(all.size());
    for (size_t i = 0; i < all.size(); ++i) values[i] = value_of(i);
    group.set(name, field_of(scaled_floats(std::move(values)), group.cells()));
  };
  for (int axis = 0; axis < 3; ++axis) {
    const auto along = [&](size_t i) { return all.points[i].position[axis]; };
    set(position_names[axis], along);
    if (with_residuals) set(residual_names[axis], [&](size_t i) { return along(i) - with_float_digits(along(i)); });
  }
  set("mass", [&](size_t i) { return all.points[i].amount; });
  set("h", [&](size_t i) { return drawn_h(all.points[i]); });
  set(own_h_name, [&](size_t i) { return std::sqrt(all.points[i].h2); });
  set(scatter_name, [&](size_t i) { return all.points[i].scatter; });
  set(unevenness_name, [&](size_t i) { return all.points[i].unevenness; });
  for (size_t k = 0; k < all.width; ++k)
    set(MergedColumns::name_of_value(k), [&](size_t i) { return all.values_of(i)[k]; });
  return group;
}

Built built_in(const Held& held, size_t width) {
  Built built{{.width = width}, *held.page->members()[held.cell].built};
  const Group& group = held.page->group();
  const Group::Positions positions = group.positions();
  const Field &mass = group.field("mass"), &h = group.field(own_h_name), &scatter = group.field(scatter_name);
  const Field& unevenness = group.field(unevenness_name);
  std::vector<const Field*> values(width);
  for (size_t k = 0; k < width; ++k) values[k] = &group.field(MergedColumns::name_of_value(k));
  const auto [begin, count] = group.cells()[held.cell];
  for (size_t slot = begin; slot < begin + count; ++slot) {
    built.points.points.push_back({positions[slot], mass[slot], h[slot] * h[slot], scatter[slot], unevenness[slot]});
    for (const Field* value : values) built.points.values.push_back((*value)[slot]);
  }
  return built;
}

// It has its own copy of the request, and is safe on any thread.
class Builder {
 public:
  Builder(Stock& stock, size_t part, const LayerRequest& request)
      : atlas_(stock.atlas()),
        cache_(stock.cache()),
        interaction_(request.interaction),
        layer_(request.layer),
        reading_(request.reading),
        plugins_(plugins_of(interaction_)),
        request_{interaction_, layer_, reading_, plugins_, request.observer},
        merger_(request_),
        query_{layer_.selection, reading_.quantities(), request.observer},
        real_(stock.contents(part, Form::real, query_)),
        lightest_dark_mass_(stock.lightest_dark_mass()),
        room_(stock.room()) {}

  size_t width() const { return merger_.carried().size(); }
  bool has_residuals() const { return atlas_.info().parts[real_.part()].double_positions; }

  // All that the points depend on.
  std::string key() const {
    const Bytes bytes = to_bytes(std::pair(layer_.selection, query_.observer.velocity));
    return fmt::format("{}\nbuilt {} {} {}\n{}\n{}\n{}\n{}", real_.key(), static_cast<int>(merger_.merging()),
                       merger_.strews(), reading_.columns(), layer_.weight, layer_.amount, join(merger_.carried()),
                       std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }

  std::shared_ptr<Page> page_of(const Contents& contents, std::span<const Node> nodes) const {
    std::vector<Built> blocks;
    blocks.reserve(nodes.size());
    for (const Node& node : nodes) blocks.push_back(build(contents, node));
    return page_of(contents, nodes, blocks);
  }

 private:
  std::shared_ptr<Page> page_of(const Contents& contents, std::span<const Node> nodes,
                                std::span<const Built> blocks) const {
    std::vector<Page::Member> members;
    members.reserve(nodes.size());
    for (size_t i = 0; i < nodes.size(); ++i) members.push_back({nodes[i].number, 1, blocks[i].block});
    return std::make_shared<Page>(atlas_, contents, std::move(members), group_of(blocks, has_residuals()));
  }

  Built read_cell(const Node& node) const {
    Page page(atlas_, real_, {&node, 1});
    const Batch batch = reading_.batch_of(page.choose(query_, lightest_dark_mass_));
    Points points = merger_.input_of(batch).points_of(page.group().cells()[0], 0);
    const levels::Block block = levels::block_of_cell(points);
    return {std::move(points), block};
  }

  Built build(const Contents& contents, const Node& node) const {
    cancellation_point();
    if (node.is_real()) return read_cell(node);
    if (const Held held = cache_.find(contents, node.number, PageCache::Need::passing)) return built_in(held, width());
    const std::vector<Node> nodes = read_children(atlas_, node);
    std::vector<Built> children;
    std::vector<levels::Block> blocks;
    Points points{.width = width()};
    for (const Node& child : nodes) {
      points.append(children.emplace_back(build(contents, child)).points);
      blocks.push_back(children.back().block);
    }
    if (are_worth_keeping(contents, nodes)) {
      cache_.add(points.size() * contents.bytes_a_point(), PageCache::Need::soon,
                 [&] { return page_of(contents, nodes, children); });
    }
    // Where a cut has left few points, they stay as they are.
    for (size_t before = 0; 2 * points.size() > 3 * size_t{node.count} && points.size() != before;) {
      before = points.size();
      points = levels::coarsen(points, merger_.merging());
      if (merger_.strews()) levels::strew(points.points);
    }
    const levels::Block block = levels::block_above(blocks, points);
    return {std::move(points), block};
  }

  // The levels that fit in a quarter of the room are kept, so that zooming in need not read the cells again.
  bool are_worth_keeping(const Contents& contents, std::span<const Node> nodes) const {
    const auto particles = static_cast<double>(atlas_.info().parts[real_.part()].count);
    const double level = particles / static_cast<double>(nodes[0].particles) * nodes[0].count;
    return level * static_cast<double>(4 * contents.bytes_a_point()) < static_cast<double>(room_) &&
           std::ranges::none_of(nodes, &Node::is_real) &&
           !std::ranges::all_of(nodes, [&](const Node& node) { return cache_.has(contents, node.number); });
  }

  const Atlas& atlas_;
  PageCache& cache_;
  Interaction interaction_;
  Layer layer_;
  Reading reading_;
  plugin::Pipeline plugins_;
  LayerRequest request_;
  Merger merger_;
  Query query_;
  Contents real_;
  double lightest_dark_mass_;
  uint64_t room_;
};

}  // namespace

Contents built_contents(Stock& stock, size_t part, const LayerRequest& request) {
  const auto builder = std::make_shared<const Builder>(stock, part, request);
  return {
      part, builder->key(), (builder->has_residuals() ? 11 : 8) + builder->width(),
      [builder](const Contents& contents, std::span<const Node> nodes) { return builder->page_of(contents, nodes); }};
}

}  // namespace hubble::atlas
