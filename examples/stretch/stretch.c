/* Stretches the particles along an axis, as one does to see the warp and flare of a thin disc. */
#include <hubble/plugin.h>

static const hubble_parameter parameters[] = {{"factor", HUBBLE_NUMBER, "4", "how much longer the axis becomes"},
                                              {"axis", HUBBLE_VECTOR, "up", "through the view's centre"},
                                              {0}};

static double dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static void move(const hubble_frame* frame, double point[3]) {
  const double factor = frame->arguments[0].number, *axis = frame->arguments[1].vector;
  const double shift = (factor - 1) * dot(point, axis) / dot(axis, axis);
  for (int k = 0; k < 3; ++k) point[k] += shift * axis[k];
}

static const char* prepare(hubble_frame* frame) {
  if (frame->arguments[0].number < 1) return "the factor must be at least 1";
  return dot(frame->arguments[1].vector, frame->arguments[1].vector) > 0 ? NULL : "the axis must not be 0,0,0";
}

static void apply(const hubble_frame* frame, const hubble_batch* batch) {
  for (size_t i = 0; i < batch->count; ++i) {
    double point[3] = {batch->x[i], batch->y[i], batch->z[i]};
    move(frame, point);
    batch->x[i] = (float)point[0];
    batch->y[i] = (float)point[1];
    batch->z[i] = (float)point[2];
  }
}

/* With this, Hubble still skips the cells that land outside the picture. */
static hubble_fate bounds(const hubble_frame* frame, double center[3], double* radius) {
  move(frame, center);
  *radius *= frame->arguments[0].number;
  return HUBBLE_BOUNDED;
}

HUBBLE_PLUGIN = {.version = HUBBLE_PLUGIN_VERSION,
                 .name = "stretch",
                 .help = "stretches the particles along an axis",
                 .parameters = parameters,
                 .changes = HUBBLE_POSITION,
                 .prepare = prepare,
                 .apply = apply,
                 .bounds = bounds};
