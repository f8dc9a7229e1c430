#pragma once

#include <ockham/linear/linear_model.hpp>

namespace ockham {

/// A linear model that is a regression on a few components, each a combination of the terms.
template <Real T>
class PlsModel : public LinearModel<T> {
public:
    /// Each matrix has a row for each of `term_names()`, in the user's units, and a column for each
    /// component.
    struct Components {
        /// The centred terms times these are the scores.
        Eigen::MatrixXd rotations = {};
        /// The scores times their transpose approximate the centred terms.
        Eigen::MatrixXd loadings = {};
        /// The cross-validated RMSE with 0, 1, 2, ... components; empty if their number was given.
        Eigen::VectorXd errors = {};
    };

    /// Checks that the sizes agree.
    PlsModel(LinearModel<T> function, Components given)
        : LinearModel<T>(std::move(function)), components_(std::move(given)) {
        const Index terms = this->coefficients().size();
        detail::require(rotations().rows() == terms && loadings().rows() == terms &&
                            loadings().cols() == components(),
                        "each component needs a rotation and a loading for each of ", terms,
                        " terms");
    }

    Index components() const { return rotations().cols(); }
    /// As in `Components`.
    const Eigen::MatrixXd& rotations() const { return components_.rotations; }
    const Eigen::MatrixXd& loadings() const { return components_.loadings; }
    const Eigen::VectorXd& validation_errors() const { return components_.errors; }

    /// Each row's place along each component. Over the training rows they are uncorrelated.
    RowMatrix<double> scores(const Dataset<T>& data) const;

private:
    Components components_;
};

/// Partial least squares: regression on the few combinations of the columns that covary most with
/// the target. It suits many correlated columns, such as a spectrum's, even if they outnumber the
/// rows.
struct Pls {
    /// How many to fit, if the data has that many. If empty, cross-validation chooses.
    std::optional<Index> components = {};
    /// Whether each term is first divided by its deviation. Without that, units matter.
    bool standardize = true;
    /// Cross-validation tries up to this many components, and stops ten past the best.
    Index max_components = 50;
    /// Its folds keep groups whole, and test only on later times.
    Index folds = 10;
    std::uint64_t seed = 0;

    template <Real T>
    PlsModel<T> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/pls_fit.hpp>
#endif
