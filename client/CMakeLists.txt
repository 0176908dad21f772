add_library(mcpi_client SHARED call_queue.cc client.cc connection.cc embedded.cc failure.cc older_server.cc
                               param_list.cc resumable_job.cc)
set_target_properties(mcpi_client PROPERTIES OUTPUT_NAME mcpi-client SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(mcpi_client PUBLIC cxx_std_20)
target_link_libraries(mcpi_client PUBLIC mcpi_proto PRIVATE mcpi_service absl::strings fmt::fmt)

find_path(MCPI_UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

add_library(mcpi_c SHARED c/mcpi.cc c/translate.cc)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/c/mcpi.map)
set_target_properties(mcpi_c PROPERTIES OUTPUT_NAME mcpi-c SOVERSION 0 LINK_DEPENDS ${exports})
target_include_directories(mcpi_c SYSTEM PRIVATE ${MCPI_UTF8_INCLUDE_DIR}
                           INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/proto/generated>)
target_link_libraries(mcpi_c PRIVATE mcpi_client)
target_link_options(mcpi_c PRIVATE LINKER:--version-script=${exports})

add_library(
  mcpi_cli STATIC
  cli/adaptation.cc cli/bars.cc cli/block_choice.cc cli/cell_block.cc cli/cell_number.cc cli/cell_range.cc
  cli/checkpoint.cc cli/column_choice.cc cli/compare.cc cli/comparison_table.cc cli/csv.cc cli/data_block.cc
  cli/data_column.cc cli/data_file.cc cli/data_input.cc cli/ending.cc cli/estimate.cc cli/header_row.cc
  cli/info.cc cli/jobs.cc cli/methods.cc cli/model_input.cc cli/numbers.cc cli/output_file.cc cli/points.cc
  cli/ranking_table.cc cli/report.cc cli/result_csv.cc cli/result_text.cc cli/sample.cc cli/separator.cc
  cli/sheet.cc cli/summary_row.cc cli/sweep.cc cli/sweep_checkpoint.cc cli/sweep_grid.cc cli/sweep_table.cc
  cli/table_params.cc cli/terminal.cc cli/text_file.cc cli/warnings.cc histogram.cc plot/axis.cc plot/chart.cc
  plot/curve.cc plot/histogram_chart.cc plot/picture.cc plot/plots.cc plot/ranking_chart.cc plot/svg.cc
  plot/sweep_plot.cc ranking.cc result_tables.cc sweep_series.cc)
set_target_properties(mcpi_cli PROPERTIES UNITY_BUILD_BATCH_SIZE 0) # Each unit would parse protobuf's headers.
target_include_directories(mcpi_cli SYSTEM PRIVATE ${MCPI_UTF8_INCLUDE_DIR})
target_link_libraries(mcpi_cli PUBLIC mcpi_client fmt::fmt absl::strings)

add_library(mcpi_command_line STATIC cli/command_line.cc)
target_compile_definitions(mcpi_command_line PRIVATE MCPI_VERSION="${PROJECT_VERSION}")
target_compile_options(mcpi_command_line PRIVATE -O1) # CLI11 is slow to compile, and runs once.
target_link_libraries(mcpi_command_line PUBLIC mcpi_cli PRIVATE CLI11::CLI11)

add_subdirectory(ui)

add_executable(mcpi-client cli/main.cc)
target_link_libraries(mcpi-client PRIVATE mcpi_command_line mcpi_ui)
