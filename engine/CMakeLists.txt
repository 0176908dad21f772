configure_file(version.h.in version.h @ONLY)

add_library(
  mcpi_engine STATIC
  adapt/adapter.cc
  adapt/directions.cc
  adapt/focus.cc
  adapt/goals.cc
  adapt/learners.cc
  adapt/lookout.cc
  adapt/trial.cc
  job/adapting.cc
  job/forecast.cc
  job/job.cc
  job/learning.cc
  job/model_problem.cc
  job/narrowest_bounds.cc
  job/pilot.cc
  job/plan.cc
  job/points.cc
  job/sizes.cc
  job/warning_groups.cc
  layout.cc
  ledger/assessment.cc
  ledger/bin_ledger.cc
  ledger/histogram_statistics.cc
  ledger/influence.cc
  ledger/model_facts.cc
  ledger/model_ledger.cc
  ledger/model_summary.cc
  ledger/moment_statistics.cc
  ledger/pi_ledger.cc
  ledger/quantile_statistics.cc
  ledger/report_assessment.cc
  ledger/rounding.cc
  ledger/row_ledger.cc
  ledger/tail_ledger.cc
  ledger/weight_statistics.cc
  schedule/admission.cc
  schedule/costs.cc
  schedule/device_queue.cc
  schedule/devices.cc
  schedule/engine.cc
  schedule/engine_loans.cc
  schedule/engine_review.cc
  schedule/engine_setup.cc
  schedule/engine_slices.cc
  schedule/fair_pool.cc
  schedule/machine.cc
  state/bytes.cc
  state/fingerprint.cc
  state/identity.cc
  state/records.cc
  state/saved_method.cc
  state/saved_moments.cc)
target_include_directories(mcpi_engine PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(mcpi_engine PUBLIC mcpi_core mcpi_model Threads::Threads)
