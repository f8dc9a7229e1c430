#pragma once

// Windows' own interface, without the macros that would take ordinary names.

#ifdef _WIN32

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
// It needs the header above.
#include <shellapi.h>

#undef near
#undef far
#undef NEAR
#undef FAR
#define NEAR
#define FAR

#include <string>
#include <string_view>

namespace ockham::detail {

/// Empty if the text is not well-formed UTF-16.
inline std::string to_utf8(std::wstring_view wide) {
    std::string text(3 * wide.size(), '\0');
    const int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide.data(),
                                         static_cast<int>(wide.size()), text.data(),
                                         static_cast<int>(text.size()), nullptr, nullptr);
    text.resize(static_cast<std::size_t>(size));
    return text;
}

/// Empty if the bytes are not text in that code page.
inline std::wstring to_utf16(std::string_view bytes, UINT code_page = CP_UTF8) {
    std::wstring wide(bytes.size(), L'\0');
    const int size = MultiByteToWideChar(code_page, MB_ERR_INVALID_CHARS, bytes.data(),
                                         static_cast<int>(bytes.size()), wide.data(),
                                         static_cast<int>(wide.size()));
    wide.resize(static_cast<std::size_t>(size));
    return wide;
}

}  // namespace ockham::detail

#endif
