#include "cpu/model/machine_code.h"

#include <xbyak/xbyak.h>
#include <xbyak/xbyak_util.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

#include "cpu/model/chains.h"
#include "cpu/model/kernels.h"

namespace mcpi::cpu {
namespace {

using model::Op;
using Vector = Xbyak::Ymm;  // Or its wider kind.

// Calls an instruction's form for floats or for doubles.
#define PACKED(name, ...) (w.single ? w.name##ps(__VA_ARGS__) : w.name##pd(__VA_ARGS__))

// Each row of a chain has a vector register and a pointer, and each uniform number a vector register.
class Writer : public Xbyak::CodeGenerator {
 public:
  static constexpr std::size_t kPointers = 10;
  static constexpr int kOwnVectors = 6;

  // Only kUnordered holds for a NaN.
  enum Test : std::uint8_t { kEqual = 0, kLess = 1, kLessEqual = 2, kUnordered = 3, kUnequal = 12 };

  Writer(std::size_t bytes, Precision precision, bool is_wide)
      : CodeGenerator(bytes, Xbyak::DontSetProtectRWE),
        single(precision == Precision::kSingle),
        wide(is_wide) {
    using Limits = std::numeric_limits<double>;
    L(constants_);
    for (const double number : {0.0, 1.0, -0.0, Limits::quiet_NaN()}) dq(std::bit_cast<u64>(number));
  }

  MachineCode::Loop write(const Chain& chain, const BoundProgram& bound);

  // out = test(x, y) ? yes : no
  void choose(const Vector& out, Test test, const Vector& x, const Vector& y, const Vector& yes,
              const Vector& no) {
    Writer& w = *this;
    if (wide) {
      PACKED(vcmp, k1, x, y, test);
      PACKED(vblendm, out | k1, no, yes);
    } else {
      PACKED(vcmp, mask_, x, y, test);
      PACKED(vblendv, out, no, yes, mask_);
    }
  }

  // out = spare, unless x or y is NaN.
  void unless_nan(const Vector& out, const Vector& x, const Vector& y) {
    choose(out, kUnordered, x, y, nan, spare);
  }

  void compare(const Vector& out, Test test, const Vector& x, const Vector& y) {
    choose(spare, test, x, y, one, zero);
    unless_nan(out, x, y);
  }

  const bool single;
  const bool wide;
  const Vector zero = vector(0), one = vector(1), sign = vector(2), nan = vector(3), spare = vector(4);

 private:
  Vector vector(int number) const { return wide ? Xbyak::Zmm(number) : Vector(number); }

  void broadcast(const Vector& out, const Xbyak::Address& a_double) {
    if (!single) {
      vbroadcastsd(out, a_double);
      return;
    }
    const Xbyak::Xmm low(out.getIdx());
    vmovsd(low, a_double);
    vcvtsd2ss(low, low, low);
    vbroadcastss(out, low);
  }

