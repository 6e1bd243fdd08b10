#include "viewer/recorder.hpp"

#include <filesystem>

#include "core/atomic_file.hpp"
#include "io/open.hpp"
#include "viewer/viewer.hpp"

namespace hubble {
namespace {

bool is_state(const Option& option) { return option.has(Option::of_view) || option.name == "at"; }

}  // namespace

Recorder::Recorder(Viewer& viewer) : viewer_(viewer) {
  for (const Option& option : options()) {
    if (is_state(option)) replayed_[&option] = option.get(Settings{});
  }
}

std::string Recorder::changes_since(Values& known) const {
  std::string text;
  for (auto& [option, value] : known) {
    std::string now = option->get(viewer_.settings());
    if (now == value) continue;
    for (const Command& command : commands_for(*option, now)) text += command.text() + "\n";
    if (option->name == "family") known[find_option("layers")] = "off";
    value = std::move(now);
  }
  return text;
}

void Recorder::run(const Step& step) {
  const Option& option = *step.option;
  const bool has_effect = step.action.change || step.action.work;
  const bool verbatim = has_effect && !option.has(Option::unrecorded) && (!is_state(option) || step.action.work);
  if (verbatim) keep_changes();
  viewer_.run(step);
  if (!verbatim) return;
  lines_ += step.command.text() + "\n";
  // A replay may differ in whether the centre was chosen, and so in where these commands put it.
  if (option.topic == Topic::view && step.action.work) replayed_[find_option("center")].clear();
}

void Recorder::keep_changes() { lines_ += changes_since(replayed_); }

std::string Recorder::script() const {
  Values known = replayed_;
  return "# Replay with: hubble FILE --script THIS -o OUT.png\n" + lines_ + changes_since(known);
}

void Recorder::write() const {
  if (const std::string& path = viewer_.settings().job.record; !path.empty()) write_file(path, script());
}

void Recorder::check_path(Viewer& viewer) {
  const std::string& path = viewer.settings().job.record;
  if (path.empty()) return;
  check_writable(path);
  std::error_code absent;
  if (viewer.timeline().names(path) || (std::filesystem::exists(path, absent) && looks_like_snapshot(path))) {
    throw usage_error("--record: {} is a snapshot; choose another name", path);
  }
}

}  // namespace hubble
