#include "dataset/selection.hpp"

#include <array>

#include "dataset/highres.hpp"

namespace hubble {
namespace {

bool takes_whole(const Selection& selection, Family family, int type) {
  return selection.families.contains(family) || (type >= 0 && type < 32 && (selection.types >> type & 1U) != 0);
}

}  // namespace

std::string_view symbol_of(Comparison comparison) {
  constexpr std::array<std::string_view, 6> symbols{"<", "<=", ">", ">=", "==", "!="};
  return symbols.at(static_cast<size_t>(comparison));
}

bool takes_only_highres(const Selection& selection, Family family, int type) {
  return selection.highres && may_be_highres(family, type) && !takes_whole(selection, family, type);
}

bool takes(const Selection& selection, Family family, int type) {
  return takes_whole(selection, family, type) || takes_only_highres(selection, family, type);
}

std::vector<std::string> with_cut_quantities(std::span<const std::string> quantities, const Selection& selection) {
  std::vector<std::string> all(quantities.begin(), quantities.end());
  for (const Cut& cut : selection.cuts) all.push_back(cut.quantity);
  return all;
}

}  // namespace hubble
