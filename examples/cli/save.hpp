#pragma once

#include "input.hpp"

#include <ockham/io/atomic_file.hpp>
#include <ockham/io/saved_model.hpp>

namespace ockham::cli {

/// A fitted model, with what `predict` and `show` need to know about it.
struct FitToSave {
    AnyModel<> model;
    /// The name of the column that it predicts.
    std::string target = {};
    /// In a few words, such as "nearest neighbours, k = 5".
    std::string description = {};
    /// The target less the prediction, for rows that the predicting model was not fitted on, in any
    /// order. Without them, only plain least squares can give prediction intervals.
    Eigen::VectorXd held_out_residuals = {};
};

/// Refuses a `path` that cannot be written, or that is the file `input`. Call it before long work.
void require_output_path(const std::string& path, const std::string& input);

/// Writes the model file of a fit to the table of `input`, replacing any old one atomically.
void save_fit(const std::string& path, const FitToSave& fit, const Input& input);

/// Reads a model file.
SavedModel<> load_fit(const std::string& path);

/// How to read a table's `columns` as a saved model knows them.
CsvOptions options_for_model(CsvOptions given, const SavedModel<>& saved, const Schema& columns);

/// Standard output, or a file that appears whole on `commit`.
class Destination {
public:
    /// Refuses a `path` that is one of the files being read.
    Destination(const std::optional<std::string>& path, const std::vector<std::string>& inputs);

    bool is_file() const { return file_.has_value(); }
    void write(std::string_view text);
    void commit();

private:
    std::optional<AtomicFile> file_;
};

}  // namespace ockham::cli
