find_path(MCPI_OPENCL_HEADERS CL/opencl.hpp REQUIRED) # The library itself is loaded when it is needed.

add_library(
  mcpi_gpu STATIC
  availability.cc
  backends.cc
  model/batches.cc
  model/compiler.cc
  model/embedded_headers.cc
  model/normal_tables.cc
  model/outputs.cc
  model/sfc32_shape.cc
  model/shape.cc
  model/source_writer.cc
  opencl/api.cc
  opencl/backend.cc
  opencl/choose.cc
  opencl/context.cc
  opencl/devices.cc
  opencl/fit.cc
  opencl/inputs.cc
  opencl/leaves.cc
  opencl/model_kernel.cc
  opencl/pi_kernel.cc
  opencl/sampler_table.cc
  opencl/source.cc)
target_include_directories(mcpi_gpu SYSTEM PUBLIC ${MCPI_OPENCL_HEADERS})
target_link_libraries(mcpi_gpu PUBLIC mcpi_engine ${CMAKE_DL_LIBS})

# All that a kernel may include.
file(GLOB_RECURSE shared RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS model/device/* opencl/device/*
     ${PROJECT_SOURCE_DIR}/core/distributions/*.h ${PROJECT_SOURCE_DIR}/core/samplers/*.h)
mcpi_embed(
  ${CMAKE_CURRENT_BINARY_DIR}/headers.inc
  ${shared}
  core/bins/binning.h
  core/bins/digits.h
  core/bins/fixed_sum.h
  core/bins/rules.h
  core/distributions.h
  core/hit_test.h
  core/moments.h
  core/moments/accumulator.h
  core/moments/co_moments.h
  core/numeric.cl
  core/numeric.h
  core/portable.h
  gpu/hit_filter.h)

if(NOT MCPI_HAS_CUDA)
  target_sources(mcpi_gpu PRIVATE no_cuda.cc)
  return()
endif()

find_package(OpenSSL REQUIRED)
target_sources(
  mcpi_gpu
  PRIVATE count_hits.cu
          cuda_backend.cc
          model/bins_source.cc
          model/disk_cache.cc
          model/fixed_kernels.cu
          model/harvest.cc
          model/inputs.cc
          model/kernel_cache.cc
          model/memory_pool.cc
          model/model_kernel.cc
          model/model_loader.cc
          model/module.cc
          model/nvrtc.cc
          model/source.cc
          stream_pool.cc)
target_link_libraries(mcpi_gpu PUBLIC CUDA::cudart_static PRIVATE OpenSSL::Crypto)
set_source_files_properties(model/fixed_kernels.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
if(NOT DEFINED MCPI_NVRTC_FOLDER) # Where to look for NVRTC after the library path. Empty for nowhere.
  set(MCPI_NVRTC_FOLDER ${CUDAToolkit_LIBRARY_DIR})
endif()
set_source_files_properties(model/nvrtc.cc PROPERTIES COMPILE_DEFINITIONS MCPI_NVRTC_FOLDER="${MCPI_NVRTC_FOLDER}")
