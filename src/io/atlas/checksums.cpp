#include "io/atlas/checksums.hpp"

#include <zlib.h>

#include <algorithm>

#include "core/error.hpp"

namespace hubble::io::atlas {
namespace {

class CheckedBytes final : public File {
 public:
  CheckedBytes(FilePtr file, Array array, uint64_t rows, std::string name)
      : File(file->path()), file_(std::move(file)), array_(std::move(array)), rows_(rows), name_(std::move(name)) {}

  uint64_t size() const override { return rows_ * array_.row_bytes(); }

  void read(uint64_t offset, std::span<char> bytes) const override {
    if (offset + bytes.size() > size()) fail_short();
    const uint64_t start = offset / bytes_a_piece * bytes_a_piece;
    const uint64_t end = std::min(pieces_in(offset + bytes.size()) * bytes_a_piece, size());
    thread_local std::vector<char> buffer;
    buffer.resize(std::max<size_t>(buffer.size(), end - start));
    const std::span pieces(buffer.data(), end - start);
    file_->read(array_.offset + start, pieces);
    check(start / bytes_a_piece, checksums_of(pieces));
    std::ranges::copy(pieces.subspan(offset - start, bytes.size()), bytes.begin());
  }

 private:
  void check(uint64_t first_piece, const std::vector<uint32_t>& found) const {
    std::vector<uint32_t> stored(found.size());
    file_->read(array_.checksums_offset + first_piece * sizeof(uint32_t),
                {reinterpret_cast<char*>(stored.data()), stored.size() * sizeof(uint32_t)});
    if (found == stored) return;
    const uint64_t piece = first_piece + (std::ranges::mismatch(found, stored).in1 - found.begin());
    throw data_error(
        "{}: is a damaged atlas, or was altered, since /{} fails its checksum near row {}; copy it again, or write it "
        "again",
        path(), name_, piece * bytes_a_piece / array_.row_bytes());
  }

  FilePtr file_;
  Array array_;
  uint64_t rows_;
  std::string name_;
};

}  // namespace

std::vector<uint32_t> checksums_of(std::span<const char> pieces) {
  std::vector<uint32_t> checksums;
  for (size_t at = 0; at < pieces.size(); at += bytes_a_piece) {
    const auto length = static_cast<uInt>(std::min<uint64_t>(bytes_a_piece, pieces.size() - at));
    checksums.push_back(crc32(0, reinterpret_cast<const Bytef*>(pieces.data() + at), length));
  }
  return checksums;
}

FilePtr checked_bytes(FilePtr file, const Array& array, uint64_t rows, std::string name) {
  return std::make_shared<CheckedBytes>(std::move(file), array, rows, std::move(name));
}

}  // namespace hubble::io::atlas
