include("${CMAKE_CURRENT_LIST_DIR}/satura-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/satura_add_shaders.cmake")
