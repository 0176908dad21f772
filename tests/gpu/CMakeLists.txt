mcpi_test(gpu SOURCES conformance_test.cc hit_filter_test.cc LIBRARIES mcpi_conformance mcpi_gpu)
