#pragma once

#include <ockham/symbolic/estimate.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

#include <map>

namespace ockham {

/// Nonlinear least squares for a formula that is known but for some numbers.
struct CurveFit {
    /// Such as "a*exp(-b*t) + c". Each name that is not a column is a parameter.
    std::string formula = {};
    /// Values to start from. Parameters that enter linearly need none, and others are searched for.
    std::map<std::string, double> initial = {};
    std::vector<CustomFunction> custom = {};
    /// The starts that are tried when a parameter needs a value and has none.
    Index tries = 64;
    std::uint64_t seed = 0;

    /// Estimates the parameters, and their standard errors.
    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& given) const {
        using namespace detail::gp;
        detail::require(tries >= 1, "tries is ", tries, ", but must be at least 1");
        const Dataset<T> rows = detail::training_rows(given);
        const OneHotModel<T> encoding = OneHot{}.fit(rows);
        const Vocabulary words(encoding.output_schema().names(), custom);
        detail::List<std::string> names;
        Expression shape = Parser(formula, words.variables(), words.functions(), &names).parse();
        detail::require(has_variables(shape), "the formula '", formula,
                        "' names none of the columns");
        for (const Column& column : rows.schema().columns()) {
            detail::require(std::ranges::count(names, column.name) == 0, "the formula uses '",
                            column.name,
                            "' as a number, but that column has labels: use an indicator such as ",
                            column.name, "_label");
        }
        detail::require(rows.rows() >= names.size(), "the formula has ", names.size(),
                        " parameters, but there are only ", rows.rows(), " rows");

        const detail::List<Index> used = renumber_variables(shape);
        const Dataset<T> data = encoding.transform(rows).select_columns(used);
        const Problem problem(data, data.schema(), {.customs = custom}, Random(seed));
        shape =
            Estimator(problem, std::move(shape), starting_values(names))(tries, Random(seed, 1));
        const Fit result = Fitter<double>(words.functions())(
            shape, sample_of(data, detail::first_indices(data.rows()), problem.unit), Form::whole,
            {.steps = 500, .tolerance = 1e-15, .floor = problem.floor / 1e4, .damping = 1e-8});
        detail::require(std::isfinite(result.error), "the formula '", formula,
                        "' is not finite on every row for any parameters that were tried");

        const bool pole = has_pole(shape, problem.language.box, words.functions());
        for (Node& node : shape) {
            if (node.operation == Operation::variable) node = variable(used[node.index]);
        }
        ScoredFormula scored{.formula = Formula(shape, words), .has_pole = pole};
        scored.error = SymbolicModel<T>(encoding, {scored}).error_on(rows);
        return {encoding,
                {scored},
                0,
                result.converged ? StopReason::converged : StopReason::iterations,
                {estimates(shape, names, result, data.rows())}};
    }

private:
    detail::List<double> starting_values(const detail::List<std::string>& names) const {
        detail::List<double> values(names.size(), detail::not_a_number);
        for (const auto& [name, value] : initial) {
            const Index k = std::ranges::find(names, name) - names.begin();
            detail::require(k < names.size(), "initial has a value for '", name,
                            "', which is not a parameter of the formula");
            detail::require(std::isfinite(value), "the initial value of '", name, "' is ", value,
                            ", but must be finite");
            values[k] = value;
        }
        return values;
    }

    /// The covariance is SSE / (n - p) × (JᵀWJ)⁻¹, as in R's `nls`.
    static std::vector<FittedParameter> estimates(const detail::gp::Expression& shape,
                                                  const detail::List<std::string>& names,
                                                  const detail::gp::Fit& result, Index rows) {
        const detail::Cholesky<double> factors = detail::gp::factor<double>(result.moments);
        const Eigen::VectorXd spread = factors.inverse_diagonal();
        const bool known = factors.rank() == names.size() && rows > names.size();
        const double variance =
            known ? result.error / static_cast<double>(rows - names.size()) : detail::not_a_number;
        detail::List<FittedParameter> parameters(names.size());
        for (const detail::gp::Unknown& unknown : detail::gp::unknowns_of(shape)) {
            const FormulaNode& node = shape[unknown.node];
            parameters[node.index] = {names[node.index], node.value,
                                      std::sqrt(variance * spread[unknown.parameter])};
        }
        return parameters;
    }
};

}  // namespace ockham
