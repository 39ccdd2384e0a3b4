/* A crude GL whose fog is right. It draws only faces, has a handful of functions, and its glClear leaves alpha alone.
 * With -DBUG, EXP2 squares the distance only. */
#include "tiny_gl.h"

#include <GL/gl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VERTICES = 1 << 17 };

struct vertex {
  double eye[4], clip[4], color[4];
};

static struct state {
  int width, height, count, is_drawing, fog, is_projection;
  GLenum error, primitive, mode;
  double matrices[2][16], color[4], clear_color[4], fog_color[4], density, start, end;
  unsigned char *pixels;
} gl;
static struct vertex vertices[MOST_VERTICES];

int tiny_gl_open(int width, int height) {
  gl = (struct state){.width = width, .height = height, .mode = GL_EXP, .color = {1, 1, 1, 1}, .density = 1, .end = 1};
  for (int i = 0; i < 16; i += 5) gl.matrices[0][i] = gl.matrices[1][i] = 1;
  return (gl.pixels = calloc((size_t)width * (size_t)height, 4)) != NULL;
}

void tiny_gl_close(void) { free(gl.pixels); }

static double unit(double value) { return fmin(fmax(value, 0), 1); }

static int refuse(int is_wrong, GLenum error) {
  if (is_wrong && !gl.error) gl.error = error;
  return is_wrong;
}

GLenum glGetError(void) {
  const GLenum error = gl.error;
  gl.error = GL_NO_ERROR;
  return error;
}

const GLubyte *glGetString(GLenum name) { return (const GLubyte *)(name == GL_VERSION ? "1.1" : name == GL_EXTENSIONS ? "" : "Tiny GL"); }

static void switch_on(GLenum feature, int on) {
  if (!refuse(gl.is_drawing, GL_INVALID_OPERATION) && !refuse(feature != GL_FOG, GL_INVALID_ENUM)) gl.fog = on;
}
void glEnable(GLenum feature) { switch_on(feature, 1); }
void glDisable(GLenum feature) { switch_on(feature, 0); }

void glFogfv(GLenum name, const GLfloat *values) {
  const double value = values[0];
  if (refuse(gl.is_drawing, GL_INVALID_OPERATION)) return;
  if (name == GL_FOG_MODE && !refuse(value != GL_LINEAR && value != GL_EXP && value != GL_EXP2, GL_INVALID_ENUM)) gl.mode = (GLenum)value;
  if (name == GL_FOG_DENSITY && !refuse(value < 0, GL_INVALID_VALUE)) gl.density = value;
  if (name == GL_FOG_START) gl.start = value;
  if (name == GL_FOG_END) gl.end = value;
  for (int i = 0; i < 4 && name == GL_FOG_COLOR; ++i) gl.fog_color[i] = unit(values[i]);
  refuse(name < GL_FOG_INDEX || name > GL_FOG_COLOR, GL_INVALID_ENUM);
}

void glFogf(GLenum name, GLfloat value) {
  if (!refuse(name == GL_FOG_COLOR, GL_INVALID_ENUM)) glFogfv(name, &value);
}
void glFogi(GLenum name, GLint value) { glFogf(name, (GLfloat)value); }

static double fog_factor(double distance) {
#ifdef BUG
  const double squared = gl.density * distance * distance;
#else
  const double squared = pow(gl.density * distance, 2);
#endif
  if (!gl.fog) return 1;
  return unit(gl.mode == GL_LINEAR ? (gl.end - distance) / (gl.end - gl.start) : exp(gl.mode == GL_EXP ? -gl.density * distance : -squared));
}

void glViewport(GLint x, GLint y, GLsizei width, GLsizei height) { refuse(x || y || width != gl.width || height != gl.height, GL_INVALID_VALUE); }
void glMatrixMode(GLenum mode) {
  if (!refuse(mode == GL_TEXTURE, GL_INVALID_ENUM)) gl.is_projection = mode == GL_PROJECTION;
}
void glLoadMatrixf(const GLfloat *matrix) {
  for (int i = 0; i < 16; ++i) gl.matrices[gl.is_projection][i] = matrix[i];
}

void glClearColor(GLclampf red, GLclampf green, GLclampf blue, GLclampf alpha) {
  memcpy(gl.clear_color, (double[]){red, green, blue, alpha}, sizeof gl.clear_color);
}

