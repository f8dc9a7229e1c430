#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>

namespace ockham {

/// What every misuse throws. The message names the option or cell, its value and the rule.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

template <class T>
concept Printable = requires(std::ostream& out, const T& value) { out << value; };

template <Printable... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
    std::ostringstream message;
    message.imbue(std::locale::classic());
    message.precision(10);
    (message << ... << parts);
    throw Error(message.str());
}

/// Throws an `Error` made of `parts` unless the rule holds. State rules so that NaN breaks them.
template <Printable... Parts>
void require(bool rule, const Parts&... parts) {
    if (!rule) fail(parts...);
}

}  // namespace detail
}  // namespace ockham
