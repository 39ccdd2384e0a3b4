/* A bare GL with no window-system interface makes its own contexts. docs/drivers.md describes these functions. */
int fogcheck_create_context(int width, int height);
void fogcheck_destroy_context(void);
void* fogcheck_get_proc_address(const char* function);

#define HOOK(function) PLATFORM_CALL(hook, function)

static int hook_has_context;

static void* hook_proc_address(const char* function) {
  return library_symbol("fogcheck_get_proc_address") ? HOOK(fogcheck_get_proc_address)(function) : NULL;
}

static void hook_open(void) { context.is_bare = 1; }

static void hook_resize(int width, int height) {
  if (hook_has_context) HOOK(fogcheck_destroy_context)();
  if (!(hook_has_context = HOOK(fogcheck_create_context)(width, height)))
    context_fail("fogcheck_create_context(%d, %d) returned 0.", width, height);
}

static void hook_new_context(int width, int height, int color_index) {
  (void)color_index;
  hook_resize(width, height);
}

static const struct platform hook_platform = {"hook",      hook_open, hook_new_context,
                                              hook_resize, NULL,      hook_proc_address};
