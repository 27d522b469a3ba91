# Each toolchain's spelling of what the build needs. Also sets `quick_to_compile`, for code whose speed does not matter.
include(CheckLinkerFlag)

if(MSVC)
  # /fp:precise fuses no multiply and add, which would make folded constants depend on the host.
  add_compile_options(/fp:precise /permissive- /utf-8 /bigobj /EHsc /W3)
  # Narrowing, and negating an unsigned number, are all in a day's work for code that counts bits.
  add_compile_options(/wd4146 /wd4244 /wd4267 $<$<BOOL:${SATURA_WERROR}>:/WX>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_compile_options(/clang:-ffp-contract=off -Wno-overriding-option)
  endif()
  set(quick_to_compile "")
elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                      "$<$<BOOL:${SATURA_WERROR}>:-Werror;-pedantic-errors>")
  # GCC misreads the moves of Boost's small vectors, and remarks on changes to Arm's ABI from years ago.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread;-Wno-psabi>")
  set(quick_to_compile -O0)
else()
  message(WARNING "satura does not know ${CMAKE_CXX_COMPILER_ID}. Turn off its fusing of multiplies and adds yourself.")
  set(quick_to_compile "")
endif()

if(WIN32)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
elseif(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
endif()

if(APPLE)
  add_link_options(LINKER:-dead_strip)
elseif(NOT MSVC AND NOT EMSCRIPTEN)
  check_linker_flag(CXX LINKER:--gc-sections SATURA_HAS_GC_SECTIONS)
  add_link_options($<$<BOOL:${SATURA_HAS_GC_SECTIONS}>:LINKER:--gc-sections>)
endif()

if(SATURA_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(SATURA_SANITIZE AND MSVC)
  message(FATAL_ERROR "SATURA_SANITIZE needs GCC or Clang")
elseif(SATURA_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE -O1)
  add_compile_options(-fsanitize=${SATURA_SANITIZE} -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SATURA_SANITIZE})
endif()

# Not every system has a static C library: Fedora's is a package of its own, and macOS has none.
if(SATURA_STATIC_TOOLS AND NOT SATURA_SANITIZE AND NOT MSVC AND NOT APPLE AND NOT EMSCRIPTEN)
  check_linker_flag(CXX -static SATURA_CAN_LINK_STATICALLY)
  set(SATURA_STATIC_TOOLS ${SATURA_CAN_LINK_STATICALLY})
else()
  set(SATURA_STATIC_TOOLS OFF)
endif()
