#include <GL/glx.h>

#define GLX(function) PLATFORM_CALL(glx, function)
/* Xlib is loaded only when it is needed, so that a machine with none can use the other interfaces. */
#define XLIB(function) ((__typeof__(&function))dlsym(glx.xlib, #function))

static struct {
  void* xlib;
  Display* display;
  GLXFBConfig config;
  GLXContext context, spare;
  GLXDrawable surface;
} glx;

static void* glx_proc_address(const char* function) {
  return (void*)GLX(glXGetProcAddressARB)((const GLubyte*)function);
}

static int glx_value(GLXFBConfig config, int attribute) {
  int value = 0;
  GLX(glXGetFBConfigAttrib)(glx.display, config, attribute, &value);
  return value;
}

static void glx_open_display(void) {
  required_symbol("glx", "glXChooseFBConfig");
  if (!(glx.xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_LOCAL))) context_fail("cannot load %s", dlerror());
  /* An X server resets when its last client goes, and a layer may have been that client as it loaded. */
  for (int tries = 0; !(glx.display = XLIB(XOpenDisplay)(NULL)) && getenv("DISPLAY") && tries < 10; ++tries)
    usleep(100000);
  if (!glx.display) give_up("GLX cannot open an X display. Set DISPLAY, or run under `xvfb-run -a`.");
  context.in_window = has_quirk(GLX(glXGetClientString)(glx.display, GLX_VENDOR), NEEDS_WINDOW);
}

static void glx_open(void) {
  int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RENDER_TYPE, GLX_RGBA_BIT, GLX_DEPTH_SIZE, 16, None};
  int count = 0, best = -1;
  GLXFBConfig* configs;
  glx_open_display();
  if (context.in_window) wanted[1] = GLX_WINDOW_BIT;
  configs = GLX(glXChooseFBConfig)(glx.display, DefaultScreen(glx.display), wanted, &count);
  for (int i = 0; configs && i < count; ++i) {
    GLXFBConfig c = configs[i];
    /* A single-buffered pbuffer is copied to the X server at every flush, which Mesa gets wrong when it has alpha. */
    const int merit = 8 * (glx_value(c, GLX_GREEN_SIZE) == (context.rgb565 ? 6 : 8)) +
                      4 * (glx_value(c, GLX_ALPHA_SIZE) == 8) + 2 * (glx_value(c, GLX_DOUBLEBUFFER) != 0) +
                      (glx_value(c, GLX_STENCIL_SIZE) > 0);
    if (merit <= best || glx_value(c, GLX_SAMPLES) > 0 || (context.rgb565 && glx_value(c, GLX_BUFFER_SIZE) != 16))
      continue;
    best = merit;
    glx.config = c;
  }
  if (best < 0)
    give_up(
        "GLX has no pbuffer configuration of this colour depth. Give Xvfb a screen of that depth, such as `-screen 0 "
        "640x480x24`.");
}

static void glx_resize(int width, int height) {
  const int size[] = {GLX_PBUFFER_WIDTH, width, GLX_PBUFFER_HEIGHT, height, GLX_PRESERVED_CONTENTS, True, None};
  const GLXDrawable old = glx.surface;
  if (context.in_window) {
    /* It is never shown. */
    glx.surface = XLIB(XCreateSimpleWindow)(glx.display, DefaultRootWindow(glx.display), 0, 0, (unsigned)width,
                                            (unsigned)height, 0, 0, 0);
    XLIB(XSync)(glx.display, False);
  } else {
    glx.surface = GLX(glXCreatePbuffer)(glx.display, glx.config, size);
  }
  if (!glx.surface || !GLX(glXMakeContextCurrent)(glx.display, glx.surface, glx.surface, glx.context))
    give_up("GLX refused a surface. Try a smaller picture.");
  if (old && context.in_window) XLIB(XDestroyWindow)(glx.display, old);
  if (old && !context.in_window) GLX(glXDestroyPbuffer)(glx.display, old);
}

static void glx_new_context(int width, int height, int color_index) {
  GLXContext old = glx.context;
  (void)color_index;
  if (!(glx.context = GLX(glXCreateNewContext)(glx.display, glx.config, GLX_RGBA_TYPE, NULL, True)))
    give_up("GLX refused to create a context. See whether `glxinfo` works on this display.");
  glx_resize(width, height);
  if (old) GLX(glXDestroyContext)(glx.display, old);
}

static void glx_use_spare_context(int spare) {
  if (!glx.spare) glx.spare = GLX(glXCreateNewContext)(glx.display, glx.config, GLX_RGBA_TYPE, NULL, True);
  if (!glx.spare || !GLX(glXMakeContextCurrent)(glx.display, glx.surface, glx.surface, spare ? glx.spare : glx.context))
    give_up("GLX refused a second context.");
}

static const struct platform glx_platform = {
    "glx", glx_open, glx_new_context, glx_resize, glx_use_spare_context, glx_proc_address};
