add_executable(mcpi-bench cluster.cc load.cc main.cc memory.cc random123_baseline.cc server_process.cc speed.cc)
target_link_libraries(mcpi-bench PRIVATE mcpi_client fmt::fmt)
add_dependencies(mcpi-bench mcpi-server)

# The baseline is the scalar loop, so the compiler must not vectorize it.
set_source_files_properties(random123_baseline.cc PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(MCPI_HAS_CUDA)
  target_sources(mcpi-bench PRIVATE curand_baselines.cu)
  target_compile_definitions(mcpi-bench PRIVATE MCPI_HAS_CUDA)
  target_link_libraries(mcpi-bench PRIVATE CUDA::curand)

  add_executable(mcpi-bench-kernels model_kernels.cu)
  target_include_directories(mcpi-bench-kernels PRIVATE ${PROJECT_SOURCE_DIR})
endif()
