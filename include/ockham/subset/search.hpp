#pragma once

#include <ockham/subset/space.hpp>

#include <unordered_map>

namespace ockham {

/// A subset with what the criterion made of it.
struct ScoredSubset {
    Subset columns = {};
    /// The criterion's own value. It is optimistic for a subset that was chosen by it.
    double score = detail::not_a_number;
    /// What the search minimizes: the score, negated if higher is better, plus the weighted cost.
    double loss = detail::not_a_number;
};

/// What a search found.
struct SubsetReport {
    /// The best allowed subset seen of each size that has one, smallest first.
    std::vector<ScoredSubset> best_by_size = {};
    /// The subsets that the strategy stood on, in order.
    std::vector<ScoredSubset> path = {};
    /// The number of distinct subsets that were scored.
    Index evaluations = 0;
    StopReason stop_reason = StopReason::converged;

    /// The entry of `best_by_size` with this many columns; an error if there is none.
    const ScoredSubset& best_of_size(Index size) const;
};

namespace detail {

/// What branch and bound needs: no subset's loss is below one that follows from its residual sum
/// of squares on all rows.
struct ResidualBound {
    /// On all rows, with no term entered. It is null unless the learner is least squares.
    std::shared_ptr<const LeastSquaresSubsets<double>> fits;
    /// The least loss before costs. It must not fall as the error or the parameters rise.
    std::function<double(const SubsetFit&)> least_loss;
};

/// A criterion bound to a learner and data.
struct Objective {
    /// The scores of distinct subsets, most of which are a move or a few from `near`.
    std::function<List<double>(const List<Subset>& subsets, const Subset& near)> scores = {};
    /// 1 if lower scores are better, and -1 if higher ones are.
    double sign = 1;
    /// Set where the residual sum of squares bounds the loss, which allows branch and bound.
    std::function<ResidualBound()> bound = {};
};

/// Names a subset by two sums of random words, one a column (Zobrist, 1970), so that remembering
/// it takes 16 bytes at any size. Two subsets collide with chance 2^-128.
struct SubsetKey {
    explicit SubsetKey(std::span<const Index> subset) {
        for (const Index column : subset) {
            Random words(0, static_cast<std::uint64_t>(column));
            low += words.bits();
            high += words.bits();
        }
    }
    /// The key once the columns `out` have given way to the columns `in`.
    SubsetKey exchanged(const SubsetKey& out, SubsetKey in) const {
        in.low += low - out.low;
        in.high += high - out.high;
        return in;
    }

    bool operator==(const SubsetKey&) const = default;

    struct Hash {
        std::size_t operator()(const SubsetKey& key) const noexcept { return key.low; }
    };

    std::uint64_t low = 0;
    std::uint64_t high = 0;
};

}  // namespace detail

/// One search in progress. A strategy asks it for losses and tells it each step; it scores each
/// subset once, keeps the best of each size, and applies the limits.
class SubsetSearch {
public:
    /// A search that has scored nothing yet.
    SubsetSearch(SubsetSpace subsets, detail::Objective objective, const SubsetOptions& options);

    /// The subsets that are allowed.
    const SubsetSpace& space() const { return space_; }
    /// What scores them.
    const detail::Objective& objective() const { return objective_; }
    /// Those of the options.
    const Limits& limits() const { return monitor_.limits(); }
    /// Whether the limit on seconds has passed.
    bool out_of_time() const { return monitor_.out_of_time(); }
    /// The subsets scored so far.
    Index evaluations() const { return report_.evaluations; }
    /// Why the search stopped.
    StopReason stop_reason() const { return report_.stop_reason; }

    /// Fills the limits that the user left empty. Call it before the first step.
    void default_limits(const Limits& defaults) { monitor_ = {limits(), defaults, progress_}; }

    /// The loss of each subset; new ones are scored in parallel. `near` is a hint that most of them
    /// are a move or a few from it.
    std::vector<double> losses(const std::vector<Subset>& subsets, const Subset& near);

    /// The loss of one subset.
    double loss(const Subset& subset) { return losses({subset}, subset).front(); }

    /// The best allowed subset so far of one size, or of any. Its loss is NaN if there is none.
    const ScoredSubset& best(Index size) const { return best_[size]; }
    const ScoredSubset& best() const { return best_[best_size_]; }

    /// Adds `subset` to the path, unless the path ends there already.
    void visit(const Subset& subset);

    /// Ends an iteration at `subset`. Returns false once a limit or the callback stops the search.
    bool step(const Subset& subset);

    /// What was found; an error if no allowed subset has a score.
    SubsetReport finish() &&;

private:
    double loss_of(const Subset& subset, double score) const {
        return objective_.sign * score + space_.cost_weight() * space_.cost(subset);
    }

    /// Ties go to the lowest columns, and between sizes to the smallest.
    void keep_if_best(Subset subset, double score);

    SubsetSpace space_;
    detail::Objective objective_;
    ProgressCallback progress_;
    detail::Monitor monitor_;
    std::unordered_map<detail::SubsetKey, double, detail::SubsetKey::Hash> scores_;
    detail::List<ScoredSubset> best_;
    Index best_size_ = 0;
    Index allowed_ = 0;
    SubsetReport report_;
};

/// A way to walk among subsets: one of the library's, or a user's own.
template <class S>
concept SubsetStrategy =
    requires(const S& strategy, SubsetSearch& search) { strategy.run(search); };

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/subset/detail/search_records.hpp>
#endif
