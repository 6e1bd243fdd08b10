// Rank 0 leads each call as it leads the program, while the others serve it. It then shares the result.
#include "hubble/dataset.hpp"

#include "commands/arguments.hpp"
#include "commands/options.hpp"
#include "commands/rows/sphere_argument.hpp"
#include "commands/runner.hpp"
#include "dataset/gathered_sample.hpp"
#include "dataset/quantities.hpp"
#include "hubble/dataset_state.hpp"
#include "hubble/own_arrays.hpp"
#include "hubble/results.hpp"
#include "jobs/finding.hpp"
#include "jobs/panels.hpp"
#include "jobs/spheres.hpp"
#include "session/framing.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

std::vector<Step> steps_of(const Keywords& keywords) {
  std::vector<Step> steps;
  for (const auto& [name, value] : keywords) {
    const Option& option = *steps.emplace_back(options().compile({canonical_name(name), value})).option;
    if (option.has(Option::prints) || (option.has(Option::writes) && !option.get)) {
      throw usage_error("{} gives a result, so it is no keyword; call map(), measure(), profile() or save()", name);
    }
  }
  return options().in_order(steps);
}

// The session after some steps, which are all checked before the first one runs.
Session after(Session session, std::span<const Step> steps, const Master& master) {
  check_steps(session, steps, master.source);
  run_steps(session, steps, master, [](const Outcome&) {});
  return session;
}

Sphere sphere_named(const std::string& text, Settings& settings, Source& source) {
  return sphere_of(rows::SphereArgument(text).in_file_units(settings, source), settings, source);
}

// The public structs know nothing of archives, so their members are listed here.
template <class Archive>
void list_members(Archive& archive, std::string& text) {
  archive(text);
}
template <class Archive>
void list_members(Archive& archive, Map& map) {
  auto& [size, values, empty_is_nan, name, unit, extent] = map;
  auto& [left, right, bottom, top, length_unit] = extent;
  archive(size, values, empty_is_nan, name, unit, left, right, bottom, top, length_unit);
}
template <class Archive>
void list_members(Archive& archive, DatasetInfo& info) {
  auto& [title, particles, time, outputs, families, quantities] = info;
  archive(title, particles, time, outputs, families, quantities);
}
template <class Archive>
void list_members(Archive& archive, Measurements& measurements) {
  size_t count = measurements.all.size();
  archive(count);
  measurements.all.resize(count);
  for (auto& [name, values, unit] : measurements.all) archive(name, values, unit);
}

template <class Result>
struct Travelling {
  Result result;
  template <class Archive>
  void serialize(Archive& archive) {
    list_members(archive, result);
  }
};

// Returns job(master, settings) on every rank, for the dataset's settings after the keywords.
template <class Job>
auto ask(const Dataset::State& state, const Keywords& keywords, Job job) {
  const World& world = state.shared->ranks.world();
  Travelling<std::invoke_result_t<Job, const Master&, Settings&>> answer;
  state.shared->context->call([&] {
    state.lead(keywords, [&](const Master& master, Settings& settings) { answer.result = job(master, settings); });
    if (world.size() > 1) answer = world.broadcast_value(answer);
  });
  return std::move(answer.result);
}

}  // namespace

Dataset Dataset::State::then(const std::function<std::vector<Step>()>& steps) const {
  const auto next = std::make_shared<State>(*this);
  shared->context->call([&] { shared->ranks.run([&] { next->session = after(session, steps(), shared->master()); }); });
  return Dataset(next);
}

void Dataset::State::lead(const Keywords& keywords, const std::function<void(const Master&, Settings&)>& job) const {
  shared->ranks.run([&] {
    const Master master = shared->master();
    Settings settings = after(session, steps_of(keywords), master).settings;
    const ContextScope scope(context_with_threads(settings.threads));
    keep_following(master, settings);
    job(master, settings);
  });
}

Keyword::Keyword(std::string option, double number) : name(std::move(option)), value(arguments::text_of(number)) {}

Dataset Dataset::open(const Context& context, const std::vector<std::string>& files, const Keywords& keywords) {
  return State{std::make_shared<Shared>(context.state_, files)}.then([&] {
    const auto names_sample = [](const Keyword& keyword) { return canonical_name(keyword.name) == "sample"; };
    if (files.empty() && std::ranges::none_of(keywords, names_sample)) {
      throw usage_error("no file was given; name one, or a sample with the keyword sample");
    }
    return steps_of(keywords);
  });
}

Dataset Dataset::from_arrays(const Context& context, const std::vector<ParticleArrays>& particles,
                             const ArrayHeader& header, const Keywords& keywords) {
  std::shared_ptr<Shared> shared;
  context.state_->call([&] {
    const World& world = context.state_->world;
    OwnArrays arrays;
    world.together([&] { arrays = own_arrays_of(particles, header); });
    const std::shared_ptr<const ArraySnapshot> snapshot = snapshot_of_arrays(world, std::move(arrays));
    shared =
        std::make_shared<Shared>(context.state_, snapshot, gathered_sample(world, snapshot, Source::sampled_particles));
  });
  return State{shared}.then([&] { return steps_of(keywords); });
}

Dataset Dataset::view(const Keywords& keywords) const {
  return state_->then([&] { return steps_of(keywords); });
}

DatasetInfo Dataset::info() const {
  return ask(*state_, {}, [](const Master& master, const Settings& settings) {
    const Facts facts = master.source.facts(settings);
    return DatasetInfo{
        facts.title,           facts.info().count(),       facts.time,
        facts.timeline.size(), family_names(facts.info()), quantity_names(parts_on_show(facts.info(), settings))};
  });
}

std::string Dataset::option(const std::string& name) const {
  return ask(*state_, {}, [&](const Master& master, Settings& settings) {
    const Option* option = options().find(canonical_name(name));
    if (option == nullptr || !option->get) throw usage_error("'{}' is not an option that has a value", name);
    choose_view(settings, master.source);
    return option->get({with_mode(settings, master.source.facts(settings).info())});
  });
}

Map Dataset::map(const Keywords& keywords) const {
  return ask(*state_, keywords, [](const Master& master, const Settings& settings) {
    check_panels(settings, OutputFormat::npy, Size::largest_side);
    return map_of(shoot_as_one_map(master, settings));
  });
}

Measurements Dataset::measure(const std::string& sphere, const Keywords& keywords) const {
  return ask(*state_, keywords, [&](const Master& master, Settings& settings) {
    return measurements_of(sum_sphere(master, settings, sphere_named(sphere, settings, master.source)),
                           {master.source.facts(settings).units, settings.style.units});
  });
}

Measurements Dataset::profile(const std::string& sphere, const Keywords& keywords) const {
  return ask(*state_, keywords, [&](const Master& master, Settings& settings) {
    const RadialProfile found = profile_sphere(master, settings, sphere_named(sphere, settings, master.source));
    return measurements_of(found.columns(), found.gauge);
  });
}

void Dataset::save(const std::string& path, const Keywords& keywords) const {
  state_->then([&] {
    std::vector<Step> steps = steps_of(keywords);
    steps.push_back(options().compile({std::string(save_flag.name), path}));
    return steps;
  });
}

}  // namespace hubble
