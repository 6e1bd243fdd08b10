#include "session/source.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>

#include "core/cancel.hpp"
#include "core/log.hpp"
#include "dataset/quantities.hpp"
#include "session/halo_view.hpp"
#include "session/resolve.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

constexpr size_t kept_open = 2;  // A live view and its worker may be at different outputs.
constexpr size_t kept_catalogs = 4;
constexpr uint64_t memory_of_sample = 32'000'000;  // That of an atlas.
constexpr double stray_allowance = 1.1;  // Codes wrap particles only now and then, so some lie just outside the box.

std::string title_of(const Input& input, const SnapshotInfo& info) {
  if (!input.sample.empty()) return input.sample;
  if (input.path.empty()) return info.path;
  const std::filesystem::path path = std::filesystem::absolute(input.path).lexically_normal();
  return (path.has_filename() ? path : path.parent_path()).filename();
}

std::shared_ptr<const SnapshotInfo> with_found_halos(SnapshotInfo info) {
  for (Part& part : info.parts) {
    std::erase_if(part.quantities, [](const Quantity& quantity) { return quantity.name == halo_name; });
    part.quantities.push_back({halo_name, dimensions::number});
  }
  return std::make_shared<const SnapshotInfo>(std::move(info));
}

using KeptHalos = std::pair<Holding, std::shared_ptr<const HaloCatalog>>;

// All that a catalogue depends on.
Holding key_of_halos(const Settings& settings, const Facts& facts) {
  const Holding holding = setup_of(settings, facts).holding;
  return {.input = holding.input, .load = holding.load, .period = holding.period, .halo_search = holding.halo_search};
}

}  // namespace

Source::Source(std::vector<std::string> files, std::shared_ptr<OpenInputs> inputs)
    : files_(std::move(files)), inputs_(std::move(inputs)), sample_inputs_(inputs_) {}

Source::Source(std::shared_ptr<OpenInputs> arrays, std::shared_ptr<const ArraySnapshot> sample)
    : inputs_(std::move(arrays)),
      outputs_(std::make_shared<const std::vector<Output>>(1, Output{"", 0, inputs_->arrays()->info().time})),
      sample_inputs_(std::make_shared<OpenInputs>(std::move(sample))) {}

bool Source::names(const std::string& path) const {
  std::error_code absent;
  return std::ranges::any_of(files_,
                             [&](const std::string& file) { return std::filesystem::equivalent(file, path, absent); });
}

std::vector<std::string> Source::files_of_series(const Settings& settings) {
  std::vector<std::string> files;
  timeline(settings);  // Once this has found the outputs, they never change.
  for (size_t k = 0; outputs_ && k < outputs_->size(); ++k) {
    std::ranges::copy(outputs_->at(k).files, std::back_inserter(files));
  }
  return files;
}

std::vector<std::string> Source::inputs_of_run(const Settings& settings) {
  std::vector<std::string> files = files_of_series(settings);
  facts(settings);
  const std::scoped_lock lock(mutex_);
  files.insert(files.end(), files_read_.begin(), files_read_.end());
  return files;
}

void Source::add_inputs(std::span<const std::string> paths) {
  const std::scoped_lock lock(mutex_);
  files_read_.insert(paths.begin(), paths.end());
}

// Opening may take long, so it holds no lock that the facts of an open output need.
std::shared_ptr<const Snapshot> Source::open(const Input& input) {
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [known, snapshot] : last_opened_) {
      if (known == input) return snapshot;
    }
  }
  const Interruptible section;
  std::shared_ptr<const Snapshot> snapshot = inputs_->open(input);
  add_inputs(snapshot->info().files);
  const std::scoped_lock lock(mutex_);
  if (last_opened_.size() == kept_open) last_opened_.pop_front();
  last_opened_.emplace_back(input, snapshot);
  return snapshot;
}

std::vector<Output> Source::find(const OpenOptions& options) {
  if (std::error_code absent; files_.size() == 1 && !std::filesystem::is_directory(files_.front(), absent)) {
    const std::shared_ptr<const Snapshot> only = open({files_.front(), options});
    if (only->info().frames == 1) return {{files_.front(), 0, only->info().time, only->info().files}};
  }
  const Interruptible section;
  return find_outputs(files_, options);
}

Timeline Source::timeline(const Settings& settings) {
  const std::scoped_lock lock(outputs_mutex_);
  if (!outputs_ && !files_.empty()) outputs_ = std::make_shared<const std::vector<Output>>(find(settings.open));
  return {outputs_, settings};
}

