# Debian's cross compiler for 32-bit Arm. The libraries that the tests need are headers only.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_CXX_COMPILER arm-linux-gnueabihf-g++)
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi) # notes on a change of the ABI in GCC 7
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-arm)
