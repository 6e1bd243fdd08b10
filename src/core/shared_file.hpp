// A file that exists already, which many threads and ranks read and write at offsets of their own.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hubble {

class SharedFile {
 public:
  SharedFile(const std::string& path, std::string name);  // The name is for messages.
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  void read(uint64_t offset, std::span<char> bytes) const;
  void write(uint64_t offset, std::string_view bytes) const;
  // Cuts the file off or lengthens it. Where the file system can, the room is taken now, so a full disk shows at once.
  void resize(uint64_t size) const;
  // Closes it. A network file system shows what was written only to those who open the file after this.
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  int descriptor_;
};

// Throws unless a new file of this size fits beside the path.
void check_room(const std::string& path, double bytes);

}  // namespace hubble
