#pragma once

#include <ockham/detail/linalg/sweep_operator.hpp>
#include <ockham/linear/detail/subset_difference.hpp>
#include <ockham/linear/detail/terms.hpp>

namespace ockham::detail {

/// The squared errors of least squares on subsets of a table's columns, after one pass over its
/// rows. A move then costs O(terms) a fold, or O(rows) under leave-one-out.
///
/// It is a template only so that programs that search no subsets do not compile it.
template <std::same_as<double> Number>
class LeastSquaresSubsets {
    using Operator = SweepOperator<Number>;

public:
    /// Errors are summed over the rows that `folds` test or, if it is null, on the training rows.
    /// Returns null if the factors would not fit in 512 MB.
    template <Real T>
    static std::shared_ptr<LeastSquaresSubsets> of(const Dataset<T>& data, bool intercept,
                                                   const Folds* folds) {
        if (encoded_width(data.schema()) >= max_terms) return nullptr;
        const Terms<T> terms(data, levels_for(intercept), intercept);
        const Design<T>& design = terms.design;
        const Index width = design.terms + 1;
        const bool by_fold = folds != nullptr && !folds->is_leave_one_out();
        const Index length = std::min(4 * width, data.rows());
        if (by_fold && folds->size() > (Index{1} << 25) / width / length) return nullptr;
        auto fits = of(terms.encoding, design.frame, {});
        if (by_fold) {
            fits->sweep_folds(design, *folds);
        } else if (folds == nullptr) {
            fits->sweeps_.emplace_back(design.frame, reduce_rows(design, design.all()));
        } else {
            const ReducedRows rows = unreduced_rows(design, design.all());
            Eigen::VectorXd leverages(design.rows);
            for (Index i = 0; i < design.rows; ++i)
                leverages[i] = intercept ? design.weight(i) / rows.weight : 0;
            fits->sweeps_.emplace_back(design.frame, rows).leave_one_out(std::move(leverages));
        }
        return fits;
    }

    /// The same from sweeps that are made already.
    template <Real T>
    static std::shared_ptr<LeastSquaresSubsets> of(const OneHotModel<T>& encoding,
                                                   const Frame& frame, List<Operator> sweeps) {
        auto fits = std::make_shared<LeastSquaresSubsets>();
        for (Index j = 0; j <= encoding.schema().size(); ++j)
            fits->starts_.push_back(encoding.first_output(j));
        fits->one_term_each_ = fits->starts_ == first_indices(fits->starts_.size());
        fits->unit_ = 1 / frame.scale[frame.terms()];
        fits->sweeps_ = std::move(sweeps);
        return fits;
    }

    /// The fit of each subset, or nothing where it must be refitted.
    List<std::optional<SubsetFit>> fit(const std::vector<Subset>& subsets, const Subset& near) {
        move_to(terms_of(near));
        List<std::optional<SubsetFit>> fits(std::ssize(subsets));
        const Index chunk = divide_up(thread_work, 8 * sweeps_.size() * sweeps_[0].length());
        parallel_chunks(fits.size(), std::min<Index>(chunk, 32), [&](Index begin, Index end) {
            typename Operator::Scratch scratch;
            for (Index i = begin; i < end; ++i) fits[i] = fit_one(subsets.data()[i], scratch);
        });
        return fits;
    }

    /// The terms that the columns of `subset` are encoded as.
    Subset terms_of(const Subset& subset) const {
        if (one_term_each_) return subset;
        Subset terms;
        terms.reserve(subset.size());
        for (const Index column : subset) {
            for (Index term = starts_[column]; term < starts_[column + 1]; ++term)
                terms.push_back(term);
        }
        return terms;
    }

    const Operator& sweep() const { return sweeps_.front(); }
    /// A sum of squares in a sweep's frame, in the target's units.
    double in_target_units(double squares) const { return squares * unit_ * unit_; }

private:
    /// The multiply-adds that repay waking a thread.
    static constexpr Index thread_work = 1 << 16;

    template <Real T>
    void sweep_folds(const Design<T>& design, const Folds& folds) {
        const List<ReducedRows> training = reduce_training_rows(design, folds);
        sweeps_.resize(folds.size());
        parallel_for(folds.size(), [&](Index fold) {
            const ReducedRows tested = reduce_rows(design, folds.test(fold));
            sweeps_[fold] = Operator(design.frame, training[fold], &tested);
        });
    }

    /// The terms that leave the base, and then those that enter it.
    std::vector<Index> changes_to(const Subset& terms) const {
        std::vector<Index> changes;
        const auto [before, after] = differing_parts(base_, terms);
        std::ranges::set_difference(before, after, std::back_inserter(changes));
        std::ranges::set_difference(after, before, std::back_inserter(changes));
        return changes;
    }

    void move_to(Subset terms) {
        const std::vector<Index> changes = changes_to(terms);
        if (changes.empty()) return;
        const Index chunk = divide_up(thread_work, 2 * starts_.back() * sweeps_[0].length());
        parallel_chunks(sweeps_.size(), chunk, [&](Index begin, Index end) {
            for (Index fold = begin; fold < end; ++fold) sweeps_[fold].move_to(terms, changes);
        });
        base_ = std::move(terms);
    }

    std::optional<SubsetFit> fit_one(const Subset& subset,
                                     typename Operator::Scratch& scratch) const {
        const Subset terms = terms_of(subset);
        const std::vector<Index> changes = changes_to(terms);
        SubsetFit total;
        for (const Operator& fold : sweeps_) {
            const std::optional<SubsetFit> part = fold.fit(terms, changes, scratch);
            if (!part) return std::nullopt;
            total = {total.squared_error + in_target_units(part->squared_error), part->parameters};
        }
        return total;
    }

    List<Index> starts_;  // the first term of each column
    bool one_term_each_ = false;
    List<Operator> sweeps_;
    Subset base_;
    double unit_ = 1;
};

/// What `LeastSquares::subset_scorer` returns.
template <Real T>
class LeastSquaresScorer final : public SubsetScorer<T> {
public:
    LeastSquaresScorer(Dataset<T> data, bool intercept)
        : data_(std::move(data)), intercept_(intercept) {}

    SubsetBatch<SubsetFit> batch_fit() const override { return batch(nullptr); }
    SubsetBatch<SubsetFit> batch_fold_errors(const Folds& folds) const override {
        return batch(&folds);
    }
    bool fits_no_columns() const override { return true; }
    std::shared_ptr<const LeastSquaresSubsets<double>> least_squares() const override {
        return LeastSquaresSubsets<double>::of(data_, intercept_, nullptr);
    }

private:
    SubsetBatch<SubsetFit> batch(const Folds* folds) const {
        auto fits = LeastSquaresSubsets<double>::of(data_, intercept_, folds);
        if (fits == nullptr) return {};
        return std::bind_front(&LeastSquaresSubsets<double>::fit, std::move(fits));
    }

    Dataset<T> data_;
    bool intercept_;
};

}  // namespace ockham::detail
