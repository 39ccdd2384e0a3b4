#define WGL(function) PLATFORM_CALL(wgl, function)

static struct {
  PIXELFORMATDESCRIPTOR format;
  HWND window;
  HGLRC context, spare;
} wgl;

static void *wgl_proc_address(const char *function) { return (void *)WGL(wglGetProcAddress)(function); }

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
}

/* Scenes are drawn in the back buffer of a window of their own size. */
static void wgl_resize(int width, int height) {
  HWND old = wgl.window;
  HDC surface;
  wgl.window = CreateWindowExA(WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE, "fogcheck", "fogcheck", WS_POPUP | WS_VISIBLE, 0, 0, width, height, NULL, NULL, NULL, NULL);
  surface = wgl.window ? GetDC(wgl.window) : NULL;
  if (!surface || !SetPixelFormat(surface, ChoosePixelFormat(surface, &wgl.format), &wgl.format))
    give_up("WGL has no window with an OpenGL pixel format. Run on a desktop; under Wine, use `xvfb-run -a`.");
  if (!wgl.context) wgl.context = WGL(wglCreateContext)(surface);
  if (!wgl.context || !WGL(wglMakeCurrent)(surface, wgl.context))
    give_up("WGL refused a context. Check that a GL driver is installed.");
  if (old) DestroyWindow(old);
}

static void wgl_new_context(int width, int height, int color_index) {
  HGLRC old = wgl.context;
  (void)color_index;
  wgl.context = NULL;
  wgl_resize(width, height);
  if (old) WGL(wglDeleteContext)(old);
}

static void wgl_use_spare_context(int spare) {
  if (!wgl.spare) wgl.spare = WGL(wglCreateContext)(GetDC(wgl.window));
  if (!wgl.spare || !WGL(wglMakeCurrent)(GetDC(wgl.window), spare ? wgl.spare : wgl.context))
    give_up("WGL refused a second context.");
}

static const struct platform wgl_platform = {"wgl", wgl_open, wgl_new_context, wgl_resize, wgl_use_spare_context, wgl_proc_address};
