# Back ends' property tests link this too.
add_library(mcpi_model_testing STATIC invariants.cc probes.cc random_model.cc)
target_link_libraries(mcpi_model_testing PUBLIC mcpi_model)
target_compile_options(mcpi_model_testing PRIVATE -O1)

mcpi_test(
  model
  SOURCES adapt/method_test.cc derive/sensitivity_test.cc derive/tangents_test.cc examples_test.cc
          lower/draws_test.cc lower/language_test.cc lower/mistakes_test.cc lower/results_test.cc
          lower/statistics_test.cc lower/structure_test.cc lower/tables_test.cc ir/fixed_draws_test.cc ir/operations_test.cc
          ir/program_test.cc ir/rewriter_test.cc ir/verify_test.cc eval/report_test.cc passes/ranges_test.cc
          quicken_test.cc
  LIBRARIES mcpi_model_testing)
target_compile_definitions(mcpi-model-test PRIVATE MCPI_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
