#include "io/open.hpp"

#include <algorithm>

#include "core/local_context.hpp"
#include "core/text.hpp"
#include "io/gadget/binary.hpp"
#include "io/gadget/blocks.hpp"
#include "io/hdf5/hdf5.hpp"
#include "io/nchilada.hpp"
#include "io/numbers.hpp"
#include "io/paths.hpp"
#include "io/phantom/dump.hpp"
#include "io/phantom/phantom.hpp"
#include "io/text/particles.hpp"
#include "io/tipsy/array.hpp"
#include "io/tipsy/tipsy.hpp"

namespace hubble {
namespace {

using namespace io;

constexpr size_t head_bytes = 8192;

enum class Format { hdf5, nchilada, phantom, gadget, tipsy_binary, tipsy_ascii, other };

// Those with a signature come first.
Format format_of(const std::string& path, std::string_view head) {
  if (hdf5::has_signature(head)) return Format::hdf5;
  if (nchilada::is_field(head) || file_name(path) == "description.xml") return Format::nchilada;
  if (phantom::byte_order_of(head)) return Format::phantom;
  const bool is_tipsy = tipsy::begins_with_header(head);
  if (gadget::framing_of(head) && !(is_tipsy && head.size() < 264)) return Format::gadget;
  if (is_tipsy) return Format::tipsy_binary;
  return tipsy::is_ascii(head) ? Format::tipsy_ascii : Format::other;
}

// The file that a base name stands for.
std::string completed(const std::string& path) {
  if (exists(path)) return path;
  for (const char* ending : {".gz", ".hdf5", ".h5", ".0", ".0.hdf5", ".0.h5", ".0.gz", ".pos", ".1", ".1.hdf5"}) {
    if (exists(path + ending)) return path + ending;
  }
  for (const std::string extension : {".hdf5", ".h5"}) {
    const std::string first = path.substr(0, path.rfind('.')) + ".0" + extension;
    if (path.ends_with(extension) && exists(first)) return first;
  }
  return path;
}

[[noreturn]] void refuse(const FilePtr& file, std::string_view head) {
  const std::string& path = file->path();
  if (head.empty()) throw data_error("{}: is empty; copy it again, or wait until it is written", path);
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
    throw data_error("{}: is UTF-16 text; save it as UTF-8", path);
  if (head.starts_with("version https://git-lfs"))
    throw data_error("{}: is a Git LFS pointer; fetch the file with git lfs pull", path);
  for (const ByteOrder order : {ByteOrder::big, ByteOrder::little}) {
    if (head.size() < 28 || load_at<uint32_t>(head, 12, order) != 3) continue;
    const auto word = [&](size_t offset) { return load_at<uint32_t>(head, offset, order); };
    throw data_error(
        "{}: begins like a TIPSY file, but its {} gas, {} dark and {} star particles do not add up to its {}; it is "
        "damaged",
        path, word(16), word(20), word(24), word(8));
  }
  if (const auto array = tipsy::open_array(file, 0, {}); array && array->count > 0) {
    throw data_error("{}: is an array of {} values, not a snapshot; open the snapshot that it belongs to", path,
                     format_count(array->count));
  }
  throw data_error(
      "{}: is no snapshot that Hubble knows: TIPSY, Gadget, HDF5, NChilada, Phantom or a table of x y z; check the "
      "name",
      path);
}

// The names of the outputs before and after this one. Its number is the last one of three digits or more in the file's
// name, and a folder such as snapdir_012 has it too.
std::vector<std::string> neighbors_of(const std::string& path) {
  const std::string name = file_name(path);
  size_t start = 0;
  std::string digits;
  for (size_t at = 0; at < name.size(); ++at) {
    const size_t end = std::min(name.find_first_not_of("0123456789", at), name.size());
    if (end - at >= 3 && end - at <= 9) digits = name.substr(start = at, end - at);
    at = end;
  }
  if (digits.empty()) return {};
  std::vector<std::string> paths;
  for (const int step : {-1, 1}) {
    const std::string number = fmt::format("{:0{}}", std::stoi(digits) + step, digits.size());
    std::string folder = folder_of(path);
    if (folder.ends_with(digits + "/")) folder.replace(folder.size() - digits.size() - 1, digits.size(), number);
    paths.push_back(folder + std::string(name).replace(start, digits.size(), number));
  }
  return paths;
}

std::shared_ptr<const Snapshot> open_assembly(Assembly assembly, const OpenOptions& options) {
  const std::string path = assembly.info.files.front();
  if (is_folder(path)) return nchilada::open(path, std::move(assembly), options);
  const FilePtr file = open_file(path);
  const std::string head = file->head(head_bytes);
  switch (format_of(path, head)) {
    case Format::hdf5: return hdf5::open(path, std::move(assembly), options);
    case Format::nchilada: return nchilada::open(path, std::move(assembly), options);
    case Format::phantom: return phantom::open(file, std::move(assembly), options);
    case Format::gadget: return gadget::open_binary(file, std::move(assembly), options);
    case Format::tipsy_binary: return tipsy::open_binary(file, std::move(assembly), options);
    case Format::tipsy_ascii: return tipsy::open_ascii(file, std::move(assembly), options);
    case Format::other: break;
  }
  std::shared_ptr<const Snapshot> table = is_text(head) ? text::open(file, std::move(assembly), options) : nullptr;
  if (!table) refuse(file, head);
  return table;
}

Assembly assembly_for(const std::string& path, const std::string& shown) {
  return {.info = {.path = shown, .files = {path}}, .is_snapshot = looks_like_snapshot};
}

std::optional<SnapshotInfo> header_of_neighbor(const std::string& path, const OpenOptions& options) {
  const Hush hush;
  for (const std::string& other : neighbors_of(path)) {
    try {
      if (exists(other)) return open_assembly(assembly_for(other, other), {.param_file = options.param_file})->info();
    } catch (const Error& error) {
      if (error.fault() != Fault::data) throw;  // One that is damaged or still being written tells nothing.
    }
  }
  return std::nullopt;
}

std::shared_ptr<const Snapshot> open_file_as(const std::string& path, const std::string& shown,
                                             const OpenOptions& options) {
  Assembly assembly = assembly_for(path, shown);
  assembly.neighbor = [&] { return header_of_neighbor(path, options); };
  return open_assembly(std::move(assembly), options);
}

std::shared_ptr<const Snapshot> open_folder(const std::string& path, const OpenOptions& options) {
  std::shared_ptr<const Snapshot> found;
  for (const std::string& name : names_in(path)) {
    const std::string file = with_slash(path) + name;
    if ((found && std::ranges::count(found->info().files, file) > 0) || !looks_like_snapshot(file)) continue;
    // SWIFT's BASE.hdf5 only points at the parts before it.
    if (found && found->info().files[0] == file.substr(0, file.rfind('.')) + ".0.hdf5") continue;
    if (found)
      throw usage_error("{}: holds several snapshots, such as {} and {}; name one", path, found->info().files[0], file);
    found = open_file_as(file, path, options);
  }
  if (!found) throw data_error("{}: is a folder with no snapshot in it; name a file", path);
  return found;
}

}  // namespace

std::shared_ptr<const Snapshot> open_snapshot(const std::string& path, const OpenOptions& options) {
  const std::string file = completed(path);
  if (is_folder(file) && !nchilada::is_snapshot_folder(file)) return open_folder(file, options);
  return open_file_as(file, path, options);
}

bool looks_like_snapshot(const std::string& path) {
  if (is_folder(path)) return nchilada::is_snapshot_folder(path);
  try {
    const Format format = format_of(path, open_file(path)->head(head_bytes));
    if (format == Format::hdf5) return !hdf5::is_foreign(path);
    return format == Format::nchilada ? nchilada::names_positions(path) : format != Format::other;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace hubble
