# Writes an entry {"name", R"(text)"}, for each of some files to `output`, for a C++ array to include. The names
# are relative to the folder after FROM, or else to the project's root. A change to any of the files makes the build
# configure again.
function(mcpi_embed output)
  cmake_parse_arguments(arg "" FROM "" ${ARGN})
  if(NOT arg_FROM)
    set(arg_FROM ${PROJECT_SOURCE_DIR})
  endif()
  set(entries "")
  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    file(READ ${arg_FROM}/${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_FROM}/${name})
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()
