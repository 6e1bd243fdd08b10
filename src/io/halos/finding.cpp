#include "io/halos/finding.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "io/gadget/file_set.hpp"
#include "io/halos/fitting.hpp"
#include "io/halos/formats.hpp"
#include "io/paths.hpp"

namespace hubble::io::halos {
namespace {

bool is_subfind_name(std::string_view name) {
  return (name.starts_with("fof_") || name.starts_with("groups_")) && name.ends_with(".hdf5");
}
bool is_ahf_name(std::string_view name) { return name.ends_with(".AHF_halos"); }
bool is_rockstar_list_name(std::string_view name) {
  return (name.starts_with("out_") || name.starts_with("hlist_")) && name.ends_with(".list");
}
bool is_rockstar_chunk_name(std::string_view name) {
  return name.starts_with("halos_") && (name.ends_with(".0.bin") || name.ends_with(".0.ascii"));
}

// "snap_099" for snapdir_099/snap_099.3.hdf5.
std::string stem_of_snapshot(const SnapshotInfo& snapshot) {
  std::string path = without_gz(snapshot.files.at(0));
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  const std::optional<gadget::NumberedName> name = gadget::split_name(path);
  if (name && std::ranges::count(snapshot.files, name->with(1)) > 0 && name->number == 0)
    return file_name(name->before.substr(0, name->before.size() - 1));
  return file_name(path.ends_with(".hdf5") || path.ends_with(".h5") ? path.substr(0, path.rfind('.')) : path);
}

// The last digits in a name.
std::string output_number_in(const std::string& stem) {
  const size_t end = stem.find_last_of("0123456789") + 1;
  const size_t start = end == 0 ? 0 : stem.find_last_not_of("0123456789", end - 1) + 1;
  return stem.substr(start, end - start);
}

class CatalogSearch {
 public:
  CatalogSearch(const SnapshotInfo& snapshot, std::span<const std::string> folders)
      : snapshot_(snapshot), stem_(stem_of_snapshot(snapshot)), number_(output_number_in(stem_)) {
    for (const std::string& folder : folders) {
      for (const std::string& name : names_in(folder)) files_.push_back({folder + name, without_gz(name)});
    }
  }

  // Catalogues that are named after the snapshot come before those that only have its time. Empty if there is none.
  std::string find() const {
    const auto numbered = [&](std::string_view prefix) {
      return first([&](const Entry& file) {
        return is_subfind_name(file.name) && file.name.starts_with(fmt::format("{}_{}.", prefix, number_));
      });
    };
    const std::function<std::string()> habits[]{
        [&] { return numbered("fof_subhalo_tab"); },
        [&] { return numbered("groups"); },
        [&] { return numbered("fof_tab"); },
        [&] { return first([&](const Entry& file) { return is_timely_ahf(file) && has_stem(file); }); },
        [&] { return first([&](const Entry& file) { return is_ahf_name(file.name) && has_stem(file); }); },
        [&] { return first([&](const Entry& file) { return is_rockstar_list_name(file.name) && is_timely(file); }); },
        [&] {
          return first([&](const Entry& file) { return file.name.ends_with(".0.bin") && is_timely_chunk(file); });
        },
        [&] { return first([&](const Entry& file) { return is_timely_chunk(file); }); },
        [&] { return first([&](const Entry& file) { return file.name.ends_with(".grp") && has_stem(file); }); },
        [&] { return only_timely_ahf(); }};
    for (const auto& habit : habits) {
      if (std::string path = habit(); !path.empty()) return path;
    }
    return "";
  }

  // Reading it tells why it does not fit.
  std::string any() const {
    return first([](const Entry& file) {
      return is_subfind_name(file.name) || is_ahf_name(file.name) || is_rockstar_list_name(file.name) ||
             is_rockstar_chunk_name(file.name);
    });
  }

 private:
  struct Entry {
    std::string path;
    std::string name;  // Without .gz.
  };

  template <class Test>
  std::string first(Test test) const {
    const auto found =
        std::ranges::find_if(files_, [&](const Entry& file) { return test(file) && !is_folder(file.path); });
    return found == files_.end() ? "" : found->path;
  }

