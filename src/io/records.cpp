#include "io/records.hpp"

#include <algorithm>
#include <array>

namespace hubble::io {
namespace {

// Read at a time, so that the records are still in the second-level cache when each column is picked from them.
constexpr size_t batch_bytes = 128 << 10;

template <class From, ByteOrder order, class To>
void pick(const char* bytes, size_t stride, size_t count, To* out) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) out[i] = converted<To>(load<From>(bytes + i * stride, order));
}

template <class From>
void pick(const char* bytes, size_t stride, size_t count, ByteOrder order, Values values) {
  std::visit(
      [&](auto* out) {
        order == ByteOrder::big ? pick<From, ByteOrder::big>(bytes, stride, count, out)
                                : pick<From, ByteOrder::little>(bytes, stride, count, out);
      },
      values);
}

class Records final : public Table {
 public:
  Records(FilePtr file, uint64_t offset, ByteOrder order, size_t record_bytes, std::vector<Member> members)
      : file_(std::move(file)), offset_(offset), order_(order), stride_(record_bytes), members_(std::move(members)) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    thread_local std::vector<char> buffer;
    const size_t batch = std::max<size_t>(1, batch_bytes / stride_);
    if (buffer.size() < batch * stride_) buffer.resize(batch * stride_);
    for (size_t done = 0; done < count; done += batch) {
      const size_t rows = std::min(batch, count - done);
      file_->read(offset_ + (first + done) * stride_, {buffer.data(), rows * stride_});
      for (const Wanted& one : wanted) {
        decode(buffer.data(), stride_, rows, members_[one.column], order_, advanced(one.values, done));
      }
    }
  }

  bool is_single(size_t column) const override { return members_[column].type == Scalar::f32; }

 private:
  FilePtr file_;
  uint64_t offset_;
  ByteOrder order_;
  size_t stride_;
  std::vector<Member> members_;
};

}  // namespace

size_t size_of(Scalar type) {
  return std::array<size_t, 10>{1, 1, 2, 2, 4, 4, 8, 8, 4, 8}.at(static_cast<size_t>(type));
}

void decode(const char* records, size_t record_bytes, size_t count, Member member, ByteOrder order, Values values) {
  using Picker = void (*)(const char*, size_t, size_t, ByteOrder, Values);
  // Read as an int64_t, a u64 keeps its bits.
  constexpr std::array<Picker, 10> pickers{pick<int8_t>,   pick<uint8_t>, pick<int16_t>,  pick<uint16_t>, pick<int32_t>,
                                           pick<uint32_t>, pick<int64_t>, pick<uint64_t>, pick<float>,    pick<double>};
  pickers.at(static_cast<size_t>(member.type))(records + member.offset, record_bytes, count, order, values);
}

TablePtr records(FilePtr file, uint64_t offset, ByteOrder order, size_t record_bytes, std::vector<Member> members) {
  return std::make_shared<Records>(std::move(file), offset, order, record_bytes, std::move(members));
}

std::vector<Source> packed(FilePtr file, uint64_t offset, ByteOrder order, Scalar type, size_t width) {
  std::vector<Member> members(width);
  for (size_t k = 0; k < width; ++k) members[k] = {k * size_of(type), type};
  const TablePtr table = records(std::move(file), offset, order, width * size_of(type), std::move(members));
  std::vector<Source> columns(width);
  for (size_t k = 0; k < width; ++k) columns[k] = {table, k};
  return columns;
}

}  // namespace hubble::io
