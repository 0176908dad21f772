mcpi_test(core SOURCES philox_test.cc LIBRARIES mcpi_core)
