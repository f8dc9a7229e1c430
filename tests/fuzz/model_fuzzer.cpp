// Whatever the bytes, loading gives an `Error` or a model that can be used, saved and exported.
// Start it from tests/data/models.

#include <ockham/io/c/probes.hpp>
#include <ockham/io/c_export.hpp>
#include <ockham/io/json.hpp>

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

// Changing bytes mostly breaks the JSON, so half of the mutations put an awkward value in a
// number's place, repeat the number, or remove it.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
    static const std::vector<std::string> awkward = {
        "0",     "1",      "2",    "3",          "-1",
        "0.5",   "17",     "4096", "2147483648", "9223372036854775807",
        "1e308", "-1e308", "3e38", "5e-324",     "null",
        "[]"};
    ockham::Random random(seed);
    std::string text(bytes, bytes + size);
    const std::size_t digit = text.find_first_of("0123456789", seed % (size + 1));
    const std::size_t end = text.find_first_of(",]}", digit);
    if (end == std::string::npos || random.chance(0.5)) return LLVMFuzzerMutate(bytes, size, room);
    const std::size_t start = text.find_last_of(":[,", digit) + 1, length = end - start;
    if (random.chance(0.8)) {
        text.replace(start, length, awkward[seed / (size + 1) % awkward.size()]);
    } else {
        const std::string entry = text.substr(start, length + 1);
        text.replace(start, length + 1, random.chance(0.5) ? entry + entry : "");
    }
    if (text.size() % 2 == 0) text += ' ';
    return text.copy(reinterpret_cast<char*>(bytes), room);
}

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
        COptions options{.use_float = size % 4 < 2};
        options.held_out = saved.held_out;
        export_c(saved.model, options, Dataset<>::without_target(rows, forecaster.columns()));
    } catch (const Error&) {
        if (again.empty()) return 0;
    }
    if (model_to_json(model_from_json(again)) != again) std::abort();
    return 0;
}
