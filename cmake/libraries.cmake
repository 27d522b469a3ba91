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

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  find_program(SATURA_LD ld.bfd)
  find_program(SATURA_NM nm)
  find_program(SATURA_OBJCOPY objcopy)
endif()
if(SATURA_LD AND SATURA_NM AND SATURA_OBJCOPY)
  # The archive holds one object, in which all else is local: satura's copy of fmt cannot meet its user's.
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
# A C compiler does not link the C++ library by itself.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES runtime)
list(TRANSFORM runtime REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>" OUTPUT_VARIABLE runtime_for_c)
target_link_libraries(satura_static INTERFACE ${runtime_for_c})
if(EMSCRIPTEN)
  target_link_options(satura_static INTERFACE -fwasm-exceptions -sSTACK_SIZE=524288)
endif()
set(libraries satura_static)

if(SATURA_BUILD_SHARED)
  # Windows marks exports in the objects, so the files that define the API are compiled again.
  add_library(satura_shared SHARED src/api/c_api.cpp src/api/flags.cpp src/api/link.cpp src/api/optimizer.cpp)
  target_compile_definitions(satura_shared PRIVATE SATURA_EXPORTING)
  target_link_libraries(satura_shared PRIVATE satura_core)
  satura_publish(satura_shared shared)
  # `Options` grows from one release to the next, so each has a name of its own.
  set_target_properties(satura_shared PROPERTIES VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(WIN32 AND NOT MINGW)
    # satura.lib is the static library, and satura.pdb the program's.
    set_target_properties(satura_shared PROPERTIES ARCHIVE_OUTPUT_NAME satura-import PREFIX lib)
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    # The standard library's templates stay visible, whatever the compiler is told.
    set(script ${PROJECT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${exports}; local: *; };\n")
    target_link_options(satura_shared PRIVATE LINKER:--version-script=${script})
    set_target_properties(satura_shared PROPERTIES LINK_DEPENDS ${script})
  endif()
  list(APPEND libraries satura_shared)
endif()

# All that `cmake --install` needs, and no test.
add_custom_target(satura_products)
add_dependencies(satura_products ${libraries} satura-opt)
if(SATURA_BUILD_COMMANDS)
  add_dependencies(satura_products satura)
endif()
