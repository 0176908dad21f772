# Builds with the conda-forge environment that $CMAKE_PREFIX_PATH names, and nothing of the host's.
set(prefix $ENV{CMAKE_PREFIX_PATH})
set(CMAKE_C_COMPILER ${prefix}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${prefix}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_CUDA_COMPILER ${prefix}/bin/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${prefix}/lib)

set(CMAKE_FIND_ROOT_PATH ${prefix} ${prefix}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
