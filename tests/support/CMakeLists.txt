add_library(mcpi_test_support STATIC jobs.cc)
target_link_libraries(mcpi_test_support PUBLIC mcpi_cpu GTest::gmock)
target_compile_options(mcpi_test_support PRIVATE -O1)

# Each backend's test program instantiates this suite.
add_library(mcpi_conformance OBJECT conformance.cc)
target_link_libraries(mcpi_conformance PUBLIC mcpi_test_support)
target_compile_options(mcpi_conformance PRIVATE -O1)
