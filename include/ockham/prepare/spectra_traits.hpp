#pragma once

// How the steps for spectra are saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/prepare/spectra.hpp>

namespace ockham {

template <Real T>
struct StageTraits<StandardNormalVariateModel<T>> {
    using Step = StandardNormalVariateModel<T>;
    static constexpr const char* kind = "standard_normal_variate";

    static Fields save(const Step& step);
    static Step load(const FieldReader& stage, const Schema& columns);
    static void show(const Step& step, ModelView& view);
    static c99::Cells to_c(c99::Program& code, const Step& step, const c99::Cells& cells);
};

template <Real T>
struct StageTraits<SavitzkyGolayModel<T>> {
    using Step = SavitzkyGolayModel<T>;
    static constexpr const char* kind = "savitzky_golay";

    static Fields save(const Step& step);
    static Step load(const FieldReader& stage, const Schema& columns);
    static void show(const Step& step, ModelView& view);
    static c99::Cells to_c(c99::Program& code, const Step& step, const c99::Cells& cells);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/stored_spectra.hpp>
#endif
