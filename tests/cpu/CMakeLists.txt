mcpi_test(
  cpu
  SOURCES conformance_test.cc hit_filter_test.cc model/batch_test.cc model/interpreter_test.cc
          model/kernels_test.cc model/machine_code_test.cc model/running_lanes_test.cc model/scratch_test.cc
          model/sources_test.cc
  LIBRARIES mcpi_conformance)
set_source_files_properties(hit_filter_test.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
