#include "io/halos/subfind_file.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/hdf5/dataset.hpp"

namespace hubble::io::halos {
namespace {

// AREPO counts "subgroups" where Gadget-4 counts "subhalos".
uint64_t count_in_header(const hdf5::Node& header, std::string_view spellings, std::string_view suffix) {
  for (const std::string_view what : words(spellings)) {
    if (const std::optional<double> count = header.number(fmt::format("N{}_{}", what, suffix).c_str()))
      return std::max<int64_t>(0, converted<int64_t>(*count));
  }
  return 0;
}

SubfindRows subfind_rows(hid_t file, const std::string& path, const std::string& group, std::string_view spellings,
                         std::span<const std::string> datasets) {
  const hdf5::Node header(file, "Header");
  SubfindRows rows{count_in_header(header, spellings, "ThisFile"), count_in_header(header, spellings, "Total")};
  const auto open = std::make_shared<hdf5::OpenDatasets>();
  for (const std::string& name : datasets) {
    if (rows.count == 0 || !name.starts_with(group)) continue;
    const std::string full_name = fmt::format("{}/{}", group, name);
    const hdf5::Node node(file, full_name);
    if (!node.is_dataset()) continue;
    const std::vector<hsize_t> shape = hdf5::shape_of(node.id());
    if (hdf5::width_of(shape) == 0 || shape[0] != rows.count) {
      throw data_error("{}: {} has {} rows, but the header counts {}; the file is damaged, so copy it again", path,
                       full_name, shape.empty() ? 0 : shape[0], rows.count);
    }
    hdf5::check_complete(node.id(), path, full_name);
    rows.datasets[name] =
        hdf5::dataset_columns(open, {path, full_name, hdf5::holder_of(node.id())}, rows.count, hdf5::width_of(shape));
  }
  return rows;
}

}  // namespace

SubfindFile read_subfind_file(const std::string& path, std::span<const std::string> datasets) {
  const hdf5::Lock lock;
  const hdf5::Handle file = hdf5::open_hdf5(path);
  const hdf5::Node header(file.id(), "Header"), parameters(file.id(), "Parameters");
  if (!header.has("Ngroups_ThisFile")) {
    throw data_error(
        "{}: is an HDF5 file, but no Subfind or FoF catalogue of Gadget-4 or AREPO, whose names begin with "
        "fof_; check the name, or save its haloes as a table with x, y and z",
        path);
  }
  const auto number = [&](const char* name) {
    return header.number(name).value_or(parameters.number(name).value_or(0));
  };
  return {converted<int64_t>(number("NumFiles")),
          number("Time"),
          number("BoxSize"),
          number("UnitLength_in_cm"),
          number("UnitMass_in_g"),
          number("UnitVelocity_in_cm_per_s"),
          subfind_rows(file.id(), path, "Group", "groups", datasets),
          subfind_rows(file.id(), path, "Subhalo", "subhalos subgroups", datasets)};
}

}  // namespace hubble::io::halos
