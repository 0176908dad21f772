// Charts as self-contained SVG.
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "client/plot/chart.h"

namespace mcpi::plot {
namespace {

constexpr int kLeftMargin = 112;
constexpr int kTopMargin = 48;
constexpr int kBottomMargin = 60;
constexpr int kLegendWidth = 210;
constexpr int kHeadingHeight = 36;
constexpr int kGutter = 28;
constexpr int kMostColumns = 4;

std::string escaped(std::string_view text) {
  return absl::StrReplaceAll(std::string(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string stroked(std::string_view path, const Pen& pen) {
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"{}/>)"
      "\n",
      path, pen.colour, pen.width, pen.dashed ? R"( stroke-dasharray="5 5")" : "");
}

std::string filled(std::string_view path, std::string_view colour, double opacity = 0.2) {
  return fmt::format("<path d=\"{}Z\" fill=\"{}\" fill-opacity=\"{}\"/>\n", path, colour, opacity);
}

// 1 or -1 for an infinity, and otherwise 0.
double direction_of(double coordinate) { return std::isinf(coordinate) ? std::copysign(1.0, coordinate) : 0; }

// Its tip is at (x, y), and it points along (dx, dy).
std::string arrow_head(double x, double y, double dx, double dy) {
  return fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}L{:.1f} {:.1f}", x - 7 * dx - 4 * dy, y - 7 * dy - 4 * dx,
                     x, y, x - 7 * dx + 4 * dy, y - 7 * dy + 4 * dx);
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view markup) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, markup);
}

// One chart's markup, about the top left corner of its axes.
class Drawing {
 public:
  explicit Drawing(const Chart& chart)
      : title_(chart.title()), x_(chart.x()), y_(chart.y()), width_(chart.width()), height_(chart.height()) {
    for (const Mark& mark : chart.marks()) draw(mark);
  }

  int left_margin() const;
  std::string frame() const;
  const std::string& marks() const { return marks_; }
  const std::string& legend() const { return legend_; }

 private:
  double across(double x) const;
  double down(double y) const;
  std::string place(const Point& point) const;
  void draw(const Mark& mark);
  void line(std::span<const Point> points, const Pen& pen, std::string_view label);
  void dots(std::span<const Point> points, const Pen& pen, std::string_view label);
  void band(std::span<const Point> lower, std::span<const Point> upper, std::string_view colour,
            std::string_view label);
  void error_bars(std::span<const Point> lower, std::span<const Point> upper, const Pen& pen,
                  std::string_view label);
  void bars(std::span<const Point> ends, double thickness, std::string_view colour, std::string_view label);
  void mark_open_ends(std::span<const Point> ends, std::string_view colour);
  void add_to_legend(std::string_view swatch, std::string_view label);

  std::string title_;
  Axis x_, y_;
  int width_, height_;
  std::string marks_;
  std::string legend_;
  int legend_lines_ = 0;
  bool has_open_end_ = false;
};

// Renderers misdraw coordinates that are far outside the picture.
double Drawing::across(double x) const { return std::clamp(x_.share(x), -50.0, 50.0) * width_; }
double Drawing::down(double y) const { return (1 - std::clamp(y_.share(y), -50.0, 50.0)) * height_; }

std::string Drawing::place(const Point& point) const {
  return fmt::format("{:.1f} {:.1f}", across(point.x), down(point.y));
}

void Drawing::draw(const Mark& mark) {
  const auto& [kind, pen, label, points, upper] = mark;
  switch (kind) {
    case Mark::Kind::kLine: line(points, pen, label); break;
    case Mark::Kind::kDots: dots(points, pen, label); break;
    case Mark::Kind::kBand: band(points, upper, pen.colour, label); break;
    case Mark::Kind::kErrorBars: error_bars(points, upper, pen, label); break;
    case Mark::Kind::kBars: bars(points, pen.width, pen.colour, label); break;
    case Mark::Kind::kNote: add_to_legend("", label); break;
  }
}

void Drawing::line(std::span<const Point> points, const Pen& pen, std::string_view label) {
  std::string path;
  for (const Point& point : points) path += (path.empty() ? "M" : "L") + place(point);
  marks_ += stroked(path, pen);
  add_to_legend(stroked("M0 0h26", pen), label);
}

// A dot is a line of no length, with round ends.
void Drawing::dots(std::span<const Point> points, const Pen& pen, std::string_view label) {
  std::string path;
  for (const Point& point : points) path += fmt::format("M{}h0", place(point));
  marks_ += stroked(path, pen);
  add_to_legend(stroked("M13 0h0", {pen.colour, 8}), label);
}

void Drawing::band(std::span<const Point> lower, std::span<const Point> upper, std::string_view colour,
                   std::string_view label) {
  std::string path;
  for (const Point& point : lower) path += (path.empty() ? "M" : "L") + place(point);
  for (std::size_t i = upper.size(); i > 0; --i) path += "L" + place(upper[i - 1]);
  marks_ += filled(path, colour);
  add_to_legend(filled("M0 -7h26v14h-26", colour), label);
  for (const auto ends : {lower, upper}) mark_open_ends(ends, colour);
}

void Drawing::error_bars(std::span<const Point> lower, std::span<const Point> upper, const Pen& pen,
                         std::string_view label) {
  std::string path;
  for (std::size_t i = 0; i < lower.size(); ++i)
    path += fmt::format("M{}L{}", place(lower[i]), place(upper[i]));
  marks_ += stroked(path, pen);
  add_to_legend(stroked("M13 -7v14", pen), label);
  for (const auto ends : {lower, upper}) mark_open_ends(ends, pen.colour);
}

