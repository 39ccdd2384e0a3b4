// The text of each shader and assembly program that a case can name. reference/fog/shading.cpp and vertex.cpp mirror
// it.
#include "runner/workers/gl/planner.hpp"

namespace fogcheck {
namespace {

std::string glsl_vertex(VertexStage stage) {
  const char* color = "gl_Color";
  if (stage == VertexStage::ShowColor) color = "gl_Fog.color";
  if (stage == VertexStage::ShowParams)
    color = "vec4(gl_Fog.density, gl_Fog.start / 64.0, gl_Fog.end / 64.0, gl_Fog.scale * 8.0)";
  if (stage == VertexStage::ShowCoord) color = "vec4(gl_FogCoord / 64.0, 0.4, 0.6, 1.0)";
  std::string text =
      "void main() {\n  gl_Position = ftransform();\n  gl_TexCoord[0] = vec4(0.0, 0.0, 0.0, 1.0);\n"
      "  gl_FrontSecondaryColor = vec4(0.0);\n";
  text += std::string("  gl_FrontColor = ") + color + ";\n";
  if (stage == VertexStage::HalfDepth) text += "  gl_FogFragCoord = -0.5 * (gl_ModelViewMatrix * gl_Vertex).z;\n";
  if (stage == VertexStage::HalfCoord) text += "  gl_FogFragCoord = 0.5 * gl_FogCoord;\n";
  return text + "}\n";
}

std::string glsl_fragment(FragmentStage stage) {
  const char* color = "gl_Color";
  if (stage == FragmentStage::Brighten) color = "gl_Color * vec4(2.0, 2.0, 2.0, 1.0)";
  if (stage == FragmentStage::ShowColor) color = "gl_Fog.color";
  if (stage == FragmentStage::ShowParams)
    color = "vec4(gl_Fog.density, gl_Fog.start / 64.0, gl_Fog.end / 64.0, gl_Fog.scale * 8.0)";
  if (stage == FragmentStage::ShowCoord) color = "vec4(gl_FogFragCoord / 64.0, 0.4, 0.6, 1.0)";
  return std::string("void main() {\n  gl_FragColor = ") + color + ";\n}\n";
}

constexpr auto* arb_show_color = "MOV result.color, state.fog.color;\n";
constexpr auto* arb_show_params = "MUL result.color, state.fog.params, {1, 0.015625, 0.015625, 8};\n";

std::string arb_show_coord(const std::string& stage) {
  return "TEMP shown;\nMUL shown, " + stage +
         ".fogcoord, {0.015625, 1, 1, 1};\nADD result.color, shown, {0, 0.4, 0.6, 0};\n";
}

std::string arb_vertex(VertexStage stage) {
  std::string text =
      "!!ARBvp1.0\nOPTION ARB_position_invariant;\nMOV result.texcoord[0], {0, 0, 0, 1};\n"
      "MOV result.color.secondary, {0, 0, 0, 0};\n";
  if (stage == VertexStage::ShowColor)
    text += arb_show_color;
  else if (stage == VertexStage::ShowParams)
    text += arb_show_params;
  else if (stage == VertexStage::ShowCoord)
    text += arb_show_coord("vertex");
  else
    text += "MOV result.color, vertex.color;\n";
  if (stage == VertexStage::HalfDepth)
    text += "TEMP z;\nDP4 z.x, state.matrix.modelview.row[2], vertex.position;\nMUL result.fogcoord.x, z.x, -0.5;\n";
  if (stage == VertexStage::HalfCoord) text += "MUL result.fogcoord.x, vertex.fogcoord.x, 0.5;\n";
  if (stage == VertexStage::Aliased)
    text +=
        "ATTRIB a = vertex.fogcoord;\nATTRIB b = vertex.attrib[5];\nMOV result.fogcoord.x, a.x;\nMOV "
        "result.pointsize.x, b.x;\n";
  return text + "END\n";
}

std::string arb_fragment(const UseProgram& program, int max_temporaries) {
  std::string text = "!!ARBfp1.0\n";
  for (const int mode : program.fog_options)
    text += "OPTION ARB_fog_" + std::string(find_token(tokens::modes, mode)->name) + ";\n";
  for (int i = 0; i < max_temporaries && program.fragment == FragmentStage::AllTemporaries; ++i)
    text += "TEMP t" + std::to_string(i) + ";\n";
  switch (program.fragment) {
    case FragmentStage::Brighten: return text + "MUL result.color, fragment.color, {2, 2, 2, 1};\nEND\n";
    case FragmentStage::ShowColor: return text + arb_show_color + "END\n";
    case FragmentStage::ShowParams: return text + arb_show_params + "END\n";
    case FragmentStage::ShowCoord: return text + arb_show_coord("fragment") + "END\n";
    // No colour: a driver that wrongly takes the program would add fog code with no register left. Mesa then reads
    // outside an array and crashes on some runs only, which no baseline can describe.
    case FragmentStage::AllTemporaries: return text + "MOV result.depth.z, fragment.position.z;\nEND\n";
    default: return text + "MOV result.color, fragment.color;\nEND\n";
  }
}

}  // namespace

void Planner::operator()(const UseProgram& program) {
  drop_programs();
  if (program.vertex == VertexStage::Fixed && program.fragment == FragmentStage::Fixed) return;
  if (program.language == Language::Glsl)
    use_glsl(program);
  else
    use_arb(program);
}

void Planner::use_glsl(const UseProgram& program) {
  const Content linked{room("program", Buffer::Type::Uint, 1).buffer};
  call("glCreateProgram").result = linked.buffer;
  const auto attach = [&](const Named& stage, const std::string& source) {
    const Content shader{room("shader", Buffer::Type::Uint, 1).buffer};
    call("glCreateShader", stage).result = shader.buffer;
    call("glShaderSource", shader, 1, TextList{text("source", source).buffer}, offset(0));
    call("glCompileShader", shader);
    call("glAttachShader", linked, shader);
    call("glDeleteShader", shader);
  };
  if (program.vertex != VertexStage::Fixed) attach(NAMED(GL_VERTEX_SHADER), glsl_vertex(program.vertex));
  if (program.fragment != FragmentStage::Fixed) attach(NAMED(GL_FRAGMENT_SHADER), glsl_fragment(program.fragment));
  call("glLinkProgram", linked);
  call("glUseProgram", linked);
  glsl_program_ = linked;
}

void Planner::use_arb(const UseProgram& program) {
  const auto load = [&](const Named& stage, int name, const std::string& source) {
    call("glBindProgramARB", stage, name);
    call("glProgramStringARB", stage, NAMED(GL_PROGRAM_FORMAT_ASCII_ARB), source.size(), text("source", source));
    if (program.is_enabled()) call("glEnable", stage);
    arb_programs_.emplace_back(stage, name);
  };
  if (program.vertex != VertexStage::Fixed) load(NAMED(GL_VERTEX_PROGRAM_ARB), 1, arb_vertex(program.vertex));
  if (program.fragment != FragmentStage::Fixed)
    load(NAMED(GL_FRAGMENT_PROGRAM_ARB), 2, arb_fragment(program, std::min(driver_.max_temporaries, 1 << 16)));
}

void Planner::drop_programs() {
  // Each program gets a new object: Mesa 25 corrupts its heap when one is given a second text.
  for (const auto& [stage, name] : std::exchange(arb_programs_, {})) {
    call("glDisable", stage);
    call("glDeleteProgramsARB", 1, data("name", Buffer::Type::Uint, std::array{1.0 * name}));
  }
  if (const auto program = std::exchange(glsl_program_, std::nullopt)) {
    call("glUseProgram", 0);
    call("glDeleteProgram", *program);
  }
}

}  // namespace fogcheck
