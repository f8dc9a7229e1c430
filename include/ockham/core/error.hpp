#pragma once

#include <ockham/detail/platform/compiler.hpp>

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

/// One piece of a message. Its type is erased, so that the many checks share one formatter.
struct MessagePart {
    const void* value;
    void (*print)(std::ostream&, const void*);

    MessagePart(const char* text)
        : value(text),
          print([](std::ostream& out, const void* at) { out << static_cast<const char*>(at); }) {}

    template <Printable T>
        requires(!std::is_array_v<T>)
    MessagePart(const T& item)
        : value(static_cast<const void*>(&item)),
          print([](std::ostream& out, const void* at) { out << *static_cast<const T*>(at); }) {}
};

[[noreturn, OCKHAM_COLD, OCKHAM_NEVER_INLINE]] inline void throw_error(
    std::initializer_list<MessagePart> parts) {
    std::ostringstream message;
    message.imbue(std::locale::classic());
    message.precision(10);
    for (const MessagePart& part : parts) part.print(message, part.value);
    throw Error(message.str());
}

template <Printable... Parts>
[[noreturn, OCKHAM_ALWAYS_INLINE]] inline void fail(const Parts&... parts) {
    throw_error({MessagePart(parts)...});
}

/// Throws an `Error` made of `parts` unless the rule holds. State rules so that NaN breaks them.
template <Printable... Parts>
[[OCKHAM_ALWAYS_INLINE]] inline void require(bool rule, const Parts&... parts) {
    if (!rule) fail(parts...);
}

}  // namespace detail
}  // namespace ockham
