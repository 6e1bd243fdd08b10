// Rank 0 leads each call as it leads the program, while the others serve it. It then shares the result.
#include "hubble/dataset.hpp"

#include "commands/arguments.hpp"
#include "commands/options.hpp"
#include "commands/rows/sphere_argument.hpp"
#include "commands/runner.hpp"
#include "commands/saved_view.hpp"
#include "commands/shell_line.hpp"
#include "dataset/gathered_sample.hpp"
#include "dataset/quantities.hpp"
#include "hubble/dataset_state.hpp"
#include "hubble/halos.hpp"
#include "hubble/own_arrays.hpp"
#include "hubble/particle_values.hpp"
#include "hubble/results.hpp"
#include "jobs/finding.hpp"
#include "jobs/halos.hpp"
#include "jobs/panels.hpp"
#include "jobs/profile.hpp"
#include "jobs/save.hpp"
#include "jobs/spheres.hpp"
#include "session/framing.hpp"
#include "session/halo_view.hpp"
#include "session/shown.hpp"

namespace hubble {
namespace {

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
  auto& [size, values, empty_is_nan, name, unit, extent, doubles, planes, bins, axes] = map;
  auto& [left, right, bottom, top, length_unit] = extent;
  archive(size, values, empty_is_nan, name, unit, left, right, bottom, top, length_unit, doubles);
  archive(planes, bins.quantity, bins.low, bins.high, bins.unit);
  size_t count = axes.size();
  archive(count);
  axes.resize(count);
  for (auto& [quantity, low, high, is_log, own_unit] : axes) archive(quantity, low, high, is_log, own_unit);
}
template <class Archive>
void list_members(Archive& archive, DatasetInfo& info) {
  auto& [title, particles, time, outputs, families, quantities, redshift, period] = info;
  archive(title, particles, time, outputs, families, quantities, redshift, period);
}
template <class Archive>
void list_members(Archive& archive, ParticleValues& particles) {
  auto& [values, ids, ids_are_unsigned, unit] = particles;
  archive(values, ids, ids_are_unsigned, unit);
}
template <class Archive>
void list_members(Archive& archive, PortableMap& portable) {
  list_members(archive, portable.map);
  portable.notes.for_each([&](const char* /*name*/, auto& member) { archive(member); });
}
template <class Archive>
void list_members(Archive& archive, Measurements& measurements) {
  size_t count = measurements.all.size();
  archive(count);
  measurements.all.resize(count);
  for (auto& [name, values, unit] : measurements.all) archive(name, values, unit);
}

template <class Archive>
void list_members(Archive& archive, Halos& halos) {
  archive(halos.numbers, halos.hosts);
  list_members(archive, halos.columns);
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

Shot shoot_map(const Master& master, const Settings& settings) {
  check_panels(settings, OutputFormat::npy, Size::largest_side);
  return shoot_as_one_map(master, settings, Sequel::unknown);
}

Halos list_halos(const Dataset::State& state, const Keywords& keywords, HaloTable HaloCatalog::* which) {
  return ask(state, keywords, [&](const Master& master, Settings& settings) {
    if (!has_halos(settings, master.source.facts(settings))) settings.halos.finds = true;
    const std::shared_ptr<const HaloCatalog> catalog = halos_of(master, settings);
    const HaloTable& table = *catalog.*which;
    const Gauge gauge{master.source.facts(settings).units, settings.style.units};
    auto [numbers, hosts, columns] = listing_of(table, gauge);
    for (const HaloColumn& column : table.columns) {
      if (std::ranges::count(columns, column.name, &Measured::name) == 0)
        columns.push_back(gauge.amount(column.name, column.values, column.dimension));
    }
    return Halos{std::move(numbers), std::move(hosts), measurements_of(std::move(columns), gauge)};
  });
}

// The dataset after the keywords, and then a command that writes a file.
void write_with(const Dataset::State& state, const Keywords& keywords, const Command& command) {
  state.then([&] {
    std::vector<Step> steps = steps_of(keywords);
    steps.push_back(options().compile(command));
    return steps;
  });
}

}  // namespace

std::vector<Step> steps_of(const Keywords& keywords) {
  std::vector<Step> steps;
  for (const auto& [name, value] : keywords) {
    const Option& option = *steps.emplace_back(options().compile({canonical_name(name), value})).option;
    if (!is_keyword(option)) {
      throw usage_error("{} gives a result, so it is no keyword; call map(), measure(), profile() or save()", name);
    }
  }
  return options().in_order(steps);
}

bool is_keyword(const Option& option) {
  return option.permits(Caller::script) && !option.has(Option::prints) && (!option.has(Option::writes) || option.get);
}

PortableMap Dataset::State::portable_map(const Keywords& keywords) const {
  return ask(*this, keywords, [](const Master& master, Settings& settings) {
    if (settings.film.each_halo)
      throw usage_error("each-halo makes many maps; give save() a name such as halo%03d.npy, or use center halo:N");
    settle(master, settings);
    return portable_map_of(shoot_map(master, settings), settings, master.source.facts(settings));
  });
}

void Dataset::State::learn_unit(size_t set, const std::string& name, const std::string& unit) const {
  shared->context->call([&] {
    for (const Snapshot* snapshot :
         std::array<const Snapshot*, 2>{shared->ranks.inputs()->arrays().get(), shared->sample_of_arrays.get()}) {
      if (const auto* arrays = dynamic_cast<const ArraySnapshot*>(snapshot))
        arrays->learn_dimension(set, name, dimension_named(unit, arrays->info().units));
    }
  });
}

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
    return DatasetInfo{facts.title,
                       facts.info().count(),
                       facts.time,
                       facts.timeline.size(),
                       family_names(facts.info()),
                       quantity_names(parts_on_show(facts.info(), settings)),
                       facts.units.cosmological ? std::optional(facts.units.redshift()) : std::nullopt,
                       {facts.period.x, facts.period.y, facts.period.z}};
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
  return ask(*state_, keywords,
             [](const Master& master, const Settings& settings) { return map_of(shoot_map(master, settings)); });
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

Halos Dataset::halos(const Keywords& keywords) const { return list_halos(*state_, keywords, &HaloCatalog::halos); }

Halos Dataset::subhalos(const Keywords& keywords) const {
  return list_halos(*state_, keywords, &HaloCatalog::subhalos);
}

ParticleValues Dataset::values(const std::string& quantity, const Keywords& keywords) const {
  return ask(*state_, keywords,
             [&](const Master& master, Settings& settings) { return particle_values(master, settings, quantity); });
}

std::string Dataset::unit_of(const std::string& quantity) const {
  return ask(*state_, {}, [&](const Master& master, const Settings& settings) {
    return unit_of_values(quantity, settings, master.source.facts(settings));
  });
}

void Dataset::save(const std::string& path, const Keywords& keywords) const {
  write_with(*state_, keywords, {std::string(save_flag.name), path});
}

std::string Dataset::encode(const std::string& ending, const Keywords& keywords) const {
  return ask(*state_, keywords, [&](const Master& master, Settings& settings) {
    return hubble::encode(master, settings, output_format("map" + ending), view_writer(options()));
  });
}

void Dataset::write(const std::string& path, const Keywords& keywords) const {
  write_with(*state_, keywords, {"write", path});
}

std::string Dataset::command(const std::string& output) const {
  return ask(*state_, {}, [&](const Master& /*master*/, const Settings& /*settings*/) {
    const Shared& shared = *state_->shared;
    return shell_line(state_->session, shared.sample_of_arrays ? std::vector<std::string>{"FILE"} : shared.paths,
                      output);
  });
}

}  // namespace hubble
