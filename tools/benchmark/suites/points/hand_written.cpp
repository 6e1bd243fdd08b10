#include "baselines.hpp"

#ifdef __x86_64__
#include <immintrin.h>

#include <algorithm>

namespace hubble::bench {
namespace {

constexpr size_t block = 256, ahead = 1024;
using Columns = std::array<const float*, 4>;

[[gnu::target("avx512f")]] void locate_avx512(const Camera& camera, const Piece& piece, const Columns& in, size_t first,
                                              size_t count, int* pixels) {
  const __m512 width = _mm512_set1_ps(camera.width), height = _mm512_set1_ps(camera.height), zero = _mm512_setzero_ps();
  const __m512i pitch = _mm512_set1_epi32(camera.width);
  const __m512i spare = _mm512_add_epi32(_mm512_set1_epi32(camera.width * camera.height),
                                         _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
  for (size_t i = 0; i < count; i += 16) {
    __m512 x = 0.5F * width, y = 0.5F * height;
    for (int axis = 2; axis >= 0; --axis) {
      const __m512 offset = _mm512_loadu_ps(in[axis] + first + i) - piece.center[axis] - piece.center_low[axis];
      x = _mm512_fmadd_ps(_mm512_set1_ps(camera.rows[0][axis]), offset, x);
      y = _mm512_fmadd_ps(_mm512_set1_ps(camera.rows[1][axis]), offset, y);
    }
    __mmask16 inside = _mm512_mask_cmp_ps_mask(_mm512_cmp_ps_mask(x, zero, _CMP_GE_OQ), x, width, _CMP_LT_OQ);
    inside = _mm512_mask_cmp_ps_mask(_mm512_mask_cmp_ps_mask(inside, y, zero, _CMP_GE_OQ), y, height, _CMP_LT_OQ);
    const __m512i row = _mm512_mullo_epi32(_mm512_maskz_cvttps_epi32(inside, y), pitch);
    _mm512_storeu_si512(pixels + i, _mm512_mask_add_epi32(spare, inside, row, _mm512_maskz_cvttps_epi32(inside, x)));
  }
}

[[gnu::target("avx2,fma")]] void locate_avx2(const Camera& camera, const Piece& piece, const Columns& in, size_t first,
                                             size_t count, int* pixels) {
  const __m256 width = _mm256_set1_ps(camera.width), height = _mm256_set1_ps(camera.height);
  const __m256i pitch = _mm256_set1_epi32(camera.width);
  const __m256i spare =
      _mm256_add_epi32(_mm256_set1_epi32(camera.width * camera.height), _mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0));
  for (size_t i = 0; i < count; i += 8) {
    __m256 x = 0.5F * width, y = 0.5F * height;
    for (int axis = 2; axis >= 0; --axis) {
      const __m256 offset = _mm256_loadu_ps(in[axis] + first + i) - piece.center[axis] - piece.center_low[axis];
      x = _mm256_fmadd_ps(_mm256_set1_ps(camera.rows[0][axis]), offset, x);
      y = _mm256_fmadd_ps(_mm256_set1_ps(camera.rows[1][axis]), offset, y);
    }
    const auto inside = reinterpret_cast<__m256i>((x >= 0) & (x < width) & (y >= 0) & (y < height));
    const __m256i pixel = _mm256_add_epi32(_mm256_mullo_epi32(_mm256_cvttps_epi32(y), pitch), _mm256_cvttps_epi32(x));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(pixels + i), _mm256_blendv_epi8(spare, pixel, inside));
  }
}

template <class Write>
void draw(const Camera& camera, const Columns& in, std::span<const Piece> pieces, Write write) {
  const auto locate = hand_written_target() == "AVX-512" ? locate_avx512 : locate_avx2;
  alignas(64) std::array<int, block> pixels{};
  for (const Piece& piece : pieces) {
    for (size_t first = piece.begin, end = first + piece.count; first < end; first += block) {
      const size_t count = std::min(block, end - first);
      locate(camera, piece, in, first, count, pixels.data());
      size_t i = 0;
      for (; i + 16 <= count; i += 16) {
        for (const float* column : in) __builtin_prefetch(column + first + i + ahead, 0, 2);
#pragma GCC unroll 16
        for (size_t j = 0; j < 16; ++j) write(static_cast<uint32_t>(pixels[i + j]), in[3][first + i + j]);
      }
      for (; i < count; ++i) write(pixels[i], in[3][first + i]);
    }
  }
}

}  // namespace

std::string hand_written_target() {
  return __builtin_cpu_supports("avx512f") ? "AVX-512" : __builtin_cpu_supports("avx2") ? "AVX2" : "";
}

void hand_written(const Job& job, const Sources& sources, std::span<const Piece> pieces, double* sums, float* maxima) {
  const Columns in{sources.position[0].column[0], sources.position[1].column[0], sources.position[2].column[0],
                   (job.mode == Mode::max ? sources.value : sources.mass).column[0]};
  if (job.mode == Mode::max) {
    draw(job.camera, in, pieces,
         [=](size_t pixel, float value) { maxima[pixel] = value > maxima[pixel] ? value : maxima[pixel]; });
  } else {
    draw(job.camera, in, pieces, [=](size_t pixel, float mass) { sums[pixel] += mass; });
  }
}

}  // namespace hubble::bench
#else
namespace hubble::bench {

std::string hand_written_target() { return {}; }
void hand_written(const Job&, const Sources&, std::span<const Piece>, double*, float*) {}

}  // namespace hubble::bench
#endif
