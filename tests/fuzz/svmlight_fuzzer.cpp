// Any text must give an `Error`, or rows that read back the same from their own svmlight text.

#include <ockham/core/detail/text.hpp>
#include <ockham/sparse/svmlight.hpp>

#include <cstdlib>
#include <optional>
#include <sstream>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace ockham;
    const auto read = [](const std::string& text, const SvmlightOptions& options) {
        std::istringstream lines(text);
        return read_svmlight(lines, options);
    };
    const auto write = [](const SparseDataset<>& data) {
        const auto x = data.features();
        std::string text;
        for (Index i = 0; i < x.rows(); ++i) {
            text += detail::shortest(data.target()[i]);
            for (SparseDataset<>::Features::InnerIterator at(x, i); at; ++at)
                text += " " + std::to_string(at.col()) + ":" + detail::shortest(at.value());
            text += '\n';
        }
        return text;
    };
    SvmlightOptions options{.one_based = size % 2 == 1, .skip_extra = size % 6 == 0};
    if (size % 3 == 0) options.columns = 100;
    std::optional<SparseDataset<>> data;
    try {
        data = read({bytes, bytes + size}, options);
    } catch (const Error&) {
        return 0;
    }
    const std::string text = write(*data);
    if (write(read(text, {.columns = data->cols()})) != text) std::abort();
    return 0;
}
