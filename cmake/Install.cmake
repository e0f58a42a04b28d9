# What `cmake --install` puts in place beside the staged files, and the Debian package made of it.
include(CMakePackageConfigHelpers)

install(TARGETS command DESTINATION bin)
install(TARGETS earscore EXPORT earscore DESTINATION lib/earscore)
install(TARGETS earscore-audio earscore-engraving earscore-server verovio DESTINATION lib/earscore)
install(DIRECTORY include/ DESTINATION include)
install(EXPORT earscore NAMESPACE earscore:: FILE earscore-config.cmake DESTINATION lib/cmake/earscore)
write_basic_package_version_file(earscore-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/earscore-config-version.cmake" DESTINATION lib/cmake/earscore)

set(manuals "${PROJECT_BINARY_DIR}/manuals")
file(MAKE_DIRECTORY "${manuals}")
add_custom_command(TARGET command POST_BUILD COMMAND command manual > "${manuals}/earscore.1"
                   COMMAND command completion > "${manuals}/earscore")
install(FILES "${manuals}/earscore.1" DESTINATION share/man/man1)
install(FILES "${manuals}/earscore" DESTINATION share/bash-completion/completions)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/earscore)
install(DIRECTORY docs DESTINATION share/doc/earscore)
install(DIRECTORY models DESTINATION share/doc/earscore FILES_MATCHING PATTERN "*.md")

set(licenses share/doc/earscore/licenses)
install(DIRECTORY licenses/ DESTINATION ${licenses})
install(FILES "${verovio_root}/COPYING" "${verovio_root}/COPYING.LESSER" DESTINATION ${licenses}/verovio)
install(FILES licenses/README.md DESTINATION share/doc/earscore RENAME copyright) # where Debian looks

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The earscore project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Turns a recording or a MIDI performance into a score")
set(CPACK_PACKAGE_DESCRIPTION "The trained models are under CC BY-NC-SA 4.0, and may not be used commercially.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-liberation)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
include(CPack)
