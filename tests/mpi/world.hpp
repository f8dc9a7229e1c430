#pragma once

#include "support/testing.hpp"

#include <ockham/mpi/together.hpp>

namespace ockham::testing {

/// MPI, from its first use to the end of the program.
class World {
public:
    World() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        // Reversed, so that any use of MPI_COMM_WORLD in the library shows.
        rank = size - 1 - rank;
        MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &all);
    }
    ~World() { MPI_Finalize(); }
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    bool last() const { return rank == size - 1; }
    /// How a message begins when the last rank fails.
    std::string blames_last() const { return "rank " + std::to_string(size - 1) + ": "; }

    /// This rank's stretch of the rows. The stretches differ in size, and if `first_is_empty` rank
    /// 0 of several has none.
    Dataset<> share(const Dataset<>& data, bool first_is_empty = false) const {
        const Index skipped = first_is_empty && size > 1 ? 1 : 0, parts = size - skipped;
        if (rank < skipped) return nothing();
        const auto start = [&](Index part) { return data.rows() * part * part / (parts * parts); };
        return data.select_rows(std::views::iota(start(rank - skipped), start(rank - skipped + 1)));
    }

    /// A table with neither rows nor columns.
    static Dataset<> nothing() { return {RowMatrix<double>(), Eigen::VectorXd()}; }

    MPI_Comm all = MPI_COMM_NULL;
    int rank = 0;
    int size = 0;
};

inline const World& world() {
    static const World started;
    return started;
}

/// The sum of the ranks' counts.
inline Index on_all_ranks(Index count) {
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT64_T, MPI_SUM, world().all);
    return count;
}

/// Whether every rank has exactly these values.
inline bool same_everywhere(const Eigen::VectorXd& mine) {
    Eigen::VectorXd first = mine;
    MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_DOUBLE, 0, world().all);
    return on_all_ranks(first == mine ? 0 : 1) == 0;
}

/// The table with a missing value in row 2 of its first column, on the last rank only.
inline Dataset<> spoiled_on_last(const Dataset<>& data) {
    RowMatrix<double> x = data.features();
    if (world().last()) x(2, 0) = detail::not_a_number;
    return data.with_features(std::move(x), data.schema());
}

}  // namespace ockham::testing
