#include "client/ui/charts.h"

namespace mcpi::ui {
namespace {

const char* name_of(plot::Mark::Kind kind) {
  switch (kind) {
    case plot::Mark::Kind::kLine: return "line";
    case plot::Mark::Kind::kDots: return "dots";
    case plot::Mark::Kind::kBand: return "band";
    case plot::Mark::Kind::kErrorBars: return "errorBars";
    case plot::Mark::Kind::kBars: return "bars";
    case plot::Mark::Kind::kNote: return "note";
  }
  __builtin_unreachable();
}

void copy_axis(const plot::Axis& from, page::Axis& to) {
  to.set_title(from.title);
  to.set_low(from.low);
  to.set_high(from.high);
  to.set_logarithmic(from.logarithmic);
  to.mutable_names()->Add(from.names.begin(), from.names.end());
}

void copy_points(const std::vector<plot::Point>& from, google::protobuf::RepeatedPtrField<page::Point>& to) {
  for (const auto& [x, y] : from) {
    page::Point& point = *to.Add();
    point.set_x(x);
    point.set_y(y);
  }
}

void copy_mark(const plot::Mark& from, page::Mark& to) {
  to.set_kind(name_of(from.kind));
  to.set_colour(std::string(from.pen.colour));
  to.set_width(from.pen.width);
  to.set_dashed(from.pen.dashed);
  to.set_label(from.label);
  copy_points(from.points, *to.mutable_points());
  copy_points(from.upper, *to.mutable_upper());
}

}  // namespace

page::Chart for_the_page(const plot::Chart& chart) {
  page::Chart shown;
  shown.set_title(chart.title().substr(0, chart.title().rfind(", seed ")));  // It is among the notes.
  shown.set_square(chart.width() == chart.height());
  copy_axis(chart.x(), *shown.mutable_x());
  copy_axis(chart.y(), *shown.mutable_y());
  for (const plot::Mark& mark : chart.marks()) copy_mark(mark, *shown.add_marks());
  return shown;
}

}  // namespace mcpi::ui
