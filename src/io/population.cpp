#include "io/population.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/named_unit.hpp"
#include "io/text/rows.hpp"

namespace hubble::io {
namespace {

using namespace text;

constexpr uint64_t most_rows = 20'000;  // A band's figures travel to the ranks with every frame.
constexpr const char* wanted_header = "a header row such as 'age Z U B V R I J H K'";

// Where the columns are. The letter case of a band matters, since u, r and i are other filters than U, R and I.
struct Layout {
  size_t age = 0, metals = 0;
  std::map<std::string, size_t> bands;
  double years = 1;  // In a unit of the ages.
};

std::optional<size_t> only_column(const Form& form, const std::vector<std::string>& names, const std::string& path) {
  std::optional<size_t> found;
  for (size_t k = 0; k < form.columns.size(); ++k) {
    if (std::ranges::count(names, parse_heading(form.columns[k].heading).name) == 0) continue;
    if (found) throw data_error("{}: two columns are headed as {}; rename one of them", path, names.front());
    found = k;
  }
  return found;
}

double years_in(const Column& age, const std::string& path) {
  const std::optional<NamedUnit> unit = find_unit(age.unit.empty() ? "yr" : age.unit);
  if (!unit || unit->kind != UnitKind{.time = 1} || unit->little_h != 0)
    throw data_error("{}: the ages are headed '{}'; give them in yr, Myr or Gyr, and not as logarithms", path,
                     age.heading);
  return unit_ratio(*unit, parse_unit("yr"));
}

Layout layout_of(const Form& form, const std::vector<std::string>& bands, const std::string& path) {
  const Column* age = find_role(form.columns, "age");
  const std::optional<size_t> metals =
      only_column(form, {"Z", "z", "metals", "Metals", "METALS", "metallicity", "Metallicity", "METALLICITY"}, path);
  if (age == nullptr || !metals)
    throw data_error("{}: no column is headed {}; it needs {}", path, metals ? "age" : "Z", wanted_header);
  if (const Column& column = form.columns[*metals]; !column.unit.empty())
    throw data_error("{}: '{}' has a unit; give Z as a share of the mass, such as 0.0152", path, column.heading);
  Layout layout{static_cast<size_t>(age - form.columns.data()), *metals, {}, years_in(*age, path)};
  for (const std::string& band : bands) {
    const std::optional<size_t> place = only_column(form, {band, band + "mag", band + "_mag", "M_" + band}, path);
    if (!place) continue;
    const std::string unit = lower(form.columns[*place].unit);
    if (!unit.empty() && unit != "mag" && unit.find("vega") == std::string::npos)
      throw data_error("{}: '{}' should be in magnitudes of the Vega system", path, form.columns[*place].heading);
    layout.bands[band] = *place;
  }
  if (layout.bands.empty())
    throw data_error("{}: no column is headed as one of the bands {}, in capitals; it needs {}", path, join(bands),
                     wanted_header);
  return layout;
}

using Grid = std::map<std::pair<double, double>, std::vector<double>>;  // The magnitudes at a Z and an age.

Grid read_grid(const Rows& rows, const Form& form, const Layout& layout) {
  Grid grid;
  rows.for_each(0, rows.count(), [&](uint64_t, const Cells& cells, uint64_t offset) {
    const auto number = [&](size_t column, double low, double high, const char* wanted) {
      double value = 0;
      if (!parse_cell(cells[column], form.decimal_mark, &value, 0)) throw rows.not_a_number(cells[column], offset);
      if (value > low && value < high) return value;
      throw data_error("{}: '{}' under {} should be {}", rows.place_of(offset), cells[column],
                       form.columns[column].heading, wanted);
    };
    const double age = number(layout.age, 0, 1e12 / layout.years, "an age above 0") * layout.years;
    const double metals = number(layout.metals, 0, 0.2, "a share of the mass above 0, such as the Sun's 0.0152");
    std::vector<double> magnitudes;
    magnitudes.reserve(layout.bands.size());
    for (const auto& [band, column] : layout.bands)
      magnitudes.push_back(number(column, -12, 25, "the absolute magnitude of one solar mass"));
    // Rounding to a float keeps the knots apart in their logarithms too.
    const auto [known, is_new] = grid.try_emplace({static_cast<float>(metals), static_cast<float>(age)}, magnitudes);
    if (!is_new && known->second != magnitudes)
      throw data_error("{}: an earlier row has this age and Z too; remove one of them", rows.place_of(offset));
  });
  return grid;
}

void check_sense(const PopulationTable& table, const std::string& path) {
  if (table.ages.size() < 2) throw data_error("{}: has fewer than two ages; add rows for more", path);
  if (table.ages.back() < 1e5) {
    throw data_error(
        "{}: its oldest age is {:g} years; give the ages in years, or head them as 'age[Gyr]' or 'age[Myr]'", path,
        table.ages.back());
  }
  for (const auto& [band, magnitudes] : table.magnitudes) {
    if (magnitudes[table.ages.size() - 1] < magnitudes[0])
      warn("{}: in {} its oldest stars outshine its youngest; the columns should be magnitudes, not luminosities", path,
           band);
  }
}

}  // namespace

PopulationTable parse_population(const std::string& path, std::string text, const std::vector<std::string>& bands) {
  if (text.find("ABmag") != std::string::npos)  // As the CMD service marks such tables.
    throw data_error("{}: has AB magnitudes; give a table in the Vega system", path);
  const FilePtr file = file_in_memory(path, std::move(text));
  const std::optional<Form> form = find_form(*file, {{"age"}});
  if (!form || !form->has_header)
    throw data_error(
        "{}: is no table of a population; it needs {}, with plain numbers under it, and no thousands separators", path,
        wanted_header);
  const Layout layout = layout_of(*form, bands, path);
  const Rows rows(file, *form);
  if (rows.count() > most_rows) throw data_error("{}: has {} rows; keep at most {}", path, rows.count(), most_rows);
  const Grid grid = read_grid(rows, *form, layout);

  std::set<double> ages, metals;
  for (const auto& [place, magnitudes] : grid) {
    metals.insert(place.first);
    ages.insert(place.second);
  }
  PopulationTable table{{ages.begin(), ages.end()}, {metals.begin(), metals.end()}};
  for (const double z : metals) {
    for (const double age : ages) {
      const auto row = grid.find({z, age});
      if (row == grid.end()) {
        throw data_error("{}: has no row for the age {:g} at Z = {:g}; every Z needs the same ages", path,
                         age / layout.years, z);
      }
      size_t k = 0;
      for (const auto& [band, column] : layout.bands) table.magnitudes[band].push_back(row->second[k++]);
    }
  }
  check_sense(table, path);
  return table;
}

}  // namespace hubble::io
