// fogcheck-d3d9-worker: draws pictures with Direct3D 9's own table and vertex fog.
#include <d3d9.h>
#include <windows.h>
#include <wrl/client.h>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "runner/workers/serve/serve.hpp"

namespace fogcheck {
namespace {

using Microsoft::WRL::ComPtr;

/// The scene cannot be put to Direct3D, or not to this device.
struct CannotDraw {
  const char* reason;
};

void check(HRESULT result, const char* what) {
  if (FAILED(result))
    throw std::runtime_error(std::string("Direct3D 9 refused ") + what + " (error " +
                             std::to_string(static_cast<unsigned long>(result)) + ").");
}

D3DCOLOR pack(const Color& color) {
  const auto code = [&](std::size_t i) { return static_cast<int>(std::lround(std::clamp(color[i], 0.0, 1.0) * 255)); };
  return D3DCOLOR_RGBA(code(0), code(1), code(2), code(3));
}

/// Direct3D's matrices multiply row vectors and are stored by rows, which comes to GL's layout.
D3DMATRIX to_d3d(const glm::dmat4& matrix) { return std::bit_cast<D3DMATRIX>(glm::mat4(matrix)); }

/// Direct3D's camera looks along +z.
const glm::dmat4 other_hand = glm::scale(glm::dmat4(1), {1, 1, -1});

glm::dmat4 d3d_projection(const Picture& picture, const Scene& scene) {
  // Depth runs from 0 to w, and pixel centres lie on whole coordinates, half a pixel up and to the left of GL's.
  const auto to_d3d_clip =
      glm::scale(glm::translate(glm::dmat4(1), {-1.0 / scene.width, 1.0 / scene.height, 0.5}), {1, 1, 0.5});
  return to_d3d_clip * glm::make_mat4(picture.projection.data()) * other_hand;
}

struct FogPlan {
  D3DFOGMODE mode;
  double density, start, end;
  bool range, per_vertex;
};

/// Table fog goes by w under a perspective projection, and by device z in 0..1 under an affine one.
void fit_table_fog(FogPlan& fog, const Picture& picture, const glm::dmat4& projection, DWORD caps) {
  if (!(caps & D3DPRASTERCAPS_FOGTABLE)) throw CannotDraw{"needs table fog (D3DPRASTERCAPS_FOGTABLE)"};
  const glm::dvec4 w_row = glm::transpose(projection)[3], z_row = glm::transpose(projection)[2];
  if (w_row == glm::dvec4(0, 0, 1, 0)) {
    if (!(caps & D3DPRASTERCAPS_WFOG)) throw CannotDraw{"needs w-based table fog (D3DPRASTERCAPS_WFOG)"};
    return;
  }
  if (!(caps & D3DPRASTERCAPS_ZFOG)) throw CannotDraw{"needs z-based table fog (D3DPRASTERCAPS_ZFOG)"};
  if (w_row != glm::dvec4(0, 0, 0, 1) || z_row.x != 0 || z_row.y != 0)
    throw CannotDraw{"table fog needs a projection whose w or z goes with eye depth"};
  for (const auto& draw : picture.draws)
    for (const auto& position : draw.positions)
      if ((glm::make_mat4(picture.modelview.data()) * glm::make_vec4(position.data())).z > 0)
        throw CannotDraw{"z-based table fog has no absolute value for geometry behind the eye"};
  if (fog.mode != D3DFOG_LINEAR && std::abs(z_row.w) > 1e-9)
    throw CannotDraw{"z-based exponential table fog needs the near plane at the eye"};
  fog.start = z_row.z * fog.start + z_row.w;
  fog.end = z_row.z * fog.end + z_row.w;
  fog.density /= z_row.z;
  constexpr double rounding = 1e-9;
  if (fog.mode == D3DFOG_LINEAR &&
      (std::min(fog.start, fog.end) < -rounding || std::max(fog.start, fog.end) > 1 + rounding))
    throw CannotDraw{"z-based table fog takes a start and an end between the near and far planes"};
}

FogPlan plan_fog(const Scene& scene, const Picture& picture, DWORD caps) {
  const auto& params = picture.fog;
  if (params.choice(Param::Distance) == gl::eye_plane) throw CannotDraw{"Direct3D has no signed fog distance"};
  const int mode = params.choice(Param::Mode);
  FogPlan fog{mode == gl::linear ? D3DFOG_LINEAR
              : mode == gl::exp  ? D3DFOG_EXP
                                 : D3DFOG_EXP2,
              params.number(Param::Density),
              params.number(Param::Start),
              params.number(Param::End),
              scene.has_range_fog() || params.choice(Param::Distance) == gl::eye_radial,
              false};
  fog.per_vertex = fog.range || (!scene.fog_type && params.choice(Param::Hint) == gl::fastest);
  if (fog.range && !(caps & D3DPRASTERCAPS_FOGRANGE)) throw CannotDraw{"needs range fog (D3DPRASTERCAPS_FOGRANGE)"};
  if (fog.per_vertex && !(caps & D3DPRASTERCAPS_FOGVERTEX))
    throw CannotDraw{"needs vertex fog (D3DPRASTERCAPS_FOGVERTEX)"};
  if (!fog.per_vertex) fit_table_fog(fog, picture, d3d_projection(picture, scene), caps);
  if (fog.mode != D3DFOG_LINEAR && fog.density > 1)
    throw CannotDraw{"Direct3D takes a density up to 1, which under z-based fog spans the whole view"};
  return fog;
}

/// Who transforms the vertices. The last two give Direct3D a finished factor for vertex fog.
enum class Vertices : std::uint8_t { Fixed, Transformed, Shader };

/// vs_1_1, with the matrix in c0 to c3.
constexpr DWORD vertex_shader[] = {0xFFFE0101,                                      //
                                   0x1F,       0x80000000, 0x900F0000,              // dcl_position v0
                                   0x1F,       0x8000000A, 0x900F0001,              // dcl_color v1
                                   0x1F,       0x80000005, 0x900F0002,              // dcl_texcoord v2
                                   0x14,       0xC00F0000, 0x90E40000, 0xA0E40000,  // m4x4 oPos, v0, c0
                                   0x01,       0xD00F0000, 0x90E40001,              // mov oD0, v1
                                   0x01,       0xC00F0001, 0x90000002,              // mov oFog, v2.x
                                   0xFFFF};

double vertex_factor(const FogPlan& fog, const glm::dvec4& eye) {
  const double distance = fog.range ? glm::length(glm::dvec3(eye)) : std::abs(eye.z),
               thickness = fog.density * distance;
  const double factor = fog.mode == D3DFOG_LINEAR
                            ? (fog.end - distance) / (fog.end - fog.start)
                            : std::exp(fog.mode == D3DFOG_EXP ? -thickness : -thickness * thickness);
  return factor > 0 ? std::min(factor, 1.0) : 0;
}

class Direct3d9 final : public Renderer {
 public:
  explicit Direct3d9(Vertices vertices) : vertices_(vertices) {
    api_.Attach(Direct3DCreate9(D3D_SDK_VERSION));
    if (!api_) throw std::runtime_error("Direct3D 9 is not available. Under Wine, use `xvfb-run -a`.");
    D3DPRESENT_PARAMETERS present{};
    present.Windowed = TRUE;
    present.SwapEffect = D3DSWAPEFFECT_DISCARD;
    present.hDeviceWindow =
        CreateWindowA("static", "fogcheck", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr, nullptr, nullptr);
    check(api_->GetDeviceCaps(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, &caps_), "to list its caps");
    const DWORD processing = caps_.DevCaps & D3DDEVCAPS_HWTRANSFORMANDLIGHT ? D3DCREATE_HARDWARE_VERTEXPROCESSING
                                                                            : D3DCREATE_SOFTWARE_VERTEXPROCESSING;
    check(api_->CreateDevice(D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, present.hDeviceWindow,
                             processing | D3DCREATE_FPU_PRESERVE, &present, &device_),
          "a device");
    D3DADAPTER_IDENTIFIER9 adapter{};
    check(api_->GetAdapterIdentifier(D3DADAPTER_DEFAULT, 0, &adapter), "to name its adapter");
    driver_.renderer = adapter.Description;
    driver_.version_text = "Direct3D 9";
    // Wine gives itself out as a real card, so it is asked by name.
    if (const auto wine = GetProcAddress(GetModuleHandleA("ntdll.dll"), "wine_get_version"))
      driver_.version_text +=
          std::string(" on Wine ") + reinterpret_cast<const char* (*)()>(reinterpret_cast<void*>(wine))();
    if (vertices == Vertices::Transformed) driver_.version_text += ", with transformed vertices";
    if (vertices == Vertices::Shader) {
      driver_.version_text += ", with a vertex shader";
      check(device_->CreateVertexShader(vertex_shader, &shader_), "a vertex shader");
      check(device_->SetVertexShader(shader_.Get()), "to use a vertex shader");
    }
    driver_.platform = "d3d9";
    driver_.library = adapter.Driver;
    driver_.features = {"fog_distance", "table_fog", "range_fog"};
  }

