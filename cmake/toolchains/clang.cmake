# Clang 22 on the standard library of g++. The one that Clang finds on Debian 12 lacks C++23.
set(CMAKE_CXX_COMPILER clang++-22)
execute_process(COMMAND sh -c ". ${CMAKE_CURRENT_LIST_DIR}/../packages.sh && gcc_library_flags"
                OUTPUT_VARIABLE CMAKE_CXX_FLAGS_INIT OUTPUT_STRIP_TRAILING_WHITESPACE)
execute_process(COMMAND g++ -print-file-name=libstdc++.so OUTPUT_VARIABLE library
                OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${library} library)
cmake_path(GET library PARENT_PATH folder)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostdlib++ -Wl,-rpath,${folder}")
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT ${library})
