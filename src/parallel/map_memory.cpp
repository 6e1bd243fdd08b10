// Each rank makes a file that lives in memory and has no name, and the others open it through /proc. Unlike MPI's
// shared windows, that needs no room in /dev/shm, can fail without ending the job, and is freed by each rank on its
// own.
#include "parallel/map_memory.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "parallel/transport.hpp"
#include "parallel/world.hpp"

namespace hubble {
namespace {

// How the other ranks find a rank's file, and know that it is the right one.
struct FileAddress {
  int node = 0;
  int process = 0;
  int descriptor = -1;
  uint64_t device = 0;
  uint64_t inode = 0;
};

using Mapping = std::shared_ptr<float>;

// Null if it fails.
Mapping map_file(const FileAddress& address, size_t bytes) {
  // In another namespace of processes the path may lead to a stranger's file, which must not even be opened.
  const std::string path = fmt::format("/proc/{}/fd/{}", address.process, address.descriptor);
  struct stat found{};
  if (stat(path.c_str(), &found) != 0 || found.st_dev != address.device || found.st_ino != address.inode)
    return nullptr;
  const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) return nullptr;
  return {static_cast<float*>(start), [bytes](float* mapped) { munmap(mapped, bytes); }};
}

bool may_share(size_t bytes, int ranks_on_node) {
  const char* wish = std::getenv("HUBBLE_SHARED_MAPS");
  if (wish != nullptr && std::string_view(wish) == "0") return false;
  // Passing the limit on a file's size would raise a signal.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes > limit.rlim_cur) return false;
  return bytes <= available_memory() / 2 / ranks_on_node;
}

// It stays open for as long as the other ranks may look for it.
class MemoryFile {
 public:
  MemoryFile(const Place& place, size_t bytes) : address_{.node = place.node, .process = getpid()} {
    if (!may_share(bytes, place.ranks_on_node)) return;
    address_.descriptor = memfd_create("hubble-map", MFD_CLOEXEC);
    struct stat made{};
    if (ftruncate(address_.descriptor, static_cast<off_t>(bytes)) != 0 || fstat(address_.descriptor, &made) != 0)
      return;
    address_.device = made.st_dev;
    address_.inode = made.st_ino;
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() {
    if (address_.descriptor >= 0) close(address_.descriptor);
  }

  const FileAddress& address() const { return address_; }

 private:
  FileAddress address_;
};

}  // namespace

struct MapMemory::Node {
  std::vector<Mapping> ranks;
  int own = 0;
  size_t floats = 0;
  uint64_t name = 0;  // The same on all ranks, and for no other map that they have shared.
};

MapMemory& MapMemory::operator=(const MapMemory& other) {
  if (this == &other) return *this;
  const size_t floats = other.data() == nullptr ? 0 : other.size_;
  resize(floats);
  std::copy_n(other.data(), floats, data());
  return *this;
}

// The memory of a cube is too large to keep for a flat map.
bool MapMemory::suits(size_t floats) const {
  const size_t capacity = is_shared() ? node_->floats : own_.size();
  return floats <= capacity && capacity < std::max<size_t>(2 * floats, 1 << 24);
}

void MapMemory::resize(size_t floats) {
  if (!suits(floats)) {
    *this = {};  // The old memory is freed first.
    if (floats > 0) own_ = Buffer<float>(floats);
  }
  size_ = floats;
}

bool MapMemory::share(const World& world, size_t floats) {
  const uint64_t name = is_shared() && suits(floats) ? node_->name : 0;
  std::array extremes{name, ~name};
  world.all_reduce(extremes, Reduction::max);
  if (extremes[0] != 0 && extremes[0] == ~extremes[1]) {
    size_ = floats;
    return true;
  }

  *this = {};
  const Place& place = world.transport().place();
  const size_t bytes = floats * sizeof(float) + allocation_padding;
  const MemoryFile file(place, bytes);
  const std::vector<FileAddress> addresses = world.all_gather(file.address());
  auto node = std::make_shared<Node>(Node{.own = place.rank_on_node, .floats = floats, .name = addresses[0].inode});
  for (const FileAddress& address : addresses) {
    if (address.node == place.node) node->ranks.push_back(address.inode != 0 ? map_file(address, bytes) : nullptr);
  }
  if (world.any(std::ranges::count(node->ranks, nullptr) > 0)) return false;
  node_ = std::move(node);
  size_ = floats;
  return true;
}

float* MapMemory::of_rank(int rank_on_node) const {
  return node_->ranks[rank_on_node < 0 ? node_->own : rank_on_node].get();
}

}  // namespace hubble
