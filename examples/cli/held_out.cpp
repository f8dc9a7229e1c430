#include "held_out.hpp"

#include "output.hpp"

#include <ockham/validate/cross_validate.hpp>
#include <ockham/validate/detail/sampling.hpp>

namespace ockham::cli {

Conformal held_out_errors(const AnyLearner<>& learner, const Dataset<>& data, std::uint64_t seed,
                          std::vector<std::string>& notes) {
    const StatusLine status;
    status.show("Measuring the error on held-out rows ...");
    // One fifth of the groups, or the latest spell, may be unlike the rest however long it is.
    const bool one_fit =
        data.rows() >= 20'000 && data.times().empty() && detail::Units(data).size() >= 2000;
    const double share = std::min(0.2, 50'000 / static_cast<double>(data.rows()));
    try {
        const CrossValidation<double> cv =
            one_fit ? cross_validate(learner, data, HoldOut{share, seed})
                    : cross_validate(learner, data, UpToKFold{.seed = seed});
        const detail::List<Index> rows = cv.rows();
        const detail::List<Index> used =
            detail::sample_of(detail::first_indices(rows.size()), 50'000, Random(seed));
        HeldOut<> held_out{data, {}, cv.predictions()(used)};
        for (const Index k : used) held_out.rows.push_back(rows[k]);
        return Conformal(held_out);
    } catch (const Error& error) {
        notes.push_back(fmt::format("No error could be measured for intervals: {}.", error.what()));
        return {};
    }
}

}  // namespace ockham::cli
