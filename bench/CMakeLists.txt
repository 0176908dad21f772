add_executable(mcpi-bench calls.cc cluster.cc idle.cc load.cc main.cc memory.cc server_process.cc sharing.cc)
target_link_libraries(mcpi-bench PRIVATE mcpi_client fmt::fmt)
add_dependencies(mcpi-bench mcpi-server)

add_executable(mcpi-bench-peers native/loops.cc native/main.cc)
target_include_directories(mcpi-bench-peers PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mcpi-bench-peers PRIVATE fmt::fmt)

if(MCPI_HAS_CUDA)
  target_sources(mcpi-bench-peers PRIVATE native/model_kernels.cu native/pi_kernels.cu)
  target_compile_definitions(mcpi-bench-peers PRIVATE MCPI_HAS_CUDA)
  target_compile_options(mcpi-bench-peers PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math --compress-mode=size>)
  target_link_libraries(mcpi-bench-peers PRIVATE CUDA::curand)
endif()
