/* Every driver that is treated in a way of its own, by a word of its vendor or its renderer. */
#include <stdlib.h>
#include <string.h>

enum quirk {
  NEEDS_WINDOW, /* It cannot draw to a pbuffer. */
  IS_SOFTWARE,
  IS_LAYER /* It hands its work to another driver, which its renderer names. */
};

static const struct {
  const char* word;
  enum quirk quirk;
} quirks[] = {{"ptitSeb", NEEDS_WINDOW}, /* gl4es cuts a pbuffer's handle to 32 bits, and crashes. */
              {"llvmpipe", IS_SOFTWARE},       {"softpipe", IS_SOFTWARE},
              {"SwiftShader", IS_SOFTWARE},    {"Software Rasterizer", IS_SOFTWARE},
              {"Mesa OffScreen", IS_SOFTWARE}, {"ANGLE", IS_LAYER}};

/* By these the user has told Mesa which device to take. */
static const char* const device_variables[] = {"LIBGL_ALWAYS_SOFTWARE", "GALLIUM_DRIVER", "MESA_LOADER_DRIVER_OVERRIDE",
                                               "DRI_PRIME"};

static inline int environment_chooses_device(void) {
  for (size_t i = 0; i < sizeof device_variables / sizeof *device_variables; ++i) {
    const char* value = getenv(device_variables[i]);
    if (value && *value && strcmp(value, "0") != 0) return 1;
  }
  return 0;
}

static inline int has_quirk(const char* text, enum quirk quirk) {
  for (size_t i = 0; text && i < sizeof quirks / sizeof *quirks; ++i)
    if (quirks[i].quirk == quirk && strstr(text, quirks[i].word)) return 1;
  return 0;
}
