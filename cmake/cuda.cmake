# Sets MCPI_HAS_CUDA, and enables the language, where there is a toolkit that can build the CUDA back end.
include(CheckLanguage)

set(MCPI_HAS_CUDA OFF)
if(NOT MCPI_CUDA)
  message(NOTICE "mcpi: MCPI_CUDA is off, so this build reaches GPUs only through OpenCL.")
  return()
endif()

check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE) # Look again next time: the toolkit may have been installed.
  find_program(nvcc nvcc NO_CACHE NO_DEFAULT_PATH PATHS ENV PATH)
  if(nvcc)
    message(NOTICE "mcpi: ${nvcc} cannot compile a test program, so this build reaches GPUs only through OpenCL. The logs in "
                   "${CMAKE_BINARY_DIR}/CMakeFiles say why. With glibc 2.42 or later, use CUDA 13.2 or later.")
  else()
    message(NOTICE "mcpi: nvcc is not on the PATH, so this build reaches GPUs only through OpenCL.")
  endif()
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
string(REGEX MATCH "release ([0-9.]+)" _ "${nvcc_banner}")
if(CMAKE_MATCH_1 VERSION_LESS 12.9) # The first whose NVRTC has --no-cache.
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(NOTICE "mcpi: the CUDA back end needs CUDA 12.9 and nvcc is ${CMAKE_MATCH_1}, so this build reaches GPUs only through OpenCL.")
  return()
endif()

# Native code from Turing to Blackwell. Any other card compiles the PTX when it first starts.
set(CMAKE_CUDA_ARCHITECTURES 75 80-real 86-real 89-real 90-real 100-real 120-real
    CACHE STRING "GPU architectures to compile for")
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(MCPI_HAS_CUDA ON)

# CMake 3.25 knows no C++20 flag for nvcc, and would silently build as C++17.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # The shared runtime would be one more thing to ship.

set(cuda_flags -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers)
if(MCPI_WERROR)
  list(APPEND cuda_flags --Werror=all-warnings -Xcompiler=-Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
