int tiny_gl_open(int width, int height);
void tiny_gl_close(void);
