// Whatever the bytes, loading gives an `Error` or a model that can be used, saved and exported.
// Start it from tests/data/models/v1.

#include <ockham/io/c_export.hpp>
#include <ockham/io/json.hpp>

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace ockham;
    std::string text(bytes, bytes + size);
    // The checksum would stop nearly every mutation, so inputs of odd length go without it.
    if (const std::size_t key = text.find("checksum"); key != std::string::npos && size % 2 == 1)
        text[key] = '_';
    std::string again;
    try {
        const SavedModel<> saved = model_from_json(text);
        again = model_to_json(saved);
        const Forecaster<> forecaster(saved.model, saved.held_out);
        const RowMatrix<double> rows = detail::c::draw_rows<double>(forecaster.columns(), 8);
        const bool bounded = forecaster.interval_method() != IntervalMethod::none;
        forecaster.predict_aligned({rows.data(), rows.rows(), rows.cols()},
                                   bounded ? std::optional(0.5) : std::nullopt);
        detail::c::export_measured(saved.model, {.use_float = size % 4 < 2}, forecaster, rows);
    } catch (const Error&) {
        if (again.empty()) return 0;
    }
    if (model_to_json(model_from_json(again)) != again) std::abort();
    return 0;
}
