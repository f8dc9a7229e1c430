#pragma once

#include <ockham/linear/linear_model.hpp>
#include <ockham/linear/sgd_problem.hpp>
#include <ockham/numeric/descent.hpp>
#include <ockham/stats/detail/quantile.hpp>

namespace ockham {
namespace detail {

template <class R>
class ChunkedSgd;

}  // namespace detail

/// A linear model with the story of its descent.
template <Real T>
class SgdModel : public LinearModel<T> {
public:
    /// A linear function, with the record of its descent.
    SgdModel(LinearModel<T> line, std::vector<double> epoch_losses, StopReason reason)
        : LinearModel<T>(std::move(line)), losses_(std::move(epoch_losses)), stop_(reason) {}

    /// The mean loss of each epoch, penalty included, in the target's units: see `Descent`.
    const std::vector<double>& losses() const { return losses_; }
    /// The passes that were made over the rows.
    Index epochs() const { return std::ssize(losses_); }
    /// Why the fit stopped.
    StopReason stop_reason() const { return stop_; }
    /// The slopes and the intercept.
    Index parameter_count() const { return this->coefficients().size() + 1; }

private:
    std::vector<double> losses_;
    StopReason stop_;
};

/// Linear regression by stochastic gradient descent. It standardises as it reads and picks its own
/// step, so raw columns need no care.
struct Sgd {
    /// The most passes over the rows.
    Index epochs = 10'000;
    /// Stop once the loss has moved by less than this share over the later half of the run.
    /// With 0, every epoch runs.
    double tolerance = 1e-5;
    std::uint64_t seed = 0;
    /// The first step, in standardised units. If empty, one that cannot diverge.
    std::optional<double> step = {};
    Schedule schedule = Schedule::decaying;
    /// Return an average of the iterates, which cancels their noise, instead of the last.
    bool average = true;
    /// Rows in each step. If empty, 16 where the table is long enough to afford the smaller step
    /// that this needs, and otherwise, or with a step of your own, 1.
    std::optional<Index> batch = {};
    /// Adds penalty × the squared coefficients of the standardised columns to the summed loss.
    double penalty = 0;
    Loss loss = Loss::squared;
    /// Where Huber's loss turns linear, in the target's units. If empty, 1.345 robust deviations
    /// of the residuals of a fit by absolute loss, which is 95% efficient for normal errors.
    std::optional<double> threshold = {};
    /// `target_error` is a mean loss.
    Limits limits = {};
    ProgressCallback progress = {};

    /// Descends from the flat line through the target's mean.
    template <Real T>
    SgdModel<T> fit(const Dataset<T>& data) const {
        return fit_from<T>(data, nullptr);
    }

    /// Descends from an earlier model, whose terms are matched by name.
    template <Real T>
    SgdModel<T> fit(const Dataset<T>& data, const LinearModel<T>& start) const {
        return fit_from(data, &start);
    }

    /// A larger penalty makes a simpler model.
    double complexity() const { return -penalty; }

private:
    template <class R>
    friend class detail::ChunkedSgd;

    void require_options() const {
        detail::require_descent_options(*this);
        detail::require(penalty >= 0 && penalty < detail::infinity, "Sgd.penalty is ", penalty,
                        ", but must be finite and at least 0");
        detail::require(threshold.value_or(1) > 0, "Sgd.threshold is ", threshold.value_or(1),
                        ", but must be above 0");
    }

    template <Real T>
    typename detail::SgdProblem<T>::Settings settings() const {
        return {loss, threshold.value_or(0), penalty, batch, step};
    }

    template <Real T>
    SgdModel<T> fit_from(const Dataset<T>& given, const LinearModel<T>* start) const {
        require_options();
        const Dataset<T> data = detail::training_rows(given);
        if (loss == Loss::huber && !threshold) {
            const SgdModel<T> median = pilot(data, start);
            Sgd huber = *this;
            huber.threshold = threshold_of(median, data);
            return huber.fit_from<T>(data, &median);
        }

        // With a penalty, a dropped level would be the one that the others shrink towards.
        OneHotModel<T> encoding = OneHot{.drop_first = penalty == 0}.fit(data);
        const Dataset<T> terms = encoding.transform(data);
        const Index cols = terms.cols();
        detail::SgdProblem<T> problem(terms, settings<T>());
        const detail::DescentStart first{start != nullptr
                                             ? parameters_of(*start, data, terms, problem)
                                             : Eigen::VectorXd::Zero(cols + 1),
                                         problem.first_step(), !step, problem.usual_loss()};
        return model_of(std::move(encoding), problem,
                        detail::descend(problem, detail::row_order(terms), first, *this));
    }

    template <Real T>
    static SgdModel<T> model_of(OneHotModel<T> encoding, const detail::SgdProblem<T>& problem,
                                Descent descent) {
        const Index cols = descent.parameters.size() - 1;
        typename LinearModel<T>::Parts parts{
            .slopes = descent.parameters.head(cols).cwiseProduct(problem.scale()) * problem.unit(),
            .centre = problem.centre(),
            .level = problem.target_centre() + descent.parameters[cols] * problem.unit()};
        parts.intercept = parts.level - parts.slopes.dot(parts.centre);
        return {{std::move(encoding), std::move(parts)}, std::move(descent.losses), descent.stop};
    }

    /// A model's slopes in the problem's units, and the level that keeps its mean prediction.
    template <Real T>
    static Eigen::VectorXd parameters_of(const LinearModel<T>& model, const Dataset<T>& data,
                                         const Dataset<T>& terms,
                                         const detail::SgdProblem<T>& problem) {
        const detail::List<std::string> names = model.term_names();
        Eigen::VectorXd parameters = Eigen::VectorXd::Zero(terms.cols() + 1);
        for (Index j = 0; j < terms.cols(); ++j) {
            const auto found = std::ranges::find(names, terms.schema().column(j).name);
            if (found == names.end()) continue;
            parameters[j] =
                model.coefficients()[found - names.begin()] * terms.schema().summary(j).deviation;
        }
        parameters[terms.cols()] =
            data.with_target(model.predict(data)).target_summary().mean - problem.target_centre();
        return parameters / problem.unit();
    }

    /// A short fit by absolute loss.
    template <Real T>
    SgdModel<T> pilot(const Dataset<T>& data, const LinearModel<T>* start) const {
        const Sgd median{.epochs = std::min<Index>(epochs, 100),
                         .tolerance = 1e-3,
                         .seed = seed,
                         .loss = Loss::absolute,
                         .limits = {.seconds = limits.seconds}};
        return median.fit_from(data, start);
    }

    template <Real T>
    static double threshold_of(const SgdModel<T>& median, const Dataset<T>& data) {
        const Eigen::VectorX<T> residuals = data.target() - median.predict(data);
        detail::List<detail::WeightedValue> sizes(data.rows());
        for (Index i = 0; i < data.rows(); ++i) sizes[i] = {std::abs(residuals[i]), data.weight(i)};
        // The median absolute value of a normal is 0.6745 deviations.
        return std::max(1.345 / 0.6745 * detail::weighted_quantile(sizes, 0.5),
                        std::numeric_limits<double>::min());
    }
};

}  // namespace ockham
