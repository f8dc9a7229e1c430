#pragma once

#include "output.hpp"

#include <ockham/core/any_model.hpp>
#include <ockham/prepare/impute.hpp>

namespace ockham::cli {

/// `ockham show`: prints what a model file holds.
struct ShowCommand {
    std::string model = {};
    bool json = false;
    bool dot = false;

    void run() const;
};

/// A model's steps, and its coefficients, rules, formula or importances.
struct ModelView {
    /// A line for each step and choice before the model.
    std::vector<std::string> steps = {};
    std::string text = {};
    Json fields = Json::object();
    /// If it fills in missing cells, the one of `steps` that says with what.
    std::string fills = {};
};

/// A sentence on the numbers that missing cells are filled in with.
std::string describe_fills(const ImputeModel<double>& step);

/// With `brief`, a large tree's text has its importances in place of its rules.
ModelView view_of(const AnyModel<>& model, bool brief);

}  // namespace ockham::cli
