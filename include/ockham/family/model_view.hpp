#pragma once

#include <ockham/core/schema.hpp>
#include <ockham/family/detail/print.hpp>
#include <ockham/family/fields.hpp>
#include <ockham/family/term_plot.hpp>
#include <ockham/stats/summary.hpp>

namespace ockham {

/// What is shown of a model. `view_of` has each stage add to it in turn.
struct ModelView {
    /// Asks a model to leave out what is long, such as the rules of a large tree.
    bool brief = false;
    /// Whether a search or tuning came before the model. Standard errors are then too small.
    bool chosen_by_target = false;

    /// A sentence for each step and choice before the model.
    std::vector<std::string> steps = {};
    /// If missing cells are filled in, the one of `steps` that says with what.
    std::string fills = {};
    /// The model for a terminal, and the same for other programs.
    std::string text = {};
    Fields fields = {};

    /// If the model is a sum of terms: each, the intercept first, and the digits that they need.
    std::vector<TermSummary> terms = {};
    int digits = 6;
    bool has_standard_errors = false;
    /// Whether one can read off what each column does, as from slopes or rules.
    bool shows_effects = false;
    /// If the model is a sum of curves: each with its 95% band, the strongest first.
    std::vector<TermPlot> plots = {};

    /// Adds a line of the parts to `text`. Control characters in them are spelled out.
    template <detail::Printable... Parts>
    void add_line(const Parts&... parts) {
        text.append(detail::printable(detail::concatenated(parts...))).append("\n");
    }

    /// Shows intercept + Σ slope × term.
    void add_coefficients(double intercept, const std::vector<std::string>& names,
                          const Eigen::VectorXd& slopes, int digits_needed);

    /// Shows each column's share of 1, the largest first.
    void add_importance(const Schema& columns, const Eigen::VectorXd& shares);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/family/detail/view_tables.hpp>
#endif
