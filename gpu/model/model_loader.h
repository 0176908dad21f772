// Prepares models for one GPU: generates the source, has it compiled, and loads it.
#pragma once

#include <memory>
#include <string>

#include "engine/backend.h"
#include "engine/schedule/task_queue.h"
#include "gpu/model/compiler.h"
#include "gpu/model/model_kernel.h"

namespace mcpi::gpu {

class ModelLoader {
 public:
  ModelLoader(int ordinal, int multiprocessors, std::string architecture, StreamPool& streams,
              std::shared_ptr<Compiler> compiler);
  ModelLoader(const ModelLoader&) = delete;
  ModelLoader& operator=(const ModelLoader&) = delete;
  ~ModelLoader() { compiler_->forget(this); }

  // As in Backend.
  void prepare(const Problem& given, Callback<std::shared_ptr<Kernel>> done);
  CompileCounts compile_counts() const { return compiler_->counts(this); }

 private:
  ModelDevice device_;
  std::string architecture_;
  std::string why_unusable_;
  std::shared_ptr<Compiler> compiler_;
  TaskQueue thread_{1};  // Apart from the compiler's, so that a cached model never waits for a compile.
};

}  // namespace mcpi::gpu
