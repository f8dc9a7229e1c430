#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/symbolic/expression.hpp>

namespace ockham::detail::gp {

struct Entry {
    Expression expression = {};
    double error = infinity;
    bool has_pole = false;
};

/// The expressions that no other beats in both size and error, from the smallest up. One with a
/// pole displaces none without, and is kept only if it fits far better than they do.
class Front {
public:
    /// Errors below `exact_error` are rounding, and tie.
    explicit Front(double exact_error = 0) : floor_(exact_error) {}

    const List<Entry>& entries() const { return entries_; }

    /// The error to beat for an expression of this size.
    double bar(Index size, bool has_pole = false) const {
        double lowest = infinity;
        for (const Entry& entry : entries_) {
            if (entry.expression.size() > size) break;
            lowest = std::min(lowest, bar_set_by(entry, has_pole));
        }
        return lowest;
    }

    /// Returns whether the newcomer is kept.
    bool offer(Entry newcomer) {
        const Index size = newcomer.expression.size();
        if (!std::isfinite(newcomer.error) || !beats(newcomer, bar(size, newcomer.has_pole))) {
            return false;
        }
        std::erase_if(entries_, [&](const Entry& old) {
            return old.expression.size() >= size && !beats(old, bar_set_by(newcomer, old.has_pole));
        });
        const auto larger = [&](const Entry& old) { return old.expression.size() > size; };
        entries_.insert(std::ranges::find_if(entries_, larger), std::move(newcomer));
        return true;
    }

    /// The most accurate entry without a pole.
    const Entry& best() const {
        return *std::find_if(entries_.rbegin(), entries_.rend(),
                             [](const Entry& entry) { return !entry.has_pole; });
    }

    double floor() const { return floor_; }
    bool is_exact(const Entry& entry) const { return entry.error <= floor_; }

private:
    bool beats(const Entry& entry, double error) const {
        return clearly_lower(std::max(entry.error, floor_), error);
    }

    static double bar_set_by(const Entry& entry, bool for_pole) {
        constexpr double far_better = 0.1;
        if (entry.has_pole == for_pole) return entry.error;
        return for_pole ? far_better * entry.error : infinity;
    }

    double floor_;
    List<Entry> entries_;
};

}  // namespace ockham::detail::gp
