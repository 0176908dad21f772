#include "model/ir/dependence.h"

#include "model/ir/operations.h"

namespace mcpi::model {

Dependence dependence_of(Op op, Seam seam, const std::array<Dependence, 3>& operands) {
  const auto& [a, b, c] = operands;
  const Dependence all = a | b | c;
  const Dependence kinked = all | Dependence{.bends = seam == Seam::kSmooth ? 0 : all.slides};
  switch (info(op).continuity) {
    case Continuity::kSmooth: return op == Op::kRequire ? a | Dependence{b.moves} : all;
    case Continuity::kKinked: return kinked;
    case Continuity::kStepped: return all.stepped(seam);
    case Continuity::kCutInA: return all | a.stepped();
    case Continuity::kChoice: {
      const Dependence sides = b | c | Dependence{a.moves};
      if (seam == Seam::kNone) return sides | a.stepped();
      return sides | Dependence{.bends = seam == Seam::kKink ? sides.slides : 0};
    }
  }
  __builtin_unreachable();
}

}  // namespace mcpi::model
