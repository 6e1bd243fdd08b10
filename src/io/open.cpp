#include "io/open.hpp"

#include "io/tipsy/tipsy.hpp"

namespace hubble {

std::shared_ptr<const Snapshot> open_snapshot(const std::string& path, const OpenOptions& options) {
  const io::FilePtr file = io::open_file(path);
  io::Assembly assembly{{.path = path, .files = {path}}};
  if (io::tipsy::is_ascii(file->head(4096))) return io::tipsy::open_ascii(file, std::move(assembly), options);
  return io::tipsy::open_binary(file, std::move(assembly), options);
}

bool looks_like_snapshot(const std::string& path) {
  try {
    const std::string head = io::open_file(path)->head(4096);
    return io::tipsy::begins_with_header(head) || io::tipsy::is_ascii(head);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace hubble
