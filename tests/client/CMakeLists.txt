mcpi_test(client SOURCES adaptation_text_test.cc c_test.cc chart_test.cc client_test.cc data_block_test.cc
                         data_column_test.cc derivative_text_test.cc distribution_plot_test.cc
                         distribution_text_test.cc many_results_test.cc numbers_test.cc pilot_test.cc
                         ranking_test.cc sweep_grid_test.cc
          LIBRARIES mcpi_c mcpi_cli)
