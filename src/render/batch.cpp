#include "render/batch.hpp"

namespace hubble {

static_assert(KernelField::most_terms == Field::most_terms);
static_assert(Sources::most_filters == Selection::most_cuts + 1, "one more for highres");

size_t particles_in(std::span<const Batch> batches) {
  size_t particles = 0;
  for (const Batch& batch : batches) {
    for (const Piece& piece : batch.pieces) particles += piece.count;
  }
  return particles;
}

Reading::Reading(const Layer& layer, const plugin::Pipeline& plugins, bool stores_h)
    : of_quantity_(!layer.quantity.empty() || plugins.sets_value()),
      columns_(plugins.needs()),
      blur_factor_(layer.stack.blur_factor) {
  const ModeInfo& mode = info_of(layer.mode);
  const uint32_t reads = of_quantity_ ? mode.reads & ~HUBBLE_DENSITY : mode.reads;  // A quantity takes its place.
  const bool shows_density = (reads & HUBBLE_DENSITY) != 0;
  columns_ |= reads;
  if (stores_h && (plugins.changes() & HUBBLE_H) != 0) columns_ |= HUBBLE_H;
  if (of_quantity_) columns_ |= HUBBLE_VALUE;

  if (layer.is_diagram()) {
    places_ = add(layer.places[0]);
    add(layer.places[1]);
  }
  if ((columns_ & HUBBLE_H) != 0) h_ = add("h");
  if ((columns_ & HUBBLE_DENSITY) != 0) density_ = add("density");
  if (shows_density) value_ = density_;
  if (!layer.quantity.empty()) value_ = add(layer.quantity);
  if (mode.is_weighted && !layer.weight.empty() && layer.weight != "mass") weight_ = add(layer.weight);
  if (mode.is_weighted && !layer.amount.empty()) amount_ = add(layer.amount);
  if (!layer.stack.quantity.empty()) along_ = add(layer.stack.quantity);
  if (!layer.stack.blur.empty()) blur_ = add(layer.stack.blur);
  if ((columns_ & HUBBLE_VELOCITY) != 0) {
    velocity_ = static_cast<int>(quantities_.size());
    for (const char* name : velocity_names) add(name);
  }
}

int Reading::add(const std::string& quantity) {
  quantities_.push_back(quantity);
  return static_cast<int>(quantities_.size()) - 1;
}

Batch Reading::batch_of(SelectedGroup chosen) const {
  const Group& group = *chosen.group;
  Batch batch{.group = &group,
              .filters = std::move(chosen.filters),
              .has_residuals = places_ < 0 && group.has(residual_names[0]),
              .columns = columns_};
  for (int axis = 0; axis < 3; ++axis) {
    // A diagram has no depth. Its x serves for z too, since kernels are fastest on three columns.
    batch.position[axis] = places_ < 0 ? group.field(position_names[axis]) : chosen.fields[places_ + axis % 2];
    if (batch.has_residuals) batch.residual[axis] = group.field(residual_names[axis]);
    if (velocity_ >= 0) batch.velocity[axis] = chosen.fields[velocity_ + axis];
  }
  if ((columns_ & HUBBLE_MASS) != 0) batch.mass = amount_ >= 0 ? chosen.fields[amount_] : group.field("mass");
  if (weight_ >= 0) batch.weight = chosen.fields[weight_];
  if (h_ >= 0) batch.h = chosen.fields[h_];
  if (density_ >= 0) batch.density = chosen.fields[density_];
  if (value_ >= 0) batch.value = chosen.fields[value_];
  if (along_ >= 0) batch.along = chosen.fields[along_];
  if (blur_ >= 0) batch.blur.add(chosen.fields[blur_], blur_factor_);
  return batch;
}

Sources sources_of(const Batch& batch, const std::function<const float*(const ColumnPtr&)>& address) {
  const auto source_of = [&](const Field& field) {
    KernelField source{.offset = static_cast<float>(field.offset())};
    for (const Field::Term& term : field.terms()) {
      source.column[source.terms] = address(term.column);
      source.factor[source.terms++] = static_cast<float>(term.factor);
    }
    return source;
  };
  Sources sources{.mass = source_of(batch.mass),
                  .weight = source_of(batch.weight),
                  .h = source_of(batch.h),
                  .density = source_of(batch.density),
                  .value = source_of(batch.value),
                  .along = source_of(batch.along),
                  .blur = source_of(batch.blur)};
  for (int axis = 0; axis < 3; ++axis) {
    sources.position[axis] = source_of(batch.position[axis]);
    sources.residual[axis] = source_of(batch.residual[axis]);
    sources.velocity[axis] = source_of(batch.velocity[axis]);
  }
  for (const RangeFilter& filter : batch.filters) {
    sources.filters[sources.filter_count++] = {source_of(filter.field), filter.low, filter.high, filter.outside};
  }
  return sources;
}

}  // namespace hubble
