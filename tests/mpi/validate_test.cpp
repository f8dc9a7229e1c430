#include "mpi/world.hpp"

#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/mpi/validate.hpp>
#include <ockham/neighbors/knn.hpp>
#include <ockham/validate/grid.hpp>

#include <atomic>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// A user's own learner, which counts its fits and can be told to fail.
struct Counted {
    std::atomic<Index>* fits = nullptr;
    double penalty = 1;
    bool fails = false;

    PenalizedModel<double> fit(const Dataset<>& data) const {
        if (fails) throw std::runtime_error("out of luck");
        ++*fits;
        return Ridge{.penalty = penalty}.fit(data);
    }
};

/// The same with a shortcut for leave-one-out, and for nothing else.
struct CountedWithShortcut : Counted {
    std::optional<Eigen::VectorXd> out_of_fold(const Dataset<>& data, const Folds& folds) const {
        if (!folds.is_leave_one_out() || penalty > 1) return std::nullopt;
        return cross_validate(Ridge{.penalty = penalty}, data, LeaveOneOut{}).predictions();
    }
};

/// Plain rows, or rows with weights of which some are 0, groups, or times.
Dataset<> table_of_kind(int kind) {
    const Dataset<> data = mixed_table(90, 1);
    std::vector<Index> labels = detail::first_indices(data.rows());
    for (Index& label : labels) label = label * 7 % 20;
    if (kind == 1) return data.with_weights((random_weights(90, 2).array() - 0.5).max(0));
    if (kind == 2) return data.with_groups(labels).select_rows(std::views::iota(3, 90));
    return kind == 3 ? data.with_times(labels) : data;
}

}  // namespace

TEST_CASE("cross-validation across ranks equals that in one process") {
    const World& w = world();
    const Dataset<> data = table_of_kind(GENERATE(0, 1, 2, 3));
    const bool only_last_has_rows = GENERATE(false, true);
    const Dataset<> given = only_last_has_rows && !w.last() ? World::nothing() : data;

    const auto check = [&](const auto& learner, const auto& resampler) {
        const auto spread = mpi::cross_validate(w.all, learner, given, resampler);
        const auto alone = cross_validate(learner, data, resampler);
        CHECK(spread.rows() == alone.rows());
        CHECK(gap(spread.predictions(), alone.predictions()) < 1e-10);
        CHECK_THAT(spread.standard_error(mse), near(alone.standard_error(mse), 1e-9));
        CHECK(same_everywhere(spread.predictions()));
    };
    const auto check_resamplers = [&](const auto& learner) {
        check(learner, KFold{.folds = 5, .repeats = 2, .seed = 3});
        check(learner, HoldOut{});
        check(learner, LeaveOneOut{});
    };
    check_resamplers(Knn{.k = 3});
    check_resamplers(Ridge{.penalty = 0.1});
    check_resamplers(LeastSquares{});
}

TEST_CASE("each fit is made once, and the ranks make as many") {
    const World& w = world();
    const Dataset<> data = mixed_table(60, 1);
    std::atomic<Index> fits = 0;
    const auto candidates = grid(Counted{&fits}, &Counted::penalty, {0.01, 0.1, 1.0, 10.0});
    const auto spread = mpi::cross_validate_all(w.all, candidates, data, KFold{.folds = 7});
    CHECK(fits == 28 / w.size + (w.rank < 28 % w.size ? 1 : 0));
    const auto alone = cross_validate_all(candidates, data, KFold{.folds = 7});
    for (std::size_t c = 0; c < 4; ++c)
        CHECK(gap(spread[c].predictions(), alone[c].predictions()) == 0);

    fits = 0;
    const std::vector<CountedWithShortcut> mixed = {{{&fits, 0.1}}, {{&fits, 10}}, {{&fits, 1}}};
    const auto left_out = mpi::cross_validate_all(w.all, mixed, data, LeaveOneOut{});
    CHECK(on_all_ranks(fits) == 60);
    for (std::size_t c = 0; c < 3; ++c) {
        const auto expected = cross_validate(mixed[c], data, LeaveOneOut{});
        CHECK(gap(left_out[c].predictions(), expected.predictions()) == 0);
    }
}

TEST_CASE("tuning across ranks scores and chooses as in one process") {
    const World& w = world();
    const Dataset<> data = mixed_table(120, 5);
    const auto check = [&](const auto& tuned) {
        const auto spread = mpi::tune(w.all, tuned, w.rank == 0 ? data : World::nothing());
        const auto alone = tuned.fit(data);
        CHECK(spread.chosen() == alone.chosen());
        for (std::size_t c = 0; c < alone.scores().size(); ++c) {
            CHECK_THAT(spread.scores()[c].value, near(alone.scores()[c].value, 1e-10));
        }
        CHECK(gap(spread.predict(data), alone.predict(data)) == 0);
    };
    const auto ridges = grid(Ridge{}, &Ridge::penalty, {100.0, 1.0, 0.01});
    check(Tuned{grid(Knn{}, &Knn::k, {1, 3, 9, 27}), KFold{}, Choice::one_standard_error});
    check(Tuned{ridges, ScoredBy{KFold{}, r2}});
    check(Tuned{ridges, Bic{}});
}

TEST_CASE("a fit that fails, or ranks that differ, stop cross-validation on all") {
    const World& w = world();
    const Dataset<> data = mixed_table(60, 1);
    std::atomic<Index> fits = 0;
    CHECK_REFUSED(mpi::cross_validate(w.all, Counted{&fits, 1, w.last()}, data),
                  w.blames_last() + "out of luck");
    CHECK_REFUSED(mpi::cross_validate(w.all, Knn{}, data, KFold{.folds = w.last() ? 1 : 5}),
                  w.blames_last(), "KFold.folds is 1");
    CHECK_REFUSED(mpi::cross_validate(w.all, Knn{}, World::nothing()), "no rows");
    if (w.size == 1) return;
    CHECK_REFUSED(mpi::cross_validate(w.all, Knn{}, w.share(data)), "different rows");
    CHECK_REFUSED(mpi::cross_validate(w.all, Knn{}, data, KFold{.seed = w.last() ? 1U : 2U}),
                  "same folds");
}
