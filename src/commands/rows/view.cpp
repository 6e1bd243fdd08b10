// Where the picture looks from.
#include "commands/rows/halos.hpp"
#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "io/named_unit.hpp"
#include "jobs/finding.hpp"
#include "session/framing.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;
using arguments::text_of;

Action center_on(Landmark landmark, int64_t id = 0) {
  return quietly([=](Settings& settings, const Master& master) {
    settings.camera.center = find_center(master, settings, landmark, id);
    settings.camera.halo.reset();
  });
}

Action center_nearby(const TypedLength& radius) {
  return quietly(
      [=](Settings& settings, const Master& master) {
        const Sphere start{choose_center(settings, master.source), master.source.in_file_units(radius, settings)};
        settings.camera.center = refine_center(master, settings, start);
        settings.camera.halo.reset();
      },
      [=](Session& session, Source& source) { source.in_file_units(radius, session.settings); });
}

Action set_center(const Command& command) {
  const std::string word = lower(command.argument);
  if (arguments::is_automatic(word)) {
    return {[](Session& session, Source&) {
      session.settings.camera.center.reset();
      session.settings.camera.halo.reset();
    }};
  }
  if (word.starts_with("halo:")) return go_to_halo(word.substr(5), false);
  if (word.starts_with("subhalo:")) return go_to_halo(word.substr(8), true);
  if (word == "box") return center_on(Landmark::box);
  if (word == "mass") return center_on(Landmark::mass);
  if (word == "densest") return center_on(Landmark::densest);
  if (word == "shrink") return center_on(Landmark::shrink);
  if (word.starts_with("shrink:")) return center_nearby(arguments::positive_length(command.argument.substr(7)));
  if (word == "marks") return center_on(Landmark::marks);
  if (word.starts_with("id:")) return center_on(Landmark::id, arguments::id(word.substr(3)));
  if (arguments::pieces(word).size() != 3) {
    throw usage_error("'{}' is none of X,Y,Z, box, mass, densest, shrink[:R], marks, id:N, halo:N and subhalo:N",
                      command.argument);
  }
  return {[point = arguments::lengths(command.argument, 3)](Session& session, Source& source) {
    session.settings.camera.center = point_in_file_units(point, session.settings, source);
    session.settings.default_center.reset();
    session.settings.followed_at = moment_of(session.settings, source);  // It holds until the time changes.
  }};
}

Action turn_to(Quat rotation) {
  return {[=](Session& session, Source&) {
    // A recorded script repeats the rotation that face-on found.
    const bool is_new = std::abs(glm::dot(rotation, session.settings.camera.rotation)) < 1 - 1e-12;
    if (is_new) session.settings.framing.attitude.reset();
    session.settings.camera.rotation = rotation;
    session.settings.has_chosen_rotation = true;
  }};
}

Action set_quat(const Command& command) {
  const std::vector<double> q = arguments::numbers(command.argument, 4);
  const double most = std::max({std::abs(q[0]), std::abs(q[1]), std::abs(q[2]), std::abs(q[3])});
  if (most == 0) throw usage_error("0,0,0,0 is no rotation; 0,0,0,1 leaves the axes as they are");
  const Quat rotation{q[3], q[0], q[1], q[2]};
  // One that is of unit length already keeps its bits, so that a saved view comes back exactly.
  const bool is_unit = std::abs(glm::dot(rotation, rotation) - 1) < 1e-14;
  return turn_to(is_unit ? rotation : glm::normalize(rotation / most));
}

std::string quat_text(const Session& session) {
  const Settings& settings = session.settings;
  const Quat q = settings.camera.rotation;
  return text_of(Vec3{q.x, q.y, q.z}) + "," + text_of(q.w);
}

Option look() {
  const auto parse = [](const Command& c) { return turn_to(looking_along(arguments::choice(c.argument, axis_names))); };
  return command({"look", "AXIS", "Points the file's x, y, z, -x, -y or -z at the viewer", unrecorded, "off"}, parse,
                 axis_names)
      .with(&Option::replaces, "quat")
      .with(&Option::shortcuts, {{"x", "x"}, {"y", "y"}, {"z", "z"}});
}

Option orienting(Row row, Attitude attitude) {
  const auto parse = [attitude](const Command& c) {
    std::optional<TypedLength> radius;
    const bool plain =
        c.argument.empty() || arguments::is_word(c.argument, "on") || arguments::is_word(c.argument, "true");
    if (!plain) radius = arguments::positive_length(c.argument);
    return quietly(
        [=](Settings& settings, const Master& master) {
          orient(master, settings, attitude,
                 radius ? std::optional(master.source.in_file_units(*radius, settings)) : std::nullopt);
          HaloFraming& framing = settings.framing = {.attitude = attitude, .found_rotation = settings.camera.rotation};
          if (!radius) return;
          framing.has_spin_radius_in_r200 = radius->is_in_r200;
          framing.spin_radius =
              radius->is_in_r200 ? radius->amount.value : master.source.in_file_units(*radius, settings);
        },
        [=](Session& session, Source& source) {
          source.in_file_units(radius.value_or(TypedLength{}), session.settings);
        });
  };
  return command(row, parse)
      .with(&Option::replaces, "quat")
      .with(&Option::disturbs, "center")
      .with(&Option::shortcuts, {{row.name}});
}

Action rotate(const Command& command) {
  return {[turn = arguments::turn(command.argument)](Session& session, Source&) {
    session.settings.camera.turn(turn.axis, turn.degrees);
  }};
}

