#pragma once

#include <ockham/symbolic/curve_bands.hpp>
#include <ockham/symbolic/detail/covariance.hpp>
#include <ockham/symbolic/detail/grouped_search.hpp>
#include <ockham/symbolic/detail/profile.hpp>
#include <ockham/symbolic/detail/refit.hpp>
#include <ockham/symbolic/detail/relative_fit.hpp>

#include <map>

namespace ockham {

/// The values that a parameter may take.
struct ParameterBounds {
    double low = -detail::infinity;
    double high = detail::infinity;
};

/// Nonlinear least squares for a formula that is known but for some numbers. It needs no values to
/// start from.
struct CurveFit {
    /// Such as "a*exp(-b*t) + c". Each name that is not a column is a parameter.
    std::string formula = {};
    /// Values to start from, which pick one minimum among several.
    std::map<std::string, double> initial = {};
    std::map<std::string, ParameterBounds> bounds = {};
    /// Parameters that are held at these values.
    std::map<std::string, double> fixed = {};
    /// Parameters with a value for each group, named as in "A[label]". In the three maps above, "A"
    /// stands for all of those.
    std::vector<std::string> per_group = {};
    /// The categorical columns whose labels make those groups.
    std::vector<std::string> group = {};
    /// Whether the data's weights are 1/σ² for known σ, and not merely in proportion to that.
    bool error_bars = false;
    ErrorScale error = ErrorScale::automatic;
    /// If set, the level of a profile confidence interval for each parameter, such as 0.95.
    std::optional<double> profile = {};
    std::vector<CustomFunction> custom = {};
    /// The most starts of the global search. More than the default also allows it more work.
    Index tries = 256;
    /// An iteration is one step of one descent.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// Estimates the parameters, and their standard errors if it converges.
    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& given) const {
        using namespace detail::curve;
        const Dataset<T> rows = detail::training_rows(given);
        check_options(rows.has_weights());
        const OneHotModel<T> encoding = OneHot{}.fit(rows);
        const Dataset<T> terms = encoding.transform(rows);
        const Vocabulary words(terms.names(), custom);
        Names names;
        GroupedLaw law = law_for(rows, encoding, names);

        // The rows hold only the variables that are read, so those are numbered anew.
        const Expression shape = law.joint_shape();
        Expression compact = shape;
        const detail::List<Index> used = detail::gp::renumber_variables(compact);
        const Groups groups = law.groups;
        renumber(law.shape, used);
        for (Expression& indicator : law.groups.indicators) renumber(indicator, used);
        const Curve curve = bounded(compact, names, words.functions());
        Result result = fit_curve(law, curve, names, sorted(observations_of(terms, used)),
                                  detail::gp::scales_to_try(error, terms));

        CurveStatistics& statistics = result.statistics;
        statistics.typical_deviation = statistics.deviation * typical_spread(rows);
        const Formula found(Curve(shape, words.functions(), curve.low(), curve.high())
                                .at(result.values, statistics.parameter_of_number),
                            words);
        ScoredFormula scored = detail::gp::scored_on(found, terms, result.scale);
        if (!per_group.empty() &&
            !has_pole_in_a_group(found.nodes(), groups, detail::gp::box_of(terms.schema()),
                                 words.functions())) {
            scored.has_pole = false;
            scored.poles.clear();
        }
        return {encoding, {scored}, 0, result.reason, std::move(statistics), result.scale};
    }

    /// The parameters that a fit to `data` would have.
    template <Real T>
    std::vector<std::string> parameter_names(const Dataset<T>& data) const {
        const Dataset<T> rows = detail::training_rows(data);
        Names names;
        law_for(rows, OneHot{}.fit(rows), names);
        return names;
    }

    /// The positions of the columns that the formula and its groups read.
    std::vector<Index> columns_read(const Schema& columns) const {
        const OneHotModel<double> encoding(columns, false);
        detail::List<std::string> names;
        auto shape = parse({encoding.output_schema().names(), custom}, columns, names);
        std::set<Index> read;
        for (const Index term : detail::gp::renumber_variables(shape)) {
            Index j = 0;
            while (encoding.first_output(j + 1) <= term) ++j;
            read.insert(j);
        }
        for (const std::string& name : group) read.insert(columns.find(name));
        return {read.begin(), read.end()};
    }

private:
    using Names = detail::List<std::string>;

    struct Result {
        Eigen::VectorXd values;
        ErrorScale scale;
        StopReason reason;
        CurveStatistics statistics;
    };

    void check_options(bool weighted) const {
        using detail::require;
        require(tries >= 1, "tries is ", tries, ", but must be at least 1");
        require(!profile || (*profile > 0 && *profile < 1),
                "the level of the profile intervals is ", profile.value_or(0),
                ", but must be between 0 and 1");
        require(!error_bars || weighted, "error_bars is set, but the rows have no weights: ",
                "give them 1/σ² with with_weights");
        require(!error_bars || error != ErrorScale::relative,
                "error bars give the noise of each row, so the error cannot be relative too");
        require(per_group.empty() || !group.empty(),
                "per_group needs the option group, to name the column of the groups");
    }

    detail::gp::Expression parse(const Vocabulary& words, const Schema& columns,
                                 Names& names) const {
        using namespace detail::gp;
        Expression shape = Parser(formula, words.variables(), words.functions(), &names).parse();
        for (const Column& column : columns.columns()) {
            if (std::ranges::count(names, column.name) == 0) continue;
            detail::require(column.categorical(), "the column '", column.name,
                            "' has a reserved name, so a formula must call it ", column.name, "_");
            detail::fail("the formula uses '", column.name,
                         "' as a number, but that column has labels: use an indicator such as ",
                         column.name, "_label");
        }
        detail::require(has_variables(shape), "the formula '", formula,
                        "' names none of the columns, which it must call ",
                        Parser::listed(words.variables()));
        return shape;
    }

