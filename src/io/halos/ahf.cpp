// AHF's text files: PREFIX.z2.964.AHF_halos, or one PREFIX.0003.z2.964.AHF_halos for each MPI task.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/log.hpp"
#include "core/text.hpp"
#include "io/halos/ahf_members.hpp"
#include "io/halos/formats.hpp"
#include "io/halos/text_columns.hpp"
#include "io/paths.hpp"

namespace hubble::io::halos {
namespace {

constexpr size_t task_digits = 4;

// Where ".z2.964" begins in the name.
size_t place_of_redshift(const std::string& path) {
  const size_t suffix = path.rfind(".AHF_"), place = suffix == std::string::npos ? suffix : path.rfind(".z", suffix);
  return place != std::string::npos && place >= folder_of(path).size() ? place : std::string::npos;
}

// The name that another task gives the same file. It is empty if the name has no task's number.
std::string of_ahf_task(std::string path, size_t task) {
  const size_t end = place_of_redshift(path);
  if (end == std::string::npos || end <= task_digits || path[end - task_digits - 1] != '.') return "";
  if (path.find_first_not_of("0123456789", end - task_digits) != end) return "";
  return path.replace(end - task_digits, task_digits, fmt::format("{:04}", task));
}

std::string ahf_sibling(const std::string& path, std::string_view kind) {
  const std::string plain = fmt::format("{}.AHF_{}", path.substr(0, path.rfind(".AHF_")), kind);
  return !exists(plain) && exists(plain + ".gz") ? plain + ".gz" : plain;
}

// Only the first task writes a header. Four digits may also be an output's number, and that file then has its own.
std::vector<std::string> ahf_pieces(const std::string& first) {
  std::vector<std::string> pieces{first};
  if (of_ahf_task(first, 0) != first) return pieces;
  for (const std::string& name : names_in(folder_of(first))) {
    const std::string path = folder_of(first) + name;
    if (path == first || of_ahf_task(path, 0) != first) continue;
    const std::string expected = of_ahf_task(first, pieces.size());
    if (path != expected)
      throw data_error("{}: is missing; it is one of AHF's files of this output, which must lie together", expected);
    pieces.push_back(path);
  }
  return pieces;
}

// The radius is r200c only if AHF was run with that density, which the masses and radii themselves show.
bool take_radii_as_r200c(HaloTable& table, const Units& units) {
  const double of_unit_mass = radius_at_200c(1, units);
  const auto is_r200c = [&](const Halo& halo) {
    return std::abs(of_unit_mass * std::cbrt(halo.mass) / halo.radius - 1) < 0.004;
  };
  const auto is_free = [&](const Halo& halo) { return halo.host == halo.number || table.find(halo.host) == nullptr; };
  const auto fitting = std::ranges::count_if(table.rows, [&](const Halo& h) { return is_free(h) && is_r200c(h); });
  if (2 * fitting <= std::ranges::count_if(table.rows, is_free)) return false;
  for (Halo& halo : table.rows) {
    if (!is_r200c(halo)) continue;  // A subhalo ends where its host takes over.
    halo.r200c = halo.radius;
    halo.m200c = halo.mass;
  }
  return true;
}

class Ahf {
 public:
  Ahf(const std::string& path, SnapshotInfo snapshot)
      : snapshot_(std::move(snapshot)), scales_(usual_scales(snapshot_, 0, path)), pieces_(ahf_pieces(path)) {
    const std::optional<double> redshift = redshift_in_ahf_name(path);
    if (redshift && !fits_ahf_redshift(*redshift, snapshot_.units))
      check_expansion(snapshot_, 1 / (1 + *redshift), path);
    if (exists(ahf_sibling(path, "particles"))) {
      for (const std::string& piece : pieces_) particles_.push_back(ahf_sibling(piece, "particles"));
    } else if (!snapshot_.files.empty()) {
      array_ = without_gz(snapshot_.files[0]) + ".amiga.grp";
      if (!exists(array_)) array_.clear();
    }
  }

  std::vector<std::string> quantities() const {
    if (!particles_.empty()) return {"halo", "subhalo"};
    return std::vector<std::string>(array_.empty() ? 0 : 1, "halo");
  }

  HaloCatalog catalog(const TextColumns& columns) const {
    HaloCatalog catalog{.halos = table_of(columns), .format = "ahf", .files = pieces_};
    catalog.files.insert(catalog.files.end(), particles_.begin(), particles_.end());
    std::vector<std::string>& notes = catalog.notes;
    notes.emplace_back("AHF's lengths are taken as comoving kpc/h, from the corner of the box");
    notes.emplace_back(
        take_radii_as_r200c(catalog.halos, snapshot_.units)
            ? "AHF's radii enclose 200 times the critical density, and so are r200c"
            : "AHF's radii are not known to enclose 200 times the critical density, so r200c is unknown");
    if (!redshift_in_ahf_name(pieces_[0])) notes.emplace_back("Its name has no redshift, so its time is not checked");
    if (!array_.empty()) notes.push_back(fmt::format("{} gives the members", array_));
    find_subhalos(catalog);
    return catalog;
  }
  HaloCatalog catalog() const { return catalog(TextColumns(pieces_)); }

