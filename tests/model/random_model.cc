#include "tests/model/random_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <utility>

#include "core/distributions.h"

namespace mcpi::model {
namespace {

struct State {
  std::span<const u32> words;
  std::size_t next = 0;
  std::map<std::string, double> numbers;
  std::map<std::string, std::vector<double>> tables;
  bool left = false;  // By a `break`, until its loop ends.

  u32 word() { return words[next++]; }
  double uniform() { return (word() + 0.5) / 0x1p32; }
  double& cell(const std::string& table, double index) {
    return tables.at(table).at(static_cast<std::size_t>(index) - 1);
  }
};

// An expression or a statement, and what it does.
struct Piece {
  std::string text;
  std::function<double(State&)> run;
};

// What is not run still takes its coordinates.
double run_if(bool runs, const Piece& piece, State& state) {
  if (runs && !state.left) return piece.run(state);
  State idle = state;
  idle.left = false;
  piece.run(idle);
  state.next = idle.next;
  return 0;
}

struct Formula {
  const char* text;
  double (*value)(double a, double b);
};

// All are finite for any finite operands. The odd offsets keep whole numbers off the steps.
constexpr auto kFormulas = std::to_array<Formula>({
    {"({} + {})", [](double a, double b) { return a + b; }},
    {"({} - {})", [](double a, double b) { return a - b; }},
    {"({} * tanh({}))", [](double a, double b) { return a * std::tanh(b); }},
    {"({} / (1 + {}^2))", [](double a, double b) { return a / (1 + b * b); }},
    {"min({}, {})", [](double a, double b) { return std::min(a, b); }},
    {"max({}, -{})", [](double a, double b) { return std::max(a, -b); }},
    {"({} < {} + 0.0137)", [](double a, double b) -> double { return a < b + 0.0137; }},
    {"({} >= 0.317 and not {} > 0.713)",
     [](double a, double b) -> double { return a >= 0.317 && b <= 0.713; }},
    {"({} <= 0.317 or {} > 0.713)", [](double a, double b) -> double { return a <= 0.317 || b > 0.713; }},
    {"if({} > 0.317, {}, 0.5)", [](double a, double b) { return a > 0.317 ? b : 0.5; }},
    {"(floor({} + 0.137) != floor({} + 0.137))",
     [](double a, double b) -> double { return std::floor(a + 0.137) != std::floor(b + 0.137); }},
    {"(sin({}) + cos({}))", [](double a, double b) { return std::sin(a) + std::cos(b); }},
    {"(exp(-abs({})) * atan({}))", [](double a, double b) { return std::exp(-std::abs(a)) * std::atan(b); }},
    {"(log(1 + abs({})) - erf({}))",
     [](double a, double b) { return std::log(1 + std::abs(a)) - std::erf(b); }},
    {"((1 + abs({}))^0.5 * normcdf({}))",
     [](double a, double b) { return std::sqrt(1 + std::abs(a)) * std::erfc(-b / std::sqrt(2)) / 2; }},
    {"((2 + sin({}))^cos({}))", [](double a, double b) { return std::pow(2 + std::sin(a), std::cos(b)); }},
    {"(lgamma(2 + sin({})) + (2 + cos({}))^-3)",
     [](double a, double b) {
       return std::log(std::tgamma(2 + std::sin(a))) + std::pow(2 + std::cos(b), -3);
     }},
    {"(cbrt(1 + abs({})) - expm1(sin({})))",
     [](double a, double b) { return std::cbrt(1 + std::abs(a)) - std::expm1(std::sin(b)); }},
    {"(log1p(abs({})) - log2(2 + sin({})))",
     [](double a, double b) { return std::log1p(std::abs(a)) - std::log2(2 + std::sin(b)); }},
    {"(log10(hypot({}, 1)) + tan(cos({})))",
     [](double a, double b) { return std::log10(std::hypot(a, 1)) + std::tan(std::cos(b)); }},
    {"(asin(sin({}) / 2) * acos(cos({}) / 2))",
     [](double a, double b) { return std::asin(std::sin(a) / 2) * std::acos(std::cos(b) / 2); }},
    {"(sinh(sin({})) / cosh(cos({})))",
     [](double a, double b) { return std::sinh(std::sin(a)) / std::cosh(std::cos(b)); }},
    {"(asinh({}) - acosh(3 + sin({})))",
     [](double a, double b) { return std::asinh(a) - std::acosh(3 + std::sin(b)); }},
    {"(norminv(normcdf(sin({}))) - {})", [](double a, double b) { return std::sin(a) - b; }},
    {"(t_inv(t_cdf(sin({}), 3), 3) + lbeta(2 + sin({}), 1))",
     [](double a, double b) { return std::sin(a) - std::log(2 + std::sin(b)); }},
    {"(digamma(2 + sin({})) - trigamma(2 + cos({})))",
     [](double a,
        double b) { return boost::math::digamma(2 + std::sin(a)) - boost::math::trigamma(2 + std::cos(b)); }},
    {"atan2(atanh(sin({}) / 2), gamma(2 + cos({})))",
     [](double a,
        double b) { return std::atan2(std::atanh(std::sin(a) / 2), std::tgamma(2 + std::cos(b))); }},
});

struct Distribution {
  const char* text;
  double (*value)(double a, State& state);
};

constexpr auto kDraws = std::to_array<Distribution>({
    {"normal({}, 0.5)", [](double a, State& s) { return a + 0.5 * standard_normal<double>(s.word()); }},
    {"uniform({}, 2)", [](double a, State& s) { return a + (2 - a) * s.uniform(); }},
    {"exponential(2 + sin({}))",
     [](double a, State& s) { return -std::log1p(-s.uniform()) / (2 + std::sin(a)); }},
    {"weibull(3, 2 + sin({}))",
     [](double a, State& s) { return (2 + std::sin(a)) * std::cbrt(-std::log1p(-s.uniform())); }},
    {"poisson(2 + sin({}))", [](double a, State& s) { return poisson(2 + std::sin(a), s.word()); }},
    {"({} + poisson(k) / 4)", [](double a, State& s) { return a + poisson(3.0, s.word()) / 4; }},
    {"bernoulli(cos({})^2)",
     [](double a, State& s) -> double { return 1 - s.uniform() <= std::pow(std::cos(a), 2); }},
    {"gamma_dist(2 + sin({}), 0.5)",
     [](double a, State& s) { return gamma_quantile(2 + std::sin(a), tails_of(s.word())) / 2; }},
    {"({} + beta_dist(k, 1))", [](double a, State& s) { return a + std::cbrt(s.uniform()); }},
    {"student_t(9 + sin({}))", [](double a, State& s) { return t_inv(s.uniform(), 9 + std::sin(a)); }},
    {"truncated_normal(0, 1, 0, 2 + sin({}))",
     [](double a, State& s) { return truncated_normal_from_mode(0, 2 + std::sin(a), tails_of(s.word())); }},
    {"binomial(k, cos({})^2)",
     [](double a, State& s) { return binomial_quantile(3, std::pow(std::cos(a), 2), tails_of(s.word())); }},
    {"({} + negative_binomial(1, p))",
     [](double a, State& s) { return a + std::floor(std::log1p(-s.uniform()) / std::log(0.25)); }},
});

// These take one number, and read the tables: `g` is long enough to be a loop, and `w` is not.
constexpr auto kOfTables = std::to_array<Distribution>({
    {"shifted({})", [](double a, State& s) { return std::tanh(a) + 0.75 * s.uniform(); }},
    {"({} * tanh(g @ g))",
     [](double a, State& s) {
       const std::vector<double>& g = s.tables["g"];
       return a * std::tanh(std::inner_product(g.begin(), g.end(), g.begin(), 0.0));
     }},
    {"({} + max(g) - min(w))",
     [](double a, State& s) {
       return a + std::ranges::max(s.tables["g"]) - std::ranges::min(s.tables["w"]);
     }},
    {"interp({}, knots, g)",
     [](double a, State& s) {
       const double place = std::clamp(4 * a + 6, 1.0, 12.0);
       const double low = std::min(std::floor(place), 11.0);
       return std::lerp(s.cell("g", low), s.cell("g", low + 1), place - low);
     }},
    {"choice([1, 2 + sin({}), 1])",
     [](double a, State& s) {
       const double mark = s.uniform() * (4 + std::sin(a));
       return 1.0 + static_cast<int>(mark >= 1) + static_cast<int>(mark >= 3 + std::sin(a));
     }},
});

struct TableUpdate {
  const char* text;  // Of the table {0}.
  void (*apply)(std::vector<double>& cells, State& state);
};

constexpr auto kTableUpdates = std::to_array<TableUpdate>({
    {"{0} = sort({0})", [](std::vector<double>& cells, State&) { std::ranges::sort(cells); }},
    {"{0} = tanh(cumsum({0}))",
     [](std::vector<double>& cells, State&) {
       for (double total = 0; double& cell : cells) cell = std::tanh(total += cell);
     }},
    {"{0} = sin(normal({0}, 0.5) + a)",
     [](std::vector<double>& cells, State& s) {
       for (double& cell : cells)
         cell = std::sin(cell + 0.5 * standard_normal<double>(s.word()) + s.numbers["a"]);
     }},
    {"{0} -= {0}[2] / 8",
     [](std::vector<double>& cells, State&) {
       for (const double step = cells[1] / 8; double& cell : cells) cell -= step;
     }},
});

constexpr std::string_view kPreamble = R"(param p = 0.75
param k = 3
const n = 4
param y[]
over x = -1:p
over u = x:2
over v[n] = 1:0.5
order = [3, 1, 4, 2]
a = 1; b = p; c = x
z = zeros(n); w = [x, 2, u, p]
knots = (cumsum(zeros(12) + 1) - 6) / 4
g = x * knots
def shifted(a) {
  a = tanh(a)
  assert(abs(a) < 2)
  a + uniform(0, p)
}
)";

// Gives the weight.
double run_preamble(State& s) {
  const double x = -1 + 1.75 * s.uniform();
  const double u = x + (2 - x) * s.uniform();
  s.numbers = {{"p", 0.75}, {"k", 3}, {"n", 4}, {"x", x}, {"u", u}, {"a", 1}, {"b", 0.75}, {"c", x}};
  s.tables = {{"y", {0.5, -1, 2, 0}}, {"order", {3, 1, 4, 2}}, {"z", {0, 0, 0, 0}}, {"w", {x, 2, u, 0.75}}};
  for (int i = 1; i <= 4; ++i) s.tables["v"].push_back(1 - 0.5 * s.uniform());
  for (int i = 1; i <= 12; ++i) s.tables["g"].push_back(x * (i - 6) / 4);
  return 1.75 * (2 - x) * std::pow(-0.5, 4);
}

// Braces order their elements, so each function below makes its random choices in one order on any compiler.
class Generator {
 public:
  explicit Generator(u64 seed) : engine_(seed) {}

