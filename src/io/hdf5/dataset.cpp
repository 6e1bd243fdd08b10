#include "io/hdf5/dataset.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "io/paths.hpp"
#include "io/records.hpp"

namespace hubble::io::hdf5 {
namespace {

constexpr size_t most_open_datasets = 16;

std::vector<hsize_t> chunk_shape(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation.id()) != H5D_CHUNKED) return {};
  std::vector<hsize_t> chunk(shape_of(dataset).size());
  H5Pget_chunk(creation.id(), static_cast<int>(chunk.size()), chunk.data());
  return std::ranges::count(chunk, 0) == 0 ? chunk : std::vector<hsize_t>{};
}

const FileStamp& stamp_of(OpenDatasets& open, const std::string& path) {
  const Lock lock;
  return open.stamps.try_emplace(path, path).first->second;
}

// The file from which a virtual data set takes its k-th piece.
std::string virtual_source(hid_t creation, size_t k, const std::string& path) {
  std::string name(4096, '\0');
  name.resize(std::clamp<ssize_t>(H5Pget_virtual_filename(creation, k, name.data(), name.size()), 0, 4095));
  if (name == ".") return path;
  for (const std::string& place : {folder_of(path) + name, name, folder_of(path) + file_name(name)}) {
    if (exists(place)) return place;
  }
  throw data_error("{}: is missing; {} takes its particles from it", folder_of(path) + file_name(name), path);
}

// The first row and the number of rows that a data space selects. Nothing unless they are whole rows with no gap.
std::optional<std::pair<uint64_t, uint64_t>> selected_rows(const Handle& space, size_t width) {
  std::array<hsize_t, H5S_MAX_RANK> low{}, high{};
  if (H5Sget_select_bounds(space.id(), low.data(), high.data()) < 0) return std::nullopt;
  const uint64_t rows = high[0] - low[0] + 1;
  if (static_cast<uint64_t>(H5Sget_select_npoints(space.id())) != rows * width) return std::nullopt;
  return std::pair{low[0], rows};
}

class Dataset final : public Table {
 public:
  Dataset(std::shared_ptr<OpenDatasets> open, DatasetPlace place, uint64_t rows, size_t width)
      : open_(std::move(open)),
        path_(std::move(place.path)),
        name_(std::move(place.name)),
        rows_(rows),
        width_(width),
        stamp_(stamp_of(*open_, path_)),
        holder_stamp_(stamp_of(*open_, place.holder)) {}

  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override {
    if (count == 0) return;
    if (const TablePtr direct = inspect()) {
      direct->read(first, count, wanted);
      return;
    }
    std::vector<char> bytes(count * width_ * 8);
    read_through_library(first, count, bytes.data());
    for (const Wanted& one : wanted) {
      decode(bytes.data(), width_ * 8, count, {one.column * 8, type_}, ByteOrder::native, one.values);
    }
  }

  bool is_single(size_t /*column*/) const override {
    inspect();
    return is_single_;
  }

 private:
  // Values that lie plainly in the file are read without the library, and so by all threads at once.
  TablePtr inspect() const {
    const std::scoped_lock own(mutex_);
    if (inspected_) return direct_;
    const Lock lock;
    check_unchanged();
    const Handle file = open_hdf5(path_);
    const Node node(file.id(), name_);
    if (!node.is_dataset())
      throw data_error("{}: lacks {}, which the snapshot's other files have; it is unfinished", path_, name_);
    const std::vector<hsize_t> shape = shape_of(node.id());
    if (width_of(shape) != width_ || shape[0] != rows_) {
      throw data_error("{}: {} has {} rows of {}, but there are {} particles with {} each; the file is damaged", path_,
                       name_, shape.empty() ? 0 : shape[0], width_of(shape), rows_, width_);
    }
    check_complete(node.id(), path_, name_);
    const Handle type(H5Dget_type(node.id()));
    const bool is_signed = H5Tget_sign(type.id()) == H5T_SGN_2;
    type_ = H5Tget_class(type.id()) != H5T_INTEGER ? Scalar::f64 : is_signed ? Scalar::i64 : Scalar::u64;
    is_single_ = type_ == Scalar::f64 && H5Tget_size(type.id()) <= sizeof(float);
    const std::vector<hsize_t> chunk = chunk_shape(node.id());
    chunk_rows_ = chunk.empty() ? 1 << 20 : chunk[0];  // A virtual data set passes its cache on to its sources.

    const haddr_t offset = H5Dget_offset(node.id());
    const auto plain = plain_type(type.id());
    const std::string holder = holder_of(node.id());
    if (offset != HADDR_UNDEF && plain)
      direct_ = packed(open_file(holder), offset, plain->second, plain->first, width_)[0].table;
    if (holder == path_ && !direct_) direct_ = virtual_pieces(node.id());
    check_unchanged();
    inspected_ = true;
    return direct_;
  }

