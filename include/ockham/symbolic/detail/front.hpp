#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/symbolic/detail/description_length.hpp>

namespace ockham::detail::symbolic {

struct Entry {
    Expression expression = {};
    double error = infinity;
    /// Only one that could be chasing rows counts here.
    bool has_pole = false;
    /// The nats that it takes to write the expression down.
    double cost = 0;
};

/// What the errors of a search are worth.
struct Evidence {
    /// How many independent rows an error is the mean of.
    Index rows = 1;
    /// The error of an exact formula, from rounding alone. Lower ones tie with it.
    double floor = 0;
    /// The error that the rows' error bars lead one to expect, if they have any.
    double expected_error = 0;
};

/// The expressions that no other beats, from the smallest up. Errors are compared after a surcharge
/// for rare functions and for numbers, so of two of one size the shorter description stays. A
/// larger one with a lower error is forgiven a surcharge that is not decisive. One with a pole
/// displaces none without, and is kept only if it fits far better than they do.
class Front {
public:
    explicit Front(const Evidence& evidence)
        : floor_(evidence.floor),
          rows_(static_cast<double>(evidence.rows)),
          expected_(evidence.expected_error) {}

    const List<Entry>& entries() const { return entries_; }
    void clear() { entries_.clear(); }

    /// The error to beat for an expression of this size and cost.
    double bar(Index size, double cost = 0, bool has_pole = false) const {
        double lowest = infinity;
        for (const Entry& entry : entries_) {
            if (entry.expression.size() > size) break;
            lowest = std::min(lowest, bar_set_by(entry, size, cost, has_pole));
        }
        return lowest;
    }

    /// Returns whether the newcomer is kept.
    bool offer(Entry newcomer) {
        const Index size = newcomer.expression.size();
        if (!std::isfinite(newcomer.error) ||
            !clearly_lower(above_floor(newcomer), bar(size, newcomer.cost, newcomer.has_pole))) {
            return false;
        }
        std::erase_if(entries_, [&](const Entry& old) {
            const Index old_size = old.expression.size();
            return old_size >= size &&
                   !clearly_lower(above_floor(old),
                                  bar_set_by(newcomer, old_size, old.cost, old.has_pole));
        });
        const auto larger = [&](const Entry& old) { return old.expression.size() > size; };
        entries_.insert(entries_.begin() + find_if(entries_, larger), std::move(newcomer));
        return true;
    }

    void offer_all(const Front& other) {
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
    /// The nats beyond the least for a size.
    static double surcharge(double cost, Index size) {
        return std::max(cost - least_node_cost * static_cast<double>(size), 0.0);
    }

    double bar_set_by(const Entry& entry, Index size, double cost, bool for_pole) const {
        constexpr double far_better = 0.25;
        const Index own_size = entry.expression.size();
        if (entry.has_pole && !for_pole) return infinity;
        if (is_exact(entry) && size > own_size) return 0;
        double saved = surcharge(entry.cost, own_size) - surcharge(cost, size);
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
