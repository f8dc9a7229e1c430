#pragma once

// Folds and candidates spread over ranks that all hold the same table.

#include <ockham/mpi/detail/common_rows.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {
namespace detail {

/// Out-of-fold predictions of which each rank makes a part, by `out_of_fold` on its own folds.
template <Real T, Learner<T> L>
class SpreadFolds {
public:
    SpreadFolds(const Ranks& ranks, std::span<const L> candidates, const Dataset<T>& data,
                const Folds& folds)
        : ranks_(ranks), candidates_(candidates), data_(data), folds_(folds) {
        Fingerprint print;
        for (Index fold = 0; fold < folds.size(); ++fold) print.add_all(folds.test(fold));
        ranks.require_same(print.add(std::ssize(candidates)).value(),
                           "the ranks must all have the same folds and number of candidates");
        predictions_.setZero(folds.predictions(), std::ssize(candidates));
    }

    List<Eigen::VectorX<T>> run() && {
        List<Index> left = first_indices(std::ssize(candidates_));
        if (folds_.is_leave_one_out()) left = take_shortcuts();
        deal_folds(left);
        overlay(ranks_, predictions_.data(), predictions_.size());
        List<Eigen::VectorX<T>> columns;
        for (Index c = 0; c < predictions_.cols(); ++c) columns.emplace_back(predictions_.col(c));
        return columns;
    }

private:
    List<L> pick(const List<Index>& chosen) const {
        List<L> some;
        for (const Index c : chosen) some.push_back(candidates_.data()[c]);
        return some;
    }

    /// A leave-one-out shortcut costs about one fit, but applies only to all of the folds. So the
    /// candidates are dealt out first. Returns those that had none.
    List<Index> take_shortcuts() {
        List<Index> mine;
        for (Index c = ranks_.rank(); c < predictions_.cols(); c += ranks_.size())
            mine.push_back(c);
        List<char> done(predictions_.cols(), 0);
        if (!mine.empty()) {
            const auto found = by_shortcuts<T, L>(pick(mine), data_, folds_);
            for (Index i = 0; i < mine.size(); ++i) {
                if (!found[i]) continue;
                predictions_.col(mine[i]) = *found[i];
                done[mine[i]] = 1;
            }
        }
        overlay(ranks_, done.data(), done.size());
        List<Index> left;
        for (Index c = 0; c < done.size(); ++c) {
            if (done[c] == 0) left.push_back(c);
        }
        return left;
    }

    /// Whole folds go round the ranks, so that candidates can share their work on a fold. Those
    /// that are left over, which are all if there are more ranks, go round a candidate at a time.
    void deal_folds(const List<Index>& chosen) {
        const Index whole = folds_.size() - folds_.size() % ranks_.size();
        List<Index> mine;
        for (Index fold = ranks_.rank(); fold < whole; fold += ranks_.size()) mine.push_back(fold);
        predict(chosen, mine);
        for (Index fold = whole, turn = 0; fold < folds_.size(); ++fold) {
            mine.clear();
            for (const Index c : chosen) {
                if (turn++ % ranks_.size() == ranks_.rank()) mine.push_back(c);
            }
            predict(mine, List<Index>(1, fold));
        }
    }

    void predict(const List<Index>& chosen, const List<Index>& which_folds) {
        if (chosen.empty() || which_folds.empty()) return;
        const Folds some = folds_.select(which_folds);
        const List<Eigen::VectorX<T>> found = out_of_fold<T, L>(pick(chosen), data_, some);
        for (Index c = 0; c < chosen.size(); ++c) {
            for (Index f = 0; f < some.size(); ++f) {
                const Index* to = folds_.slots(which_folds[f]).data();
                for (const Index from : some.slots(f))
                    predictions_(*to++, chosen[c]) = found[c][from];
            }
        }
    }

    const Ranks& ranks_;
    std::span<const L> candidates_;
    const Dataset<T>& data_;
    const Folds& folds_;
    Eigen::MatrixX<T> predictions_;
};

template <Real T, Learner<T> L, Resampler<T> R>
List<CrossValidation<T>> validate_across(const Ranks& ranks, std::span<const L> candidates,
                                         const Dataset<T>& data, const R& resampler) {
    return validate_by(data, resampler, [&](const Dataset<T>& rows, const Folds& folds) {
        return SpreadFolds<T, L>(ranks, candidates, rows, folds).run();
    });
}

template <Real T, Learner<T> L, Criterion<T> C>
List<Score> score_across(const Ranks& ranks, const List<L>& candidates, const Dataset<T>& data,
                         const C& criterion) {
    if constexpr (Resampler<C, T>) {
        return score_across(ranks, candidates, data, ScoredBy<C>{criterion});
    } else if constexpr (ScoredResampler<C, T>) {
        return scores_of(validate_across<T, L>(ranks, candidates, data, criterion.resampler),
                         criterion.metric);
    } else {
        List<L> mine;
        for (Index c = ranks.rank(); c < candidates.size(); c += ranks.size())
            mine.push_back(candidates[c]);
        List<Score> scores(candidates.size(), {0, 0});
        for (Index c = ranks.rank(); const Score& score : score_all(mine, data, criterion)) {
            scores[std::exchange(c, c + ranks.size())] = score;
        }
        overlay(ranks, scores.data(), scores.size());
        return scores;
    }
}

}  // namespace detail

namespace mpi {

/// `ockham::cross_validate_all` with the fits spread over the ranks, which all get the result.
/// Each passes the whole table, or one with no rows to be sent a copy.
template <Real T, std::ranges::contiguous_range Candidates, Resampler<T> R = KFold>
    requires Learner<std::ranges::range_value_t<Candidates>, T>
std::vector<CrossValidation<T>> cross_validate_all(MPI_Comm communicator,
                                                   const Candidates& candidates,
                                                   const Dataset<T>& data,
                                                   const R& resampler = {}) {
    return together(communicator, [&] {
        const detail::Ranks ranks(communicator);
        return detail::validate_across<T, std::ranges::range_value_t<Candidates>>(
            ranks, candidates, detail::common_rows(ranks, data), resampler);
    });
}

/// The same for one learner.
template <Real T, Learner<T> L, Resampler<T> R = KFold>
CrossValidation<T> cross_validate(MPI_Comm communicator, const L& learner, const Dataset<T>& data,
                                  const R& resampler = {}) {
    return std::move(
        mpi::cross_validate_all(communicator, std::span(&learner, 1), data, resampler).front());
}

/// `tuned.fit` with the scoring spread likewise. Each rank then fits the winner to the whole table.
template <Real T, Learner<T> L, Criterion<T> C>
TunedModel<T, L> tune(MPI_Comm communicator, const Tuned<L, C>& tuned, const Dataset<T>& data) {
    return together(communicator, [&] {
        const detail::Ranks ranks(communicator);
        return tuned.fit_by(detail::common_rows(ranks, data), [&](const detail::List<L>& candidates,
                                                                  const Dataset<T>& rows) {
            return detail::score_across(ranks, candidates, rows, tuned.criterion);
        });
    });
}

}  // namespace mpi
}  // namespace ockham
