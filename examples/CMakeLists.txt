# A project that uses satura: an installed one, or with -DSATURA_GIT_URL=URL one that it builds itself.
cmake_minimum_required(VERSION 3.20)
project(satura_examples LANGUAGES C CXX)

if(SATURA_GIT_URL)
  include(FetchContent)
  set(SATURA_GIT_TAG main CACHE STRING "The branch, tag or commit to build")
  FetchContent_Declare(satura GIT_REPOSITORY ${SATURA_GIT_URL} GIT_TAG ${SATURA_GIT_TAG})
  FetchContent_MakeAvailable(satura)
else()
  find_package(satura 0.1 REQUIRED)
endif()

add_executable(optimize_file optimize_file.cpp)
add_executable(optimize_file_c optimize_file.c)
add_executable(from_spirv_tools from_spirv_tools.cpp)
foreach(example IN ITEMS optimize_file optimize_file_c from_spirv_tools)
  target_link_libraries(${example} PRIVATE satura::satura)
endforeach()

if(TARGET satura::shared)
  add_executable(optimize_file_shared optimize_file.cpp)
  add_executable(optimize_file_c_shared optimize_file.c)
  target_link_libraries(optimize_file_shared PRIVATE satura::shared)
  target_link_libraries(optimize_file_c_shared PRIVATE satura::shared)
endif()

# Makes shaders/lighting.frag.spv in the build folder.
satura_add_shaders(optimize_file SOURCES lighting.frag TARGET_ENV vulkan1.3)
