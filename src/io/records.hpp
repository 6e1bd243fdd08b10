// Tables of binary records.
#pragma once

#include <vector>

#include "io/bytes.hpp"
#include "io/file.hpp"
#include "io/table.hpp"

namespace hubble::io {

enum class Scalar { i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 };

size_t size_of(Scalar type);

struct Member {
  size_t offset = 0;  // Within the record.
  Scalar type = Scalar::f32;
};

// One member of `count` records that lie in memory.
void decode(const char* records, size_t record_bytes, size_t count, Member member, ByteOrder order, Values values);

// Column k is members[k]. The caller has checked that the file holds the rows.
TablePtr records(FilePtr file, uint64_t offset, ByteOrder order, size_t record_bytes, std::vector<Member> members);

// The columns of rows of `width` numbers of one type.
std::vector<Source> packed(FilePtr file, uint64_t offset, ByteOrder order, Scalar type, size_t width);

}  // namespace hubble::io
