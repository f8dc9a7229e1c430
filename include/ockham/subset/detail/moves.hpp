#pragma once

// Which subsets are allowed, and the moves between them.

#include <ockham/core/detail/order.hpp>
#include <ockham/subset/space.hpp>

namespace ockham {

namespace detail {

OCKHAM_INLINE Subset toggled(const Subset& subset, Index column) {
    const auto place = std::lower_bound(subset.begin(), subset.end(), column);
    const bool inside = place != subset.end() && *place == column;
    Subset result;
    result.reserve(subset.size() + 1);
    result.assign(subset.begin(), place);
    if (!inside) result.push_back(column);
    result.insert(result.end(), inside ? place + 1 : place, subset.end());
    return result;
}

OCKHAM_INLINE Subset united(Subset subset, const std::vector<Index>& more) {
    subset.insert(subset.end(), more.begin(), more.end());
    std::sort(subset.begin(), subset.end());
    subset.erase(std::unique(subset.begin(), subset.end()), subset.end());
    return subset;
}

}  // namespace detail

OCKHAM_INLINE SubsetSpace::SubsetSpace(Schema columns, const SubsetOptions& options)
    : schema_(std::move(columns)),
      forced_(positions(options.forced)),
      min_size_(std::max(options.min_size, std::ssize(forced_))),
      max_size_(std::min(options.max_size.value_or(schema_.size()), schema_.size())),
      costs_(schema_.size(), 0.0),
      has_costs_(!options.costs.empty()),
      cost_weight_(options.cost_weight),
      budget_(options.budget) {
    using detail::require;
    require(options.min_size >= 0 && options.min_size <= schema_.size(), "min_size is ",
            options.min_size, ", but must be from 0 to the ", schema_.size(), " columns");
    require(max_size_ >= 0, "max_size is ", max_size_, ", but must be at least 0");
    require(max_size_ >= min_size_, "max_size is ", max_size_, ", but min_size is ",
            options.min_size, " and ", forced_.size(), " columns are forced");
    require(cost_weight_ >= 0 && std::isfinite(cost_weight_), "cost_weight is ", cost_weight_,
            ", but must be finite and at least 0");
    for (const auto& [key, price] : options.costs) {
        const Index column = key.position_in(schema_);
        require(price >= 0 && std::isfinite(price), "the cost of column '",
                schema_.column(column).name, "' is ", price, ", but must be finite and at least 0");
        costs_[column] = price;
    }
    for (Index column = 0; column < schema_.size(); ++column) {
        if (!detail::holds(forced_, column)) optional_.push_back(column);
    }
    detail::List<Index> by_cost = optional_;
    detail::sort_by(by_cost, [&](Index j) { return costs_[j]; });
    by_cost.resize(min_size_ - std::ssize(forced_));
    cheapest_ = detail::united(forced_, by_cost);
    require(!std::isnan(budget_) && affords(cost(cheapest_)), "budget is ", budget_,
            ", but the cheapest allowed subset costs ", cost(cheapest_));
}

OCKHAM_INLINE bool SubsetSpace::allows(const Subset& subset) const {
    return std::ssize(subset) >= min_size_ && fits(subset) &&
           std::ranges::includes(subset, forced_);
}

OCKHAM_INLINE Subset SubsetSpace::first(const Start& start) const {
    if (start.kind == Start::Kind::full) return detail::first_indices(columns());
    if (start.kind == Start::Kind::given) return detail::united(forced_, positions(start.columns));
    Random generator(start.seed);
    return draw(generator);
}

OCKHAM_INLINE Subset SubsetSpace::draw(Random& generator) const {
    std::vector<Index> wanted;
    for (const Index column : optional_) {
        if (generator.chance(0.5)) wanted.push_back(column);
    }
    return repair(detail::united(forced_, wanted), generator);
}

OCKHAM_INLINE Subset SubsetSpace::repair(const Subset& subset, Random& generator) const {
    if (allows(subset)) return subset;
    std::vector<Index> inside, outside;
    for (const Index j : optional_) (detail::holds(subset, j) ? inside : outside).push_back(j);
    Subset kept = forced_;
    const auto fill = [&](std::vector<Index>& from, Index size) {
        generator.shuffle(from);
        for (const Index column : from) {
            if (std::ssize(kept) >= size) break;
            if (affords(cost(kept) + cost(column))) kept = detail::toggled(kept, column);
        }
    };
    fill(inside, max_size_);
    fill(outside, min_size_);
    return allows(kept) ? kept : cheapest_;
}

OCKHAM_INLINE std::vector<Subset> SubsetSpace::neighbors(const Subset& from,
                                                         const Moves& moves) const {
    std::vector<Subset> result;
    const auto offer = [&](Subset to) {
        if (may_move(from, to, moves)) result.push_back(std::move(to));
    };
    const auto offer_additions = [&](const Subset& base) {
        for (const Index in : optional_) {
            if (!detail::holds(from, in)) offer(detail::toggled(base, in));
        }
    };
    // The last column goes first, so that a tie keeps the lowest.
    std::vector<Subset> smaller;
    for (auto out = from.rbegin(); out != from.rend() && (moves.remove || moves.swap); ++out) {
        if (!detail::holds(forced_, *out)) smaller.push_back(detail::toggled(from, *out));
    }
    for (const Subset& base : smaller) offer(base);
    for (const Subset& base : smaller) {
        if (moves.swap) offer_additions(base);
    }
    if (moves.add) offer_additions(from);
    return result;
}

OCKHAM_INLINE double SubsetSpace::count() const {
    double total = 0, ways = 1;
    for (Index extra = 0; extra + std::ssize(forced_) <= max_size_; ++extra) {
        if (extra + std::ssize(forced_) >= min_size_) total += ways;
        ways = ways * static_cast<double>(std::ssize(optional_) - extra) /
               static_cast<double>(extra + 1);
    }
    return total;
}

OCKHAM_INLINE Subset SubsetSpace::positions(const std::vector<ColumnKey>& keys) const {
    std::vector<Index> found;
    found.reserve(keys.size());
    for (const ColumnKey& key : keys) found.push_back(key.position_in(schema_));
    return detail::united({}, found);
}

}  // namespace ockham