Facts Source::facts(const Settings& settings) {
  Facts facts{timeline(settings)};
  const Input input = facts.timeline.input(static_cast<size_t>(settings.position));
  const std::shared_ptr<const Snapshot> snapshot = open(input);
  const SnapshotInfo& info = snapshot->info();
  facts.header = {snapshot, &info};
  facts.halo_search = halo_search_in(*snapshot, settings);
  if (facts.halo_search) facts.header = with_found_halos(info);
  facts.title = title_of(input, info);
  facts.time = facts.timeline.time_at(settings.position);
  facts.units = info.units;
  const bool is_between = settings.position != std::floor(settings.position);
  if (is_between && info.units.cosmological && info.time > 0) facts.units.expansion *= facts.time / info.time;
  const std::scoped_lock lock(mutex_);
  facts.period = settings.period.value_or(dropped_periods_.contains(settings.open.param_file) ? Vec3{0} : info.period);
  if (!catalogs_.empty()) {
    const auto kept = std::ranges::find(catalogs_, key_of_halos(settings, facts), &KeptHalos::first);
    if (kept != catalogs_.end()) facts.halos = kept->second;
  }
  return facts;
}

std::shared_ptr<const Snapshot> Source::snapshot(const Settings& settings) {
  return open(timeline(settings).input(static_cast<size_t>(settings.position)));
}

void Source::keep_halos(const Settings& settings, std::shared_ptr<const HaloCatalog> catalog) {
  Holding key = key_of_halos(settings, facts(settings));
  const std::scoped_lock lock(mutex_);
  if (catalogs_.size() == kept_catalogs) catalogs_.pop_front();
  catalogs_.emplace_back(std::move(key), std::move(catalog));
}

Facts Source::facts_within(const Settings& settings, const Box& bounds) {
  Facts found = facts(settings);
  found.bounds = bounds;
  for (int axis = 0; axis < 3 && !settings.period && !bounds.empty(); ++axis) {
    if (found.period[axis] <= 0 || bounds.size()[axis] <= stray_allowance * found.period[axis]) continue;
    warn(
        "{}: its particles do not fit in its periodic box of side {:g}, so it is taken as open; --period overrides "
        "this",
        found.info().path, found.period[axis]);
    found.period = Vec3{0};
    const std::scoped_lock lock(mutex_);
    dropped_periods_.insert(settings.open.param_file);
  }
  return found;
}

Facts Source::facts_of_sample(const Settings& settings) {
  Box bounds;
  use_sample(settings, [&](Engine& sample) {
    sample.load(families_on_show(settings));
    bounds = sample.bounds();
  });
  return facts_within(settings, bounds);
}

uint64_t Source::count_with_further_digits(const Settings& settings, const std::string& quantity) {
  const std::shared_ptr<const Snapshot> shown = snapshot(settings);
  const std::vector<Part>& parts = shown->info().parts;
  uint64_t count = 0;
  for (size_t part = 0; part < parts.size(); ++part)
    count += parts[part].has(quantity) && !shown->is_single(part, quantity) ? parts[part].count : 0;
  return count;
}

double Source::in_file_units(const TypedLength& length, const Settings& settings) {
  if (length.is_in_r200) return length.amount.value * r200_of(settings);
  if (length.amount.unit_kpc == 0) return length.amount.value;
  return hubble::in_file_units(length.amount, facts(settings).units, settings.style.units);
}

void Source::use_sample(const Settings& settings, const std::function<void(Engine&)>& use) {
  const Facts known = facts(settings);
  const uint64_t memory = settings.memory > 0 ? std::min(settings.memory / 8, memory_of_sample) : memory_of_sample;
  Setup setup{.holding = setup_of(settings, known).holding, .memory = memory, .marks = settings.marks};
  Holding& holding = setup.holding;
  const SnapshotInfo& info = sample_inputs_->arrays() ? sample_inputs_->arrays()->info() : known.info();
  const uint64_t on_show = count_in(info, families_on_show(settings));
  const uint64_t count = on_show > 0 ? on_show : info.count();  // The default view then frames all the others.
  holding.load.fraction = sampled_particles / static_cast<double>(std::max(sampled_particles, count));
  holding.next.reset();
  holding.halo_search.reset();
  holding.smoothing.cache.clear();
  holding.smoothing.processor = Processor::cpu;
  if (holding.backend != Backend::scalar) holding.backend = Backend::simd;

  const std::scoped_lock lock(sample_mutex_);
  const Hush hush;
  sample_.configure(setup);
  use(sample_);
}

}  // namespace hubble
