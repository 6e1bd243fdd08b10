#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/atlas/stored_halos.hpp"
#include "io/hdf5/attributes.hpp"

namespace hubble::io::atlas {
namespace {

using hdf5::Handle;

// A member of a Halo, which is stored as a data set with a row for each. All its numbers take one word.
struct HaloDataset {
  const char* name;
  size_t offset;
  hsize_t width = 1;
  bool is_whole = false;

  hid_t type() const { return is_whole ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE; }
};

constexpr size_t word = 8;
constexpr hsize_t halos_a_chunk = 1 << 16;
constexpr std::array<HaloDataset, 11> halo_datasets{{{"Number", offsetof(Halo, number), 1, true},
                                                     {"Host", offsetof(Halo, host), 1, true},
                                                     {"Count", offsetof(Halo, count), 1, true},
                                                     {"Mass", offsetof(Halo, mass)},
                                                     {"Position", offsetof(Halo, position), 3},
                                                     {"Velocity", offsetof(Halo, velocity), 3},
                                                     {"R200c", offsetof(Halo, r200c)},
                                                     {"M200c", offsetof(Halo, m200c)},
                                                     {"Radius", offsetof(Halo, radius)},
                                                     {"FamilyMass", offsetof(Halo, family_mass), all_families.size()},
                                                     {"HeavyShare", offsetof(Halo, heavy_share)}}};

void write_halos(const hdf5::Writable& group, std::span<const Halo> rows) {
  if (rows.empty()) return;
  for (const HaloDataset& member : halo_datasets) {
    std::vector<uint64_t> words(rows.size() * member.width);
    for (size_t i = 0; i < rows.size(); ++i)
      std::memcpy(&words[i * member.width], reinterpret_cast<const char*>(&rows[i]) + member.offset,
                  member.width * word);
    const int rank = member.width == 1 ? 1 : 2;
    const std::array<hsize_t, 2> shape{rows.size(), member.width},
        chunk{std::min(shape[0], halos_a_chunk), member.width};
    const Handle space(H5Screate_simple(rank, shape.data(), nullptr)), creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_obj_track_times(creation.id(), false);
    H5Pset_chunk(creation.id(), rank, chunk.data());
    H5Pset_fletcher32(creation.id());
    const Handle dataset(
        H5Dcreate2(group.id(), member.name, member.type(), space.id(), H5P_DEFAULT, creation.id(), H5P_DEFAULT));
    group.check(dataset && H5Dwrite(dataset.id(), member.type(), H5S_ALL, H5S_ALL, H5P_DEFAULT, words.data()) >= 0);
  }
}

std::vector<Halo> read_halos(hid_t file, const std::string& group, const std::string& path) {
  const auto require = [&](bool condition, std::string_view name) {
    if (!condition)
      throw data_error("{}: /{}/{} is missing or damaged; copy the atlas again, or write it again", path, group, name);
  };
  const hdf5::Node table(file, group);
  require(table.is_group(), "");
  std::vector<Halo> rows;
  if (table.members().empty()) return rows;
  for (const HaloDataset& member : halo_datasets) {
    const hdf5::Node dataset(table.id(), member.name);
    require(dataset.is_dataset(), member.name);
    std::vector<hsize_t> shape = hdf5::shape_of(dataset.id());
    if (shape.size() == 1) shape.push_back(1);
    require(shape.size() == 2 && shape[1] == member.width && shape[0] > 0 &&
                shape[0] <= H5Dget_storage_size(dataset.id()) && (rows.empty() || rows.size() == shape[0]),
            member.name);
    rows.resize(shape[0]);
    std::vector<uint64_t> words(rows.size() * member.width);
    require(H5Dread(dataset.id(), member.type(), H5S_ALL, H5S_ALL, H5P_DEFAULT, words.data()) >= 0, member.name);
    for (size_t i = 0; i < rows.size(); ++i)
      std::memcpy(reinterpret_cast<char*>(&rows[i]) + member.offset, &words[i * member.width], member.width * word);
  }
  require(std::ranges::is_sorted(rows, {}, &Halo::number), "Number");
  return rows;
}

}  // namespace

void store_halos(const std::string& path, const std::string& name, const HaloCatalog& catalog) {
  const hdf5::Lock lock;
  const hdf5::Writable file(Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::without_locks().id())), name);
  const hdf5::Writable halos = file.member("Halos");
  halos.set("Finder", catalog.format);
  halos.set("Notes", join(catalog.notes, "\n"));
  write_halos(halos, catalog.halos.rows);
  write_halos(file.member("Subhalos"), catalog.subhalos.rows);
  file.check(H5Fflush(file.id(), H5F_SCOPE_LOCAL) >= 0);
}

HaloCatalog stored_halos(const std::string& path) {
  const hdf5::Lock lock;
  const Handle file = hdf5::open_hdf5(path);
  const hdf5::Node halos(file.id(), "Halos");
  HaloCatalog catalog{
      {read_halos(file.id(), "Halos", path)}, {read_halos(file.id(), "Subhalos", path)}, halos.text("Finder"), {path}};
  const std::string notes = halos.text("Notes");
  for (const std::string_view line : words(notes, "\n")) catalog.notes.emplace_back(line);
  return catalog;
}

}  // namespace hubble::io::atlas
