mcpi_test(
  core
  SOURCES diagnosis_test.cc distributions_test.cc hit_test_test.cc intervals_test.cc lattice_test.cc
          merge_counter_test.cc moments_test.cc mrg31k3p_test.cc philox_test.cc point_stream_test.cc
          quantiles_test.cc sobol_test.cc
  LIBRARIES mcpi_core)

add_executable(mcpi-words words.cc)
target_link_libraries(mcpi-words PRIVATE mcpi_core)
