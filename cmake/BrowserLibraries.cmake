# The same libraries for WebAssembly: the system's where they are all headers, and else from Debian's sources.
enable_language(C)
add_compile_options(-msimd128 -fwasm-exceptions)

set(borrowed "${PROJECT_BINARY_DIR}/borrowed")
file(MAKE_DIRECTORY "${borrowed}")
foreach(library fast_float fmt hwy nlohmann protozero)
  file(CREATE_LINK "/usr/include/${library}" "${borrowed}/${library}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${EARSCORE_DEPS}/kissfft" "${borrowed}/kissfft" SYMBOLIC)

set(zlib_sources adler32 crc32 deflate inffast inflate inftrees trees zutil)
list(TRANSFORM zlib_sources REPLACE ".+" "${EARSCORE_DEPS}/zlib/\\0.c")
add_library(basics STATIC ${zlib_sources} "${EARSCORE_DEPS}/kissfft/kiss_fft.c" "${EARSCORE_DEPS}/kissfft/kiss_fftr.c")
set_target_properties(basics PROPERTIES UNITY_BUILD OFF)
target_compile_options(basics PRIVATE -w)

include(ExternalProject)
set(libzip_off BUILD_SHARED_LIBS BUILD_TOOLS BUILD_REGRESS BUILD_EXAMPLES BUILD_DOC ENABLE_BZIP2 ENABLE_LZMA ENABLE_GNUTLS
               ENABLE_MBEDTLS ENABLE_OPENSSL)
list(TRANSFORM libzip_off REPLACE ".+" "-D\\0=OFF")
set(libzip_build "${PROJECT_BINARY_DIR}/libzip")
ExternalProject_Add(
  libzip SOURCE_DIR "${EARSCORE_DEPS}/libzip" BINARY_DIR "${libzip_build}" INSTALL_COMMAND "" LOG_CONFIGURE ON LOG_BUILD ON
  CMAKE_ARGS "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}" -DCMAKE_BUILD_TYPE=MinSizeRel ${libzip_off}
             "-DZLIB_INCLUDE_DIR=${EARSCORE_DEPS}/zlib" "-DZLIB_LIBRARY=$<TARGET_FILE:basics>"
  BUILD_BYPRODUCTS "${libzip_build}/lib/libzip.a")
add_dependencies(settings libzip)

# Verovio brings pugixml.
target_include_directories(settings SYSTEM INTERFACE "${borrowed}" "${EARSCORE_DEPS}/libzip/lib" "${libzip_build}"
                                                     "${EARSCORE_DEPS}/verovio/include/pugi")
target_compile_definitions(settings INTERFACE FMT_HEADER_ONLY)
target_link_libraries(settings INTERFACE "${libzip_build}/lib/libzip.a" basics)
