// An engine's own fog, in a core-profile shader, behind fogcheck's protocol. It uses nothing of fogcheck's.
//
//   fogcheck run --renderer ./glsl-fog-renderer            passes
//   fogcheck run --renderer './glsl-fog-renderer --bug'    fails: EXP2 squares the distance only
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <nlohmann/json.hpp>

#include <iostream>
#include <string>
#include <vector>

namespace {

using nlohmann::json;

constexpr auto* vertex_shader = R"(#version 330 core
uniform mat4 projection, modelview;
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 color;
out vec4 eye, tint;
void main() {
  eye = modelview * position;
  tint = clamp(color, 0.0, 1.0);
  gl_Position = projection * eye;
})";

constexpr auto* fragment_shader = R"(#version 330 core
uniform int mode, distance_mode;
uniform bool bug;
uniform float density, start, end;
uniform vec4 fog_color;
in vec4 eye, tint;
out vec4 result;
void main() {
  vec3 p = eye.xyz / eye.w;
  float c = distance_mode == 1 ? length(p) : distance_mode == 2 ? p.z : abs(p.z);
  float f = mode == 0 ? 1.0
          : mode == 1 ? (end - c) / (end - start)
          : mode == 2 ? exp(-density * c)
          : exp(-(bug ? density : density * density) * c * c);
  result = vec4(mix(clamp(fog_color.rgb, 0.0, 1.0), tint.rgb, clamp(f, 0.0, 1.0)), tint.a);
})";

GLuint start_gl() {
  auto* display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  auto* context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core);
  if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
    throw std::runtime_error("EGL gives no GL 3.3 context");
  const auto program = glCreateProgram();
  for (const auto& [stage, source] :
       {std::pair{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}) {
    const auto shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glGenBuffers(1, &name);
  glBindBuffer(GL_ARRAY_BUFFER, name);
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  return program;
}

std::vector<float> floats(const json& list) { return list.get<std::vector<float>>(); }

void set_uniforms(GLuint program, const json& scene) {
  const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
  const auto& fog = scene["fog"];
  for (const auto* name : {"projection", "modelview"})
    glUniformMatrix4fv(at(name), 1, GL_FALSE, floats(scene[name]["matrix"]).data());
  for (const auto* name : {"density", "start", "end"}) glUniform1f(at(name), fog[name]);
  glUniform4fv(at("fog_color"), 1, floats(fog["color"]).data());
  glUniform1i(at("mode"), !fog["enabled"] ? 0 : fog["mode"] == "linear" ? 1 : fog["mode"] == "exp" ? 2 : 3);
  glUniform1i(at("distance_mode"), fog["distance"] == "radial" ? 1 : fog["distance"] == "plane_signed" ? 2 : 0);
}

std::vector<char> render(GLuint program, const json& scene) {
  const int width = scene["size"][0], height = scene["size"][1];
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glViewport(0, 0, width, height);
  glClearBufferfv(GL_COLOR, 0, floats(scene["background"]).data());
  set_uniforms(program, scene);
  for (const auto& draw : scene["geometry"]) {
    std::vector<float> vertices;
    for (const auto* key : {"positions", "colors"})
      for (const auto& four : draw[key]) vertices.insert(vertices.end(), four.begin(), four.end());
    const auto bytes = static_cast<GLsizeiptr>(vertices.size() * sizeof(float));
    glBufferData(GL_ARRAY_BUFFER, bytes, vertices.data(), GL_STREAM_DRAW);
    for (const GLuint attribute : {0, 1}) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset into the buffer as a pointer.
      glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, 0, reinterpret_cast<void*>(attribute * bytes / 2));
      glEnableVertexAttribArray(attribute);
    }
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(draw["positions"].size()));
  }
  std::vector<char> pixels(4UL * width * height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

}  // namespace

int main(int argc, char** argv) try {
  const auto program = start_gl();
  glUniform1i(glGetUniformLocation(program, "bug"), argc > 1 && std::string(argv[1]) == "--bug");

  // Cases that need any feature not declared here are skipped.
  std::cout << json{{"protocol", 1}, {"renderer", "GLSL fog example"}, {"features", {"fog_distance", "table_fog"}}}
            << '\n'
            << std::flush;

  for (std::string line; std::getline(std::cin, line);) {
    const auto scene = json::parse(line);
    const auto pixels = render(program, scene);
    std::cout << json{{"name", scene["name"]}, {"size", scene["size"]}} << '\n';
    std::cout.write(pixels.data(), static_cast<std::streamsize>(pixels.size())).flush();
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
