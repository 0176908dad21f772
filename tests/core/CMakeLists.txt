mcpi_test(core SOURCES distributions_test.cc philox_test.cc LIBRARIES mcpi_core)
