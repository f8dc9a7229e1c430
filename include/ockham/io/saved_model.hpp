#pragma once

#include <ockham/core/any_model.hpp>
#include <ockham/io/csv_format.hpp>
#include <ockham/io/training_region.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham {

/// What a model file holds.
template <Real T = double>
struct SavedModel {
    AnyModel<T> model;
    /// The name of the column that it predicts.
    std::string target = {};
    /// Free text, for people.
    std::string description = {};
    /// Its errors on held-out rows, which give prediction intervals.
    Conformal held_out = {};
    /// The cells that meant "no value" in the training table, besides the usual ones.
    std::vector<std::string> missing = {};
    /// How the training table was written, for `CsvOptions::trained_on`. Its `missing` cells are
    /// saved with those above, and a loaded model has them all in both places.
    CsvFormat format = {};
    /// Where its training rows were, for `best_inputs`.
    std::optional<TrainingRegion> region = {};
};

}  // namespace ockham
