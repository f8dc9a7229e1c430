#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/symbolic/detail/description_length.hpp>

namespace ockham::detail::symbolic {

struct Entry {
    Expression expression = {};
    double error = infinity;
    /// Whether it has a pole that could be fitting single rows: see `Problem::has_suspect_pole`.
    bool has_pole = false;
    /// The nats that it takes to write the expression down.
    double cost = 0;
};

/// What is needed to turn an error into a likelihood.
struct Precision {
    /// How many independent rows an error is the mean of.
    Index rows = 1;
    /// The error of an exact formula, from rounding alone. Lower ones tie with it.
    double floor = 0;
    /// The error that the rows' error bars lead one to expect, if they have any.
    double expected_error = 0;
};

/// The Pareto front of size against error, from the smallest expression up.
///
/// An error is first multiplied by exp(2 × excess cost / n), where the excess is what rare
/// functions and numbers add to the description. So of two expressions of one size, the shorter
/// description stays. A larger one with a lower error is spared an excess below decisive odds. One
/// with a pole never displaces one without, and is kept only if it has under a quarter of their
/// error.
class ParetoFront {
public:
    explicit ParetoFront(const Precision& evidence)
        : floor_(evidence.floor),
          rows_(static_cast<double>(evidence.rows)),
          expected_(evidence.expected_error) {}

    const List<Entry>& entries() const { return entries_; }
    void clear() { entries_.clear(); }

    /// The error to beat for an expression of this size and cost.
    double error_to_beat(Index size, double cost = 0, bool has_pole = false) const {
        double lowest = infinity;
        for (const Entry& entry : entries_) {
            if (entry.expression.size() > size) break;
            lowest = std::min(lowest, error_to_beat_from(entry, size, cost, has_pole));
        }
        return lowest;
    }

    /// Returns whether the newcomer is kept.
    bool offer(Entry newcomer) {
        const Index size = newcomer.expression.size();
        if (!std::isfinite(newcomer.error) ||
            !clearly_lower(above_floor(newcomer),
                           error_to_beat(size, newcomer.cost, newcomer.has_pole))) {
            return false;
        }
        std::erase_if(entries_, [&](const Entry& old) {
            const Index old_size = old.expression.size();
            return old_size >= size &&
                   !clearly_lower(above_floor(old),
                                  error_to_beat_from(newcomer, old_size, old.cost, old.has_pole));
        });
        const auto larger = [&](const Entry& old) { return old.expression.size() > size; };
        entries_.insert(entries_.begin() + find_if(entries_, larger), std::move(newcomer));
        return true;
    }

    void offer_all(const ParetoFront& other) {
        for (const Entry& entry : other.entries_) offer(entry);
    }

    /// The nats for an entry and its residuals. These take (n/2) (log v + error / v), where the
    /// noise's variance v is the error itself, but no less than the error bars say.
    double description_length(const Entry& entry) const {
        const double error = above_floor(entry), variance = std::max(error, expected_);
        return rows_ / 2 * (std::log(variance) + error / variance) + entry.cost;
    }

    /// The most accurate entry.
    const Entry& best() const {
        return min_by(entries_, [&](const Entry& entry) { return above_floor(entry); });
    }

    /// The entry with the shortest description.
    const Entry& shortest() const {
        return min_by(entries_, [&](const Entry& entry) { return description_length(entry); });
    }

    double above_floor(const Entry& entry) const { return std::max(entry.error, floor_); }
    bool is_exact(const Entry& entry) const { return entry.error <= floor_; }

private:
    /// The description length beyond that of `size` of the cheapest nodes.
    static double excess_cost(double cost, Index size) {
        return std::max(cost - least_node_cost * static_cast<double>(size), 0.0);
    }

    double error_to_beat_from(const Entry& entry, Index size, double cost, bool for_pole) const {
        constexpr double far_better = 0.25;
        const Index own_size = entry.expression.size();
        if (entry.has_pole && !for_pole) return infinity;
        if (is_exact(entry) && size > own_size) return 0;
        double saved = excess_cost(entry.cost, own_size) - excess_cost(cost, size);
        if (size > own_size) saved = std::max(saved, std::min(saved + decisive_odds, 0.0));
        return (entry.has_pole == for_pole ? 1 : far_better) * above_floor(entry) *
               std::exp(2 * saved / rows_);
    }

    double floor_;
    double rows_;
    double expected_;
    List<Entry> entries_;
};

}  // namespace ockham::detail::symbolic
