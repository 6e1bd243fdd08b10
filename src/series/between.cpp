#include "series/between.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

#include "core/log.hpp"
#include "core/serial.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/halo_search.hpp"
#include "dataset/stars.hpp"
#include "expression/formula.hpp"
#include "series/paths.hpp"
#include "series/unit_changes.hpp"

namespace hubble {
namespace {

using namespace series;

constexpr double most_doubtful = 0.05;

// A group of one output, or some of it, on its way to the other.
class Strand {
 public:
  Strand(const Pool::Member& member, bool backward)
      : member_(&member),
        backward_(backward),
        group_(member.group->family(), member.group->type(), {member.group->origin().part}, member.cells(), {}) {
    for (int axis = 0; axis < 3; ++axis) {
      position_[axis] = own_field(position_names[axis]);
      if (source().has(residual_names[axis])) group_.set(residual_names[axis], own_field(residual_names[axis]));
    }
  }

  const Group& source() const { return *member_->group; }
  bool has_made(const Group& group) const { return &group == &group_; }
  Provenance provenance() const { return {&source(), backward_, member_->slots ? &*member_->slots : nullptr}; }

  // A field of the source, for these particles.
  Field own(const Field& whole) const {
    return member_->slots ? column([&](size_t i) { return whole[member_->slot(i)]; }) : whole;
  }

  // `of_pool` has a value for each particle of the pool.
  void set_path(size_t term, int axis, std::span<const float> of_pool, double unit) {
    path_.at(axis).at(term) = column([&](size_t i) { return unit * of_pool[member_->start + i]; });
  }

  // Where `far` is NaN the particle has no partner, or one without this quantity. It keeps its value then, except that
  // what makes it visible goes to nothing.
  void set_ends(const std::string& name, std::span<const double> far, std::span<const char> stays) {
    const bool fades = is_a_mass(name) || name == "density";
    fraction_.reset();
    Ends& ends = ends_[name] = {own_field(name)};
    // The number of a halo means something in one output alone, which is the earlier.
    if (name == halo_name || name == "subhalo") {
      if (backward_) ends.near = Field(-1.0);
      return;
    }
    const auto far_value = [&](size_t i) {
      const size_t place = member_->start + i;
      if (fades && (stays.empty() || stays[place] == 0)) return 0.0;
      return std::isnan(far[place]) ? ends.near[i] : far[place];
    };
    std::atomic<bool> changes = false;
    parallel_ranges(group_.size(), 1 << 16, [&](size_t begin, size_t end, int) {
      for (size_t i = begin; i < end && !changes; ++i) {
        if (far_value(i) != ends.near[i] && !std::isnan(far_value(i))) changes = true;
      }
    });
    if (changes) ends.far = column(far_value);  // An unchanged quantity costs a frame nothing more.
  }

  // The group keeps its computed columns for as long as the time and the ends stay the same.
  Group& at(double fraction) {
    if (std::exchange(fraction_, fraction) == fraction) return group_;
    const double s = backward_ ? 1 - fraction : fraction;
    const auto weights = Paths::weights(s);
    for (int axis = 0; axis < 3; ++axis) {
      Field position = position_[axis];
      for (size_t term = 0; term < weights.size(); ++term) position.add(path_[axis][term], weights[term]);
      group_.set(position_names[axis], std::move(position));
    }
    for (const auto& [name, ends] : ends_)
      group_.set(name, ends.far ? Field().add(ends.near, 1 - s).add(*ends.far, s) : ends.near);
    return group_;
  }

 private:
  struct Ends {
    Field near;
    std::optional<Field> far;  // Empty where it equals `near`.
  };

  template <class ValueOf>
  Field column(const ValueOf& value_of) const {
    return computed_field(group_.cells(), [&](size_t first, std::span<double> values) {
      for (size_t i = 0; i < values.size(); ++i) values[i] = value_of(first + i);
    });
  }

  Field own_field(std::string_view name) const { return own(source().field(name)); }

