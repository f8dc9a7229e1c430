#pragma once

#include <ockham/compare/candidate.hpp>

namespace ockham::cli {

/// `every_family`, which is slow to compile, in one translation unit.
std::vector<Candidate<>> all_families(std::uint64_t seed);

/// The family's learner with default settings, where tuning would multiply the work of a search.
Candidate<> untuned_candidate(const std::string& name, std::uint64_t seed);

/// The family called `name`; the error lists them all.
inline const Candidate<>& find_family(const std::vector<Candidate<>>& families,
                                      const std::string& name) {
    std::string names;
    for (const Candidate<>& family : families) {
        if (family.family == name) return family;
        names.append(names.empty() ? "" : ", ").append(family.family);
    }
    detail::fail("there is no model called '", name, "': choose from ", names);
}

/// The rows as the family's own model gets them: with gaps filled in and indicated, if `model` does
/// that.
inline Dataset<> rows_as_fitted(const AnyModel<>& model, const Dataset<>& rows) {
    const auto* imputer = model.find<ImputeModel<double>>();
    return imputer != nullptr ? imputer->transform(rows) : rows;
}

/// A family's description, with the settings of one of its models.
inline std::string describe_fit(const Candidate<>& family, const AnyModel<>& model) {
    const std::string settings = family.settings_of(model);
    return family.description + (settings.empty() ? "" : ", " + settings);
}

}  // namespace ockham::cli
