cmake_minimum_required(VERSION 4.4)
project(
    ockham
    VERSION 0.1.0
    DESCRIPTION "Finds the simplest model that predicts a numeric column"
    LANGUAGES CXX)

# Debian's cross compilers are older, and serve only to test the headers on other processors.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16
   AND NOT CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "Ockham needs GCC 16 or later, but found ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(OCKHAM_OPENMP "Run on threads where the compiler has OpenMP" ON)
option(OCKHAM_MPI "Add the target ockham::mpi where MPI is installed" ON)
option(OCKHAM_BUILD_COMPILED "Build ockham::compiled, and link the project's programs to it" ON)
option(OCKHAM_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
add_library(ockham INTERFACE)
add_library(ockham::ockham ALIAS ockham)
target_compile_features(ockham INTERFACE cxx_std_20)
# The sources are UTF-8, and their templates make more sections than MSVC allows by default.
target_compile_options(ockham INTERFACE "$<$<CXX_COMPILER_FRONTEND_VARIANT:MSVC>:/utf-8;/bigobj>")
# See detail/platform/compiler.hpp.
set(mingw $<AND:$<PLATFORM_ID:Windows>,$<CXX_COMPILER_ID:GNU>>)
target_compile_options(ockham INTERFACE "$<${mingw}:-Wa,-mbig-obj;-Wa,-muse-unaligned-vector-move>")
target_compile_definitions(ockham INTERFACE $<${mingw}:OCKHAM_UNALIGNED_MOVES>)
target_include_directories(ockham INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
include(cmake/dependencies.cmake)
include(cmake/compiled.cmake)
if(OCKHAM_MPI)
    include(cmake/ockham-mpi.cmake)
endif()

if(OCKHAM_INSTALL)
    include(cmake/install.cmake)
endif()

# A project that embeds Ockham gets the library and builds nothing else.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(cmake/targets.cmake)
if(NOT WIN32)
    set(unix_packages utf8proc)
endif()
ockham_part(OCKHAM_BUILD_PROGRAM "Build the ockham program" CLI11 fmt nlohmann_json
            ${unix_packages})
ockham_part(OCKHAM_BUILD_TESTS "Build the tests and examples" Catch2 nlohmann_json)
option(OCKHAM_BUILD_BENCHMARKS "Build the Google Benchmark programs" OFF)
option(OCKHAM_BUILD_FUZZERS "Build the libFuzzer programs, which need Clang" OFF)

if(OCKHAM_BUILD_PROGRAM)
    add_subdirectory(examples/cli)
endif()
if(OCKHAM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    if(OCKHAM_TEST_USAGE)
        add_subdirectory(examples)
    endif()
endif()
if(OCKHAM_BUILD_BENCHMARKS)
    add_subdirectory(bench)
endif()
if(OCKHAM_BUILD_FUZZERS)
    include(tests/cmake/fuzzers.cmake)
endif()
