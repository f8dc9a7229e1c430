#pragma once

#include <ockham/core/subset_scorer.hpp>
#include <ockham/linear/inference.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham {

/// A linear model with the inference that least squares allows.
template <Real T>
class LeastSquaresModel : public LinearModel<T>, public Inference<LeastSquaresModel<T>, T> {
    using Statistics = Inference<LeastSquaresModel, T>;
    friend Statistics;

public:
    /// From an encoding and the factorised fit of its terms.
    LeastSquaresModel(OneHotModel<T> terms, detail::Solution&& fit);

private:
    RowMatrix<double> terms_of(const RowsView<T>& rows) const;
    Eigen::MatrixXd reported(Eigen::MatrixXd fitted) const { return fitted; }
};

/// Minimises Σ weight × residual². A term that earlier ones explain is aliased and gets 0.
struct LeastSquares {
    /// Without one the fit passes through the origin, and every level gets an indicator.
    bool intercept = true;

    /// Solves in one pass over the rows, or in two if they are ill conditioned.
    template <Real T>
    LeastSquaresModel<T> fit(const Dataset<T>& data) const;

    /// Leave-one-out from the leverages, and other folds from one pass of cross products.
    template <Real T>
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const;

    /// For subset search: updates one factorisation as columns enter and leave.
    template <Real T>
    std::shared_ptr<const SubsetScorer<T>> subset_scorer(const Dataset<T>& data) const;

    /// A fit through the origin is the simpler.
    double complexity() const { return intercept ? 1 : 0; }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/least_squares_fit.hpp>
#endif
