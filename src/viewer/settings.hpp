// All that options and commands can change. Lengths are in the file's units; what is not set is chosen from the file.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/scale.hpp"
#include "io/open.hpp"
#include "particles/smoothing_options.hpp"
#include "render/renderer.hpp"

namespace hubble {

// What undo, named views and keyframes keep.
struct Camera {
  std::optional<Vec3> center;
  std::optional<double> width;
  Quat rotation{1, 0, 0, 0};
  double z_shift = 0;
  double depth = infinity;
  double perspective = 0;
  Vec3 rest_velocity{0};

  bool operator==(const Camera&) const = default;
};

struct Keyframe {
  double seconds = 0;  // Into the film.
  Camera camera;       // With its centre and width set.
  double position = 0;
  double sample_time = 0;
};

// Some families with colours of their own.
struct FamilyLayer {
  Selection selection;
  std::string colormap;  // Empty for the family's.
};

enum class MarkStyle { highlight, alone, off };
enum class Background { automatic, black, white };
using Ids = std::shared_ptr<const std::vector<int64_t>>;  // Rising. Null for none.

struct Style {
  std::string colormap;  // Empty to suit the quantity.
  std::optional<Scale> scale;
  std::optional<Range> range;  // In the units shown.
  UnitSystem units = UnitSystem::file;
  Background background = Background::automatic;
  bool sobel = false;
  bool colorbar = true;
  bool scalebar = true;
  bool caption = true;
  bool triad = true;
  bool outline = false;
  bool bare = false;
  std::string panels;
  std::string spheres_file;
  std::shared_ptr<const std::vector<Sphere>> spheres;
};

struct FrameSpan {
  uint64_t first = 0;
  std::optional<uint64_t> end;  // One past the last.
};

struct FilmOptions {
  uint64_t turntable = 0;
  uint64_t substeps = 0;  // 0 to suit the length of the series.
  double fps = 30;
  FrameSpan frames;
  bool resume = false;
  std::vector<Keyframe> keyframes;
};

struct Settings {
  // What is loaded.
  std::string sample;
  uint64_t sample_particles = 0;
  uint64_t sample_outputs = 1;
  double sample_time = 0;
  OpenOptions open;
  std::optional<Sphere> region;
  std::optional<Vec3> period;
  SmoothingOptions smoothing;
  double position = 0;  // In the series, counted in outputs from 0.

  // What is drawn.
  std::optional<Mode> mode;
  Selection selection;
  std::vector<FamilyLayer> layers;
  std::optional<double> mask;
  std::string quantity;
  std::string weight;
  std::vector<std::string> plugins;
  Ids marks;
  MarkStyle mark_style = MarkStyle::highlight;
  bool follow = false;

  // From where, and how it looks.
  Camera camera;
  Size size;
  bool tile = false;
  Style style;
  FilmOptions film;

  // How fast.
  uint64_t quick = 0;  // 0 for all the particles.
  TreeOptions tree;
  Backend backend = Backend::automatic;
  int threads = 0;  // 0 for this rank's share of the cores.

  // What a live view remembers.
  std::vector<Camera> undo;
  std::map<std::string, Camera> named_views;
  bool playing = false;
  bool lens = false;
};

}  // namespace hubble
