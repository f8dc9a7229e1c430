# Clang 22 with its own standard library. Its archives are named, since the linker may find an older
# shared one first.
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem /usr/lib/llvm-22/include/c++/v1")
set(CMAKE_EXE_LINKER_FLAGS_INIT -nostdlib++)
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "/usr/lib/llvm-22/lib/libc++.a /usr/lib/llvm-22/lib/libc++abi.a")
