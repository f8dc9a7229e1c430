#include <ockham/prepare/pipeline.hpp>

#include "support/conformance.hpp"
#include "tables.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// A user's learner whose shortcut says that only column 2 is of use.
struct WithScorer {
    struct Scorer : SubsetScorer<> {
        std::optional<SubsetFit> fit(const Subset& columns) const override {
            return SubsetFit{detail::holds(columns, 2) ? 1e-3 : 1e3,
                             static_cast<double>(columns.size())};
        }
    };
    ConstantModel<double> fit(const Dataset<>& data) const { return Mean{}.fit(data); }
    std::shared_ptr<const SubsetScorer<>> subset_scorer(const Dataset<>& /*data*/) const {
        return std::make_shared<Scorer>();
    }
};

/// The same in batches, which leave out as many results as `lost`.
struct WithBatches {
    struct Scorer : SubsetScorer<> {
        explicit Scorer(std::size_t count) : lost(count) {}
        SubsetBatch<SubsetFit> batch_fit() const override {
            return [this](const std::vector<Subset>& subsets, const Subset& /*near*/) {
                std::vector<std::optional<SubsetFit>> fits(subsets.size() - lost);
                for (std::size_t i = 0; i < fits.size(); ++i)
                    fits[i] = WithScorer::Scorer().fit(subsets[i]);
                return fits;
            };
        }
        std::size_t lost;
    };
    ConstantModel<double> fit(const Dataset<>& data) const { return Mean{}.fit(data); }
    std::shared_ptr<const SubsetScorer<>> subset_scorer(const Dataset<>& /*data*/) const {
        return std::make_shared<Scorer>(lost);
    }
    std::size_t lost = 0;
};

}  // namespace

TEST_CASE("Selected conforms") { check_conformance(Selected{LeastSquares{}, Exhaustive{}, Bic{}}); }

TEST_CASE("the model is the learner's fit to the chosen columns, and needs no others") {
    const Dataset<> data = awkward_table(200, false);
    const auto few = Selected{LeastSquares{}, Exhaustive{}, Bic{}}.fit(data);
    const Dataset<> part = data.select_columns(few.columns());
    CHECK(few.names() == part.names());
    CHECK(gap(few.model().coefficients(), LeastSquares{}.fit(part).coefficients()) == 0);
    CHECK(gap(few.predict(part), few.predict(data)) == 0);
    // The categorical column brings both of its indicators.
    CHECK(detail::holds(few.columns(), 7));
    CHECK(few.model().coefficients().size() == part.cols() + 1);

    RowMatrix<double> x = data.features();
    x.col(5).setConstant(detail::not_a_number);
    CHECK(gap(few.predict(x), few.predict(data)) == 0);
}

TEST_CASE("AnyLearner forwards a subset scorer, and Pipeline does not") {
    const Dataset<> data = linear_table(30, 4, 1);
    CHECK(select(WithScorer{}, Forward{}, Bic{}, data).columns() == Subset{2});
    const auto piped = select(Pipeline{WithScorer{}}, Forward{}, Bic{}, data);
    CHECK(piped.columns().empty());
    CHECK_THAT(piped.predict(data)[0], near(data.target().mean()));
}

TEST_CASE("a user's scorer may take subsets in batches, and must answer for each") {
    const Dataset<> data = linear_table(30, 4, 1);
    CHECK(select(WithBatches{}, Forward{}, Bic{}, data).columns() == Subset{2});
    CHECK(select(WithBatches{}, Exhaustive{}, Bic{}, data).columns() == Subset{2});
    CHECK_REFUSED(select(WithBatches{.lost = 1}, Forward{}, Bic{}, data), "0 results for 1");
}

TEST_CASE("on pure noise the search flatters itself, but cross-validating it shows no skill") {
    const Dataset<> noise(normal_matrix(60, 200, 1), normal_matrix(60, 1, 2));
    const Selected selected{
        AnyLearner<>(LeastSquares{}), AnyStrategy(Forward{}), KFold{}, {.max_size = 10}};
    const double variance = std::pow(noise.target_summary().deviation, 2);
    CHECK(selected.fit(noise).best_of_size(10).score < 0.5 * variance);
    CHECK(cross_validate(selected, noise).score(r2) < 0);
}

