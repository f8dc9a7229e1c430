#pragma once

#include <ockham/core/any_model.hpp>
#include <ockham/core/subset_scorer.hpp>

namespace ockham {

/// Any learner behind one type, with its shortcuts, so that a list can mix families.
template <Real T = double>
class AnyLearner {
public:
    /// Wraps `learner`, which copies then share.
    template <class L>
        requires(!std::same_as<L, AnyLearner>) && Learner<L, T>
    AnyLearner(L learner) : held_(std::make_shared<const Holder<L>>(std::move(learner))) {}

    /// Fits the wrapped learner.
    AnyModel<T> fit(const Dataset<T>& data) const { return held_->fit(data); }

    /// The wrapped learner's shortcut, if it has one.
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const {
        return held_->out_of_fold(data, folds);
    }

    /// The family's shortcut, if the candidates are all of one family that has one.
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const AnyLearner> candidates,
                                                            const Dataset<T>& data,
                                                            const Folds& folds) {
        if (candidates.empty()) return std::nullopt;
        return candidates.front().held_->out_of_fold_all(candidates, data, folds);
    }

    /// The same for the family's squared errors in each fold.
    static detail::FoldErrorSums fold_errors_all(std::span<const AnyLearner> candidates,
                                                 const Dataset<T>& data, const Folds& folds) {
        if (candidates.empty()) return std::nullopt;
        return candidates.front().held_->fold_errors_all(candidates, data, folds);
    }

    /// The wrapped learner's scorer of column subsets, or null if it has none.
    std::shared_ptr<const SubsetScorer<T>> subset_scorer(const Dataset<T>& data) const {
        return held_->subset_scorer(data);
    }

    /// The wrapped learner's place within its family, from simple to flexible.
    double complexity() const { return held_->complexity(); }

    /// Whether both wrap the same type, so that their complexities compare.
    bool same_family(const AnyLearner& other) const {
        const Interface &mine = *held_, &theirs = *other.held_;
        return typeid(mine) == typeid(theirs);
    }

    /// The wrapped learner if it is an `L`, or else null.
    template <Learner<T> L>
    const L* get_if() const {
        const auto* holder = dynamic_cast<const Holder<L>*>(held_.get());
        return holder != nullptr ? &holder->learner : nullptr;
    }

private:
    struct Interface {
        virtual ~Interface() = default;
        virtual AnyModel<T> fit(const Dataset<T>& data) const = 0;
        virtual std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data,
                                                             const Folds& folds) const = 0;
        virtual std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const AnyLearner> all,
                                                                 const Dataset<T>& data,
                                                                 const Folds& folds) const = 0;
        virtual detail::FoldErrorSums fold_errors_all(std::span<const AnyLearner> all,
                                                      const Dataset<T>& data,
                                                      const Folds& folds) const = 0;
        virtual std::shared_ptr<const SubsetScorer<T>> subset_scorer(
            const Dataset<T>& data) const = 0;
        virtual double complexity() const = 0;
    };

    template <class L>
    struct Holder final : Interface {
        explicit Holder(L wrapped) : learner(std::move(wrapped)) {}

        AnyModel<T> fit(const Dataset<T>& data) const override {
            return {learner.fit(data), data.schema()};
        }

        std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data,
                                                     const Folds& folds) const override {
            if constexpr (detail::HasOutOfFold<L, T>) return learner.out_of_fold(data, folds);
            return std::nullopt;
        }

        std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const AnyLearner> all,
                                                         const Dataset<T>& data,
                                                         const Folds& folds) const override {
            if constexpr (detail::HasOutOfFoldAll<L, T>) {
                if (const auto family = unwrapped(all))
                    return L::out_of_fold_all(std::span<const L>(*family), data, folds);
            }
            return std::nullopt;
        }

        detail::FoldErrorSums fold_errors_all(std::span<const AnyLearner> all,
                                              const Dataset<T>& data,
                                              const Folds& folds) const override {
            if constexpr (detail::HasFoldErrorsAll<L, T>) {
                if (const auto family = unwrapped(all))
                    return L::fold_errors_all(std::span<const L>(*family), data, folds);
            }
            return std::nullopt;
        }

        std::shared_ptr<const SubsetScorer<T>> subset_scorer(
            const Dataset<T>& data) const override {
            return detail::subset_scorer_of(learner, data);
        }

        double complexity() const override { return detail::complexity_of(learner); }

        /// The learners that `all` wrap, if each is an `L`.
        static std::optional<std::vector<L>> unwrapped(std::span<const AnyLearner> all) {
            std::vector<L> family;
            for (const AnyLearner& candidate : all) {
                const L* member = candidate.template get_if<L>();
                if (member == nullptr) return std::nullopt;
                family.push_back(*member);
            }
            return family;
        }

        L learner;
    };

    std::shared_ptr<const Interface> held_;
};

}  // namespace ockham
