#include "output/npy.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "core/atomic_file.hpp"
#include "core/text.hpp"
#include "output/input_file.hpp"

namespace hubble {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

std::string header_for(size_t rows, size_t columns, size_t item_size, int planes = 0) {
  std::string text = fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}{}, {}), }}", native_order,
                                 item_size, planes > 0 ? fmt::format("{}, ", planes) : "", rows, columns);
  const size_t before = magic.size() + 4;
  text.append(63 - (before + text.size()) % 64, ' ').push_back('\n');  // The data start at a multiple of 64.
  return std::string(magic) + '\1' + '\0' + static_cast<char>(text.size()) + '\0' + text;
}

// The header is a Python dictionary. Returns it, and leaves the file at the data.
std::string read_header(const InputFile& file, const std::string& path) {
  const std::string start = file.read_text(magic.size() + 2);
  if (start.size() < magic.size() + 2 || !start.starts_with(magic)) {
    throw data_error("{}: is not a NumPy array; save it with numpy.save", path);
  }
  const std::string length_bytes = file.read_text(start[magic.size()] == 1 ? 2 : 4);
  size_t length = 0;
  for (size_t i = 0; i < length_bytes.size(); ++i) length |= size_t{static_cast<uint8_t>(length_bytes[i])} << 8 * i;
  std::string header = file.read_text(std::min<size_t>(length, 1 << 16));
  if (header.empty() || header.size() != length) throw data_error("{}: its header is cut short; save it again", path);
  return header;
}

// What follows a key, up to one of `ends`.
std::string_view entry(std::string_view header, std::string_view key, std::string_view ends) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) return {};
  header.remove_prefix(colon + 1);
  return trim(header.substr(0, header.find_first_of(ends)));
}

template <class T>
std::vector<T> read_values(const InputFile& file, const std::string& path, const Array& shape, bool swapped,
                           bool by_column) {
  const uint64_t held = (file.size() - std::ftell(file.stream())) / sizeof(T);
  std::vector<T> values;
  const bool fits = shape.columns == 0 || shape.rows <= held / shape.columns;
  if (fits) values.resize(shape.rows * shape.columns);
  if (!fits || !file.read(values.data(), values.size() * sizeof(T))) {
    throw data_error("{}: is cut short: its shape is ({}, {}) but it holds {} numbers; save it again", path, shape.rows,
                     shape.columns, held);
  }
  if (swapped) {
    for (T& value : values) std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
  }
  if (!by_column) return values;
  std::vector<T> by_row(values.size());
  for (size_t i = 0; i < values.size(); ++i) by_row[i % shape.rows * shape.columns + i / shape.rows] = values[i];
  return by_row;
}

}  // namespace

Array read_npy(const std::string& path) {
  const InputFile file(path);
  const std::string header = read_header(file, path);

  const std::vector<std::string_view> sides = words(entry(header, "shape", ")"), "(, L");
  if (sides.size() != 2 || !parse_count(sides[0]) || !parse_count(sides[1])) {
    throw data_error("{}: has {} dimensions; reshape it to two", path, sides.size());
  }
  Array array{*parse_count(sides[0]), *parse_count(sides[1]), {}};

  const std::string_view quoted = entry(header, "descr", ",}");
  const std::string_view type = quoted.size() == 5 ? quoted.substr(1, 3) : "";
  if (type != "<f4" && type != ">f4" && type != "<f8" && type != ">f8") {
    throw data_error("{}: holds values of type {}; convert it to float32 or float64", path, quoted.substr(0, 16));
  }
  const bool swapped = type.front() != native_order;
  const bool by_column = entry(header, "fortran_order", ",}") == "True";
  if (type.back() == '4') {
    array.values = read_values<float>(file, path, array, swapped, by_column);
  } else {
    array.values = read_values<double>(file, path, array, swapped, by_column);
  }
  return array;
}

void write_npy(const std::string& path, const Array& array) {
  AtomicFile file(path);
  std::visit(
      [&]<class T>(const std::vector<T>& values) {
        HUBBLE_CHECK(values.size() == array.rows * array.columns, "{} values in {} rows", values.size(), array.rows);
        file.write(header_for(array.rows, array.columns, sizeof(T)));
        file.write(std::as_bytes(std::span(values)));
      },
      array.values);
  file.commit();
}

std::string encode_npy(const Map& map) {
  const auto data = map.is_wide() ? std::as_bytes(std::span(map.doubles)) : std::as_bytes(std::span(map.values));
  std::string bytes =
      header_for(map.size.height, map.size.width, map.is_wide() ? sizeof(double) : sizeof(float), map.planes);
  bytes.append(reinterpret_cast<const char*>(data.data()), data.size());
  return bytes;
}

}  // namespace hubble
