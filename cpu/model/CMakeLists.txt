find_package(hwy CONFIG REQUIRED)

add_library(mcpi_cpu_model STATIC
  batch.cc bound_program.cc interpreter.cc kernels.cc result_ranges.cc row_layout.cc)
target_link_libraries(mcpi_cpu_model PUBLIC mcpi_core mcpi_model hwy::hwy)
target_compile_definitions(
  mcpi_cpu_model
  PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
set_source_files_properties(kernels.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# glibc has all the vector functions that we use from 2.35, on x86-64.
include(CheckLibraryExists)
check_library_exists(mvec _ZGVdN4v_erfc "" MCPI_HAS_LIBMVEC)
if(MCPI_HAS_LIBMVEC)
  target_link_libraries(mcpi_cpu_model PRIVATE mvec)
else()
  message(NOTICE "mcpi: there is no recent libmvec, so models on the CPU call exp, log and the like one value at a time.")
endif()
target_compile_definitions(mcpi_cpu_model PRIVATE MCPI_HAS_LIBMVEC=$<BOOL:${MCPI_HAS_LIBMVEC}>)
