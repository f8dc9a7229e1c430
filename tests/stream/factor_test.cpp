#include "support/testing.hpp"

#include <ockham/io/csv.hpp>
#include <ockham/stream/chunked_sgd.hpp>
#include <ockham/stream/fold_factors.hpp>
#include <ockham/stream/shuffled_rows.hpp>

#include <iomanip>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Sorted by a time on a large offset. The level that sorts first is met only in the last rows.
std::string shift_log(Index rows) {
    Random generator(5);
    std::ostringstream text;
    text << std::setprecision(17) << "time,load,crew,y\n";
    for (Index i = 0; i < rows; ++i) {
        const double load = 1e6 + generator.normal();
        const double late = static_cast<double>(i) / static_cast<double>(rows);
        const Index crew = i >= rows - 9 ? 0 : 1 + generator.below(3);
        text << 1.7e9 + static_cast<double>(i) << ',' << load << ',' << "abcd"[crew] << ','
             << 5e3 + 4 * late * late + 2 * (load - 1e6) * (1 + late) + static_cast<double>(crew) +
                    generator.normal()
             << '\n';
    }
    return text.str();
}

const std::string& long_shift_log() {
    static const std::string text = shift_log(14'000);
    return text;
}

Dataset<> whole_table(const std::string& text) {
    std::istringstream in(text);
    return read_csv(in, {.target = "y"});
}

template <class Sink>
Sink streamed(const std::string& text, Sink sink) {
    std::istringstream in(text);
    CsvReader<> reader(ByteSource::stream(in), {.target = "y", .chunk_bytes = 150'000});
    while (const auto chunk = reader.next()) sink.add(*chunk);
    return sink;
}

template <class Sink>
Sink in_slices(const Dataset<>& data, Index slice, Sink sink) {
    for (Index begin = 0; begin < data.rows(); begin += slice) {
        detail::List<Index> rows(std::min(slice, data.rows() - begin));
        std::iota(rows.begin(), rows.end(), begin);
        sink.add(data.select_rows(rows));
    }
    return sink;
}

/// The largest relative difference of any one entry. NaN matches only NaN.
double worst_entry(const Eigen::VectorXd& actual, const Eigen::VectorXd& expected) {
    double worst = actual.size() == expected.size() ? 0 : detail::infinity;
    for (Index j = 0; j < actual.size() && std::isfinite(worst); ++j) {
        if (actual[j] == expected[j] || (std::isnan(actual[j]) && std::isnan(expected[j])))
            continue;
        const double apart = std::abs(actual[j] / expected[j] - 1);
        worst = std::isnan(apart) ? detail::infinity : std::max(worst, apart);
    }
    return worst;
}

template <class M>
void check_same_inference(const M& actual, const M& expected, const Dataset<>& data) {
    CHECK(actual.term_names() == expected.term_names());
    CHECK(actual.aliased() == expected.aliased());
    CHECK(worst_entry(actual.coefficients(), expected.coefficients()) < 1e-10);
    CHECK(worst_entry(actual.standard_errors(), expected.standard_errors()) < 1e-10);
    CHECK_THAT(actual.intercept(), near(expected.intercept(), 1e-10));
    CHECK_THAT(actual.summary().f, near(expected.summary().f, 1e-10));
    CHECK(gap(actual.prediction_intervals(data).upper, expected.prediction_intervals(data).upper) <
          1e-10);
}

/// Σ weight × error² over all folds, by refitting on the rows.
template <class L>
double refitted_squares(const L& learner, const Dataset<>& data, const std::vector<Index>& folds) {
    double total = 0;
    for (Index fold = 0; fold <= std::ranges::max(folds); ++fold) {
        std::vector<Index> train, test;
        for (Index i = 0; const Index own : folds) (own == fold ? test : train).push_back(i++);
        const Dataset<> tested = data.select_rows(test);
        const Eigen::VectorXd errors =
            tested.target() - learner.fit(data.select_rows(train)).predict(tested);
        for (Index i = 0; i < errors.size(); ++i) total += tested.weight(i) * errors[i] * errors[i];
    }
    return total;
}

}  // namespace

TEST_CASE("A streamed fit is the fit in memory, with offsets and a level in the last chunk") {
    const Dataset<> data = whole_table(long_shift_log());
    const auto line = streamed(long_shift_log(), LinearFactor<>());
    check_same_inference(line.fit(LeastSquares{}), LeastSquares{}.fit(data), data);
    check_same_inference(line.fit(LeastSquares{.intercept = false}),
                         LeastSquares{.intercept = false}.fit(data), data);
    for (const double penalty : {0.0, 3.0, 1e5}) {
        const auto actual = line.fit(Ridge{penalty}), expected = Ridge{penalty}.fit(data);
        // The middle level's effect is near 0, so the levels are compared as a whole.
        CHECK(worst_entry(actual.coefficients().head(2), expected.coefficients().head(2)) < 1e-10);
        CHECK(gap(actual.coefficients(), expected.coefficients()) < 1e-10);
        CHECK_THAT(actual.parameter_count(), near(expected.parameter_count(), 1e-10));
    }

    const auto curve = streamed(long_shift_log(), LinearFactor<>({.degree = 3}));
    for (const Polynomial learner : {Polynomial{3}, Polynomial{2, false}, Polynomial{1}}) {
        check_same_inference(curve.fit(learner), learner.fit(data), data);
    }
    check_same_inference(curve.fit(LeastSquares{}), LeastSquares{}.fit(data), data);

    CHECK(line.schema().columns() == data.schema().columns());
    CHECK(line.schema().summary(0).high == data.schema().summary(0).high);
    CHECK_THAT(line.schema().summary(1).deviation, near(data.schema().summary(1).deviation, 1e-9));
    CHECK_THAT(line.schema().summary(2).shares[0], near(9.0 / 14'000));
}

TEST_CASE("Factors of weighted rows merge in any cut, also through bytes") {
    const Dataset<> data = mixed_table(90, 2).with_weights(random_weights(90, 3));
    for (const Index slice : {1, 7, 90}) {
        const auto factor = in_slices(data, slice, LinearFactor<>({.degree = 2}));
        LinearFactor<> received = LinearFactor<>::from_bytes(LinearFactor<>({2}).to_bytes());
        received.merge(LinearFactor<>::from_bytes(factor.to_bytes()));
        CHECK(received.to_bytes() == factor.to_bytes());
        check_same_inference(received.fit(Polynomial{}), Polynomial{}.fit(data), data);
        CHECK(gap(received.fit(Ridge{}).predict(data), Ridge{}.fit(data).predict(data)) < 1e-10);
    }
    const std::string bytes = in_slices(data, 90, LinearFactor<>()).to_bytes();
    for (std::size_t size = 0; size < bytes.size(); size += 37) {
        CHECK_REFUSED(LinearFactor<>::from_bytes(bytes.substr(0, size)), "damaged");
    }
}

TEST_CASE("A factor finds exact collinearity, constants and exact fits across chunks") {
    RowMatrix<double> x(6000, 3);
    Eigen::VectorXd y(x.rows());
    for (Index i = 0; i < x.rows(); ++i) {
        const double d = i % 3 == 0 ? 1 : 0;
        x.row(i) << d, 1 - d, 0.1;
        y[i] = 2 * d + static_cast<double>(i % 2);
    }
    const auto model = in_slices(Dataset(x, y), 3100, LinearFactor<>()).fit(LeastSquares{});
    CHECK(model.aliased() == std::vector<std::string>{"x1", "x2"});
    CHECK_THAT(model.residual_sum_of_squares(), near(1500));

    const Dataset<> cubic = table({2000, 2001, 2002, 2003, 2004}, {-8, -1, 0, 1, 8});
    const auto curve = in_slices(cubic, 2, LinearFactor<>({.degree = 3})).fit(Polynomial{3});
    CHECK(worst_entry(curve.coefficients(), values({12024012, -6006, 1})) < 1e-13);
    CHECK_THAT(curve.intercept(), near(-8024024008));
}

TEST_CASE("A factor keeps the small residuals of a nearly exact fit") {
    const Dataset<> data = linear_table(9000, 4, 6, 1e-5).with_weights(random_weights(9000, 2));
    check_same_inference(in_slices(data, 3000, LinearFactor<>()).fit(LeastSquares{}),
                         LeastSquares{}.fit(data), data);
}

TEST_CASE("A chunk with too many indicators to write out at once is added in slices") {
    const Dataset<> data = mixed_table(430'000, 3);
    const auto factor = in_slices(data, data.rows(), LinearFactor<>());
    CHECK(factor.rows() == 430'000);
    CHECK(worst_entry(factor.fit(LeastSquares{}).coefficients(),
                      LeastSquares{}.fit(data).coefficients()) < 1e-10);
}

TEST_CASE("A factor keeps the digits of NIST's Filip, ten rows at a time") {
    const std::string path = test_file("nist/Filip.csv");
    const auto model =
        in_slices(read_csv(path, {.target = "y"}), 10, LinearFactor<>({10})).fit(Polynomial{10});
    CHECK_THAT(model.intercept(), near(-1467.48961422980, 1e-12));
    CHECK_THAT(model.coefficients()[9] * 1e4, near(-0.402962525080404, 1e-12));
}

TEST_CASE("Fold factors give the errors of refitting, also for a level that one fold holds") {
    const std::string text = shift_log(400);
    const Dataset<> data = whole_table(text).with_weights(random_weights(400, 1));
    for (const HashedFolds& rule : {HashedFolds{.folds = 4}, HashedFolds{3, {"crew"}, 2}}) {
        const std::vector<Index> folds = rule.assign(data);
        const auto factors = FoldFactors<>::from_bytes(
            in_slices(data, 150, FoldFactors<>(rule, {.degree = 2})).to_bytes());
        const auto check = [&](const auto& learner) {
            CHECK_THAT(factors.cross_validate(learner).squares.sum(),
                       near(refitted_squares(learner, data, folds), 1e-10));
        };
        check(LeastSquares{});
        check(Ridge{5});
        check(Polynomial{});
        CHECK_THAT(factors.cross_validate_ridge({1, 5})[1].mse(),
                   near(refitted_squares(Ridge{5}, data, folds) / data.weights().sum(), 1e-10));
    }
    // With equal folds, the jackknife is the deviation of their scores over the root of their
    // count.
    const FoldErrors errors{values({2, 4, 6}).array(), values({2, 2, 2}).array()};
    CHECK_THAT(errors.standard_error(), near(1 / std::sqrt(3.0)));
}

TEST_CASE("Hashed folds keep groups and repeats together, whatever a chunk's level codes") {
    const Dataset<> first = whole_table("crew,y\nb,1\nc,2\nd,3\ne,4\nb,1\n");
    const Dataset<> second = whole_table("crew,y\nb,7\nc,8\nd,9\ne,6\na,1\n");
    const HashedFolds by_crew{1000, {"crew"}};
    const std::vector<Index> before = by_crew.assign(first), after = by_crew.assign(second);
    CHECK(std::equal(before.begin(), before.begin() + 4, after.begin()));
    const std::vector<Index> by_row = HashedFolds{1000}.assign(first);
    CHECK(by_row[0] == by_row[4]);
    CHECK(by_row[0] != by_row[1]);
    const std::vector<Index> many = HashedFolds{}.assign(linear_table(5000, 2, 1));
    for (Index fold = 0; fold < 5; ++fold)
        CHECK(std::abs(std::ranges::count(many, fold) - 1000) < 120);
}

TEST_CASE("Factors name what they refuse") {
    LinearFactor<> factor;
    CHECK_REFUSED(factor.fit(LeastSquares{}), "no rows");
    factor.add(four_points());
    CHECK_REFUSED(factor.add(table({1, detail::not_a_number}, {1, 2})), "missing");
    CHECK_REFUSED(factor.add(linear_table(5, 2, 1)), "same columns");
    CHECK_REFUSED(factor.add(whole_table("x0,y\na,1\n")), "'x0'", "categorical");
    CHECK_REFUSED(factor.add(linear_table(2, 2049, 1)), "2049 terms", "2048");
    CHECK_REFUSED(factor.merge(LinearFactor<>({2})), "degree");
    CHECK_REFUSED(factor.fit(Polynomial{2}), "x0^2");
    CHECK_THAT(factor.fit(LeastSquares{}).residual_sum_of_squares(), near(1.8));

    FoldFactors<> folds;
    CHECK_REFUSED(folds.add(four_points().with_time_order()), "times");
    folds.add(four_points(), {1, 1, 1, 1});
    CHECK_REFUSED(folds.cross_validate(LeastSquares{}), "only 1 of the 5 folds");
    CHECK_REFUSED(ShuffledRows<>({.directory = "/no/such"}), "/no/such");
}

TEST_CASE("Shuffled rows come back once each, mixed, with their labels") {
    const Dataset<> data = whole_table(long_shift_log());
    const auto rows = streamed(long_shift_log(), ShuffledRows<>({.chunk_bytes = 50'000}));
    std::vector<int> visits(14'000, 0);
    bool intact = true;
    REQUIRE(rows.chunks() > 10);
    for (Index which = 0; which < rows.chunks(); ++which) {
        const Dataset<> chunk = rows.chunk(which);
        CHECK(std::abs(chunk.schema().summary(0).mean - 1.7e9 - 7000) < 300);
        for (Index i = 0; i < chunk.rows(); ++i) {
            const auto row = static_cast<Index>(chunk.features()(i, 0) - 1.7e9);
            ++visits[static_cast<std::size_t>(row)];
            intact = intact && chunk.features().row(i) == data.features().row(row) &&
                     chunk.target()[i] == data.target()[row];
        }
    }
    CHECK(intact);
    CHECK(std::ranges::count(visits, 1) == 14'000);
}

TEST_CASE("SGD over the chunks of a sorted file reaches the optimum") {
    const Dataset<> data = whole_table(long_shift_log());
    const auto rows = streamed(long_shift_log(), ShuffledRows<>({.chunk_bytes = 100'000}));
    const auto squares = [&](const LinearModel<double>& model) {
        return (data.target() - model.predict(data)).squaredNorm();
    };
    const auto model = fit_chunks(Sgd{.tolerance = 1e-4}, rows);
    CHECK(model.stop_reason() == StopReason::converged);
    CHECK_THAT(squares(model), near(LeastSquares{}.fit(data).residual_sum_of_squares(), 1e-3));
    CHECK_THAT(std::ranges::min(model.losses()) * 14'000, near(squares(model), 1e-8));

    const auto shrunk = fit_chunks(Sgd{.epochs = 15, .penalty = 5000}, rows);
    const auto ridge = Ridge{5000}.fit(data);
    CHECK(worst_entry(shrunk.coefficients().head(2), ridge.coefficients().head(2)) < 0.02);
    CHECK_THAT(shrunk.losses().back(),
               near(Sgd{.epochs = 15, .penalty = 5000}.fit(data).losses().back(), 1e-3));
    const Sgd huber{.epochs = 15, .loss = Loss::huber};
    CHECK_THAT(squares(fit_chunks(huber, rows)), near(squares(huber.fit(data)), 5e-3));
}