  const Pool::Member* member_;
  bool backward_;
  Group group_;
  std::optional<double> fraction_;  // At which the group stands.
  std::array<Field, 3> position_;
  std::array<std::array<Field, Paths::terms>, 3> path_;
  std::map<std::string, Ends> ends_;
};

const SnapshotInfo& info_of(const Shard& shard) { return shard.snapshot().info(); }

Link match(const Pool& earlier, const Pool& later, Family family) {
  const World& world = earlier.shard().world();
  const SnapshotInfo &first = info_of(earlier.shard()), &second = info_of(later.shard());
  if (earlier.has_ids() && later.has_ids()) {
    const Buffer<int64_t> seekers = earlier.ids();
    Link link(world, seekers.span(), later.ids().span());
    if (link.repeated_ids() > 0)
      warn("some {} particles share their ids, so between outputs they only fade", name_of(family));
    return link;
  }
  if (!earlier.has_counts_of(second) && !later.members().empty()) {
    warn(
        "the {} particles have no ids and their count changes, so between outputs they only fade; for TIPSY, put .iord "
        "files beside the outputs",
        name_of(family));
  }
  const Buffer<int64_t> seekers = earlier.indices(second);
  return {world, seekers.span(), later.indices(first).span()};
}

// One family: the earlier output's particles going forward, and those that are new in the later one going backward.
class Passage {
 public:
  static constexpr uint64_t steps = 9;  // Of its progress: three to match, and three for the paths of each direction.

  Passage(Shard& earlier, Shard& later, Family family, Vec3 period, Progress& progress)
      : world_(earlier.world()),
        family_(family),
        earlier_(earlier, {family}),
        later_(later, {family}),
        link_(match(earlier_, later_, family)),
        arrivals_(later_.without(link_.paired_partners())) {
    world_.together([&] {
      const std::span<const uint32_t> places = link_.paired_seekers();
      stays_.resize(earlier_.size());
      serial_for(places.size(), [&](size_t i) { stays_[places[i]] = 1; });
    });
    progress.advance(3);
    strangers_ = are_strangers();
    add_strands(earlier_, later, false, period, progress);
    if (world_.any(arrivals_.size() > 0)) add_strands(arrivals_, earlier, true, period, progress);
  }
  Passage(const Passage&) = delete;
  Passage& operator=(const Passage&) = delete;

  std::deque<Strand>& strands() { return strands_; }

  // Collective. Brings a quantity over from the shards' groups, unless they still have what was brought before.
  void carry(const std::string& name) {
    std::vector<Field> present;
    for (const Pool* pool : {&earlier_, &later_}) {
      for (const Pool::Member& member : pool->members()) {
        present.push_back(member.group->has(name) ? member.group->field(name) : Field(std::nan("")));
      }
    }
    const auto known = carried_.find(name);
    if (!world_.any(known == carried_.end() || known->second != present)) return;

    carried_.erase(name);  // If this is cancelled, the strands have some of the old ends and some of the new.
    Progress progress(fmt::format("Matching {} of {}", name, name_of(family_)), 2);
    Buffer<double> far = earlier_.unknowns();
    link_.pull(later_.values(name).span(), far.span());
    progress.advance();
    const Buffer<double> unknown = arrivals_.unknowns();
    world_.together([&] {
      for (size_t k = 0; k < strands_.size(); ++k) {
        if (!strands_[k].source().has(name)) continue;
        k < earlier_.members().size() ? strands_[k].set_ends(name, far.span(), stays_)
                                      : strands_[k].set_ends(name, unknown.span(), {});
      }
    });
    carried_[name] = std::move(present);
  }

 private:
  // Whether both outputs have the family, but hardly the same particles. Then nothing tells how far velocities hold.
  bool are_strangers() const {
    std::array<uint64_t, 3> counts{earlier_.size(), later_.size(), link_.paired_seekers().size()};
    world_.all_reduce(counts, Reduction::sum);
    const bool strangers = 10 * counts[2] < std::min(counts[0], counts[1]);
    if (strangers && link_.repeated_ids() == 0 && earlier_.has_ids() && later_.has_ids()) {
      warn("the outputs have few {} ids in common, so between them those particles only fade", name_of(family_));
    }
    return strangers;
  }

