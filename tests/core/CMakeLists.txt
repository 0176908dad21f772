mcpi_test(core
  SOURCES diagnosis_test.cc distributions_test.cc merge_counter_test.cc moments_test.cc philox_test.cc
  LIBRARIES mcpi_core)
