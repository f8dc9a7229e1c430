#include <ockham/mpi/together.hpp>

int main() {
    MPI_Init(nullptr, nullptr);
    const int status = ockham::mpi::together(MPI_COMM_WORLD, [] { return 0; });
    MPI_Finalize();
    return status;
}