// A file in extreme units needs widths beyond the usual ones. The cubes of its lengths must still fit doubles.
bool suits_particles(double width, const Settings& settings, Source& source) {
  if (width < 1e-90 || width > 1e90) return false;
  const Box bounds = source.facts_of_sample(settings).bounds;
  return !bounds.empty() && std::abs(std::log10(width / largest(glm::max(-bounds.low, bounds.high)))) < 16;
}

Action set_width(const Command& command) {
  if (arguments::is_automatic(command.argument)) {
    return {
        [](Session& session, Source&) { session.settings.camera.width = session.settings.camera.in_r200.width = {}; }};
  }
  return {[length = arguments::positive_length(command.argument)](Session& session, Source& source) {
    const std::optional<double> width = take_length(length, &HaloLengths::width, session.settings, source);
    if (width && (*width < least_width || *width > most_width) && !suits_particles(*width, session.settings, source)) {
      throw usage_error("{:g} is out of reach; give {:g} to {:g}", *width, least_width, most_width);
    }
    session.settings.camera.width = width;
  }};
}

Action set_z_shift(const Command& command) {
  return {[length = arguments::length(command.argument)](Session& session, Source& source) {
    session.settings.camera.z_shift = take_length(length, &HaloLengths::z_shift, session.settings, source).value_or(0);
  }};
}

Action set_spin_axis(const Command& command) {
  const std::vector<double> v = arguments::numbers(command.argument, 3);
  const Vec3 axis{v[0], v[1], v[2]};
  if (!std::isnormal(glm::dot(axis, axis)))
    throw usage_error("'{}' has no direction; give one such as 0,0,1", command.argument);
  return HUBBLE_SETTING(camera.spin_axis).set(axis);
}

// Each part is a number in the file's units, or has a unit after a space: "-15 km/s".
Action set_rest_velocity(const Command& command) {
  std::vector<std::string_view> numbers;
  std::vector<std::optional<NamedUnit>> units;
  for (const std::string_view part : arguments::pieces(command.argument)) {
    const size_t space = trim(part).find(' ');
    numbers.push_back(trim(part).substr(0, space));
    units.push_back(space == std::string_view::npos ? std::nullopt
                                                    : std::optional(parse_unit(trim(part).substr(space))));
  }
  if (numbers.size() != 3) throw usage_error("'{}' should be 3 numbers with commas between", command.argument);
  const Vec3 typed{arguments::number(numbers[0]), arguments::number(numbers[1]), arguments::number(numbers[2])};
  return {[typed, units](Session& session, Source& source) {
    Vec3 velocity = typed;
    for (int axis = 0; axis < 3; ++axis) {
      if (const std::optional<NamedUnit>& unit = units[axis]) {
        const Units own = source.facts(session.settings).units;
        velocity[axis] /= conversion(own, dimensions::velocity, *unit, UnitSystem::physical).factor;
      }
    }
    // A recorded script repeats the velocity that a halo gave, which must not hold for the others.
    Vec3& present = session.settings.camera.rest_velocity;
    if (glm::length(velocity - present) > 1e-9 * glm::length(present))
      session.settings.framing.given_velocity = velocity;
    present = velocity;
  }};
}

}  // namespace

std::vector<Option> view() {
  return {
      setting(
          {"center", "X,Y,Z",
           "A place, or box, mass, densest, shrink[:R] (shrinking spheres), marks, id:N, halo:N or subhalo:N", of_view},
          Argument::text,
          [](const Session& s) { return s.settings.camera.center ? text_of(*s.settings.camera.center) : "auto"; },
          set_center, {"box", "mass", "densest", "shrink"})
          .with(&Option::disturbs, "center")
          .with(&Option::shortcuts, {{"centre", "shrink"}}),
      r200(),
      setting(
          {"width", "LENGTH", "The length across the picture, such as 0.5, 50kpc or 4r200", of_view}, Argument::number,
          [](const Session& s) {
            const std::optional<double>& width = s.settings.camera.width;
            return length_text(width ? text_of(*width) : "auto", &HaloLengths::width, s.settings);
          },
          set_width),
      setting(
          {"rest-velocity", "VX,VY,VZ", "Velocities are relative to this; face-on and edge-on set it", of_view},
          Argument::text, [](const Session& s) { return text_of(s.settings.camera.rest_velocity); }, set_rest_velocity),
      setting(
          {"spin-axis", "X,Y,Z", "The axis of R, height and v_phi; face-on and edge-on set it", of_view},
          Argument::text, [](const Session& s) { return text_of(s.settings.camera.spin_axis); }, set_spin_axis),
      setting({"quat", "X,Y,Z,W", "The rotation, real part last", of_view}, Argument::text, quat_text, set_quat),
      look(),
      orienting({"face-on", "[R]", "Points the spin of the gas and stars within R at the viewer", optional, "off"},
                Attitude::face_on),
      orienting({"edge-on", "[R]", "Points that spin up. R defaults to the stellar half-mass radius", optional, "off"},
                Attitude::edge_on),
      command(
          {"rotate", "AXIS,DEGREES", "A right-handed turn about the screen's x, y or z", repeats | unrecorded, "off"},
          rotate),
      setting(
          {"z-shift", "LENGTH", "Moves the slice or the slab toward the viewer", of_view}, Argument::number,
          [](const Session& s) {
            return length_text(text_of(s.settings.camera.z_shift), &HaloLengths::z_shift, s.settings);
          },
          set_z_shift),
      distance({"depth", "LENGTH", "Shows only a slab of this thickness along the line of sight", of_view, "unlimited"},
               HUBBLE_SETTING(camera.depth), &HaloLengths::depth),
      distance({"perspective", "DISTANCE", "The eye's distance from the centre", of_view, "off"},
               HUBBLE_SETTING(camera.perspective), &HaloLengths::perspective),
  };
}

}  // namespace hubble::rows
