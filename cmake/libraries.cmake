# The libraries that users link, made of the objects of satura_core.
set(exports_file ${CMAKE_CURRENT_LIST_DIR}/exports.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${exports_file})
file(STRINGS ${exports_file} exports REGEX "^[^#]")

function(satura_publish target name)
  add_library(satura::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME satura EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(${target} INTERFACE cxx_std_20)
endfunction()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  # The archive holds one object, in which all else is local: satura's copy of fmt cannot meet its user's.
  find_program(SATURA_LD ld.bfd REQUIRED)
  find_program(SATURA_NM nm REQUIRED)
  find_program(SATURA_OBJCOPY objcopy REQUIRED)
  set(sealed ${PROJECT_BINARY_DIR}/satura.o)
  add_custom_command(
    OUTPUT ${sealed}
    COMMAND ${CMAKE_COMMAND} -DLD=${SATURA_LD} -DNM=${SATURA_NM} -DOBJCOPY=${SATURA_OBJCOPY} -DEXPORTS=${exports_file}
            -DARCHIVE=$<TARGET_FILE:satura_core> -DOBJECT=${sealed} -P ${CMAKE_CURRENT_LIST_DIR}/seal.cmake
    DEPENDS satura_core ${exports_file} ${CMAKE_CURRENT_LIST_DIR}/seal.cmake
    VERBATIM)
  add_library(satura_static STATIC ${sealed})
else()
  add_library(satura_static STATIC $<TARGET_OBJECTS:satura_core>)
  add_dependencies(satura_static satura_core)
endif()
satura_publish(satura_static satura)
target_link_libraries(satura_static INTERFACE $<$<LINK_LANGUAGE:C>:stdc++> $<$<LINK_LANGUAGE:C>:m>)
set(libraries satura_static)

if(SATURA_BUILD_SHARED)
  set_target_properties(satura_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Or else no function could be inlined into another.
  target_compile_options(satura_core PRIVATE -fno-semantic-interposition)
  set(script ${PROJECT_BINARY_DIR}/exports.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${exports}; local: *; };\n")
  add_library(satura_shared SHARED $<TARGET_OBJECTS:satura_core>)
  add_dependencies(satura_shared satura_core)
  satura_publish(satura_shared shared)
  target_link_options(satura_shared PRIVATE LINKER:--version-script=${script})
  # `Options` grows from one release to the next, so each has a name of its own.
  set_target_properties(satura_shared PROPERTIES VERSION ${PROJECT_VERSION} LINK_DEPENDS ${script}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  list(APPEND libraries satura_shared)
endif()
