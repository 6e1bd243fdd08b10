// The conformal stages: lens, invert and versor.
#include "core/error.hpp"
#include "ga/conformal/expression.hpp"
#include "plugin/built_in/built_in.hpp"

namespace hubble::plugin {
namespace {

namespace model = ga::conformal;
using ga::Multivector;

constexpr uint32_t warp_changes = HUBBLE_POSITION | HUBBLE_H | HUBBLE_MASS | HUBBLE_DENSITY | HUBBLE_KEEP;

// Where a versor's coordinates have their origin, as an offset from the view's centre, and their unit.
struct Place {
  Vec3 origin;
  double unit;
};

// Floats must be exact about the point that lands in the middle of the picture. That may lie at infinity, and then the
// pole is near: take whichever is closer.
Vec3 exact_point(const Multivector& versor, Place place) {
  const Multivector undo = reverse(versor);
  Vec3 best{infinity};
  for (const Multivector& image : {model::sphere(-place.origin / place.unit, 0), model::element(1, model::einf)}) {
    const model::Vector source = model::coordinates(sandwich(undo, image));
    const Vec3 point = place.origin + place.unit / source[3] * Vec3{source[0], source[1], source[2]};
    if (glm::length(point) < glm::length(best)) best = point;
  }
  return best;
}

Warp warp_of(const Multivector& versor, Place place) {
  Warp warp{.chart = chart_at(exact_point(versor, place), place.unit)};
  const double shrink = 1 / (warp.chart.scale * place.unit);  // From the chart's unit to the versor's.
  const Vec3 chart_origin = -shrink * in_chart(warp.chart, place.origin);
  const model::Matrix matrix = model::matrix_of(versor * model::translation(chart_origin));
  const double sign = matrix[3][3] + matrix[3][4] < 0 ? -1 : 1;
  const double powers[5] = {shrink, shrink, shrink, 1, shrink * shrink};
  for (int column = 0; column < 5; ++column) {
    const double factor = sign * powers[column], w = matrix[3][column];
    warp.rows[3][column] = static_cast<float>(factor * w);
    for (int axis = 0; axis < 3; ++axis) {
      warp.rows[axis][column] =
          static_cast<float>(factor * (place.unit * matrix[axis][column] + place.origin[axis] * w));
      if (!std::isfinite(warp.rows[axis][column] + warp.rows[3][column])) {
        throw WrongForView(
            usage_error("the map is beyond the range of single precision; give sizes nearer to the view's"));
      }
    }
  }
  return warp;
}

constexpr hubble_parameter lens_parameters[] = {
    {"focus", HUBBLE_POINT, "view", "the point to magnify"},
    {"radius", HUBBLE_LENGTH, "30%", "of the glass, or of the ball"},
    {"zoom", HUBBLE_NUMBER, "", "of a glass, which magnifies the focus where it is (default 4)"},
    {"center", HUBBLE_POINT, "", "of a ball that is mapped onto itself, conformally, with the focus moved here"},
    {}};

Glass glass_at(Vec3 focus, double radius, const hubble_argument& zoom, Quat rotation) {
  const double magnification = is_given(zoom) ? zoom.number : 4;
  if (magnification < 1 || magnification > 1e6) throw usage_error("zoom is {}; give 1 to 1e6", zoom.text);
  Glass glass{.per_radius = static_cast<float>(1 / radius), .least = static_cast<float>(std::pow(magnification, -2))};
  const Vec3 right = glm::conjugate(rotation) * Vec3{1, 0, 0}, up = glm::conjugate(rotation) * Vec3{0, 1, 0};
  for (int i = 0; i < 3; ++i) {
    glass.focus[i] = static_cast<float>(focus[i]);
    glass.axes[0][i] = static_cast<float>(right[i]);
    glass.axes[1][i] = static_cast<float>(up[i]);
  }
  return glass;
}

Stage make_lens(const hubble_frame& frame) {
  const hubble_argument &zoom = frame.arguments[2], &center = frame.arguments[3];
  const Vec3 focus = to_vec3(frame.arguments[0].vector);
  const double radius = frame.arguments[1].number;
  if (!is_given(center)) return glass_at(focus, radius, zoom, rotation_of(frame));
  if (is_given(zoom)) throw usage_error("the center fixes the zoom; give only one of them");
  const Vec3 a = wrap(focus - to_vec3(center.vector), to_vec3(frame.period)) / radius;
  if (glm::dot(a, a) >= 1) {
    throw WrongForView(usage_error("the focus lies {:.6g} from the center; it must be inside the radius, {:.6g}",
                                   glm::length(a) * radius, radius));
  }
  return warp_of(model::ball_lens(a), {to_vec3(center.vector), radius});
}

constexpr hubble_parameter invert_parameters[] = {
    {"center", HUBBLE_POINT, "view", "of the sphere"}, {"radius", HUBBLE_LENGTH, "25%", "of the sphere"}, {}};

Stage make_inversion(const hubble_frame& frame) {
  return warp_of(model::sphere(Vec3{0}, 1), {to_vec3(frame.arguments[0].vector), frame.arguments[1].number});
}

constexpr hubble_parameter versor_parameters[] = {
    {"expression", HUBBLE_TEXT, nullptr,
     "translate, rotate, screw, dilate, mirror, invert, special and exp, joined by *; the last acts first"},
    {}};

Stage make_versor(const hubble_frame& frame) {
  const char* text = frame.arguments[0].text;
  const model::Setting setting{to_vec3(frame.center), to_vec3(frame.period), rotation_of(frame)};
  const Multivector typed = model::in_units_of(frame.width, model::evaluate(text, setting));
  if (const char* reason = model::why_no_versor(typed)) {
    const std::string message = fmt::format("{} is no versor: {}", text, reason);
    // A small sphere far from the view's centre is null to within rounding.
    if (reason == model::null_reason) throw WrongForView({Fault::usage, message});
    throw Error(Fault::usage, message);
  }
  return warp_of(1 / typed.largest() * typed, {Vec3{0}, frame.width});
}

constexpr BuiltIn conformal_stage(const char* name, const char* help, const hubble_parameter* parameters,
                                  Stage (*make)(const hubble_frame&)) {
  return {{.name = name, .help = help, .parameters = parameters, .changes = warp_changes}, make};
}

}  // namespace

const BuiltIn lens =
    conformal_stage("lens", "magnifies one place and keeps its surroundings in view", lens_parameters, make_lens);
const BuiltIn invert = conformal_stage("invert", "turns a sphere inside out", invert_parameters, make_inversion);
const BuiltIn versor = conformal_stage("versor", "applies a conformal map, such as screw(z, 90, 0.5) * dilate(2)",
                                       versor_parameters, make_versor);

}  // namespace hubble::plugin
