#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "io/atlas/view_samples.hpp"
#include "io/hdf5/attributes.hpp"

namespace hubble::io::atlas {
namespace {

constexpr hsize_t most_in_view_sample = 1'000'000;

static_assert(sizeof(Vec3) == 3 * sizeof(double));

std::string path_of_view_sample(const std::string& name) { return "Atlas/ViewSamples/" + name; }

}  // namespace

void add_view_samples(const std::string& path, const std::string& name, std::span<const ViewSample> samples) {
  using hdf5::Handle;
  const hdf5::Lock lock;
  const hdf5::Writable file(Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::without_locks().id())), name);
  for (const ViewSample& sample : samples) {
    const auto is_single = [](Vec3 point) { return Vec3(glm::vec3(point)) == point; };
    const hid_t type = std::ranges::all_of(sample.points, is_single) ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
    const std::array<hsize_t, 2> shape{sample.points.size(), 3};
    const Handle space(H5Screate_simple(2, shape.data(), nullptr));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_obj_track_times(creation.id(), false);
    const Handle dataset(H5Dcreate2(file.id(), path_of_view_sample(sample.name).c_str(), type, space.id(),
                                    hdf5::with_intermediate_groups().id(), creation.id(), H5P_DEFAULT));
    file.check(dataset &&
               H5Dwrite(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, sample.points.data()) >= 0);
  }
  file.check(H5Fflush(file.id(), H5F_SCOPE_LOCAL) >= 0);
}

std::optional<std::vector<Vec3>> read_view_sample(const std::string& path, const std::string& name) {
  const hdf5::Lock lock;
  const hdf5::Handle file = hdf5::open_hdf5(path);
  const hdf5::Node dataset(file.id(), path_of_view_sample(name));
  if (!dataset.is_dataset()) return std::nullopt;
  const std::vector<hsize_t> shape = hdf5::shape_of(dataset.id());
  std::vector<Vec3> points(shape.size() == 2 && shape[1] == 3 && shape[0] <= most_in_view_sample ? shape[0] : 0);
  const auto is_finite = [](Vec3 at) { return std::isfinite(at.x) && std::isfinite(at.y) && std::isfinite(at.z); };
  if (points.empty() || H5Dread(dataset.id(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, points.data()) < 0 ||
      !std::ranges::all_of(points, is_finite)) {
    throw data_error("{}: is a damaged atlas, since /{} holds no positions; copy it or write it again", path,
                     path_of_view_sample(name));
  }
  return points;
}

}  // namespace hubble::io::atlas
