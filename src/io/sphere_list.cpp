#include <algorithm>
#include <array>
#include <cmath>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/lists.hpp"
#include "io/numbers.hpp"
#include "io/sphere_units.hpp"
#include "io/text/loose_row.hpp"
#include "io/text/rows.hpp"

namespace hubble {
namespace {

using namespace io;
using namespace io::text;

using Places = std::array<size_t, 4>;
using SphereRow = std::array<double, 4>;  // x, y, z and the radius, in their columns' units.

// In a sphere list ! begins a comment too, also after the numbers.
std::string with_one_comment_mark(std::string text) {
  std::ranges::replace(text, '!', '#');
  return text;
}

// The places of x, y, z and the radius. A fourth column after those three is the radius, unless the header says
// otherwise.
Places sphere_columns(const Form& form, const std::string& path) {
  const std::vector<Column>& columns = form.columns;
  Places places{};
  if (!form.has_header) {
    for (size_t k = 0; k < places.size(); ++k) places.at(k) = k + (columns.size() > 4 && !columns[0].numeric ? 1 : 0);
    return places;
  }
  for (size_t k = 0; k < 3; ++k) places.at(k) = find_role(columns, std::string(1, "xyz"[k])) - columns.data();
  const Column* radius = find_role(columns, "radius");
  const Column* fourth = std::max({places[0], places[1], places[2]}) == 2 && columns.size() > 3 ? &columns[3] : nullptr;
  if (fourth != nullptr && lower(fourth->name).starts_with('r') &&
      (radius == nullptr || (lower(radius->name) != "radius" && (fourth->unit.empty() || is_length(*fourth)))))
    radius = fourth;
  if (radius == nullptr && fourth != nullptr) {
    warn("{}: no column is headed radius, so the fourth, '{}', is taken as that", path, fourth->heading);
    radius = fourth;
  }
  if (radius == nullptr)
    throw data_error("{}: its header names x, y and z, but no radius; head that column radius", path);
  places[3] = radius - columns.data();
  return places;
}

class SphereRows {
 public:
  SphereRows(const FilePtr& file, std::string_view text, const Form& form)
      : file_(*file), text_(text), form_(form), rows_(file, form, true) {}

  std::vector<SphereRow> in_columns(const Places& places) const {
    std::vector<SphereRow> all;
    rows_.for_each(0, rows_.count(), [&](uint64_t, const Cells& cells, uint64_t offset) {
      const size_t width = std::ranges::max(places) + 1;
      const Cells whole = cells.size() < width ? read_loose_row(line_from(offset), width).parted : cells;
      if (whole.empty()) throw unreadable(offset, width);
      all.push_back(parse(Cells{whole[places[0]], whole[places[1]], whole[places[2]], whole[places[3]]},
                          form_.decimal_mark, offset));
    });
    return all;
  }

  // The first four numbers of each row, whatever parts them. What a comma between digits means is settled by all rows.
  std::vector<SphereRow> leading() const {
    std::vector<std::pair<LooseRow, uint64_t>> rows;
    rows.reserve(rows_.count());
    Commas commas;
    rows_.for_each(0, rows_.count(), [&](uint64_t, const Cells& cells, uint64_t offset) {
      // Under a header an empty cell is a missing value, and the next must not take its place.
      if (form_.has_header && cells.size() >= 4 && std::ranges::any_of(std::span(cells).first(4), is_missing))
        throw not_a_sphere(offset);
      const LooseRow& row = rows.emplace_back(read_loose_row(line_from(offset), 4), offset).first;
      if (!row.has_reading()) throw unreadable(offset, 4);
      commas.count(row, offset);
    });
    report(commas);

    std::vector<SphereRow> all;
    all.reserve(rows.size());
    for (const auto& [row, offset] : rows) {
      if (commas.are_decimal() && row.may_be_short) throw unreadable(offset, 4);
      const bool is_decimal = !row.decimal.empty() && (commas.are_decimal() || row.parted.empty());
      if (!is_decimal && std::ranges::count_if(row.decimal, has_inner_comma) > 1) {
        throw data_error("{}: seems to have decimal commas, unlike the other rows; write all numbers with points",
                         place_of(offset));
      }
      all.push_back(is_decimal ? parse(row.decimal, ',', offset) : parse(row.parted, '.', offset));
    }
    return all;
  }

