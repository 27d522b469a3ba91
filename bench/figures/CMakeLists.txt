find_package(Vulkan REQUIRED)

# Makes a pipeline of any one module.
set(of_isa_stats isa_stats/executable.cpp isa_stats/main.cpp)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} isa_stats/*.cpp)
list(REMOVE_ITEM sources ${of_isa_stats})
add_library(any_pipeline STATIC ${sources})
target_include_directories(any_pipeline PUBLIC .)
target_include_directories(any_pipeline SYSTEM PUBLIC ${spirv_includes})
target_link_libraries(any_pipeline PUBLIC Vulkan::Vulkan)
target_compile_options(any_pipeline PUBLIC ${quick_to_compile})

add_executable(isa-stats EXCLUDE_FROM_ALL ${of_isa_stats})
target_link_libraries(isa-stats PRIVATE any_pipeline)

file(GLOB sources CONFIGURE_DEPENDS gpu_times/*.cpp)
add_executable(gpu-times ${sources})
target_link_libraries(gpu-times PRIVATE any_pipeline satura_core)

add_executable(module-stats EXCLUDE_FROM_ALL module_stats.cpp)
target_link_libraries(module-stats PRIVATE tool_support)
