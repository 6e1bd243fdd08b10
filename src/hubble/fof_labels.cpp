#include "hubble/fof_labels.hpp"

#include "core/error.hpp"
#include "dataset/friends_of_arrays.hpp"
#include "engine/ranks.hpp"
#include "hubble/context_state.hpp"
#include "hubble/own_arrays.hpp"
#include "render/gpu.hpp"

namespace hubble {
namespace {

Processor processor_named(const std::string& backend) {
  if (backend == "auto") return Processor::automatic;
  if (backend == "scalar" || backend == "simd") return Processor::cpu;
  if (backend != "cuda") throw usage_error("'{}' is no back end; give auto, scalar, simd or cuda", backend);
  if (const std::string why = why_no_gpu(); !why.empty())
    throw environment_error("the cuda back end is absent: {}, or use the back end auto", why);
  return Processor::gpu;
}

}  // namespace

Buffer<int64_t> fof_labels(const Context& context, const ParticleArrays& particles, double link,
                           const ArrayHeader& header, const FofOptions& options, int threads) {
  Buffer<int64_t> labels;
  context.state().call([&] {
    const World& world = context.state().world;
    const ContextScope scope(context_with_threads(threads));
    OwnArrays arrays;
    Processor processor{};
    world.together([&] {
      processor = processor_named(options.backend);
      arrays = own_arrays_of({particles}, header);
    });
    const space::Linking linking{link, arrays.period, options.least_members};
    labels = find_friends(world, *snapshot_of_arrays(world, std::move(arrays)), linking, processor);
  });
  return labels;
}

std::vector<int64_t> fof(const Context& context, const ParticleArrays& particles, double link,
                         const ArrayHeader& header, const FofOptions& options) {
  const Buffer<int64_t> labels = fof_labels(context, particles, link, header, options);
  return {labels.begin(), labels.end()};
}

}  // namespace hubble
