// How operations.cc writes a row of its table: a kind, with what every such row needs, and then what is
// special.
#pragma once

#include <string_view>

#include "model/ir/operations.h"

namespace mcpi::model {

struct Row : Operation {
  struct SlopeRule {
    decltype(Operation::slopes) of_numbers;
    WriteSlopes of_symbols;
  };
  using Quantile = decltype(Operation::quantile);
  using Tabulator = decltype(Operation::tabulate);

  // What each machine has code of its own for.
  static constexpr Row structure(Op op, std::string_view name, Form form, int operands) {
    return {{.op = op, .form = form, .name = name, .operands = operands, .exact_on_gpu = true}};
  }

  static constexpr Row draw(Op op, std::string_view name, int operands, std::string_view drawn,
                            Quantile quantile, RangeRule range) {
    return {{.op = op,
             .form = Form::kDraw,
             .name = name,
             .operands = operands,
             .price = {.cpu = 5},
             .quantile = quantile,
             .range = range,
             .drawn = drawn}};
  }

  // Arithmetic that takes an instruction or two, and rounds alike everywhere.
  static constexpr Row simple(Op op, std::string_view name, int operands, Meaning value, SlopeRule slopes,
                              RangeRule range) {
    return {{.op = op,
             .name = name,
             .operands = operands,
             .value = value,
             .slopes = slopes.of_numbers,
             .range = range,
             .write_slopes = slopes.of_symbols,
             .exact_on_gpu = true}};
  }

  static constexpr Row comparison(Op op, std::string_view name, Meaning value) {
    const auto flat = [](double /*a*/, double /*b*/, double /*c*/, double /*y*/) { return Slopes{}; };
    Row row = simple(op, name, 2, value, {flat, nullptr}, range_rule::zero_to_one).stepped();
    row.is_comparison = true;
    return row;
  }

  // Unless the row goes on to say otherwise, models call it as name(x), and CUDA has it under that name too.
  static constexpr Row function(Op op, std::string_view name, Meaning value, SlopeRule slopes,
                                RangeRule range) {
    return {{.op = op,
             .name = name,
             .operands = 1,
             .price = {.cpu = 5, .gpu = 70},
             .value = value,
             .slopes = slopes.of_numbers,
             .range = range,
             .write_slopes = slopes.of_symbols,
             .spelling = name,
             .parameters = "x"}};
  }

  template <class Field>
  constexpr Row with(Field Operation::* field, Field setting) const {
    Row row = *this;
    row.*field = setting;
    return row;
  }

  constexpr Row of_two() const { return with(&Row::operands, 2); }
  constexpr Row priced(Price other) const { return with(&Row::price, other); }
  constexpr Row weighing(int gpu) const { return priced({price.limit, price.cpu, gpu}); }
  constexpr Row tabulated(Tabulator maker) const { return with(&Row::tabulate, maker).doubled(); }
  constexpr Row shaped(Continuity how) const { return with(&Row::continuity, how); }
  constexpr Row kinked() const { return shaped(Continuity::kKinked); }
  constexpr Row stepped() const { return shaped(Continuity::kStepped); }
  constexpr Row integral() const { return with(&Row::on_integers, true); }
  constexpr Row exact() const { return with(&Row::exact_on_gpu, true); }
  constexpr Row doubled() const { return with(&Row::in_double, true); }
  constexpr Row spelled(std::string_view text) const { return with(&Row::spelling, text); }
  constexpr Row taking(std::string_view names) const { return with(&Row::parameters, names); }
  constexpr Row lowered_by_hand() const { return taking(""); }  // In model/lower/functions.cc.
  constexpr Row called(std::string_view code) const { return with(&Row::device, code); }
  constexpr Row inlined(std::string_view code) const { return called(code).with(&Row::always_inlined, true); }
};

}  // namespace mcpi::model
