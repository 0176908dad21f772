mcpi_test(cpu SOURCES conformance_test.cc hit_filter_test.cc LIBRARIES mcpi_conformance)
set_target_properties(mcpi-cpu-test PROPERTIES UNITY_BUILD OFF)
