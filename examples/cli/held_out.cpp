#include "held_out.hpp"

#include "output.hpp"

#include <ockham/validate/cross_validate.hpp>
#include <ockham/validate/sampling.hpp>

#include <set>

namespace ockham::cli {
namespace {

/// The table or, if its groups all run side by side so that no split can respect both them and the
/// time, the table with its groups alone.
Dataset<> splittable(const Dataset<>& data) {
    if (data.groups().empty() || data.times().empty()) return data;
    try {
        UpToKFold{}.partition(data);
        return data;
    } catch (const Error&) {
        const Dataset<> plain(data.features(), data.target(), data.schema().columns());
        return (data.has_weights() ? plain.with_weights(data.weights()) : plain)
            .with_groups(data.groups());
    }
}

}  // namespace

Conformal held_out_errors(const AnyLearner<>& learner, const Dataset<>& given, std::uint64_t seed,
                          std::vector<std::string>& notes, const AnyModel<>* kept) {
    const Dataset<> data = splittable(given);
    const StatusLine status;
    status.show("Measuring the error on held-out rows ...");
    // One fifth of the groups, or the latest spell, may be unlike the rest however long it is.
    const bool few_groups = !data.groups().empty() &&
                            std::set(data.groups().begin(), data.groups().end()).size() < 2000;
    const bool one_fit = data.rows() >= 20'000 && data.times().empty() && !few_groups;
    const double share = std::min(0.2, 50'000 / static_cast<double>(data.rows()));
    try {
        const CrossValidation<double> cv =
            one_fit ? cross_validate(learner, data, HoldOut{share, seed})
                    : cross_validate(learner, data, UpToKFold{.seed = seed});
        const std::vector<Index> rows = cv.rows();
        const std::vector<Index> used =
            sample_of(positions(std::ssize(rows)), 50'000, Random(seed));
        HeldOut<> held_out{data, {}, cv.predictions()(used)};
        for (const Index k : used) held_out.rows.push_back(rows[static_cast<std::size_t>(k)]);
        if (kept != nullptr) held_out.allow_for(*kept);
        return Conformal(held_out);
    } catch (const Error& error) {
        notes.push_back(fmt::format("No error could be measured for intervals: {}.", error.what()));
        // A formula for independent rows is no stand-in where they are not.
        return {0, {}, {.classical = data.groups().empty() && data.times().empty()}};
    }
}

}  // namespace ockham::cli
