find_package(benchmark REQUIRED)

# Plain -O2, as most users compile. A file without a main gets Google Benchmark's.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name}_bench ${source})
    ockham_configure(${name}_bench -O2)
    target_link_libraries(${name}_bench PRIVATE benchmark::benchmark_main)
endforeach()

if(TARGET ockham::mpi)
    add_executable(ranks_bench mpi/ranks.cpp)
    ockham_configure(ranks_bench -O2)
    target_link_libraries(ranks_bench PRIVATE ockham::mpi benchmark::benchmark)
endif()
