// Merged frames of an atlas on a GPU. Its blocks lie in hundreds of pages, where those of a loaded snapshot lie
// together.
#include <nlohmann/json.hpp>

#include "frames.hpp"
#include "saved_map.hpp"

namespace hubble::bench {
namespace {

void time_atlas_on_gpu(const Bench& bench) {
  if (available_backends().back() != Backend::cuda) return bench.skip("An atlas on a GPU", "there is no GPU");
  const uint64_t count = bench.count(3e8);
  const std::string atlas = bench.temporary("box.hdf5");
  const auto hubble = [](std::vector<std::string> words) {
    words.insert(words.begin(), {Bench::program("hubble"), "--config", "/dev/null"});
    return Bench::run(words);
  };
  hubble({"--sample", "box", "--particles", std::to_string(count), "--keep", "density", "--write", atlas});
  const auto view = [&](const std::string& backend, const std::string& flag, const std::string& value) {
    return hubble({atlas, "--mode", "project", "--center", "0,0,0", "--width", "1.7778", "--size", "1920x1080",
                   "--detail", "4e6", "--backend", backend, flag, value});
  };
  const auto map_by = [&](const std::string& backend) {
    const std::string saved = bench.temporary(backend + ".npy");
    view(backend, "-o", saved);
    return read_map(saved);
  };
  require_accuracy(map_by("cuda"), map_by("simd"), Mode::project);
  bench.at_most(fmt::format("GPU, `project`, the atlas of {}, 1920×1080, detail 4e6", short_count(count)),
                nlohmann::json::parse(view("cuda", "--benchmark", "120")).at("frame_ms").get<double>(), "ms", 5);
}

const Suite atlas_on_gpu{"atlas-gpu", "merged frames of an atlas on a GPU", time_atlas_on_gpu};

}  // namespace
}  // namespace hubble::bench