  [[nodiscard]] const Driver& driver() const override { return driver_; }

  Observation render(const Scene& scene) override {
    Observation observation;
    try {
      const auto picture = as_picture(scene).value();
      fog_ = {};
      if (picture.fog.on(Param::Enabled))
        observation.model = set_fog(fog_ = plan_fog(scene, picture, caps_.RasterCaps), picture);
      device_->SetRenderState(D3DRS_FOGENABLE, picture.fog.on(Param::Enabled));
      observation.image = draw(scene, picture);
    } catch (const CannotDraw& refusal) {
      observation.skip_reason = refusal.reason;
      observation.lacks_function = true;
    }
    return observation;
  }

 private:
  /// Returns the model that the render states ask for.
  std::string set_fog(const FogPlan& fog, const Picture& picture) {
    const auto bits = [](double value) { return std::bit_cast<DWORD>(static_cast<float>(value)); };
    device_->SetRenderState(D3DRS_FOGTABLEMODE, fog.per_vertex ? D3DFOG_NONE : fog.mode);
    device_->SetRenderState(D3DRS_FOGVERTEXMODE,
                            fog.per_vertex && vertices_ == Vertices::Fixed ? fog.mode : D3DFOG_NONE);
    device_->SetRenderState(D3DRS_RANGEFOGENABLE, fog.range);
    const bool is_linear = fog.mode == D3DFOG_LINEAR;
    device_->SetRenderState(D3DRS_FOGDENSITY, bits(is_linear ? 1 : fog.density));
    device_->SetRenderState(D3DRS_FOGSTART, bits(is_linear ? fog.start : 0));
    device_->SetRenderState(D3DRS_FOGEND, bits(is_linear ? fog.end : 1));
    device_->SetRenderState(D3DRS_FOGCOLOR, pack(picture.fog[Param::Color]));
    return fog.range ? "radial/vertex" : fog.per_vertex ? "plane/vertex" : "plane/fragment";
  }

