# One Catch2 program for each folder of *_test.cpp files. Each is a single translation unit, so
# that the templates which its files share are instantiated once.

message(STATUS "Testing with Eigen ${Eigen3_VERSION} and Catch2 ${Catch2_VERSION}")

add_library(ockham_test_flags INTERFACE)
target_include_directories(ockham_test_flags INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ockham_test_flags INTERFACE Catch2::Catch2 nlohmann_json::nlohmann_json)
target_compile_definitions(
    ockham_test_flags
    INTERFACE OCKHAM_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
              OCKHAM_REFERENCE_DATA="${OCKHAM_REFERENCE_DATA}")

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(ockham_test_support STATIC ${sources})
ockham_configure(ockham_test_support ${OCKHAM_TEST_FLAGS})
target_link_libraries(ockham_test_support PUBLIC ockham_test_flags)
target_precompile_headers(ockham_test_support PRIVATE support/catch.hpp <Eigen/Core> <chrono> <map>
                          <ranges> <span>)
# Catch2's implementation is compiled there, so it has to see the header afresh.
set_source_files_properties(
    support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                                COMPILE_OPTIONS $<$<CXX_COMPILER_FRONTEND_VARIANT:GNU>:-O0>)

set(skip_logs "")
set(suite_tests "")
macro(add_suite_test name target)
    set(log ${CMAKE_CURRENT_BINARY_DIR}/skipped/${name}.txt)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${target}> -DLOG=${log}
                                  -DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}
                                  -P ${CMAKE_CURRENT_LIST_DIR}/run_suite.cmake
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    file(WRITE ${log} "")
    list(APPEND skip_logs ${log})
    list(APPEND suite_tests ${name})
endmacro()

set(folders_with_kernels core prepare linear neighbors trees smooth subset symbolic)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders fuzz mpi)
if(NOT TARGET ockham_cli)
    list(REMOVE_ITEM folders program)
endif()

function(add_suite_program folder)
    file(GLOB sources ${folder}/*_test.cpp)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/units/${folder}_tests.cpp)
    ockham_write_unit(${unit} ${sources})
    add_executable(${folder}_tests ${unit})
    ockham_configure(${folder}_tests ${OCKHAM_TEST_FLAGS})
    target_link_libraries(${folder}_tests PRIVATE ockham_test_support)
    target_precompile_headers(${folder}_tests REUSE_FROM ockham_test_support)
endfunction()

foreach(folder IN LISTS folders)
    add_suite_program(${folder})
    if(folder IN_LIST folders_with_kernels)
        foreach(path IN LISTS OCKHAM_TEST_VECTORS)
            add_suite_test(${folder}.${path} ${folder}_tests)
            set_tests_properties(${folder}.${path} PROPERTIES ENVIRONMENT OCKHAM_VECTORS=${path})
        endforeach()
    else()
        add_suite_test(${folder} ${folder}_tests)
    endif()
endforeach()

if(TARGET program_tests)
    target_compile_definitions(program_tests PRIVATE OCKHAM_PROGRAM="$<TARGET_FILE:ockham_cli>")
    add_dependencies(program_tests ockham_cli)
endif()

# Shows as skipped if any suite lacked a reference table. The suites keep their own verdicts.
add_test(NAME reference_tables COMMAND ${CMAKE_COMMAND} -E cat ${skip_logs})
set_tests_properties(reference_tables PROPERTIES DEPENDS "${suite_tests}"
                                                 SKIP_REGULAR_EXPRESSION SKIPPED)
