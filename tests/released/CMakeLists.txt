file(GLOB pins RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/data/0.*/*.txt)
mcpi_embed(${CMAKE_CURRENT_BINARY_DIR}/files.inc ${pins})

add_library(mcpi_pins STATIC pins.cc)
target_link_libraries(mcpi_pins PUBLIC mcpi_engine)
target_compile_options(mcpi_pins PRIVATE -O1)
target_compile_definitions(mcpi_pins
                           PRIVATE MCPI_CUDA_RELEASE="${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}")

mcpi_test(released SOURCES lowering_test.cc LIBRARIES mcpi_pins)

add_executable(mcpi-pin EXCLUDE_FROM_ALL pin.cc)
target_link_libraries(mcpi-pin PRIVATE mcpi_pins mcpi_cpu mcpi_gpu)
