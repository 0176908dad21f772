if(NOT MCPI_HAS_CUDA)
  add_library(mcpi_gpu STATIC availability.cc no_cuda.cc)
  target_link_libraries(mcpi_gpu PUBLIC mcpi_engine)
  return()
endif()

find_package(OpenSSL REQUIRED)

add_library(
  mcpi_gpu STATIC
  availability.cc
  count_hits.cu
  gpu_backend.cc
  model/batches.cc
  model/bins_source.cc
  model/compiler.cc
  model/disk_cache.cc
  model/embedded_headers.cc
  model/fixed_kernels.cu
  model/harvest.cc
  model/inputs.cc
  model/kernel_cache.cc
  model/memory_pool.cc
  model/model_kernel.cc
  model/model_loader.cc
  model/module.cc
  model/normal_tables.cc
  model/nvrtc.cc
  model/outputs.cc
  model/sfc32_shape.cc
  model/shape.cc
  model/source.cc
  stream_pool.cc)
target_link_libraries(mcpi_gpu PUBLIC mcpi_engine CUDA::cudart_static ${CMAKE_DL_LIBS} PRIVATE OpenSSL::Crypto)
set_source_files_properties(model/fixed_kernels.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
if(NOT DEFINED MCPI_NVRTC_FOLDER) # Where to look for NVRTC after the library path. Empty for nowhere.
  set(MCPI_NVRTC_FOLDER ${CUDAToolkit_LIBRARY_DIR})
endif()
set_source_files_properties(model/nvrtc.cc PROPERTIES COMPILE_DEFINITIONS MCPI_NVRTC_FOLDER="${MCPI_NVRTC_FOLDER}")

# All that a generated kernel includes.
mcpi_embed(
  ${CMAKE_CURRENT_BINARY_DIR}/headers.inc
  core/bins/binning.h
  core/bins/fixed_sum.h
  core/bins/rules.h
  core/distributions.h
  core/distributions/binomial.h
  core/distributions/count_table.h
  core/distributions/curve_table.h
  core/distributions/draw_table.h
  core/distributions/exponential.h
  core/distributions/fits.h
  core/distributions/gamma.h
  core/distributions/log_ratio.h
  core/distributions/log_ratio_quantile.h
  core/distributions/normal.h
  core/distributions/poisson.h
  core/distributions/special.h
  core/distributions/student_t.h
  core/distributions/truncated_normal.h
  core/distributions/uniform.h
  core/moments.h
  core/moments/accumulator.h
  core/moments/co_moments.h
  core/numeric.h
  core/portable.h
  core/samplers/curand.h
  core/samplers/lattice.h
  core/samplers/mrg31k3p.h
  core/samplers/padding.h
  core/samplers/philox.h
  core/samplers/sfc32.h
  core/samplers/sobol.h
  gpu/model/device/bins.cuh
  gpu/model/device/columns.cuh
  gpu/model/device/draws.cuh
  gpu/model/device/launch.h
  gpu/model/device/operations.cuh
  gpu/model/device/padded_points.cuh
  gpu/model/device/placed_binning.h
  gpu/model/device/points.cuh
  gpu/model/device/quantiles.cuh
  gpu/model/device/quick_math.h
  gpu/model/device/quick_normal.h
  gpu/model/device/sfc32_points.cuh
  gpu/model/device/shared_normal.h
  gpu/model/device/summarize.cuh
  gpu/model/device/summarize_wide.cuh
  gpu/model/device/tabulated.cuh
  gpu/model/device/together.cuh)
