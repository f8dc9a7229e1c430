#pragma once

// Text in other encodings as UTF-8: by iconv, or by Windows' code pages.

#include <ockham/detail/platform/windows.hpp>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#ifndef _WIN32
#include <iconv.h>
#endif

namespace ockham::detail {

/// `convert(raw, last, text)` moves the whole characters at the start of `raw` to the end of
/// `text`. It returns false if what is left is no character, nor the start of one.
class Transcoder {
public:
    Transcoder(const Transcoder&) = delete;
    Transcoder& operator=(const Transcoder&) = delete;

#ifndef _WIN32
    explicit Transcoder(const std::string& encoding)
        : state_(iconv_open("UTF-8", encoding.c_str())) {}
    ~Transcoder() {
        if (known()) iconv_close(state_);
    }

    bool known() const { return reinterpret_cast<std::intptr_t>(state_) != -1; }

    bool convert(std::string& raw, bool last, std::string& text) {
        const std::size_t before = text.size();
        std::size_t unread = raw.size(), room = 16 * (unread + 4);
        text.resize(before + room);
        char *from = raw.data(), *to = text.data() + before;
        iconv(state_, &from, &unread, &to, &room);
        const bool sound = unread == 0 || (errno == EINVAL && !last);
        // Some encodings hold a letter back, in case an accent follows.
        if (last) iconv(state_, nullptr, nullptr, &to, &room);
        text.resize(text.size() - room);
        raw.erase(0, raw.size() - unread);
        return sound;
    }

private:
    iconv_t state_;
#else
    explicit Transcoder(const std::string& encoding) : page_(page_named(encoding)) {}

    bool known() const { return is_utf16() || (page_ > 0 && IsValidCodePage(page_) != 0); }

    bool convert(std::string& raw, bool last, std::string& text) {
        if (!started_ && is_utf16() && raw.starts_with("\xfe\xff")) page_ = utf16_big;
        started_ = true;
        std::string_view rest = raw;
        const auto take = [&](std::size_t size) {
            const std::string part = size <= rest.size() ? converted(rest.substr(0, size)) : "";
            if (part.empty()) return false;
            text += part;
            rest.remove_prefix(size);
            return true;
        };
        // Windows does not say where it failed. A character has at most four bytes.
        for (std::size_t cut = 0; cut < 4 && !take(rest.size() - cut);) ++cut;
        while (take(1) || take(2) || take(3) || take(4)) continue;
        raw.erase(0, raw.size() - rest.size());
        return raw.empty() || (raw.size() < 4 && !last);
    }

private:
    static constexpr UINT utf16_little = 1200, utf16_big = 1201, ascii = 20127;

    /// 0 for a name that it does not know.
    static UINT page_named(const std::string& encoding) {
        std::string name;
        for (const char c : encoding) {
            if (c != '-' && c != '_') name += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
        }
        constexpr std::pair<std::string_view, UINT> pages[] = {
            {"utf8", CP_UTF8},      {"utf16", utf16_little}, {"utf16le", utf16_little},
            {"utf16be", utf16_big}, {"ascii", ascii},        {"latin1", 28591},
            {"latin2", 28592},      {"latin9", 28605},       {"macintosh", 10000},
            {"koi8r", 20866},       {"shiftjis", 932},       {"gbk", 936},
            {"gb18030", 54936},     {"euckr", 949},          {"big5", 950}};
        for (const auto& [listed, page] : pages) {
            if (name == listed) return page;
        }
        constexpr std::pair<std::string_view, UINT> series[] = {
            {"windows", 0}, {"cp", 0}, {"iso8859", 28590}};
        for (const auto& [prefix, first] : series) {
            const char* const end = name.data() + name.size();
            UINT number = 0;
            if (name.starts_with(prefix) &&
                std::from_chars(name.data() + prefix.size(), end, number).ptr == end && number > 0)
                return first + number;
        }
        return 0;
    }

    bool is_utf16() const { return page_ == utf16_little || page_ == utf16_big; }

    /// Empty unless all of it is whole characters.
    std::string converted(std::string_view bytes) const {
        if (page_ == ascii && std::ranges::any_of(bytes, [](char c) { return (c & 0x80) != 0; }))
            return {};
        if (!is_utf16()) return to_utf8(to_utf16(bytes, page_));
        std::wstring wide;
        const std::size_t high = page_ == utf16_big ? 0 : 1;
        for (std::size_t i = 0; i < bytes.size() && bytes.size() % 2 == 0; i += 2)
            wide +=
                static_cast<wchar_t>((bytes[i + high] & 255) << 8 | (bytes[i + 1 - high] & 255));
        return to_utf8(wide);
    }

    UINT page_;
    bool started_ = false;
#endif
};

#ifdef _WIN32
#define OCKHAM_SYSTEM_COMPOSES

inline std::string composed_by_system(const std::string& text) {
    const std::wstring wide = to_utf16(text);
    std::wstring made(3 * wide.size() + 16, L'\0');  // NFC makes a text at most three times as long
    const int size = NormalizeString(NormalizationC, wide.data(), static_cast<int>(wide.size()),
                                     made.data(), static_cast<int>(made.size()));
    return size > 0 ? to_utf8({made.data(), static_cast<std::size_t>(size)}) : text;
}
#endif

}  // namespace ockham::detail