  // A virtual data set that only joins the data sets of other files is read from those. The library would keep all of
  // them open, and give zeros for any that it cannot open. Null for any other data set.
  TablePtr virtual_pieces(hid_t dataset) const {
    const Handle creation(H5Dget_create_plist(dataset));
    size_t count = 0;
    if (H5Pget_layout(creation.id()) != H5D_VIRTUAL || H5Pget_virtual_count(creation.id(), &count) < 0) return nullptr;
    std::vector<Piece> pieces;
    uint64_t covered = 0;
    for (size_t k = 0; k < count; ++k) {
      const Handle here(H5Pget_virtual_vspace(creation.id(), k));
      if (H5Sget_select_npoints(here.id()) == 0) continue;
      const auto rows = selected_rows(here, width_);
      if (!rows || rows->first != covered) return nullptr;
      const std::string path = virtual_source(creation.id(), k, path_);
      std::string name(4096, '\0');
      name.resize(std::clamp<ssize_t>(H5Pget_virtual_dsetname(creation.id(), k, name.data(), name.size()), 0, 4095));
      const Handle file = open_hdf5(path);
      const Node source(file.id(), name);
      if (!source.is_dataset())
        throw data_error("{}: lacks {}, which {} takes from it; it is unfinished", path, name, path_);
      const std::vector<hsize_t> shape = shape_of(source.id());
      const bool is_virtual = H5Pget_layout(Handle(H5Dget_create_plist(source.id())).id()) == H5D_VIRTUAL;
      if (is_virtual || width_of(shape) != width_ || shape[0] != rows->second) return nullptr;
      pieces.push_back(
          {rows->second, dataset_columns(open_, {path, name, holder_of(source.id())}, rows->second, width_)});
      covered += rows->second;
    }
    return covered == rows_ ? concatenated(std::move(pieces)) : nullptr;
  }

  // While the old file is open, the library would serve what it remembers of it to those who open the new one.
  void check_unchanged() const {
    try {
      stamp_.check();
      if (&holder_stamp_ != &stamp_) holder_stamp_.check();
    } catch (const Error&) {
      open_->recent.clear();
      throw;
    }
  }

  hid_t handle() const {
    auto& recent = open_->recent;
    const auto found = std::ranges::find_if(recent, [&](const auto& entry) { return entry.first == this; });
    if (found != recent.end()) {
      recent.splice(recent.begin(), recent, found);
      return recent.front().second.id();
    }
    const Handle file = open_hdf5(path_), access(H5Pcreate(H5P_DATASET_ACCESS));
    // Threads read a little out of order, so two rows of chunks must fit.
    H5Pset_chunk_cache(access.id(), 4001, (2 * chunk_rows_ + (1 << 18)) * width_ * 8, 0);
    recent.emplace_front(this, Handle(H5Dopen2(file.id(), name_.c_str(), access.id())));
    if (recent.size() > most_open_datasets) recent.pop_back();
    return recent.front().second.id();
  }

  void read_through_library(uint64_t first, size_t count, char* out) const {
    const Lock lock;
    const hid_t dataset = handle();
    std::vector<hsize_t> extent = shape_of(dataset), start(extent.size());
    check_unchanged();
    if (width_of(extent) != width_)
      throw data_error("{}: {} cannot be opened again; copy the file again", path_, name_);
    start[0] = first;
    extent[0] = count;
    const Handle in_file(H5Dget_space(dataset));
    const Handle in_memory(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
    const hid_t type = type_ == Scalar::f64   ? H5T_NATIVE_DOUBLE
                       : type_ == Scalar::i64 ? H5T_NATIVE_INT64
                                              : H5T_NATIVE_UINT64;
    if (H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr) < 0 ||
        H5Dread(dataset, type, in_memory.id(), in_file.id(), H5P_DEFAULT, out) < 0) {
      throw data_error("{}: {} cannot be read ({}); copy the file again, or give its filter in HDF5_PLUGIN_PATH", path_,
                       name_, last_failure());
    }
    check_unchanged();
  }

  std::shared_ptr<OpenDatasets> open_;
  std::string path_;
  std::string name_;
  uint64_t rows_;
  size_t width_;
  const FileStamp& stamp_;
  const FileStamp& holder_stamp_;

