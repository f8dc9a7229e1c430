#pragma once

#include "input.hpp"

#include <ockham/io/saved_model.hpp>

namespace ockham::cli {

/// A fitted model, with what `predict` and `show` need to know about it.
struct FitToSave {
    AnyModel<> model;
    /// The name of the column that it predicts.
    std::string target = {};
    /// In a few words, such as "nearest neighbours, k = 5".
    std::string description = {};
    /// Without these errors, only plain least squares can give prediction intervals.
    Conformal held_out = {};
    /// The rows that it was fitted on, which the file describes for `optimize`.
    std::optional<Dataset<>> rows = {};
    /// The target of the whole table, if those rows are only a sample.
    std::optional<ColumnSummary> whole_target = {};
};

/// Writes the model file of a fit to a table in this format, replacing any old one atomically.
void save_fit(const std::string& path, const FitToSave& fit, const CsvFormat& format);

/// Reads a model file.
SavedModel<> load_fit(const std::string& path);

/// How to read a table's `columns` as a saved model knows them.
CsvOptions options_for_model(CsvOptions given, const SavedModel<>& saved, const Schema& columns);

}  // namespace ockham::cli
