#pragma once

#include <ockham/detail/linalg/design.hpp>
#include <ockham/prepare/detail/monomials.hpp>

namespace ockham::detail {

OCKHAM_INLINE void require_basis_fits(double terms, Index rows) {
    require(terms <= max_terms, "the basis has ", terms, " terms, but may have at most ",
            max_terms);
    require(terms * static_cast<double>(rows) <= max_basis_cells, "the basis has ", terms,
            " terms for each of ", rows, " rows, but may hold at most ", max_basis_cells,
            " values");
}

OCKHAM_INLINE Monomials::Monomials(const Schema& columns, Index degree, bool interactions,
                                   Index rows)
    : degree_(degree), interactions_(interactions) {
    require(degree >= 0, "the degree is ", degree, ", but must be at least 0");
    List<Index> numeric;
    for (Index j = 0; j < columns.size(); ++j) {
        if (!columns.column(j).categorical()) numeric.push_back(j);
    }
    require_basis_fits(count(numeric.size(), degree, interactions), rows);
    if (degree == 0) return;
    for (const Index j : numeric) add({std::pair<Index, Index>(j, 1)});
    // Each term makes those of the next degree, with its last column or a later one.
    for (Index k = 0; k < size() && degree_of(terms_[k]) < degree; ++k) {
        const Index last = terms_[k].back().first;
        for (const Index j : numeric) {
            if (j < last || (j > last && !interactions)) continue;
            Factors next = terms_[k];
            if (j > last) next.emplace_back(j, 0);
            ++next.back().second;
            add(next);
        }
    }
}

OCKHAM_INLINE Index Monomials::find(const Factors& wanted) const {
    return wanted.empty() ? -1 : positions_.at(wanted);
}

OCKHAM_INLINE std::string Monomials::name(Index term, const Schema& columns) const {
    std::string text;
    for (const auto& [column, power] : factors(term)) {
        text.append(text.empty() ? "" : "*").append(columns.column(column).name);
        if (power > 1) text.append("^").append(std::to_string(power));
    }
    return text;
}

OCKHAM_INLINE void Monomials::add(const std::vector<std::pair<Index, Index>>& term) {
    const auto power_of_last = [&](Index power) {
        return power > 0 ? find({1, {term.back().first, power}}) : -1;
    };
    const Index last = term.back().second;
    if (term.size() > 1) {
        products_.push_back({find({term.begin(), term.end() - 1}), power_of_last(last)});
    } else if (last > 1) {
        products_.push_back({power_of_last(1), power_of_last(last - 1), power_of_last(last - 2)});
    } else {
        products_.push_back({term[0].first});
    }
    positions_.emplace(term, size());
    terms_.emplace_back(term);
}

}  // namespace ockham::detail
