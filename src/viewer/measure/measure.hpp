// What the measuring commands share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "viewer/options/rows.hpp"

namespace hubble::measure {

std::vector<Option> id_rows();
std::vector<Option> click_rows();
std::vector<Option> mark_rows();
std::vector<Option> pixel_rows();
std::vector<Option> sphere_rows();

// The request to call one of analysis/'s functions on all ranks.
template <auto function, class... Arguments>
struct Measurement {
  Selection selection;
  Observer observer;
  std::tuple<Arguments...> arguments;

  auto run(Engine& engine) const {
    const Subject subject = engine.subject(selection, observer);
    return std::apply([&](const Arguments&... each) { return function(subject, each...); }, arguments);
  }
  template <class Archive>
  void serialize(Archive& archive) {
    archive(selection, observer);
    std::apply(archive, arguments);
  }
};

// function(subject, arguments...), of the selected particles.
template <auto function, class... Arguments>
auto ask(Viewer& viewer, const Selection& selection, const Arguments&... arguments) {
  viewer.load(selection);
  return viewer.ask(Measurement<function, Arguments...>{selection, viewer.observer(), {arguments...}});
}

// "R", "X,Y,Z,R" or nothing, as typed.
class SphereArgument {
 public:
  explicit SphereArgument(std::string_view text);
  SphereChoice in_file_units(Viewer& viewer) const;

 private:
  std::vector<Length> center_;
  std::optional<Length> radius_;
};

// What is left out comes from the view: its centre, and half its width.
Sphere sphere_of(Viewer& viewer, const SphereChoice& choice);

// A result, as lines of "name: value unit".
class Report {
 public:
  explicit Report(Viewer& viewer) : viewer_(viewer) {}

  void add(std::string_view name, std::string_view value, std::string_view unit = {});
  void add(std::string_view name, double value, const Dimension& dimension);
  void add(std::string_view name, Vec3 value, const Dimension& dimension);
  void add_position(std::string_view name, Vec3 position);  // In the file's coordinates, as `center` takes it.
  void print() const { viewer_.print(text_); }

 private:
  Conversion unit_of(const Dimension& dimension) const;

  Viewer& viewer_;
  std::string text_;
};

}  // namespace hubble::measure
