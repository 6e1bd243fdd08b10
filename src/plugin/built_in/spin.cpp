#include "core/error.hpp"
#include "plugin/built_in/built_in.hpp"

namespace hubble::plugin {
namespace {

constexpr hubble_parameter spin_parameters[] = {
    {"center", HUBBLE_POINT, "view", "a point of the axis"},
    {"axis", HUBBLE_VECTOR, "out", "its direction: out suits a disc seen face-on, and up one seen edge-on"},
    {"show", HUBBLE_TEXT, "momentum",
     "momentum, per unit mass; or cosine, from 1 (turns with the axis) to -1 (against)"},
    {}};

Stage make_spin(const hubble_frame& frame) {
  const std::string_view show = frame.arguments[2].text;
  if (show != "momentum" && show != "cosine") throw usage_error("show is '{}'; give momentum or cosine", show);
  const Vec3 axis = unit_vector(frame.arguments[1], "axis");
  Spin stage{.cosine = show == "cosine"};
  for (int i = 0; i < 3; ++i) {
    stage.center[i] = static_cast<float>(frame.arguments[0].vector[i]);
    stage.axis[i] = static_cast<float>(axis[i]);
  }
  return stage;
}

}  // namespace

const BuiltIn spin = {
    {.name = "spin",
     .help = "shows the specific angular momentum x ^ v about an axis, which tells a disc from its bulge",
     .parameters = spin_parameters,
     .needs = HUBBLE_VELOCITY,
     .changes = HUBBLE_VALUE},
    make_spin};

}  // namespace hubble::plugin
