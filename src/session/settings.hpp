// What is shown, as plain values that can be copied and compared. Lengths are in the file's units; what is not set is
// chosen from the file.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/marks.hpp"
#include "analysis/sphere.hpp"
#include "dataset/halo_search.hpp"
#include "dataset/smoothing_options.hpp"
#include "io/halos/stored_group.hpp"
#include "io/open.hpp"
#include "render/renderer.hpp"
#include "scene/style.hpp"
#include "session/viewpoint.hpp"

namespace hubble {

using Moment = std::pair<double, double>;  // A position in the series, and the time there.

struct Keyframe {
  double seconds = 0;  // Into the film.
  Viewpoint camera;    // With its centre and width set.
  double position = 0;
  double sample_time = 0;

  bool operator==(const Keyframe&) const = default;
};

// Some families with colours of their own.
struct FamilyLayer {
  Selection selection;
  std::string colormap;  // Empty for the family's.

  bool operator==(const FamilyLayer&) const = default;
};

// What is left out comes from the view.
struct SphereChoice {
  std::optional<Vec3> center;
  std::optional<double> radius;

  bool operator==(const SphereChoice&) const = default;
};

// What contours or arrows show.
struct OverlayChoice {
  std::string text;                   // As it was typed; empty for none.
  std::optional<Selection> families;  // Without them it takes those on show.
  std::vector<std::string>
      quantities;           // None for contours of the density, one for those of a mean, and three for arrows.
  std::string vector_name;  // For the key of arrows.

  bool operator==(const OverlayChoice&) const = default;
};

// What dims the map.
struct AbsorberChoice {
  std::string text;                   // As it was typed; empty for none.
  std::optional<Selection> families;  // Without them it is the particles on show, after their cuts.
  std::string cross_section;

  bool operator==(const AbsorberChoice&) const = default;
};

class Population;

// Starlight.
struct LightChoice {
  std::vector<std::string> bands;           // None, one, or those of red, green and blue.
  double dust = 0;                          // It multiplies the dust's mass; 0 for no dust.
  std::string population;                   // The file of a table; empty for the built-in one.
  std::shared_ptr<const Population> table;  // What was read from it.

  bool operator==(const LightChoice&) const = default;
};

// A figure that shows each of its subjects in each of its views.
struct PanelPlan {
  // What it leaves open comes from the other settings.
  struct Subject {
    std::string family;  // As it was typed; empty for the particles on show.
    Selection families;
    std::optional<std::string> quantity;  // An empty one stands for the plain map.
    std::string colormap;
    std::optional<Range> range;

    bool operator==(const Subject&) const = default;
  };
  std::string text;                // As it was typed; empty for no figure.
  std::vector<std::string> views;  // "face-on", "edge-on", one of the axis_names or "current".
  std::vector<Subject> subjects;   // None stands for the map on show.
  bool has_views_in_rows = false;  // Otherwise each view is a column, and each subject a row.

  bool operator==(const PanelPlan&) const = default;
};

// Equal bins of a quantity. The texts are as they were typed, and the quantity is empty for no cube.
struct CubeChoice {
  std::string quantity;
  std::string low, high;
  int channels = 0;

  bool operator==(const CubeChoice&) const = default;
};

struct GridChoice {
  int cells = 0;  // Along each side; 0 for no grid.
  LineShape assignment = LineShape::sph;

  bool operator==(const GridChoice&) const = default;
};

// A phase diagram: see session/phase.hpp. The horizontal axis comes first, and texts are as they were typed.
struct PhaseChoice {
  std::array<std::string, 2> quantities;  // They are empty for no diagram.
  std::array<std::string, 4> limits;      // X0, X1, Y0 and Y1. An empty one is chosen from the particles.
  std::array<std::optional<Scale>, 2> scales;
  std::optional<std::array<Stretch, 2>> axes;  // What these have come to, in the units shown. No option sets it.

  bool operator==(const PhaseChoice&) const = default;
};

// Where the haloes come from.
struct HaloOptions {
  bool finds = false;  // By friends-of-friends.
  std::string file;    // Otherwise a catalogue or "auto". If this is empty too, an atlas may still have its own.
  HaloSearch search;

