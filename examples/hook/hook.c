/* All that a bare GL needs to be tested by fogcheck. */
#include "tiny_gl.h"

/* Makes a context of this size current, with all state at its initial value. Returns 0 if it cannot. */
int fogcheck_create_context(int width, int height) { return tiny_gl_open(width, height); }

void fogcheck_destroy_context(void) { tiny_gl_close(); }
