cmake_minimum_required(VERSION 3.25)
if(SKBUILD) # pip builds from a bare copy of the repository
  execute_process(COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/script/setup" wheel COMMAND_ERROR_IS_FATAL ANY)
endif()
project(earscore VERSION 0.2.0 LANGUAGES CXX)

option(EARSCORE_TESTS "Build the tests" OFF)
option(EARSCORE_PYTHON "Build the Python package" OFF)
option(EARSCORE_TRAINING "Build the modules that script/train uses" OFF)
option(EARSCORE_BENCHMARKS "Build the programs that benchmarks/run uses" OFF)
option(EARSCORE_FUZZERS "Build the fuzzers; needs Clang" OFF)
set(EARSCORE_SANITIZERS "" CACHE STRING "For -fsanitize; script/sanitize sets it")
set(EARSCORE_DEPS "${PROJECT_SOURCE_DIR}/build/deps" CACHE PATH "Where script/setup put Verovio")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of the compiler's time, and clang-tidy's, goes on headers, so a target's files are compiled several to a unit.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

# The build folder is laid out like an installation, and both can be moved: the library finds its modules beside
# itself, and its models in ../../share/earscore.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/earscore")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib/earscore")

include(cmake/Stages.cmake)
include(cmake/Staging.cmake)
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE include)
target_compile_definitions(settings INTERFACE EARSCORE_VERSION="${PROJECT_VERSION}")
target_compile_options(settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> -fno-math-errno)
if(EMSCRIPTEN)
  include(cmake/BrowserLibraries.cmake)
else()
  include(cmake/SystemLibraries.cmake)
endif()
include(cmake/Verovio.cmake)

if(EARSCORE_SANITIZERS)
  target_compile_options(settings INTERFACE -O1 -g1 -fsanitize=${EARSCORE_SANITIZERS} -D_GLIBCXX_ASSERTIONS)
  target_link_options(settings INTERFACE -fsanitize=${EARSCORE_SANITIZERS})
endif()

include(core/Stages.cmake)
list(TRANSFORM stages APPEND -objects OUTPUT_VARIABLE core_objects)

add_stage(backends/posix USES model)
add_stage(backends/runtime USES posix melody players)
add_stage(backends/audio USES posix)
add_stage(backends/engraving USES posix)
include(cmake/Kernels.cmake)

add_stage(tools/pipeline USES audio editing midi musicxml notation players)
add_stage(tools/frames USES posix tables)
add_stage(tools/drawing USES engraving)
add_stage(tools/align USES alignment drawing json pipeline wav)
add_stage(tools/review USES align reviewing)
add_stage(tools/collection USES pipeline)
add_stage(tools/evaluation USES frames pipeline)
add_stage(tools/explanation USES drawing editing json)
add_stage(tools/learning USES augmentation collection json tables wav)
add_stage(tools/server USES collection engraving json pipeline review)

# For what stands above all stages: the modules, the command, the bindings and the tests.
add_library(internals INTERFACE)
list(TRANSFORM stages APPEND -headers OUTPUT_VARIABLE all_headers)
target_link_libraries(internals INTERFACE ${all_headers})

file(GLOB engraving_sources CONFIGURE_DEPENDS backends/engraving/verovio/*.cpp)
if(EMSCRIPTEN)
  include(cmake/Site.cmake)
  return()
endif()

add_library(earscore SHARED)
list(TRANSFORM stages APPEND -objects OUTPUT_VARIABLE all_objects)
target_include_directories(earscore PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_compile_features(earscore INTERFACE cxx_std_20)
target_link_libraries(earscore PRIVATE ${all_objects} ${CMAKE_DL_LIBS})

add_stage(training/simulation USES alignment augmentation melody midi players tonality) # not shipped

# See backends/posix/module.h.
file(GLOB audio_sources CONFIGURE_DEPENDS backends/audio/ffmpeg/*.cpp)
add_library(earscore-audio MODULE ${audio_sources})
target_link_libraries(earscore-audio PRIVATE earscore internals PkgConfig::ffmpeg)
add_library(earscore-engraving MODULE ${engraving_sources})
target_link_libraries(earscore-engraving PRIVATE earscore internals verovio PkgConfig::drawing)
add_library(earscore-server MODULE tools/server/http/routes.cpp tools/server/http/tidier.cpp)
target_link_libraries(earscore-server PRIVATE earscore internals PkgConfig::http)

file(GLOB command_sources CONFIGURE_DEPENDS apps/*.cpp)
add_executable(command ${command_sources})
set_target_properties(command PROPERTIES OUTPUT_NAME earscore UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(command PRIVATE -O1)
target_link_libraries(command PRIVATE earscore internals CLI11::CLI11)
add_dependencies(command earscore-audio earscore-engraving earscore-server)
file(CREATE_LINK bin/earscore "${PROJECT_BINARY_DIR}/earscore" SYMBOLIC)

file(GLOB weights CONFIGURE_DEPENDS models/*.onnx models/*.pt)
file(GLOB page CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.svg)
set(training training/earscore_training)
stage(share/earscore/models ${weights})
stage(share/earscore/web ${page})
stage(share/earscore/${training} ${training}/__init__.py ${training}/export.py ${training}/feed.py ${training}/loop.py
      ${training}/muon.py ${training}/piped.py)
stage(share/earscore/${training}/players ${training}/players/__init__.py ${training}/players/objective.py
      ${training}/players/fine_tune.py ${training}/players/network.py ${training}/players/layers.py)
stage(share/earscore/${training}/hearing ${training}/hearing/__init__.py ${training}/hearing/objective.py
      ${training}/hearing/fine_tune.py ${training}/hearing/network.py ${training}/hearing/layers.py
      ${training}/hearing/frame_rates.py)
include(cmake/Install.cmake)

if(EARSCORE_TESTS)
  add_subdirectory(tests)
endif()
if(EARSCORE_PYTHON)
  add_subdirectory(python)
endif()
if(EARSCORE_TRAINING)
  add_subdirectory(training/binding)
endif()
if(EARSCORE_BENCHMARKS)
  add_executable(time-library benchmarks/time_library.cpp)
  target_link_libraries(time-library PRIVATE earscore)
  add_executable(try-edits benchmarks/try_edits.cpp tests/library/edit_checks.cpp)
  target_include_directories(try-edits PRIVATE tests/library)
  target_link_libraries(try-edits PRIVATE earscore internals)
endif()
if(EARSCORE_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
