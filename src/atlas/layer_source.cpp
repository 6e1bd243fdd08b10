#include "atlas/layer_source.hpp"

#include <algorithm>
#include <cmath>

#include "atlas/building.hpp"
#include "render/census.hpp"

namespace hubble::atlas {
namespace {

std::vector<const levels::BlockTree*> trees_of(const Stock& stock, std::span<const size_t> parts) {
  std::vector<const levels::BlockTree*> trees;
  for (const size_t part : parts) trees.push_back(&stock.tree(part));
  return trees;
}

}  // namespace

std::vector<const Node*> nodes_of(const levels::Choice& choice) {
  std::vector<const Node*> nodes;
  nodes.reserve(choice.drawn.size());
  for (const levels::Chosen& chosen : choice.drawn) nodes.push_back(static_cast<const Node*>(chosen.block));
  return nodes;
}

LayerSource::LayerSource(Stock& stock, const LayerRequest& request, bool may_build)
    : stock_(stock),
      request_(request),
      query_{request.layer.selection, request.reading.quantities(), request.observer},
      parts_(stock.parts_for(query_)),
      trees_(trees_of(stock, parts_)),
      finder_(request, trees_, [&stock](const Box& box) { return stock.may_hold(box); }),
      frustum_(request.interaction.view, info_of(request.layer.mode).is_in_plane),
      merger_(request) {
  // Where any member stands for a cluster, a sample is as good.
  may_build = may_build && can_merge(request) && merger_.merging() != levels::Merging::any;
  for (const size_t part : parts_) {
    const Form form = coarse_form(part);
    Forms forms{stock.contents(part, Form::real, query_), stock.contents(part, form, query_)};
    if (form == Form::merged && merger_.strews()) forms.coarse = forms.coarse.strewn();
    if (form == Form::sampled && may_build) forms.built = built_contents(stock, part, request);
    forms_.emplace(part, std::move(forms));
  }
}

Form LayerSource::coarse_form(size_t part) const {
  const Layer& layer = request_.layer;
  if (!can_merge(request_) || !stock_.takes_all(layer.selection, part)) return Form::sampled;
  if (merger_.merging() == levels::Merging::largest) {
    const auto is_density = [](const std::string& name) { return name == "density"; };
    const bool reads_more = (request_.reading.columns() & HUBBLE_MASS) != 0;
    return std::ranges::all_of(query_.quantities, is_density) && !reads_more ? Form::densest : Form::sampled;
  }
  const bool is_by_mass = layer.amount.empty() && (layer.weight.empty() || layer.weight == "mass");
  const auto is_stored = [&](const std::string& name) { return stock_.has_means(part, name); };
  return merger_.merging() == levels::Merging::mean && is_by_mass && std::ranges::all_of(merger_.carried(), is_stored)
             ? Form::merged
             : Form::sampled;
}

uint64_t LayerSource::bytes_a_point() const {
  uint64_t most = 1;
  for (const auto& [part, forms] : forms_) {
    const uint64_t of_built = forms.built ? forms.built->bytes_a_point() : 0;
    most = std::max({most, forms.real.bytes_a_point(), forms.coarse.bytes_a_point() + of_built});
  }
  return most;
}

double LayerSource::particles() const {
  double all = 0;
  for (const size_t part : parts_) all += static_cast<double>(stock_.atlas().info().parts[part].count);
  return all;
}

bool LayerSource::is_in_view(const Node& node) const {
  return request_.layer.is_diagram() ? stock_.may_hold(node.box) : finder_.copies_of(node.box, node.most_h) > 0;
}

double LayerSource::in_picture(const Node& node, uint64_t points) const {
  const View& view = request_.interaction.view;
  if (view.tiled() || request_.plugins.has_stages())
    return static_cast<double>(points) * finder_.copies_of(node.box, node.most_h);
  const Vec3 middle = wrap(node.box.middle() - view.center, view.period), half = 0.5 * node.box.size();
  const std::optional<Shadow> shadow = frustum_.shadow_of({middle - half, middle + half}, 2 * node.most_h);
  return static_cast<double>(points) * (shadow ? shadow->share : 0.5);  // Without one, it shows across a face.
}

bool LayerSource::matters(const Node& node, const ViewCensus& census) const {
  const bool for_means = request_.reading.of_quantity();
  if (!census.is_crowded(for_means)) return true;
  const View& view = request_.interaction.view;
  const double most_h = 1.001 * std::max<double>(node.most_h, request_.layer.least_h) / view.pixel();
  const bool may_grow = view.perspective > 0 || request_.plugins.has_stages();
  return for_means && (may_grow || most_h >= census.least_h_that_matters());
}

levels::Choice LayerSource::choose(double budget) const {
  return request_.layer.is_diagram() ? survey(budget) : finder_.choose(budget);
}

levels::Choice LayerSource::survey(double points) const {
  const auto look_at = [&](const levels::Block& block) {
    return levels::Look{is_in_view(static_cast<const Node&>(block)) ? 1.0 : 0.0, static_cast<double>(block.particles)};
  };
  return levels::choose_blocks(trees_, look_at, points);
}

Item LayerSource::item(const Node& node) const {
  const Forms& forms = forms_.at(node.part);
  return {node.is_real() ? &forms.real : &forms.coarse, node};
}

std::optional<Item> LayerSource::built(const Node& node) const {
  const Forms& forms = forms_.at(node.part);
  return forms.built && !node.is_real() ? std::optional(Item{&*forms.built, node}) : std::nullopt;
}

bool LayerSource::builds() const {
  return std::ranges::any_of(forms_, [](const auto& of_part) { return of_part.second.built.has_value(); });
}

Batch LayerSource::batch_of(Page& page) const {
  const Form form = page.contents().form();
  if (form == Form::built) return merger_.batch_of(page.group());
  const bool has_real_points = form == Form::real || form == Form::sampled;
  const double lightest = stock_.lightest_dark_mass();
  Batch batch = request_.reading.batch_of(has_real_points ? page.choose(query_, lightest)
                                                          : page.choose({{}, query_.quantities, query_.observer}, 0));
  if (info_of(request_.layer.mode).is_weighted) batch.mass = page.scaled_up(batch.mass);
  return batch;
}

std::vector<Batch> LayerSource::batches_of(std::span<const PageInUse> pages) const {
  std::vector<Batch> batches(pages.size());
  const auto make = [&](size_t i) {
    batches[i] = batch_of(*pages[i].page);
    batches[i].cells = pages[i].cells;
    std::erase_if(*batches[i].cells, [&](uint32_t cell) { return batches[i].group->cells()[cell].count == 0; });
  };
  for_each_page(pages.size(), make);
  return batches;
}

}  // namespace hubble::atlas
