// The atlas while it is being written. All is safe on any thread.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "atlas_writing/survey.hpp"
#include "core/shared_file.hpp"
#include "io/atlas/stored_block.hpp"

namespace hubble::atlas_writing {

using io::atlas::StoredBlock;

template <class T>
std::span<char> bytes_of(std::span<T> items) {
  return {reinterpret_cast<char*>(items.data()), items.size_bytes()};
}

class Draft : public SharedFile {
 public:
  using SharedFile::SharedFile;

  template <class T>
  std::vector<T> items(uint64_t offset, Rows rows) const {
    std::vector<T> found(rows.count);
    read(offset + rows.first * sizeof(T), bytes_of(std::span(found)));
    return found;
  }
  template <class T>
  void put_items(uint64_t offset, uint64_t first, std::span<const T> items) const {
    write(offset + first * sizeof(T), {reinterpret_cast<const char*>(items.data()), items.size_bytes()});
  }

  // These two take an array of floats or of doubles, with one row after another.
  std::vector<double> values(const Array& array, Rows rows) const;
  void put_values(const Array& array, uint64_t first, std::span<const double> values) const;
};

// Opens the draft for one step after another. What any rank has written in a step, all see in the next.
class Steps {
 public:
  Steps(const Job& job, std::string path) : job_(job), path_(std::move(path)) {}

  const Job& job() const { return job_; }

  // Collective, as both are. The work makes no collective call.
  void run(const std::function<void(const Draft&)>& work) const;
  // The ranks take the buckets in turn, on as many threads as `bytes_each` allows.
  void for_buckets(size_t count, uint64_t bytes_each, const std::function<void(const Draft&, size_t)>& work) const;

  // Collective. From what each rank has found for its own buckets, all get what has been found for all.
  template <class T>
  void share(std::vector<T>& of_buckets) const {
    const auto ranks = static_cast<size_t>(job_.world.size());
    std::vector<T> mine;
    for (size_t k = job_.world.rank(); k < of_buckets.size(); k += ranks) mine.push_back(of_buckets[k]);
    const std::vector<std::vector<T>> all = job_.world.all_gather(mine);
    for (size_t k = 0; k < of_buckets.size(); ++k) of_buckets[k] = all[k % ranks][k / ranks];
  }

 private:
  const Job& job_;
  std::string path_;
};

}  // namespace hubble::atlas_writing