  bool has_stem(const Entry& file) const { return file.name.starts_with(stem_ + "."); }

  bool is_timely(const Entry& file) const {
    const std::optional<double> expansion = is_folder(file.path) ? std::nullopt : rockstar_expansion(file.path);
    return expansion &&
           is_same_time(*expansion, snapshot_.units.cosmological ? snapshot_.units.expansion : snapshot_.time);
  }
  bool is_timely_chunk(const Entry& file) const { return is_rockstar_chunk_name(file.name) && is_timely(file); }

  bool is_timely_ahf(const Entry& file) const {
    const std::optional<double> redshift = is_ahf_name(file.name) ? redshift_in_ahf_name(file.name) : std::nullopt;
    return redshift && snapshot_.units.cosmological && fits_ahf_redshift(*redshift, snapshot_.units);
  }

  // The user chooses AHF's prefix, which therefore need not be the snapshot's name.
  std::string only_timely_ahf() const {
    std::string found;
    for (const Entry& file : files_) {
      const std::string path = is_timely_ahf(file) ? first_ahf_file(file.path) : found;
      if (!found.empty() && !is_same_file(path, found))
        throw usage_error("{} and {} are both of the time of {}; name one with --halos", found, path, snapshot_.path);
      found = path;
    }
    return found;
  }

  const SnapshotInfo& snapshot_;
  std::string stem_;
  std::string number_;
  std::vector<Entry> files_;
};

// A folder and those in it in which finders are usually run.
std::vector<std::string> with_finder_folders(const std::string& folder, const SnapshotInfo& snapshot) {
  std::vector<std::string> folders{folder,
                                   fmt::format("{}groups_{}/", folder, output_number_in(stem_of_snapshot(snapshot)))};
  for (const std::string_view name : words("halos ahf AHF rockstar Rockstar rockstar_halos"))
    folders.push_back(fmt::format("{}{}/", folder, name));
  return folders;
}

std::string catalog_beside(const SnapshotInfo& snapshot) {
  if (snapshot.files.empty())
    throw usage_error("{}: is no file, so no catalogue lies beside it; name one, or use --halos fof", snapshot.path);
  const std::string& file = snapshot.files[0];
  const std::string folder = folder_of(file.ends_with('/') ? file.substr(0, file.size() - 1) : file);
  std::vector<std::string> folders = with_finder_folders(folder, snapshot);
  // A snapshot in several files has a folder of its own, beside those of the catalogues.
  const std::string own = file_name(folder.substr(0, folder.size() - 1));
  const std::string above =
      own.starts_with("snapdir") ? folder.substr(0, folder.size() - own.size() - 1) : folder + "../";
  const std::vector<std::string> beside = with_finder_folders(above, snapshot);
  folders.insert(folders.end(), beside.begin() + 1, own.starts_with("snapdir") ? beside.end() : beside.begin() + 2);
  if (own.starts_with("snapdir")) folders.push_back(above);
  std::string path = CatalogSearch(snapshot, folders).find();
  if (!path.empty()) return path;
  throw data_error(
      "{}: no catalogue of it was found: no fof_subhalo_tab or fof_tab of its number, no AHF_halos or Rockstar "
      "file of its time, and no .grp array; name one with --halos FILE, or find haloes with --halos fof",
      snapshot.path);
}

}  // namespace

std::string catalog_file(const std::string& name, const SnapshotInfo& snapshot) {
  if (name == "auto") return catalog_beside(snapshot);
  if (is_folder(name)) {
    if (snapshot.files.empty()) throw usage_error("{}: is a folder; name the catalogue's file", name);
    const CatalogSearch search(snapshot, with_finder_folders(with_slash(name), snapshot));
    const std::string fitting = search.find(), path = fitting.empty() ? search.any() : fitting;
    if (path.empty()) throw data_error("{}: is a folder with no halo catalogue in it; name a file", name);
    return path;
  }
  for (const char* ending : {"", ".gz", ".hdf5", ".0.hdf5", ".0.bin", ".0.ascii", ".AHF_halos"}) {
    if (exists(name + ending)) return name + ending;
  }
  return name;
}

}  // namespace hubble::io::halos