  mutable std::mutex mutex_;
  mutable bool is_single_ = false;
  mutable bool inspected_ = false;
  mutable TablePtr direct_;
  mutable Scalar type_ = Scalar::f64;  // In which the library is asked for the values.
  mutable uint64_t chunk_rows_ = 0;
};

}  // namespace

hid_t library_type(Scalar scalar) {
  const std::array little{H5T_STD_I8LE,  H5T_STD_U8LE,  H5T_STD_I16LE, H5T_STD_U16LE,  H5T_STD_I32LE,
                          H5T_STD_U32LE, H5T_STD_I64LE, H5T_STD_U64LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE};
  return little.at(static_cast<size_t>(scalar));
}

std::optional<std::pair<Scalar, ByteOrder>> plain_type(hid_t type) {
  for (int k = 0; k <= static_cast<int>(Scalar::f64); ++k) {
    if (H5Tequal(type, library_type(static_cast<Scalar>(k))) > 0)
      return std::pair{static_cast<Scalar>(k), ByteOrder::little};
  }
  if (H5Tequal(type, H5T_IEEE_F32BE) > 0) return std::pair{Scalar::f32, ByteOrder::big};
  if (H5Tequal(type, H5T_IEEE_F64BE) > 0) return std::pair{Scalar::f64, ByteOrder::big};
  return std::nullopt;
}

std::optional<double> chosen_fill(hid_t dataset) {
  const Handle creation(H5Dget_create_plist(dataset));
  H5D_fill_value_t kind = H5D_FILL_VALUE_UNDEFINED;
  double value = 0;
  H5Pfill_value_defined(creation.id(), &kind);
  if (kind != H5D_FILL_VALUE_USER_DEFINED || H5Pget_fill_value(creation.id(), H5T_NATIVE_DOUBLE, &value) < 0)
    return std::nullopt;
  return value != 0 && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

size_t width_of(std::span<const hsize_t> shape) {
  constexpr hsize_t widest = 256;
  if (shape.empty()) return 0;
  hsize_t width = 1;
  for (const hsize_t extent : shape.subspan(1)) width = std::min(width * std::min(extent, widest + 1), widest + 1);
  return width <= widest ? width : 0;
}

std::vector<Source> dataset_columns(std::shared_ptr<OpenDatasets> open, DatasetPlace place, uint64_t rows,
                                    size_t width) {
  const auto table = std::make_shared<Dataset>(std::move(open), std::move(place), rows, width);
  std::vector<Source> columns(width);
  for (size_t k = 0; k < width; ++k) columns[k] = {table, k};
  return columns;
}

std::string holder_of(hid_t node) {
  std::string holder(4096, '\0');
  holder.resize(std::clamp<ssize_t>(H5Fget_name(node, holder.data(), holder.size()), 0, 4095));
  return holder;
}

std::vector<std::string> virtual_sources(hid_t dataset, const std::string& path) {
  const Handle creation(H5Dget_create_plist(dataset));
  size_t count = 0;
  if (H5Pget_layout(creation.id()) == H5D_VIRTUAL) H5Pget_virtual_count(creation.id(), &count);
  std::vector<std::string> sources(count);
  for (size_t k = 0; k < count; ++k) sources[k] = virtual_source(creation.id(), k, path);
  return sources;
}

void check_complete(hid_t dataset, const std::string& path, const std::string& name) {
  const Handle creation(H5Dget_create_plist(dataset)), space(H5Dget_space(dataset)), type(H5Dget_type(dataset));
  if (H5Pget_layout(creation.id()) == H5D_VIRTUAL) {
    virtual_sources(dataset, path);
    return;
  }
  const std::vector<hsize_t> shape = shape_of(dataset), chunk = chunk_shape(dataset);
  hsize_t stored = H5Dget_storage_size(dataset) / std::max<size_t>(1, H5Tget_size(type.id()));
  double wanted = 1;
  for (size_t k = 0; k < shape.size(); ++k) wanted *= chunk.empty() ? shape[k] : (shape[k] + chunk[k] - 1) / chunk[k];
  if (!chunk.empty()) {
#if H5_VERSION_GE(1, 10, 5)
    H5Dget_num_chunks(dataset, space.id(), &stored);
#else
    if (stored > 0) return;
#endif
  }
  if (static_cast<double>(stored) < wanted) {
    throw data_error("{}: {} was not written to its end; wait until the snapshot is written, or copy it again", path,
                     name);
  }
}

}  // namespace hubble::io::hdf5
