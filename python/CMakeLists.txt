# The Python package. In the build folder it is python/earscore; in a wheel the rest of earscore lies inside it.
include(../cmake/Nanobind.cmake)

# One module serves every version of Python: what depends on the version is in the package nanobind-backend.
nanobind_add_module(_core BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS core.cpp)
target_link_libraries(_core PRIVATE earscore internals)
add_dependencies(_core command)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/python/earscore"
                                       INSTALL_RPATH "$ORIGIN/lib/earscore;$ORIGIN/../../lib/earscore")
file(GLOB package CONFIGURE_DEPENDS earscore/*.py earscore/*.pyi earscore/py.typed)
file(COPY ${package} DESTINATION "${PROJECT_BINARY_DIR}/python/earscore")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package})
if(SKBUILD)
  install(TARGETS _core DESTINATION .)
  install(FILES "${PROJECT_BINARY_DIR}/manuals/earscore.1" DESTINATION "${SKBUILD_DATA_DIR}/share/man/man1")
  install(FILES "${PROJECT_BINARY_DIR}/manuals/earscore" DESTINATION "${SKBUILD_DATA_DIR}/share/bash-completion/completions")
endif()
