# What the project's own programs share. None of it reaches the library's users.

option(OCKHAM_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
set(OCKHAM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(ockham_warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
if(OCKHAM_WARNINGS_AS_ERRORS)
    list(APPEND ockham_warnings -Werror)
endif()
# Collecting garbage only above 1 GB takes about 7% off GCC's time on template-heavy units.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)

set(ockham_ignorelist -fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignorelist.txt)

# An option that is on by default if its packages are installed, and needs them when it is on.
function(ockham_part name description)
    set(found ON)
    foreach(package IN LISTS ARGN)
        find_package(${package} QUIET)
        if(NOT ${package}_FOUND)
            set(found OFF)
            message(STATUS "${name} needs ${package}, which is not installed")
        endif()
    endforeach()
    option(${name} "${description}" ${found})
endfunction()

# Gives a target the library, the warnings and, unless a build type is set, its own optimisation.
function(ockham_configure target optimisation)
    target_link_libraries(${target} PRIVATE ockham::ockham)
    # Sanitized code keeps its assertions, and gains little from a slower build.
    if(OCKHAM_SANITIZE AND NOT optimisation STREQUAL -O0)
        set(optimisation -O1)
    endif()
    target_compile_options(${target} PRIVATE ${ockham_warnings} $<$<CONFIG:>:${optimisation}>)
    if(OCKHAM_SANITIZE)
        target_compile_definitions(${target} PRIVATE OCKHAM_SANITIZED _GLIBCXX_ASSERTIONS)
        target_compile_options(${target} PRIVATE -fsanitize=${OCKHAM_SANITIZE}
                                                 -fno-sanitize-recover=all -g1)
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:${ockham_ignorelist}>)
        target_link_options(${target} PRIVATE -fsanitize=${OCKHAM_SANITIZE})
    endif()
endfunction()

# The same for code that only has to compile and run once: unoptimised, on a precompiled Eigen.
function(ockham_configure_quick target)
    if(NOT TARGET ockham_eigen)
        file(CONFIGURE OUTPUT eigen.cpp CONTENT "")
        add_library(ockham_eigen OBJECT ${CMAKE_CURRENT_BINARY_DIR}/eigen.cpp)
        ockham_configure(ockham_eigen -O0)
        target_precompile_headers(ockham_eigen PRIVATE <Eigen/Core>)
    endif()
    ockham_configure(${target} -O0)
    target_precompile_headers(${target} REUSE_FROM ockham_eigen)
endfunction()

# Writes a translation unit that includes each of the given files.
function(ockham_write_unit path)
    list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
    string(JOIN "" text ${lines})
    file(CONFIGURE OUTPUT ${path} CONTENT "@text@" @ONLY)
endfunction()
