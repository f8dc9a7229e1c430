# Finds the host's packages, but keeps /usr/include from coming before MinGW's own C headers.
list(APPEND CMAKE_PREFIX_PATH /usr /usr/lib/x86_64-linux-gnu/cmake)
list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