  Piece expression(int depth) {
    const int choice = depth == 0 ? below(3) : below(11);
    if (choice == 0) return literal((below(17) - 8) / 4.0);
    if (choice == 1)
      return name(counters_.empty() || below(2) == 0 ? pick({"a", "b", "c", "p", "x", "u"}) : counter());
    if (choice == 2) return cell(pick({"y", "order", "z", "w", "v"}));
    if (choice == 3) return loop(depth, true);
    const Piece a = expression(depth - 1);
    if (choice <= 5) {
      const Distribution draw =
          choice == 4 ? kDraws.at(below(kDraws.size())) : kOfTables.at(below(kOfTables.size()));
      return {fmt::format(fmt::runtime(draw.text), a.text),
              [=](State& s) { return draw.value(a.run(s), s); }};
    }
    const Piece b = expression(depth - 1);
    const Formula formula = kFormulas.at(below(kFormulas.size()));
    return {fmt::format(fmt::runtime(formula.text), a.text, b.text), [=](State& s) {
              const double left = a.run(s);
              return formula.value(left, b.run(s));
            }};
  }

  Piece block(int depth) {
    Piece all = statement(depth);
    for (int more = below(4); more > 0; --more) {
      const Piece next = statement(depth);
      all = {all.text + "\n" + next.text, [first = all.run, next](State& s) {
               first(s);
               return run_if(true, next, s);
             }};
    }
    return all;
  }

