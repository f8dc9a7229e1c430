#include "support/stages.hpp"

#include <ockham/prepare/spectra_traits.hpp>

namespace ockham::testing {
namespace {

Dataset<> one_spectrum(const Eigen::VectorXd& spectrum) {
    return {spectrum.transpose(), values({0})};
}

Eigen::VectorXd filtered(const auto& step, const Eigen::VectorXd& spectrum) {
    const Dataset<> data = one_spectrum(spectrum);
    return step.fit(data).transform(data).features().transpose();
}

TEST_CASE("Savitzky-Golay filters give the numbers of SciPy's savgol_filter") {
    const Eigen::VectorXd x = values({2, 2, 5, 2, 1, 0, 1, 4, 9});
    CHECK(gap(filtered(SavitzkyGolay{5, 2, 0}, x),
              values({1.6571428571428526, 3.171428571428569, 3.542857142857141, 2.857142857142856,
                      0.6571428571428564, 0.17142857142857082, 1, 4, 9})) < 1e-13);
    CHECK(gap(filtered(SavitzkyGolay{5, 2, 1, 2.0}, x),
              values({1.0428571428571443, 0.4714285714285721, -0.1, -0.4, -0.5, 0.2, 1, 2, 3})) <
          1e-13);
    CHECK(gap(filtered(SavitzkyGolay{7, 4, 2, 0.5}, x),
              values({6.454545454545191, -2.030303030303105, -5.7878787878787525,
                      -4.818181818181816, 6.545454545454539, 5.5151515151515165, 7.212121212121228,
                      9.636363636363601, 12.787878787878665})) < 1e-12);
}

TEST_CASE("a wide Savitzky-Golay filter differentiates a polynomial of its degree exactly") {
    const Eigen::ArrayXd t = Eigen::ArrayXd::LinSpaced(301, -1.5, 1.5);
    CHECK(gap(filtered(SavitzkyGolay{101, 10, 2, 0.01}, t.pow(10) + 1000), 90 * t.pow(8)) < 1e-10);
}

TEST_CASE("standard normal variates remove each row's offset and gain") {
    const Eigen::VectorXd x = values({1, 2, 6});  // mean 3, variance 7
    const Eigen::VectorXd expected = values({-2, -1, 3}) / std::sqrt(7.0);
    CHECK(gap(filtered(StandardNormalVariate{}, x), expected) < 1e-15);
    CHECK(gap(filtered(StandardNormalVariate{}, 0.25 * x.array() + 1e9), expected) < 1e-15);
    CHECK(filtered(StandardNormalVariate{}, values({0.1, 0.1, 0.1})).isZero(0));
    CHECK(filtered(StandardNormalVariate{}, values({1, detail::not_a_number, 2}))
              .array()
              .isNaN()
              .all());
}

TEST_CASE("the steps for spectra pass other columns, and are saved, shown and exported") {
    RowMatrix<double> x = normal_matrix(4, 7, 1);
    x.col(2) << 0, 1, 1, 0;
    const Dataset<> data(x, x.col(0),
                         {{"a"}, {"b"}, {"lab", {"east", "west"}}, {"c"}, {"d"}, {"e"}, {"heat"}});
    const std::vector<std::string> spectrum = {"e", "d", "c", "b", "a"};
    const auto check = [&]<class Step>(const Step& step, const std::string& words) {
        const RowMatrix<double> made = step.transform(x);
        CHECK((made.col(2) == x.col(2) && made.col(6) == x.col(6) && made.col(0) != x.col(0)));
        CHECK(reloaded(step).transform(x) == made);
        c99::Program code("model", false, 4);
        for (Index j = 0;
             const c99::Expr& cell : StageTraits<Step>::to_c(code, step, cells_of(data)))
            CHECK(gap(values_of(cell), made.col(j++)) < 1e-14);
        ModelView view;
        StageTraits<Step>::show(step, view);
        CHECK_THAT(view.steps.at(0), mentions({words, "5 columns"}));
    };
    check(StandardNormalVariate{spectrum}.fit(data), "deviation 1");
    check(SavitzkyGolay{3, 1, 0, 1, spectrum}.fit(data), "smooths");
    check(SavitzkyGolay{5, 3, 2, 0.5, spectrum}.fit(data), "derivative 2");

    CHECK_REFUSED(StandardNormalVariate{{"a"}}.fit(data), "1 column");
    CHECK_REFUSED((StandardNormalVariate{.columns = {"a", "b", "lab"}}.fit(data)), "lab", "labels");
    CHECK_REFUSED((StandardNormalVariate{.columns = {"a", "b", "a"}}.fit(data)), "twice");
    CHECK_REFUSED(SavitzkyGolay{}.fit(data), "window is 11", "6 columns");
    CHECK_REFUSED(SavitzkyGolay{4}.fit(data), "odd");
    CHECK_REFUSED((SavitzkyGolay{3, 3}.fit(data)), "degree");
    CHECK_REFUSED((SavitzkyGolay{3, 1, 2}.fit(data)), "derivative");
    CHECK_REFUSED((SavitzkyGolay{3, 1, 1, 0}.fit(data)), "spacing");
}

}  // namespace
}  // namespace ockham::testing
