// Times one use of ockham::mpi under mpirun, and prints the best time in seconds. With `alone` it
// times the ordinary call that does the same work in one process.
//
//     mpirun -n 2 ranks_bench linear|subset|knn|tuning|symbolic [alone]

#include <ockham/mpi.hpp>
#include <ockham/trees/forest.hpp>
#include <ockham/validate/grid.hpp>

#include "../case.hpp"

#include <iostream>

using namespace ockham;

namespace {

struct Job {
    int rank = 0;
    int ranks = 1;
    bool alone = false;

    static Dataset<> table(Index rows, Index cols) {
        RowMatrix<double> x = bench::input<double>("x", rows, cols);
        const Eigen::VectorXd y = bench::target<double>("y", x);
        return {std::move(x), y};
    }

    Dataset<> share(const Dataset<>& all) const {
        return all.select_rows(
            std::views::iota(all.rows() * rank / ranks, all.rows() * (rank + 1) / ranks));
    }

    /// Google Benchmark would let each rank choose its own number of repeats.
    void measure(const std::function<Eigen::VectorXd()>& call) const {
        double best = detail::infinity;
        Eigen::VectorXd result;
        for (Index repeat = 0; repeat < bench::setting("REPEATS", 3); ++repeat) {
            MPI_Barrier(MPI_COMM_WORLD);
            const double start = MPI_Wtime();
            result = call();
            MPI_Barrier(MPI_COMM_WORLD);
            best = std::min(best, MPI_Wtime() - start);
        }
        if (rank != 0) return;
        bench::answer("answer", result);
        std::cout << best << '\n';
    }

    /// Fits the spread rows, and predicts the first `queries` of them all.
    template <class L>
    void fit(const L& learner, const Dataset<>& all, Index queries) const {
        const Dataset<> mine = share(all), test = all.select_rows(detail::first_indices(queries));
        measure([&] {
            return alone ? learner.fit(mine).predict(test)
                         : mpi::fit(MPI_COMM_WORLD, learner, mine).predict(test);
        });
    }

    void tune(const Dataset<>& all) const {
        const Tuned tuned{grid(Forest{.trees = 20}, &Forest::min_leaf, {1, 2, 4, 8, 16}),
                          KFold{.folds = 10}};
        measure([&] {
            return (alone ? tuned.fit(all) : mpi::tune(MPI_COMM_WORLD, tuned, all)).predict(all);
        });
    }

    void search_formulas(const Dataset<>& all) const {
        const Symbolic symbolic{.limits = {.iterations = bench::setting("ROUNDS", 60)}};
        measure([&] {
            return (alone ? symbolic.fit(all) : mpi::search_formulas(MPI_COMM_WORLD, symbolic, all))
                .predict(all);
        });
    }

    void run(std::string_view use) const {
        if (use == "linear") return fit(LeastSquares{}, table(1'000'000, 64), 10);
        if (use == "subset")
            return fit(Selected{LeastSquares{}, Forward{}, Bic{}}, table(1'000'000, 64), 10);
        if (use == "knn")
            return fit(Knn{.k = 10}, table(400'000, 32), bench::setting("QUERIES", 4000));
        if (use == "tuning") return tune(table(5000, 10));
        if (use == "symbolic") return search_formulas(table(2000, 5));
        detail::fail("there is no use called '", use, "'");
    }
};

}  // namespace

int main(int argc, char** argv) {
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    Job job{.alone = argc > 2};
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);
    mpi::together(MPI_COMM_WORLD, [&] { job.run(argc > 1 ? argv[1] : ""); });
    return MPI_Finalize();
}