  const Vector mask_ = vector(5);
  Xbyak::Label constants_;
};

using Rule = void (*)(Writer& w, const Vector& out, const Vector& a, const Vector& b, const Vector& c);

#define RULE(...)                                                                     \
  [](Writer& w, const Vector& out, const Vector& a, [[maybe_unused]] const Vector& b, \
     [[maybe_unused]] const Vector& c) { __VA_ARGS__; }

constexpr int kDownward = 9;  // As a rounding mode, with no exception.

// As `apply` in arithmetic-inl.h. `out` may be an operand, so only a rule's last instruction writes it.
// clang-format off
constexpr std::pair<Op, Rule> kRules[] = {
    {Op::kCopy, RULE(w.vmovaps(out, a))},
    {Op::kNegate, RULE(w.vxorps(out, a, w.sign))},
    {Op::kAbs, RULE(w.vandnps(out, w.sign, a))},
    {Op::kFloor, RULE(w.wide ? PACKED(vrndscale, out, a, kDownward) : PACKED(vround, out, a, kDownward))},
    {Op::kSqrt, RULE(PACKED(vsqrt, out, a))},
    {Op::kAdd, RULE(PACKED(vadd, out, a, b))},
    {Op::kSubtract, RULE(PACKED(vsub, out, a, b))},
    {Op::kMultiply, RULE(PACKED(vmul, out, a, b))},
    {Op::kDivide, RULE(PACKED(vdiv, out, a, b))},
    {Op::kTimes, RULE(PACKED(vmul, w.spare, a, b);
                      w.choose(w.spare, Writer::kEqual, a, w.zero, w.zero, w.spare);
                      w.choose(out, Writer::kEqual, b, w.zero, w.zero, w.spare))},
    {Op::kMin, RULE(PACKED(vmin, w.spare, b, a); w.unless_nan(out, a, b))},
    {Op::kMax, RULE(PACKED(vmax, w.spare, b, a); w.unless_nan(out, a, b))},
    {Op::kLess, RULE(w.compare(out, Writer::kLess, a, b))},
    {Op::kLessEqual, RULE(w.compare(out, Writer::kLessEqual, a, b))},
    {Op::kEqual, RULE(w.compare(out, Writer::kEqual, a, b))},
    {Op::kNotEqual, RULE(w.compare(out, Writer::kUnequal, a, b))},
    {Op::kSelect, RULE(w.choose(w.spare, Writer::kEqual, a, w.zero, c, b); w.unless_nan(out, a, a))},
    {Op::kRequire, RULE(w.choose(out, Writer::kUnequal, b, w.zero, a, w.nan))},
};
// clang-format on

#undef RULE
#undef PACKED

Rule rule_for(Op op) {
  const auto* found = std::ranges::find(kRules, op, &std::pair<Op, Rule>::first);
  return found == std::end(kRules) ? nullptr : found->second;
}

MachineCode::Loop Writer::write(const Chain& chain, const BoundProgram& bound) {
  const auto entry = getCurr<MachineCode::Loop>();
  Xbyak::util::StackFrame frame(this, 3, static_cast<int>(chain.rows.size()), 0, false);
  const auto [rows, uniforms, bytes, done] = std::array{frame.p[0], frame.p[1], frame.p[2], rax};

  const auto place_in = [](const std::vector<int>& list, int item) {
    return static_cast<int>(std::ranges::find(list, item) - list.begin());
  };
  const auto pointer_to = [&](int row) { return frame.t[place_in(chain.rows, row)]; };
  const auto vector_of_row = [&](int row) { return vector(kOwnVectors + place_in(chain.rows, row)); };
  const auto vector_of = [&](model::Register r) {
    if (r == model::kNoRegister) return zero;
    const int row = bound.layout.register_row[r];
    if (row != kNoRow) return vector_of_row(row);
    return vector(kOwnVectors + static_cast<int>(chain.rows.size()) + place_in(chain.uniforms, r));
  };

  for (int offset = 0; const Vector& constant : {zero, one, sign, nan}) {
    broadcast(constant, ptr[rip + constants_ + offset]);
    offset += sizeof(double);
  }
  for (const model::Register r : chain.uniforms) broadcast(vector_of(r), ptr[uniforms + r * sizeof(double)]);
  for (const int row : chain.rows) mov(pointer_to(row), ptr[rows + row * sizeof(void*)]);
  xor_(done, done);

  Xbyak::Label next_vector;
  L(next_vector);
  for (const int row : chain.loaded) vmovaps(vector_of_row(row), ptr[pointer_to(row) + done]);
  for (const int at : chain.steps) {
    const model::Instruction& step = bound.program.code[at];
    rule_for(step.op)(*this, vector_of(step.out), vector_of(step.a), vector_of(step.b), vector_of(step.c));
  }
  for (const int row : chain.stored) vmovaps(ptr[pointer_to(row) + done], vector_of_row(row));
  add(done, zero.getBit() / 8);
  cmp(done, bytes);
  jb(next_vector);

  vzeroupper();
  frame.close();
  return entry;
}

// An upper bound. Pages that are not written take no memory.
std::size_t code_bytes(const std::vector<Chain>& chains) {
  constexpr std::size_t kFrameBytes = 256;
  constexpr std::size_t kItemBytes = 48;
  std::size_t bytes = kFrameBytes;
  for (const Chain& chain : chains)
    bytes += kFrameBytes + kItemBytes * (chain.steps.size() + chain.rows.size() + chain.uniforms.size());
  return bytes;
}

}  // namespace

MachineCode::MachineCode(const BoundProgram& bound, Precision precision) {
  const int vector_bytes = best_kernels<double>().vector_bytes;
  if (vector_bytes < 32) return;
  const bool wide = vector_bytes == 64;
  const std::size_t free_vectors = (wide ? 32 : 16) - Writer::kOwnVectors;
  const std::vector<Chain> chains =
      find_chains(bound.program, bound.layout,
                  {[](Op op) { return rule_for(op) != nullptr; }, Writer::kPointers, free_vectors});
  if (chains.empty()) return;

  const auto writer = std::make_shared<Writer>(code_bytes(chains), precision, wide);
  std::vector<Loop> loops(bound.program.code.size());
  for (const Chain& chain : chains) loops[chain.steps.back()] = writer->write(chain, bound);
  if (!writer->setProtectModeRE(false)) return;  // It is never writable and executable at once.

  memory_ = writer;
  loops_ = std::move(loops);
  covered_.resize(loops_.size());
  for (const Chain& chain : chains) {
    for (const int at : chain.steps) covered_[at] = true;
  }
}

}  // namespace mcpi::cpu