 private:
  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  std::string pick(std::initializer_list<const char*> names) { return names.begin()[below(names.size())]; }
  std::string counter() { return counters_.at(below(counters_.size())); }

  static Piece literal(double value) {
    return {fmt::format("({})", value), [=](State&) { return value; }};
  }
  static Piece name(const std::string& text) {
    return {text, [=](State& s) { return s.numbers.at(text); }};
  }

  // From 1 to 4. One for a loop's bound uses only constants and counters.
  Piece index(bool for_bound) {
    const int choice = below(for_bound ? 6 : 8);
    if (choice == 6) return name("k");
    if (choice == 7) return {"integer(1, n)", [](State& s) { return 1 + std::floor(4 * s.uniform()); }};
    if (choice == 0 || counters_.empty()) return literal(1 + below(4));
    Piece i = name(counter());
    if (choice == 1) return {"5 - " + i.text, [=](State& s) { return 5 - i.run(s); }};
    if (choice == 2) return {"ceil(" + i.text + " / 2)", [=](State& s) { return std::ceil(i.run(s) / 2); }};
    if (choice == 3 && !(for_bound && guarded_))
      return {"order[" + i.text + "]", [=](State& s) { return s.cell("order", i.run(s)); }};
    return i;
  }

  Piece cell(const std::string& table) {
    const Piece at = index(false);
    return {fmt::format("{}[{}]", table, at.text), [=](State& s) { return s.cell(table, at.run(s)); }};
  }

