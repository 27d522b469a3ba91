find_package(Vulkan REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS isa_stats/*.cpp)
add_executable(isa-stats ${sources})
target_include_directories(isa-stats PRIVATE .)
target_include_directories(isa-stats SYSTEM PRIVATE ${spirv_includes})
target_link_libraries(isa-stats PRIVATE Vulkan::Vulkan)
target_compile_options(isa-stats PRIVATE ${quick_to_compile})

add_executable(module-stats module_stats.cpp)
target_link_libraries(module-stats PRIVATE tool_support)