 private:
  // What the rows say of the commas between their digits.
  struct Commas {
    size_t decimal = 0;        // Cells that are numbers with a decimal comma.
    size_t not_thousands = 0;  // Those of them where it cannot separate thousands.
    size_t contrary = 0;       // Rows that have a decimal point, or need a comma to part their numbers.
    std::optional<uint64_t> first_in_doubt;

    bool are_decimal() const { return decimal > contrary; }

    void count(const LooseRow& row, uint64_t offset) {
      for (const std::string_view cell : row.decimal) {
        decimal += has_inner_comma(cell) ? 1 : 0;
        not_thousands += has_inner_comma(cell) && !may_be_grouped(cell, ',') ? 1 : 0;
      }
      if (!row.decimal.empty()) {
        if (!first_in_doubt) first_in_doubt = offset;
        return;
      }
      const std::string_view whole(row.parted.front().begin(), row.parted.back().end());
      if (whole.find_first_of(".,") != std::string_view::npos) ++contrary;
    }
  };

  void report(const Commas& commas) const {
    constexpr size_t convincing = 3;
    if (!commas.first_in_doubt) return;
    const std::string place = place_of(*commas.first_in_doubt);
    if (!commas.are_decimal()) {
      warn("{}: the comma between digits is taken to part two numbers; if it is a decimal one, write a point", place);
    } else if (commas.contrary > 0 || commas.not_thousands < convincing) {
      warn("{}: commas between digits are taken as decimal ones; if they part numbers or thousands, replace them",
           place);
    } else if (!form_.has_header) {
      note("{}: commas between digits are taken as decimal ones", place);
    }
  }

  SphereRow parse(const Cells& cells, char decimal_mark, uint64_t offset) const {
    SphereRow numbers{};
    for (size_t k = 0; k < numbers.size(); ++k) {
      if (!parse_cell(cells[k], decimal_mark, numbers.data(), k)) throw rows_.not_a_number(cells[k], offset);
      if (!std::isfinite(numbers[k])) throw not_a_sphere(offset);
    }
    if (numbers[3] < 0) throw not_a_sphere(offset);
    return numbers;
  }

  std::string_view line_from(uint64_t offset) const {
    std::string_view rest = text_.substr(offset);
    return next_line(rest);
  }

  std::string place_of(uint64_t offset) const { return rows_.place_of(offset); }

  Error unreadable(uint64_t offset, size_t count) const {
    return data_error(
        "{}: does not begin with {} numbers, or has commas of unclear meaning; correct or remove the line",
        place_of(offset), count);
  }

  Error not_a_sphere(uint64_t offset) const {
    return data_error("{}, line {}: should be x y z radius: four finite numbers, the last not negative", file_.path(),
                      line_at(file_, offset));
  }

  const File& file_;
  std::string_view text_;
  const Form& form_;
  Rows rows_;
};

}  // namespace

std::vector<Sphere> read_sphere_list(const std::string& path, const Units& units, const Box& box, bool is_periodic) {
  const std::string text = with_one_comment_mark(read_text_file(path));
  const FilePtr file = file_in_memory(path, text);
  std::optional<Form> form = find_form(*file, {{"x", "y", "z"}, 4, true});
  if (!form) throw data_error("{}: lists no sphere; it should have lines of x y z radius", path);
  const Places places = sphere_columns(*form, path);
  const bool is_ahf = give_ahf_units(*form, places, units, path);
  SphereRow factors{};
  for (size_t k = 0; k < factors.size(); ++k)
    factors[k] = snapshot_lengths_in(form->columns[places[k]], form->columns[places[0]], form->universe, units, path);
  const Vec3 origin = is_ahf && is_periodic ? box.low : Vec3{0};

  const SphereRows rows(file, text, *form);
  const bool are_leading = places == Places{0, 1, 2, 3} && !form->has_fixed_places;
  std::vector<Sphere> spheres;
  for (const SphereRow& row : are_leading ? rows.leading() : rows.in_columns(places))
    spheres.push_back(
        {origin + Vec3{factors[0] * row[0], factors[1] * row[1], factors[2] * row[2]}, factors[3] * row[3]});
  check_scale(spheres, box, is_periodic, path);
  return spheres;
}

}  // namespace hubble
