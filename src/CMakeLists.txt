# Every source joins the library, except the programs in src/*/generator, which run during the build, and the provers.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/([^/]+/generator|prove|refine)/[^/]+$")

add_library(satura_core STATIC ${sources})
target_include_directories(satura_core PUBLIC . ../include ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(satura_core SYSTEM PUBLIC ${dependency_includes})
file(CONFIGURE OUTPUT version.inc CONTENT "constexpr const char* kVersion = \"${PROJECT_VERSION}\";\n")

# A folder's own file adds what is generated. It is included, not entered, because generated sources must be
# declared in the same directory scope as the library. Its folder is CMAKE_CURRENT_LIST_DIR.
file(GLOB folder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS folder_lists)
  include(${list})
endforeach()
add_custom_target(satura_tables DEPENDS ${grammar_tables} ${rule_tables})
add_dependencies(satura_core satura_tables)
