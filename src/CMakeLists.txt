file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(satura_core STATIC ${sources})
target_include_directories(satura_core PUBLIC . ../include)
target_include_directories(satura_core SYSTEM PUBLIC ${SPIRV_HEADERS_DIR})
