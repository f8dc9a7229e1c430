#pragma once

#include <ockham/detail/linalg/project.hpp>

namespace ockham::detail {

/// A least-squares fit to some rows of a design.
struct Solution {
    Frame frame = {};
    Index rows = 0;
    /// The number of terms kept, and the intercept.
    Index rank = 0;
    /// The sum of the weights.
    double weight = 0;
    /// In the user's units: the intercept, then a slope for each term, which is 0 if it is aliased.
    List<DoubleDouble> coefficients = {};
    /// In the frame, as is the rest: the means of [terms, target], or zeros without an intercept.
    Eigen::VectorXd means = {};
    /// The rows of L⁻¹ up to its diagonal, for the moments L Lᵀ of [terms, target]. An aliased
    /// term's row is empty. The last is [-slopes, 1], whose product with z - means is the residual.
    List<List<double>> inverse = {};
    /// The total sum of squares, about `means`, and the residual sum of squares.
    double total_squares = 0;
    double residual_squares = 0;
    /// For each aliased term that comes before some kept one, the c for which Σ cₖ zₖ is constant
    /// over the rows. It ends at that term, with a 1. Model files do not hold these.
    List<List<double>> null_vectors = {};

    Index terms() const { return frame.terms(); }
    bool kept(Index term) const { return !inverse[term].empty(); }
    Index kept_terms() const { return rank - (frame.intercept ? 1 : 0); }
    double slope(Index term) const { return 0 - inverse.back()[term]; }  // never -0

    Eigen::VectorXd slopes() const {
        Eigen::VectorXd all(terms());
        for (Index j = 0; j < terms(); ++j) all[j] = slope(j);
        return all;
    }

    /// The map from a row to its residual.
    Projection residual() const {
        Projection map(terms(), 1);
        map.set(0, inverse.back(), means.data());
        return map;
    }

    /// The map from a row z to its whitened coordinates L⁻¹ (z - means), one for each kept term,
    /// followed by its residual.
    Projection whitening() const {
        Projection map(terms(), kept_terms() + 1, kept_terms() == terms());
        for (Index output = 0; const List<double>& row : inverse) {
            if (!row.empty()) map.set(output++, row, means.data());
        }
        return map;
    }

    /// A row's leverage divided by its weight: h / w = 1 / Σ w + ‖whitened‖².
    double unit_leverage(const double* whitened) const {
        return (frame.intercept ? 1 / weight : 0) + dot(whitened, whitened, kept_terms());
    }
};

}  // namespace ockham::detail
