# `cmake --install`, the CMake package, and the Debian package that `cpack` makes.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mcpi)
set(generated ${PROJECT_BINARY_DIR}/proto/generated)

# Libraries are mcpi::NAME and headers are <mcpi/NAME.h>, whether installed or built inside another project.
foreach(name IN ITEMS proto service client c)
  set_target_properties(mcpi_${name} PROPERTIES EXPORT_NAME ${name})
  add_library(mcpi::${name} ALIAS mcpi_${name})
  install(TARGETS mcpi_${name} EXPORT mcpi INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
file(MAKE_DIRECTORY ${generated}/mcpi)
foreach(header IN ITEMS client/client.h client/c/mcpi.h)
  configure_file(${header} ${generated}/mcpi/ COPYONLY)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mcpi)
endforeach()
install(FILES ${generated}/mcpi/v1/estimator.pb.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mcpi/v1)

# A compiled Fortran module suits only one compiler, so it ships as source. The package lists the files.
install(DIRECTORY client/fortran DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mcpi)

install(TARGETS mcpi-server mcpi-client)
set(installed mcpi_proto mcpi_service mcpi_client mcpi_c mcpi-server mcpi-client)
if(TARGET mcpi-cluster)
  install(TARGETS mcpi-cluster COMPONENT cluster)
  list(APPEND installed mcpi-cluster)
endif()
# Otherwise CMake leaves room for the installed RPATH with empty entries, which mean the current folder.
set_target_properties(${installed} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(DIRECTORY proto/mcpi DESTINATION ${CMAKE_INSTALL_DATADIR}/mcpi/proto)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/mcpi)
install(FILES deploy/systemd/mcpi.service DESTINATION lib/systemd/system)
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR})

write_basic_package_version_file(${PROJECT_BINARY_DIR}/mcpi-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT mcpi NAMESPACE mcpi:: FILE mcpi-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/mcpi-config.cmake ${PROJECT_BINARY_DIR}/mcpi-config-version.cmake DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The mcpi maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "A server, a command-line client and client libraries. A GPU is optional.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # To compile against the C++ client, and for OpenCL, which is loaded only if it is there.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libprotobuf-dev, ocl-icd-libopencl1 | libopencl1, opencl-icd")
  # mcpi-cluster is left out: it must be built against the MPI of the cluster that it runs on.
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
  set(CPACK_COMPONENTS_ALL Unspecified)
  include(CPack)
endif()
