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

/// A kind of model that the program can fit.
struct Family {
    Candidate<> candidate;
    std::string description;

    /// Of a model that the candidate led to, with or without imputation.
    static Details details(const AnyModel<>& model);
};

/// Every family, from the simplest to the most flexible.
std::vector<Family> all_families(std::uint64_t seed);

/// The family's learner with default settings, where tuning would multiply the work of a search.
Candidate<> untuned_candidate(const std::string& name, std::uint64_t seed);

/// The family called `name`; the error lists them all.
inline const Family& find_family(const std::vector<Family>& families, const std::string& name) {
    std::string names;
    for (const Family& family : families) {
        if (family.candidate.family == name) return family;
        names.append(names.empty() ? "" : ", ").append(family.candidate.family);
    }
    detail::fail("there is no model called '", name, "': choose from ", names);
}

}  // namespace ockham::cli
