#pragma once

#include <ockham/core/subset_scorer.hpp>
#include <ockham/subset/reduced_rows.hpp>

namespace ockham::detail {

/// A least-squares fit that terms enter and leave: the sweep operator (Goodnight, 1979), applied to
/// the columns of a factor instead of to cross products, which would square the condition number.
///
/// The column v of a term outside the fit, and the target's, is its residual. That of a term inside
/// is its dual: the vector in the fit's span with v·x = 1 for its own x, and 0 for the others'.
/// Toggling a term with column u subtracts a multiple of u from every other column, so scoring a
/// move touches only the terms that move and the target.
///
/// Rows below the training rows take no part in the inner products but follow every update, so
/// they hold the errors on the tested rows.
class Sweep {
public:
    /// What the terms before it leave of one that enters. `unsure` is near the tolerance of
    /// `LeastSquares`, whose decision cannot be foretold.
    enum class Entry { kept, unsure, aliased };

    /// The most variance inflation under which updates keep ten digits.
    static constexpr double most_inflation = 1e6;

    /// Buffers for `fit`, one a thread.
    struct Scratch {
        List<double> cells;
        List<Index> terms;
        Eigen::VectorXd leverages;
    };

    Sweep() = default;

    /// Errors are those on `tested` if it is given, and else on `training`.
    Sweep(const Frame& frame, const ReducedRows& training, const ReducedRows* tested = nullptr)
        : training_(training.cells.rows()), target_(frame.terms()), intercept_(frame.intercept) {
        original_.resize(training_ + (tested != nullptr ? tested->cells.rows() + 1 : 0),
                         target_ + 1);
        original_.topRows(training_) = training.cells;
        if (tested != nullptr) {
            original_.middleRows(training_, tested->cells.rows()) = tested->cells;
            original_.bottomRows(1) = std::sqrt(tested->weight) * (tested->means - training.means);
        }
        for (Index j = 0; j <= target_; ++j) {
            const double squares = product(original(j), original(j)) +
                                   training.weight * training.means[j] * training.means[j];
            const double noise = 1e6 * frame.rounding[j] * frame.rounding[j] * training.weight;
            squares_.push_back(squares);
            sure_.push_back(std::clamp(noise, 1e-14 * squares, squares / most_inflation));
        }
        clear();
    }

    /// Makes errors those of leaving each row out, e / (1 - leverage). The rows must be unreduced.
    void leave_one_out(Eigen::VectorXd intercept_leverages) {
        first_leverages_ = leverages_ = std::move(intercept_leverages);
    }

    /// Makes `terms` the base of later calls to `fit`. `changes` lead there from the last base.
    void move_to(const Subset& terms, const std::vector<Index>& changes) {
        // Removals let rounding build up, so now and then the fit starts afresh.
        const bool afresh =
            !sound_ || changes.size() > terms.size() || removals_ > 32 + target_ / 8;
        if (afresh) clear();
        for (const Index term : afresh ? terms : changes) {
            if (is_constant(term)) continue;
            sound_ = inside(term) || stands_clear(term, column(term));
            if (!sound_) return;
            toggle(term);
        }
        sound_ = std::ranges::all_of(
            terms, [&](Index term) { return !inside(term) || inflation(term) < most_inflation; });
    }

    /// The fit of `terms`, which `changes` lead to from the base; nothing if it must be refitted.
    std::optional<SubsetFit> fit(const Subset& terms, const std::vector<Index>& changes,
                                 Scratch& scratch) const {
        if (sound_ && changes.size() < terms.size()) {
            if (auto updated = replay(changes, true, scratch)) return updated;
        }
        return replay(terms, false, scratch);
    }

    /// Adds a term unless it is aliased.
    Entry add(Index term) {
        const Entry entry = judge(term, column(term));
        if (entry != Entry::aliased) toggle(term);
        return entry;
    }

    /// For terms inside: an entry of (XᵀX)⁻¹, a slope, and a variance inflation factor.
    double inverse(Index a, Index b) const { return product(column(a), column(b)); }
    double slope(Index term) const { return product(column(term), original(target_)); }
    double inflation(Index term) const { return inverse(term, term) * squares_[term]; }

    double residual_squares() const { return product(column(target_), column(target_)); }
    double total_squares() const { return squares_[target_]; }
    Index length() const { return original_.rows(); }

private:
    using Cells = Eigen::Map<const Eigen::ArrayXd>;

