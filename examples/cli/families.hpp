#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/linear/linear_model.hpp>
#include <ockham/linear/summary.hpp>
#include <ockham/symbolic/symbolic_model.hpp>
#include <ockham/trees/weighted_tree.hpp>

namespace ockham::cli {

/// What can be shown of a fitted model.
struct Details {
    /// What tuning settled on, in a few words.
    std::string settings = {};
    std::optional<LinearModel<double>> line = {};
    std::optional<Summary> inference = {};
    std::optional<detail::WeightedTree> tree = {};
    std::optional<SymbolicModel<double>> formula = {};
};

/// Of a model that one of the families led to, with or without imputation.
Details family_details(const AnyModel<>& model);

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

}  // namespace ockham::cli
