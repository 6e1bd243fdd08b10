// The plugins that come with Hubble. They declare themselves as libraries do; a stage then gives plain numbers for
// plugin/stages-inl.hpp in place of an apply function.
#pragma once

#include <hubble/plugin.h>

#include <span>
#include <variant>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "plugin/stages.hpp"

namespace hubble::plugin {

using Stage = std::variant<Cut, Spin, Warp, Glass>;  // In the order of a pass.

// Arguments that may be right in another view.
struct WrongForView : Error {
  explicit WrongForView(const Error& error) : Error(error) {}
};

struct BuiltIn {
  hubble_plugin plugin;
  Stage (*make_stage)(const hubble_frame&) = nullptr;  // Throws usage errors. Null for a filter.
};

extern const BuiltIn lens, invert, versor, selection, spin, blur;
std::span<const BuiltIn* const> built_ins();

inline Vec3 to_vec3(const double (&v)[3]) { return {v[0], v[1], v[2]}; }
inline Quat rotation_of(const hubble_frame& f) { return {f.rotation[3], f.rotation[0], f.rotation[1], f.rotation[2]}; }
inline bool is_given(const hubble_argument& argument) { return argument.text[0] != '\0'; }
Vec3 unit_vector(const hubble_argument& argument, const char* name);

// A chart at the float nearest to `origin`, in which `length` is about 1.
Chart chart_at(Vec3 origin, double length);
Vec3 in_chart(const Chart& chart, Vec3 offset);

}  // namespace hubble::plugin
