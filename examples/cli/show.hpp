#pragma once

#include "output.hpp"

#include <ockham/core/any_model.hpp>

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
};

/// With `brief`, a large tree's text has its importances in place of its rules.
ModelView view_of(const AnyModel<>& model, bool brief);

}  // namespace ockham::cli
