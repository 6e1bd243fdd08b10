#include "render/detail/merger.hpp"

#include <algorithm>
#include <cmath>

#include "dataset/quantities.hpp"
#include "expression/formula.hpp"
#include "plugin/spec.hpp"
#include "render/detail/merged_columns.hpp"

namespace hubble {
namespace {

const KnownQuantity* find_linear(const std::string& quantity) {
  const KnownQuantity* known = find_known(quantity);
  return known != nullptr && known->linear ? known : nullptr;
}

levels::Merging merging_of(const LayerRequest& request) {
  using enum levels::Merging;
  const Layer& layer = request.layer;
  const ModeInfo& mode = info_of(layer.mode);
  if (request.plugins.sets_value()) return any;  // Its value of a mean would not be the mean of its values.
  if (mode.is_weighted) return layer.statistic == Statistic::std ? spread : mean;
  return mode.plain.rule == Merge::max && !turns_with_view(layer.quantity) ? largest : any;
}

}  // namespace

bool turns_with_view(const std::string& quantity) {
  const auto turns = [](const std::string& name) {
    const KnownQuantity* known = find_known(name);
    return known != nullptr && known->relative == Relative::to_velocity_and_sight;
  };
  return turns(quantity) ||
         (is_expression(quantity) && std::ranges::any_of(expression::inputs_of(formula_in(quantity)), turns));
}

bool can_merge(const LayerRequest& request) {
  const Layer& layer = request.layer;
  const auto is_library = [](const std::string& spec) { return plugin::Spec::parse(spec).names_library(); };
  if (layer.stack.sheets > 0 || layer.is_diagram()) return false;
  if (request.plugins.has_stages() && std::ranges::any_of(request.interaction.plugins, is_library)) return false;
  if (std::ranges::any_of(layer.selection.cuts, turns_with_view, &Cut::quantity)) return false;
  if (info_of(layer.mode).is_weighted && (turns_with_view(layer.weight) || turns_with_view(layer.amount))) return false;
  return !turns_with_view(layer.quantity) || find_linear(layer.quantity) != nullptr;
}

Merger::Merger(const LayerRequest& request) : request_(request), merging_(merging_of(request)) {
  const uint32_t columns = request.reading.columns();
  if (!request.layer.quantity.empty()) carry(request.layer.quantity);
  if ((columns & HUBBLE_DENSITY) != 0) carry("density");
  if ((columns & HUBBLE_VELOCITY) != 0) std::ranges::for_each(velocity_names, [&](const char* name) { carry(name); });
}

void Merger::carry(const std::string& quantity) {
  const KnownQuantity* linear = find_linear(quantity);
  for (const std::string& name : linear != nullptr ? linear->sources : std::vector{quantity}) {
    if (std::ranges::count(carried_, name) == 0) carried_.push_back(name);
  }
}

bool Merger::strews() const {
  const ModeInfo& mode = info_of(request_.layer.mode);
  // The gap at a face is a quarter of the points' spacing. Under half a pixel it does not show.
  const Size size = request_.interaction.view.size;
  if (std::max(size.width, size.height) < 2 * std::cbrt(static_cast<double>(request_.interaction.detail.count)))
    return false;
  return mode.is_weighted && (!mode.is_smooth || request_.layer.most_h < infinity);
}

MergerInput Merger::input_of(const Batch& real) const {
  const bool is_summed = info_of(request_.layer.mode).is_weighted;
  MergerInput input{real.position, real.residual, real.has_residuals, is_summed ? real.mass : Field(1.0),
                    real.weight,   real.h,        real.filters};
  for (const std::string& name : carried_) input.values.push_back(real.group->field(name));
  input.merging = merging_;
  input.strews = strews();
  return input;
}

// One that is not carried is the h, the weight or the amount, and those have columns of their own.
Field Merger::merged_quantity(const Group& merged, const std::string& quantity) const {
  const auto field_of = [&](const std::string& name) {
    const auto found = std::ranges::find(carried_, name);
    return found == carried_.end() ? Field() : merged.field(MergedColumns::name_of_value(found - carried_.begin()));
  };
  const KnownQuantity* linear = find_linear(quantity);
  if (linear == nullptr) return field_of(quantity);
  std::vector<Field> sources(linear->sources.size());
  std::ranges::transform(linear->sources, sources.begin(), field_of);
  return linear->linear(sources, request_.observer);
}

Batch Merger::batch_of(const Group& merged) const {
  SelectedGroup chosen{&merged};
  for (const std::string& name : request_.reading.quantities()) chosen.fields.push_back(merged_quantity(merged, name));
  Batch batch = request_.reading.batch_of(std::move(chosen));
  if ((batch.columns & HUBBLE_MASS) != 0) batch.mass = merged.field("mass");
  // A moving frame leaves little for each kind of dimmed light. Kernels of the clusters' own size would show ripples.
  const double widening = request_.interaction.is_hasty && request_.layer.opacity > 0 ? 1.5 : 1;
  if ((batch.columns & HUBBLE_H) != 0) batch.h = Field().add(merged.field("h"), widening);
  batch.weight = Field(1.0);
  return batch;
}

}  // namespace hubble
