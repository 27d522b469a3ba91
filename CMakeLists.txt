cmake_minimum_required(VERSION 3.20)
project(satura VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_path(SPIRV_HEADERS_DIR spirv/unified1/spirv.core.grammar.json REQUIRED)

add_subdirectory(src)
