#include "atlas/page.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/patch.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "dataset/computed_columns.hpp"
#include "dataset/exact_cut.hpp"
#include "dataset/reading.hpp"
#include "levels/strewing.hpp"

namespace hubble::atlas {
namespace {

constexpr uint64_t most_runs = 128;     // Of one block's sample. Each costs a read of every array.
constexpr uint64_t rows_a_run = 512;    // So each cell has several runs, and one more or less hardly matters.
constexpr uint64_t bytes_a_cell = 512;  // For the summaries of its columns, and its place in the cache.

constexpr const char* confined_name = "in region";

const Snapshot& rows_for(const Atlas& atlas, Form form) {
  return form == Form::merged ? atlas.merged() : form == Form::densest ? atlas.densest() : atlas;
}

// Cells are shuffled, so any run of rows is a fair sample of the cell that it is in.
void append_sample(const Node& node, Excerpt& excerpt) {
  const uint64_t runs = std::min({most_runs, node.particles / rows_a_run + 1, uint64_t{node.count}});
  const uint64_t length = node.count / runs;
  Random random(node.first_row, node.particles);
  for (uint64_t run = 0; run < runs; ++run) {
    const uint64_t begin = node.particles * run / runs, end = node.particles * (run + 1) / runs;
    excerpt.append(node.first_row + begin + random.bits() % (end - begin - length + 1), length);
  }
}

}  // namespace

bool Confines::holds(Vec3 point) const {
  const Vec3 offset = wrap(point - sphere.center, period);
  return glm::dot(offset, offset) <= sphere.radius * sphere.radius;
}

bool Confines::touches(const Box& box) const {
  return analysis::distances_to(box, sphere.center, period).nearest <= sphere.radius * sphere.radius * (1 + 0x1p-20);
}

Contents::Contents(const Atlas& atlas, size_t part, Form form, const Query& query, const Marked& marked,
                   const std::optional<Confines>& confines)
    : part_(part), form_(form), computed_(form == Form::sampled ? 1 : 0), confines_(confines) {
  std::set<std::string> sources, formulas;
  for (const std::string& quantity : with_cut_quantities(query.quantities, query.selection)) {
    for (std::string& source : sources_of(quantity)) sources.insert(std::move(source));
    if (!formula_in(quantity).empty()) formulas.insert(spoken_name(quantity));
  }
  has_marks_ = sources.erase(marked_name) > 0;
  if (has_marks_) marked_ = marked;
  if (form == Form::densest) sources.clear();
  stored_ = first_columns(atlas.info().parts[part], std::vector(sources.begin(), sources.end()));
  if (form == Form::densest) stored_[3] = "density";  // In place of the mass.
  computed_ += formulas.size() + (has_marks_ ? 1 : 0) + (confines ? 1 : 0);
  bytes_a_point_ = sizeof(float) * (stored_.size() + computed_);
  key_ = fmt::format("{} {} {}\n{}\n{}", part, static_cast<int>(form), has_marks_ ? std::to_string(marked.stamp) : "",
                     join(stored_), join(std::vector(formulas.begin(), formulas.end())));
}

Contents::Contents(size_t part, std::string key, size_t columns, Build build)
    : part_(part),
      form_(Form::built),
      key_(std::move(key)),
      bytes_a_point_(sizeof(float) * columns),
      build_(std::move(build)) {}

Contents Contents::sliced(double from, double to) const {
  Contents slices = *this;
  slices.key_ += fmt::format("\n{} {}", from, to);
  return slices;
}

Contents Contents::strewn() const {
  Contents strewn = *this;
  strewn.key_ += "\nstrewn";
  strewn.stored_.emplace_back(io::atlas::names::spreads);
  strewn.bytes_a_point_ += sizeof(float);
  strewn.is_strewn_ = true;
  return strewn;
}

std::shared_ptr<Page> Contents::make_page(const Atlas& atlas, std::span<const Node> nodes) const {
  return build_ ? build_(*this, nodes) : std::make_shared<Page>(atlas, *this, nodes);
}

Page::Page(const Atlas& atlas, const Contents& contents, std::vector<Member> members, Group built)
    : contents_(contents.part(), contents.key(), 0, {}),
      excerpt_(atlas, contents.part()),
      members_(std::move(members)),
      group_(std::move(built)),
      bytes_(contents.bytes_a_point() * group_.size() + bytes_a_cell * members_.size()) {}

Page::Page(const Atlas& atlas, Contents contents, std::span<const Node> nodes)
    : contents_(std::move(contents)), excerpt_(rows_for(atlas, contents_.form()), contents_.part()), group_([&] {
        const Part& part = atlas.info().parts[contents_.part()];
        std::vector<Cell> cells = lay_out(nodes);
        return Group(part.family, part.type, excerpt_.origin(), std::move(cells), {});
      }()) {
  read_columns();
  if (contents_.has_marks()) read_marks();
  for (size_t cell = 0; cell < nodes.size(); ++cell) check(atlas, nodes[cell], cell);
  if (contents_.confines()) find_confined();
  if (contents_.is_strewn()) strew();
}

std::vector<Cell> Page::lay_out(std::span<const Node> nodes) {
  std::vector<Cell> cells;
  for (const Node& node : nodes) {
    const uint32_t begin = excerpt_.size();
    contents_.form() == Form::sampled ? append_sample(node, excerpt_) : excerpt_.append(node.place, node.count);
    cells.push_back({begin, excerpt_.size() - begin});
    members_.push_back({node.number, static_cast<double>(node.particles) / cells.back().count});
  }
  return cells;
}

void Page::read_columns() {
  FileColumns columns = hubble::read_columns(excerpt_, group_.origin(), contents_.stored());
  size_t floats = contents_.computed();
  for (size_t c = 0; c < columns.names.size(); ++c) {
    const size_t width = columns.values[c].doubles.empty() ? 1 : 2;
    Field field = field_of(std::move(columns.values[c]), group_.cells());
    floats += field.is_constant() ? 0 : width;
    group_.set(columns.names[c], std::move(field));
  }
  if (!group_.has("mass")) group_.set("mass", Field(0.0));
  const uint64_t of_runs = contents_.form() == Form::sampled ? most_runs * 2 * sizeof(uint64_t) : 0;
  bytes_ = sizeof(float) * floats * group_.size() + (bytes_a_cell + of_runs) * members_.size();
}

void Page::read_marks() {
  const IdSet* marked = contents_.marked().ids.get();
  if (marked == nullptr) return group_.set(marked_name, Field(0.0));
  const Buffer<int64_t> ids = read_ids(excerpt_, group_.origin());
  Buffer<float> flags(ids.size());
  std::ranges::transform(ids, flags.begin(), [&](int64_t id) { return marked->contains(id) ? 1.0F : 0.0F; });
  group_.set(marked_name, std::move(flags));
}

// The file's own digits decide, as they do when a snapshot is loaded.
void Page::find_confined() {
  std::array<Buffer<double>, 3> at;
  for (int axis = 0; axis < 3; ++axis) at[axis] = read_in_full<double>(excerpt_, group_.origin(), position_names[axis]);
  Buffer<float> flags(group_.size());
  for (size_t i = 0; i < flags.size(); ++i)
    flags[i] = contents_.confines()->holds({at[0][i], at[1][i], at[2][i]}) ? 1 : 0;
  group_.set(confined_name, std::move(flags));
}

// The moves go into the residuals where there are any, so that they are not lost to rounding far from the origin.
void Page::strew() {
  const auto& moved_names = group_.has(residual_names[0]) ? residual_names : position_names;
  std::array<Buffer<double>, 3> moved;
  for (int axis = 0; axis < 3; ++axis) {
    moved[axis] = Buffer<double>(group_.size());
    group_.field(moved_names[axis]).read(0, moved[axis].span());
  }
  const Group::Positions positions = group_.positions();
  const Field& spread = group_.field(io::atlas::names::spreads);
  for (const auto [begin, count] : group_.cells()) {
    std::vector<levels::Point> points(count);
    for (size_t i = 0; i < count; ++i)
      points[i] = {.position = positions[begin + i], .scatter = spread[begin + i] * spread[begin + i]};
    levels::strew(points);
    for (size_t i = 0; i < count; ++i) {
      const Vec3 step = points[i].position - positions[begin + i];
      for (int axis = 0; axis < 3; ++axis) moved[axis][begin + i] += step[axis];
    }
  }
  for (int axis = 0; axis < 3; ++axis)
    group_.set(moved_names[axis], field_of(scaled_floats(std::move(moved[axis])), group_.cells()));
}

// Frames and measurements pass over blocks by their boxes, so points that lie outside would go missing unnoticed.
void Page::check(const Atlas& atlas, const Node& node, size_t cell) const {
  const Box box = group_.bounds(cell);
  const Vec3 rounding = 0x1p-20 * glm::max(glm::abs(node.box.low), glm::abs(node.box.high)) + least_float;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_inside =
        box.low[axis] >= node.box.low[axis] - rounding[axis] && box.high[axis] <= node.box.high[axis] + rounding[axis];
    if (!is_inside || group_.field(position_names[axis]).has_nan(cell))
      throw damage_in(atlas, node, "has points outside its box");
  }
  if (group_.has("h") && group_.field("h").bounds(cell).high > node.most_h * (1 + 0x1p-16))
    throw damage_in(atlas, node, "has points with a larger h than it says");
  if (contents_.form() == Form::real ? node.count < node.particles : contents_.form() != Form::merged) return;
  const Field& mass = group_.field("mass");
  const bool is_amount =
      mass.bounds(cell).low < 0 || std::abs(mass.sum(cell, node.count) - node.amount) <= 1e-4 * node.amount;
  if (!is_amount || mass.has_nan(cell)) throw damage_in(atlas, node, "has another mass than its points");
}

