// Draws a live view's frames. First comes a *sketch*, with as many merged particles as fit in a moving frame's time.
// The exact picture follows in portions, which are short enough for input to come between them. It runs on the worker.
#pragma once

#include <array>
#include <optional>

#include "jobs/draw.hpp"
#include "live/coarsening.hpp"
#include "scene/frame.hpp"

namespace hubble {

class Refinement {
 public:
  explicit Refinement(const Master& master) : master_(master) {}

  // Does all that may take long before settled settings can be drawn, unless it was done for the last ones.
  void prepare(const Settings& settings);
  // Their first frame. If only the style changed, it keeps the maps.
  Frame start(const Settings& settings, bool is_moving);
  bool is_done() const { return drawn_ >= scene_.interaction.portion.to; }
  Frame advance();
  // The light of a portion would depend on the dust of all. So its sketches are hasty, and one step makes it exact.
  bool absorbs() const { return scene_.interaction.absorbs(); }
  // Warns of why the finished frame is blank, if it is, unless the last one was so for the same reason.
  void explain_blanks();

  void unprepare() { prepared_.reset(); }  // Another job has used the ranks.
  // Someone else has used them, and may have dealt the particles anew, so that the portions would no longer add up.
  void start_over();

  const Scene& scene() const { return scene_; }
  Backend backend() const { return backend_; }

 private:
  // What takes long when it changes: reading, searching for neighbours, matching two outputs and filling a GPU.
  struct Demands {
    Holding holding;
    std::shared_ptr<const Marks> marks;
    std::vector<Layer> layers;  // Without the values of their cuts.
    uint32_t plugin_columns = 0;

    bool operator==(const Demands&) const = default;
  };

  // All that the maps depend on.
  struct Drawn {
    Setup setup;
    Interaction interaction;
    std::vector<std::pair<double, bool>> units;  // Each layer's factor, and whether it is in magnitudes.

    bool operator==(const Drawn&) const = default;
  };

  // The time of a frame with no particles, which depends on the maps' size and modes.
  struct Overhead {
    Size size{0, 0};
    std::vector<Mode> modes;
    double milliseconds = 0;
    int uses = 0;
  };

  // The exact frames that absorbed.
  struct Absorbed {
    Size size{0, 0};
    double last_ms = 0;
    double milliseconds = 0;  // Of the quicker of the last two.
  };

  // How many particles fit in a moving frame.
  struct Pace {
    double estimate = 0;
    double used = 0;  // It follows only large changes of the estimate, since blocks change their levels with it.
  };

  Demands demands_of(const Settings& settings) const;
  bool is_quick_to_absorb() const;
  void time_absorbing();
  void draw_first(double particles, bool is_moving, bool is_whole);
  void adapt(Pace& pace, double particles, bool has_drawn_all) const;
  Frame sketch(double particles, bool waits = false, int coarseness = 1);
  Frame draw_up_to(double fraction);
  std::span<const ValueMap> ask(const Draw& request);
  void measure_overhead();
  double overhead_ms() const;
  double developing_ms(int coarseness) const;
  int coarseness_in_motion() const;

  Master master_;
  std::optional<Demands> prepared_;
  std::vector<Layer> last_layers_;  // That were prepared, even if the ranks have been used since.
  Box bounds_;

  Scene scene_;
  Setup setup_;
  std::optional<Drawn> in_maps_;
  std::vector<ValueMap> maps_;
  Frame frame_;
  std::vector<std::string> explained_;
  double count_ = 1;     // Of the particles on show.
  double sketched_ = 0;  // The particles in the last sketch, until the portions begin.
  double drawn_ = 1;     // Where the portions have got to.
  uint64_t memory_ = 0;
  double step_ = 1;
  double last_ms_ = 0;
  double travel_ms_ = 0;  // The part of that which the maps spent between the ranks.
  int coarseness_ = 1;    // Of the last sketch.
  Backend backend_ = Backend::automatic;

  Overhead overhead_;
  Absorbed absorbed_;
  LinkPace link_;
  std::array<Pace, 3> paces_;  // In the point modes, in the smooth ones, and with absorption.
};

}  // namespace hubble
