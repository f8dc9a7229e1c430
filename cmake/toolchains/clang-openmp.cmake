# Clang 19 with OpenMP. Debian installs only one libomp-N-dev at a time, and the linter needs
# version 22, whose omp.h serves Clang 19 as well.
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/lib/llvm-22/lib/clang/22/include")
