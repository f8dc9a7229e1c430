#include "held_out.hpp"

#include "output.hpp"

#include <ockham/io/forecaster.hpp>
#include <ockham/validate/cross_validate.hpp>

namespace ockham::cli {

Conformal held_out_errors(const AnyLearner<>& learner, const AnyModel<>& fitted, Table& table,
                          std::uint64_t seed) {
    if (Forecaster<>(fitted).interval_method() == IntervalMethod::exact) return {};
    const StatusLine status;
    status.show("Measuring the error on held-out rows ...");
    const Dataset<>& data = table.data;
    try {
        const CrossValidation<double> held_out =
            data.rows() >= 20'000 ? cross_validate(learner, data, HoldOut{0.2, seed})
                                  : cross_validate(learner, data, UpToKFold{.seed = seed});
        return Conformal(held_out.truth() - held_out.predictions());
    } catch (const Error& error) {
        table.notes.push_back(fmt::format("The saved model has no intervals: {}.", error.what()));
        return {};
    }
}

}  // namespace ockham::cli
