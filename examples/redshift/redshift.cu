// Moves particles to where a redshift survey would place them, on the CPU and on the GPU.
#include <hubble/plugin.h>

namespace {

const hubble_parameter parameters[] = {
    {"rate", HUBBLE_NUMBER, nullptr, "the Hubble rate, in the file's units of velocity over length"},
    {"axis", HUBBLE_VECTOR, "up", "the survey's line of sight"},
    {}};

// s = x + n (n . v) / H, where this vector is n / sqrt(H).
float3 scaled_axis(const hubble_frame* frame) {
  const double* n = frame->arguments[1].vector;
  const double scale = 1 / sqrt(frame->arguments[0].number * (n[0] * n[0] + n[1] * n[1] + n[2] * n[2]));
  return make_float3(scale * n[0], scale * n[1], scale * n[2]);
}

__host__ __device__ void move(float3 axis, const hubble_batch& batch, size_t i) {
  const float along = axis.x * batch.vx[i] + axis.y * batch.vy[i] + axis.z * batch.vz[i];
  batch.x[i] += along * axis.x;
  batch.y[i] += along * axis.y;
  batch.z[i] += along * axis.z;
}

__global__ void move_all(float3 axis, hubble_batch batch) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < batch.count) move(axis, batch, i);
}

const char* prepare(hubble_frame* frame) {
  return isfinite(scaled_axis(frame).x) ? nullptr : "the rate must be above 0, and the axis not 0,0,0";
}

void apply(const hubble_frame* frame, const hubble_batch* batch) {
  const float3 axis = scaled_axis(frame);
  for (size_t i = 0; i < batch->count; ++i) move(axis, *batch, i);
}

int apply_cuda(const hubble_frame* frame, const hubble_batch* batch, void* stream) {
  move_all<<<(batch->count + 255) / 256, 256, 0, static_cast<cudaStream_t>(stream)>>>(scaled_axis(frame), *batch);
  return cudaGetLastError();
}

}  // namespace

HUBBLE_PLUGIN = {.version = HUBBLE_PLUGIN_VERSION,
                 .name = "redshift",
                 .help = "shows redshift space, with its fingers of God",
                 .parameters = parameters,
                 .needs = HUBBLE_VELOCITY,
                 .changes = HUBBLE_POSITION,
                 .prepare = prepare,
                 .apply = apply,
                 .apply_cuda = apply_cuda};