TEST_CASE("cross-validation tells how often each column was chosen") {
    const Dataset<> plain = linear_table(300, 6, 1);
    const Dataset<> data = plain.with_target(plain.features().col(1) + plain.features().col(4) +
                                             0.3 * normal_matrix(300, 1, 9));
    const Selected selected{LeastSquares{}, Exhaustive{}, Bic{}};
    const auto validation = cross_validate_selection(selected, data);
    const Folds folds = KFold{}.partition(data);
    Eigen::VectorXd counts = Eigen::VectorXd::Zero(6);
    for (Index fold = 0; fold < folds.size(); ++fold) {
        const auto model = selected.fit(data.select_rows(folds.train(fold)));
        for (const Index column : model.columns()) ++counts[column];
    }
    CHECK(gap(validation.frequencies, counts / 5) < 1e-15);
    CHECK(validation.frequencies[1] == 1);
    CHECK(validation.frequencies[4] == 1);
    CHECK(validation.frequencies.sum() < 2.5);  // BIC lets a noise column in about 2% of the time
    CHECK(gap(validation.predictions(), cross_validate(selected, data).predictions()) == 0);
}

TEST_CASE("the one-standard-error rule takes the smallest subset that is nearly best") {
    const Dataset<> data = linear_table(200, 12, 3);
    const auto best = select(LeastSquares{}, Forward{}, KFold{}, data);
    const auto simple =
        select(LeastSquares{}, Forward{}, KFold{}, data, {.choice = Choice::one_standard_error});
    const auto validation = cross_validate(LeastSquares{}, data.select_columns(best.columns()));
    const double limit = validation.score(mse) + validation.standard_error(mse);
    const Index size = std::ssize(simple.columns());
    CHECK(size < std::ssize(best.columns()));
    CHECK(simple.best_of_size(size).score <= limit);
    CHECK(simple.best_of_size(size - 1).score > limit);
}

TEST_CASE("an information criterion does not fit wide data exactly") {
    const Dataset<> wide = linear_table(40, 100, 1);
    CHECK(select(LeastSquares{}, Forward{}, Bic{}, wide).columns().size() <= 10);
}

TEST_CASE("a long column-major matrix is predicted as its rows are, and a bad cell is named") {
    const Dataset<> data = linear_table(200, 33, 1);
    const auto few = Selected{LeastSquares{}, Forward{}, Bic{}, {.max_size = 3}}.fit(data);
    const auto pipeline = Pipeline{Standardize{}, LeastSquares{}}.fit(data);
    const RowMatrix<double> by_row = normal_matrix(70'001, 33, 2);
    Eigen::MatrixXd by_column = by_row;
    CHECK(gap(few.predict(by_column), few.predict(by_row)) < 1e-15);
    CHECK(pipeline.predict(by_column) == pipeline.predict(by_row));
    by_column(69'000, 32) = detail::not_a_number;
    CHECK(gap(few.predict(by_column), few.predict(by_row)) < 1e-15);
    CHECK_REFUSED(pipeline.predict(by_column), "row 69000", "x32");
    by_column(69'000, 32) = detail::infinity;
    CHECK_REFUSED(few.predict(by_column), "row 69000", "x32");
}

TEST_CASE("one row is predicted without allocating behind Selected and Tuned") {
    const Dataset<> data = linear_table(100, 4, 1);
    const auto few = Selected{LeastSquares{}, Forward{}, Bic{}, {.max_size = 2}}.fit(data);
    const auto tuned = Tuned{std::vector{LeastSquares{}, LeastSquares{false}}}.fit(data);
    const auto predict = [&] {
        few.predict_one(data.features().row(0));
        tuned.predict_one(data.features().row(0));
    };
    check_no_allocations(predict);
}