void glClear(GLbitfield buffers) {
  for (int i = 0; i < 4 * gl.width * gl.height && buffers & GL_COLOR_BUFFER_BIT; ++i)
    if (i % 4 < 3) gl.pixels[i] = (unsigned char)lround(255 * unit(gl.clear_color[i % 4]));
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, GLvoid *pixels) {
  for (int row = 0; row < height && !refuse(format != GL_RGBA || type != GL_UNSIGNED_BYTE, GL_INVALID_ENUM); ++row)
    memcpy((char *)pixels + 4 * row * width, gl.pixels + 4 * ((y + row) * gl.width + x), 4 * (size_t)width);
}

void glColor4f(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  memcpy(gl.color, (double[]){unit(red), unit(green), unit(blue), unit(alpha)}, sizeof gl.color);
}

void glVertex4f(GLfloat x, GLfloat y, GLfloat z, GLfloat w) {
  const double position[] = {x, y, z, w};
  if (gl.count == MOST_VERTICES) return;
  struct vertex *vertex = &vertices[gl.count++];
  *vertex = (struct vertex){.color = {gl.color[0], gl.color[1], gl.color[2], gl.color[3]}};
  for (int i = 0; i < 16; ++i) vertex->eye[i % 4] += gl.matrices[0][i] * position[i / 4];
  for (int i = 0; i < 16; ++i) vertex->clip[i % 4] += gl.matrices[1][i] * vertex->eye[i / 4];
}
void glVertex3f(GLfloat x, GLfloat y, GLfloat z) { glVertex4f(x, y, z, 1); }

/* Weights in clip space are right in perspective, and need no clipping. */
static void shade(const struct vertex *const corners[3], double x, double y, unsigned char *pixel) {
  double weights[3], sum = 0;
  struct vertex mixed = {0};
  for (int i = 0; i < 3; ++i) {
    const double *a = corners[(i + 1) % 3]->clip, *b = corners[(i + 2) % 3]->clip;
    sum += weights[i] = (a[0] - x * a[3]) * (b[1] - y * b[3]) - (a[1] - y * a[3]) * (b[0] - x * b[3]);
  }
  for (int i = 0; i < 12; ++i) {
    const double weight = weights[i / 4] / sum;
    if (!(weight >= 0)) return;
    mixed.eye[i % 4] += weight * corners[i / 4]->eye[i % 4];
    mixed.clip[i % 4] += weight * corners[i / 4]->clip[i % 4];
    mixed.color[i % 4] += weight * corners[i / 4]->color[i % 4];
  }
  if (fabs(mixed.clip[2]) > mixed.clip[3]) return;
  const double factor = fog_factor(fabs(mixed.eye[2] / mixed.eye[3]));
  for (int i = 0; i < 4; ++i)
    pixel[i] = (unsigned char)lround(255 * (i < 3 ? factor * mixed.color[i] + (1 - factor) * gl.fog_color[i] : mixed.color[i]));
}

static void draw_triangle(int a, int b, int c) {
  const struct vertex *const corners[] = {&vertices[a], &vertices[b], &vertices[c]};
  for (int y = 0; y < gl.height; ++y)
    for (int x = 0; x < gl.width; ++x)
      shade(corners, (2.0 * x + 1) / gl.width - 1, (2.0 * y + 1) / gl.height - 1, gl.pixels + 4 * (y * gl.width + x));
}

void glBegin(GLenum primitive) {
  gl.primitive = primitive;
  gl.count = 0;
  gl.is_drawing = 1;
}

void glEnd(void) {
  gl.is_drawing = 0;
  for (int last = 2; last < gl.count; ++last) {
    if (gl.primitive == GL_TRIANGLE_FAN || gl.primitive == GL_POLYGON) draw_triangle(0, last - 1, last);
    if (gl.primitive == GL_QUADS && last % 4 >= 2) draw_triangle(last - last % 4, last - 1, last);
    if (gl.primitive == GL_TRIANGLE_STRIP || gl.primitive == GL_QUAD_STRIP || (gl.primitive == GL_TRIANGLES && last % 3 == 2))
      draw_triangle(last - 2, last - 1, last);
  }
}