  Piece loop(int depth, bool is_sum) {
    const Piece first = below(2) == 0 ? literal(1) : index(true);
    const Piece last = below(2) == 0 ? name("n") : index(true);
    const std::string i = fmt::format("i{}", counters_.size());
    counters_.push_back(i);
    const Piece body = is_sum ? expression(depth - 1) : loop_body(depth, below(3) == 0);
    counters_.pop_back();
    const char* form = is_sum ? "sum({} in {}:{}, {})" : "for {} in {}:{} {{\n{}\n}}";
    return {fmt::format(fmt::runtime(form), i, first.text, last.text, body.text), [=](State& s) {
              double total = 0;
              for (s.numbers[i] = first.run(s); s.numbers[i] <= last.run(s); ++s.numbers[i])
                total += run_if(true, body, s);
              s.left = false;
              return total;
            }};
  }

  Piece loop_body(int depth, bool may_leave) {
    const bool before = std::exchange(may_leave_, may_leave);
    const Piece body = may_leave ? guarded_block(depth) : block(depth - 1);
    may_leave_ = before;
    return body;
  }

  Piece guarded_block(int depth) {
    const bool before = std::exchange(guarded_, true);
    const Piece body = block(depth - 1);
    guarded_ = before;
    return body;
  }

  Piece condition() {
    const Piece value = expression(1);
    return {value.text + " > 0.0317", [=](State& s) { return value.run(s) > 0.0317; }};
  }

  Piece branch(int depth) {
    const Piece test = condition();
    const Piece yes = may_leave_ && below(2) == 0 ? Piece{"break", [](State& s) { return s.left = true; }}
                                                  : guarded_block(depth);
    const Piece no = guarded_block(depth);
    return {fmt::format("if {} {{\n{}\n}} else {{\n{}\n}}", test.text, yes.text, no.text), [=](State& s) {
              const bool holds = test.run(s) != 0;
              run_if(holds, yes, s);
              return run_if(!holds, no, s);
            }};
  }

