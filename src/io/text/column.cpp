#include "io/text/column.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/text/column_unit.hpp"
#include "io/text/logarithm.hpp"

namespace hubble::io::text {
namespace {

// In lower case and without punctuation, the best first. An @ stands for the letter of an axis.
struct Spellings {
  std::string_view role;
  std::string_view same;
  std::string_view stand_ins;
};

constexpr std::array<Spellings, 12> known{{
    {"@", "@ pos@ @pos position@ @position coord@ @coord coordinate@ @coordinate coordinates@ @c subhalopos@ grouppos@",
     ""},
    {"v@", "v@ vel@ velocity@", "@vel @velocity velocities@ velocityv@ v@c subhalovel@ groupvel@"},
    {"mass", "mass masses m",
     "mvir mhalo mtot mtotal totalmass subhalomass halomass m200c m200crit mcrit200 groupmcrit200 m200 m200m m200b "
     "m500c m500 groupmass currentmass initialmass mstar mstars mstellar m* stellarmass starmass massstar mdm dmmass "
     "mgas gasmass"},
    {"id", "id iord", "ids iorig"},
    {"density", "density rho", "massdensity"},
    {"h", "h", ""},
    {"temperature", "temperature temp", ""},
    {"metals", "metals", "metallicity"},
    {"potential", "potential", ""},
    {"tform", "tform", ""},
    {"age", "age", ""},
    {"radius", "",
     "radius r rad size rvir rhalo r200c r200crit rcrit200 grouprcrit200 r200 r200m r200b r500c r500 "
     "subhalohalfmassrad"},
}};

std::string plain_form(std::string_view name) {
  std::string plain = lower(name);
  std::erase_if(plain, [](char c) { return c == '_' || c == ' ' || c == '-' || c == '.'; });
  return plain;
}

std::string on_axis(std::string_view pattern, char axis) {
  std::string spelled(pattern);
  std::ranges::replace(spelled, '@', axis);
  return spelled;
}

struct Suggestion {
  std::string role;
  size_t rank = 0;
  bool stands_in = false;
};

const std::map<std::string, Suggestion>& suggestions() {
  static const auto all = [] {
    std::map<std::string, Suggestion> by_spelling;
    for (const Spellings& entry : known) {
      size_t rank = 0;
      for (const bool stands_in : {false, true}) {
        for (const std::string_view pattern : words(stands_in ? entry.stand_ins : entry.same)) {
          for (const char axis : {'x', 'y', 'z'})
            by_spelling[on_axis(pattern, axis)] = {on_axis(entry.role, axis), rank, stands_in};
          ++rank;
        }
      }
    }
    const auto add_numbered = [&](std::string_view role, std::string_view vectors, bool stands_in) {
      size_t rank = 20;
      for (const std::string_view vector : words(vectors)) {
        for (int axis = 0; axis < 3; ++axis)
          by_spelling[fmt::format("{}{}", vector, axis)] = {on_axis(role, "xyz"[axis]), rank, stands_in};
        ++rank;
      }
    };
    add_numbered("@", "pos position coordinates subhalopos grouppos", false);
    add_numbered("v@", "vel velocity velocities subhalovel groupvel", true);
    return by_spelling;
  }();
  return all;
}

void suggest_role(Column& column, std::string_view name) {
  constexpr std::string_view yt_prefix = "particle";
  std::string plain = plain_form(name);
  const bool is_prefixed = plain.starts_with(yt_prefix);
  if (is_prefixed) plain = plain == "particleindex" ? "id" : plain.substr(yt_prefix.size());
  const auto found = suggestions().find(plain);
  if (found == suggestions().end()) return;
  const Suggestion& suggestion = found->second;
  column.role = suggestion.role;
  column.rank = 4 * suggestion.rank + (is_prefixed ? 2 : 0) + (name == lower(name) ? 0 : 1);
  column.stands_in = suggestion.stands_in || (is_prefixed && column.role.size() > 1);
}

// "x_kpc", "x.kpc" and "mass_Msun".
void split_suffix(Column& column) {
  const size_t cut = column.name.find_last_of("_. ");
  if (cut == std::string::npos) return;
  const std::string suffix = column.name.substr(cut + 1);
  const std::optional<NamedUnit> unit = find_column_unit(suffix);
  Column stem;
  suggest_role(stem, column.name.substr(0, cut));
  const bool is_length = stem.role == "x" || stem.role == "y" || stem.role == "z" || stem.role == "radius";
  const bool is_position_word = stem.role == lower(column.name.substr(0, cut)) && stem.role.size() == 1 && is_length &&
                                (lower(suffix).ends_with("pc") || lower(suffix).ends_with("cm"));
  const bool fits =
      unit && suffix.size() > 1 &&
      (is_length ? unit->kind == UnitKind{.length = 1} : stem.role == "mass" && unit->kind == UnitKind{.mass = 1});
  if (!fits && !is_position_word) return;
  column.role = stem.role;
  column.rank = stem.rank + 2;
  column.stands_in = stem.stands_in;
  if (column.unit.empty()) column.unit = suffix;
}

// R puts a point for every sign and blank in a heading, so that "x [Mpc/h]" becomes "x..Mpc.h.". A last h or s was
// divided by. Any other point is a sign that is lost, which leaves the unit unknown.
void split_mangled(Column& column) {
  const std::string& name = column.name;
  if (!name.ends_with('.')) return;
  const size_t cut = std::min(name.find(".."), name.size()) < name.size() - 2 ? name.find("..") : name.find('.');
  const size_t first = name.find_first_not_of('.', cut);
  if (first == std::string::npos) return;
  suggest_role(column, name.substr(0, cut));
  if (column.role.empty()) return;
  column.unit = name.substr(first, name.find_last_not_of('.') + 1 - first);
  if (column.unit.ends_with(".h") || column.unit.ends_with(".s")) column.unit[column.unit.size() - 2] = '/';
  std::ranges::replace(column.unit, '.', '?');
}

bool has_capital(const Column& column) { return column.name != lower(column.name); }

// How well a column goes with x, `steps` axes on: z and not Z goes with x, and pos_z with pos_x.
int likeness(const Column& x, const Column& other, int steps) {
  return (other.rank / 2 == x.rank / 2 ? 8 : 0) + (has_capital(other) == has_capital(x) ? 4 : 0) +
         (other.unit == x.unit ? 2 : 0) + (&other - &x == steps ? 1 : 0);
}

// Gives the lowest rank to the x, y and z that are most alike.
void choose_axes(std::vector<Column>& columns) {
  std::array<Column*, 3> best{};
  int best_score = -1;
  for (Column& x : columns) {
    if (x.role != "x") continue;
    std::array<Column*, 3> axes{&x};
    int score = 0;
    for (int k = 1; k < 3; ++k) {
      const auto fitness = [&](const Column& other) {
        return other.role == std::string(1, "xyz"[k]) ? likeness(x, other, k) : -1;
      };
      axes.at(k) = &*std::ranges::max_element(columns, {}, fitness);
      if (fitness(*axes.at(k)) < 0) return;
      score += fitness(*axes.at(k)) / 4;
    }
    if (score < best_score || (score == best_score && x.rank >= best[0]->rank)) continue;
    best = axes;
    best_score = score;
  }
  if (best_score < 0) return;
  for (Column& column : columns) column.rank = std::ranges::count(best, &column) > 0 ? 0 : column.rank + 1;
}

Column parse_linear_heading(std::string_view heading) {
  heading = trim(heading);
  if (heading.starts_with("('") && heading.ends_with("')") && heading.size() > 4) {  // yt's ('gas', 'density').
    heading.remove_suffix(2);
    heading.remove_prefix(heading.rfind('\'') + 1);
  }
  Column column{std::string(heading), std::string(heading)};
  if (heading.starts_with("Unnamed: ")) return {};  // An index that went through pandas twice.
  const size_t cut = heading.find_first_of("[(/", 1);
  if (cut != std::string_view::npos) {
    const std::string_view stem = trim(heading.substr(0, cut));
    std::string_view unit = heading.substr(cut + 1);
    if (heading[cut] != '/' && (unit.ends_with(']') || unit.ends_with(')'))) unit.remove_suffix(1);
    unit = trim(unit);
    suggest_role(column, stem);
    // Fe/H and M/L are names, while x/Rvir and mass/1e10 have units.
    if (heading[cut] == '/' && !find_column_unit(unit) && (column.role.empty() || lower(stem) == "m"))
      return {column.heading, column.heading};
    column.name = stem;
    // Halo finders number their columns, as in Xc(6), and arrays their components, as in pos[0].
    if (!parse_count(unit) || unit.find('e') != std::string_view::npos)
      column.unit = unit;
    else if (heading[cut] == '[' && column.role.empty())
      suggest_role(column, fmt::format("{}{}", stem, unit));
  } else {
    suggest_role(column, heading);
  }
  if (column.role.empty()) split_mangled(column);
  if (column.role.empty()) split_suffix(column);
  if (column.role.empty() && plain_form(column.name).starts_with("massms"))
    suggest_role(column, "masses");  // MassMsun.
  return column;
}

}  // namespace

Column parse_heading(std::string_view heading) {
  Column column = parse_linear_heading(heading);
  const std::optional<Logarithm> logarithm = column.role.empty() ? split_logarithm(column.heading) : std::nullopt;
  const Column linear = logarithm ? parse_linear_heading(logarithm->of) : Column{};
  if (!logarithm || linear.role != "mass") return column;
  column.unit = linear.unit;
  column.role = linear.role;
  column.rank = linear.rank + 2;
  column.stands_in = true;
  column.log_base = logarithm->base;
  return column;
}

bool is_part_of_mass(const Column& column) {
  Column first_part;
  suggest_role(first_part, "mstar");
  return column.role == "mass" && column.rank >= first_part.rank;
}

const Column* find_role(std::span<const Column> columns, std::string_view role) {
  const auto found = std::ranges::find(columns, role, &Column::role);
  return found == columns.end() ? nullptr : &*found;
}

void tell_apart(std::vector<Column>& columns, const std::string& path) {
  choose_axes(columns);
  // Components that are counted from 1 have no vx, and vel_1 is then not vy.
  const bool has_vx = find_role(columns, "vx") != nullptr;
  for (Column& column : columns) {
    if (!has_vx && column.stands_in && (column.role == "vy" || column.role == "vz")) column.role.clear();
  }
  std::map<std::string, const Column*> holders;
  std::map<std::string, size_t> uses;
  for (const Column& column : columns) {
    ++uses[column.name];
    if (column.role.empty()) continue;
    const Column*& holder = holders.try_emplace(column.role, &column).first->second;
    if (column.rank < holder->rank) holder = &column;
  }
  std::set<std::string> taken;
  for (const auto& [role, holder] : holders) taken.insert(role);

  for (size_t k = 0; k < columns.size(); ++k) {
    Column& column = columns[k];
    const Column* holder = column.role.empty() ? nullptr : holders.at(column.role);
    if (holder == &column && (!column.stands_in || column.name == column.role)) continue;
    if (holder != nullptr && holder != &column) {
      const bool is_rival = column.name == holder->name || (column.role == "x" && column.name != "X");
      if (is_rival)
        warn("{}: both '{}' and '{}' could be {}; column {} is taken, so rename it if that is wrong", path,
             holder->heading, column.heading, column.role, holder - columns.data() + 1);
      column.role.clear();
    }
    if (column.name.empty()) continue;
    if (uses[column.name] > 1 || taken.contains(column.name)) column.name = column.heading;
    while (!taken.insert(column.name).second) {
      column.name += fmt::format("_{}", k + 1);
      if (holder == nullptr)
        warn("{}: two columns are headed '{}', so the later is called {}", path, column.heading, column.name);
    }
  }
}

}  // namespace hubble::io::text
