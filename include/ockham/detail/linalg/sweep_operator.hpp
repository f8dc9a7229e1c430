#pragma once

#include <ockham/core/subset_scorer.hpp>
#include <ockham/detail/linalg/reduced_rows.hpp>

#include <numeric>

namespace ockham::detail {

/// A least-squares fit that terms enter and leave: the sweep operator (Goodnight, 1979). It acts on
/// the columns of a triangular factor, not on XᵀX, which would square the condition number.
///
/// Let X hold the terms that are in the fit, and P = X (XᵀX)⁻¹ Xᵀ. One vector v_j is kept for each
/// term x_j, and one for the target:
///
///     outside the fit, and the target:  v_j = x_j - P x_j, its residual
///     inside the fit:                   v_j = column j of X (XᵀX)⁻¹
///
/// Sweeping term k in or out, with u = v_k, sets v_k ← u / ‖u‖², and v_j ← v_j - c_j u / ‖u‖² for
/// every other j, where
///
///     c_j = u·v_j     if j was on the same side as k
///     c_j = v_j·x_k   if k enters and j is inside
///     c_j = -u·x_j    if k leaves and j is outside
///
/// So the residual after a move needs only the vectors of the terms that move, and the target's.
///
/// A fold's test rows are stacked below its training rows. They take no part in the inner products
/// but get every update, so there the target's vector holds the prediction errors.
///
/// It is a template only so that programs that search no subsets do not compile it.
template <std::same_as<double> Number>
class SweepOperator {
    using Vector = Eigen::VectorX<Number>;
    using Matrix = Eigen::MatrixX<Number>;

public:
    /// How a term x stands to the fit that it would enter, judged by ‖x - Px‖². `borderline` is so
    /// near the tolerance of `LeastSquares` that only a refit can tell whether that would alias it.
    enum class Status { kept, borderline, aliased };

    /// The variance inflation factor, ‖x‖² / ‖x - Px‖², up to which updates keep ten digits.
    static constexpr double max_update_vif = 1e6;

    /// Buffers for `fit`, one a thread.
    struct Scratch {
        List<double> cells;
        List<Index> terms;
        Vector leverages;
    };

    SweepOperator() = default;

    /// Errors are those on `tested` if it is given, and else on `training`.
    SweepOperator(const Frame& frame, const ReducedRows& training,
                  const ReducedRows* tested = nullptr)
        : training_(training.cells.rows()), target_(frame.terms()), intercept_(frame.intercept) {
        original_.resize(training_ + (tested != nullptr ? tested->cells.rows() + 1 : 0),
                         target_ + 1);
        original_.topRows(training_) = training.cells;
        if (tested != nullptr) {
            original_.middleRows(training_, tested->cells.rows()) = tested->cells;
            // Each part is centred on its own means. This row adds what the test rows' sums of
            // squares gain when they are centred on the training means instead.
            for (Index j = 0; j <= target_; ++j) {
                original_(length() - 1, j) =
                    std::sqrt(tested->weight) * (tested->means[j] - training.means[j]);
            }
            for (const TermRange& levels : frame.categories)
                encode_unseen_levels(levels, frame, training);
        }
        for (Index j = 0; j <= target_; ++j) {
            const double squares = product(original(j), original(j)) +
                                   training.weight * training.means[j] * training.means[j];
            const double noise = 1e6 * frame.rounding[j] * frame.rounding[j] * training.weight;
            squares_.push_back(squares);
            noise_squares_.push_back(std::clamp(noise, 1e-14 * squares, squares / max_update_vif));
        }
        clear();
    }

    /// Makes the errors those of leave-one-out, e / (1 - h), given the leverages h of the fit with
    /// no terms. The training rows must be `unreduced_rows`.
    void leave_one_out(Vector intercept_leverages) {
        intercept_leverages_ = leverages_ = std::move(intercept_leverages);
    }

