// A snapshot as a reader puts it together.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/open_options.hpp"
#include "io/snapshot.hpp"
#include "io/table.hpp"

namespace hubble::io {

// The dimension of a quantity whose name Hubble knows, and `otherwise` for any other.
Dimension dimension_of(std::string_view name, const Dimension& otherwise);

// A part, with the source of each of its quantities.
struct SourcedPart {
  Part about;
  std::vector<Source> sources;

  const Source* find(std::string_view name) const;
  const Source& at(std::string_view name) const;
  const Quantity* find_any(std::string_view names) const;  // The first that it has, of names with blanks between them.

  // These replace a quantity of the same name. Hubble's own names get their dimensions by themselves.
  void set(std::string_view name, Source source, const Dimension& dimension = {});
  // As x y z for "position", vx vy vz for "velocity", or else NAME, NAME_x ... or NAME_0 ... by their number.
  void set(std::string_view name, std::span<const Source> components, const Dimension& dimension = {});
  void rename(std::string_view from, std::string_view to);  // If it is there.
  void erase(std::string_view name);
};

struct Assembly {
  SnapshotInfo info;  // Without its parts.
  std::vector<SourcedPart> parts;
  std::vector<double> frame_times;  // Of a format that can hold several.
  // Tells a neighbouring snapshot from a side array. It comes from the opener, which alone knows all the formats.
  bool (*is_snapshot)(const std::string& path) = nullptr;
  // The header of the output that is numbered next to this one, if there is one. It may be empty.
  std::function<std::optional<SnapshotInfo>()> neighbor;

  void note(const std::string& text);  // Once.
  void guess(Guess assumed);           // It is noted too.
};

class AssembledSnapshot : public Snapshot {
 public:
  explicit AssembledSnapshot(Assembly assembly);

  const SnapshotInfo& info() const final { return info_; }
  void read(size_t part, uint64_t first, size_t count, std::span<const Destination> destinations) const final;
  bool is_single(size_t part, std::string_view quantity) const final {
    return parts_.at(part).at(quantity).is_single();
  }
  const SourcedPart& sources(size_t part) const { return parts_.at(part); }
  void set(size_t part, std::string_view name, Source source, const Dimension& dimension);  // Before it is shared.
  const std::vector<double>& frame_times() const { return frame_times_; }  // Of every frame in the file.

 private:
  SnapshotInfo info_;
  std::vector<SourcedPart> parts_;
  std::vector<double> frame_times_;
};

// Checks that the frame asked for is among the file's: those of frame_times, or else one.
size_t choose_frame(Assembly& assembly, const OpenOptions& options);

// Puts --length-unit and --mass-unit in place of the file's. Says whether either was given.
bool apply_given_units(Units& units, const OpenOptions& options);

// Sets the unit of velocity of a run with G = 1, if those of length and mass are known.
void set_velocity_for_unit_gravity(Units& units);

// Gives each star part that has a tform its age. Formation times are times, or else expansion factors. The former are
// counted up to `now`, which is by default the snapshot's time.
void add_ages(Assembly& assembly, bool tform_is_expansion, std::optional<double> now = std::nullopt);

}  // namespace hubble::io
