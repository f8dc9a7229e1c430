# The tests in tests/mpi and the examples in examples/mpi, under mpirun on this machine alone.

# Lets Open MPI 4 or 5 start more ranks than cores, as root too, and talk through shared memory.
set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_pml=ob1
    OMPI_MCA_btl=self,vader
    OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_oob_tcp_if_include=lo
    OMP_NUM_THREADS=2)
if(OCKHAM_SANITIZE)
    list(APPEND mpi_environment ASAN_OPTIONS=detect_leaks=0) # Open MPI keeps what it allocates
endif()

function(add_mpi_test name ranks target)
    add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                  ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS mpi PROCESSORS ${ranks} TIMEOUT 180
                                            RESOURCE_LOCK mpi ENVIRONMENT "${mpi_environment}")
endfunction()

add_suite_program(mpi)
target_link_libraries(mpi_tests PRIVATE ockham::mpi)
foreach(ranks 1 2 3 4)
    add_mpi_test(mpi.${ranks} ${ranks} mpi_tests --order decl)
endforeach()

add_executable(cluster_example ${PROJECT_SOURCE_DIR}/examples/mpi/cluster.cpp)
ockham_configure_quick(cluster_example)
target_link_libraries(cluster_example PRIVATE ockham::mpi)
add_mpi_test(example.cluster 2 cluster_example)
