find_package(benchmark REQUIRED)

# Plain -O2, as most users compile. A file without a main gets Google Benchmark's.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name}_bench ${source})
    ockham_configure(${name}_bench -O2)
    target_link_libraries(${name}_bench PRIVATE benchmark::benchmark_main)
endforeach()

# interfaces_FAMILY_SCALAR_bench, and the same with _files, which also saves and loads. They are
# many and slow to compile, so each is built only when asked for.
find_package(nlohmann_json QUIET)
set(families linear robust sgd neighbors trees wrappers symbolic steps)
foreach(scalar IN ITEMS float double)
    foreach(part IN ITEMS doors files ${families})
        set(objects interfaces_${part}_${scalar})
        add_library(${objects} OBJECT EXCLUDE_FROM_ALL interfaces/${part}.cpp)
        ockham_configure(${objects} -O2)
        target_compile_definitions(${objects} PRIVATE OCKHAM_SCALAR=${scalar})
        target_link_libraries(${objects} PRIVATE benchmark::benchmark)
    endforeach()
    target_link_libraries(interfaces_files_${scalar}
                          PRIVATE $<TARGET_NAME_IF_EXISTS:nlohmann_json::nlohmann_json>)
    foreach(family IN LISTS families)
        set(name interfaces_${family}_${scalar})
        foreach(program IN ITEMS ${name}_bench ${name}_files_bench)
            add_executable(${program} EXCLUDE_FROM_ALL)
            ockham_configure(${program} -O2)
            target_link_libraries(${program} PRIVATE ${name} interfaces_doors_${scalar}
                                                     benchmark::benchmark_main)
        endforeach()
        target_link_libraries(${name}_files_bench PRIVATE interfaces_files_${scalar})
    endforeach()
endforeach()

if(TARGET ockham::mpi)
    add_executable(ranks_bench mpi/ranks.cpp)
    ockham_configure(ranks_bench -O2)
    target_link_libraries(ranks_bench PRIVATE ockham::mpi benchmark::benchmark)
endif()
