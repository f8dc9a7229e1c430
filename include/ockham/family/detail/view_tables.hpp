#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/family/model_view.hpp>

namespace ockham {

OCKHAM_INLINE void ModelView::add_coefficients(double intercept,
                                               const std::vector<std::string>& names,
                                               const Eigen::VectorXd& slopes, int digits_needed) {
    digits = digits_needed;
    terms = {{"(Intercept)", intercept}};
    Fields by_name;
    for (Index j = 0; const std::string& name : names) {
        terms.push_back({name, slopes[j]});
        by_name.push_back({name, slopes[j++]});
    }
    fields += {{"intercept", intercept}, {"coefficients", std::move(by_name)}};
    for (const TermSummary& term : terms) {
        add_line(detail::right_aligned(detail::with_digits(term.estimate, digits), digits + 8),
                 "  ", term.name);
    }
}

OCKHAM_INLINE void ModelView::add_importance(const Schema& columns, const Eigen::VectorXd& shares) {
    detail::List<Index> order = detail::first_indices(columns.size());
    detail::sort_by(order, [&](Index j) { return -shares[j]; });
    Fields by_name;
    for (const Index j : order) {
        by_name.push_back({columns.column(j).name, shares[j]});
        add_line(detail::right_aligned(detail::with_decimals(100 * shares[j], 1), 8), "%  ",
                 columns.column(j).name);
    }
    if (!by_name.empty()) fields.push_back({"importance", std::move(by_name)});
}

}  // namespace ockham
