cmake_minimum_required(VERSION 3.25)
project(earscore VERSION 0.1.0 LANGUAGES CXX)

option(EARSCORE_TESTS "Build the tests" OFF)
option(EARSCORE_BINDING "Build the Python binding that training uses" OFF)
set(EARSCORE_DEPS "${PROJECT_SOURCE_DIR}/build/deps" CACHE PATH "Where script/setup put OpenVINO and Verovio")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder is laid out like an installation, and both can be moved: the library finds its modules beside
# itself, and its models in ../../share/earscore.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/earscore")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib/earscore")

include(cmake/Staging.cmake)
include(cmake/OpenVino.cmake)
include(cmake/Verovio.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libswresample libavutil)
pkg_check_modules(drawing REQUIRED IMPORTED_TARGET librsvg-2.0 cairo fontconfig)
pkg_check_modules(basics REQUIRED IMPORTED_TARGET fmt kissfft-float libzip pugixml)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(internals INTERFACE)
target_include_directories(internals INTERFACE src)
target_compile_definitions(internals INTERFACE EARSCORE_VERSION="${PROJECT_VERSION}")
target_compile_options(internals INTERFACE -Wall -Wextra -Wno-missing-field-initializers -fno-math-errno)
target_link_libraries(internals INTERFACE PkgConfig::basics nlohmann_json::nlohmann_json Threads::Threads)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp)
add_library(earscore SHARED ${library_sources})
target_include_directories(earscore PUBLIC include)
target_compile_options(earscore PRIVATE -fno-semantic-interposition)
target_link_libraries(earscore PRIVATE internals openvino ${CMAKE_DL_LIBS})

# See src/platform/module.h.
add_library(earscore-audio MODULE src/formats/ffmpeg/decode_audio.cpp)
target_link_libraries(earscore-audio PRIVATE earscore internals PkgConfig::ffmpeg)
add_library(earscore-engraving MODULE src/engraving/verovio/pages.cpp src/engraving/verovio/pdf.cpp)
target_link_libraries(earscore-engraving PRIVATE earscore internals verovio PkgConfig::drawing)

file(GLOB command_sources CONFIGURE_DEPENDS apps/*.cpp)
add_executable(command ${command_sources})
set_target_properties(command PROPERTIES OUTPUT_NAME earscore)
target_link_libraries(command PRIVATE earscore internals CLI11::CLI11)
add_dependencies(command earscore-audio earscore-engraving)
file(CREATE_LINK bin/earscore "${PROJECT_BINARY_DIR}/earscore" SYMBOLIC)

stage(share/earscore/models models/hearing.onnx models/beats.onnx models/notes.onnx)
install(TARGETS command DESTINATION bin)
install(TARGETS earscore earscore-audio earscore-engraving verovio DESTINATION lib/earscore)
install(DIRECTORY include/ DESTINATION include)

if(EARSCORE_TESTS)
  add_subdirectory(tests)
endif()
if(EARSCORE_BINDING)
  add_subdirectory(python)
endif()