  // Gas that turns into a star or a black hole often keeps its id. It then fades on its true path.
  Paths paths_of(const Pool& own, Shard& other, bool backward, Vec3 period, Progress& progress) const {
    std::vector<Partners> partners;
    if (!backward) partners.push_back({link_, later_});
    const bool some_are_alone = world_.any(backward || link_.paired_seekers().size() < own.size());
    const bool other_has_ids =
        std::ranges::all_of(info_of(other).parts, [](const Part& part) { return part.has("id"); });
    if (family_ == Family::dark || !some_are_alone || !own.has_ids() || !other_has_ids)
      return {own, info_of(other), partners, period, progress};

    FamilySet kin;
    for (const Family family : {Family::gas, Family::star, Family::bh}) {
      if (family != family_) kin.add(family);
    }
    const Pool changed(other, kin);
    Buffer<int64_t> seekers = own.ids();
    world_.together([&] {
      serial_for(backward ? 0 : seekers.size(), [&](size_t i) { seekers[i] = stays_[i] != 0 ? no_id : seekers[i]; });
    });
    const Link link(world_, seekers.span(), changed.ids().span());
    partners.push_back({link, changed});
    return {own, info_of(other), partners, period, progress};
  }

  void add_strands(const Pool& own, Shard& other, bool backward, Vec3 period, Progress& progress) {
    Paths paths = paths_of(own, other, backward, period, progress);
    too_far_apart_ |= paths.doubtful() > most_doubtful;
    if (too_far_apart_) {
      warn(
          "the outputs are too far apart for the orbits of many {} particles, so their places between outputs are only "
          "a guess; save outputs more often",
          name_of(family_));
    }
    world_.together([&] {
      if (too_far_apart_ || strangers_) paths.restrain();
      const size_t first = strands_.size();
      for (const Pool::Member& member : own.members()) strands_.emplace_back(member, backward);
      for (size_t term = 0; term < Paths::terms; ++term) {
        for (int axis = 0; axis < 3; ++axis) {
          const Buffer<float> values = paths.take(term, axis);
          for (size_t k = first; k < strands_.size(); ++k)
            strands_[k].set_path(term, axis, values.span(), paths.unit());
        }
      }
    });
  }

