#include "io/halos/open_catalog.hpp"

#include "core/local_context.hpp"
#include "core/log.hpp"
#include "io/atlas/atlas.hpp"
#include "io/halos/finding.hpp"
#include "io/halos/formats.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/numbers.hpp"
#include "io/open.hpp"
#include "io/tipsy/tipsy.hpp"

namespace hubble {
namespace {

io::halos::OpenCatalog open_catalog_file(const std::string& given, const SnapshotInfo& snapshot) {
  using namespace io::halos;
  const std::string path = first_ahf_file(given), head = io::open_file(path)->head(1 << 14);
  if (head.empty()) throw data_error("{}: is empty; copy it again, or wait until it is written", path);
  if (io::hdf5::has_signature(head)) return open_subfind(path, snapshot);
  if (is_rockstar_binary(head)) return open_rockstar_binary(path, snapshot);
  const bool is_text = io::is_text(head);
  if (is_text && is_ahf(head)) return open_ahf(path, snapshot);
  if (is_text && is_rockstar_text(head)) return open_rockstar_text(path, snapshot);
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
    throw data_error("{}: is UTF-16 text; save it as UTF-8", path);
  if (looks_like_snapshot(path)) throw data_error("{}: is a snapshot, not a halo catalogue; check the name", path);
  // A row of three whole numbers begins a table more often than an array.
  const auto first_row = is_text ? io::first_rows(head, 1) : std::vector<std::vector<std::string_view>>{};
  const bool may_be_array = first_row.empty() || first_row[0].size() == 1 || path.ends_with("grp");
  std::optional<OpenCatalog> catalog = may_be_array ? open_group_array(path, snapshot) : std::nullopt;
  if (!catalog && is_text) catalog = open_halo_list(path, snapshot);
  if (catalog) return *catalog;
  throw data_error(
      "{}: is no halo catalogue that Hubble knows: Subfind in HDF5, AHF, Rockstar, an array of group numbers "
      "or a table of x y z; check the name",
      path);
}

// A catalogue that does not fit must not keep a snapshot from opening, since it may be of another output of a series.
io::halos::Membership membership_or_refusal(const std::string& path, const SnapshotInfo& snapshot) {
  try {
    const Hush hush;  // Reading the catalogue itself says all this.
    return open_catalog_file(io::halos::catalog_file(path, snapshot), snapshot).membership;
  } catch (const Error& error) {
    if (error.fault() == Fault::bug || error.fault() == Fault::cancelled) throw;
    return {
        {"halo", "subhalo"}, [error](const Snapshot&) -> std::vector<io::halos::Labels> { throw Error(error); }, true};
  }
}

io::halos::OpenCatalog open_named_catalog(const std::string& name, const SnapshotInfo& snapshot) {
  const std::string path = io::halos::catalog_file(name, snapshot);
  if (name == "auto") note_once("reading haloes from {}", path);
  return open_catalog_file(path, snapshot);
}

}  // namespace

HaloCatalog read_catalog(const std::string& path, const Snapshot& snapshot, UnitSystem system) {
  return open_named_catalog(path, snapshot.info()).read(system);
}

void check_catalog(const std::string& path, const SnapshotInfo& snapshot) { open_named_catalog(path, snapshot); }

std::shared_ptr<const Snapshot> with_halo_numbers(std::shared_ptr<const Snapshot> snapshot, const std::string& path) {
  const auto* plain = dynamic_cast<const io::AssembledSnapshot*>(snapshot.get());
  // An atlas has its own order, and serves only the columns that it was written with.
  if (plain == nullptr || io::atlas::atlas_of(*snapshot) != nullptr) return snapshot;
  const io::halos::Membership membership = membership_or_refusal(path, snapshot->info());
  if (membership.quantities.empty()) return snapshot;

  const auto* tipsy = dynamic_cast<const io::tipsy::BinarySnapshot*>(plain);
  const std::shared_ptr<io::AssembledSnapshot> labelled = tipsy != nullptr
                                                              ? std::make_shared<io::tipsy::BinarySnapshot>(*tipsy)
                                                              : std::make_shared<io::AssembledSnapshot>(*plain);
  const auto labels = std::make_shared<const io::halos::DeferredLabels>(membership, *plain);
  size_t column = 0;
  for (const std::string& quantity : membership.quantities) {
    for (size_t part = 0; part < snapshot->info().parts.size(); ++part)
      labelled->set(part, quantity, {labels, column++}, dimensions::number);
  }
  return labelled;
}

}  // namespace hubble