SelectedGroup Page::choose(const Query& query, double lightest_dark_mass) {
  const Selection& selection = query.selection;
  if (contents_.computed() > 0) {
    const std::vector<std::string> needed = with_cut_quantities(query.quantities, selection);
    group_.drop_if([&](std::string_view name) { return is_expression(name) && std::ranges::count(needed, name) == 0; });
    compute_columns(group_, needed, query.observer, [&](const Group& group, const std::string& source) {
      return further_digits(excerpt_, group, source);
    });
  }
  for (const Cut& cut : selection.cuts) {
    if (is_unsettled(excerpt_, group_, cut, query.observer))
      keep_verdict(group_, cut, find_verdict(excerpt_, group_, cut), selection.cuts);
  }
  SelectedGroup chosen = chosen_from(group_, selection, query.quantities, query.observer, lightest_dark_mass);
  if (contents_.confines()) chosen.filters.push_back(filter_of(group_.field(confined_name), Comparison::greater, 0.5));
  return chosen;
}

Field Page::scaled_up(const Field& amount) {
  if (contents_.form() != Form::sampled) return amount;
  if (last_scaled_.first == amount) return last_scaled_.second;
  Buffer<double> values(group_.size());
  amount.read(0, values.span());
  for (size_t cell = 0; cell < members_.size(); ++cell) {
    const auto [begin, count] = group_.cells()[cell];
    for (double& value : values.span().subspan(begin, count)) value *= members_[cell].multiplicity;
  }
  last_scaled_ = {amount, field_of(scaled_floats(std::move(values)), group_.cells())};
  return last_scaled_.second;
}

}  // namespace hubble::atlas
