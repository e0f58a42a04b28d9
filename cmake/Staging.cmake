# Puts files into `folder` of the build tree, and of an installation.
function(stage folder)
  foreach(file IN LISTS ARGN)
    get_filename_component(name "${file}" NAME)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/${folder}/${name}" COPYONLY)
  endforeach()
  install(FILES ${ARGN} DESTINATION "${folder}")
endfunction()
