#pragma once

#include <ockham/smooth/gaussian_process_model.hpp>

namespace ockham {

struct GaussianProcess;

namespace detail::kriging {

SharedProcess fit(const GaussianProcess& options, const Schema& schema, const Rows& rows);
/// With the hyperparameters of `like`.
SharedProcess refit(const Process& like, const Rows& rows);

}  // namespace detail::kriging

/// Gaussian process regression (Rasmussen and Williams, 2006). The kernel, a length scale for each
/// column and the noise are learnt by marginal likelihood.
struct GaussianProcess {
    /// By default, the one of highest likelihood.
    std::optional<GpKernel> kernel = {};
    /// Interpolates the rows exactly. Without this it does so only if they show no noise.
    bool noiseless = false;
    /// Whether distances may mix columns, and whether they may stretch parts of a column's range.
    /// Each is kept only if the evidence is for it.
    bool learn_metric = true;
    bool learn_warps = true;
    /// Up to this many distinct rows, the search ends on the exact likelihood. Otherwise it uses
    /// the sum of those of blocks of nearby rows, which takes linear time.
    Index exact_likelihood_rows = 2000;
    /// If there are more distinct rows than this, that many of them stand in for all. By default
    /// the posterior is exact up to 5,000, and beyond that has 1,500 inducing points, or 2,500 with
    /// the roughest kernel.
    std::optional<Index> inducing_points = {};
    /// An iteration is one evaluation of the likelihood, and its error the negative log likelihood
    /// per row of the standardised target.
    Limits limits = {};
    ProgressCallback progress = {};

    template <Real T>
    GaussianProcessModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, GaussianProcessModel<T>::gaps);
        const auto rows = detail::kriging::Rows::of(data.features(), data);
        return {data.schema(), detail::kriging::fit(*this, data.schema(), rows)};
    }
};

/// Fits other rows of the same columns with the hyperparameters of a model, and so without a
/// search.
class FixedGaussianProcess {
public:
    template <Real T>
    explicit FixedGaussianProcess(const GaussianProcessModel<T>& model)
        : columns_(model.schema()), like_(model.process()) {}

    template <Real T>
    GaussianProcessModel<T> fit(const Dataset<T>& given) const {
        // Labels are only ever compared with each other, so their codes need not be the model's.
        detail::match_columns(columns_, given.schema());
        const Dataset<T> data = detail::training_rows(given.select_columns(columns_.names()));
        return {data.schema(), refit(*like_, detail::kriging::Rows::of(data.features(), data))};
    }

private:
    Schema columns_;
    detail::kriging::SharedProcess like_;
};

}  // namespace ockham