  /// Each is laid out as vertex_format() says.
  [[nodiscard]] std::vector<std::array<DWORD, 6>> vertices_of(const Scene& scene, const Picture& picture) const {
    const auto bits = [](double value) { return std::bit_cast<DWORD>(static_cast<float>(value)); };
    const auto projection = d3d_projection(picture, scene) * other_hand;
    std::vector<std::array<DWORD, 6>> vertices;
    for (const auto& draw : picture.draws) {
      for (std::size_t i = 0; i < draw.positions.size(); ++i) {
        const auto& [x, y, z, w] = draw.positions[i];
        if (w != 1) throw CannotDraw{"Direct3D's fixed pipeline takes no w with a position"};
        const auto eye = glm::make_mat4(picture.modelview.data()) * glm::dvec4(x, y, z, 1), clip = projection * eye;
        const double factor = fog_.per_vertex ? vertex_factor(fog_, eye) : 1;
        if (vertices_ != Vertices::Transformed) {
          vertices.push_back({bits(x), bits(y), bits(z), pack(draw.color(i)), bits(factor)});
          continue;
        }
        if (!(clip.z > 0 && clip.z < clip.w))
          throw CannotDraw{"transformed vertices must lie between the near and far planes"};
        vertices.push_back({bits((1 + clip.x / clip.w) * scene.width / 2),
                            bits((1 - clip.y / clip.w) * scene.height / 2), bits(clip.z / clip.w), bits(1 / clip.w),
                            pack(draw.color(i)), pack({0, 0, 0, factor})});
      }
    }
    return vertices;
  }

