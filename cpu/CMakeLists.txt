find_package(hwy CONFIG REQUIRED)
find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)

set(simd_sources count_hits.cc model/kernels.cc model/sources.cc)
add_library(mcpi_cpu STATIC ${simd_sources} cpu_backend.cc model/batch.cc model/binner.cc model/bound_program.cc
                            model/chains.cc model/interpreter.cc model/machine_code.cc model/row_layout.cc
                            model/running_lanes.cc model/scratch.cc model/slice_runner.cc)
target_include_directories(mcpi_cpu SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
set_source_files_properties(model/machine_code.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(mcpi_cpu PUBLIC mcpi_engine hwy::hwy)

# Highway compiles a kernel by including its file again for each instruction set. These two sets add nothing
# that the kernels use, and SVE's vectors have no size that a struct could hold.
set_source_files_properties(${simd_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(
  mcpi_cpu PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# glibc has vector functions on x86-64.
include(CheckLibraryExists)
check_library_exists(mvec _ZGVdN4v_exp "" MCPI_HAS_LIBMVEC)
if(MCPI_HAS_LIBMVEC)
  target_link_libraries(mcpi_cpu PRIVATE mvec)
else()
  message(NOTICE "mcpi: there is no libmvec, so models on the CPU call exp, log and the like one value at a time.")
endif()
target_compile_definitions(mcpi_cpu PRIVATE MCPI_HAS_LIBMVEC=$<BOOL:${MCPI_HAS_LIBMVEC}>)
