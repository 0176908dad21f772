mcpi_test(cpu-model
  SOURCES batch_test.cc interpreter_test.cc kernels_test.cc result_ranges_test.cc
  LIBRARIES mcpi_cpu_model mcpi_model_testing)
