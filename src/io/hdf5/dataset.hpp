// An HDF5 data set as a table. It is opened when it is first read: a snapshot may have a hundred in each of its files.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>

#include "io/hdf5/library.hpp"
#include "io/records.hpp"
#include "io/stamp.hpp"
#include "io/table.hpp"

namespace hubble::io::hdf5 {

// A snapshot's data sets that were last read through the library, which keeps their unpacked chunks.
struct OpenDatasets {
  std::list<std::pair<const Table*, Handle>> recent;
  std::map<std::string, FileStamp> stamps;  // Each file as it was when a data set of it was first named.
};

hid_t library_type(Scalar scalar);  // Little-endian.
// Nothing for a type whose values only the library can read.
std::optional<std::pair<Scalar, ByteOrder>> plain_type(hid_t type);

// The fill value, if the writer chose one and it is not 0.
std::optional<double> chosen_fill(hid_t dataset);

// The numbers in a row of a data set of this shape. 0 if it is no table, or too wide for a particle's property.
size_t width_of(std::span<const hsize_t> shape);

// The file that holds a group or a data set. Behind an external link, it is not the one that names it.
std::string holder_of(hid_t node);

struct DatasetPlace {
  std::string path;
  std::string name;
  std::string holder;
};

std::vector<Source> dataset_columns(std::shared_ptr<OpenDatasets> open, DatasetPlace place, uint64_t rows,
                                    size_t width);

// The files from which a data set takes its values, if it is virtual. Throws if one is missing.
std::vector<std::string> virtual_sources(hid_t dataset, const std::string& path);

// Throws if some of the values were never written, or lie in files that are missing: the library would give zeros.
void check_complete(hid_t dataset, const std::string& path, const std::string& name);

}  // namespace hubble::io::hdf5
