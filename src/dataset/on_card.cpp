#include "dataset/on_card.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "card/cells.hpp"
#include "dataset/arrays.hpp"

namespace hubble {
namespace {

const ArraySnapshot& arrays_of(const Snapshot& snapshot) { return dynamic_cast<const ArraySnapshot&>(snapshot); }

Strided numbers_of(const Snapshot& snapshot, const Origin& origin, std::string_view name) {
  const ArraySnapshot& arrays = arrays_of(snapshot);
  return arrays.numbers(origin.part, name).from(origin.share.first - arrays.own_first(origin.part));
}

// A column's numbers, if they are on the GPU that made the group.
std::optional<Strided> numbers_beside(const Snapshot& snapshot, const Group& group, std::string_view name) {
  if (group.order_on_card() == nullptr) return std::nullopt;
  const Strided numbers = numbers_of(snapshot, group.origin(), name);
  return numbers.first.gpu == group.order_on_card()->gpu() ? std::optional(numbers) : std::nullopt;
}

Magnitudes magnitudes_of(const card::Tally& tally) {
  Magnitudes sizes;
  for (const double value : {tally.low, tally.high, tally.least}) sizes.include(value);
  return sizes;
}

Field gathered(const Group& group, const Strided& numbers, card::Narrowing narrowing = {}) {
  return Field(std::make_shared<const Column>(
      card::gather(numbers, narrowing, *group.order_on_card(), group.cells().front().count), group.cells()));
}

// They are as many and as large as those that the host makes.
std::vector<Cell> equal_cells(uint32_t count) {
  const uint32_t size = std::bit_floor(std::clamp(count / 4096, 1024U, 32768U));
  std::vector<Cell> cells;
  for (uint32_t begin = 0; begin < count; begin += size) cells.push_back({begin, std::min(size, count - begin)});
  return cells;
}

// The cube round the positions, if a float and its residual can hold each of them.
std::optional<card::Cube> cube_round(const std::array<Strided, 3>& position, uint32_t count) {
  card::Cube cube{};
  double farthest = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const card::Tally tally = card::survey(position[axis], count);
    if (tally.not_finite > 0) return std::nullopt;
    cube.corner[axis] = tally.low;
    cube.side = std::max(cube.side, tally.high - tally.low);
    farthest = std::max({farthest, -tally.low, tally.high});
  }
  return farthest <= largest_float && farthest >= 0x1p-60 ? std::optional(cube) : std::nullopt;
}

// The one value of a column whose stride is 0, as that of the masses is where none are given.
std::optional<double> constant_of(const Snapshot& snapshot, const Origin& origin, std::string_view name) {
  if (numbers_of(snapshot, origin, name).stride != 0) return std::nullopt;
  double value = 0;
  snapshot.read(origin.part, origin.share.first, 1, std::array{Destination{name, &value}});
  return std::isfinite(value) ? std::optional(with_float_digits(value)) : std::nullopt;
}

}  // namespace

std::optional<int> gpu_of(const Snapshot& snapshot) {
  const auto* arrays = dynamic_cast<const ArraySnapshot*>(&snapshot);
  return arrays != nullptr ? arrays->gpu() : std::nullopt;
}

std::optional<Group> group_on_card(const Snapshot& snapshot, size_t part, const Share& share) {
  if (!gpu_of(snapshot) || share.count == 0 || share.stride != share.block) return std::nullopt;
  const Origin origin{part, share};
  std::array<Strided, 3> position;
  for (size_t axis = 0; axis < 3; ++axis) {
    position[axis] = numbers_of(snapshot, origin, position_names[axis]);
    if (!position[axis].first.gpu) return std::nullopt;
  }
  const std::optional<card::Cube> cube = cube_round(position, share.count);
  if (!cube) return std::nullopt;

  const Part& about = snapshot.info().parts[part];
  const std::vector<Cell> cells = equal_cells(share.count);
  Group group(about.family, about.type, origin, cells, {});
  group.set_order(card::order_along_curve(position, share.count, *cube, cells.front().count));
  for (size_t axis = 0; axis < 3; ++axis) {
    group.set(position_names[axis], gathered(group, position[axis]));
    if (about.double_positions)
      group.set(residual_names[axis], gathered(group, position[axis], {card::Narrowing::residual}));
  }
  group.keep_tree(std::vector<uint16_t>(cells.size()));
  return group;
}

std::optional<uint64_t> load_on_card(const Snapshot& snapshot, Group& group, const std::string& name) {
  if (group.order_on_card() == nullptr) return std::nullopt;
  if (const std::optional<double> constant = constant_of(snapshot, group.origin(), name)) {
    group.set(name, Field(*constant));
    return 0;
  }
  std::optional<Strided> numbers = numbers_beside(snapshot, group, name);
  if (!numbers) return std::nullopt;
  const card::Tally tally = card::survey(*numbers, group.size());
  const Magnitudes sizes = magnitudes_of(tally);
  const bool is_plain = sizes.fit_floats() || (numbers->first.type == NumberType::float32 && numbers->factor == 1);
  const int exponent = is_plain ? 0 : std::clamp(sizes.middle_exponent(), -1000, 1000);
  numbers->factor = std::ldexp(numbers->factor, -exponent);
  if (!is_plain && !(sizes.fit_floats(exponent) && std::isnormal(numbers->factor))) return std::nullopt;
  group.set(name, Field().add(gathered(group, *numbers), std::ldexp(1.0, exponent)));
  return tally.not_finite;
}

std::optional<Field> verdict_on_card(const Snapshot& snapshot, const Group& group, const Cut& cut) {
  const std::optional<Strided> numbers = numbers_beside(snapshot, group, cut.quantity);
  if (!numbers) return std::nullopt;
  if (numbers->first.type != NumberType::float64 && std::abs(cut.value) >= 0x1p53)
    return std::nullopt;  // Ids tie as doubles.
  using enum Comparison;
  const Comparison how = cut.comparison;
  return gathered(group, *numbers,
                  {.kind = card::Narrowing::test,
                   .limit = cut.value,
                   .passes_below = how == less || how == less_equal || how == not_equal,
                   .passes_at = how == less_equal || how == greater_equal || how == equal,
                   .passes_above = how == greater || how == greater_equal || how == not_equal});
}

}  // namespace hubble
