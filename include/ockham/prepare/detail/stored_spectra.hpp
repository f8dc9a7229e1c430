#pragma once

#include <ockham/prepare/spectra_traits.hpp>

namespace ockham {
namespace detail {

inline Field spectrum_names(const Schema& schema, const List<Index>& spectrum) {
    return list_of(spectrum, [&](Index j) { return schema.column(j).name; });
}

}  // namespace detail

template <Real T>
Fields StageTraits<StandardNormalVariateModel<T>>::save(const Step& step) {
    return {{"spectrum", detail::spectrum_names(step.schema(), step.spectrum())}};
}

template <Real T>
auto StageTraits<StandardNormalVariateModel<T>>::load(const FieldReader& stage,
                                                      const Schema& columns) -> Step {
    return {columns, stage["spectrum"].each(&FieldReader::text)};
}

template <Real T>
void StageTraits<StandardNormalVariateModel<T>>::show(const Step& step, ModelView& view) {
    view.steps.push_back(detail::concatenated("Each spectrum of ", step.spectrum().size(),
                                              " columns is scaled to mean 0 and deviation 1."));
}

template <Real T>
c99::Cells StageTraits<StandardNormalVariateModel<T>>::to_c(c99::Program& code, const Step& step,
                                                            const c99::Cells& cells) {
    const auto count = static_cast<double>(step.spectrum().size());
    const c99::Expr &first = cells[step.spectrum()[0]], zero = code.constant(0);
    c99::Expr sum = code.variable(zero), squares = code.variable(zero);
    for (const Index j : step.spectrum()) code.add(sum, cells[j] - first);
    const c99::Expr mean = code.let(sum / count);
    c99::Cells outputs = cells;
    for (const Index j : step.spectrum()) {
        outputs[j] = code.let(cells[j] - first - mean);
        code.add(squares, outputs[j] * outputs[j]);
    }
    const c99::Expr inverse =
        call("sqrt", code.constant(count - 1) / squares, [](auto x) { return std::sqrt(x); });
    const c99::Expr factor = code.let(choose(exceeds(squares, 0), inverse, zero));
    for (const Index j : step.spectrum())
        outputs[j] = code.let(outputs[j] * factor, step.schema().column(j).name);
    return outputs;
}

template <Real T>
Fields StageTraits<SavitzkyGolayModel<T>>::save(const Step& step) {
    return {{"window", step.options().window},
            {"degree", step.options().degree},
            {"derivative", step.options().derivative},
            {"spacing", step.options().spacing},
            {"spectrum", detail::spectrum_names(step.schema(), step.spectrum())}};
}

template <Real T>
auto StageTraits<SavitzkyGolayModel<T>>::load(const FieldReader& stage, const Schema& columns)
    -> Step {
    return {columns,
            {stage["window"].whole(), stage["degree"].whole(), stage["derivative"].whole(),
             stage["spacing"].number(), stage["spectrum"].each(&FieldReader::text)}};
}

template <Real T>
void StageTraits<SavitzkyGolayModel<T>>::show(const Step& step, ModelView& view) {
    const SavitzkyGolay& options = step.options();
    view.steps.push_back(detail::concatenated(
        "A Savitzky-Golay filter of degree ", options.degree, " on windows of ", options.window,
        options.derivative == 0
            ? " smooths"
            : detail::concatenated(" takes derivative ", options.derivative, " of"),
        " each spectrum of ", detail::counted(step.spectrum().size(), "column"), "."));
}

template <Real T>
c99::Cells StageTraits<SavitzkyGolayModel<T>>::to_c(c99::Program& code, const Step& step,
                                                    const c99::Cells& cells) {
    const detail::List<Index>& spectrum = step.spectrum();
    c99::Cells outputs = cells;
    for (Index k = 0; k < spectrum.size(); ++k) {
        const Index start = step.window_start(k);
        const c99::Expr& own = cells[spectrum[k]];
        c99::Expr sum = code.variable(code.constant(0));
        for (Index i = 0; i < step.options().window; ++i) {
            if (start + i != k)
                code.add(sum, (cells[spectrum[start + i]] - own) * step.weights()(k - start, i));
        }
        outputs[spectrum[k]] = step.options().derivative == 0 ? code.let(own + sum) : sum;
    }
    return outputs;
}

}  // namespace ockham
