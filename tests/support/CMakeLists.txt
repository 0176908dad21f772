# Test programs may run far from the checkout, so the examples are compiled in.
file(GLOB examples RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.mc
     ${PROJECT_SOURCE_DIR}/examples/*.csv)
mcpi_embed(${CMAKE_CURRENT_BINARY_DIR}/examples.inc ${examples})

add_library(mcpi_test_support STATIC derivative_models.cc hard_models.cc jobs.cc models.cc)
target_link_libraries(mcpi_test_support PUBLIC mcpi_cpu GTest::gmock)
target_compile_options(mcpi_test_support PRIVATE -O1)

# Each backend's test program instantiates this suite.
add_library(
  mcpi_conformance OBJECT
  conformance.cc
  conformance_adapt.cc
  conformance_derivatives.cc
  conformance_draws.cc
  conformance_examples.cc
  conformance_integrals.cc
  conformance_language.cc
  conformance_operations.cc
  conformance_released.cc
  conformance_statistics.cc
  conformance_tallies.cc
  language_models.cc
  plain_tally.cc)
target_link_libraries(mcpi_conformance PUBLIC mcpi_test_support mcpi_model_testing mcpi_pins)
target_compile_options(mcpi_conformance PRIVATE -O1)
