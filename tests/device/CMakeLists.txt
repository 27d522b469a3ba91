find_package(Vulkan REQUIRED)
target_link_libraries(device_test PRIVATE Vulkan::Vulkan)
