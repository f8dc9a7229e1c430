#pragma once

// What each column does to a model's prediction, as plots.

#include "html.hpp"

#include <ockham/core/any_model.hpp>
#include <ockham/family/model_view.hpp>
#include <ockham/validate/permutation_importance.hpp>

namespace ockham::cli {

/// For a model that cannot be read: its response to the four columns that matter most.
Html responses(const AnyModel<>& model, const Dataset<>& data,
               const std::vector<ColumnImportance>& columns);

/// Each term of a sum with its band, on one scale. Those after the first eight are folded away.
Html term_plots(const std::vector<TermPlot>& terms, const std::string& target);

}  // namespace ockham::cli
