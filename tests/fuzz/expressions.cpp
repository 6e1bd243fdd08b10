#include "expressions.hpp"

#include "core/text.hpp"
#include "dataset/samples/galaxy.hpp"
#include "dataset/shard.hpp"
#include "dataset/vocabulary.hpp"
#include "expression/syntax.hpp"
#include "io/named_unit.hpp"
#include "refusal.hpp"

namespace hubble::fuzz {

bool exercise_expression(std::string_view input) {
  static Shard shard(World(), galaxy_sample(100, 0));
  const SnapshotInfo& info = shard.snapshot().info();
  std::vector<Definition> definitions;
  for (const std::string_view line : split(input, '\n'))
    definitions.push_back({fmt::format("d{}", definitions.size()), std::string(line)});
  const std::string text = definitions.empty() ? "" : definitions.back().text;

  allow_refusal([&] { conversion(info.units, dimensions::density, parse_unit(text), UnitSystem::comoving); });
  allow_refusal([&] { expression::parse(text, expression::Dialect::algebra); });
  Vocabulary vocabulary(info, info.units, UnitSystem::physical, {.period = Vec3{100}}, definitions);
  allow_refusal([&] {
    const std::string kept = vocabulary.checked_cut(text);
    shard.choose({.cuts = vocabulary.cuts({&kept, 1}, Cuts::all, 2)}, {});
  });
  return allow_refusal([&] {
    const ResolvedQuantity quantity = vocabulary.quantity(vocabulary.checked_quantity(text));
    conversion(info.units, quantity.dimension, UnitSystem::file);
    shard.choose({}, {&quantity.served, 1});
  });
}

}  // namespace hubble::fuzz
