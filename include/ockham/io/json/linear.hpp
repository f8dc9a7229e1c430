#pragma once

// Constants, linear models and polynomials in a model file.

#include <ockham/io/json/steps.hpp>

namespace ockham::detail::json {

template <Real T>
Value write(const ConstantModel<T>& model) {
    return {{"kind", "constant"}, {"value", number(model.value())}};
}

template <Real T>
ConstantModel<T> read_constant(const Field& stage, const Schema& columns) {
    return {columns, static_cast<T>(stage["value"].number())};
}

template <Real T>
Value write(const LinearModel<T>& model, const char* kind = "linear") {
    Value stage = write(model.encoding(), kind);
    stage["slopes"] = numbers(model.parts().slopes);
    stage["intercept"] = number(model.parts().intercept);
    stage["centre"] = numbers(model.parts().centre);
    stage["level"] = number(model.parts().level);
    return stage;
}

template <Real T>
LinearModel<T> read_linear(const Field& stage, const Schema& columns) {
    return {read_encoding<T>(stage, columns),
            {stage["slopes"].vector(), stage["intercept"].number(), stage["centre"].vector(),
             stage["level"].number()}};
}

template <Real T>
Value write(const PenalizedModel<T>& model) {
    Value stage = write(model, "penalized");
    stage["penalty"] = number(model.penalty());
    stage["parameters"] = number(model.parameter_count());
    stage["stop_reason"] = name_of(model.stop_reason(), stop_names);
    return stage;
}

template <Real T>
PenalizedModel<T> read_penalized(const Field& stage, const Schema& columns) {
    return {read_linear<T>(stage, columns), stage["penalty"].number(), stage["parameters"].number(),
            read_stop(stage)};
}

template <Real T>
Value write(const RobustModel<T>& model) {
    Value stage = write(model, "robust");
    stage["parameters"] = model.parameter_count();
    stage["scale"] = number(model.scale());
    stage["stop_reason"] = name_of(model.stop_reason(), stop_names);
    return stage;
}

template <Real T>
RobustModel<T> read_robust(const Field& stage, const Schema& columns) {
    return {read_linear<T>(stage, columns), stage["parameters"].whole(), stage["scale"].number(),
            read_stop(stage)};
}

template <Real T>
Value write(const SgdModel<T>& model) {
    Value stage = write(model, "sgd");
    stage["losses"] = numbers(model.losses());
    stage["stop_reason"] = name_of(model.stop_reason(), stop_names);
    return stage;
}

template <Real T>
SgdModel<T> read_sgd(const Field& stage, const Schema& columns) {
    return {read_linear<T>(stage, columns), stage["losses"].list(), read_stop(stage)};
}

inline Value write(const Solution& fit) {
    const auto row = [&](Index i) { return numbers(&fit.inverse(i, 0), i + 1); };
    const Index size = fit.terms() + 1;
    List<double> triangle;
    for (Index i = 0; i < size; ++i)
        triangle.insert(triangle.end(), &fit.inverse(i, 0), &fit.inverse(i, i) + 1);
    return {{"has_intercept", fit.frame.intercept},
            {"centre", numbers(fit.frame.centre)},
            {"scale", numbers(fit.frame.scale)},
            {"rows", fit.rows},
            {"weight", number(fit.weight)},
            {"coefficients", list_of(fit.coefficients, [](Wide b) { return number(b.high); })},
            {"remainders", list_of(fit.coefficients, [](Wide b) { return number(b.low); })},
            {"means", numbers(fit.means)},
            {"inverse", size >= fewest_packed ? bulk(triangle) : list_of(first_indices(size), row)},
            {"total_squares", number(fit.total_squares)},
            {"residual_squares", number(fit.residual_squares)}};
}

inline Solution read_solution(const Field& stage, Index terms) {
    const Index size = terms + 1;
    Solution fit{.frame = {stage["centre"].finite(size), stage["scale"].finite(size),
                           Eigen::VectorXd::Zero(size), stage["has_intercept"].flag()},
                 .rows = stage["rows"].whole(),
                 .weight = stage["weight"].number(),
                 .coefficients = List<Wide>(size),
                 .means = stage["means"].finite(size),
                 .inverse = stage["inverse"].matrix(size, true),
                 .total_squares = stage["total_squares"].number(),
                 .residual_squares = stage["residual_squares"].number()};
    const Eigen::VectorXd high = stage["coefficients"].finite(size),
                          low = stage["remainders"].finite(size);
    fit.rank = fit.frame.intercept ? 1 : 0;
    for (Index j = 0; j < size; ++j) {
        fit.coefficients[j].high = high[j];
        fit.coefficients[j].low = low[j];
        fit.rank += j < terms && fit.kept(j) ? 1 : 0;
    }
    stage["inverse"].expect(fit.inverse.allFinite(), "finite");
    stage["scale"].expect(fit.frame.scale.minCoeff() > 0, "above 0");
    stage["weight"].expect(fit.weight > 0, "above 0");
    stage["rows"].expect(fit.rows >= fit.rank, "at least the rank");
    stage["total_squares"].expect(fit.total_squares >= 0, "at least 0");
    stage["residual_squares"].expect(fit.residual_squares >= 0, "at least 0");
    return fit;
}

template <Real T>
Value write(const LeastSquaresModel<T>& model) {
    Value stage = write(model.solution());
    stage.update(write(model.encoding(), "least_squares"));
    return stage;
}

template <Real T>
LeastSquaresModel<T> read_least_squares(const Field& stage, const Schema& columns) {
    const OneHotModel<T> encoding = read_encoding<T>(stage, columns);
    return {encoding, read_solution(stage, encoding.output_schema().size())};
}

template <Real T>
Value write(const PolynomialModel<T>& model) {
    Value stage = write(model.solution());
    stage.update(write(model.terms().encoding(), "polynomial"));
    stage.update(write(model.terms().basis().monomials()));
    return stage;
}

template <Real T>
PolynomialModel<T> read_polynomial(const Field& stage, const Schema& columns) {
    const PolynomialTerms<T> terms(read_encoding<T>(stage, columns), stage["degree"].whole(),
                                   stage["interactions"].flag());
    return {terms, read_solution(stage, terms.size())};
}

}  // namespace ockham::detail::json
