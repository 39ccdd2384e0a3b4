// The picture that one legal law gives with no error at all.
#include "reference/include/fogcheck/fogcheck.hpp"
#include "reference/judge/judge.hpp"

namespace fogcheck {

Image nominal_image(const Case& the_case, const std::string& model, const std::shared_ptr<const Look>& look) {
  const auto& scene = the_case.scene;
  if (scene.capture) throw InputError("a capture has no geometry to draw.");
  const auto fragments = exact_fragments(scene);
  const auto& bits = fragments.buffer().bits;
  const ModelDemand demand{scene.fog_type, required_model(model), look};
  if (const auto reason = outside_look(fragments.geometry().groups, demand)) throw InputError(*reason + '.');
  const auto laws = legal_laws(fragments.geometry().groups, ideal_driver(scene), demand, fragments.buffer());
  Image image{scene.width, scene.height, bits[0] == float_bits ? Image::Sample::F32 : Image::Sample::U8, bits};
  image.bytes.resize(image.byte_count());
  const auto& bands = fragments.coverage().bands();
  in_parallel(bands.size(), threads_for(scene.width, scene.height), [&](std::size_t index, std::size_t) {
    Solver solver(fragments);
    solver.assume(laws.hypothesis(laws.nominal()));
    PixelFacts facts;
    for (std::size_t i = 0; i < bands[index].size(); ++i) {
      const auto run = bands[index][i];
      const bool uniform = solver.is_uniform(run.layers);
      for (int x = run.x.begin; x < run.x.end; ++x) {
        if (!uniform || x == run.x.begin) solver.solve({x, run.y}, run.layers, facts);
        const auto& color = facts.allowed.begin()->color;
        image.set(x, run.y, {color[0].mid(), color[1].mid(), color[2].mid(), color[3].mid()});
      }
    }
  });
  return image;
}

}  // namespace fogcheck
