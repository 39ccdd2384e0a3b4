#include <GL/gl.h>
#include <GL/wglext.h>

#define WGL(function) PLATFORM_CALL(wgl, function)

static struct {
  PIXELFORMATDESCRIPTOR format;
  HWND window;
  HPBUFFERARB pbuffer;
  int pbuffer_format; /* 0 if there are no pbuffers. */
  HDC surface;
  HGLRC context, spare;
  PFNWGLCREATEPBUFFERARBPROC create_pbuffer;
  PFNWGLGETPBUFFERDCARBPROC pbuffer_surface;
  PFNWGLRELEASEPBUFFERDCARBPROC release_surface;
  PFNWGLDESTROYPBUFFERARBPROC destroy_pbuffer;
} wgl;

static void* wgl_proc_address(const char* function) { return (void*)WGL(wglGetProcAddress)(function); }

static void wgl_make_window(int width, int height, DWORD style) {
  wgl.window = CreateWindowExA(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE | WS_EX_TOPMOST, "fogcheck", "fogcheck",
                               WS_POPUP | style, 0, 0, width, height, NULL, NULL, NULL, NULL);
  wgl.surface = wgl.window ? GetDC(wgl.window) : NULL;
  if (!wgl.surface || !SetPixelFormat(wgl.surface, ChoosePixelFormat(wgl.surface, &wgl.format), &wgl.format))
    give_up("WGL has no window with an OpenGL pixel format. Run on a desktop; under Wine, use `xvfb-run -a`.");
}

static void wgl_make_current(void) {
  if (!wgl.context) wgl.context = WGL(wglCreateContext)(wgl.surface);
  if (!wgl.context || !WGL(wglMakeCurrent)(wgl.surface, wgl.context))
    give_up("WGL refused a context. Check that a GL driver is installed.");
}

/* A pbuffer owns all its pixels, where a window may not. Only a context can tell whether there are any. */
static void wgl_find_pbuffers(void) {
  const int wanted[] = {WGL_DRAW_TO_PBUFFER_ARB,
                        1,
                        WGL_SUPPORT_OPENGL_ARB,
                        1,
                        WGL_DOUBLE_BUFFER_ARB,
                        1,
                        WGL_PIXEL_TYPE_ARB,
                        WGL_TYPE_RGBA_ARB,
                        WGL_COLOR_BITS_ARB,
                        wgl.format.cColorBits,
                        WGL_ALPHA_BITS_ARB,
                        wgl.format.cAlphaBits,
                        WGL_DEPTH_BITS_ARB,
                        24,
                        WGL_STENCIL_BITS_ARB,
                        8,
                        0};
  PFNWGLCHOOSEPIXELFORMATARBPROC choose;
  UINT count = 0;
  wgl_make_window(1, 1, 0);
  wgl_make_current();
  choose = (PFNWGLCHOOSEPIXELFORMATARBPROC)wgl_proc_address("wglChoosePixelFormatARB");
  wgl.create_pbuffer = (PFNWGLCREATEPBUFFERARBPROC)wgl_proc_address("wglCreatePbufferARB");
  wgl.pbuffer_surface = (PFNWGLGETPBUFFERDCARBPROC)wgl_proc_address("wglGetPbufferDCARB");
  wgl.release_surface = (PFNWGLRELEASEPBUFFERDCARBPROC)wgl_proc_address("wglReleasePbufferDCARB");
  wgl.destroy_pbuffer = (PFNWGLDESTROYPBUFFERARBPROC)wgl_proc_address("wglDestroyPbufferARB");
  if (!choose || !wgl.create_pbuffer || !choose(wgl.surface, wanted, NULL, 1, &wgl.pbuffer_format, &count) ||
      count == 0)
    wgl.pbuffer_format = 0;
  context.in_window = wgl.pbuffer_format == 0;
}

static void wgl_open(void) {
  static WNDCLASSA window_class;
  window_class.style = CS_OWNDC;
  window_class.lpfnWndProc = DefWindowProcA;
  window_class.lpszClassName = "fogcheck";
  RegisterClassA(&window_class);
  wgl.format.nSize = sizeof wgl.format;
  wgl.format.nVersion = 1;
  wgl.format.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
  wgl.format.iPixelType = PFD_TYPE_RGBA;
  wgl.format.cColorBits = context.rgb565 ? 16 : 24;
  wgl.format.cAlphaBits = context.rgb565 ? 0 : 8;
  wgl.format.cDepthBits = 24;
  wgl.format.cStencilBits = 8;
  wgl_find_pbuffers();
}

static void wgl_resize(int width, int height) {
  const int no_more[] = {0};
  HWND old_window = wgl.window;
  HPBUFFERARB old_pbuffer = wgl.pbuffer;
  HDC old_surface = wgl.surface;
  if (context.in_window) {
    wgl_make_window(width, height, WS_VISIBLE);
  } else {
    if (!(wgl.pbuffer = wgl.create_pbuffer(GetDC(wgl.window), wgl.pbuffer_format, width, height, no_more)))
      give_up("WGL refused a pbuffer. Try a smaller picture.");
    wgl.surface = wgl.pbuffer_surface(wgl.pbuffer);
  }
  wgl_make_current();
  if (context.in_window) DestroyWindow(old_window);
  if (old_pbuffer) wgl.release_surface(old_pbuffer, old_surface);
  if (old_pbuffer) wgl.destroy_pbuffer(old_pbuffer);
}

static void wgl_new_context(int width, int height, int color_index) {
  HGLRC old = wgl.context;
  (void)color_index;
  wgl.context = NULL;
  wgl_resize(width, height);
  WGL(wglDeleteContext)(old);
}

static void wgl_use_spare_context(int spare) {
  if (!wgl.spare) wgl.spare = WGL(wglCreateContext)(wgl.surface);
  if (!wgl.spare || !WGL(wglMakeCurrent)(wgl.surface, spare ? wgl.spare : wgl.context))
    give_up("WGL refused a second context.");
}

static const struct platform wgl_platform = {
    "wgl", wgl_open, wgl_new_context, wgl_resize, wgl_use_spare_context, wgl_proc_address};
