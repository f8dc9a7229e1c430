#pragma once

#include <ockham/core/subset_scorer.hpp>
#include <ockham/detail/linalg/reduced_rows.hpp>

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
        if (afresh) clear();
        for (const Index term : afresh ? terms : changes) {
            if (is_constant(term)) continue;
            updatable_ = inside(term) || is_well_conditioned(term, column(term));
            if (!updatable_) return;
            sweep(term);
        }
        updatable_ = std::ranges::all_of(
            terms, [&](Index term) { return !inside(term) || vif(term) < max_update_vif; });
    }

    /// The fit of `terms`, which differ from the base in `changes`; nothing if it must be refitted.
    std::optional<SubsetFit> fit(const Subset& terms, const std::vector<Index>& changes,
                                 Scratch& scratch) const {
        if (updatable_ && changes.size() < terms.size()) {
            if (auto updated = trial_fit(changes, true, scratch)) return updated;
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
    bool is_constant(Index term) const { return constant_[term] != 0; }

    Status status_of(Index term, const double* residual) const {
        const double squares = product(residual, residual);
        if (squares > noise_squares_[term]) return Status::kept;
        return squares > 1e-22 * squares_[term] ? Status::borderline : Status::aliased;
    }

    /// Whether a term is so far from the span of the fit that it is not aliased in any order of
    /// entry.
    bool is_well_conditioned(Index term, const double* residual) const {
        return product(residual, residual) * max_update_vif > squares_[term];
    }

    void clear() {
        current_ = original_;
        leverages_ = intercept_leverages_;
        inside_ = List<char>(target_ + 1, 0);
        for (Index j = constant_.size(); j < target_; ++j) {
            constant_.push_back(status_of(j, original(j)) == Status::aliased ? 1 : 0);
        }
        rank_ = removals_ = 0;
        updatable_ = true;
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
        terms.clear();
        for (const Index term : steps) {
            if (!is_constant(term)) terms.push_back(term);
        }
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
                if (from_base || status == Status::borderline) return std::nullopt;
                if (status == Status::aliased) continue;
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
        const Index first = length() > training_ ? training_ : 0;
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
    bool updatable_ = true;  // whether the base is conditioned well enough to be updated
};

}  // namespace ockham::detail
