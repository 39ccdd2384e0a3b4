#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define EGL(function) PLATFORM_CALL(egl, function)

static struct {
  EGLDisplay display;
  EGLConfig config;
  EGLContext context, spare;
  EGLSurface surface;
  int is_on_gpu;
  void* es1_library; /* Where core functions are, if eglGetProcAddress need not give them. */
} egl;

static void* egl_proc_address(const char* function) {
  void* address = egl.es1_library ? dlsym(egl.es1_library, function) : NULL;
  return address ? address : (void*)EGL(eglGetProcAddress)(function);
}

/* Before EGL 1.5 that takes an extension. The library beside the one under test comes before the system's. */
static void egl_find_es1_library(void) {
  const char* const names[] = {"libGLESv1_CM.so.1", "libGLESv1_CM.so"};
  const char *version = EGL(eglQueryString)(egl.display, EGL_VERSION), *folder_end = strrchr(context.path, '/');
  const char* listed = EGL(eglQueryString)(egl.display, EGL_EXTENSIONS);
  const int gives_all =
      (version && strcmp(version, "1.5") >= 0) || (listed && strstr(listed, "EGL_KHR_get_all_proc_addresses"));
  char path[8192];
  if (gives_all && egl_proc_address("glFogx")) return;
  for (int i = 0; i < 4 && !egl.es1_library; ++i) {
    snprintf(path, sizeof path, "%.*s%s", i < 2 && folder_end ? (int)(folder_end - context.path) + 1 : 0, context.path,
             names[i % 2]);
    egl.es1_library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  }
}

static void egl_fail(const char* what, const char* advice) {
  const char* other_api = context.es1 ? "This driver may be built without OpenGL ES 1.1; try --api gl."
                                      : "This driver may offer OpenGL ES only; try --api es1.";
  context_fail("EGL %s (error 0x%X). %s", what, EGL(eglGetError)(), advice ? advice : other_api);
}

static int egl_initialise(EGLDisplay display) {
  return (egl.display = display) && EGL(eglInitialize)(display, NULL, NULL);
}

/* A GPU comes first, unless the user has chosen. */
static void egl_open_display(void) {
  const char* listed = EGL(eglQueryString)(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  PFNEGLGETPLATFORMDISPLAYEXTPROC get = (PFNEGLGETPLATFORMDISPLAYEXTPROC)egl_proc_address("eglGetPlatformDisplayEXT");
  PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)egl_proc_address("eglQueryDevicesEXT");
  PFNEGLQUERYDEVICESTRINGEXTPROC describe = (PFNEGLQUERYDEVICESTRINGEXTPROC)egl_proc_address("eglQueryDeviceStringEXT");
  EGLDeviceEXT devices[64];
  EGLint count = 0;
  if (!listed) listed = "";
  if (query && strstr(listed, "EGL_EXT_platform_device")) query(64, devices, &count);
  for (int i = 0; i < count && describe && context.device < 0 && !environment_chooses_device(); ++i) {
    const char* own = describe(devices[i], EGL_EXTENSIONS);
    if (own && !strstr(own, "EGL_MESA_device_software") &&
        egl_initialise(get(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
      egl.is_on_gpu = 1;
      return;
    }
  }
  if (context.device < 0 && strstr(listed, "EGL_MESA_platform_surfaceless") &&
      egl_initialise(get(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)))
    return;

  if (context.device >= count)
    context_fail("there is no EGL device %d: EGL lists %d, counted from 0. See `fogcheck drivers`.", context.device,
                 count);
  if (!egl_initialise(count > 0 ? get(EGL_PLATFORM_DEVICE_EXT, devices[context.device < 0 ? 0 : context.device], NULL)
                                : EGL(eglGetDisplay)(EGL_DEFAULT_DISPLAY)))
    egl_fail("found no driver that starts", "Install one (libegl-mesa0 on Debian), or see `fogcheck drivers`.");
}

static EGLint egl_value(EGLConfig config, EGLint attribute) {
  EGLint value = 0;
  EGL(eglGetConfigAttrib)(egl.display, config, attribute, &value);
  return value;
}

static void egl_open(void) {
  const EGLint api = context.es1 ? EGL_OPENGL_ES_BIT : EGL_OPENGL_BIT;
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, api, EGL_DEPTH_SIZE, 16, EGL_NONE};
  EGLConfig configs[1024];
  EGLint count = 0;
  int best = -1;
  egl_open_display();
  if (context.es1) egl_find_es1_library();
  if (!EGL(eglBindAPI)(context.es1 ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) egl_fail("offers no such API", NULL);
  EGL(eglChooseConfig)(egl.display, wanted, configs, 1024, &count);
  for (int i = 0; i < count; ++i) {
    EGLConfig c = configs[i];
    const int merit = 8 * (egl_value(c, EGL_GREEN_SIZE) == (context.rgb565 ? 6 : 8)) +
                      4 * (egl_value(c, EGL_ALPHA_SIZE) == 8) + 2 * (egl_value(c, EGL_DEPTH_SIZE) == 24) +
                      (egl_value(c, EGL_STENCIL_SIZE) > 0);
    if (merit <= best || egl_value(c, EGL_SAMPLES) > 0 || (context.rgb565 && egl_value(c, EGL_BUFFER_SIZE) != 16))
      continue;
    best = merit;
    egl.config = c;
  }
  if (best < 0) egl_fail("has no pbuffer configuration for this API and colour depth", NULL);
}

static void egl_resize(int width, int height) {
  const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
  EGLSurface old = egl.surface;
  egl.surface = EGL(eglCreatePbufferSurface)(egl.display, egl.config, size);
  if (!egl.surface || !EGL(eglMakeCurrent)(egl.display, egl.surface, egl.surface, egl.context))
    egl_fail("refused a pbuffer", "Try a smaller picture.");
  if (old) EGL(eglDestroySurface)(egl.display, old);
}

static void egl_new_context(int width, int height, int color_index) {
  EGLContext old = egl.context;
  (void)color_index;
  if (!(egl.context = EGL(eglCreateContext)(egl.display, egl.config, EGL_NO_CONTEXT, NULL)))
    egl_fail("refused to create a context", NULL);
  egl_resize(width, height);
  if (old) EGL(eglDestroyContext)(egl.display, old);
}

static void egl_use_spare_context(int spare) {
  if (!egl.spare) egl.spare = EGL(eglCreateContext)(egl.display, egl.config, EGL_NO_CONTEXT, NULL);
  if (!EGL(eglMakeCurrent)(egl.display, egl.surface, egl.surface, spare ? egl.spare : egl.context))
    egl_fail("refused a second context", "");
}

static const struct platform egl_platform = {
    "egl", egl_open, egl_new_context, egl_resize, egl_use_spare_context, egl_proc_address};
