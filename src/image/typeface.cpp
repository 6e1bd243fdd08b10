#include "image/typeface.hpp"

#include <cstdlib>
#include <vector>

#include "core/log.hpp"

namespace hubble {
namespace {

std::vector<std::string> system_fonts() {
  std::vector<std::string> paths;
  if (const char* conda = std::getenv("CONDA_PREFIX")) paths.push_back(std::string(conda) + "/fonts/DejaVuSans.ttf");
  for (const char* name :
       {"truetype/dejavu/DejaVuSans.ttf", "dejavu-sans-fonts/DejaVuSans.ttf", "dejavu/DejaVuSans.ttf",
        "TTF/DejaVuSans.ttf", "truetype/DejaVuSans.ttf", "truetype/liberation/LiberationSans-Regular.ttf",
        "liberation-sans/LiberationSans-Regular.ttf"}) {
    paths.push_back(std::string("/usr/share/fonts/") + name);
  }
  return paths;
}

std::unique_ptr<Typeface> choose_typeface() {
  if (const char* chosen = std::getenv("HUBBLE_FONT"); chosen != nullptr && *chosen != '\0') {
    if (std::string_view(chosen) == "builtin") return stroke_typeface();
    if (auto typeface = load_typeface(chosen)) return typeface;
    warn("HUBBLE_FONT: {} is not a font that this build can read; using another", chosen);
  }
  for (const std::string& path : system_fonts()) {
    if (auto typeface = load_typeface(path)) return typeface;
  }
  return stroke_typeface();
}

}  // namespace

const Typeface& label_typeface() {
  static const std::unique_ptr<Typeface> typeface = choose_typeface();
  return *typeface;
}

}  // namespace hubble
