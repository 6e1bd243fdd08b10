#include "io/hdf5/atlas_schema.hpp"

#include "io/atlas/stored_block.hpp"

namespace hubble::io::hdf5 {

Handle block_type() {
  const atlas::StoredBlock block;
  Handle type(H5Tcreate(H5T_COMPOUND, sizeof(block)));
  const auto add = [&](const char* name, const auto& member, hid_t number) {
    const hsize_t count = sizeof(member) / H5Tget_size(number);
    const Handle field(count == 1 ? H5Tcopy(number) : H5Tarray_create2(number, 1, &count));
    const auto offset = reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&block);
    H5Tinsert(type.id(), name, offset, field.id());
  };
  add("low", block.box.low, H5T_IEEE_F64LE);
  add("high", block.box.high, H5T_IEEE_F64LE);
  add("most_h", block.most_h, H5T_IEEE_F64LE);
  add("amount", block.amount, H5T_IEEE_F64LE);
  add("particles", block.particles, H5T_STD_U64LE);
  add("place", block.place, H5T_STD_U64LE);
  add("first_child", block.first_child, H5T_STD_U64LE);
  add("children", block.children, H5T_STD_U32LE);
  add("count", block.count, H5T_STD_U32LE);
  add("errors", block.errors, H5T_IEEE_F32LE);
  add("first_row", block.first_row, H5T_STD_U64LE);
  add("most_density", block.most_density, H5T_IEEE_F64LE);
  add("check", block.check, H5T_STD_U64LE);
  return type;
}

}  // namespace hubble::io::hdf5