  bool operator==(const HaloOptions&) const = default;
};

enum class Attitude { face_on, edge_on };

// How the view was turned, so that it can be worked out anew for another halo.
struct HaloFraming {
  std::optional<Attitude> attitude;
  std::optional<double> spin_radius;  // The argument of face-on or edge-on.
  bool has_spin_radius_in_r200 = false;
  Quat found_rotation{1, 0, 0, 0};     // What the attitude came to. Later turns are made again after it.
  std::optional<Vec3> given_velocity;  // A rest velocity that the user gave, which holds for every halo.

  bool operator==(const HaloFraming&) const = default;
};

enum class MarkStyle { highlight, alone, off };

struct FrameSpan {
  uint64_t first = 0;
  std::optional<uint64_t> end;  // One past the last.

  bool operator==(const FrameSpan&) const = default;
};

struct FilmOptions {
  uint64_t turntable = 0;
  uint64_t substeps = 0;  // 0 to suit the length of the series.
  double duration = 0;    // In seconds; 0 for what the rest gives.
  double fps = 30;
  FrameSpan frames;
  std::optional<FrameSpan> each_halo;
  bool resume = false;
  std::vector<Keyframe> keyframes;

  bool operator==(const FilmOptions&) const = default;
};

struct Settings {
  // What is loaded.
  std::string sample;
  uint64_t sample_particles = 0;
  uint64_t sample_outputs = 1;
  double sample_time = 0;
  OpenOptions open;
  std::optional<Sphere> region;
  std::optional<StoredGroup> region_group;  // In its place.
  std::optional<Vec3> period;
  SmoothingOptions smoothing;
  HaloOptions halos;
  double position = 0;  // In the series, counted in outputs from 0.

  // What is drawn.
  std::optional<Mode> mode;
  Selection selection;  // Its families alone.
  std::vector<FamilyLayer> layers;
  std::vector<Definition> definitions;
  std::vector<std::string> cuts;  // These, the quantity and the weight are as typed: see session/typed.hpp.
  std::optional<double> mask;
  std::string quantity;
  std::string weight;
  std::string sum, integrand;  // At most one is set.
  Statistic statistic = Statistic::mean;
  double least_h = 0;
  double most_h = infinity;
  CubeChoice cube;  // There is either a cube or a grid.
  std::string line_width;
  std::optional<int> channel;  // The one that pictures show.
  GridChoice grid;
  PhaseChoice phase;
  bool keeps_planes = false;  // The frame is for an array, and not for a picture. No option sets this.
  OverlayChoice contour, arrows;
  AbsorberChoice absorber;
  int depth_planes = DepthPlanes::usual;
  LightChoice light;
  std::vector<std::string> plugins;
  std::shared_ptr<const Marks> marks;  // Null for none.
  MarkStyle mark_style = MarkStyle::highlight;
  bool follow = false;
  std::optional<Moment> followed_at;  // The one at which the centre was last put on the marks.
  std::shared_ptr<const Marks> core;  // The innermost particles of the halo that is followed; null until needed.
  std::optional<ChosenHalo> core_of;  // Their halo. Undo or a named view may have brought back another since.

  // What is measured.
  SphereChoice profile;
  Binning binning;

  // From where, and how it looks.
  Viewpoint camera;
  HaloFraming framing;
  std::optional<Vec3> default_center;  // The last one that Hubble chose, for want of the user's.
  bool has_chosen_rotation = false;    // The user gave one, so a flat run is not turned to face the viewer.
  Size size;
  bool tile = false;
  Style style;
  PanelPlan panels;
  FilmOptions film;

  // What is written.
  std::optional<std::vector<std::string>> keep;  // The quantities that an atlas gets, if not all.

  // How fast.
  uint64_t quick = 0;   // 0 for all the particles.
  uint64_t detail = 0;  // 0 for an exact frame.
  TreeOptions tree;
  Backend backend = Backend::automatic;
  int threads = 0;  // 0 for this rank's share of the cores.
  uint64_t memory =
      0;  // The bytes that a rank may use to write or view an atlas; 0 for its share of half of what is free.

  bool operator==(const Settings&) const = default;
};

}  // namespace hubble