    /// Makes `terms` the base, the fit that later calls to `fit` start from. `changes` are the
    /// terms in which it differs from the last base.
    void move_to(const Subset& terms, const std::vector<Index>& changes) {
        // Removals let rounding build up, so now and then the fit starts afresh.
        const bool afresh =
            !updatable_ || changes.size() > terms.size() || removals_ > 32 + target_ / 8;
        if (!afresh && move_by(changes)) return;
        clear();
        updatable_ = move_by(terms);
    }

    /// The fit of `terms`, which differ from the base in `changes`; nothing if it must be refitted.
    std::optional<SubsetFit> fit(const Subset& terms, const std::vector<Index>& changes,
                                 Scratch& scratch) const {
        if (updatable_ && changes.size() < terms.size()) {
            if (auto updated = trial_fit(changes, true, scratch)) return updated;
            // An exchange of terms needs all vectors, but may still be quicker than starting
            // afresh.
            const Index size = std::ssize(terms);
            if (has_test_rows() && well_conditioned_ &&
                size * size > 4 * target_ * std::ssize(changes)) {
                if (SweepOperator moved = *this; moved.move_by(changes))
                    return moved.trial_fit({}, true, scratch);
            }
        }
        return trial_fit(terms, false, scratch);
    }

    /// Adds a term unless it is aliased.
    Status add(Index term) {
        const Status status = status_of(term, column(term));
        if (status != Status::aliased) sweep(term);
        return status;
    }

    /// For terms inside: an entry of (XᵀX)⁻¹, a slope, and a variance inflation factor.
    double inverse(Index a, Index b) const { return product(column(a), column(b)); }
    double slope(Index term) const { return product(column(term), original(target_)); }
    double vif(Index term) const { return inverse(term, term) * squares_[term]; }

    double residual_squares() const { return product(column(target_), column(target_)); }
    double total_squares() const { return squares_[target_]; }
    Index length() const { return original_.rows(); }
    bool has_intercept() const { return intercept_; }

private:
    using Cells = Eigen::Map<const Eigen::ArrayX<Number>>;

    const double* original(Index j) const { return original_.data() + j * length(); }
    const double* column(Index j) const { return current_.data() + j * length(); }
    double product(const double* a, const double* b) const { return dot(a, b, training_); }
    bool inside(Index term) const { return inside_[term] != 0; }
    bool has_test_rows() const { return length() > training_; }
    bool is_skipped(Index term) const {
        return std::binary_search(skipped_.begin(), skipped_.end(), term);
    }
    bool is_constant(Index term) const { return constant_[term] != 0; }

    Status status_of(Index term, const double* residual) const {
        const double squares = product(residual, residual);
        if (squares > noise_squares_[term]) return Status::kept;
        return squares > 1e-22 * squares_[term] ? Status::borderline : Status::aliased;
    }

    /// Encodes a categorical column as a fit to the training rows alone would. A test row whose
    /// level they lack gets each indicator's training mean, and if they lack the level that has no
    /// indicator, the next one loses its own.
    void encode_unseen_levels(const TermRange& levels, const Frame& frame,
                              const ReducedRows& training) {
        List<double> shares, unseen(length()), all(length());  // two sums of indicators
        for (Index k = levels.first; k < levels.end; ++k) {
            const double unit = 1 / frame.scale[k];
            shares.push_back(intercept_ ? frame.centre[k] + training.means[k] * unit
                                        : product(original(k), original(k)) * unit * unit /
                                              training.weight);
            subtract_multiple(all.data(), -unit, original(k), length());
            if (shares.back() < alias_tolerance)
                subtract_multiple(unseen.data(), -unit, original(k), length());
        }
        bool lacks_first =
            intercept_ && std::accumulate(shares.begin(), shares.end(), 0.0) > 1 - alias_tolerance;
        if (lacks_first) subtract_multiple(unseen.data(), 1, all.data(), length());
        for (Index k = levels.first; const double share : shares) {
            double* cells = &original_(0, k);
            subtract_multiple(cells + training_, -share * frame.scale[k++], &unseen[training_],
                              length() - training_);
            if (share < alias_tolerance || std::exchange(lacks_first, false))
                std::fill_n(cells, length(), 0.0);
        }
    }

