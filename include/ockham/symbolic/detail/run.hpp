#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/symbolic/detail/choice.hpp>
#include <ockham/symbolic/detail/covariance.hpp>
#include <ockham/symbolic/detail/rational_laws.hpp>
#include <ockham/symbolic/detail/refit.hpp>
#include <ockham/symbolic/detail/scale_selection.hpp>
#include <ockham/validate/detail/units.hpp>
#include <ockham/validate/split.hpp>

#include <set>

namespace ockham {
namespace detail::symbolic {

inline void check(const Symbolic& options) {
    constexpr Index largest = 250;
    require(options.max_size >= 1 && options.max_size <= largest, "max_size is ", options.max_size,
            ", but must be from 1 to ", largest);
    require(options.max_depth >= 1, "max_depth is ", options.max_depth, ", but must be at least 1");
    for (const Operation operation : options.functions) {
        require(contains(built_in_functions(), operation), "functions has ", name_of(operation),
                ", which is not one of built_in_functions()");
    }
    for (const double number : options.constants) {
        require(std::isfinite(number), "constants has ", number, ", but each must be finite");
    }
    require(!options.error_bars || options.error != ErrorScale::relative,
            "error_bars give the size of the noise, so error cannot be relative");
}

/// The rows that count as evidence. Copies of a row, which groups may hold, count once.
template <Real T>
Index independent_rows(const Dataset<T>& data) {
    if (data.groups().empty() || data.rows() > Problem::sample_rows) return data.rows();
    std::set<std::vector<T>> distinct;
    for (Index i = 0; i < data.rows(); ++i) {
        std::vector<T> row(1, data.target()[i]);
        for (Index j = 0; j < data.cols(); ++j) row.push_back(data.features()(i, j));
        distinct.insert(std::move(row));
    }
    return std::ssize(distinct);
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

    SymbolicModel<T> operator()(const IslandPartition& partition) {
        const bool hold_out = options_.choice_for(data_) == FormulaChoice::held_out;
        const auto [train, test] =
            hold_out ? split(data_, HoldOut{0.25, options_.seed}) : TrainTest<T>{data_, data_};
        const List<Problem> problems = problems_for(train);
        ScaleSelection searches(options_, problems, words_, partition);
        const StopReason stop = search(searches, partition);

        const ParetoFront& front = searches.leader().front();
        const Problem& problem = searches.leader().problem();
        const List<ScoredFormula> scored = on_all_rows(front, problem);
        List<Finalist> finalists = finalists_for(scored, front, problem);
        if (hold_out) {
            const Sample<double> unseen =
                sample_of(test, first_indices(test.rows()), problem.unit, problem.scale);
            for (Index k = 0; k < finalists.size(); ++k)
                finalists[k].score = held_out_score(front.entries()[k].expression, unseen, problem);
        }
        List<Index> listed = shortlist(std::move(finalists), front, problem);
        const Index chosen = listed[0];
        sort_by(listed, [&](Index k) { return scored[k].formula.size(); });
        std::vector<ScoredFormula> formulas;
        for (const Index k : listed) formulas.push_back(scored[k]);
        const Index position = position_of(listed, chosen);
        return {encoding_,
                std::move(formulas),
                position,
                stop,
                statistics_for(scored[chosen].formula, problem.scale),
                problem.scale};
    }

private:
    StopReason search(ScaleSelection& searches, const IslandPartition& partition) {
        constexpr Index easy_rounds = 6;  // in which breeding finds most laws
        std::optional<RationalLaws> rational;
        for (Index round = 1;; ++round) {
            searches.advance();
            const ParetoFront& front = searches.leader().front();
            if (is_guided(options_) && round >= easy_rounds && !front.is_exact(front.best())) {
                if (!rational) rational.emplace(searches.leader().problem());
                for (const Expression& law : rational->next(searches.lowest_error()))
                    searches.adopt(law);
            }
            if (const auto stop = partition.agree_to_stop(reason_to_stop(searches))) return *stop;
        }
    }

    /// One for each error scale that is to be tried.
    List<Problem> problems_for(const Dataset<T>& train) const {
        ErrorScale asked = options_.error;
        if (asked == ErrorScale::automatic && (options_.error_bars || !is_guided(options_)))
            asked = ErrorScale::absolute;
        double total_weight = 0;
        for (Index i = 0; i < data_.rows(); ++i) total_weight += data_.weight(i);
        List<Problem> problems;
        for (const ErrorScale scale : scales_to_try(asked, data_)) {
            Problem& problem = problems.emplace_back(
                train, data_.schema(),
                PrimitiveSet{OperationSet(options_.functions), options_.custom},
                Random(options_.seed, 1), scale);
            problem.max_size = options_.max_size;
            problem.max_depth = options_.max_depth;
            problem.independent_rows = independent_rows(train);
            if (options_.error_bars) {
                problem.expected_error =
                    static_cast<double>(data_.rows()) / total_weight / problem.unit / problem.unit;
            }
            if (options_.units.empty()) continue;
            problem.dimensions.emplace(options_.units, data_.schema(), data_.target_name());
        }
        return problems;
    }

    std::optional<StopReason> reason_to_stop(const ScaleSelection& searches) {
        const Search& search = searches.leader();
        // The front may replace a formula by a simpler one that fits a little worse.
        const double lowest =
            std::min(monitor_.progress().best_error, lowest_squared_error(search));
        if (const auto stop = monitor_.record(lowest)) return stop;
        if (searches.converged()) return StopReason::converged;
        if (!options_.limits.patience && search.exhausted()) return StopReason::patience;
        if (must_finish(search.front(), search.problem())) return StopReason::seconds;
        return std::nullopt;
    }

    /// The mean squared error of the most accurate formula, whatever the scale of the search.
    static double lowest_squared_error(const Search& search) {
        const Problem& problem = search.problem();
        const Entry& best = search.front().best();
        if (problem.scale == ErrorScale::absolute) return best.error * problem.unit * problem.unit;
        return mse(problem.target(), problem.predictions(best.expression));
    }

    /// Leaves time for the passes over all rows, at about 6 ns a node and row, but at most half.
    bool must_finish(const ParetoFront& front, const Problem& problem) const {
        const std::optional<double>& limit = options_.limits.seconds;
        double nodes = 0;
        for (const Entry& entry : front.entries())
            nodes += static_cast<double>(entry.expression.size());
        const double each = data_.rows() > problem.rows.rows() ? 6e-9 : 2e-8;
        const double needed =
            each * nodes * static_cast<double>(data_.rows()) / available_threads();
        return limit && monitor_.progress().seconds + std::min(needed, *limit / 2) >= *limit;
    }

    /// The front with errors from `predict`. The search fitted numbers only as far as it needed to
    /// rank formulas, and perhaps on a sample, so they are fitted to the end here.
    List<ScoredFormula> on_all_rows(const ParetoFront& front, const Problem& problem) const {
        const bool sampled = data_.rows() > problem.rows.rows();
        std::optional<Refitter> refit;
        if (is_guided(options_)) refit.emplace(data_, problem.scale, words_.functions());
        const List<Entry>& entries = front.entries();
        List<ScoredFormula> scored(entries.size(), {Formula(entries[0].expression, words_)});
        parallel_for(entries.size(), [&](Index task) {
            const Index k = entries.size() - 1 - task;  // the largest first, to keep threads busy
            SoundFormula formula{entries[k].expression};
            if (refit && (sampled || !front.is_exact(entries[k])))
                formula.expression = (*refit)(formula.expression, sampled ? 4 : 12);
            if (problem.dimensions) formula = problem.dimensions->made_sound(formula.expression);
            scored[k] = scored_on(Formula(formula.expression, words_), data_, problem.scale);
            scored[k].units = std::move(formula.units);
        });
        return scored;
    }

    /// A plain search fits no numbers, so they have no standard errors.
    CurveStatistics statistics_for(const Formula& formula, ErrorScale scale) const {
        Expression nodes = formula.nodes();
        for (Node& node : nodes) node.fitted = node.fitted && is_guided(options_);
        if (count_fitted(nodes) == 0 && !options_.error_bars) return {};
        return curve::statistics_of(Formula(nodes, words_), data_, scale, options_.error_bars);
    }

    static List<Finalist> finalists_for(const List<ScoredFormula>& scored, const ParetoFront& front,
                                        const Problem& problem) {
        List<Finalist> finalists;
        for (const ScoredFormula& one : scored) {
            const double error = problem.scale == ErrorScale::relative
                                     ? one.relative_error
                                     : one.error / problem.unit / problem.unit;
            const Expression nodes = one.formula.nodes();
            const Entry entry{nodes, error, problem.has_suspect_pole(nodes),
                              problem.cost_of(nodes, error)};
            const double nats = front.description_length(entry);
            finalists.push_back({entry, finalists.size(), nats, nats});
        }
        return finalists;
    }

    const Symbolic& options_;
    Monitor monitor_;
    Dataset<T> rows_;
    OneHotModel<T> encoding_;
    Dataset<T> data_;  // the rows, encoded
    Vocabulary words_;
};

template <Real T>
SymbolicModel<T> search_islands(const Symbolic& options, const Dataset<T>& data,
                                const IslandPartition& partition) {
    return Run<T>(options, data)(partition);
}

}  // namespace detail::symbolic

template <Real T>
FormulaChoice Symbolic::choice_for(const Dataset<T>& data) const {
    if (choice != FormulaChoice::automatic) return choice;
    // One or two held-out groups would decide by their own quirks, and the search would miss them.
    const Index fewest = data.times().empty() ? 12 : 2;
    const bool dependent = !data.groups().empty() || !data.times().empty();
    return dependent && detail::Units(data).size() >= fewest ? FormulaChoice::held_out
                                                             : FormulaChoice::description_length;
}

template <Real T>
SymbolicModel<T> Symbolic::fit(const Dataset<T>& data) const {
    return detail::symbolic::search_islands(*this, data, {});
}

}  // namespace ockham
