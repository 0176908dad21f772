#include "gpu/model/model_loader.h"

#include "core/error.h"
#include "engine/quickened.h"
#include "gpu/model/fixed_kernels.h"
#include "gpu/model/normal_tables.h"
#include "gpu/model/source.h"

namespace mcpi::gpu {

ModelLoader::ModelLoader(int ordinal, int multiprocessors, std::string architecture, StreamPool& streams,
                         std::shared_ptr<Compiler> compiler)
    : device_{ordinal, multiprocessors, streams},
      architecture_(std::move(architecture)),
      compiler_(std::move(compiler)) {
  try {
    device_.memory = std::make_shared<MemoryPool>(ordinal);
    const NormalTables normals = make_normal_tables();
    device_.normal_nodes = device_.memory->upload<NormalNode>(normals.nodes);
    device_.normal_lines = device_.memory->upload<NormalLine>(normals.lines);
    device_.normal_cubics = device_.memory->upload<NormalCubic>(normals.cubics);
    device_.memory->finish_uploads();
    check(load_fixed_kernels(), "loading the kernels for models");
  } catch (const Error& error) {
    why_unusable_ = error.what();  // Some virtual GPUs have no memory pools, and can still estimate pi.
  }
}

void ModelLoader::prepare(const Problem& given, Callback<std::shared_ptr<Kernel>> done) {
  const Problem problem = quickened(given, model::Runner::kCompiler);
  Shape shape;
  try {
    if (!why_unusable_.empty()) throw Error(Error::Kind::kNoDevice, why_unusable_);
    shape = shape_of(*problem.model, problem.sampling);
    // A run then uses the kernel that its pilot compiled.
    shape.rows = problem.rows || problem.model->model.program.learned > 0;
  } catch (const Error& error) {
    done(error);
    return;
  }

  const auto load = [this, problem, shape, done = std::move(done)](const auto& compiled) {
    done(attempt([&] {
      if (const Error* error = std::get_if<Error>(&compiled)) throw Error(*error);
      return make_model_kernel(device_, problem, shape,
                               std::static_pointer_cast<CudaModule>(std::get<0>(compiled)));
    }));
  };
  compiler_->request(
      this, generate_source(*problem.model, shape), architecture_,
      [this, load](const auto& compiled) { thread_.push([load, compiled] { load(compiled); }); },
      problem.owner);
}

}  // namespace mcpi::gpu