  std::vector<Labels> labels(const AssembledSnapshot& particles) const {
    const TextColumns columns(pieces_);
    const HaloTable halos = catalog(columns).halos;
    if (particles_.empty()) return {labels_from_array(array_, halos, particles)};
    std::vector<int64_t> numbers(columns.rows());
    std::iota(numbers.begin(), numbers.end(), 0);
    if (const text::Column* own = columns.find("ID")) columns.source_of(*own).read(0, numbers.size(), numbers.data());
    return read_ahf_particles(particles_, halos, numbers, particles);
  }

 private:
  HaloTable table_of(const TextColumns& columns) const {
    HaloSources sources(pieces_[0], columns.rows());
    columns.feed(sources, "number", "ID");
    columns.feed(sources, "host", "hostHalo");
    columns.feed(sources, "count", "npart");
    columns.feed(sources, "mass", "Mvir Mhalo", scales_.mass);
    columns.feed(sources, "radius", "Rvir Rhalo", scales_.length);
    for (const char axis : {'x', 'y', 'z'}) {
      columns.feed(sources, {axis}, std::string{axis, 'c'}, scales_.length);
      columns.feed(sources, {'v', axis}, std::string{'v', axis, 'c'}, scales_.velocity);
    }
    if (columns.find("M_gas") != nullptr && columns.find("M_star") != nullptr) {
      columns.feed(sources, "mass_gas", "M_gas", scales_.mass);
      columns.feed(sources, "mass_star", "M_star", scales_.mass);
      columns.feed(sources, "mass_dark", "Mvir Mhalo", scales_.mass);
      for (const char* baryons : {"M_gas", "M_star"}) columns.feed(sources, "mass_dark", baryons, -scales_.mass);
    }
    columns.keep(sources, "Rvir Rhalo Rmax r2 mbp_offset com_offset", dimensions::length, scales_);
    columns.keep(sources, "Vmax v_esc sigV", dimensions::velocity, scales_);
    columns.keep(sources, "numSubStruct lambda lambdaE b c ovdens fMhires cNFW n_gas n_star", dimensions::number,
                 scales_);
    HaloTable table = sources.read();
    if (crowd_about(Vec3{0}, snapshot_, table)) {
      warn(
          "{}: its positions fill only a thousandth of the box as kpc/h, so they are taken as Mpc/h, which early "
          "versions of AHF wrote; its radii are still taken as kpc/h",
          pieces_[0]);
      for (Halo& halo : table.rows) halo.position *= 1e3;
    }
    shift(table, corner_of_box(snapshot_));
    check_inside_box(snapshot_, table, pieces_[0]);
    settle_radii(table, snapshot_.units);
    return table;
  }

  SnapshotInfo snapshot_;
  Scales scales_;
  std::vector<std::string> pieces_;
  std::vector<std::string> particles_;
  std::string array_;  // It stands in for the _particles files, which are often deleted.
};

}  // namespace

bool is_ahf(std::string_view head) {
  const std::string text = lower(head);
  return text.find("npart(") != std::string::npos && text.find("xc(") != std::string::npos;
}

std::string first_ahf_file(const std::string& path) {
  const auto has_header = [](const std::string& file) { return exists(file) && is_ahf(open_file(file)->head(4096)); };
  if (file_name(path).find(".AHF_") == std::string::npos || has_header(path)) return path;
  const bool is_of_halos = file_name(path).find(".AHF_halos") != std::string::npos;
  const std::string halos = is_of_halos ? path : ahf_sibling(path, "halos"), first = of_ahf_task(halos, 0);
  return first.empty() || has_header(halos) ? halos : first;
}

std::optional<double> redshift_in_ahf_name(const std::string& path) {
  const size_t place = place_of_redshift(path);
  if (place == std::string::npos) return std::nullopt;
  return parse_number(path.substr(place + 2, path.rfind(".AHF_") - place - 2));
}

// The name has three decimals.
bool fits_ahf_redshift(double redshift, const Units& units) { return std::abs(redshift - units.redshift()) < 6e-4; }

OpenCatalog open_ahf(const std::string& path, const SnapshotInfo& snapshot) {
  const auto ahf = std::make_shared<const Ahf>(path, snapshot);
  return {[ahf](UnitSystem) { return ahf->catalog(); },
          {ahf->quantities(), [ahf](const AssembledSnapshot& particles) { return ahf->labels(particles); }}};
}

}  // namespace hubble::io::halos
