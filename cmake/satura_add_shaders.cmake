# satura_add_shaders(TARGET SOURCES file... [OUTPUT_DIRECTORY dir] [TARGET_ENV env] [FLAGS flag...]
#                    [COMPILER_FLAGS flag...] [DEPENDS file...])
#
# Compiles each source with glslang and optimizes it, before TARGET is built. docs/library.md has the details.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(satura_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;TARGET_ENV" "SOURCES;FLAGS;COMPILER_FLAGS;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "satura_add_shaders: expected SOURCES and a list of files, not: ${ARGN}")
  endif()
  find_program(SATURA_GLSLANG NAMES glslang glslangValidator HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY shaders)
  endif()
  if(NOT arg_FLAGS)
    set(arg_FLAGS -O)
  endif()
  if(arg_TARGET_ENV)
    list(APPEND arg_COMPILER_FLAGS --target-env ${arg_TARGET_ENV})
    list(APPEND arg_FLAGS --target-env=${arg_TARGET_ENV})
  endif()
  # A cross build sets it to a tool that runs on the host.
  if(NOT SATURA_OPT)
    set(SATURA_OPT $<TARGET_FILE:satura::satura-opt>)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  # Each call has a target and a folder of its own, so that one source may be built in several ways.
  set(name ${target}_shaders)
  set(calls 1)
  while(TARGET ${name})
    math(EXPR calls "${calls} + 1")
    set(name ${target}_shaders_${calls})
  endwhile()

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative)
    if(relative STREQUAL "" OR relative MATCHES "^\\.\\./")
      cmake_path(GET source FILENAME relative)
    endif()
    set(compiled ${CMAKE_CURRENT_BINARY_DIR}/${name}.dir/${relative}.spv)
    set(output ${arg_OUTPUT_DIRECTORY}/${relative}.spv)
    if(output IN_LIST outputs)
      message(FATAL_ERROR "satura_add_shaders: two sources would become ${output}")
    endif()
    cmake_path(GET compiled PARENT_PATH compiled_dir)
    cmake_path(GET output PARENT_PATH output_dir)
    add_custom_command(
      OUTPUT ${compiled}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${compiled_dir}
      COMMAND ${SATURA_GLSLANG} -V --quiet ${arg_COMPILER_FLAGS} ${source} -o ${compiled} --depfile ${compiled}.d
      DEPENDS ${source} ${SATURA_GLSLANG}
      DEPFILE ${compiled}.d
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMENT "Compiling ${relative}"
      VERBATIM)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${output_dir}
      COMMAND ${SATURA_OPT} ${arg_FLAGS} ${compiled} -o ${output}
      DEPENDS ${compiled} ${SATURA_OPT} ${arg_DEPENDS}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMENT "Optimizing ${relative}"
      VERBATIM)
    list(APPEND outputs ${output})
  endforeach()
  add_custom_target(${name} DEPENDS ${outputs})
  add_dependencies(${target} ${name})
endfunction()

cmake_policy(POP)
