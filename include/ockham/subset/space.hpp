#pragma once

#include <ockham/core/random.hpp>
#include <ockham/subset/options.hpp>

namespace ockham {
namespace detail {

inline void require_subset(const Subset& subset, Index columns) {
    for (Index before = -1; const Index column : subset) {
        require(column > before && column < columns, "a subset holds column ", column,
                ", but must ascend within the ", columns, " columns");
        before = column;
    }
}

inline void require_moves(const Moves& moves) {
    require(moves.add || moves.remove || moves.swap,
            "moves is empty, but needs at least one of add, remove and swap");
}

inline bool holds(const Subset& subset, Index column) {
    return std::binary_search(subset.begin(), subset.end(), column);
}

/// `subset` with `column` added if it was out, and removed if it was in.
Subset toggled(const Subset& subset, Index column);

Subset united(Subset subset, const std::vector<Index>& more);

}  // namespace detail

/// The subsets that the options allow, and the moves between them.
class SubsetSpace {
public:
    /// Checks the options against the columns.
    SubsetSpace(Schema columns, const SubsetOptions& options);

    /// The number of columns on offer.
    Index columns() const { return schema_.size(); }
    /// Those that every subset has.
    const Subset& forced() const { return forced_; }
    /// The columns that are not forced.
    const Subset& optional() const { return optional_; }
    /// The fewest columns in a subset.
    Index min_size() const { return min_size_; }
    /// The most columns in a subset.
    Index max_size() const { return max_size_; }
    /// What a unit of cost adds to a loss.
    double cost_weight() const { return cost_weight_; }

    /// The cost of one column.
    double cost(Index column) const { return costs_[column]; }
    double cost(const Subset& subset) const {
        double total = 0;
        if (!has_costs_) return total;
        for (const Index column : subset) total += costs_[column];
        return total;
    }
    /// Whether a total cost is within the budget.
    bool affords(double total) const { return !detail::clearly_lower(budget_, total); }

    /// Whether `subset` may be chosen. A search can pass through others, as from a full start.
    bool allows(const Subset& subset) const;

    /// The columns that `start` stands for.
    Subset first(const Start& start) const;

    /// A random allowed subset.
    Subset draw(Random& generator) const;

    /// An allowed subset near one that holds the forced columns: random columns go or come.
    Subset repair(const Subset& subset, Random& generator) const;

    /// Whether one move may lead from `from` to `to`: it breaks no rule further than `from` does.
    bool may_move(const Subset& from, const Subset& to, const Moves& moves) const {
        if (to.size() > from.size()) return moves.add && fits(to);
        if (to.size() < from.size()) return moves.remove && std::ssize(to) >= min_size_;
        return moves.swap && (affords(cost(to)) || cost(to) < cost(from));
    }

    /// All that one move leads to: removals, then swaps, then additions.
    std::vector<Subset> neighbors(const Subset& from, const Moves& moves) const;

    /// How many subsets have the forced columns and an allowed size.
    double count() const;

private:
    bool fits(const Subset& subset) const {
        return std::ssize(subset) <= max_size_ && affords(cost(subset));
    }

    Subset positions(const std::vector<ColumnKey>& keys) const;

    Schema schema_;
    Subset forced_;
    Subset optional_;
    Subset cheapest_;
    Index min_size_;
    Index max_size_;
    detail::List<double> costs_;
    bool has_costs_;
    double cost_weight_;
    double budget_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/subset/detail/moves.hpp>
#endif
