// The reader of each finder's files. Opening reads little more than a header, and checks it against the snapshot.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/halos/catalog.hpp"
#include "io/halos/members.hpp"

namespace hubble::io::halos {

// Its functions own all that they need, and so may outlive it.
struct OpenCatalog {
  std::function<HaloCatalog(UnitSystem)> read;
  Membership membership;
};

OpenCatalog open_subfind(const std::string& path, const SnapshotInfo& snapshot);

bool is_ahf(std::string_view head);
// The _halos file with the header, given any file of AHF's. Other names are left as they are.
std::string first_ahf_file(const std::string& path);
std::optional<double> redshift_in_ahf_name(const std::string& path);
bool fits_ahf_redshift(double redshift, const Units& units);
OpenCatalog open_ahf(const std::string& path, const SnapshotInfo& snapshot);

bool is_rockstar_binary(std::string_view head);
bool is_rockstar_text(std::string_view head);
std::optional<double> rockstar_expansion(const std::string& path);  // Of either kind; nothing for any other file.
OpenCatalog open_rockstar_binary(const std::string& path, const SnapshotInfo& snapshot);
OpenCatalog open_rockstar_text(const std::string& path, const SnapshotInfo& snapshot);

// These give nothing for a file of another kind.
std::optional<OpenCatalog> open_group_array(const std::string& path, const SnapshotInfo& snapshot);
std::optional<OpenCatalog> open_halo_list(const std::string& path, const SnapshotInfo& snapshot);

}  // namespace hubble::io::halos
