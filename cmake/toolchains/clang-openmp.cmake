# The same with OpenMP. Debian installs one libomp-N-dev at a time, and any will do.
include(${CMAKE_CURRENT_LIST_DIR}/clang.cmake)
file(GLOB omp_header /usr/lib/llvm-*/lib/clang/*/include/omp.h)
if(omp_header MATCHES "^(/usr/lib/llvm-[0-9]+/lib)(/clang/[^/]+/include)")
    string(APPEND CMAKE_CXX_FLAGS_INIT " -idirafter ${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -L${CMAKE_MATCH_1}")
    # The tool that tells ThreadSanitizer of OpenMP's barriers, where the preset looks for it.
    file(CREATE_LINK ${CMAKE_MATCH_1}/libarcher.so ${CMAKE_BINARY_DIR}/libarcher.so SYMBOLIC)
endif()
