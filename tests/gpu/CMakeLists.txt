mcpi_test(gpu SOURCES availability_test.cc conformance_test.cc hit_filter_test.cc LIBRARIES mcpi_conformance mcpi_gpu)
if(MCPI_HAS_CUDA)
  target_sources(mcpi-gpu-test PRIVATE batches_test.cc compiler_test.cc curand_test.cc kernel_cache_test.cc
                                       model_kernel_test.cc quick_math_test.cc source_test.cc)
  set_source_files_properties(curand_test.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
