add_library(mcpi_core INTERFACE)
target_include_directories(mcpi_core INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(mcpi_core INTERFACE fmt::fmt Boost::headers)