void Drawing::bars(std::span<const Point> ends, double thickness, std::string_view colour,
                   std::string_view label) {
  for (const auto& [x, y] : ends) {
    marks_ += filled(fmt::format("M{}H{:.1f}V{:.1f}H{:.1f}", place({0, y + thickness / 2}), across(x),
                                 down(y - thickness / 2), across(0)),
                     colour, 1);
  }
  add_to_legend(filled("M0 -7h26v14h-26", colour, 1), label);
}

void Drawing::mark_open_ends(std::span<const Point> ends, std::string_view colour) {
  std::string path;
  for (const auto& [x, y] : ends) {
    if (!std::isinf(x) && !std::isinf(y)) continue;
    path += arrow_head(std::clamp(across(x), 1.0, width_ - 1.0), std::clamp(down(y), 1.0, height_ - 1.0),
                       direction_of(x), -direction_of(y));
  }
  if (path.empty()) return;
  marks_ += stroked(path, {colour, 1.5});
  if (!std::exchange(has_open_end_, true)) {
    add_to_legend(stroked(arrow_head(13, -4, 0, -1), {"#555555", 1.5}), "open interval");
  }
}

void Drawing::add_to_legend(std::string_view swatch, std::string_view label) {
  if (label.empty()) return;
  legend_ += fmt::format("<g transform=\"translate({} {})\">{}{}</g>\n", width_ + 20,
                         12 + 24 * legend_lines_++, swatch, text_at(34, 4.5, "start", escaped(label)));
}

int Drawing::left_margin() const {
  constexpr int kLetterWidth = 8;
  int margin = kLeftMargin;
  for (const std::string& name : y_.names)
    margin = std::max(margin, kLetterWidth * static_cast<int>(name.size() + 2));
  return margin;
}

std::string Drawing::frame() const {
  std::string grid;
  std::string labels;
  for (const Tick& tick : x_.ticks()) {
    grid += fmt::format("M{:.1f} 0v{}", across(tick.at), height_);
    labels += text_at(across(tick.at), height_ + 22, "middle", tick.label);
  }
  for (const Tick& tick : y_.ticks()) {
    grid += fmt::format("M0 {:.1f}h{}", down(tick.at), width_);
    labels += text_at(-8, down(tick.at) + 4.5, "end", tick.label);
  }
  for (std::size_t i = 0; i < y_.names.size(); ++i)
    labels += text_at(-8, down(y_.place_of_name(i)) + 4.5, "end", escaped(y_.names[i]));
  return stroked(grid, {"#e4e4e4", 1}) +
         stroked(fmt::format("M0 0H{}V{}H0Z", width_, height_), {"#555555", 1}) + labels +
         text_at(width_ / 2.0, height_ + 46, "middle", escaped(x_.title)) +
         fmt::format("<g transform=\"rotate(-90)\">{}</g>\n",
                     text_at(-height_ / 2.0, 20 - kLeftMargin, "middle", escaped(y_.title))) +
         fmt::format("<g font-size=\"16\" font-weight=\"bold\">{}</g>\n",
                     text_at(0, -18, "start", escaped(title_)));
}

}  // namespace

std::string Chart::svg(std::string_view title, std::span<const Chart> charts) {
  const Chart& first = charts.front();
  const std::vector<Drawing> drawings(charts.begin(), charts.end());
  const auto count = static_cast<int>(charts.size());
  const int columns = std::min(static_cast<int>(std::ceil(std::sqrt(count))), kMostColumns);
  const int top = count > 1 ? kHeadingHeight : 0;
  const bool one_legend = std::ranges::count(drawings, drawings.front().legend(), &Drawing::legend) == count;
  const int gap = one_legend ? kGutter : kLegendWidth;
  const int left = std::ranges::max_element(drawings, {}, &Drawing::left_margin)->left_margin();
  const int step_across = left + first.width() + gap;
  const int step_down = kTopMargin + first.height() + kBottomMargin;

  std::string body;
  if (count > 1) {
    body = fmt::format("<g font-size=\"20\" font-weight=\"bold\">{}</g>\n",
                       text_at(left, top - 4, "start", escaped(title)));
  }
  for (int i = 0; i < count; ++i) {
    body += fmt::format(
        "<g transform=\"translate({} {})\">\n{}<g clip-path=\"url(#inside)\">\n{}</g>\n{}</g>\n",
        left + i % columns * step_across, top + kTopMargin + i / columns * step_down, drawings[i].frame(),
        drawings[i].marks(), !one_legend || i == columns - 1 ? drawings[i].legend() : "");
  }
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"
     font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#222222">
<title>{title}</title>
<rect width="100%" height="100%" fill="#ffffff"/>
<clipPath id="inside"><rect width="{inner_width}" height="{inner_height}"/></clipPath>
{body}</svg>
)svg",
      fmt::arg("width", columns * step_across - gap + kLegendWidth),
      fmt::arg("height", top + (count + columns - 1) / columns * step_down),
      fmt::arg("title", escaped(title)), fmt::arg("inner_width", first.width()),
      fmt::arg("inner_height", first.height()), fmt::arg("body", body));
}

}  // namespace mcpi::plot