    /// The terms to sweep for `changes` of the base: those that leave, then the skipped ones, which
    /// the rest may no longer explain, and then those that enter.
    void list_steps(const std::vector<Index>& changes, List<Index>& steps) const {
        steps.clear();
        for (const Index term : changes) {
            if (inside(term)) steps.push_back(term);
        }
        for (Index i = 0; i < skipped_.size() && !steps.empty(); ++i) {
            if (std::ranges::count(changes, skipped_[i]) == 0) steps.push_back(skipped_[i]);
        }
        for (const Index term : changes) {
            if (!inside(term) && !is_constant(term) && !is_skipped(term)) steps.push_back(term);
        }
    }

    /// Of an aliased term and those that explain it, the one that `LeastSquares` would drop: the
    /// last. The choice shows only on test rows.
    Index last_of_collinear(Index term) const {
        for (Index j = target_ - 1; j > term && has_test_rows(); --j) {
            const double factor = inside(j) ? product(column(j), original(term)) : 0;
            if (factor != 0 && factor * factor > noise_squares_[term] * inverse(j, j)) return j;
        }
        return term;
    }

    /// Changes the base, or returns false where that would lose digits. Adding terms is modified
    /// Gram-Schmidt, which loses few at any VIF, so only removals need `max_update_vif`.
    bool move_by(const std::vector<Index>& changes) {
        List<Index> steps;
        list_steps(changes, steps);
        std::erase_if(skipped_, [&](Index term) {
            return std::ranges::count(changes, term) + std::ranges::count(steps, term) > 0;
        });
        const bool could_remove = well_conditioned_;
        for (const Index term : steps) {
            const Status status = inside(term) ? Status::kept : status_of(term, column(term));
            if (status == Status::borderline) return false;
            if (status == Status::aliased) {
                const Index dropped = last_of_collinear(term);
                skipped_.insert(std::ranges::lower_bound(skipped_, dropped), dropped);
                if (dropped == term) continue;
                sweep(dropped);
            }
            sweep(term);
        }
        well_conditioned_ = true;
        for (Index j = 0; j < target_; ++j) {
            const double precision = inside(j) ? inverse(j, j) : 0;  // 1 / ‖x - Px‖², on all others
            if (!(precision * noise_squares_[j] < 1)) return false;
            well_conditioned_ = well_conditioned_ && precision * squares_[j] < max_update_vif;
        }
        return removals_ == 0 || (could_remove && well_conditioned_);
    }

    void clear() {
        current_ = original_;
        leverages_ = intercept_leverages_;
        inside_ = List<char>(target_ + 1, 0);
        for (Index j = constant_.size(); j < target_; ++j) {
            constant_.push_back(status_of(j, original(j)) == Status::aliased ? 1 : 0);
        }
        rank_ = removals_ = 0;
        skipped_.clear();
        updatable_ = well_conditioned_ = true;
    }

    /// The term k that is being swept, with u and ‖u‖².
    struct Pivot {
        Index term;
        bool leaving;
        const double* u;
        double squares;
    };

    /// v ← v - c u / ‖u‖², for the vector of term `other`.
    void update(const Pivot& pivot, Index other, bool other_inside, double* v) const {
        double c = 0;
        if (other_inside == pivot.leaving) {
            c = product(pivot.u, v);
        } else {
            c = pivot.leaving ? -product(pivot.u, original(other))
                              : product(v, original(pivot.term));
        }
        subtract_multiple(v, c / pivot.squares, pivot.u, length());
    }

    /// h_i ← h_i ± u_i² / ‖u‖².
    static void update(const Pivot& pivot, Vector& leverages) {
        const double factor = (pivot.leaving ? -1 : 1) / pivot.squares;
        leverages.array() += factor * Cells(pivot.u, leverages.size()).square();
    }

