# What the project's own programs share. None of it reaches the library's users.

option(OCKHAM_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
option(OCKHAM_STANDARD "Use no compiler extensions, as with compilers other than GCC and Clang" OFF)
option(OCKHAM_EMULATE_AVX512 "Test the AVX-512 kernels through SIMDe if the processor lacks them" OFF)
set(OCKHAM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${OCKHAM_WARNINGS_AS_ERRORS})

# Gives a target options in GCC's spelling, if its compiler takes that.
function(ockham_gcc_options target)
    target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_FRONTEND_VARIANT:GNU>:${ARGN}>")
endfunction()

if(OCKHAM_EMULATE_AVX512 AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CROSSCOMPILING)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs([[int main() { return !__builtin_cpu_supports("avx512bw"); }]]
                          OCKHAM_HOST_HAS_AVX512)
    if(NOT OCKHAM_HOST_HAS_AVX512)
        set(ockham_emulation OCKHAM_EMULATE_AVX512)
    endif()
endif()

# Collecting garbage only above 1 GB takes about 7% off GCC's time on template-heavy units.
set(ockham_lazy_collection $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1000000>)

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

# Gives a target the warnings, the checks and, unless a build type is set, its own optimisation.
function(ockham_add_flags target optimisation)
    # Sanitized code keeps its assertions, and gains little from a slower build.
    if(OCKHAM_SANITIZE AND NOT optimisation STREQUAL -O0)
        set(optimisation -O1 -UNDEBUG)
    endif()
    ockham_gcc_options(${target} -Wall -Wextra -Wpedantic -Wconversion -Wshadow
                       "$<$<CONFIG:>:${optimisation}>")
    target_compile_options(${target} PRIVATE ${ockham_lazy_collection})
    if(OCKHAM_STANDARD)
        target_compile_definitions(${target} PRIVATE OCKHAM_STANDARD)
        ockham_gcc_options(${target} -pedantic-errors)
    endif()
    if(ockham_emulation)
        # SIMDe passes 64-byte vectors by value.
        target_compile_definitions(${target} PRIVATE ${ockham_emulation})
        ockham_gcc_options(${target} -Wno-psabi)
    endif()
    if(OCKHAM_SANITIZE)
        target_compile_definitions(${target} PRIVATE OCKHAM_SANITIZED _GLIBCXX_ASSERTIONS)
        target_compile_options(${target} PRIVATE -fsanitize=${OCKHAM_SANITIZE}
                                                 -fno-sanitize-recover=all -g1)
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:${ockham_ignorelist}>)
        target_link_options(${target} PRIVATE -fsanitize=${OCKHAM_SANITIZE})
    endif()
endfunction()

ockham_add_flags(ockham_compiled "${OCKHAM_LIBRARY_FLAGS}")
set_target_properties(
    ockham_compiled PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
                               COMPILE_WARNING_AS_ERROR ${OCKHAM_WARNINGS_AS_ERRORS})

# The same with the library.
function(ockham_configure target optimisation)
    target_link_libraries(${target}
                          PRIVATE $<IF:$<BOOL:${OCKHAM_BUILD_COMPILED}>,ockham::compiled,ockham::ockham>)
    ockham_add_flags(${target} "${optimisation}")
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
