find_package(Vulkan REQUIRED)
target_link_libraries(device_test PRIVATE Vulkan::Vulkan)
add_test(NAME device-times COMMAND ${CMAKE_CURRENT_LIST_DIR}/gpu_times ${PROJECT_BINARY_DIR})
