#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/compare/comparison.hpp>
#include <ockham/validate/blend_model.hpp>

namespace ockham {

/// A fit of a comparison that is about to start. The last is that of the chosen candidate.
struct FitProgress {
    std::string family = {};
    /// The fits that were started before it or are not needed, and the number of all.
    Index started = 0;
    Index total = 0;
};

using FitCallback = std::function<void(const FitProgress&)>;

/// Whether models are fitted to the target or to its logarithm.
enum class TargetScale {
    /// Both ways if the target is positive, and either skewed or judged by relative errors.
    automatic,
    linear,
    log
};

/// Sets a test part aside, cross-validates candidates on the rest, chooses the smallest that is
/// as good as the best, and tests only that one.
struct Compare {
    double test_fraction = 0.2;
    /// By default 5, or as many as a tiny table allows.
    std::optional<Index> folds = {};
    std::uint64_t seed = 0;
    /// A simpler candidate also wins if its error is at most this share above the best.
    double tolerance = 0;
    /// Multiplies the rows that each candidate can afford, and the 100,000 that are scored. With
    /// infinity, nothing is sampled, skipped or dropped.
    double effort = 1;
    /// Is told of each fit as it starts, by one thread at a time.
    FitCallback progress = {};
    /// Chooses the lowest error, whatever the model's size.
    bool best = false;
    /// One of `rmse`, `mae`, `mape` and `rmsle`. It governs tuning and the choice.
    Metric metric = rmse;
    TargetScale scale = TargetScale::automatic;

    /// `candidates` go from the simplest to the most flexible. That order decides between sizes
    /// within a factor of two, and where a candidate has no size.
    template <Real T>
    Comparison<T> run(const std::vector<Candidate<T>>& candidates, const Dataset<T>& given) const;
};

namespace detail {

template <Real T>
BlendModel<T> fit_blend(const std::vector<Candidate<T>>& candidates, const Dataset<T>& given,
                        const Compare& options);

}  // namespace detail

/// Cross-validates candidates, and fits the weighted mean of them whose out-of-fold predictions err
/// least: `Blend{every_family()}`. Where a mix is no better on rows that its weights never saw, it
/// keeps only the best candidate. `Member` is a `Candidate`, or any learner.
template <class Member = Candidate<>>
struct Blend {
    std::vector<Member> candidates = {};
    /// These are as in `Compare`.
    Metric metric = rmse;
    TargetScale scale = TargetScale::automatic;
    std::optional<Index> folds = {};
    double effort = 1;
    std::uint64_t seed = 0;

    /// Finds the weights, and fits the candidates that have any on all rows.
    template <Real T>
        requires std::same_as<Member, Candidate<T>> || Learner<Member, T>
    BlendModel<T> fit(const Dataset<T>& data) const {
        const Compare options{
            .folds = folds, .seed = seed, .effort = effort, .metric = metric, .scale = scale};
        if constexpr (std::same_as<Member, Candidate<T>>) {
            return detail::fit_blend(candidates, data, options);
        } else {
            std::vector<Candidate<T>> named;
            named.reserve(candidates.size());
            for (const Member& learner : candidates)
                named.emplace_back("candidate " + std::to_string(named.size() + 1), learner);
            return detail::fit_blend(named, data, options);
        }
    }
};

template <class Member, class... Options>
Blend(std::vector<Member>, Options...) -> Blend<Member>;

/// The candidate `blend` of these others, to be put after them in a comparison.
template <Real T>
Candidate<T> blend_of(const std::vector<Candidate<T>>& members, std::uint64_t seed = 0);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/blending.hpp>
#include <ockham/compare/detail/comparing.hpp>
#endif
