// How each register and table of a program depends on some inputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

class Dependences {
 public:
  enum class On : std::uint8_t {
    kParams,  // Those of the workspace's trace.
    kDraws,   // The program's inputs, of which there are at most 64.
  };

  // The program and the workspace must outlive it.
  Dependences(const Program& program, Workspace& workspace, On on);

  Dependence of(const Result& result) const;

  // By the nodes of model/ir/flow.h: those that the results need, and that depend in this way on any of the
  // inputs.
  std::vector<bool> between(u64 inputs, u64 Dependence::* way, std::span<const Result> results) const;

 private:
  Dependence of_value(int position) const;
  Dependence read(Register id) const { return id == kNoRegister ? Dependence() : nodes_[id]; }
  bool spread();

  const Program& program_;
  Workspace& workspace_;
  On on_;
  std::vector<Dependence> nodes_;
};

}  // namespace mcpi::model
