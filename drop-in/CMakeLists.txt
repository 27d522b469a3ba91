# A replacement for libSPIRV-Tools-opt. docs/drop-in.md says how to use it.
# A static SPIRV-Tools is installed under another name.
set(core SPIRV-Tools)
if(NOT TARGET SPIRV-Tools)
  set(core SPIRV-Tools-static)
endif()
get_target_property(includes ${core} INTERFACE_INCLUDE_DIRECTORIES)
list(GET includes 0 header)
string(APPEND header /spirv-tools/optimizer.hpp)
if(EXISTS ${header})
  file(STRINGS ${header} overload REGEX "RegisterSizePasses\\(bool")
  if(NOT overload)
    message(FATAL_ERROR "satura: ${header} is too old for the replacement library. Set SATURA_KHRONOS_DIR to a newer SPIRV-Tools.")
  endif()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(drop_in_objects OBJECT ${sources})
target_link_libraries(drop_in_objects PRIVATE satura_static ${core})
# SPIRV-Tools does not mark its free functions for export.
set_target_properties(drop_in_objects PROPERTIES CXX_VISIBILITY_PRESET default)

add_library(drop_in_static STATIC $<TARGET_OBJECTS:drop_in_objects>)
add_library(satura::spirv-tools-opt ALIAS drop_in_static)
set_target_properties(drop_in_static PROPERTIES OUTPUT_NAME satura-spirv-tools-opt EXPORT_NAME spirv-tools-opt)
# Private, so that callers may stay on C++17.
target_link_libraries(drop_in_static PRIVATE satura_static PUBLIC $<BUILD_INTERFACE:${core}>)
add_custom_target(drop-in DEPENDS drop_in_static)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  add_library(drop_in_shared SHARED $<TARGET_OBJECTS:drop_in_objects>)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # With the same SONAME, the loader takes it for the real one.
  set_target_properties(drop_in_shared PROPERTIES OUTPUT_NAME SPIRV-Tools-opt LINK_DEPENDS ${script})
  target_link_libraries(drop_in_shared PRIVATE satura_static ${core})
  target_link_options(drop_in_shared PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined)
  add_dependencies(drop-in drop_in_shared)
endif()
add_dependencies(satura_products drop-in)

if(SATURA_INSTALL)
  # Never where the real library is: SPIRV-Tools-link uses that one's internals.
  set(folder ${CMAKE_INSTALL_LIBDIR}/satura)
  install(TARGETS drop_in_static EXPORT satura-drop-in DESTINATION ${folder})
  install(EXPORT satura-drop-in NAMESPACE satura:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/satura)
  if(TARGET drop_in_shared)
    install(TARGETS drop_in_shared DESTINATION ${folder})
  endif()
endif()
