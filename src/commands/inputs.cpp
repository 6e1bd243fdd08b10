#include "commands/inputs.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "io/open.hpp"

namespace hubble {
namespace {

using Inode = std::pair<dev_t, ino_t>;

// Nothing but a regular file is ever replaced.
std::optional<Inode> inode_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Inode{status.st_dev, status.st_ino};
}

std::vector<std::string> files_of(const Step& step, Option::Trait trait, const Option::Files& files) {
  if (!step.action.has_effect() || !(files || step.option->has(trait))) return {};
  return files ? files(step.command.argument) : std::vector{step.command.argument};
}

std::vector<std::string> existing_files(const Step& step, Option::Trait trait, const Option::Files& files) {
  std::vector<std::string> paths = files_of(step, trait, files);
  std::erase_if(paths, [](const std::string& path) { return !inode_of(path); });
  return paths;
}

// A picture that an earlier step saves is the run's own, even if the last run left one of that name.
std::vector<std::string> inputs_from_outside(std::span<const Step> steps) {
  std::vector<std::string> inputs;
  std::set<std::string> saved;
  for (const Step& step : steps) {
    if (!saved.contains(step.action.restores)) std::ranges::move(inputs_of({&step, 1}), std::back_inserter(inputs));
    if (!step.action.saves.empty()) saved.insert(step.action.saves);
  }
  return inputs;
}

struct Target {
  std::string path;
  Command command;
};

std::vector<Target> targets_of(const Session& session, std::span<const Step> steps) {
  std::vector<Target> targets;
  if (const std::string& record = session.launch.record; inode_of(record)) {
    targets.push_back({record, {"record", record, Caller::flag}});
  }
  for (const Step& step : steps) {
    for (const std::string& path : existing_files(step, Option::writes, step.option->outputs)) {
      targets.push_back({path, step.command});
    }
  }
  return targets;
}

void check_targets(std::span<const Target> targets, std::span<const std::string> inputs, const Source& source) {
  std::map<std::optional<Inode>, std::string> by_inode;
  for (const std::string& input : inputs) {
    if (const auto inode = inode_of(input)) by_inode.try_emplace(inode, input);
  }
  for (const auto& [path, command] : targets) {
    const auto found = by_inode.find(inode_of(path));
    // A glob also names earlier pictures, which are passed over, and copies of snapshots, which are still the user's.
    const bool is_input = found != by_inode.end() || (looks_like_snapshot(path) && source.names(path));
    if (!is_input) continue;
    const std::string alias = found == by_inode.end() || found->second == path ? "" : " as " + found->second;
    const std::string message = fmt::format("{} is read by this run{}, so it is not replaced", path, alias);
    blame(command, [&] { throw usage_error("{}; choose another name", message); });
  }
}

// The record is written last, and would take the place of such a result.
void keep_apart_from_record(const std::string& record, std::span<const Step> steps) {
  const auto place_of = [](const std::string& path) {
    std::error_code unreachable;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unreachable), unreachable);
  };
  if (record.empty()) return;
  const std::filesystem::path place_of_record = place_of(record);
  if (place_of_record.empty()) return;
  for (const Step& step : steps) {
    if (step.option->has(Option::launches)) continue;
    for (const std::string& path : files_of(step, Option::writes, step.option->outputs)) {
      if (place_of(path) != place_of_record) continue;
      blame(step.command, [&] { throw usage_error("{} is also the record; choose another name", path); });
    }
  }
}

}  // namespace

std::vector<std::string> inputs_of(std::span<const Step> steps) {
  std::vector<std::string> inputs;
  for (const Step& step : steps) {
    for (std::string& path : existing_files(step, Option::reads, step.option->inputs))
      inputs.push_back(std::move(path));
  }
  return inputs;
}

void protect_inputs(const Session& session, std::span<const Step> steps, Source& source) {
  keep_apart_from_record(session.launch.record, steps);
  const std::vector<std::string> named = inputs_from_outside(steps);
  if (const std::vector<Target> targets = targets_of(session, steps); !targets.empty()) {
    std::vector<std::string> inputs = source.inputs_of_run(session.settings);
    inputs.insert(inputs.end(), named.begin(), named.end());
    check_targets(targets, inputs, source);
  }
  source.add_inputs(named);
}

}  // namespace hubble
