#pragma once

#include <fmt/format.h>

#include <concepts>
#include <string>
#include <string_view>

namespace ockham::cli {

/// Markup. Only `html` makes it, so a plain string can never reach a page unescaped.
class Html {
public:
    Html() = default;

    /// Fills the pattern's fields: `Html` and numbers as they are, and any text escaped.
    template <std::size_t Size, class... Fields>
    friend Html html(const char (&pattern)[Size], const Fields&... fields);

    Html& operator+=(const Html& more) {
        markup_ += more.markup_;
        return *this;
    }
    const std::string& markup() const { return markup_; }

private:
    static const std::string& field(const Html& part) { return part.markup_; }
    static double field(double number) { return number; }
    static long long field(std::integral auto number) { return static_cast<long long>(number); }
    static std::string field(std::string_view text) {
        std::string escaped;
        for (const char c : text) {
            const bool special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
            if (special) {
                escaped += fmt::format("&#{};", int{c});
            } else {
                escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
            }
        }
        return escaped;
    }

    std::string markup_;
};

template <std::size_t Size, class... Fields>
Html html(const char (&pattern)[Size], const Fields&... fields) {
    Html page;
    page.markup_ = fmt::format(fmt::runtime(std::string_view(pattern)), Html::field(fields)...);
    return page;
}

}  // namespace ockham::cli
