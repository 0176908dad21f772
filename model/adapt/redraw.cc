#include "model/adapt/redraw.h"

#include <cmath>
#include <numbers>

#include "model/ir/walk.h"

namespace mcpi::model {
namespace {

// A draw never gives an end of its range. In double precision, its fourth power does not underflow.
double bits_of_least_tail(Precision precision) { return precision == Precision::kSingle ? 120 : 240; }

class Redrawer {
 public:
  Redrawer(const Program& old, Change& change, Precision precision, Rewriter& rewriter)
      : old_(old),
        change_(change),
        rewriter_(rewriter),
        b_(rewriter.builder_at({})),
        tail_bits_(bits_of_least_tail(precision)),
        greatest_share_(1 - epsilon(precision) / 2),
        partner_(match_loops(old.code)) {}

  Value run() {
    for (std::size_t at = 0; at < old_.code.size(); ++at) {
      const Instruction& step = old_.code[at];
      rewriter_.builder_at(step);
      if (step.op == Op::kLoop) {
        open_loop(at);
      } else if (step.op == Op::kEnd) {
        close_loop(at);
      } else if (info(step.op).form == Form::kDraw && changed_) {
        draw(step, *changed_);
      } else {
        rewriter_.keep(step);
      }
      if (step.op == Op::kNext) next_coordinate(at);
    }
    return blur_;
  }

 private:
  struct Loop {
    std::vector<Value*> places;
    std::vector<Builder::Carried> carried;
    Value first_index;
    Value running = constant(1);
  };

  void next_coordinate(std::size_t at) {
    changed_ = change_.at({index_, loops_.back().running, is_drawn_as_normal(old_, at)});
    index_ = b_.add(index_, constant(1));
  }

  void open_loop(std::size_t at) {
    const Instruction& next = old_.code[at + 1];
    Loop loop{.first_index = index_,
              .running = next.op == Op::kLeave ? in_register(next.a) : loops_.back().running};
    const auto body = std::span(old_.code).subspan(at, partner_[at] - at);
    if (std::ranges::count(body, Op::kNext, &Instruction::op) > 0) {
      loop.places = change_.state();
      loop.places.insert(loop.places.end(), {&index_, &blur_});
    }
    for (Value* place : loop.places) *place = loop.carried.emplace_back(b_.carry(*place)).value;
    loops_.push_back(std::move(loop));
    rewriter_.keep(old_.code[at]);
  }

  void close_loop(std::size_t at) {
    Loop& loop = loops_.back();
    for (std::size_t i = 0; i < loop.places.size(); ++i)
      loop.carried[i].next = std::exchange(*loop.places[i], loop.carried[i].value);
    b_.close_loop(loop.carried);

    // Passes that are left out still own their coordinates.
    const Instruction& start = old_.code[partner_[at]];
    if (const Instruction& leave = *(&start + 1); leave.op == Op::kLeave && leave.n > 0) {
      const Value passes = b_.add(b_.subtract(in_register(start.b), in_register(start.a)), constant(1));
      index_ =
          b_.add(loop.first_index, b_.multiply(b_.apply(Op::kMax, passes, constant(0)), constant(leave.n)));
    }
    loops_.pop_back();
  }

  Value tail(const Changed& coordinate, bool above) {
    Value share = above ? coordinate.above : coordinate.below;
    if (coordinate.score) {
      const Value scaled = b_.multiply(*coordinate.score, constant((above ? 1 : -1) / std::numbers::sqrt2));
      share = b_.multiply(b_.apply(Op::kErfc, scaled), constant(0.5));
    }
    return b_.apply(Op::kMin, b_.apply(Op::kMax, share, constant(std::exp2(-tail_bits_))),
                    constant(greatest_share_));
  }

  Value exponential(const Changed& coordinate) {
    const Value below = tail(coordinate, false);
    const Value near_zero = b_.apply(Op::kLog1p, b_.apply(Op::kNegate, below));
    const Value far = b_.apply(Op::kLog, tail(coordinate, true));
    return b_.apply(Op::kNegate, b_.select(b_.apply(Op::kLess, below, constant(0.5)), near_zero, far));
  }

  Value over_nearer_tail(const Changed& coordinate, double resolution) {
    const Value nearer = b_.apply(Op::kMin, tail(coordinate, false), tail(coordinate, true));
    return b_.divide(constant(resolution), b_.apply(Op::kMax, nearer, constant(resolution)));
  }

  // Samples far short of the last tail must give the sign. For x^(a - 1), this is about what is cut off while
  // a is above 0.01, and voids the bound below that.
  Value blur_of_last_tail(const Changed& coordinate) {
    const Value nearness = over_nearer_tail(coordinate, std::exp2(-tail_bits_));
    return b_.multiply(constant(8), b_.apply(Op::kPow, nearness, constant(33 / tail_bits_)));
  }

  void add_blur(Value more) { blur_ = b_.select(loops_.back().running, b_.add(blur_, more), blur_); }

  void draw(Instruction step, const Changed& coordinate) {
    const bool is_uniform = step.op == Op::kDrawUniform || step.op == Op::kDrawComplement;
    if (step.op == Op::kDrawNormal && coordinate.score) {
      rewriter_.replace(step, *coordinate.score);
    } else if (is_uniform || step.op == Op::kDrawExponential) {
      add_blur(blur_of_last_tail(coordinate));
      rewriter_.replace(
          step, is_uniform ? tail(coordinate, step.op == Op::kDrawComplement) : exponential(coordinate));
    } else {
      add_blur(over_nearer_tail(coordinate, 0x1p-33));
      const Value below = tail(coordinate, false);
      const Value from_top = b_.apply(Op::kNegate, tail(coordinate, true));
      step.c = b_.register_of(b_.select(b_.apply(Op::kLess, below, constant(0.5)), below, from_top));
      rewriter_.keep(step);
    }
  }

  const Program& old_;
  Change& change_;
  Rewriter& rewriter_;
  Builder& b_;
  double tail_bits_;
  double greatest_share_;
  std::vector<int> partner_;
  std::vector<Loop> loops_{1};  // The top level, and then each open loop.
  Value index_ = constant(0);
  Value blur_ = constant(0);
  std::optional<Changed> changed_;
};

}  // namespace

Value redraw(const Program& old, Change& change, Precision precision, Rewriter& rewriter) {
  return Redrawer(old, change, precision, rewriter).run();
}

bool is_drawn_as_normal(const Program& program, std::size_t next) {
  for (const Instruction& step : std::span(program.code).subspan(next + 1)) {
    if (step.op == Op::kDrawNormal || step.op == Op::kNext) return step.op == Op::kDrawNormal;
  }
  return false;
}

}  // namespace mcpi::model
