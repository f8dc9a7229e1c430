#include <ockham/io/c_export.hpp>
#include <ockham/io/forecaster.hpp>
#include <ockham/smooth/gp_family.hpp>

#include "support/scratch.hpp"
#include "support/testing.hpp"

namespace gp_traits_test {

using namespace ockham;
using namespace ockham::testing;
using Traits = StageTraits<GaussianProcessModel<>>;

/// It calls for a metric and for warps, and has a label, a heavy tail and a constant.
Dataset<> awkward_table(Index rows, std::uint64_t seed) {
    const Dataset<> mixed = mixed_table(rows, seed);
    RowMatrix<double> x(rows, 6);
    x << mixed.features(), normal_matrix(rows, 2, seed + 50), Eigen::VectorXd::Constant(rows, 7);
    const Eigen::VectorXd y = 0.1 * mixed.target().array() + (4 * x.col(4).array()).tanh() +
                              (x.col(0) + x.col(3)).array().sin();
    x.col(4) = 100 * (1.5 * x.col(4).array()).exp();
    std::vector<Column> columns = mixed.schema().columns();
    columns.insert(columns.end(), {{"turn"}, {"income"}, {"fixed"}});
    return {x, y, columns};
}

GaussianProcessModel<> loaded(const Fields& fields, const Schema& columns) {
    const Field stage = fields;
    return Traits::load(FieldReader(stage), columns);
}

TEST_CASE("gp: its fields and its C give what the model gives") {
    const Dataset<> data = awkward_table(150, 1), test = awkward_table(20, 2);
    for (const GaussianProcess& learner :
         {GaussianProcess{}, GaussianProcess{.kernel = GpKernel::matern12, .inducing_points = 40},
          GaussianProcess{.kernel = GpKernel::matern32, .limits = {.iterations = 2}},
          GaussianProcess{.kernel = GpKernel::matern52, .limits = {.iterations = 2}}}) {
        const auto model = learner.fit(data);
        const Intervals expected = model.prediction_intervals(test, 0.9);
        const Intervals again =
            loaded(Traits::save(model), data.schema()).prediction_intervals(test, 0.9);
        CHECK(again.estimate == expected.estimate);
        CHECK(again.upper == expected.upper);

        c99::Program code("model", false, test.rows());
        c99::Cells cells;
        for (Index j = 0; j < test.cols(); ++j) {
            const Eigen::VectorXd column = test.features().col(j);
            cells.push_back({"x[" + std::to_string(j) + "]", {column.begin(), column.end()}});
        }
        const c99::Expr mean = Traits::to_c(code, model, cells);
        const c99::Expr upper = mean + Traits::half_width_to_c(code, model, cells, mean, 0.9);
        CHECK(gap(Eigen::VectorXd::Map(mean.values.data(), 20), expected.estimate) < 1e-8);
        CHECK(gap(Eigen::VectorXd::Map(upper.values.data(), 20), expected.upper) < 1e-7);
    }
}

TEST_CASE("gp: compiled C has the model's prediction, gradient and interval") {
    const Dataset<> data = awkward_table(150, 1), test = awkward_table(8, 2);
    std::vector<GaussianProcessModel<>> models = {
        GaussianProcess{}.fit(data),
        GaussianProcess{}.fit(data.with_target(Eigen::VectorXd::Ones(150)))};
    for (const GpKernel kernel : {GpKernel::matern12, GpKernel::matern32, GpKernel::matern52})
        models.push_back(GaussianProcess{.kernel = kernel, .limits = {.iterations = 2}}.fit(data));
    std::string code = export_c(models[2], {.name = "single", .use_float = true}, test).text;
    std::string body = "if (single_self_test() != 0) return 1;\n";
    for (std::size_t k = 0; k < models.size(); ++k) {
        const std::string name = std::string("m") + std::to_string(k);
        const AnyModel<> model = models[k];
        CHECK(Forecaster(model).interval_method() == IntervalMethod::posterior);
        code += export_c(model, {.name = name, .level = 0.9}, test).text;
        body += "{ static const double x[] = {";
        for (Index j = 0; j < 6; ++j) body += c99::literal(test.features()(0, j), false) + ",";
        body += c99::Program(name, false, 0).spell(R"(};
            double g[6], lower, upper;
            if ($_self_test() != 0) return 1;
            printf("%a\n", $_interval(x, &lower, &upper));
            printf("%a\n", upper);
            $_gradient(x, g);
            for (int j = 0; j < 6; ++j) printf("%a\n", g[j]); })");
    }
    const ScratchFolder folder;
    folder.write("model.c", code);
    const std::vector<double> printed = folder.run_exported(body);
    REQUIRE(printed.size() == 8 * models.size());
    for (std::size_t k = 0; k < models.size(); ++k) {
        const Intervals found = models[k].prediction_intervals(test, 0.9);
        Eigen::VectorXd expected(8);
        expected << found.estimate[0], found.upper[0], models[k].gradient(test.features().row(0));
        CHECK(gap(Eigen::VectorXd::Map(&printed[8 * k], 8), expected) < 1e-6);
    }
}

TEST_CASE("gp: damaged fields are refused") {
    const Dataset<> data = mixed_table(40, 1);
    const Fields sound = Traits::save(GaussianProcess{}.fit(data));
    const auto with = [&](const char* name, Field value) {
        return loaded(sound + Fields{{name, std::move(value)}}, data.schema());
    };
    CHECK_REFUSED(with("kernel", "cubic"), "kernel", "cubic");
    CHECK_REFUSED(with("noise_ratio", 0.0), "noise_ratio");
    CHECK_REFUSED(with("weights", std::vector<double>(40, 0.0)), "weights", "above 0");
    CHECK_REFUSED(with("weights", std::vector<double>()), "weights");
    CHECK_REFUSED(with("points", std::vector<double>(119, 0.0)), "points", "120");
    CHECK_REFUSED(with("scores", std::vector{2.0, 1.0}), "scores", "ascending");
    CHECK_REFUSED(with("shears", std::vector<Field>{Fields{{"to", 0}, {"from", 2}, {"amount", 1}}}),
                  "shears[0]", "numeric");
    CHECK_REFUSED(loaded(sound, Schema::unnamed(2)), "column");
}

TEST_CASE("gp: shows the column that matters first") {
    const Dataset<> data = linear_table(60, 3, 1);
    const auto model =
        GaussianProcess{}.fit(data.with_target(data.features().col(1).array().sin()));
    ModelView view;
    Traits::show(model, view);
    CHECK_THAT(view.text, mentions({"60 distinct rows", "x0", "x1"}));
    CHECK(view.text.find("x1") < view.text.find("x0"));
}

}  // namespace gp_traits_test
