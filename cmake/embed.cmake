# Writes an entry {"name", R"(text)"}, for each of some files to `output`, for a C++ array to include. The names
# are relative to the project's root. A change to any of the files makes the build configure again.
function(mcpi_embed output)
  set(entries "")
  foreach(name IN LISTS ARGN)
    file(READ ${PROJECT_SOURCE_DIR}/${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name})
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@entries@" @ONLY)
endfunction()
