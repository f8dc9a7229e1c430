#pragma once

// A Gaussian process in a model file, and in print. A file holds no covariance matrix.

#include <ockham/core/detail/order.hpp>
#include <ockham/family/traits.hpp>
#include <ockham/smooth/detail/gp_process.hpp>
#include <ockham/smooth/gaussian_process_model.hpp>

namespace ockham::detail::kriging {

inline constexpr std::string_view kernel_names[] = {"matern12", "matern32", "matern52",
                                                    "squared_exponential"};

OCKHAM_INLINE Index stored_numbers(const Process& process) {
    return process.size() * (process.prior.size() + 1);
}

OCKHAM_INLINE std::vector<Index> columns_read(const Process& process) {
    List<Index> columns;
    for (const Axis& axis : process.prior.axes) columns.push_back(axis.column);
    std::sort(columns.begin(), columns.end());
    return columns;
}

OCKHAM_INLINE Fields save_process(const Process& process) {
    const Prior& prior = process.prior;
    const auto save_step = [](const WarpStep& step) {
        return Fields{{"centre", step.centre}, {"width", step.width}, {"height", step.height}};
    };
    const auto save_axis = [&](const Axis& axis) {
        return Fields{{"column", axis.column}, {"centre", axis.centre},
                      {"spread", axis.spread}, {"tail", axis.tail},
                      {"scale", axis.scale},   {"warp", list_of(axis.warp, save_step)}};
    };
    const auto save_shear = [](const Shear& shear) {
        return Fields{{"to", shear.to}, {"from", shear.from}, {"amount", shear.amount}};
    };
    return {{"kernel", name_in(kernel_names, prior.kernel)},
            {"noise_ratio", prior.noise_ratio},
            {"variance", process.variance},
            {"mean", prior.mean},
            {"unit", prior.unit},
            {"weight_unit", prior.weight_unit},
            {"freedom", prior.freedom},
            {"log_likelihood", process.log_likelihood},
            {"exact", process.exact},
            {"independent", process.independent},
            {"inducing_points", process.inducing_points},
            {"stop_reason", name_in(stop_reason_names, process.stop_reason)},
            {"axes", list_of(prior.axes, save_axis)},
            {"shears", list_of(prior.shears, save_shear)},
            {"points", packed_list(process.coordinates())},
            {"coefficients", packed_list(process.alpha())},
            {"weights", packed_list(process.weights)},
            {"scores", packed_list(process.scores)}};
}

/// A finite number of at least `least`.
inline double number_from(const FieldReader& field, double least = -infinity) {
    const double value = field.number();
    field.expect(std::isfinite(value) && value >= least, "finite and within its range");
    return value;
}

inline constexpr double least_positive = std::numeric_limits<double>::denorm_min();

inline Prior load_prior(const FieldReader& stage, const Schema& columns) {
    Prior prior{.kernel = stage["kernel"].named<GpKernel>(kernel_names),
                .noise_ratio = number_from(stage["noise_ratio"], least_noise_ratio / 2),
                .mean = number_from(stage["mean"]),
                .unit = number_from(stage["unit"], least_positive),
                .weight_unit = number_from(stage["weight_unit"], least_positive),
                .freedom = number_from(stage["freedom"], 0)};
    List<int> uses(columns.size(), 0);
    for (Index j = 0; j < stage["axes"].size(); ++j) {
        const FieldReader axis = stage["axes"].at(j);
        const Index column = axis["column"].whole();
        axis["column"].expect(column < columns.size() && uses[column]++ == 0,
                              "a column that no other axis has");
        if (!columns.column(column).categorical())
            axis.expect(prior.numeric++ == j, "before the axes of labels");
        prior.axes.push_back(
            {column, number_from(axis["centre"]), number_from(axis["spread"], least_positive),
             number_from(axis["tail"], 0), axis["warp"].each([](const FieldReader& step) {
                 return WarpStep{number_from(step["centre"]),
                                 number_from(step["width"], least_positive),
                                 number_from(step["height"])};
             }),
             number_from(axis["scale"], 0)});
    }
    prior.shears = stage["shears"].each([&](const FieldReader& shear) {
        const Shear found{shear["to"].whole(), shear["from"].whole(), number_from(shear["amount"])};
        shear.expect(std::max(found.to, found.from) < prior.numeric, "between numeric axes");
        return found;
    });
    return prior;
}

OCKHAM_INLINE SharedProcess load_process(const FieldReader& stage, const Schema& columns) {
    auto process = std::make_shared<Process>();
    process->prior = load_prior(stage, columns);
    process->variance = number_from(stage["variance"], 0);
    process->log_likelihood = stage["log_likelihood"].number();
    process->exact = stage["exact"].flag();
    process->independent = stage["independent"].flag();
    process->inducing_points = stage["inducing_points"].whole();
    stage["inducing_points"].expect(process->inducing_points <= most_points, "at most 7000");
    process->stop_reason = stage["stop_reason"].named<StopReason>(stop_reason_names);

    const auto finite_list = [&](const char* name, Index count) {
        const Eigen::VectorXd values = stage[name].finite(count);
        return List<double>(values.data(), values.data() + count);
    };
    const Index size = stage["weights"].size(), width = process->prior.size();
    stage["weights"].expect(size >= 1 && size <= most_points, "from 1 to 7000 numbers");
    process->weights = finite_list("weights", size);
    stage["weights"].expect(std::ranges::min(process->weights) > 0, "above 0");
    process->coefficients = finite_list("coefficients", size);
    process->coefficients.resize(round_up(size, panel_width));
    process->scores = finite_list("scores", stage["scores"].size());
    stage["scores"].expect(std::ranges::is_sorted(process->scores) &&
                               (process->scores.empty() || process->scores[0] >= 0),
                           "ascending from 0");
    const List<double> cells = finite_list("points", size * width);
    process->points.reset(width, size);
    for (Index k = 0; k < cells.size(); ++k) process->points(k % width, k / width) = cells[k];
    return process;
}

OCKHAM_INLINE void show(const GpSummary& summary, const Schema& columns, ModelView& view) {
    view.add_line("It is a Gaussian process on ",
                  counted(summary.points, summary.exact ? "distinct row" : "inducing point"),
                  ", with the ", describe(summary.kernel), " kernel.");
    view.add_line("The function's deviation is ", with_digits(summary.signal, 4),
                  ", and the noise's ", with_digits(summary.noise, 4), ".");
    if (summary.has_metric) view.add_line("Its distances mix the columns.");
    if (summary.has_warps) view.add_line("It stretches parts of the columns' ranges.");

    const List<double> lengths = summary.length_scales;
    List<Index> order = first_indices(columns.size());
    std::erase_if(order, [&](Index j) { return std::isinf(lengths[j]); });
    sort_by(order, [&](Index j) {
        return lengths[j] / (columns.column(j).categorical() ? 1.5 : columns.summary(j).deviation);
    });
    if (!order.empty()) view.add_line("Length scales, from the column that matters most:");
    Fields by_name;
    for (const Index j : order) {
        by_name.push_back({columns.column(j).name, lengths[j]});
        view.add_line(right_aligned(with_digits(lengths[j], 4), 12), "  ", columns.column(j).name);
    }
    view.fields += {{"kernel", name_in(kernel_names, summary.kernel)},
                    {"points", summary.points},
                    {"signal", summary.signal},
                    {"noise", summary.noise},
                    {"log_likelihood", summary.log_likelihood},
                    {"length_scales", std::move(by_name)}};
}

}  // namespace ockham::detail::kriging
