#include "core/error.hpp"
#include "ga/conformal/versors.hpp"
#include "plugin/built_in/built_in.hpp"

namespace hubble::plugin {
namespace {

namespace model = ga::conformal;

constexpr hubble_parameter select_parameters[] = {
    {"center", HUBBLE_POINT, "view", "of the sphere, or a point of the plane"},
    {"radius", HUBBLE_LENGTH, "", "of the sphere"},
    {"normal", HUBBLE_VECTOR, "", "of the plane; it points to the inside"},
    {"keep", HUBBLE_TEXT, "inside", "inside or outside"},
    {}};

Stage make_cut(const hubble_frame& frame) {
  const hubble_argument &radius = frame.arguments[1], &normal = frame.arguments[2];
  const std::string_view keep = frame.arguments[3].text;
  if (is_given(radius) == is_given(normal))
    throw usage_error("give either a radius, for a sphere, or a normal, for a plane");
  if (keep != "inside" && keep != "outside") throw usage_error("keep is '{}'; give inside or outside", keep);

  const Vec3 center = to_vec3(frame.arguments[0].vector);
  Cut cut{.chart = chart_at(center, is_given(radius) ? radius.number : frame.width)};
  const Vec3 point = in_chart(cut.chart, center);
  const Vec3 n = is_given(normal) ? unit_vector(normal, "normal") : Vec3{0};
  const ga::Multivector surface =
      is_given(radius) ? model::sphere(point, radius.number * cut.chart.scale) : model::plane(n, glm::dot(n, point));
  for (int i = 0; i < 5; ++i) {
    cut.side[i] = static_cast<float>(inner(model::element(keep == "inside" ? 1 : -1, 1U << i), surface)[0]);
  }
  return cut;
}

}  // namespace

const BuiltIn selection = {{.name = "select",
                            .help = "keeps the inside or outside of a sphere, or one side of a plane",
                            .parameters = select_parameters,
                            .changes = HUBBLE_KEEP},
                           make_cut};

}  // namespace hubble::plugin
