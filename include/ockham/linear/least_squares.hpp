#pragma once

#include <ockham/linear/detail/subset_scorer.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/inference.hpp>

namespace ockham {

/// A linear model with the inference that least squares allows.
template <Real T>
class LeastSquaresModel : public LinearModel<T>, public Inference<LeastSquaresModel<T>, T> {
    using Statistics = Inference<LeastSquaresModel, T>;
    friend Statistics;

public:
    /// From an encoding and the factorised fit of its terms.
    LeastSquaresModel(OneHotModel<T> terms, detail::Solution fit)
        : LinearModel<T>(std::move(terms), detail::linear_parts<T>(fit)),
          Statistics(std::move(fit), this->coefficients().size()) {}

private:
    RowMatrix<double> terms_of(const RowsView<T>& rows) const {
        return this->encoding().transform(rows).template cast<double>();
    }
    Eigen::MatrixXd reported(Eigen::MatrixXd fitted) const { return fitted; }
};

/// Minimises Σ weight × residual². A term that earlier ones explain is aliased and gets 0.
struct LeastSquares {
    /// Without one the fit passes through the origin, and every level gets an indicator.
    bool intercept = true;

    /// Solves in one pass over the rows, or in two if they are ill conditioned.
    template <Real T>
    LeastSquaresModel<T> fit(const Dataset<T>& data) const {
        detail::Terms<T> terms(data, levels());
        return {std::move(terms.encoding),
                detail::solve_least_squares(detail::Design(terms.data, intercept))};
    }

    /// Leave-one-out from the leverages, and other folds from one pass of cross products.
    template <Real T>
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const {
        if (!detail::can_subtract(data, folds)) return std::nullopt;
        const detail::Terms<T> terms(data, levels());
        const Eigen::MatrixX<T> predictions = detail::complete(
            detail::least_squares_out_of_fold(detail::Design(terms.data, intercept), folds),
            std::span(this, 1), data, folds);
        return detail::to_vector<T>(predictions.col(0), "the predictions");
    }

    /// For subset search: updates one factorisation as columns enter and leave.
    template <Real T>
    std::shared_ptr<const SubsetScorer<T>> subset_scorer(const Dataset<T>& data) const {
        return std::make_shared<const detail::LeastSquaresScorer<T>>(data, intercept);
    }

    /// A fit through the origin is the simpler.
    double complexity() const { return intercept ? 1 : 0; }

private:
    detail::Levels levels() const {
        return intercept ? detail::Levels::all_but_first : detail::Levels::all;
    }
};

}  // namespace ockham
