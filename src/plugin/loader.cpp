#include "plugin/loader.hpp"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>

#include "core/error.hpp"

namespace hubble::plugin {
namespace {

struct Closer {
  void operator()(void* handle) const { dlclose(handle); }
};

struct Library {
  std::unique_ptr<void, Closer> handle;
  const hubble_plugin* plugin = nullptr;
};

void check_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    const char* cause = std::strerror(errno);
    char host[256] = {};
    gethostname(host, sizeof host - 1);
    throw data_error("plugin {}: {} on {}; every rank needs the library at this path", path, cause, host);
  }
  if (!S_ISREG(status.st_mode)) throw data_error("plugin {}: is no file; give the path of a shared library", path);
}

void check_plugin(const hubble_plugin* plugin, const std::string& path) {
  if (plugin == nullptr) throw data_error("plugin {}: is no Hubble plugin; it must define HUBBLE_PLUGIN", path);
  if (plugin->version != HUBBLE_PLUGIN_VERSION) {
    throw data_error(
        "plugin {}: was built for version {} of the interface, and this Hubble has version {}; build it again", path,
        plugin->version, HUBBLE_PLUGIN_VERSION);
  }
  if (plugin->name == nullptr) throw data_error("plugin {}: has no name; set .name", path);
  if (plugin->apply == nullptr && (plugin->filter == nullptr || plugin->apply_cuda != nullptr)) {
    throw data_error("plugin {}: has no .apply, which every stage needs", path);
  }
}

Library open_library(const std::string& path) {
  check_file(path);
  const std::string local =
      path.find('/') == std::string::npos ? "./" + path : path;  // Else dlopen searches elsewhere.
  Library library;
  library.handle.reset(dlopen(local.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!library.handle) throw data_error("plugin {}: cannot be loaded: {}", path, dlerror());
  library.plugin = static_cast<const hubble_plugin*>(dlsym(library.handle.get(), "hubble_plugin_entry"));
  check_plugin(library.plugin, path);
  return library;
}

}  // namespace

const hubble_plugin& load_library(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, Library> libraries;
  const std::scoped_lock lock(mutex);
  auto found = libraries.find(path);
  if (found == libraries.end()) found = libraries.emplace(path, open_library(path)).first;
  return *found->second.plugin;
}

}  // namespace hubble::plugin
