/* Uses every part of the interface but CUDA and bounds. */
#include <hubble/plugin.h>
#include <stdlib.h>

#ifndef VERSION
#define VERSION HUBBLE_PLUGIN_VERSION
#endif

static const hubble_parameter parameters[] = {{"gain", HUBBLE_NUMBER, "2", "of h, mass and density"},
                                              {"floor", HUBBLE_NUMBER, "0", "added to the map"},
                                              {"log", HUBBLE_TEXT, "", "is not used"},
                                              {0}};

static const char* prepare(hubble_frame* frame) {
  if (frame->arguments[0].number <= 0) return "the gain must be above 0";
  float* gain = frame->state = malloc(sizeof(float));
  if (gain == NULL) return "out of memory";
  *gain = (float)frame->arguments[0].number;
  return NULL;
}

static void release(hubble_frame* frame) { free(frame->state); }

/* Also drops the particles left of the centre. */
static void apply(const hubble_frame* frame, const hubble_batch* batch) {
  const float gain = *(const float*)frame->state;
  for (size_t i = 0; i < batch->count; ++i) {
    if (batch->h != NULL) batch->h[i] *= gain;
    if (batch->mass != NULL) batch->mass[i] *= gain;
    if (batch->density != NULL) batch->density[i] *= gain;
    if (batch->x[i] < 0) batch->keep[i] = 0;
  }
}

static void filter(const hubble_frame* frame, const hubble_map* map) {
  for (int i = 0; i < map->width * map->height; ++i) map->values[i] += (float)frame->arguments[1].number;
}

HUBBLE_PLUGIN = {.version = VERSION,
                 .name = "probe",
                 .help = "is for tests",
                 .parameters = parameters,
                 .changes = HUBBLE_H | HUBBLE_MASS | HUBBLE_DENSITY | HUBBLE_KEEP,
                 .prepare = prepare,
                 .release = release,
                 .apply = apply,
                 .filter = filter};
