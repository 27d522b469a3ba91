find_package(benchmark REQUIRED)
find_package(SPIRV-Tools REQUIRED HINTS ${SATURA_KHRONOS_DIR})
find_package(SPIRV-Tools-opt REQUIRED HINTS ${SATURA_KHRONOS_DIR})

add_executable(stages stages.cpp)
target_link_libraries(stages PRIVATE tool_support benchmark::benchmark)

add_executable(in_process in_process.cpp)
target_link_libraries(in_process PRIVATE tool_support SPIRV-Tools-opt)
