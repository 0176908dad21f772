#include "gpu/model/normal_tables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace mcpi::gpu {
namespace {

// By Newton's method, from the node before: each step squares an error that starts below 1%.
std::vector<NormalNode> solve_for_nodes() {
  const auto slope_at = [](double z) { return std::sqrt(std::numbers::pi / 2) * std::exp(z * z / 2); };
  std::vector<NormalNode> nodes(kNodeCount);
  double z = 0;
  for (u32 i = kNodeCount; i-- > 0;) {
    const double p = numeric::from_bits(u64{kFirstNode + i * kNodeSpacing} << 32);
    for (int step = 0; step < 3; ++step) z += (std::erfc(z / std::numbers::sqrt2) - p) * slope_at(z);
    nodes[i] = {z, slope_at(z)};
  }
  return nodes;
}

// The line for distances from `from` to `to` in one quarter of the words. It passes through the two points of
// Gauss's rule, so that its errors cancel.
NormalLine fit_line(const NormalNode* nodes, u32 quarter, double from, double to) {
  const auto quantile = [&](double distance) {
    const double p = quarter == 0 || quarter == 3 ? distance * 0x1p-32 : 1 - distance * 0x1p-32;
    return (quarter < 2 ? -1 : 1) * normal_size(nodes, p);
  };
  const double inset = (to - from) * 27 / 128;  // With so few bits, 1 - x is exact.
  const double near = quantile(from + inset);
  const double far = quantile(to - inset);
  const auto slope = static_cast<float>((far - near) / (to - from - 2 * inset));
  const auto intercept = static_cast<float>((near + far - slope * (from + to)) / 2);
  return {intercept, quarter % 2 == 0 ? slope : -slope};
}

// What a cubic stands for, at a distance below 2^31.
double ratio_at(const NormalNode* nodes, double distance) {
  return normal_size(nodes, distance * 0x1p-31) / (1 - distance * 0x1p-31);
}

// It passes through the four points of Gauss's rule, and comes from their divided differences.
NormalCubic fit_cubic(const NormalNode* nodes, double from, double to) {
  std::array x = {9.0, 42.0, 86.0, 119.0};  // In 128ths.
  std::array<double, 4> c{};
  for (int i = 0; i < 4; ++i) {
    x[i] = from + (to - from) * x[i] / 128;
    c[i] = ratio_at(nodes, x[i]);
  }
  for (int order = 1; order < 4; ++order) {
    for (int i = 3; i >= order; --i) c[i] = (c[i] - c[i - 1]) / (x[i] - x[i - order]);
  }
  for (int order = 2; order >= 0; --order) {
    for (int i = order; i < 3; ++i) c[i] -= x[order] * c[i + 1];
  }
  NormalCubic cubic{};
  std::ranges::transform(c, cubic.terms, [](double each) { return static_cast<float>(each); });
  return cubic;
}

std::vector<NormalCubic> fit_cubics(const NormalNode* nodes) {
  std::vector<NormalCubic> cubics(NormalCubic::kCount);
  const auto entry = [&](u32 bits) -> NormalCubic& {
    return cubics[(bits & NormalCubic::kKeyBits) / NormalCubic::kSpacing];
  };
  for (u32 bits = numeric::float_bits(1.0f); bits < numeric::float_bits(0x1p31f);
       bits += NormalCubic::kSpacing)
    entry(bits) =
        fit_cubic(nodes, std::bit_cast<float>(bits), std::bit_cast<float>(bits + NormalCubic::kSpacing));

  // The least distance and the greatest share a key with no other, so a line through the two serves both.
  const auto at_end = static_cast<float>(ratio_at(nodes, 0.5));
  const double at_middle = std::sqrt(std::numbers::pi / 2);
  entry(numeric::float_bits(0.5f)) = {{at_end, static_cast<float>((at_middle - at_end) * 0x1p-31)}};
  return cubics;
}

}  // namespace

NormalTables make_normal_tables() {
  NormalTables tables{solve_for_nodes(), std::vector<NormalLine>(kLineCount)};
  for (u32 quarter = 0; quarter < 4; ++quarter) {
    for (u32 bits = numeric::float_bits(1.0f); bits <= numeric::float_bits(0x1p31f); bits += kLineSpacing) {
      // A distance that rounds up to 2^31 keeps to the line before.
      const u32 start = std::min(bits, numeric::float_bits(0x1p31f) - kLineSpacing);
      const auto from = std::bit_cast<float>(start);
      const auto to = std::bit_cast<float>(start + kLineSpacing);
      tables.lines[line_key(quarter << 30, std::bit_cast<float>(bits)) / kLineSpacing] =
          fit_line(tables.nodes.data(), quarter, from, to);
    }
  }
  tables.cubics = fit_cubics(tables.nodes.data());
  return tables;
}

}  // namespace mcpi::gpu
