#include <ockham/neighbors.hpp>
#include <ockham/neighbors/tuned_knn.hpp>
#include <ockham/validate.hpp>

#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("k-NN conforms") {
    check_conformance(Knn{}, {.has_shortcut = true});
    check_conformance(Knn{.weighting = Weighting::inverse_distance, .scaling = Scaling::min_max});
    check_conformance(Knn{.scaling = Scaling::none,
                          .distance = Distance::manhattan,
                          .method = SearchMethod::scan},
                      {.column_scale = false});
}

TEST_CASE("k-NN loses nothing to a large offset") {
    const Dataset<> data = table({1.7e9, 1.7e9 + 1, 1.7e9 + 2, 1.7e9 + 3}, {0, 10, 20, 30});
    const auto method = GENERATE(SearchMethod::kd_tree, SearchMethod::scan);
    const auto scaling = GENERATE(Scaling::standard, Scaling::min_max, Scaling::none);
    CHECK(Knn{.k = 1, .scaling = scaling, .method = method}.fit(data).predict(data) ==
          data.target());
    CHECK(Knn{.k = 2, .scaling = scaling, .method = method}.fit(data).predict_one({1.7e9 + 3}) ==
          25);
}

TEST_CASE("Inverse-distance weights, with and without neighbours at distance 0") {
    const auto model =
        Knn{.k = 3, .weighting = Weighting::inverse_distance}.fit(table({1, 1, 2}, {4, 6, 100}));
    CHECK(model.predict_one({1}) == 5);
    CHECK_THAT(model.predict_one({0}), near((4 + 6 + 100 / 2.0) / 2.5));
}

TEST_CASE("k-NN standardises by default") {
    // In raw units the second column decides; standardised, the first does.
    const Dataset data{Eigen::MatrixXd{{0, 0}, {1, 1000}}, values({0, 10})};
    CHECK(Knn{.k = 1}.fit(data).predict_one({1, 400}) == 10);
    CHECK(Knn{.k = 1, .scaling = Scaling::none}.fit(data).predict_one({1, 400}) == 0);
}

TEST_CASE("k-NN refuses a k above the row count") {
    CHECK_REFUSED(Knn{.k = 5}.fit(four_points()), "Knn.k is 5", "4");
    CHECK_REFUSED(cross_validate(Knn{.k = 4}, four_points(), LeaveOneOut{}), "Knn.k is 4", "3");
}

TEST_CASE("With no columns, all rows tie") {
    const Dataset<> data = four_points().select_columns(std::vector<Index>{});
    CHECK(Knn{.k = 2}.fit(data).predict(data) == values({2, 2, 2, 2}));
}

TEST_CASE("One search for all candidates equals refitting each") {
    // Ties, a lone level, an outlier, and a column that is constant but for one row.
    const Dataset<> mixed = mixed_table(70, 3);
    RowMatrix<double> x(70, 4);
    x << mixed.features(), Eigen::VectorXd::Unit(70, 11);
    x.col(0) = x.col(0).array().round();
    x(5, 0) = 1e6;
    x(9, 2) = 3;
    const Dataset<> data(x, mixed.target(), {{"a"}, {"b"}, {"c", {"p", "q", "r", "s"}}, {"d"}});

    const auto candidates =
        grid(grid(grid(grid(Knn{}, &Knn::k, {1, 4, 9}), &Knn::weighting,
                       {Weighting::uniform, Weighting::inverse_distance}),
                  &Knn::scaling, {Scaling::standard, Scaling::min_max, Scaling::none}),
             &Knn::distance, {Distance::euclidean, Distance::manhattan});
    const auto refitted = grid([](const Knn& knn) { return Refitted{knn}; }, candidates);
    const auto check = [&](const Dataset<>& rows, const auto& resampler) {
        const auto fast = cross_validate_all(candidates, rows, resampler);
        const auto slow = cross_validate_all(refitted, rows, resampler);
        for (std::size_t c = 0; c < fast.size(); ++c) {
            CAPTURE(c);
            CHECK(gap(fast[c].predictions(), slow[c].predictions()) < 1e-9);
        }
    };
    check(data, KFold{});
    check(data, LeaveOneOut{});
    check(data.with_weights(random_weights(70, 1)), LeaveOneOut{});
    check(data.select_columns({"b"}), LeaveOneOut{});
}

TEST_CASE("Groups keep k-NN from memorising repeated measurements of noise") {
    const RowMatrix<double> subjects = normal_matrix(100, 4, 1);
    const RowMatrix<double> x = subjects.replicate(8, 1) + 0.01 * normal_matrix(800, 4, 2);
    const Dataset data{x.leftCols(3), x.col(3)};
    const Eigen::VectorXi groups = Eigen::VectorXi::LinSpaced(100, 0, 99).replicate(8, 1);
    CHECK(cross_validate(Knn{}, data).score(r2) > 0.9);
    CHECK(cross_validate(Knn{}, data.with_groups(groups)).score(r2) < 0.1);
}

TEST_CASE("k-NN is tuned by the metric that it is given") {
    const Dataset<> data = linear_table(400, 2, 1);
    const auto by_mae = TunedKnn{.metric = mae}.fit(data);
    CHECK(by_mae.scores().data()[by_mae.chosen()].value ==
          std::ranges::min(by_mae.scores(), {}, &Score::value).value);
    CHECK_THAT(by_mae.scores().data()[by_mae.chosen()].value,
               near(cross_validate(Refitted{by_mae.learner()}, data, UpToKFold{}).score(mae)));
    CHECK(TunedKnn{.metric = r2}.fit(data).chosen() == TunedKnn{}.fit(data).chosen());
}

TEST_CASE("On a long table, k-NN is tuned on some of the folds") {
    const Dataset<> data = linear_table(14'000, 1, 1);
    const auto model = TunedKnn{}.fit(data);
    // The error of k neighbours is about 1 + 1 / k times the noise's variance.
    CHECK(model.learner().k >= 30);
    CHECK_THAT(model.scores().data()[model.chosen()].value, near(0.25 * 1.02, 0.015));
    CHECK(model.model().index().rows() == 14'000);
    CHECK(TunedKnn{}.fit(data.with_time_order()).learner().k >= 30);
}
