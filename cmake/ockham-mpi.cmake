# Adds ockham::mpi if this machine has MPI. Both the build and the installed package include this.
if(NOT TARGET ockham::mpi)
    find_package(MPI QUIET COMPONENTS CXX)
    if(TARGET MPI::MPI_CXX)
        add_library(ockham::mpi INTERFACE IMPORTED GLOBAL)
        target_link_libraries(ockham::mpi INTERFACE ockham::ockham MPI::MPI_CXX)
    endif()
endif()
