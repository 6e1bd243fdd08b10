#include "io/atlas/creating.hpp"
#include "io/atlas/stored_halos.hpp"
#include "io/atlas/view_samples.hpp"
#include "io/halos/subfind_file.hpp"
#include "io/hdf5/hdf5.hpp"

namespace hubble::io::hdf5 {

bool is_foreign(const std::string& /*path*/) { return false; }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real reader moves it.
std::shared_ptr<const Snapshot> open(const std::string& path, Assembly /*assembly*/, const OpenOptions& /*options*/) {
  throw environment_error("{}: is an HDF5 file, but Hubble was built without HDF5; install libhdf5 and build it again",
                          path);
}

}  // namespace hubble::io::hdf5

namespace hubble::io::halos {

SubfindFile read_subfind_file(const std::string& path, std::span<const std::string> /*datasets*/) {
  hdf5::open(path, {}, {});  // It says that HDF5 is missing.
  return {};
}

}  // namespace hubble::io::halos

namespace hubble::io::atlas {

void check_can_create(const std::string& name) {
  throw environment_error("{}: an atlas needs HDF5, which Hubble was built without; install libhdf5 and build it again",
                          name);
}

void create_datasets(const std::string& /*path*/, const std::string& name, Layout& /*layout*/) {
  check_can_create(name);
}

void store_halos(const std::string& /*path*/, const std::string& name, const HaloCatalog& /*catalog*/) {
  check_can_create(name);
}

HaloCatalog stored_halos(const std::string& path) {
  check_can_create(path);
  return {};
}

void describe(const std::string& /*path*/, const std::string& name, const Layout& /*layout*/) {
  check_can_create(name);
}

void add_view_samples(const std::string& /*path*/, const std::string& name, std::span<const ViewSample> /*samples*/) {
  check_can_create(name);
}

std::optional<std::vector<Vec3>> read_view_sample(const std::string& /*path*/, const std::string& /*name*/) {
  return std::nullopt;
}

}  // namespace hubble::io::atlas
