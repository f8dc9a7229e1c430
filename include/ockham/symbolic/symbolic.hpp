#pragma once

#include <ockham/symbolic/search.hpp>
#include <ockham/validate/split.hpp>

namespace ockham {
namespace detail::gp {

inline void check(const Symbolic& options) {
    constexpr Index largest = 250;
    require(options.max_size >= 1 && options.max_size <= largest, "max_size is ", options.max_size,
            ", but must be from 1 to ", largest);
    require(options.max_depth >= 1, "max_depth is ", options.max_depth, ", but must be at least 1");
    for (const Operation operation : options.functions) {
        require(std::ranges::count(default_functions(), operation) > 0, "functions has ",
                name_of(operation), ", which is not one of default_functions()");
    }
    for (const double number : options.constants) {
        require(std::isfinite(number), "constants has ", number, ", but each must be finite");
    }
}

/// The nats for a formula and its residuals on n rows, given its error as a share of the target's
/// variance: about log 12 for the choice of each node, and log(n / error) / 2 for the digits of
/// each fitted number (Rissanen, 1978). So n numbers gain nothing by passing through n rows.
inline double description_length(Nodes formula, double error, Index rows) {
    const auto n = static_cast<double>(rows);
    double length = n / 2 * std::log(error) + 2.5 * static_cast<double>(formula.size());
    for (const Node& node : formula) {
        if (node.operation != Operation::number) continue;
        const double digits = std::log(n / std::min(error, 1.0)) / 2;
        length += node.fitted ? digits : std::min(cost_of_exact(node.value), digits);
    }
    return length;
}

/// One call of `Symbolic::fit`.
template <Real T>
class Run {
public:
    Run(const Symbolic& options, const Dataset<T>& given)
        : options_((check(options), options)),
          monitor_(options.limits, options.limits.seconds ? Limits{} : Limits{.iterations = 64},
                   options.progress),
          rows_(training_rows(given)),
          encoding_(OneHot{}.fit(rows_)),
          data_(encoding_.transform(rows_)),
          words_(data_.names(), options.custom) {}

    SymbolicModel<T> operator()(const Territory& territory = {}) {
        const bool dependent = !data_.groups().empty() || !data_.times().empty();
        const bool hold_out =
            options_.choice == FormulaChoice::held_out ||
            (options_.choice == FormulaChoice::automatic && dependent && Units(data_).size() > 1);
        const auto [train, test] =
            hold_out ? split(data_, HoldOut{0.25, options_.seed}) : TrainTest<T>{data_, data_};
        Problem problem(train, data_.schema(), {OperationSet(options_.functions), options_.custom},
                        Random(options_.seed, 1));
        problem.max_size = options_.max_size;
        problem.max_depth = options_.max_depth;

        Search search(options_, problem, words_, territory);
        std::optional<StopReason> stop;
        while (!stop) {
            search.advance();
            stop = monitor_.record(search.front().best().error * problem.unit * problem.unit);
            if (!stop && search.converged()) stop = StopReason::converged;
            if (!stop && must_finish(search.front(), problem)) stop = StopReason::seconds;
            stop = territory.agree_to_stop(stop);
        }

        const Index largest =
            hold_out ? size_by_held_out(search.front(), test, problem) : most_nodes;
        const Front front = on_all_rows(search, problem);
        std::vector<ScoredFormula> formulas;
        Index chosen = 0;
        double shortest = infinity;
        for (const Entry& entry : front.entries()) {
            const double share = std::max(entry.error / problem.unit / problem.unit, problem.floor);
            const double length =
                hold_out ? share : description_length(entry.expression, share, data_.rows());
            if (!entry.has_pole && entry.expression.size() <= largest && length < shortest) {
                std::tie(shortest, chosen) = std::pair(length, std::ssize(formulas));
            }
            formulas.push_back({Formula(entry.expression, words_), entry.error, entry.has_pole});
        }
        return {encoding_, std::move(formulas), chosen, *stop};
    }

private:
    /// Leaves time for the passes over all rows, at about 6 ns a node and row, but at most half.
    bool must_finish(const Front& front, const Problem& problem) const {
        const std::optional<double>& limit = options_.limits.seconds;
        double nodes = 0;
        for (const Entry& entry : front.entries())
            nodes += static_cast<double>(entry.expression.size());
        const double each = data_.rows() > problem.rows.rows() ? 6e-9 : 1.5e-9;
        const double needed =
            each * nodes * static_cast<double>(data_.rows()) / available_threads();
        return limit && monitor_.progress().seconds + std::min(needed, *limit / 2) >= *limit;
    }

    /// The size of the formula with the shortest description of rows that it has not seen. Those
    /// guard against overfitting themselves, so a node costs only what a parameter does in AIC.
    static Index size_by_held_out(const Front& front, const Dataset<T>& test,
                                  const Problem& problem) {
        const Sample<double> rows = sample_of(test, first_indices(test.rows()), problem.unit);
        Fitter<double> fitter(problem.language.customs);
        Index size = 1;
        double shortest = infinity;
        for (Entry entry : front.entries()) {
            const double error = fitter(entry.expression, rows, Form::whole, {}).error;
            const double length =
                static_cast<double>(test.rows()) * std::log(std::max(error, problem.floor)) +
                2 * static_cast<double>(entry.expression.size());
            if (entry.has_pole || !(length < shortest)) continue;
            std::tie(shortest, size) = std::pair(length, entry.expression.size());
        }
        return size;
    }

    /// The front, with numbers refitted if the search saw only some rows, and errors from
    /// `predict`.
    Front on_all_rows(const Search& search, const Problem& problem) const {
        List<Entry> entries = search.front().entries();
        std::optional<Sample<double>> all;
        if (search.fits_numbers() && data_.rows() > problem.rows.rows()) {
            all = sample_of(data_, first_indices(data_.rows()), problem.unit);
        }
        const Language& language = problem.language;
        parallel_for(entries.size(), [&](Index k) {
            Entry& entry = entries[entries.size() - 1 - k];
            if (all) {
                Expression refitted = entry.expression;
                Fitter<double>(language.customs)(refitted, *all, Form::whole,
                                                 {.steps = 4,
                                                  .tolerance = 1e-5,
                                                  .floor = problem.floor / 1000,
                                                  .damping = 1e-8});
                if (entry.has_pole || !has_pole(refitted, language.box, language.customs)) {
                    entry.expression = std::move(refitted);
                }
            }
            entry.error =
                SymbolicModel<T>(encoding_, {{Formula(entry.expression, words_)}}).error_on(rows_);
        });
        Front front(problem.floor * problem.unit * problem.unit);
        for (Entry& entry : entries) front.offer(std::move(entry));
        require(!front.entries().empty(), "no formula has a finite error: rescale the target");
        return front;
    }

    const Symbolic& options_;
    Monitor monitor_;
    Dataset<T> rows_;
    OneHotModel<T> encoding_;
    Dataset<T> data_;  // the rows, encoded
    Vocabulary words_;
};

}  // namespace detail::gp

template <Real T>
SymbolicModel<T> Symbolic::fit(const Dataset<T>& data) const {
    return detail::gp::Run<T>(*this, data)();
}

}  // namespace ockham
