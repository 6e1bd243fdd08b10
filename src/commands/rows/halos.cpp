// Where the haloes come from, going to one, and saving their catalogue.
#include "commands/rows/halos.hpp"

#include "commands/rows/rows.hpp"
#include "core/atomic_file.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "io/atlas/stored_halos.hpp"
#include "io/halos/open_catalog.hpp"
#include "io/ids.hpp"
#include "jobs/halos.hpp"
#include "session/halo_view.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

constexpr uint64_t most_least_members = 1'000'000'000'000;

bool asks_for_fof(std::string_view text) { return arguments::is_word(text, "fof") || lower(text).starts_with("fof:"); }
bool names_catalog(std::string_view text) {
  return !asks_for_fof(text) && !arguments::is_off(text) && !arguments::is_automatic(text);
}

void check_suits(const std::string& catalog, const SnapshotInfo& info) {
  if (!io::atlas::has_catalog(info)) return check_catalog(catalog, info);
  if (catalog == "auto") return;
  check_catalog(catalog, info);
  warn("{}: the quantity halo keeps the numbers of its own catalogue, whatever those of {} are", info.path, catalog);
}

Action choose_halos(const Command& command) {
  const std::string_view text = command.argument;
  const bool finds = asks_for_fof(text);
  const double spacings = finds && text.find(':') != std::string_view::npos
                              ? arguments::positive(text.substr(text.find(':') + 1))
                              : HaloSearch{}.spacings;
  if (names_catalog(text) && command.caller == Caller::web)
    throw usage_error("a browser may not name a file; give fof or auto, or name the catalogue when Hubble starts");
  const std::string file = names_catalog(text) ? command.argument : arguments::is_automatic(text) ? "auto" : "";
  return {[=](Session& session, Source& source) {
    HaloOptions& halos = session.settings.halos;
    halos.finds = finds;
    halos.file = file;
    halos.search.spacings = spacings;
    if (!file.empty()) check_suits(file, source.facts(session.settings).info());
  }};
}

std::string halos_text(const Session& session) {
  const auto& [finds, file, search] = session.settings.halos;
  if (!finds) return file.empty() ? "off" : file;
  return search.spacings == HaloSearch{}.spacings ? "fof" : "fof:" + arguments::text_of(search.spacings);
}

Action set_link(const Command& command) {
  if (arguments::is_automatic(command.argument) || arguments::is_off(command.argument))
    return HUBBLE_SETTING(halos.search.link).set(0);
  return {[length = arguments::positive_length(command.argument)](Session& session, Source& source) {
    session.settings.halos.search.link = source.in_file_units(length, session.settings);
  }};
}

std::string link_text(const Session& session) {
  const double link = session.settings.halos.search.link;
  return link > 0 ? arguments::text_of(link) : "auto";
}

void require_halos(const Session& session, Source& source) {
  check_has_halos(session.settings, source.facts(session.settings));
}

std::optional<double> r200_of_chosen(const Settings& settings, const Facts& facts) {
  const std::optional<ChosenHalo>& chosen = settings.camera.halo;
  if (!chosen || !facts.halos || chosen->position != settings.position) return std::nullopt;
  const Halo* halo = (chosen->is_subhalo ? facts.halos->subhalos : facts.halos->halos).find(chosen->number);
  return halo != nullptr && halo->r200c > 0 ? std::optional(halo->r200c) : std::nullopt;
}

Action give_r200(const Command& command) {
  const bool is_given = !arguments::is_automatic(command.argument) && !arguments::is_off(command.argument);
  const std::optional<TypedLength> length =
      is_given ? std::optional(arguments::positive_length(command.argument)) : std::nullopt;
  return {[length, is_off = arguments::is_off(command.argument)](Session& session, Source& source) {
    Settings& settings = session.settings;
    if (length) return set_r200(settings, source.in_file_units(*length, settings));
    set_r200(settings,
             settings.camera.halo && !is_off ? r200_of_chosen(settings, source.facts(settings)) : std::nullopt);
  }};
}

Action save_halos(const Command& command) {
  const std::string path = command.argument;
  if (!lower(path).ends_with(".csv")) throw usage_error("'{}' should end in .csv", path);
  return quietly(
      [path](Settings& settings, const Master& master) {
        const std::shared_ptr<const HaloCatalog> catalog = halos_of(master, settings);
        const size_t count = catalog->halos.rows.size();
        write_file(path, csv_of(catalog->halos, {master.source.facts(settings).units, settings.style.units}));
        note("wrote {} {} to {}", format_count(count), count == 1 ? "halo" : "haloes", path);
      },
      [path](Session& session, Source& source) {
        check_writable(path);
        require_halos(session, source);
      });
}

}  // namespace

Action go_to_halo(std::string_view number, bool is_subhalo) {
  const std::optional<int64_t> wanted = parse_id(trim(number));
  if (!wanted) throw usage_error("'{}' should be a halo's number, as in halo:0", number);
  const ChosenHalo chosen{*wanted, is_subhalo};
  return quietly(
      [chosen](Settings& settings, const Master& master) {
        const std::shared_ptr<const HaloCatalog> catalog = halos_of(master, settings);
        settings.framing.given_velocity.reset();
        center_on_halo(settings, halo_numbered(*catalog, chosen.number, chosen.is_subhalo), chosen.is_subhalo);
      },
      [chosen](Session& session, Source& source) {
        require_halos(session, source);
        session.settings.camera.halo = chosen;
      });
}

Option r200() {
  const auto get = [](const Session& session) {
    const std::optional<double>& radius = session.settings.camera.r200;
    return radius ? arguments::text_of(*radius) : "auto";
  };
  return setting({"r200", "LENGTH", "The length unit r200, as in width 4r200; center halo:N sets it", of_view},
                 Argument::number, get, give_r200);
}

std::vector<Option> halos() {
  const auto inputs = [](const std::string& text) {
    return names_catalog(text) ? std::vector{text} : std::vector<std::string>{};
  };
  std::vector<Option> rows{
      setting({"halos", "fof[:B]|FILE|auto", "Finds haloes by friends-of-friends, or reads a finder's catalogue",
               of_view, "off"},
              Argument::text, halos_text, choose_halos, {"off", "fof", "auto"})
          .with(&Option::inputs, inputs),
      setting({"link", "LENGTH", "The linking length; auto is B (0.2) times the mean spacing", of_view},
              Argument::number, link_text, set_link),
      count({"least-members", "N", "How many linked particles a halo needs", of_view},
            HUBBLE_SETTING(halos.search.least_members), 1, most_least_members)};
  for (Option& row : rows) row.section = "Haloes";
  return rows;
}

std::vector<Option> halo_results() {
  return {command({"save-halos", "FILE.csv", "Saves the catalogue of haloes", writes, "off"}, save_halos)
              .with(&Option::section, "Haloes")};
}

}  // namespace hubble::rows
