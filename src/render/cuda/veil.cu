#include <algorithm>
#include <utility>

#include "render/absorption/transmission.hpp"
#include "render/cuda/developing.cuh"
#include "render/cuda/veil.hpp"

namespace hubble::cuda {
namespace {

// Each has a float for each pixel.
struct Parts {
  static constexpr int flat_planes = 2 + 2 * spread_recipe.planes;

  Parts(const Memory& memory, size_t count, size_t maps = 0)
      : pixels(count),
        in_front(memory.as<float>()),
        clear(in_front + count),
        flat(clear + (1 + maps % 2 * spread_recipe.planes) * count),
        met(in_front + flat_planes * count) {}

  size_t pixels;
  float* in_front;  // The optical depth of the rounds that are passed.
  float* clear;     // The share of the light in hand that gets through all before its next stack.
  float* flat;      // The planes of the map in hand. Two places take turns.
  float* met;       // The optical depths of the round's planes.
};

__device__ float through(float depth) { return depth < opaque ? expf(-depth) : 0; }

// A thread has the loads of so many sheets under way at once.
constexpr int together = 4;

// The canvas begins with the round's plane `first`. The planes before `filled` already hold dust.
__global__ void meet_kernel(const Developing dust, const Parts parts, const int first, const int filled,
                            const int exponent) {
  if (!dust.has_pixel()) return;
  const size_t pixel = dust.pixel();
  float sum = first > 0 ? parts.flat[pixel] : 0;
  for (int sheet = 0; sheet < dust.sheets; sheet += together) {
    float depths[together][1];
    for (int i = 0; i < together; ++i) dust.read(min(sheet + i, dust.sheets - 1), depths[i]);
#pragma unroll
    for (int i = 0; i < together; ++i) {
      if (sheet + i >= dust.sheets) break;
      float& met = parts.met[(first + sheet + i) * parts.pixels + pixel];
      met = fminf((first + sheet + i < filled ? met : 0) + ldexpf(depths[i][0], exponent), deepest);
      sum += depths[i][0];
    }
  }
  parts.flat[pixel] = sum;
}

// Adds what gets out of one plane to a pixel of the flat map, and dims `clear` by it.
template <int planes>
__device__ void pass_plane(float depth, const float (&own)[planes], float& clear, float (&flat)[planes]) {
  const float shown = clear * (depth > 1e-8F ? -expm1f(-depth) / depth : 1);
  clear *= through(depth);
  if (clear <= darkest) clear = 0;
  if constexpr (planes != spread_recipe.planes) {
    for (int i = 0; i < planes; ++i) flat[i] += shown * own[i];
  } else if (shown * own[2] != 0) {  // Of moments, only the weight is dimmed.
    const Moments<double> both = pooled<double>({double{flat[0]} * flat[0], flat[1], flat[2]},
                                                {double{own[0]} * own[0], own[1], shown * own[2]});
    flat[0] = static_cast<float>(sqrt(both.variance));
    flat[1] = static_cast<float>(both.mean);
    flat[2] = static_cast<float>(both.weight);
  }
}

template <int planes>
__global__ void show_kernel(const Developing light, const Parts parts, const int first, const float opacity) {
  if (!light.has_pixel()) return;
  const size_t pixel = light.pixel();
  float clear = first > 0 ? parts.clear[pixel] : through(opacity * parts.in_front[pixel]);
  float flat[planes];
  for (int i = 0; i < planes; ++i) flat[i] = first > 0 ? parts.flat[i * parts.pixels + pixel] : 0;
  for (int sheet = 0; sheet < light.sheets; sheet += together) {
    float own[together][planes], depths[together];
#pragma unroll
    for (int i = 0; i < together; ++i) {
      const int number = min(sheet + i, light.sheets - 1);
      light.read(number, own[i]);
      depths[i] = __ldcs(parts.met + (first + number) * parts.pixels + pixel);
    }
#pragma unroll
    for (int i = 0; i < together; ++i) {
      if (sheet + i < light.sheets) pass_plane(opacity * depths[i], own[i], clear, flat);
    }
  }
  parts.clear[pixel] = clear;
  for (int i = 0; i < planes; ++i) parts.flat[i * parts.pixels + pixel] = flat[i];
}

__global__ void pass_kernel(const Parts parts, const int planes) {
  const size_t pixel = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (pixel >= parts.pixels) return;
  float sum = 0;
  for (int plane = 0; plane < planes; ++plane) sum += parts.met[plane * parts.pixels + pixel];
  parts.in_front[pixel] += sum;
}

}  // namespace

size_t Veil::bytes_for(size_t pixels, int planes) { return (Parts::flat_planes + planes) * pixels * sizeof(float); }

bool Veil::clear(size_t pixels, int planes, cudaStream_t stream) {
  if (!memory_.reserve(bytes_for(pixels, planes))) return false;
  pixels_ = pixels;
  met_ = 0;
  check(cudaMemsetAsync(Parts(memory_, pixels).in_front, 0, pixels * sizeof(float), stream), "clearing the map");
  return true;
}

Planes Veil::meet(const Job& job, const Canvas& dust, double gain, int exponent, cudaStream_t stream) {
  const int first = job.stack.sheet;
  const Parts parts(memory_, pixels_, first == 0 ? ++maps_ : maps_);
  begin_developing(job, dust, gain, stream).launch(meet_kernel, stream, parts, first, met_, exponent);
  met_ = std::max(met_, first + dust.sheets);
  return {parts.flat, 1, pixels_};
}

Planes Veil::show(const Job& job, const Canvas& light, double gain, float opacity, cudaStream_t stream) {
  const int first = job.stack.sheet;
  const Parts parts(memory_, pixels_, first == 0 ? ++maps_ : maps_);
  const auto kernel = job.planes == 3 ? show_kernel<3> : job.planes == 2 ? show_kernel<2> : show_kernel<1>;
  begin_developing(job, light, gain, stream).launch(kernel, stream, parts, first, opacity);
  return {parts.flat, job.planes, pixels_};
}

void Veil::pass(cudaStream_t stream) {
  constexpr unsigned threads = 256;
  const auto blocks = static_cast<unsigned>((pixels_ + threads - 1) / threads);
  pass_kernel<<<blocks, threads, 0, stream>>>(Parts(memory_, pixels_), std::exchange(met_, 0));
}

}  // namespace hubble::cuda
