find_package(GTest REQUIRED)
find_program(SATURA_SPIRV_AS spirv-as HINTS ${SATURA_KHRONOS_DIR}/bin REQUIRED)
find_program(SATURA_SPIRV_DIS spirv-dis HINTS ${SATURA_KHRONOS_DIR}/bin REQUIRED)
find_program(SATURA_SPIRV_VAL spirv-val HINTS ${SATURA_KHRONOS_DIR}/bin REQUIRED)
find_program(SATURA_GLSLANG glslangValidator HINTS ${SATURA_KHRONOS_DIR}/bin REQUIRED)

# Headers are included as "tests/support/NAME.h".
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC satura_core GTest::gmock GTest::gtest)
target_compile_options(test_support PRIVATE ${quick_to_compile})
set_source_files_properties(support/tools.cpp PROPERTIES COMPILE_DEFINITIONS
  "SATURA_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";SATURA_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";\
SATURA_SPIRV_AS=\"${SATURA_SPIRV_AS}\";SATURA_SPIRV_DIS=\"${SATURA_SPIRV_DIS}\";\
SATURA_SPIRV_VAL=\"${SATURA_SPIRV_VAL}\";SATURA_GLSLANG=\"${SATURA_GLSLANG}\"")

# Each folder with a *_test.cpp becomes one program, FOLDER_test. A CMakeLists.txt in it may add to that target.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${support_sources})
  add_executable(${folder}_test ${sources})
  target_compile_options(${folder}_test PRIVATE ${quick_to_compile})
  target_link_libraries(${folder}_test PRIVATE test_support GTest::gtest_main)
  set_property(GLOBAL APPEND PROPERTY SATURA_TEST_PROGRAMS ${folder}_test)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()
file(GLOB folder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS folder_lists)
  include(${list})
endforeach()
