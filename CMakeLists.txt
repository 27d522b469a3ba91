cmake_minimum_required(VERSION 3.20)
project(satura VERSION 0.1.0 LANGUAGES CXX)

option(SATURA_BUILD_TESTS "Build the tests, which need GoogleTest, Vulkan, glslang and SPIRV-Tools" OFF)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(SATURA_BUILD_PROVER "Build `satura prove`, which needs Z3" ${is_top_level})
option(SATURA_WERROR "Treat compiler warnings as errors" OFF)
option(SATURA_SANITIZE "Build with AddressSanitizer, UBSan and the library's own assertions" OFF)
option(SATURA_STATIC_TOOLS "Link satura-opt statically, which saves a millisecond of each run" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Fusing a multiply and an add would make folded constants depend on the host.
add_compile_options(-ffp-contract=off)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
# GCC 12 misreads the moves of Boost's small vectors.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
add_link_options(-Wl,--gc-sections)
if(SATURA_WERROR)
  add_compile_options(-Werror)
endif()
if(SATURA_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  set(SATURA_STATIC_TOOLS OFF)
endif()

find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Newer headers and tools than the system's may lie under a prefix of their own. Its libraries stay out of the build.
set(SATURA_KHRONOS_DIR "" CACHE PATH "A prefix that holds SPIRV-Headers, SPIRV-Tools and glslang")
find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.core.grammar.json HINTS ${SATURA_KHRONOS_DIR}/include REQUIRED)

add_subdirectory(src)
add_subdirectory(tools)

if(SATURA_BUILD_TESTS)
  enable_testing()
  add_executable(optimize_file examples/optimize_file.cpp)
  target_link_libraries(optimize_file PRIVATE satura::satura)
  add_subdirectory(tests)
endif()