  [[nodiscard]] DWORD vertex_format() const {
    if (vertices_ == Vertices::Transformed) return D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_SPECULAR;
    return D3DFVF_XYZ | D3DFVF_DIFFUSE | (vertices_ == Vertices::Shader ? D3DFVF_TEX1 : 0);
  }

  Image draw(const Scene& scene, const Picture& picture) {
    const auto vertices = vertices_of(scene, picture);
    const auto width = static_cast<UINT>(scene.width), height = static_cast<UINT>(scene.height);
    ComPtr<IDirect3DSurface9> target, copy;
    check(device_->CreateRenderTarget(width, height, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 0, FALSE, &target, nullptr),
          "a render target");
    check(device_->CreateOffscreenPlainSurface(width, height, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &copy, nullptr),
          "a surface to read");
    check(device_->SetRenderTarget(0, target.Get()), "the render target");
    device_->SetRenderState(D3DRS_LIGHTING, FALSE);
    device_->SetRenderState(D3DRS_ZENABLE, D3DZB_FALSE);
    device_->SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
    const auto view = to_d3d(other_hand * glm::make_mat4(picture.modelview.data())),
               projection = to_d3d(d3d_projection(picture, scene));
    device_->SetTransform(D3DTS_VIEW, &view);
    device_->SetTransform(D3DTS_PROJECTION, &projection);
    const glm::mat4 rows =
        glm::transpose(d3d_projection(picture, scene) * other_hand * glm::make_mat4(picture.modelview.data()));
    device_->SetVertexShaderConstantF(0, glm::value_ptr(rows), 4);
    device_->SetFVF(vertex_format());
    check(device_->Clear(0, nullptr, D3DCLEAR_TARGET, pack(scene.background), 1, 0), "to clear");
    check(device_->BeginScene(), "to begin");
    check(device_->DrawPrimitiveUP(D3DPT_TRIANGLELIST, static_cast<UINT>(vertices.size() / 3), vertices.data(),
                                   sizeof vertices.front()),
          "to draw");
    check(device_->EndScene(), "to end");
    check(device_->GetRenderTargetData(target.Get(), copy.Get()), "to read");
    D3DLOCKED_RECT locked{};
    check(copy->LockRect(&locked, nullptr, D3DLOCK_READONLY), "to lock");
    Image image{scene.width, scene.height};
    image.bytes.resize(image.byte_count());
    for (int y = 0; y < scene.height; ++y)
      std::memcpy(&image.bytes[image.offset(0, scene.height - 1 - y)],
                  static_cast<const char*>(locked.pBits) + static_cast<std::ptrdiff_t>(y) * locked.Pitch,
                  image.offset(0, 1));
    copy->UnlockRect();
    for (std::size_t i = 0; i < image.bytes.size(); i += 4) std::swap(image.bytes[i], image.bytes[i + 2]);
    return image;
  }

  Vertices vertices_;
  FogPlan fog_{};
  ComPtr<IDirect3D9> api_;
  ComPtr<IDirect3DDevice9> device_;
  ComPtr<IDirect3DVertexShader9> shader_;
  D3DCAPS9 caps_{};
  Driver driver_;
};

Vertices parse_options(const std::vector<std::string_view>& words) {
  using Words = std::vector<std::string_view>;
  if (words == Words{"--vertices", "transformed"}) return Vertices::Transformed;
  if (words == Words{"--vertices", "shader"}) return Vertices::Shader;
  if (!words.empty())
    throw std::runtime_error("the worker takes --vertices transformed, --vertices shader, or nothing.");
  return Vertices::Fixed;
}

}  // namespace
}  // namespace fogcheck

int main(int argc, char** argv) {
  fogcheck::serve(
      [&] { return std::make_unique<fogcheck::Direct3d9>(fogcheck::parse_options({argv + 1, argv + argc})); });
}
