#pragma once

// From a sparse table to a descent, and from its end to a linear function.

#include <ockham/linear/detail/sgd_options.hpp>
#include <ockham/linear/detail/sparse_problem.hpp>

namespace ockham::detail {

/// The parameters that have the slopes and the mean prediction of `start`.
template <Real T>
Eigen::VectorXd sparse_start(const ScaledRows<T>& table, const SparseStart& start,
                             double target_mean) {
    const Index width = table.columns().size();
    Eigen::VectorXd parameters = Eigen::VectorXd::Zero(width + 1);
    for (Index j = 0; j < width; ++j) {
        const double scale = table.columns()[j].scale;
        if (scale > 0) parameters[j] = start.slope(table.positions()[j]) / scale / table.unit();
    }
    double sum = 0;
    for (const auto& row : table.rows()) {
        for (Index k = row.begin; k < row.begin + row.count; ++k)
            sum += parameters[table.indices()[k]] * table.values()[k] * row.weight;
    }
    parameters[width] = (start.mean_prediction - target_mean) / table.unit() -
                        sum / static_cast<double>(table.rows().size());
    return parameters;
}

template <Real T>
Descent descend_scaled(Sgd learner, const ScaledRows<T>& table, Eigen::VectorXd start) {
    if (learner.loss == Loss::huber && !learner.threshold) {
        // The pilot keeps the penalties, without which it might fit a wide table exactly.
        Sgd pilot = pilot_of(learner);
        pilot.penalty = learner.penalty / table.unit();
        pilot.l1 = learner.l1 / table.unit();
        start = descend_scaled(pilot, table, std::move(start)).parameters;
        const SparseProblem<T> median(table, Loss::absolute, 0, 0, 0, true);
        List<WeightedValue> sizes;
        for (const auto& row : table.rows())
            sizes.push_back({std::abs(median.residual(row, start)) * table.unit(), row.weight});
        learner.threshold = huber_threshold(sizes);
    }
    SparseProblem<T> problem(table, learner.loss, learner.threshold.value_or(0), learner.penalty,
                             learner.l1, learner.standardize);
    constexpr double patient_work = 2e8;  // entries visited, which take about a second
    const auto work = static_cast<double>(table.entries() + 8 * table.rows().size());
    return descend(problem,
                   {std::move(start), learner.step ? *learner.step : problem.first_step(), true,
                    problem.usual_loss(), patient_work / work},
                   DescentOptions(learner));
}

template <Real T>
SparseFit descend_sparse(const Sgd& learner, const SparseTable<T>& table,
                         const SparseStart* start) {
    checked_options(learner);
    require(learner.batch.value_or(1) == 1, "Sgd.batch is ", learner.batch.value_or(1),
            ", but must be 1 for sparse rows, l1 or standardize = false");
    const ScaledRows<T> scaled(table);
    const Index width = scaled.columns().size();
    const double target_mean = table.data.target_summary().mean;
    Descent descent = descend_scaled(learner, scaled,
                                     start != nullptr ? sparse_start(scaled, *start, target_mean)
                                                      : Eigen::VectorXd::Zero(width + 1));
    SparseFit fit{.columns = scaled.positions(),
                  .slopes = List<double>(width),
                  .centres = List<double>(width),
                  .level = target_mean + descent.parameters[width] * scaled.unit(),
                  .losses = std::move(descent.losses),
                  .stop = descent.stop};
    for (Index j = 0; j < width; ++j) {
        fit.slopes[j] = descent.parameters[j] * scaled.columns()[j].scale * scaled.unit();
        fit.centres[j] = scaled.columns()[j].centre;
    }
    return fit;
}

}  // namespace ockham::detail