  Piece while_loop(int depth) {
    const Piece test = condition();
    const Piece body = loop_body(depth, true);
    return {fmt::format("t{0} = 0\nwhile t{0} < 3 and {1} limit 3 {{\nt{0} += 1\n{2}\n}}", depth, test.text,
                        body.text),
            [=](State& s) {
              bool running = test.run(s) != 0;
              for (int pass = 1; pass <= 3; ++pass) {
                run_if(running, body, s);
                running = run_if(running, test, s) != 0;
              }
              s.left = false;
              return 0;
            }};
  }

  // What is stored is bounded, so that loops do not blow it up.
  Piece statement(int depth) {
    const int choice = below(depth == 0 ? 7 : 13);
    if (choice == 12) return while_loop(depth);
    if (choice >= 10) return branch(depth);
    if (choice >= 7) return loop(depth, false);
    if (choice == 6) {
      const std::string table = pick({"g", "w"});
      const TableUpdate update = kTableUpdates.at(below(kTableUpdates.size()));
      return {fmt::format(fmt::runtime(update.text), table), [=](State& s) {
                update.apply(s.tables[table], s);
                return 0;
              }};
    }
    if (choice == 0) {
      const std::array<std::string, 2> names = {pick({"z", "w"}), pick({"z", "w", "v", "y"})};
      return {names[0] + " = " + names[1],
              [=](State& s) { return (s.tables[names[0]] = s.tables[names[1]])[0]; }};
    }
    if (choice == 1) {
      return {"t = a; a = b; b = t", [](State& s) {
                std::swap(s.numbers["a"], s.numbers["b"]);
                return 0;
              }};
    }
    const Piece value = expression(2);
    if (choice <= 3) {
      const std::string target = pick({"a", "b", "c"});
      return {fmt::format("{} = tanh({} / 4)", target, value.text),
              [=](State& s) { return s.numbers[target] = std::tanh(value.run(s) / 4); }};
    }
    const std::string table = pick({"z", "w"});
    const Piece at = index(false);
    return {fmt::format("{}[{}] += tanh({}) / 8", table, at.text, value.text), [=](State& s) {
              double& target = s.cell(table, at.run(s));
              return target += std::tanh(value.run(s)) / 8;
            }};
  }

  std::mt19937_64 engine_;
  std::vector<std::string> counters_;
  bool guarded_ = false;  // There a sample may decide an index, so no loop's bound can use one.
  bool may_leave_ = false;
};

}  // namespace

RandomModel random_model(u64 seed) {
  Generator generator(seed);
  const Piece body = generator.block(3);
  std::vector<Piece> results = {
      {"a + 2 * b + 3 * c + g[3] + sum(i in 1:n, z[i] / i - w[i] * i)", [](State& s) {
         double total = s.numbers["a"] + 2 * s.numbers["b"] + 3 * s.numbers["c"] + s.cell("g", 3);
         for (int i = 1; i <= 4; ++i) total += s.cell("z", i) / i - s.cell("w", i) * i;
         return total;
       }}};
  for (u64 more = seed % 3; more > 0; --more) results.push_back(generator.expression(3));

  std::string text = std::string(kPreamble) + body.text;
  for (int i = 0; const Piece& result : results) text += fmt::format("\nout r[{}] = {}", ++i, result.text);
  return {{.text = text, .data = {{"y", {0.5, -1, 2, 0}}}}, [=](std::span<const u32> words) {
            State state{.words = words};
            const double weight = run_preamble(state);
            body.run(state);
            std::vector<double> values;
            values.reserve(results.size());
            for (const Piece& result : results) values.push_back(weight * result.run(state));
            return values;
          }};
}

std::vector<u32> random_words(u64 seed, int count) {
  std::mt19937_64 engine(seed);
  std::vector<u32> words(count);
  std::ranges::generate(words, [&] { return high_word(engine()); });
  return words;
}

}  // namespace mcpi::model