  World world_;
  Family family_;
  Pool earlier_;
  Pool later_;
  Link link_;
  Pool arrivals_;
  std::vector<char> stays_;  // For each earlier particle, whether it is still in this family in the later output.
  bool strangers_ = false;
  bool too_far_apart_ = false;
  std::deque<Strand> strands_;
  std::map<std::string, std::vector<Field>> carried_;
};

// The quantities, with the inputs of each expression in its place: it is evaluated on the particles that have moved.
std::vector<std::string> without_expressions(std::span<const std::string> quantities) {
  std::vector<std::string> plain;
  for (const std::string& name : quantities)
    std::ranges::move(is_expression(name) ? expression::inputs_of(formula_in(name)) : std::vector{name},
                      std::back_inserter(plain));
  return plain;
}

// By slot of a group that has moved, with all their digits.
Buffer<double> ids_of(const MovedParticles& particles, const Group& moved) {
  const Provenance from = particles.provenance(moved);
  const Buffer<double> stored = further_digits(particles.output(from.later).snapshot(), *from.group, "id");
  Buffer<double> ids(stored.empty() ? 0 : moved.size());
  serial_for(ids.size(), [&](size_t slot) { ids[slot] = stored[from.slot(slot)]; });
  return ids;
}

// The columns that change evenly between the outputs. A linear quantity follows from its sources at any time.
std::vector<std::string> carried_for(std::span<const std::string> quantities) {
  std::vector<std::string> carried{"mass"};
  for (const std::string& name : quantities) {
    const KnownQuantity* known = find_known(name);
    for (const std::string& column : known != nullptr && known->linear ? known->sources : std::vector{name}) {
      if (std::ranges::count(position_names, column) == 0) carried.push_back(column);
    }
  }
  return carried;
}

// An id never changes, so the outputs themselves settle such a cut, with all its digits.
bool is_on_ids(const Cut& cut) { return cut.quantity == "id"; }

// What both shards choose, before any cut but those on ids. Only one may have the family that has a quantity, as before
// the first star.
std::vector<SelectedGroup> choose_from_both(Shard& earlier, Shard& later, Selection selection,
                                            std::span<const std::string> quantities, const Observer& observer) {
  std::erase_if(selection.cuts, [](const Cut& cut) { return !is_on_ids(cut); });
  std::vector<SelectedGroup> both;
  bool refused = false;
  for (Shard* shard : {&earlier, &later}) {
    try {
      for (SelectedGroup& chosen : shard->choose(selection, quantities, observer)) both.push_back(std::move(chosen));
    } catch (const Error& error) {
      if (error.fault() != Fault::usage || std::exchange(refused, true)) throw;
    }
  }
  return both;
}

}  // namespace

struct Between::State {
  Shard& earlier;
  Shard& later;
  Vec3 period;
  double fraction = 0;
  std::map<Family, Passage> passages;
  ComputedColumns computed;
};

Between::Between(Shard& earlier, Shard& later, Vec3 period)
    : state_(std::make_unique<State>(State{earlier, later, period})) {}

Between::~Between() = default;

void Between::set_fraction(double fraction) { state_->fraction = fraction; }

Provenance Between::provenance(const Group& chosen) const {
  for (auto& [family, passage] : state_->passages) {
    for (const Strand& strand : passage.strands()) {
      if (strand.has_made(chosen)) return strand.provenance();
    }
  }
  return {&chosen, state_->fraction >= 1};
}

const Shard& Between::output(bool later) const { return later ? state_->later : state_->earlier; }

std::vector<SelectedGroup> Between::choose(const Selection& selection, std::span<const std::string> quantities,
                                           const Observer& observer) {
  State& s = *state_;
  if (s.fraction <= 0 || s.fraction >= 1)
    return (s.fraction <= 0 ? s.earlier : s.later).choose(selection, quantities, observer);
  if (selection.cuts.size() > Selection::most_cuts)
    return s.earlier.choose(selection, quantities, observer);  // Refuses.

  std::vector<std::string> expressions = with_cut_quantities(quantities, selection);
  const std::vector<std::string> needed = without_expressions(expressions), carried = carried_for(needed);
  require_same_units(info_of(s.earlier), info_of(s.later), carried);
  std::erase_if(expressions, std::not_fn(is_expression));
  const std::vector<SelectedGroup> serving = choose_from_both(s.earlier, s.later, selection, needed, observer);

  Selection changing = selection;  // What is left once the outputs have chosen by mass and by id.
  changing.highres = false;
  std::erase_if(changing.cuts, is_on_ids);
  std::vector<SelectedGroup> chosen;
  for (const Family family : all_families) {
    if (std::ranges::none_of(serving, [&](const SelectedGroup& one) { return one.group->family() == family; }))
      continue;
    if (!std::ranges::all_of(expressions, [&](const std::string& name) { return can_have(family, name); })) continue;
    if (!s.passages.contains(family)) {
      Progress progress(fmt::format("Matching the {} particles of two outputs", name_of(family)), Passage::steps);
      s.passages.try_emplace(family, s.earlier, s.later, family, s.period, progress);
    }
    Passage& passage = s.passages.at(family);
    for (const std::string& name : carried) passage.carry(name);
    for (Strand& strand : passage.strands()) {
      const auto source = std::ranges::find(serving, &strand.source(), &SelectedGroup::group);
      if (source == serving.end()) continue;
      Group& moved = strand.at(s.fraction);
      s.computed.provide(s.earlier.world(), std::array{&moved}, expressions, observer,
                         [&](const Group& group, const std::string& name) {
                           return name == "id" ? ids_of(*this, group) : Buffer<double>();
                         });
      chosen.push_back(chosen_from(moved, changing, quantities, observer, 0));
      for (RangeFilter settled : source->filters) {
        settled.field = strand.own(settled.field);
        chosen.back().filters.push_back(std::move(settled));
      }
    }
  }
  return chosen;
}

}  // namespace hubble
