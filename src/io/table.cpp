#include "io/table.hpp"

#include <algorithm>
#include <array>

namespace hubble::io {
namespace {

class Derived final : public Table {
 public:
  Derived(std::vector<Source> inputs, std::function<double(std::span<const double>)> formula)
      : inputs_(std::move(inputs)), formula_(std::move(formula)) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    std::vector<double> columns(count * inputs_.size()), row(inputs_.size()), results(count);
    std::vector<Request> requests(inputs_.size());
    for (size_t k = 0; k < inputs_.size(); ++k) requests[k] = {&inputs_[k], columns.data() + k * count};
    read_together(first, count, requests);
    for (size_t i = 0; i < count; ++i) {
      for (size_t k = 0; k < row.size(); ++k) row[k] = columns[k * count + i];
      results[i] = formula_(row);
    }
    for (const Wanted& one : wanted) {
      std::visit([&]<class T>(T* out) { std::ranges::transform(results, out, converted<T, double>); }, one.values);
    }
  }

  bool is_single(size_t /*column*/) const override { return std::ranges::all_of(inputs_, &Source::is_single); }

 private:
  std::vector<Source> inputs_;
  std::function<double(std::span<const double>)> formula_;
};

class Constant final : public Table {
 public:
  Constant(double value, bool is_single) : value_(value), is_single_(is_single) {}

  void read(uint64_t /*first*/, size_t count, std::span<const Wanted> wanted) const override {
    for (const Wanted& one : wanted) {
      std::visit([&]<class T>(T* out) { std::fill_n(out, count, converted<T>(value_)); }, one.values);
    }
  }

  bool is_single(size_t /*column*/) const override { return is_single_; }

 private:
  double value_;
  bool is_single_;
};

struct Scaled final : Table {
  Scaled(Source from, double by) : source(std::move(from)), factor(by) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    std::vector<double> values(count);
    source.read(first, count, values.data());
    for (const Wanted& one : wanted) {
      std::visit(
          [&, by = factor]<class T>(T* out) {
            std::ranges::transform(values, out, [by](double value) { return converted<T>(by * value); });
          },
          one.values);
    }
  }

  bool is_single(size_t /*column*/) const override { return source.is_single(); }

  Source source;
  double factor;
};

class Concatenated final : public Table {
 public:
  explicit Concatenated(std::vector<Piece> pieces) : pieces_(std::move(pieces)) {
    for (const Piece& piece : pieces_) starts_.push_back(starts_.back() + piece.rows);
  }

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    std::vector<Request> requests(wanted.size());
    for (size_t done = 0; done < count;) {
      const size_t index = std::ranges::upper_bound(starts_, first + done) - starts_.begin() - 1;
      const Piece& piece = pieces_.at(index);
      const uint64_t within = first + done - starts_[index];
      const size_t rows = std::min<uint64_t>(count - done, piece.rows - within);
      for (size_t k = 0; k < wanted.size(); ++k) {
        requests[k] = {&piece.columns[wanted[k].column], advanced(wanted[k].values, done)};
      }
      read_together(within, rows, requests);
      done += rows;
    }
  }

  // One piece speaks for all, so that a set of a thousand files is not opened for this.
  bool is_single(size_t column) const override {
    const auto filled = std::ranges::find_if(pieces_, [](const Piece& piece) { return piece.rows > 0; });
    return filled != pieces_.end() && filled->columns[column].is_single();
  }

 private:
  std::vector<Piece> pieces_;
  std::vector<uint64_t> starts_{0};
};

}  // namespace

void Source::read(uint64_t first, size_t count, Values values) const {
  table->read(first_row + first, count, std::array{Table::Wanted{column, values}});
}

void read_together(uint64_t first, size_t count, std::span<const Request> requests) {
  std::vector<Table::Wanted> wanted;
  for (size_t k = 0; k < requests.size(); ++k) {
    const Source& source = *requests[k].source;
    const auto is_alike = [&](const Request& other) {
      return other.source->table == source.table && other.source->first_row == source.first_row;
    };
    if (std::ranges::any_of(requests.first(k), is_alike)) continue;
    wanted.clear();
    for (const Request& other : requests.subspan(k)) {
      if (is_alike(other)) wanted.push_back({other.source->column, other.values});
    }
    source.table->read(source.first_row + first, count, wanted);
  }
}

Source constant(double value, bool is_single) { return {std::make_shared<Constant>(value, is_single)}; }

Source failing(const Error& error) {
  return derived({}, [error](std::span<const double>) -> double { throw Error(error); });
}

Source derived(std::vector<Source> inputs, std::function<double(std::span<const double>)> formula) {
  return {std::make_shared<Derived>(std::move(inputs), std::move(formula))};
}

Source scaled(Source source, double factor) {
  return factor == 1 ? std::move(source) : Source{std::make_shared<Scaled>(std::move(source), factor)};
}

std::pair<Source, double> unscaled(const Source& source) {
  const auto* table = dynamic_cast<const Scaled*>(source.table.get());
  return table == nullptr ? std::pair{source, 1.0} : std::pair{table->source.from(source.first_row), table->factor};
}

TablePtr concatenated(std::vector<Piece> pieces) { return std::make_shared<Concatenated>(std::move(pieces)); }

std::vector<double> sample(const Source& source, uint64_t rows, size_t runs) {
  constexpr size_t run = 64;
  std::vector<double> values(std::min<uint64_t>(rows, runs * run));
  if (values.size() == rows || runs == 1) {
    source.read(0, values.size(), values.data());
  } else {
    for (size_t k = 0; k < runs; ++k) source.read((rows - run) * k / (runs - 1), run, &values[k * run]);
  }
  return values;
}

bool any_positive(std::span<const double> values) {
  return std::ranges::any_of(values, [](double value) { return value > 0; });
}

}  // namespace hubble::io
