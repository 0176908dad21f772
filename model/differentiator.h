// Compiles a model with the derivatives that its source asks for. docs/derivatives.md gives the methods.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/derive/derived_reports.h"
#include "model/derive/differences.h"
#include "model/derive/tangents.h"
#include "model/pipeline.h"

namespace mcpi::model {

// It throws as `compile` does.
class Differentiator {
 public:
  // Three results of the model, from which a pilot tells how well a param's step suits it.
  struct Gauge {
    int param;
    int base;
    int fine;  // Its differences in that param.
    int coarse;
    bool is_shown;  // Whether those are a result of the reply, in its own unit.
  };

  // `learned` are the values of the same model without derivatives.
  Differentiator(Source source, Aim aim, Method method, Precision precision, std::span<const double> learned);
  Differentiator(const Differentiator&) = delete;
  Differentiator& operator=(const Differentiator&) = delete;

  std::span<const Trace::Param> params() const { return workspace_.trace().params; }
  std::span<const Gauge> gauges() const { return gauges_; }  // A param with none needs no step.

  // Why the model would be refused with a param moved so far, if it would.
  std::optional<std::string> objection(int param, double nudge) const;

  Model model(std::span<const learn::Step> steps) const;  // They go by param.

 private:
  Program write_bases(const Nudges& nudges, Bases& bases, Workspace& workspace) const;
  void plan_gauges(const Program& program, const Bases& bases);
  void plan_tangents();
  void write_tangents(Program& program, Workspace& workspace) const;
  int place_along(const Column& column) const;
  std::vector<double> values_at(const Point& point, std::span<const learn::Step> steps) const;
  Program with_columns(std::span<const learn::Step> steps, Workspace& workspace) const;

  Source source_;
  Aim aim_;
  Method method_;
  Precision precision_;
  std::vector<double> learned_;
  Text text_;
  Syntax syntax_;

  Workspace workspace_;
  Program program_;      // With its bases, and then each order of tangents.
  std::string listing_;  // Of its code, which a moved param must not change.
  int bases_end_ = 0;
  std::int64_t work_ = 0;  // Of compiling that.
  Columns columns_;
  std::vector<DerivedReport> reports_;
  std::vector<Gauge> gauges_;
  std::array<std::vector<Tangent>, 2> tangents_;  // By order.
  std::map<Tangent, int> tangent_places_;
};

}  // namespace mcpi::model
