#pragma once

#include "common.hpp"

#include <ockham/compare/families.hpp>
#include <ockham/symbolic/symbolic_model.hpp>
#include <ockham/validate/log_scale.hpp>

namespace ockham::cli {

/// The family called `name`; the error lists them all.
const Candidate<>& find_family(const std::vector<Candidate<>>& families, const std::string& name);

/// A family's description, with the scale and the settings of one of its models.
std::string describe_fit(const Candidate<>& family, const AnyModel<>& model);

/// "linear" or "log"; or "mixed" for a blend of both.
std::string scale_of(const AnyModel<>& model);

/// A family's own model, with the rows as it gets them: missing values filled in and indicated,
/// and the target's logarithm, if the whole model does that.
struct OwnFit {
    OwnFit(const AnyModel<>& whole, const Dataset<>& given);

    AnyModel<> model;
    Dataset<> rows;
    std::optional<LogScaleModel<double>> log_scale;

    /// Null unless the model is a formula.
    const SymbolicModel<double>* formula() const { return model.find<SymbolicModel<double>>(); }
    /// The formula for the target itself, with every digit or with as few as will do.
    std::string formula_text(bool rounded) const;
};

}  // namespace ockham::cli
