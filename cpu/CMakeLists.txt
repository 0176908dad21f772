find_package(hwy CONFIG REQUIRED)

add_library(mcpi_cpu STATIC count_hits.cc cpu_backend.cc)
target_link_libraries(mcpi_cpu PUBLIC mcpi_engine hwy::hwy)

# Highway compiles a kernel by including its file again for each instruction set. These two sets add nothing
# that the kernels use, and SVE's vectors have no size that a struct could hold.
set_target_properties(mcpi_cpu PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(
  mcpi_cpu PUBLIC "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
