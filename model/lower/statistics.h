// The calls in a report that take a statistic of the samples, such as mean(a) and quantile(x, 0.9).
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/lower/array.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

class Expressions;

// What a statistic's argument stands for.
struct Subject {
  enum class Use : std::uint8_t {
    kValues,
    kIntegrand,  // Its mean is wanted, so it takes the weight of the `over` variables.
    kPlace,      // It picks an integrand's bin.
  };

  std::optional<Shape> shape;
  std::vector<int> results;  // One for each cell.
  bool by_name = false;      // If not, its results were made for it.
};

// A statistic's register in the formula.
struct Input {
  Statistic statistic;
  Register value = kNoRegister;
  bool by_name = false;  // A mean that is named on its own, rather than only as a cell of a table.
};

class Statistics {
 public:
  using FindSubject =
      std::function<Subject(const Expression& argument, Subject::Use use, Expressions& formula)>;

  // `whole` is the report's expression. If it is a histogram, that will be histograms[next_histogram].
  Statistics(const Expression& whole, FindSubject find_subject, int next_histogram)
      : whole_(whole), find_subject_(std::move(find_subject)), next_histogram_(next_histogram) {}

  static std::span<const std::string_view> names();

  Term call(const Expression& call, Expressions& formula);

  const std::vector<Input>& inputs() const { return inputs_; }  // In the order of their first use.
  const std::optional<Histogram>& histogram() const { return histogram_; }

 private:
  Term of_one(const Expression& call, Statistic::Kind kind, Expressions& formula);
  Term of_two(const Expression& call, Statistic::Kind kind, Expressions& formula);
  Term at_shares(const Expression& call, Statistic::Kind kind, Expressions& formula);
  Term bins(const Expression& call, Expressions& formula);
  int one_result(const Expression& argument, Subject::Use use, Expressions& formula);
  Term inputs_for(std::optional<Shape> shape, Builder& builder, const std::function<Statistic(int cell)>& of);

  const Expression& whole_;
  FindSubject find_subject_;
  int next_histogram_;
  std::vector<Input> inputs_;
  std::map<Statistic, std::size_t> places_;
  std::optional<Histogram> histogram_;
};

}  // namespace mcpi::model
