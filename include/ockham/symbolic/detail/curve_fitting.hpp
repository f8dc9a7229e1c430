#pragma once

// From the options of a `CurveFit` to its model.

#include <ockham/symbolic/curve_fit.hpp>
#include <ockham/symbolic/detail/covariance.hpp>
#include <ockham/symbolic/detail/grouped_search.hpp>
#include <ockham/symbolic/detail/parser.hpp>
#include <ockham/symbolic/detail/profile.hpp>
#include <ockham/symbolic/detail/refit.hpp>
#include <ockham/symbolic/detail/relative_fit.hpp>

namespace ockham {

namespace detail::symbolic::curve {

using Names = List<std::string>;

struct CurveEstimate {
    Vector values;
    ErrorScale scale;
    StopReason reason;
    CurveStatistics statistics;
};

/// The parameters that an option means by `name`.
inline List<Index> positions(const Names& names, const std::string& name, const char* option) {
    List<Index> found;
    for (Index k = 0; k < names.size(); ++k) {
        if (names[k] == name || names[k].starts_with(name + '[')) found.push_back(k);
    }
    require(!found.empty(), "the option ", option, " names '", name,
            "', which is not a parameter of the formula");
    return found;
}

/// A value for each parameter, or NaN where `values` has none.
inline Vector values_of(const std::map<std::string, double>& values, const char* option,
                        const Names& names, const Vector& low, const Vector& high) {
    Vector all = Vector::Constant(names.size(), not_a_number);
    for (const auto& [name, value] : values) {
        require(std::isfinite(value), "the ", option, " value of '", name, "' is ", value,
                ", but must be finite");
        for (const Index k : positions(names, name, option)) {
            require(low[k] <= value && value <= high[k], "the ", option, " value of '", names[k],
                    "' is ", value, ", but it is ", low[k] == high[k] ? "fixed, and so " : "",
                    "kept from ", low[k], " to ", high[k]);
            all[k] = value;
        }
    }
    return all;
}

inline void check_curve_options(const CurveFit& options, bool weighted) {
    require(options.tries >= 1, "tries is ", options.tries, ", but must be at least 1");
    require(!options.profile || (*options.profile > 0 && *options.profile < 1),
            "the level of the profile intervals is ", options.profile.value_or(0),
            ", but must be between 0 and 1");
    require(!options.error_bars || weighted, "error_bars is set, but the rows have no weights: ",
            "give them 1/σ² with with_weights");
    require(!options.error_bars || options.error != ErrorScale::relative,
            "error bars give the noise of each row, so the error cannot be relative too");
    require(options.per_group.empty() || !options.group.empty(),
            "per_group needs the option group, to name the column of the groups");
}

inline Expression parse_law(const CurveFit& options, const Vocabulary& words, const Schema& columns,
                            Names& names) {
    Expression shape =
        Parser(options.formula, words.variables(), words.functions(), &names).parse();
    for (const Column& column : columns.columns()) {
        if (!contains(names, column.name)) continue;
        require(column.categorical(), "the column '", column.name,
                "' has a reserved name, so a formula must call it ", column.name, "_");
        fail("the formula uses '", column.name,
             "' as a number, but that column has labels: use an indicator such as ", column.name,
             "_label");
    }
    require(has_variables(shape), "the formula '", options.formula,
            "' names none of the columns, which it must call ", Parser::listed(words.variables()));
    return shape;
}

inline void renumber(Expression& tree, const List<Index>& used) {
    for (FormulaNode& node : tree) {
        if (node.operation == Operation::variable) node = variable(position_of(used, node.index));
    }
}

/// The formula and its groups. `joint` gets the parameters' names, one for each group of those
/// that are per group.
template <Real T>
GroupedLaw law_for(const CurveFit& options, const Dataset<T>& rows, const OneHotModel<T>& encoding,
                   Names& joint) {
    Names names;
    GroupedLaw law{parse_law(options, {encoding.output_schema().names(), options.custom},
                             rows.schema(), names)};
    for (const std::string& name : options.per_group) positions(names, name, "per_group");
    if (!options.per_group.empty()) law.groups = groups_of(rows, encoding, options.group);
    for (const std::string& name : names) {
        law.own.push_back(contains(options.per_group, name));
        if (!law.own.back()) joint.push_back(name);
        for (Index g = 0; law.own.back() && g < law.count(); ++g)
            joint.push_back(name + '[' + law.groups.labels[g] + ']');
    }
    return law;
}

inline Curve bounded(const CurveFit& options, const Expression& shape, const Names& names,
                     const Customs& customs) {
    Vector high = Vector::Constant(names.size(), infinity);
    Vector low = Vector::Constant(names.size(), -infinity);
    for (const auto& [name, range] : options.bounds) {
        require(range.low < range.high, "the bounds of '", name, "' are ", range.low, " and ",
                range.high, ", but the first must be below the second");
        for (const Index k : positions(names, name, "bounds"))
            std::tie(low[k], high[k]) = std::pair(range.low, range.high);
    }
    const Vector held = values_of(options.fixed, "fixed", names, low, high);
    for (Index k = 0; k < held.size(); ++k) {
        if (!std::isnan(held[k])) low[k] = high[k] = held[k];
    }
    return {shape, customs, std::move(low), std::move(high)};
}

inline CurveEstimate fit_curve(const CurveFit& options, const GroupedLaw& law, const Curve& curve,
                               const Names& names, const Observations& rows,
                               const List<ErrorScale>& scales) {
    const Vector start = values_of(options.initial, "initial", names, curve.low(), curve.high());
    const Index unknown = curve.linear().size() + curve.nonlinear().size();
    require(rows.size() >= unknown, "the formula has ", unknown, " parameters, but there are only ",
            rows.size(), " rows");
    StepCounter counter{{options.limits, {}, options.progress}};
    const Budget budget{options.tries, std::max(1.0, static_cast<double>(options.tries) / 256),
                        &counter};
    Random generator(options.seed);
    const auto optimise = [&](const Observations& weighted, const Budget& share) {
        if (options.per_group.empty())
            return find_optimum(curve, weighted, start, share, generator);
        return GroupedSearch(law, curve, weighted, start, share, generator)();
    };
    const auto [best, scale] = likeliest_fit(curve, rows, scales, optimise, budget);
    require(best.finite(), "the formula '", options.formula,
            "' is not finite on every row for any parameters that were tried");

    const StopReason reason =
        counter.reason.value_or(best.converged ? StopReason::converged : StopReason::iterations);
    CurveStatistics statistics = bare_statistics(curve, names, best.values);
    statistics.error_bars = options.error_bars;
    statistics.sum_of_squares = best.error * best.rows.unit * best.rows.unit;
    statistics.lower_sum_of_squares = best.passed_over * best.rows.unit * best.rows.unit;
    if (reason == StopReason::converged) add_covariance(curve, best.rows, best.values, statistics);
    if (options.profile && statistics.has_covariance()) {
        statistics.intervals = profile_intervals(curve, best, statistics, *options.profile);
        statistics.level = *options.profile;
    }
    return {best.values, scale, reason, std::move(statistics)};
}

}  // namespace detail::symbolic::curve

template <Real T>
SymbolicModel<T> CurveFit::fit(const Dataset<T>& given) const {
    using namespace detail::symbolic;
    using namespace detail::symbolic::curve;
    const Dataset<T> rows = detail::training_rows(given);
    check_curve_options(*this, rows.has_weights());
    const OneHotModel<T> encoding = OneHot{}.fit(rows);
    const Dataset<T> terms = encoding.transform(rows);
    const Vocabulary words(terms.names(), custom);
    Names names;
    GroupedLaw law = law_for(*this, rows, encoding, names);

    // The rows hold only the variables that are read, so those are numbered anew.
    const Expression shape = law.joint_shape();
    Expression compact = shape;
    const detail::List<Index> used = renumber_variables(compact);
    const Groups groups = law.groups;
    renumber(law.shape, used);
    for (Expression& indicator : law.groups.indicators) renumber(indicator, used);
    const Curve curve = bounded(*this, compact, names, words.functions());
    CurveEstimate result = fit_curve(*this, law, curve, names, sorted(observations_of(terms, used)),
                                     scales_to_try(error, terms));

    CurveStatistics& statistics = result.statistics;
    statistics.typical_deviation = statistics.deviation * typical_spread(rows);
    const Formula found(Curve(shape, words.functions(), curve.low(), curve.high())
                            .at(result.values, statistics.parameter_of_number),
                        words);
    ScoredFormula scored = scored_on(found, terms, result.scale);
    if (!per_group.empty() &&
        !has_pole_in_a_group(found.nodes(), groups, box_of(terms.schema()), words.functions())) {
        scored.has_pole = false;
        scored.poles.clear();
    }
    return {encoding, {scored}, 0, result.reason, std::move(statistics), result.scale};
}

template <Real T>
std::vector<std::string> CurveFit::parameter_names(const Dataset<T>& data) const {
    const Dataset<T> rows = detail::training_rows(data);
    detail::symbolic::curve::Names names;
    detail::symbolic::curve::law_for(*this, rows, OneHot{}.fit(rows), names);
    return names;
}

OCKHAM_INLINE std::vector<Index> CurveFit::columns_read(const Schema& columns) const {
    using namespace detail::symbolic;
    const OneHotModel<double> encoding(columns, false);
    curve::Names names;
    Expression shape =
        curve::parse_law(*this, {encoding.output_schema().names(), custom}, columns, names);
    detail::List<Index> read;
    for (const Index term : renumber_variables(shape)) read.push_back(column_of(term, encoding));
    for (const std::string& name : group) read.push_back(columns.find(name));
    return distinct_values(std::move(read));
}

}  // namespace ockham