    const double* original(Index j) const { return original_.data() + j * length(); }
    const double* column(Index j) const { return current_.data() + j * length(); }
    double product(const double* a, const double* b) const { return dot(a, b, training_); }
    bool inside(Index term) const { return inside_[term] != 0; }
    bool is_constant(Index term) const { return constant_[term] != 0; }

    Entry judge(Index term, const double* residual) const {
        const double left = product(residual, residual);
        if (left > sure_[term]) return Entry::kept;
        return left > 1e-22 * squares_[term] ? Entry::unsure : Entry::aliased;
    }

    /// Whether a term is so far from the fit's span that the order of entry cannot matter.
    bool stands_clear(Index term, const double* residual) const {
        return product(residual, residual) * most_inflation > squares_[term];
    }

    void clear() {
        current_ = original_;
        leverages_ = first_leverages_;
        inside_ = List<char>(target_ + 1, 0);
        for (Index j = constant_.size(); j < target_; ++j) {
            constant_.push_back(judge(j, original(j)) == Entry::aliased ? 1 : 0);
        }
        rank_ = removals_ = 0;
        sound_ = true;
    }

    /// A term on its way in or out, with its column u and u·u.
    struct Pivot {
        Index term;
        bool leaving;
        const double* u;
        double squares;
    };

    void follow(const Pivot& pivot, Index other, bool other_inside, double* v) const {
        double share = 0;
        if (other_inside == pivot.leaving) {
            share = product(pivot.u, v);
        } else {
            share = pivot.leaving ? -product(pivot.u, original(other))
                                  : product(v, original(pivot.term));
        }
        subtract_multiple(v, share / pivot.squares, pivot.u, length());
    }

    static void follow(const Pivot& pivot, Eigen::VectorXd& leverages) {
        const double factor = (pivot.leaving ? -1 : 1) / pivot.squares;
        leverages.array() += factor * Cells(pivot.u, leverages.size()).square();
    }

    void toggle(Index term) {
        const Pivot pivot{term, inside(term), column(term), inverse(term, term)};
        for (Index j = 0; j <= target_; ++j) {
            if (j != term) follow(pivot, j, inside(j), current_.data() + j * length());
        }
        follow(pivot, leverages_);
        current_.col(term) *= 1 / pivot.squares;
        inside_[term] = pivot.leaving ? 0 : 1;
        rank_ += pivot.leaving ? -1 : 1;
        removals_ += pivot.leaving ? 1 : 0;
    }

    /// Toggles `steps` on copies of their columns, starting from the base or from no terms. From no
    /// terms it is modified Gram-Schmidt in column order, and so aliases as `LeastSquares` does.
    std::optional<SubsetFit> replay(const std::vector<Index>& steps, bool from_base,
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
        scratch.leverages = from_base ? leverages_ : first_leverages_;

        Index rank = from_base ? rank_ : 0;
        for (Index i = 0; i + 1 < terms.size(); ++i) {
            const Pivot pivot{terms[i], from_base && inside(terms[i]), copy(i),
                              product(copy(i), copy(i))};
            if (!pivot.leaving && !(pivot.squares * most_inflation > squares_[pivot.term])) {
                const Entry entry = judge(pivot.term, pivot.u);
                if (from_base || entry == Entry::unsure) return std::nullopt;
                if (entry == Entry::aliased) continue;
            }
            for (Index k = i + 1; k < terms.size(); ++k) {
                follow(pivot, terms[k], from_base && inside(terms[k]), copy(k));
            }
            follow(pivot, scratch.leverages);
            rank += pivot.leaving ? -1 : 1;
        }
        const std::optional<double> error = error_of(copy(terms.size() - 1), scratch.leverages);
        if (!error) return std::nullopt;
        // What is left of an exact fit is this class's own rounding.
        return SubsetFit{*error > 1e-24 * total_squares() ? *error : 0,
                         static_cast<double>(rank + (intercept_ ? 1 : 0))};
    }

    std::optional<double> error_of(const double* residual, const Eigen::VectorXd& leverages) const {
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
    Eigen::MatrixXd original_;
    Eigen::MatrixXd current_;
    List<double> squares_;  // of each column before centring
    List<double> sure_;     // a residual with more squares than this is no rounding error
    Eigen::VectorXd first_leverages_;
    Eigen::VectorXd leverages_;
    List<char> inside_;
    List<char> constant_;
    Index rank_ = 0;
    Index removals_ = 0;
    bool sound_ = true;  // whether the base is conditioned well enough to be updated
};

}  // namespace ockham::detail
