#include "atlas_writing/draft.hpp"

namespace hubble::atlas_writing {

std::vector<double> Draft::values(const Array& array, Rows rows) const {
  const Rows numbers{rows.first * array.width, rows.count * array.width};
  if (array.constant) {
    std::vector<double> all(numbers.count, *array.constant);
    return all;
  }
  if (array.type == io::Scalar::f64) return items<double>(array.offset, numbers);
  const std::vector<float> floats = items<float>(array.offset, numbers);
  return {floats.begin(), floats.end()};
}

void Draft::put_values(const Array& array, uint64_t first, std::span<const double> values) const {
  if (array.type == io::Scalar::f64) {
    put_items(array.offset, first * array.width, values);
  } else {
    put_items<float>(array.offset, first * array.width, std::vector<float>(values.begin(), values.end()));
  }
}

void Steps::run(const std::function<void(const Draft&)>& work) const {
  job_.world.together([&] {
    Draft draft(path_, job_.options.path);
    work(draft);
    draft.finish();
  });
}

void Steps::for_buckets(size_t count, uint64_t bytes_each,
                        const std::function<void(const Draft&, size_t)>& work) const {
  const size_t rank = job_.world.rank(), ranks = job_.world.size();
  run([&](const Draft& draft) {
    const auto one = [&](size_t k, int /*thread*/) { work(draft, rank + k * ranks); };
    parallel_for((count + ranks - 1 - rank) / ranks, one, job_.memory.threads_for(bytes_each));
  });
}

}  // namespace hubble::atlas_writing
