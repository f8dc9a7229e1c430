#pragma once

// How a Gaussian process is saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/smooth/gaussian_process.hpp>

namespace ockham {
namespace detail::kriging {

Index stored_numbers(const Process& process);
std::vector<Index> columns_read(const Process& process);
Fields save_process(const Process& process);
SharedProcess load_process(const FieldReader& stage, const Schema& columns);
void show(const GpSummary& summary, const Schema& columns, ModelView& view);
IntervalMethod interval_method(const Process& process);
c99::Expr mean_to_c(c99::Program& code, const Process& process, const c99::Cells& cells);
c99::Expr half_width_to_c(c99::Program& code, const Process& process, const c99::Cells& cells,
                          double level);

}  // namespace detail::kriging

template <Real T>
struct StageTraits<GaussianProcessModel<T>> {
    using M = GaussianProcessModel<T>;
    static constexpr const char* kind = "gaussian_process";

    static Index size(const M& model) { return stored_numbers(*model.process()); }

    static std::vector<Index> columns_read(const M& model) {
        return detail::kriging::columns_read(*model.process());
    }

    static Fields save(const M& model) { return detail::kriging::save_process(*model.process()); }

    static M load(const FieldReader& stage, const Schema& columns) {
        return {columns, detail::kriging::load_process(stage, columns)};
    }

    static void show(const M& model, ModelView& view) {
        detail::kriging::show(model.hyperparameters(), model.schema(), view);
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells) {
        return mean_to_c(code, *model.process(), cells);
    }

    static IntervalMethod interval_method(const M& model) {
        return detail::kriging::interval_method(*model.process());
    }

    static Intervals intervals(const M& model, const Dataset<T>& data, double level,
                               bool with_noise) {
        return with_noise ? model.prediction_intervals(data, level)
                          : model.confidence_intervals(data, level);
    }

    static c99::Expr half_width_to_c(c99::Program& code, const M& model, const c99::Cells& cells,
                                     const c99::Expr& /*prediction*/, double level) {
        return detail::kriging::half_width_to_c(code, *model.process(), cells, level);
    }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/smooth/detail/gp_c_source.hpp>
#include <ockham/smooth/detail/gp_stored.hpp>
#endif
