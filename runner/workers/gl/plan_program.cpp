// The text of each shader and assembly program that a case can name. The reference mirrors it in fog/stages.cpp and
// raster/vertex.cpp.
#include <functional>

#include "runner/workers/gl/planner.hpp"

namespace fogcheck {
namespace {

const char* glsl_fog_color(const UseProgram& program) {
  return program.by_component ? "vec4(gl_Fog.color.r, gl_Fog.color.g, gl_Fog.color.b, gl_Fog.color.a)" : "gl_Fog.color";
}

/// Each output of the vertex stage, from what `input` makes of its name.
std::string glsl_outputs(const std::function<std::string(const std::string&)>& input) {
  std::string text;
  for (const std::string name :
       {"gl_Position", "gl_FrontColor", "gl_BackColor", "gl_FrontSecondaryColor", "gl_TexCoord[0]", "gl_FogFragCoord"})
    text += "  " + name + " = " + input(name) + ";\n";
  return text;
}

std::string glsl_geometry() {
  std::string text =
      "#version 150 compatibility\nlayout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\nvoid main() "
      "{\n";
  for (const char* vertex : {"gl_in[0].", "gl_in[1].", "gl_in[2]."})
    text += glsl_outputs([&](const std::string& name) { return vertex + name; }) + "  EmitVertex();\n";
  return text + "}\n";
}

/// Each patch becomes one triangle. A flat colour may be any of its vertices'.
std::string glsl_tessellation() {
  const auto mixed = [](const std::string& name) {
    return "gl_TessCoord.x * gl_in[0]." + name + " + gl_TessCoord.y * gl_in[1]." + name +
           " + gl_TessCoord.z * gl_in[2]." + name;
  };
  return "#version 400 compatibility\nlayout(triangles, ccw) in;\nvoid main() {\n" + glsl_outputs(mixed) + "}\n";
}

std::string glsl_vertex(const UseProgram& program) {
  const auto stage = program.vertex;
  const char* color = "gl_Color";
  if (stage == VertexStage::ShowColor) color = glsl_fog_color(program);
  if (stage == VertexStage::ShowParams)
    color = "vec4(gl_Fog.density, gl_Fog.start / 64.0, gl_Fog.end / 64.0, gl_Fog.scale * 8.0)";
  if (stage == VertexStage::ShowCoord) color = "vec4(gl_FogCoord / 64.0, 0.4, 0.6, 1.0)";
  std::string text =
      "void main() {\n  gl_Position = ftransform();\n  gl_TexCoord[0] = vec4(0.1, 0.6, 0.3, 1.0);\n"
      "  gl_FrontSecondaryColor = vec4(0.0);\n";
  for (const std::string side : {"gl_FrontColor", "gl_BackColor"}) text += "  " + side + " = " + color + ";\n";
  if (stage == VertexStage::HalfDepth) text += "  gl_FogFragCoord = -0.5 * (gl_ModelViewMatrix * gl_Vertex).z;\n";
  if (stage == VertexStage::HalfCoord) text += "  gl_FogFragCoord = 0.5 * gl_FogCoord;\n";
  return text + "}\n";
}

std::string glsl_fragment(const UseProgram& program) {
  const auto stage = program.fragment;
  const char* color = "gl_Color";
  if (stage == FragmentStage::Brighten) color = "gl_Color * vec4(2.0, 2.0, 2.0, 1.0)";
  if (stage == FragmentStage::ShowColor) color = glsl_fog_color(program);
  if (stage == FragmentStage::ShowParams)
    color = "vec4(gl_Fog.density, gl_Fog.start / 64.0, gl_Fog.end / 64.0, gl_Fog.scale * 8.0)";
  if (stage == FragmentStage::ShowCoord) color = "vec4(gl_FogFragCoord / 64.0, 0.4, 0.6, 1.0)";
  return std::string("void main() {\n  gl_FragColor = ") + color + ";\n}\n";
}

/// The colour is `source` times `scale`, plus `offset`.
std::string arb_show(const UseProgram& program, const std::string& source, const char* scale, const char* offset) {
  std::string text = "TEMP shown;\n";
  if (!program.by_component) text += "MOV shown, " + source + ";\n";
  for (const char* component : {".w", ".y", ".x", ".z"})
    if (program.by_component) text += "MOV shown" + (component + (", " + source)) + component + ";\n";
  return text + "MUL shown, shown, " + scale + ";\nADD result.color, shown, " + offset + ";\n";
}

std::string arb_show_color(const UseProgram& program) {
  return program.by_component ? arb_show(program, "state.fog.color", "{1, 1, 1, 1}", "{0, 0, 0, 0}")
                              : "MOV result.color, state.fog.color;\n";
}

std::string arb_show_params(const UseProgram& program) {
  return arb_show(program, "state.fog.params", "{1, 0.015625, 0.015625, 8}", "{0, 0, 0, 0}");
}

std::string arb_show_coord(const UseProgram& program, const std::string& stage) {
  return arb_show(program, stage + ".fogcoord", "{0.015625, 1, 1, 1}", "{0, 0.4, 0.6, 0}");
}

std::string arb_vertex(const UseProgram& program) {
  const auto stage = program.vertex;
  std::string text =
      "!!ARBvp1.0\nOPTION ARB_position_invariant;\nMOV result.texcoord[0], {0.1, 0.6, 0.3, 1};\n"
      "MOV result.color.secondary, {0, 0, 0, 0};\n";
  if (stage == VertexStage::ShowColor)
    text += arb_show_color(program);
  else if (stage == VertexStage::ShowParams)
    text += arb_show_params(program);
  else if (stage == VertexStage::ShowCoord)
    text += arb_show_coord(program, "vertex");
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
    case FragmentStage::ShowColor: return text + arb_show_color(program) + "END\n";
    case FragmentStage::ShowParams: return text + arb_show_params(program) + "END\n";
    case FragmentStage::ShowCoord: return text + arb_show_coord(program, "fragment") + "END\n";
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
  const auto ask_for_log = [&](const char* function, const Content& object) {
    constexpr int length = 2000;
    plan_.steps.back().log_calls.push_back(
        {function, {object, double{length}, offset(0), room("log", Buffer::Type::Text, length)}});
  };
  const auto attach = [&](const Named& stage, const std::string& source) {
    const Content shader{room("shader", Buffer::Type::Uint, 1).buffer};
    call("glCreateShader", stage).result = shader.buffer;
    call("glShaderSource", shader, 1, TextList{text("source", source).buffer}, offset(0));
    call("glCompileShader", shader);
    call("glAttachShader", linked, shader);
    call("glDeleteShader", shader);
    ask_for_log("glGetShaderInfoLog", shader);
  };
  if (program.vertex != VertexStage::Fixed) attach(NAMED(GL_VERTEX_SHADER), glsl_vertex(program));
  if (program.through == Passage::Geometry) attach(NAMED(GL_GEOMETRY_SHADER), glsl_geometry());
  takes_patches_ = program.through == Passage::Tessellation;
  if (takes_patches_) attach(NAMED(GL_TESS_EVALUATION_SHADER), glsl_tessellation());
  if (program.fragment != FragmentStage::Fixed) attach(NAMED(GL_FRAGMENT_SHADER), glsl_fragment(program));
  const bool in_pipeline = program.through == Passage::Pipeline;
  if (in_pipeline) call("glProgramParameteri", linked, NAMED(GL_PROGRAM_SEPARABLE), 1);
  call("glLinkProgram", linked);
  ask_for_log("glGetProgramInfoLog", linked);
  glsl_program_ = linked;
  if (!in_pipeline) {
    call("glUseProgram", linked);
    return;
  }
  pipeline_ = make_object("glGenProgramPipelines", "glDeleteProgramPipelines");
  call("glUseProgramStages", *pipeline_, NAMED(GL_ALL_SHADER_BITS), linked);
  call("glBindProgramPipeline", *pipeline_);
}

void Planner::use_arb(const UseProgram& program) {
  const auto load = [&](const Named& stage, int name, const std::string& source) {
    call("glBindProgramARB", stage, name);
    call("glProgramStringARB", stage, NAMED(GL_PROGRAM_FORMAT_ASCII_ARB), source.size(), text("source", source));
    if (program.is_enabled()) call("glEnable", stage);
    arb_programs_.emplace_back(stage, name);
  };
  if (program.vertex != VertexStage::Fixed) load(NAMED(GL_VERTEX_PROGRAM_ARB), 1, arb_vertex(program));
  if (program.fragment != FragmentStage::Fixed)
    load(NAMED(GL_FRAGMENT_PROGRAM_ARB), 2, arb_fragment(program, std::min(driver_.max_temporaries, 1 << 16)));
}

void Planner::drop_programs() {
  // Each program gets a new object: Mesa 25 corrupts its heap when one is given a second text.
  for (const auto& [stage, name] : std::exchange(arb_programs_, {})) {
    call("glDisable", stage);
    call("glDeleteProgramsARB", 1, data("name", Buffer::Type::Uint, std::array{1.0 * name}));
  }
  takes_patches_ = false;
  if (std::exchange(pipeline_, std::nullopt)) call("glBindProgramPipeline", 0);
  if (const auto program = std::exchange(glsl_program_, std::nullopt)) {
    call("glUseProgram", 0);
    call("glDeleteProgram", *program);
  }
}

}  // namespace fogcheck
