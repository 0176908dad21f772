add_library(
  mcpi_core STATIC
  bins/binned_values.cc
  bins/bins.cc
  distributions/make_curve_table.cc
  distributions/tabulate.cc
  intervals.cc
  learn/clusters.cc
  learn/even_rule.cc
  learn/mixture.cc
  learn/pilot_values.cc
  learn/quantile_rule.cc
  learn/rotation.cc
  learn/step_search.cc
  learn/stretch.cc
  learn/weights.cc
  moments/tail.cc
  point_stream.cc
  sampler.cc
  samplers/mrg31k3p.cc
  samplers/sobol.cc)
target_include_directories(mcpi_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(mcpi_core PUBLIC fmt::fmt Boost::headers PRIVATE Eigen3::Eigen)
