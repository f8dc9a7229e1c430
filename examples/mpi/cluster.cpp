// A cluster job: the best linear model of any number of CSV files, however large.
//
//     mpirun -n 64 cluster_example price /data/sales-*.csv

#include <ockham/io/csv.hpp>
#include <ockham/mpi/linear.hpp>

#include <iostream>

using namespace ockham;

void run_job(int rank, int ranks, const std::string& target, std::span<const std::string> files) {
    // Each rank streams its own files. One that gets none has no rows, and that is fine.
    FoldFactors mine(HashedFolds{.folds = 10});
    for (int i = rank; i < std::ssize(files); i += ranks) {
        CsvReader reader(files.begin()[i], {.target = target});
        while (const auto chunk = reader.next()) mine.add(chunk->drop_missing());
    }

    // The only exchange, whose size does not depend on the number of rows.
    const FoldFactors all = mpi::reduce(MPI_COMM_WORLD, mine);
    if (rank != 0) return;

    const auto few = select_subset(Forward{}, all);
    std::cout << all.whole().rows() << " rows on " << ranks << " ranks\n"
              << few.model().summary()
              << "\n10-fold RMSE with every column: " << all.cross_validate(LeastSquares{}).rmse()
              << '\n';
}

int main(int argc, char** argv) {
    int threading = 0, rank = 0, ranks = 0, status = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    std::vector<std::string> words(argv + 1, argv + argc);
    if (words.empty()) words = {"mpg", "examples/data/auto_mpg.csv"};

    try {
        // A file that one rank cannot read ends the job on all.
        mpi::together(MPI_COMM_WORLD,
                      [&] { run_job(rank, ranks, words[0], std::span(words).subspan(1)); });
    } catch (const Error& error) {
        if (rank == 0) std::cerr << error.what() << '\n';
        status = 1;
    }
    MPI_Finalize();
    return status;
}