    static void renumber(detail::gp::Expression& tree, const detail::List<Index>& used) {
        for (FormulaNode& node : tree) {
            if (node.operation == Operation::variable)
                node = detail::gp::variable(std::ranges::find(used, node.index) - used.begin());
        }
    }

    /// The formula and its groups. `joint` gets the parameters' names, one for each group of those
    /// that are per group.
    template <Real T>
    detail::curve::GroupedLaw law_for(const Dataset<T>& rows, const OneHotModel<T>& encoding,
                                      Names& joint) const {
        Names names;
        detail::curve::GroupedLaw law{
            parse({encoding.output_schema().names(), custom}, rows.schema(), names)};
        for (const std::string& name : per_group) positions(names, name, "per_group");
        if (!per_group.empty()) law.groups = detail::curve::groups_of(rows, encoding, group);
        for (const std::string& name : names) {
            law.own.push_back(std::ranges::count(per_group, name) > 0);
            if (!law.own.back()) joint.push_back(name);
            for (Index g = 0; law.own.back() && g < law.count(); ++g)
                joint.push_back(name + '[' + law.groups.labels[g] + ']');
        }
        return law;
    }

    /// The parameters that an option means by `name`.
    static detail::List<Index> positions(const Names& names, const std::string& name,
                                         const char* option) {
        detail::List<Index> found;
        for (Index k = 0; k < names.size(); ++k) {
            if (names[k] == name || names[k].starts_with(name + '[')) found.push_back(k);
        }
        detail::require(!found.empty(), "the option ", option, " names '", name,
                        "', which is not a parameter of the formula");
        return found;
    }

    detail::curve::Curve bounded(const detail::gp::Expression& shape, const Names& names,
                                 const detail::gp::Customs& customs) const {
        Eigen::VectorXd high = Eigen::VectorXd::Constant(names.size(), detail::infinity);
        Eigen::VectorXd low = -high;
        for (const auto& [name, range] : bounds) {
            detail::require(range.low < range.high, "the bounds of '", name, "' are ", range.low,
                            " and ", range.high, ", but the first must be below the second");
            for (const Index k : positions(names, name, "bounds"))
                std::tie(low[k], high[k]) = std::pair(range.low, range.high);
        }
        const Eigen::VectorXd held = values_of(fixed, "fixed", names, low, high);
        return {shape, customs, held.array().isNaN().select(low, held),
                held.array().isNaN().select(high, held)};
    }

    /// A value for each parameter, or NaN where `values` has none.
    static Eigen::VectorXd values_of(const std::map<std::string, double>& values,
                                     const char* option, const Names& names,
                                     const Eigen::VectorXd& low, const Eigen::VectorXd& high) {
        Eigen::VectorXd all = Eigen::VectorXd::Constant(names.size(), detail::not_a_number);
        for (const auto& [name, value] : values) {
            detail::require(std::isfinite(value), "the ", option, " value of '", name, "' is ",
                            value, ", but must be finite");
            for (const Index k : positions(names, name, option)) {
                detail::require(low[k] <= value && value <= high[k], "the ", option, " value of '",
                                names[k], "' is ", value, ", but it is ",
                                low[k] == high[k] ? "fixed, and so " : "", "kept from ", low[k],
                                " to ", high[k]);
                all[k] = value;
            }
        }
        return all;
    }

    Result fit_curve(const detail::curve::GroupedLaw& law, const detail::curve::Curve& curve,
                     const Names& names, const detail::curve::Observations& rows,
                     const detail::List<ErrorScale>& scales) const {
        using namespace detail::curve;
        const Vector start = values_of(initial, "initial", names, curve.low(), curve.high());
        const Index unknown = curve.linear().size() + curve.nonlinear().size();
        detail::require(rows.size() >= unknown, "the formula has ", unknown,
                        " parameters, but there are only ", rows.size(), " rows");
        StepCounter counter{{limits, {}, progress}};
        const Budget budget{tries, std::max(1.0, static_cast<double>(tries) / 256), &counter};
        Random generator(seed);
        const auto optimise = [&](const Observations& weighted, const Budget& share) {
            if (per_group.empty()) return find_optimum(curve, weighted, start, share, generator);
            return GroupedSearch(law, curve, weighted, start, share, generator)();
        };
        const auto [best, scale] = likeliest_fit(curve, rows, scales, optimise, budget);
        detail::require(best.finite(), "the formula '", formula,
                        "' is not finite on every row for any parameters that were tried");

        const StopReason reason = counter.reason.value_or(best.converged ? StopReason::converged
                                                                         : StopReason::iterations);
        CurveStatistics statistics = bare_statistics(curve, names, best.values);
        statistics.error_bars = error_bars;
        statistics.sum_of_squares = best.error * best.rows.unit * best.rows.unit;
        statistics.lower_sum_of_squares = best.passed_over * best.rows.unit * best.rows.unit;
        if (reason == StopReason::converged)
            add_covariance(curve, best.rows, best.values, statistics);
        if (profile && statistics.has_covariance()) {
            statistics.intervals = profile_intervals(curve, best, statistics, *profile);
            statistics.level = *profile;
        }
        return {best.values, scale, reason, std::move(statistics)};
    }
};

}  // namespace ockham
