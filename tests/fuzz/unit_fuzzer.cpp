// Any text must give a unit or an `Error`, and a unit's own text must read back as the same unit.

#include <ockham/core/error.hpp>
#include <ockham/symbolic/unit.hpp>

#include <cstdlib>
#include <optional>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    const std::string text(bytes, bytes + size);
    std::optional<ockham::Unit> unit;
    try {
        unit = ockham::parse_unit(text);
    } catch (const ockham::Error&) {
        return 0;
    }
    if (ockham::parse_unit(unit->text()) != *unit) std::abort();
    return 0;
}
