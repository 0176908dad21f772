// Loops that samples leave at different times, against the same loops with every pass made.
#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <vector>

#include "core/point_stream.h"
#include "cpu/model/batch.h"
#include "model/eval/evaluate.h"
#include "model/ir/builder.h"
#include "model/ir/verify.h"
#include "model/passes/passes.h"
#include "tests/cpu/model/each_target.h"
#include "tests/cpu/model/philox_source.h"

namespace mcpi::cpu {
namespace {

using model::constant;
using model::Op;
using model::Value;

// Writes a model in which each pass of a loop is a sample's last with a given chance.
class Walks {
 public:
  model::Builder& builder() { return b_; }

  Value uniform() {
    b_.next_coordinate();
    return b_.draw(Op::kDrawUniform);
  }

  // Each pass that a sample makes sets its number to pass(number, running).
  Value loop(int limit, Value chance, Value start, const std::function<Value(Value, Value)>& pass) {
    model::Builder::Carried number = b_.carry(start);
    model::Builder::Carried running = b_.carry(constant(1));
    b_.open_loop(constant(1), constant(limit));
    b_.leave_unless(running.value);
    number.next = b_.select(running.value, pass(number.value, running.value), number.value);
    running.next = b_.multiply(running.value, b_.apply(Op::kLess, chance, uniform()));
    b_.close_loop(std::array{number, running});
    return number.value;
  }

  Value walk(int limit, Value chance, Value start) {
    return loop(limit, chance, start, [&](Value sum, Value) { return b_.add(sum, uniform()); });
  }

  void store_if(Value running, int table, Value index, Value value) {
    b_.store(table, index, b_.select(running, value, b_.load(table, index)));
  }

  model::Model finish(const std::vector<Value>& values, std::vector<model::Result> results = {}) {
    for (const Value& value : values) results.push_back({.value = b_.register_of(value)});
    model::Model model = model::compile({"normal(0, 1)"});
    model.program = std::move(b_).finish();
    model.program.results = std::move(results);
    for (const model::Pass pass : {model::assign_types, model::drop_proven_checks, model::prune}) {
      model.program = pass(model.program, workspace_);
      model::verify(model.program);
    }
    model.values = workspace_.values();
    return model;
  }

 private:
  model::Workspace workspace_;
  model::Builder b_{workspace_};
};

// Draws come before, between and after the loops, which read a number that they do not change.
model::Model walks_in_turn() {
  Walks walks;
  model::Builder& b = walks.builder();
  const Value chance = b.add(constant(0.1), b.multiply(constant(0.3), walks.uniform()));
  const Value first = walks.walk(150, chance, constant(0));
  const Value cut_short = walks.walk(3, chance, walks.uniform());
  return walks.finish({chance, first, cut_short, walks.uniform()});
}

model::Model nested_walks_over_a_table() {
  constexpr int kCells = 4;
  Walks walks;
  model::Builder& b = walks.builder();
  const int table = b.add_writable_table(kCells);
  std::vector<model::Result> cells;
  for (int cell = 0; cell < kCells; ++cell) {
    b.store(table, constant(cell), walks.uniform());
    cells.push_back({.table = table, .cell = cell});
  }
  const Value total = walks.loop(12, constant(0.3), constant(0), [&](Value outer, Value running) {
    const Value inner = walks.loop(9, constant(0.4), outer, [&](Value sum, Value also_running) {
      const Value from_one =
          b.add(b.apply(Op::kFloor, b.multiply(constant(kCells), walks.uniform())), constant(1));
      walks.store_if(b.multiply(running, also_running), table, b.index(from_one, kCells), sum);
      return b.add(sum, b.load(table, constant(2)));
    });
    model::Builder::Carried plain = b.carry(inner);
    b.open_loop(constant(1), constant(2));
    plain.next = b.add(b.multiply(constant(0.5), plain.value), walks.uniform());
    b.close_loop(std::array{plain});
    walks.store_if(running, table, constant(0), plain.value);
    return b.add(plain.value, b.load(table, constant(1)));
  });
  return walks.finish({total, walks.uniform()}, cells);
}

// By result and sample. The batch has run before, on other samples.
template <class T>
std::vector<std::vector<T>> results_of(const model::Program& program, std::span<const double> values,
                                       CoordinateSource& source, u64 first, int size) {
  const BoundProgram bound = bind_values(program, values);
  Batch<T> batch(bound, size);
  batch.run(source, first - size);
  batch.run(source, first);
  std::vector<std::vector<T>> results;
  for (std::size_t i = 0; i < program.results.size(); ++i) {
    const T* lanes = batch.result(i);
    results.emplace_back(lanes, lanes + size);
  }
  return results;
}

void expect_as_if_every_pass_were_made(const model::Model& model, const Sampling& sampling, int size) {
  constexpr u64 kFirst = u64{3} * kMaxBatch;
  const u64 replicate = sampling.quasi_random() ? (u64{1} << 32) + 2 : 0;
  const auto source = make_source(sampling, model.program.dimension, replicate);
  const auto found = results_of<double>(model.program, model.values, *source, kFirst, size);
  for (int lane = 0; lane < size; lane += size == kMaxBatch ? 37 : 3) {
    const std::vector<double> truth =
        model::evaluate(model, model_words(sampling, model.program.dimension, replicate, kFirst + lane));
    for (std::size_t i = 0; i < truth.size(); ++i) ASSERT_EQ(found[i][lane], truth[i]) << i << " in " << lane;
  }

  model::Program staying = model.program;
  ASSERT_GT(std::erase_if(staying.code, [](const model::Instruction& step) { return step.op == Op::kLeave; }),
            0);
  EXPECT_TRUE(found == results_of<double>(staying, model.values, *source, kFirst, size));
  EXPECT_TRUE(results_of<float>(model.program, model.values, *source, kFirst, size) ==
              results_of<float>(staying, model.values, *source, kFirst, size));
}

using LeavingTest = EachTarget;

TEST_P(LeavingTest, ChangesNoResultOfAnySampler) {
  std::vector<Sampling> samplings = {{Sampler::kLattice, 5, {1, 7, 11, 19, 27}}};  // The rest is padding.
  for (const SamplerInfo& sampler : kSamplers) samplings.push_back({sampler.sampler, 5});
  for (const model::Model& model : {walks_in_turn(), nested_walks_over_a_table()}) {
    for (const Sampling& sampling : samplings) {
      for (const int size : {kMinBatch, 64, kMaxBatch}) {
        SCOPED_TRACE(testing::Message() << info(sampling.sampler).name << " in batches of " << size);
        expect_as_if_every_pass_were_made(model, sampling, size);
      }
    }
  }
}

MCPI_ON_EACH_TARGET(LeavingTest);

TEST(Leaving, DrawsLittleMoreThanThePassesThatAreMade) {
  Walks walks;
  const model::Model model = walks.finish({walks.walk(1000, constant(0.2), constant(0))});
  const BoundProgram bound = bind_values(model.program, model.values);
  PlainPhiloxSource source(3);
  Batch<double>(bound, kMaxBatch).run(source, 0);

  // A sample makes 5 passes of two draws on average, and the slowest of a batch over 30.
  EXPECT_THAT(source.words_given() / kMaxBatch, testing::AllOf(testing::Ge(9), testing::Le(20)));
}

}  // namespace
}  // namespace mcpi::cpu
