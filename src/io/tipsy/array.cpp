#include "io/tipsy/array.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "io/numbers.hpp"

namespace hubble::io::tipsy {
namespace {

// A text array's components. Its length is checked when it is first read, which spares a scan of every array at start.
class TextArray final : public Table {
 public:
  TextArray(std::shared_ptr<const Numbers> numbers, std::string path, size_t header, uint64_t rows, size_t width,
            bool packed)
      : numbers_(std::move(numbers)),
        path_(std::move(path)),
        header_(header),
        rows_(rows),
        width_(width),
        packed_(packed) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    if (numbers_->count() != header_ + rows_ * width_) {
      throw data_error("{}: its first line promises values for {} particles, but {} numbers follow; write it again",
                       path_, format_count(rows_), format_count(numbers_->count() - header_));
    }
    const Source all{numbers_, 0, header_};
    std::vector<double> triples(packed_ ? 3 * count : 0);
    if (packed_) all.read(3 * first, triples.size(), triples.data());
    for (const Wanted& one : wanted) {
      if (packed_) {
        decode(reinterpret_cast<const char*>(triples.data()), 24, count, {8 * one.column, Scalar::f64},
               ByteOrder::native, one.values);
      } else {
        all.read(one.column * rows_ + first, count, one.values);
      }
    }
  }

 private:
  std::shared_ptr<const Numbers> numbers_;
  std::string path_;
  size_t header_;
  uint64_t rows_;
  size_t width_;
  bool packed_;
};

// Neighbours in a file tend to be alike, so packed values are nearer to those three places on than to the next.
std::optional<bool> looks_packed(std::span<const double> values) {
  size_t votes = 0, for_packed = 0;
  for (size_t i = 3; i < values.size(); ++i) {
    const double next = std::abs(values[i] - values[i - 1]), third = std::abs(values[i] - values[i - 3]);
    votes += next != third ? 1 : 0;
    for_packed += third < next ? 1 : 0;
  }
  const double lead = 2.0 * static_cast<double>(for_packed) - static_cast<double>(votes);
  return std::abs(lead) > 5 * std::sqrt(votes) ? std::optional(lead > 0) : std::nullopt;
}

std::optional<Array> open_text(const FilePtr& file, std::string_view head, uint64_t particles,
                               const ArrayHints& hints) {
  const auto rows = first_rows(head, 4096);
  if (rows.empty() || (rows[0].size() != 1 && rows[0].size() != 3)) return std::nullopt;
  if (!std::ranges::all_of(rows[0], [](std::string_view word) { return parse_count(word).has_value(); }))
    return std::nullopt;
  Array array{*parse_count(rows[0][0])};
  std::vector<double> leading;
  for (const auto& row : std::span(rows).subspan(1)) {
    for (const std::string_view word : row) {
      const std::optional<double> number = parse_number(word);
      if (!number && array.count != particles) return std::nullopt;
      leading.push_back(number.value_or(0));
    }
  }
  const auto numbers = std::make_shared<const Numbers>(file);
  const double ratio =
      (numbers->estimated_count() - static_cast<double>(rows[0].size())) / static_cast<double>(array.count);
  const size_t width = ratio > 2 ? 3 : 1;
  const bool fits = std::abs(ratio / static_cast<double>(width) - 1) < 0.2;
  if (!fits && array.count != particles) return std::nullopt;

  if (width == 3) {
    const bool row_a_particle = rows.size() > 1 && rows[1].size() == 3;
    array.packed = row_a_particle || looks_packed(leading).value_or(hints.packed.value_or(false));
  }
  const auto table =
      std::make_shared<TextArray>(numbers, file->path(), rows[0].size(), array.count, width, array.packed);
  for (size_t k = 0; k < width; ++k) array.components.push_back({table, k});
  return array;
}

// Small integers read as floats are denormal, or NaN if negative.
bool looks_integer(const Source& as_integers, uint64_t count, size_t bytes) {
  const std::vector<double> values = sample(as_integers, count, 8);
  const double limit = bytes == 4 ? 0x1p23 : 0x1p52;
  return std::ranges::all_of(values, [&](double value) { return std::abs(value) < limit / 4; });
}

Array binary_array(const FilePtr& file, ByteOrder order, uint64_t count, const ArrayHints& hints) {
  const size_t element = (file->size() - 4) / count, width = element > 8 ? 3 : 1, bytes = element / width;
  const Scalar integer = bytes == 4 ? Scalar::i32 : Scalar::i64, real = bytes == 4 ? Scalar::f32 : Scalar::f64;
  const auto flat = [&](Scalar type) { return packed(file, 4, order, type, 1)[0]; };
  const auto shows_integers = [&] {
    return looks_integer(flat(integer), count * width, bytes) && any_positive(sample(flat(integer), count * width, 8));
  };
  const Scalar type = (hints.integer ? *hints.integer : shows_integers()) ? integer : real;
  if (width == 1) return {count, {flat(type)}};

  // ChaNGa packs its vectors and always writes big-endian; Gasoline packs them only when it is asked to.
  const bool is_packed =
      looks_packed(sample(flat(type), count * 3)).value_or(hints.packed.value_or(order == ByteOrder::big));
  if (is_packed) return {count, packed(file, 4, order, type, 3), true};
  return {count, {flat(type), flat(type).from(count), flat(type).from(2 * count)}};
}

std::optional<Array> open_binary(const FilePtr& file, std::string_view head, uint64_t particles,
                                 const ArrayHints& hints) {
  if (head.size() < 4) return std::nullopt;
  const uint64_t body = file->size() - 4;
  const auto fits = [&](uint64_t count) {
    return count > 0 && (body == 4 * count || body == 8 * count || body == 12 * count || body == 24 * count);
  };
  const std::array orders{hints.order, opposite(hints.order)};
  bool claims_all = false;
  for (const ByteOrder order : orders) {  // Only the low 32 bits of the count are stored, and some write 3N.
    const auto stated = load_at<uint32_t>(head, 0, order);
    const bool tripled = stated == static_cast<uint32_t>(3 * particles) && body >= 12 * particles;
    if (stated != static_cast<uint32_t>(particles) && !tripled) continue;
    if (fits(particles)) return binary_array(file, order, particles, hints);
    claims_all = true;
  }
  if (claims_all) {
    throw data_error(
        "{}: promises values for {} particles, but its {} bytes do not fit that; is it still being written?",
        file->path(), format_count(particles), format_count(file->size()));
  }
  for (const ByteOrder order : orders) {
    const auto stated = load_at<uint32_t>(head, 0, order);
    if (fits(stated)) return binary_array(file, order, stated, hints);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Array> open_array(const FilePtr& file, uint64_t particles, const ArrayHints& hints) {
  const std::string head = file->head(16384);
  return is_text(head) ? open_text(file, head, particles, hints) : open_binary(file, head, particles, hints);
}

Source open_scalar_array(const std::string& path, uint64_t particles, const ArrayHints& hints) {
  const std::optional<Array> array = open_array(open_file(path), particles, hints);
  if (!array) {
    throw data_error("{}: is no TIPSY array (a count, then a value for each of the {} particles); check the name", path,
                     format_count(particles));
  }
  if (array->count != particles) throw wrong_length(path, array->count, particles);
  if (array->components.size() != 1)
    throw data_error("{}: holds vectors, not one value a particle; check the name", path);
  return array->components[0];
}

Error wrong_length(const std::string& path, uint64_t count, uint64_t particles) {
  return data_error("{}: has {} values, but the snapshot has {} particles; it belongs to another snapshot", path, count,
                    particles);
}

}  // namespace hubble::io::tipsy
