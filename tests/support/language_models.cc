#include "tests/support/language_models.h"

#include <fmt/format.h>

#include <cmath>

#include "model/limits.h"

namespace mcpi::test {
namespace {

model::Data waves(const std::string& name, std::size_t count, std::size_t columns = 0) {
  model::Data data{name, std::vector<double>(count), columns};
  for (double phase = 0; double& value : data.values) value = std::sin(++phase);
  return data;
}

}  // namespace

NamedModels leaving_models() {
  return {
      // Passes of one, two and three coordinates start at every place in a sampler's blocks.
      {"in turn", {R"(
        first = uniform(0, 1); a = 0; b = 0; c = 0
        for i in 1:37 { x = uniform(0, 1); if x < 0.5 { break }; a += x }
        between = uniform(0, 1)
        while bernoulli(0.5) limit 45 { b += exponential(1) }
        while uniform(0, 1) < 0.4 limit 41 { c += normal(0, 1) * uniform(0, 1) }
        out early = first + a; out middle = between + b; out late = c; out after = uniform(0, 1))"}},
      {"nested", {R"(
        total = 0; spare = 1
        for round in 1:14 {
          for step in round:round + 29 { if bernoulli(0.4) { break }; total += step }
          while spare < total limit 12 { spare *= 2 }
          if total > 30 * uniform(1, 2) { break }
        }
        out reached = total; out power = spare; out after = normal(0, 1))"}},
      // A sample's last coordinates go unused, and its thousands outlast a run of sfc32.
      {"to the end", {R"(
        depth = exponential(1)
        while 0 < depth and depth < 2 limit 700 { depth += uniform(-1, 1) * exponential(1) }
        depth)"}},
  };
}

NamedModels table_models() {
  return {
      {"branches", {R"(
        def shock(size) { z = normal(0, size); z + z^2 }
        ranks = [3, 5, 7]; k = integer(0, 4); y = 0
        if k < 1 { y = shock(1) } else if k <= 3 { y = ranks[k] * shock(0.5) } else { y = -1 }
        assert(y < 1e6)
        out chosen = y; out after = uniform(0, 1))"}},
      {"lookups", {R"(
        x = uniform(-1, 9); y = normal(1, 1)
        knots = [0, 1, 2, 3, 4.5, 5, 6, 8]
        out line = interp(x, knots, knots^2)
        out plane = interp2(x, y, [0, 4, 8], [0, 2], [[1, 2], [4, 3], [0, 7]])
        out fixed = choice(1 + knots); out drawn = choice([x + 1, 2, y^2]))"}},
      {"short tables", {R"(
        z = normal(zeros(3), 1); m = [[1, 0, 0], [0.5, 2, 0], [z[1], -1, 3]]
        out moved = m @ z; out square = transpose(m) @ m; out ranked = sort(z))"}},
      {"long tables", {R"(
        z = normal(zeros(70), 1); path = cumsum(z); ranked = sort(path)
        out middle = ranked[35]; out range = max(path) - min(path); out length = z @ z
        out growth = prod(1 + z / 10))"}},
  };
}

NamedModels wide_models() {
  return {
      {"a table", {R"(
        param level = 2
        path = cumsum(normal(zeros(301), 1))
        out start = path[1]; out known = level + cumsum(zeros(40) + 1); out walk = path; out fixed = level
        out rises = path[301] > 0
        report gap = mean(start) - mean(rises))"}},
      {"a loop", {R"(
        s = 0
        for i in 1:23 { for j in 1:13 { s += uniform(0, 1); out r[i, j] = s } }
        report ratio = mean(r[23, 13]) / mean(r[2, 1]))"}},
      {"many pairs", {R"(
        z = normal(0, 1)
        for k in 1:20 { out p[k] = sin(k * z) + uniform(0, 1) }
        report all = sum(k in 1:20, mean(p[k])))"}},
  };
}

NamedModels largest_models() {
  constexpr int kSide = 150;
  constexpr int kCells = kSide * kSide;
  return {
      {"product",
       {.text = fmt::format("param m[,]; out y = m @ m @ normal(zeros({}), 1)", kSide),
        .data = {waves("m", kCells, kSide)}}},
      {"data",
       {.text = "param y[]; centre = normal(0, 1); sum(log(1 + (y - centre)^2))",
        .data = {waves("y", model::kMaxTableCells)}}},
      {"results",
       {.text = "param strikes[]; out price = max(normal(0, 1) - strikes, 0)",
        .data = {waves("strikes", model::kMaxResults)}}},
  };
}

std::map<std::string, model::Source> binning_models() {
  return {
      {"one", {"report q = median(normal(0, 1))"}},
      {"atoms", {"k = poisson(2); report q = quantile(k, [0.1353, 0.5]); report h = histogram(k, 4, 0, 4)"}},
      {"logarithmic", {"y = exp(normal(0, 3)); report q = shortfall(y, 0.9); report h = histogram(y, 5000)"}},
      {"many", {"t = normal(zeros(3), 1); report q = quantile(t, cumsum(zeros(30) + 1) / 31)"}},
      {"weighted",
       {"y = normal(0, 1); log_weight(log(y > -1) - 30 * y); report q = median(y); report h = histogram(y, "
        "9)"}},
      {"integral", {"over x = -3:3; report h = histogram(x, 7, -2, 2, sin(x))"}},
      {"wide", {"out t = normal(zeros(40), 1); report q = median(t[40]); report h = histogram(t[1], 9)"}},
  };
}

}  // namespace mcpi::test
