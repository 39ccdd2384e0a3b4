#include <GL/osmesa.h>

#define OSMESA(function) PLATFORM_CALL(osmesa, function)

static struct {
  OSMesaContext context, spare;
  GLenum type;
  int width, height;
  unsigned char* pixels; /* Bottom row first. Colour indices are read from here. */
  unsigned char spare_pixel[4];
} osmesa;

static void* osmesa_proc_address(const char* function) { return (void*)OSMESA(OSMesaGetProcAddress)(function); }

static void osmesa_open(void) {}

static void osmesa_resize(int width, int height) {
  /* OSMesa may flush into the old memory as it lets go of it. */
  unsigned char* fresh = (unsigned char*)calloc((size_t)width * (size_t)height, 4);
  if (!OSMESA(OSMesaMakeCurrent)(osmesa.context, fresh, osmesa.type, width, height))
    give_up("OSMesa refused to make its context current. Try a smaller picture, or --driver egl.");
  free(osmesa.pixels);
  osmesa.pixels = fresh;
  osmesa.width = width;
  osmesa.height = height;
}

static void osmesa_new_context(int width, int height, int color_index) {
  const int is_packed = context.rgb565 && !color_index;
  const GLenum format = color_index ? OSMESA_COLOR_INDEX : is_packed ? OSMESA_RGB_565 : OSMESA_RGBA;
  OSMesaContext old = osmesa.context, fresh = OSMESA(OSMesaCreateContextExt)(format, 24, 8, 0, NULL);
  if (!fresh) give_up("OSMesa refused to create a context. Check GALLIUM_DRIVER, or try --driver egl.");
  osmesa.context = fresh;
  osmesa.type = is_packed ? GL_UNSIGNED_SHORT_5_6_5 : GL_UNSIGNED_BYTE;
  osmesa_resize(width, height);
  if (old) OSMESA(OSMesaDestroyContext)(old);
}

static void osmesa_use_spare_context(int spare) {
  if (!osmesa.spare) osmesa.spare = OSMESA(OSMesaCreateContextExt)(OSMESA_RGBA, 0, 0, 0, NULL);
  if (!(spare ? OSMESA(OSMesaMakeCurrent)(osmesa.spare, osmesa.spare_pixel, GL_UNSIGNED_BYTE, 1, 1)
              : OSMESA(OSMesaMakeCurrent)(osmesa.context, osmesa.pixels, osmesa.type, osmesa.width, osmesa.height)))
    give_up("OSMesa refused a second context.");
}

static const struct platform osmesa_platform = {
    "osmesa", osmesa_open, osmesa_new_context, osmesa_resize, osmesa_use_spare_context, osmesa_proc_address};