    void sweep(Index term) {
        const Pivot pivot{term, inside(term), column(term), inverse(term, term)};
        for (Index j = 0; j <= target_; ++j) {
            if (j != term) update(pivot, j, inside(j), current_.data() + j * length());
        }
        update(pivot, leverages_);
        current_.col(term) *= 1 / pivot.squares;
        inside_[term] = pivot.leaving ? 0 : 1;
        rank_ += pivot.leaving ? -1 : 1;
        removals_ += pivot.leaving ? 1 : 0;
    }

    /// Sweeps the terms in `steps` on copies of their vectors, so that the base is unchanged. It
    /// starts from the base or from no terms. From no terms it is modified Gram-Schmidt in column
    /// order, and so aliases the same terms as `LeastSquares`.
    std::optional<SubsetFit> trial_fit(const std::vector<Index>& steps, bool from_base,
                                       Scratch& scratch) const {
        List<Index>& terms = scratch.terms;
        if (from_base) {
            list_steps(steps, terms);
        } else {
            terms.assign(steps.begin(), steps.end());
        }
        const bool removes = from_base && !terms.empty() && inside(terms[0]);
        if (removes && !well_conditioned_) return std::nullopt;
        terms.push_back(target_);
        scratch.cells.resize(std::max(scratch.cells.size(), terms.size() * length()));
        const auto copy = [&](Index i) { return scratch.cells.data() + i * length(); };
        for (Index i = 0; i < terms.size(); ++i) {
            std::copy_n(from_base ? column(terms[i]) : original(terms[i]), length(), copy(i));
        }
        scratch.leverages = from_base ? leverages_ : intercept_leverages_;

        Index rank = from_base ? rank_ : 0;
        for (Index i = 0; i + 1 < terms.size(); ++i) {
            const Pivot pivot{terms[i], from_base && inside(terms[i]), copy(i),
                              product(copy(i), copy(i))};
            if (!pivot.leaving && !(pivot.squares * max_update_vif > squares_[pivot.term])) {
                const Status status = status_of(pivot.term, pivot.u);
                const bool in_order = !from_base || !has_test_rows() || is_skipped(pivot.term);
                if (status == Status::aliased && in_order) continue;
                if (status != Status::kept || removes || (from_base && removals_ > 0))
                    return std::nullopt;
            }
            for (Index k = i + 1; k < terms.size(); ++k) {
                update(pivot, terms[k], from_base && inside(terms[k]), copy(k));
            }
            update(pivot, scratch.leverages);
            rank += pivot.leaving ? -1 : 1;
        }
        const std::optional<double> error = error_of(copy(terms.size() - 1), scratch.leverages);
        if (!error) return std::nullopt;
        // An error this small is the rounding of an exact fit.
        return SubsetFit{*error > 1e-24 * total_squares() ? *error : 0,
                         static_cast<double>(rank + (intercept_ ? 1 : 0))};
    }

    std::optional<double> error_of(const double* residual, const Vector& leverages) const {
        if (leverages.size() > 0) {
            if (leverages.maxCoeff() > 1 - 1e-3) return std::nullopt;
            return (Cells(residual, training_) / (1 - leverages.array())).square().sum();
        }
        const Index first = has_test_rows() ? training_ : 0;
        return dot(residual + first, residual + first, length() - first);
    }

    Index training_ = 0;
    Index target_ = 0;
    bool intercept_ = true;
    Matrix original_;
    Matrix current_;
    List<double> squares_;        // ‖x‖², before centring
    List<double> noise_squares_;  // ‖x - Px‖² above this is more than rounding
    Vector intercept_leverages_;
    Vector leverages_;
    List<char> inside_;
    List<char> constant_;
    Index rank_ = 0;
    Index removals_ = 0;
    List<Index> skipped_;           // the base's aliased terms, ascending
    bool updatable_ = true;         // whether the vectors are those of the base
    bool well_conditioned_ = true;  // whether every VIF is below `max_update_vif`
};

}  // namespace ockham::detail
