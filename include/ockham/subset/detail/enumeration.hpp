#pragma once

#include <ockham/subset/detail/branch_and_bound.hpp>
#include <ockham/subset/exhaustive.hpp>

namespace ockham {

OCKHAM_INLINE void Exhaustive::run(SubsetSearch& search) const {
    detail::require(max_subsets >= 1, "Exhaustive.max_subsets is ", max_subsets,
                    ", but must be at least 1");
    const double count = search.space().count();
    if (search.objective().bound && bounding_pays(search.space())) {
        const detail::ResidualBound bound = search.objective().bound();
        if (bound.fits != nullptr) return detail::BranchAndBound(search, bound, max_subsets).run();
    }
    std::ostringstream in_full;
    in_full.imbue(std::locale::classic());
    in_full.precision(15);
    in_full << count;
    detail::require(count <= static_cast<double>(max_subsets), "an exhaustive search would score ",
                    in_full.str(), " subsets, but max_subsets is ", max_subsets,
                    ": raise it, set max_size, or use Forward, Floating or Genetic");
    enumerate(search);
}

OCKHAM_INLINE bool Exhaustive::bounding_pays(const SubsetSpace& space) const {
    const Index columns = std::ssize(space.optional());
    return columns <= 64 || (columns <= detail::DropTree::most_terms && space.count() <= 0x1p64 &&
                             space.count() > static_cast<double>(max_subsets));
}

OCKHAM_INLINE void Exhaustive::enumerate(SubsetSearch& search) {
    const SubsetSpace& space = search.space();
    const detail::List<Index> optional = space.optional();
    const Index forced = std::ssize(space.forced());
    std::vector<Subset> batch;
    const auto flush = [&] {
        if (batch.empty()) return true;
        search.losses(batch, batch.front());
        batch.clear();
        return search.step(search.best().columns);
    };
    for (Index size = space.min_size(); size <= space.max_size(); ++size) {
        detail::List<Index> picks = detail::first_indices(size - forced);
        do {
            std::vector<Index> columns;
            for (const Index pick : picks) columns.push_back(optional[pick]);
            Subset subset = detail::united(std::move(columns), space.forced());
            if (space.allows(subset)) batch.push_back(std::move(subset));
            if (batch.size() == 64 && !flush()) return;
        } while (next_combination(picks, optional.size()));
    }
    flush();
}

OCKHAM_INLINE bool Exhaustive::next_combination(detail::List<Index>& picks, Index count) {
    Index i = picks.size() - 1;
    while (i >= 0 && picks[i] == count - picks.size() + i) --i;
    if (i < 0) return false;
    for (++picks[i]; i + 1 < picks.size(); ++i) picks[i + 1] = picks[i] + 1;
    return true;
}

}  // namespace ockham
