/* How a GL context is had from one library. The worker compiles these files, and each reproducer holds a copy. */
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#endif
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whoever includes this file says what happens. It does not return. */
static void give_up(const char* reason);

static struct {
  int es1, rgb565, device; /* The EGL device, or -1. */
  int in_window;           /* Others may own some of its pixels. */
  int is_bare;             /* It may lack any function. */
  void* library;
  char path[4096];
} context;

struct platform {
  const char* name;
  void (*open)(void);
  /* These make a context current on a surface of this size. */
  void (*new_context)(int width, int height, int color_index);
  void (*resize)(int width, int height);
  /* Makes a second context current, which shares nothing; or the first again. Null if there can be only one. */
  void (*use_spare_context)(int spare);
  void* (*proc_address)(const char* function);
};

static void context_fail(const char* format, ...) {
  char reason[8192];
  va_list values;
  va_start(values, format);
  vsnprintf(reason, sizeof reason, format, values);
  va_end(values);
  give_up(reason);
}

/* The library stays loaded: few drivers survive being unloaded. */
#ifdef _WIN32
static void load_library(const char* file, const char* advice) {
  if (!(context.library = LoadLibraryA(file)))
    context_fail("cannot load %s (Windows error %lu). %s", file, GetLastError(), advice);
  GetModuleFileNameA((HMODULE)context.library, context.path, sizeof context.path);
}
static void* library_symbol(const char* name) { return (void*)GetProcAddress((HMODULE)context.library, name); }
static void* own_symbol(const char* name) { return library_symbol(name); }
#else
static void* library_symbol(const char* name) { return dlsym(context.library, name); }

static void open_library(const char* file, const char* advice) {
  if (!(context.library = dlopen(file, RTLD_LAZY | RTLD_LOCAL))) context_fail("cannot load %s. %s", dlerror(), advice);
}

/* A vendor library, such as libEGL_mesa.so.0, is reached through libglvnd's dispatcher, which is told of no other. */
static void load_dispatcher(void) {
  const char* advice = "A vendor library needs libglvnd (libegl1 and libgl1 on Debian).";
  const char* glx_name = strstr(context.path, "libGLX_");
  char text[64];
  if (library_symbol("__egl_Main")) {
    const int file = memfd_create("vendor", 0);
    dprintf(file, "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"");
    for (const char* c = context.path; *c; ++c) dprintf(file, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
    dprintf(file, "\"}}");
    snprintf(text, sizeof text, "/proc/self/fd/%d", file);
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", text, 1);
    open_library("libEGL.so.1", advice);
  } else if (library_symbol("__glx_Main") && glx_name && sscanf(glx_name, "libGLX_%63[^.]", text) == 1) {
    setenv("__GLX_VENDOR_LIBRARY_NAME", text, 1);
    open_library("libGL.so.1", advice);
  }
}

static void load_library(const char* file, const char* advice) {
  struct link_map* map = NULL;
  open_library(file, advice);
  dlinfo(context.library, RTLD_DI_LINKMAP, (void*)&map);
  snprintf(context.path, sizeof context.path, "%s", map->l_name);
  load_dispatcher();
}

/* A libglvnd dispatcher would hand its calls to the system's drivers, and not to the one installed with it. */
static void prefer_own_vendors(const char* file) {
  char vendors[8192];
  const char* name = strrchr(file, '/');
  snprintf(vendors, sizeof vendors, "%.*s/../share/glvnd/egl_vendor.d", name ? (int)(name - file) : 0, file);
  if (name && access(vendors, R_OK) == 0) setenv("__EGL_VENDOR_LIBRARY_DIRS", vendors, 0);
}

/* From this very file, and not from one that it depends on. */
static void* own_symbol(const char* name) {
  void* address = library_symbol(name);
  Dl_info where;
  return address && dladdr(address, &where) && strcmp(context.path, where.dli_fname) == 0 ? address : NULL;
}
#endif

/* What the library itself exports comes first: a layer may hand GetProcAddress on to the GL beneath it. */
static void* find_function(const struct platform* platform, const char* function) {
  void* address = own_symbol(function);
  if (!address) address = platform->proc_address(function);
  return address ? address : library_symbol(function);
}

static void* required_symbol(const char* platform, const char* name) {
  void* address = library_symbol(name);
  if (!address)
    context_fail("%s has no %s, so it is no %s library. Check --driver and --library.", context.path, name, platform);
  return address;
}

#define PLATFORM_CALL(platform, function) ((__typeof__(&function))required_symbol(#platform, #function))
