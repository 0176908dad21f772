mcpi_test(gpu
  SOURCES availability_test.cc batches_test.cc compiler_test.cc conformance_test.cc hit_filter_test.cc
          opencl/amd_test.cc opencl/choose_test.cc opencl/kernels_test.cc opencl/limits_test.cc quick_math_test.cc
  LIBRARIES mcpi_conformance mcpi_gpu)
if(MCPI_HAS_CUDA)
  target_sources(mcpi-gpu-test PRIVATE curand_test.cc kernel_cache_test.cc model_kernel_test.cc source_test.cc)
  set_source_files_properties(curand_test.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
