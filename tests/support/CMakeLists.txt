# Test programs may run far from the checkout, so the examples are compiled in.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.mc ${PROJECT_SOURCE_DIR}/examples/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
foreach(path IN LISTS examples)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND entries "{\"${name}\", R\"example(${text})example\"},\n")
endforeach()
file(CONFIGURE OUTPUT examples.inc CONTENT "@entries@" @ONLY)

add_library(mcpi_test_support STATIC jobs.cc models.cc)
target_link_libraries(mcpi_test_support PUBLIC mcpi_cpu GTest::gmock)
target_compile_options(mcpi_test_support PRIVATE -O1)

# Each backend's test program instantiates this suite.
add_library(mcpi_conformance OBJECT conformance.cc conformance_examples.cc conformance_integrals.cc
                                    conformance_tallies.cc)
target_link_libraries(mcpi_conformance PUBLIC mcpi_test_support mcpi_model_testing)
target_compile_options(mcpi_conformance PRIVATE -O1)
