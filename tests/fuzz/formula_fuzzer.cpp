// Any text must give a formula or an `Error`. A formula's own text must read back as the same
// function, and simplifying it must not lengthen it.

#include <ockham/symbolic/formula.hpp>

#include <cstdlib>
#include <optional>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using ockham::Formula;
    static const ockham::Vocabulary words({"x", "y"}, {{.name = "f", .binary = std::plus{}}});
    std::optional<Formula> formula;
    try {
        formula = Formula::parse(std::string(bytes, bytes + size), words);
    } catch (const ockham::Error&) {
        return 0;
    }
    const double before = (*formula)({0.7, -1.3});
    const double after = Formula::parse(formula->text(), words)({0.7, -1.3});
    if (before != after && !(std::isnan(before) && std::isnan(after))) std::abort();
    if (formula->simplified().size() > formula->size() || formula->latex().empty()) std::abort();
    return 0;
}
