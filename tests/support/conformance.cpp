#include "support/conformance.hpp"

#include <ockham/validate/cross_validate.hpp>

namespace ockham::testing {
namespace {

constexpr Index training_size = 120;

/// A learner with a table to fit and a fresh one to predict.
struct Trial {
    const AnyLearner<>& learner;
    const Claims& claims;
    Dataset<> train = mixed_table(training_size, 1);
    Dataset<> test = mixed_table(60, 2);
    AnyModel<> model = learner.fit(train);
    Eigen::VectorXd expected = model.predict(test);
};

Dataset<> in_other_units(const Dataset<>& data, double scale, double shift) {
    RowMatrix<double> x = data.features();
    x.col(0) = x.col(0).array() * scale + shift;
    x.col(1) = x.col(1).array() / scale - shift;
    return data.with_features(std::move(x), data.schema());
}

Dataset<> with_cell(const Dataset<>& data, Index row, Index col, double value) {
    RowMatrix<double> x = data.features();
    x(row, col) = value;
    return data.with_features(std::move(x), data.schema());
}

void check_units(const Trial& t) {
    const auto columns_moved = [&](double scale, double shift) {
        const AnyModel<> model = t.learner.fit(in_other_units(t.train, scale, shift));
        return gap(model.predict(in_other_units(t.test, scale, shift)), t.expected);
    };
    const auto target_moved = [&](double scale, double shift) {
        const Dataset<> moved = t.train.with_target(t.train.target().array() * scale + shift);
        return gap((t.learner.fit(moved).predict(t.test).array() - shift) / scale, t.expected);
    };
    if (t.claims.column_shift) CHECK(columns_moved(1, 1234.5) < t.claims.tolerance);
    if (t.claims.target_shift) CHECK(target_moved(1, 1234.5) < t.claims.tolerance);
    for (const double scale : {0.3, 1e-20, 1e20}) {
        CAPTURE(scale);
        if (t.claims.column_scale) CHECK(columns_moved(scale, 0) < t.claims.tolerance);
        if (t.claims.target_scale) CHECK(target_moved(scale, 0) < t.claims.tolerance);
    }
}

void check_column_matching(const Trial& t) {
    RowMatrix<double> x(t.test.rows(), 4);
    x << 2 - t.test.features().col(2).array(), t.test.target(), t.test.features().col(1),
        t.test.features().col(0);
    const std::vector<Column> columns = {
        {"colour", {"red", "green", "blue", "mauve"}}, {"extra"}, {"count"}, {"size"}};
    const Dataset<> shuffled(x, t.test.target(), columns);
    CHECK(gap(t.model.predict(shuffled), t.expected) == 0);
    CHECK_REFUSED(t.model.predict(t.test.select_columns({"size", "colour"})), "count");

    const Dataset<> new_level = with_cell(shuffled, 4, 0, 3);
    CHECK(t.model.predict(new_level).allFinite());
    CHECK(std::ranges::count(t.model.rows_outside(new_level), 4) == 1);
    CHECK(t.model.rows_outside(with_cell(t.train, 9, 0, 50)) == std::vector<Index>{9});
}

void check_tiny_tables(const Trial& t) {
    CHECK_REFUSED(t.learner.fit(t.train.select_rows(std::vector<Index>{})), "no rows");
    CHECK(t.model.predict(t.test.select_rows(std::vector<Index>{})).size() == 0);

    // One row is either fitted exactly or refused with a reason.
    const Dataset<> one = t.train.select_rows({3});
    double predicted = 0;
    const std::string error = error_of([&] { predicted = t.learner.fit(one).predict(one)[0]; });
    CAPTURE(error);
    if (error == "no error") {
        CHECK_THAT(predicted, near(one.target()[0], 1e-4));
    } else {
        CHECK_THAT(error, Catch::Matchers::Matches(".*(has 1|are 1|only 1|rows, 1|1 row)\\b.*"));
    }
}

void check_constants(const Trial& t) {
    if (t.claims.target_shift) {
        const Eigen::VectorXd flat = Eigen::VectorXd::Constant(training_size, 100.1);
        const AnyModel<> model = t.learner.fit(t.train.with_target(flat));
        CHECK(gap(model.predict(t.train), flat) < t.claims.tolerance);
    }
    RowMatrix<double> x = t.train.features();
    x.col(1).setConstant(0.1);
    CHECK(t.learner.fit(t.train.with_features(x, t.train.schema())).predict(t.test).allFinite());
}

void check_missing(const Trial& t) {
    const Dataset<> gappy = with_cell(t.train, 17, 1, detail::not_a_number);
    if (t.claims.takes_missing) {
        CHECK(t.learner.fit(gappy).predict(gappy).allFinite());
        CHECK(t.model.predict(gappy).allFinite());
    } else {
        CHECK_REFUSED(t.learner.fit(gappy), "row 17", "count", "Impute", "drop_missing");
        CHECK_REFUSED(t.model.predict(gappy), "row 17", "count");
        CHECK_REFUSED(t.model.predict(gappy.features()), "row 17", "count");
        CHECK_REFUSED(cross_validate(t.learner, gappy), "row 17", "count");
    }
    Eigen::VectorXd y = t.train.target();
    y[5] = detail::not_a_number;
    CHECK_REFUSED(t.learner.fit(t.train.with_target(y)), "row 5", "target");
}

void check_weights(const Trial& t) {
    const Eigen::VectorXd weights = random_weights(training_size, 3);
    const Eigen::VectorXd weighted = t.learner.fit(t.train.with_weights(weights)).predict(t.test);
    CHECK(gap(weighted, t.expected) > 1e-6);
    if (t.claims.weight_scale) {
        const AnyModel<> scaled = t.learner.fit(t.train.with_weights(weights * 1e-7));
        CHECK(gap(scaled.predict(t.test), weighted) < t.claims.tolerance);
    }

    Eigen::VectorXd mask = Eigen::VectorXd::Ones(training_size);
    std::vector<Index> present;
    for (Index i = 0; i < training_size; ++i) {
        if (i % 4 == 0) mask[i] = 0;
        if (i % 4 != 0) present.push_back(i);
    }
    const Dataset<> masked = with_cell(t.train, 8, 0, 1e9).with_weights(mask);
    CHECK(gap(t.learner.fit(masked).predict(t.test),
              t.learner.fit(t.train.select_rows(present)).predict(t.test)) < t.claims.tolerance);
}

void check_threads(const Trial& t) {
    // Longer than a chunk of a pass over the rows, so that threads do share the work.
    const Dataset<> tall = mixed_table(detail::rows_per_chunk(3) + 1000, 3);
    for (const Dataset<>& data : {t.train, tall}) {
        Eigen::VectorXd alone;
        with_threads(1, [&] { alone = t.learner.fit(data).predict(data); });
        with_threads(3, [&] { CHECK(gap(t.learner.fit(data).predict(data), alone) == 0); });
    }
    detail::List<Eigen::VectorXd> answers(4);
    with_threads(4,
                 [&] { parallel_for(4, [&](Index i) { answers[i] = t.model.predict(t.test); }); });
    for (const Eigen::VectorXd& answer : answers) CHECK(gap(answer, t.expected) == 0);
}

void check_borrowing(const Trial& t) {
    RowMatrix<double> x = t.train.features().leftCols(2);
    const RowMatrix<double> queries = t.test.features().leftCols(2);
    const AnyModel<> model = t.learner.fit(Dataset<>::borrow(x, t.train.target()));
    const Eigen::VectorXd before = model.predict(queries);
    x.setConstant(-7);
    CHECK(gap(model.predict(queries), before) == 0);
}

void check_shortcuts(const Trial& t) {
    const Dataset<> plain = mixed_table(40, 4);
    std::vector<Index> groups(40);
    for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = static_cast<Index>(i % 13);
    Index taken = 0;
    const auto check = [&](const Dataset<>& data, const auto& resampler) {
        const Folds folds = resampler.partition(data);
        if (!t.learner.out_of_fold(data, folds) &&
            !AnyLearner<>::out_of_fold_all(std::span(&t.learner, 1), data, folds)) {
            return;
        }
        ++taken;
        CHECK(gap(cross_validate(t.learner, data, resampler).predictions(),
                  cross_validate(Refitted{t.learner}, data, resampler).predictions()) <
              t.claims.tolerance);
    };
    for (const Dataset<>& data : {plain, plain.with_weights(random_weights(40, 5)),
                                  plain.with_groups(groups), plain.with_time_order()}) {
        check(data, KFold{.folds = 3, .repeats = 2});
        check(data, HoldOut{});
        check(data, LeaveOneOut{});
    }
    if (t.claims.has_shortcut) CHECK(taken > 0);
}

}  // namespace

Dataset<> table_with_total(Index rows, std::uint64_t seed, double excess) {
    const Dataset<> plain = mixed_table(rows, seed);
    RowMatrix<double> x(rows, 4);
    x << plain.features(), plain.features().leftCols(2).rowwise().sum().array() + 100 + excess;
    x.col(0).array() += 100;
    std::vector<Column> columns = plain.schema().columns();
    columns.push_back({"total"});
    return {x, plain.target(), columns};
}

void check_conformance(const AnyLearner<double>& learner, const AnyLearner<float>& single,
                       const Claims& claims) {
    const Trial trial{learner, claims};
    const double skill = r2(trial.test.target(), trial.expected);
    CHECK(skill > claims.skill);
    const Eigen::VectorXf in_float =
        single.fit(to_float(trial.train)).predict(to_float(trial.test));
    CHECK_THAT(r2(trial.test.target(), in_float), near(skill, 0.02));

    check_units(trial);
    check_column_matching(trial);
    check_tiny_tables(trial);
    check_constants(trial);
    check_missing(trial);
    check_weights(trial);
    check_threads(trial);
    check_borrowing(trial);
    check_shortcuts(trial);
}

}  // namespace ockham::testing
