mcpi_test(core SOURCES hit_test_test.cc intervals_test.cc lattice_test.cc mrg31k3p_test.cc philox_test.cc
                       point_stream_test.cc sobol_test.cc LIBRARIES mcpi_core)
