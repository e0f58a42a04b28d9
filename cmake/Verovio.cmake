# Verovio (LGPL) as a shared library, from the sources that script/setup unpacks.
# Its own build compiles 300 files one by one; in batches and at -O1 it takes about a minute on two cores.
set(verovio_root "${EARSCORE_DEPS}/verovio")
if(NOT EXISTS "${verovio_root}/tools/c_wrapper.h")
  message(FATAL_ERROR "Verovio's sources are not in ${verovio_root}: run script/setup")
endif()

file(GLOB verovio_sources "${verovio_root}/src/*.cpp" "${verovio_root}/libmei/*/*.cpp")
list(FILTER verovio_sources EXCLUDE REGEX "/edit(functor|ortoolkit_[a-z]+).cpp$") # these do not compile with NO_EDIT_SUPPORT
file(GLOB verovio_bundled "${verovio_root}/src/midi/*.cpp" "${verovio_root}/src/crc/*.cpp"
     "${verovio_root}/src/json/*.cc" "${verovio_root}/src/pugi/*.cpp")
file(GLOB verovio_includes LIST_DIRECTORIES true "${verovio_root}/include/*" "${verovio_root}/libmei/*")
list(FILTER verovio_includes EXCLUDE REGEX "win32$|\\.[a-z]+$")
file(WRITE "${CMAKE_BINARY_DIR}/verovio-generated/git_commit.h.in" "#define GIT_COMMIT \"\"\n")
configure_file("${CMAKE_BINARY_DIR}/verovio-generated/git_commit.h.in" verovio-generated/git_commit.h COPYONLY)

if(EMSCRIPTEN)
  set(verovio_kind STATIC)
else()
  set(verovio_kind SHARED)
endif()
add_library(verovio ${verovio_kind} ${verovio_sources} ${verovio_bundled} "${verovio_root}/tools/c_wrapper.cpp")
set_target_properties(verovio PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 40 EXPORT_COMPILE_COMMANDS OFF
                                         OUTPUT_NAME earscore-verovio)
# Many files define a static `s_factory`; this makes the name a macro that differs from file to file.
set_target_properties(verovio PROPERTIES UNITY_BUILD_UNIQUE_ID s_factory)
set_source_files_properties(${verovio_bundled} "${verovio_root}/src/svgdevicecontext.cpp" # it defines `space`
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(verovio PRIVATE ${verovio_includes} "${CMAKE_BINARY_DIR}/verovio-generated")
target_include_directories(verovio SYSTEM INTERFACE "${verovio_root}/tools")
target_compile_definitions(
  verovio PRIVATE RESOURCE_DIR="" NO_ABC_SUPPORT NO_DARMS_SUPPORT NO_EDIT_SUPPORT NO_GABC_SUPPORT NO_HUMDRUM_SUPPORT
                  NO_MXL_SUPPORT NO_PAE_SUPPORT NO_RUNTIME)
target_compile_options(verovio PRIVATE $<IF:$<PLATFORM_ID:Emscripten>,-Os,-O1> -w -fno-semantic-interposition)
# Only the C interface is exported, so that Verovio's copy of pugixml cannot meet ours.
target_link_options(verovio PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/verovio.map")

# Verovio wants Bravura as its fall-back, beside the Leipzig that it writes in.
foreach(font Bravura Leipzig)
  stage(share/earscore/verovio "${verovio_root}/data/${font}.xml" "${verovio_root}/data/${font}.css")
endforeach()
stage(share/earscore/verovio "${verovio_root}/fonts/Leipzig/Leipzig.ttf")
foreach(folder Bravura Leipzig text)
  file(COPY "${verovio_root}/data/${folder}" DESTINATION "${PROJECT_BINARY_DIR}/share/earscore/verovio")
  install(DIRECTORY "${verovio_root}/data/${folder}" DESTINATION share/earscore/verovio)
endforeach()
