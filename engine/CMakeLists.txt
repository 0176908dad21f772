configure_file(version.h.in version.h @ONLY)

add_library(
  mcpi_engine STATIC
  assessment.cc
  device_queue.cc
  devices.cc
  engine.cc
  engine_setup.cc
  forecast.cc
  job.cc
  layout.cc
  model_ledger.cc
  model_problem.cc
  model_summary.cc
  pi_ledger.cc
  plan.cc
  points.cc
  rounding.cc
  saved_moments.cc
  state.cc
  words.cc)
target_include_directories(mcpi_engine PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(mcpi_engine PUBLIC mcpi_core mcpi_model Threads::Threads)
