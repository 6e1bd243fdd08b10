#include "series/outputs.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "core/log.hpp"
#include "core/progress.hpp"
#include "io/assembly.hpp"
#include "io/listings.hpp"
#include "io/paths.hpp"
#include "series/unit_changes.hpp"

namespace hubble {
namespace {

// The path with each run of digits changed.
std::string with_numbers(const std::string& path, std::string (*change)(const std::string&)) {
  std::string changed;
  for (size_t at = 0; at < path.size();) {
    const size_t end = std::min(path.find_first_not_of("0123456789", at), path.size());
    changed += end > at ? change(path.substr(at, end - at)) : path.substr(at, 1);
    at = std::max(end, at + 1);
  }
  return changed;
}

// Puts run.9 before run.10.
std::string sort_key(const std::string& path) {
  return with_numbers(path, [](const std::string& digits) { return fmt::format("{:0>20}", digits); });
}

// The same for all outputs of a run, and not for their side arrays.
std::string pattern_of(const std::string& path) {
  return with_numbers(path, [](const std::string& /*digits*/) { return std::string("#"); });
}

// A run's folder may keep each output in a folder of its own, so two levels are searched.
void add_files(const std::string& path, int levels, std::vector<std::string>& files) {
  if (!io::is_folder(path) || looks_like_snapshot(path)) {
    files.push_back(path);
  } else if (levels > 0) {
    for (const std::string& name : io::names_in(path)) add_files(io::with_slash(path) + name, levels - 1, files);
  }
}

// Those that begin as snapshots do, and those named like them, which may be damaged or only just begun. A name that is
// no file may be the base of a set. With no snapshot among the files, they may be tables.
std::vector<std::string> candidates_among(std::span<const std::string> paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) add_files(path, 2, files);
  std::set<std::pair<std::string, std::string>> in_order;
  for (const std::string& file : files) in_order.emplace(sort_key(file), file);
  files.clear();
  for (const auto& [key, file] : in_order) files.push_back(file);
  std::set<std::string> patterns;
  for (const std::string& file : files) {
    if (!patterns.contains(pattern_of(file)) && (!io::exists(file) || looks_like_snapshot(file)))
      patterns.insert(pattern_of(file));
  }
  if (patterns.empty()) {
    for (const std::string& file : files) {
      if (patterns.contains(pattern_of(file))) continue;
      try {
        open_snapshot(file);
        patterns.insert(pattern_of(file));
      } catch (const Error&) {
        if (files.size() == 1) throw;
      }
    }
  }
  std::erase_if(files, [&](const std::string& file) { return !patterns.contains(pattern_of(file)); });
  return files;
}

// SNAP.gz or SNAP.pot beside SNAP, or SWIFT's SNAP.hdf5 beside SNAP.0.hdf5.
bool is_copy(const Output& output, const Output& before) {
  const std::string& path = output.path;
  return output.time == before.time && output.frame == before.frame &&
         (path.starts_with(before.path + ".") || before.path == path.substr(0, path.rfind('.')) + ".0.hdf5");
}

}  // namespace

std::vector<Output> find_outputs(std::span<const std::string> paths, const OpenOptions& options) {
  HUBBLE_CHECK(!paths.empty(), "no paths");
  const io::KeptListings listings;
  const std::vector<std::string> candidates = candidates_among(paths);
  OpenOptions first_frame = options;
  first_frame.frame = 0;

  std::vector<Output> outputs;
  std::set<std::string> used;
  std::optional<Error> failure;  // Forgiven only if no output comes after it.
  std::string failed;
  std::optional<SnapshotInfo> first;
  std::string change;                      // The first change of units.
  std::map<std::string, double> time_gyr;  // By the path: its unit of time, or 0 if its time is not one of known unit.
  Progress progress("Looking at the outputs", candidates.size());
  for (const std::string& path : candidates) {
    progress.advance();
    if (used.contains(path)) continue;
    std::shared_ptr<const Snapshot> snapshot;
    try {
      snapshot = open_snapshot(path, first_frame);
    } catch (const Error& error) {
      if (error.fault() != Fault::data || outputs.empty() || !io::exists(path)) throw;
      if (!failure) failed = path;
      failure = failure.value_or(error);
      continue;
    }
    if (failure) throw Error(*failure);
    const SnapshotInfo& info = snapshot->info();
    if (!used.insert(info.files.at(0)).second) continue;
    used.insert(info.files.begin(), info.files.end());
    if (!first) first = info;
    if (change.empty()) change = series::unit_change(*first, info);
    time_gyr[path] = info.units.cosmological ? 0 : info.units.time_gyr();
    const std::vector<double>& times = dynamic_cast<const io::AssembledSnapshot&>(*snapshot).frame_times();
    for (size_t frame = 0; frame < times.size(); ++frame) {
      outputs.push_back({path, static_cast<int>(frame), std::isfinite(times[frame]) ? times[frame] : 0, info.files});
    }
  }
  if (failure) warn("the last output, {}, is skipped as unfinished ({})", failed, failure->what());
  if (outputs.empty()) {
    throw data_error("{}{}: no snapshot is there; check the names", paths[0],
                     paths.size() > 1 ? " and the others" : "");
  }

  if (!change.empty()) {
    warn("{}; a centre, a width, a range and a time are kept as numbers, so their meaning changes between outputs",
         change);
  }
  const bool by_gyr = !change.empty() && std::ranges::all_of(time_gyr, [](const auto& one) { return one.second > 0; });
  std::ranges::stable_sort(outputs, {},
                           [&](const Output& output) { return output.time * (by_gyr ? time_gyr[output.path] : 1); });
  std::vector<Output> distinct;
  for (Output& output : outputs) {
    if (distinct.empty() || !is_copy(output, distinct.back())) distinct.push_back(std::move(output));
  }
  return distinct;
}

}  // namespace hubble
